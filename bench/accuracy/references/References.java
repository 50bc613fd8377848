import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.regex.Pattern;
import javax.lang.model.element.*;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;
import javax.tools.ToolProvider;

/** Prints what javac binds each name to, in the form that `indexPrintedBy` in truth.mjs reads. */
public class References extends TreePathScanner<Void, Void> {
  static final PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
  static final Map<Element, Integer> ids = new IdentityHashMap<>();
  static Trees trees;

  final CompilationUnitTree unit;
  final String path;
  final String text;
  String role = "use";

  public static void main(String[] args) throws IOException {
    var root = Path.of(args[0]);
    var compiler = ToolProvider.getSystemJavaCompiler();
    var paths = new BufferedReader(new InputStreamReader(System.in)).lines().map(root::resolve).toList();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8).getJavaFileObjectsFromPaths(paths);
    // A missing dependency must not stop the binding of everything else.
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
    var task = (JavacTask) compiler.getTask(null, null, diagnostic -> {}, options, null, files);
    trees = Trees.instance(task);
    var units = task.parse();
    task.analyze();
    for (var unit : units) new References(root, unit).scan(unit, null);
    out.flush();
  }

  References(Path root, CompilationUnitTree unit) throws IOException {
    this.unit = unit;
    path = root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
    text = unit.getSourceFile().getCharContent(true).toString();
    out.println("covered\t" + path);
  }

  @Override
  public Void visitImport(ImportTree tree, Void none) {
    role = "import";
    super.visitImport(tree, none);
    role = "use";
    return null;
  }

  @Override
  public Void visitIdentifier(IdentifierTree tree, Void none) {
    use(tree, tree.getName());
    return null;
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree tree, Void none) {
    use(tree, tree.getIdentifier());
    return super.visitMemberSelect(tree, none);
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree tree, Void none) {
    use(tree, tree.getName());
    return super.visitMemberReference(tree, none);
  }

  @Override
  public Void visitClass(ClassTree tree, Void none) {
    declare(tree, tree.getSimpleName(), tree.getModifiers());
    return super.visitClass(tree, none);
  }

  @Override
  public Void visitMethod(MethodTree tree, Void none) {
    if (tree.getReturnType() != null) declare(tree, tree.getName(), tree.getReturnType());
    else if (end(tree) > 0 && getCurrentPath().getParentPath().getLeaf() instanceof ClassTree owner)
      declare(tree, owner.getSimpleName(), tree.getModifiers());
    return super.visitMethod(tree, none);
  }

  @Override
  public Void visitVariable(VariableTree tree, Void none) {
    declare(tree, tree.getName(), end(tree.getType()) > 0 ? tree.getType() : tree.getModifiers());
    return super.visitVariable(tree, none);
  }

  void use(Tree tree, Name name) {
    // Trees that the compiler adds, such as the `new` of an enum constant, are not in the text.
    int start = end(tree) - name.length();
    if (text.startsWith(name.toString(), start)) print(role, start, name, idOf(trees.getElement(getCurrentPath())));
  }

  /** The API gives no position for a declared name, so it is looked for after the tree that precedes it. */
  void declare(Tree tree, Name name, Tree before) {
    int start = Math.max(end(before), (int) trees.getSourcePositions().getStartPosition(unit, tree));
    var match = Pattern.compile("\\b" + Pattern.quote(name.toString()) + "\\b").matcher(text);
    if (name.isEmpty() || start < 0 || !match.find(start)) return;
    var element = trees.getElement(getCurrentPath());
    print("declaration", match.start(), name, idOf(element));
    if (element == null || kindOf(element) == null || isLocal(element)) return;
    var owner = element.getEnclosingElement() instanceof TypeElement type ? type.getSimpleName() : "";
    print("symbol", match.start(), name, idOf(element) + "\t" + kindOf(element) + "\t" + owner);
  }

  /** Static methods stand in for functions, which Java lacks. */
  static String kindOf(Element element) {
    boolean isStatic = element.getModifiers().contains(Modifier.STATIC);
    return switch (element.getKind()) {
      case CLASS, INTERFACE, ENUM, RECORD, ANNOTATION_TYPE -> "type";
      case METHOD -> isStatic ? "function" : "method";
      case FIELD, ENUM_CONSTANT -> isStatic && element.getModifiers().contains(Modifier.FINAL) ? "constant" : "field";
      default -> null;
    };
  }

  static boolean isLocal(Element element) {
    var owner = element.getEnclosingElement();
    return owner instanceof TypeElement ? isLocal(owner) : !(owner instanceof PackageElement);
  }

  /** A constructor goes by its type. */
  static String idOf(Element element) {
    if (element == null || element.asType() == null || element instanceof TypeElement && element.asType().getKind() == TypeKind.ERROR) return "";
    if (element.getKind() == ElementKind.CONSTRUCTOR) return idOf(element.getEnclosingElement());
    return ids.computeIfAbsent(element, added -> ids.size()).toString();
  }

  int end(Tree tree) {
    return (int) trees.getSourcePositions().getEndPosition(unit, tree);
  }

  void print(String tag, int position, Name name, String rest) {
    out.println(tag + "\t" + path + "\t" + unit.getLineMap().getLineNumber(position) + "\t" + name + "\t" + rest);
  }
}
