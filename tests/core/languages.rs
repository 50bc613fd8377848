//! The languages of the query-driven extractor, and their resolvers.

use pi_project_map::model::{Flaw, Language};

use crate::support::{check_outline as check, dependencies, facts, outline};

#[test]
fn java() {
    let source = r#"
package shop.auth;
/** Issues tokens. Twice a day. */
@Service("x") public class Tokens extends Base implements Store<Token> {
  static final String KEY = "hunter2";
  /** Checks one. */
  public boolean check(@Named("hunter2") String token) { if (old(token)) throw new Expired(); return Hash.equal(token); }
  public boolean check(byte[] token) { return check(decode(token)); }
  private enum State { OPEN }
  public static void main(String[] args) { new Runnable() { public void run() {} }; }
}"#;
    check("Tokens.java", source, "
+class:Tokens(Base, Store<Token>) // Issues tokens.
  -const:KEY: String
  +method:check(String token) → boolean call:old call:Hash.equal call:check call:decode raise:Expired // Checks one.
  -enum:State
    +const:OPEN
  +method:main(String[] args) → void call:Runnable");
    let facts = facts("Tokens.java", source);
    assert_eq!((facts.package.as_str(), facts.is_entry_point), ("shop.auth", true));
}

#[test]
fn kotlin() {
    let source = r#"
/** A cart. */
open class Cart
// Only the shop makes them.
internal constructor(val owner: String = "hunter2") : Base(42) {
  private fun total(tax: Int = 7): Int { throw Empty("no") }
  companion object { const val MAX = 9 }
  val size
    @JvmName("size")
    get() = 1
  @Test fun get() {}
}
interface Priced { fun price(): Int }
fun Cart.clear() = items.removeAll()
fun String.slug(): String = lowercase()
"#;
    check(
        "Cart.kt",
        source,
        "
+class:Cart(Base) // A cart.
  +field:owner: String
  -method:total(tax: Int) → Int raise:Empty
  +const:MAX
  +field:size
  +method:get()
  +method:clear() call:items.removeAll
+interface:Priced
  +method:price() → Int
+method:String.slug() → String call:lowercase",
    );
}

#[test]
fn c_sharp() {
    let source = r#"
namespace Shop { namespace Auth {
  /// <summary>Issues tokens.</summary>
  public class Tokens : IStore {
    const string Key = "hunter2";
    public int Count { get; private set; } = 5;
    public Tokens() { int seed = Random.Next(); }
    public T Read<T>([From("x")] string key = "hunter2") => throw new Missing();
  }
  public record Token(string Text);
} }"#;
    check(
        "Tokens.cs",
        source,
        "
+class:Tokens(IStore) // Issues tokens.
  -const:Key: string
  +field:Count: int
  +method:Tokens() call:Random.Next
  +method:Read(string key) → T raise:Missing
+class:Token
  +field:Text: string",
    );
    assert_eq!(facts("Tokens.cs", source).package, "Shop.Auth");
}

#[test]
fn ruby() {
    let source = r#"
module Shop
  # Issues tokens.
  class Tokens < Base
    attr_reader :owner
    def valid?(token, age = 7, key: "hunter2")
      raise Errors::Expired, "old" if Clock.now.past?
    end
    def hidden; end
    private :hidden
    private
    def sign; end
    def self.build; end
  end
end"#;
    check(
        "tokens.rb",
        source,
        "
+class:Tokens(Base) // Issues tokens.
  +field:owner
  +method:valid?(token, age, key:) call:Clock.now call:Clock.now.past? raise:Errors.Expired
  -method:hidden()
  -method:sign()
  +method:build()",
    );
}

#[test]
fn php() {
    let source = r#"<?php
namespace Shop;
/** Issues tokens. */
final class Tokens extends Base {
  private ?int $count = 5;
  public function check(string $key = 'hunter2'): bool { $this->load(); throw new Expired(); }
}
function helper() { return Tokens::make(); }"#;
    check(
        "Tokens.php",
        source,
        "
+class:Tokens(Base) // Issues tokens.
  -field:count: ?int
  +method:check(string $key) → bool call:this.load raise:Expired
+function:helper() call:Tokens.make",
    );
}

#[test]
fn swift() {
    let source = r#"
/// A cart.
public struct Cart: Codable {
  private(set) var count: Int = 5
  private func total(tax: Int = 7) throws -> Int { let local = sum(); throw CartError.empty }
}
private extension Cart { func clear() {} }
extension String { func slug() -> String { self } }
"#;
    check(
        "Cart.swift",
        source,
        "
+struct:Cart(Codable) // A cart.
  +field:count: Int
  -method:total(tax: Int) → Int call:sum raise:CartError
  -method:clear()
+method:String.slug() → String",
    );
}

#[test]
fn bash() {
    let source =
        "#!/bin/sh\n# Ships a release.\n\nexport KEY=hunter2\n# Joins paths.\njoin() { echo a; git-up; }\n";
    check("bin/ship", source, "+var:KEY\n+function:join() call:git-up // Joins paths.");
    assert_eq!(facts("bin/ship", source).doc, "Ships a release.");
}

#[test]
fn c_source() {
    let source = r#"
/* pipe.c - Pipes between processes. */
#include "pipe.h"
#define KEY "hunter2"
extern int elsewhere(void);
static int helper(void);
static const char *names[] = { "hunter2" };
/** pipe_open() - Opens a pipe. */
API struct pipe * __init pipe_open(const char __user *name) __acquires(lock)
{
#ifdef FAST
  if (helper()) {
#else
  if (slow()) {
#endif
    return name->ops->make(name);
  }
}
EXPORT_SYMBOL(pipe_open);
static int helper(void) { return 0; }
#if 0
int dead(void) {}
#endif
int old(a) int a; { return twice(a); }
TEST(pipes_close) { pipe_close(); }
"#;
    check(
        "pipe.c",
        source,
        "
-macro:KEY
-var:names: const char*[]
+function:pipe_open(const char *name) → struct pipe* call:helper call:name.ops.make // Opens a pipe.
-function:helper(void) → int
+function:old(a) → int call:twice
+function:pipes_close() call:pipe_close",
    );
    assert_eq!(facts("pipe.c", source).doc, "Pipes between processes.");
}

#[test]
fn c_header() {
    let source = "
#ifndef PIPE_H
#define PIPE_H
#define MIN(a, b) ((a) < (b) ? (a) : (b))
/* One end. */
typedef struct { int fd; union { long id; }; } __packed end_t;
typedef int (WINAPI *handler)(int code);
enum { READ = 4, WRITE };
API(int) pipe_close(end_t *end);
static inline int is_open(void) { return 1; }
#endif";
    check(
        "pipe.h",
        source,
        "
+macro:MIN(a, b)
+struct:end_t // One end.
  +field:fd: int
  +field:id: long
+type:handler(int code) → int
+const:READ
+const:WRITE
+function:pipe_close(end_t *end) → int
+function:is_open(void) → int",
    );
    assert_eq!(facts("pipe.h", source).language, Some(Language::C));
}

#[test]
fn cpp_in_a_header() {
    let source = r#"
namespace db {
/// A sorted table.
template <typename T = int>
class DB_EXPORT Table final : public Base<T> {
  Q_OBJECT
 public:
  explicit Table(int size = 42) : size_{size} { Reserve(); }
  ~Table();
  Status Get(const std::string& key = "hunter2") const LOCKS_EXCLUDED(mu_);
 private:
  int size_ GUARDED_BY(mu_) = 7;
};
inline Status Table::Get(const std::string& key) const { throw std::out_of_range("no"); }
void Other::Run() { util::Make<int>(); }
}"#;
    check(
        "table.h",
        source,
        "
+class:Table(Base<T>) // A sorted table.
  +method:Table(int size) call:Reserve
  +method:Table.~Table()
  +method:Get(const std::string& key) → Status raise:std.out_of_range
  -field:size_: int
+method:Other.Run() → void call:util.Make",
    );
    assert_eq!(facts("table.h", source).language, Some(Language::Cpp));
}

#[test]
fn a_constructor_may_be_spelt_as_a_macro() {
    let class =
        |name: &str| outline("color.hpp", &format!("class {name} {{\npublic:\n  {name}(Color);\n}};\n"));
    assert_eq!(class("RGB"), class("Rgb").replace("Rgb", "RGB"));
}

#[test]
fn a_table_of_macros_is_generated_and_cut_short() {
    let source: String = (0..5000).map(|number| format!("#define REG_{number} 0x{number}\n")).collect();
    let facts = facts("registers.h", &source);
    assert_eq!((facts.is_generated, facts.definitions.len()), (true, 32));
}

#[test]
fn broken_code_keeps_what_can_be_read() {
    for (path, source) in [
        ("a.c", "int a(void) {\n if (x) {\n}\nint b(void) {}"),
        ("A.java", "class a { void f() { g( } }\nclass b {}"),
        ("a.sh", "a() {\n  echo \"${x:+;${x}}\" ((\n}\nfunction b { :; }\n"),
    ] {
        let facts = facts(path, source);
        let names: Vec<_> = facts.definitions.iter().map(|definition| definition.name.as_str()).collect();
        assert_eq!((facts.flaw, names), (Some(Flaw::SyntaxError), vec!["a", "b"]), "{path}");
    }
}

#[test]
fn a_long_sum_is_read() {
    let sum = format!("class A {{ int x = {}1; }}", "1 +\n".repeat(100_000));
    assert_eq!(outline("A.java", &sum).trim(), "-class:A\n  -field:x: int");
    assert_eq!(facts("A.java", &sum).flaw, Some(Flaw::TooDeep));
}

#[test]
fn punctuation_in_comments_and_strings_costs_nothing() {
    let banners = format!("//{}\n", "*".repeat(100)).repeat(2000);
    let appends = "  out << \"<(line\"\n".repeat(2000);
    for (path, source) in
        [("A.java", banners + "class A {}"), ("a.rb", format!("def a(out)\n{appends}end\n"))]
    {
        let facts = facts(path, &source);
        assert_eq!((facts.flaw, facts.definitions.len()), (None, 1), "{path}");
    }
}

#[test]
fn the_limit_on_reading_may_fall_inside_a_character() {
    for width in 100..106 {
        let unclosed_comments = format!("/* {}\n", "日".repeat(width)).repeat(400);
        assert_eq!(facts("a.cs", &unclosed_comments).flaw, Some(Flaw::TooComplex));
    }
}

#[test]
fn jvm_imports_link_only_what_is_used_and_prefer_the_nearest_module() {
    let sources = [
        (
            "app/Main.java",
            "package app; import lib.*; import static util.Text.trim; import util.Log; class Main { Used a; Peer b; }",
        ),
        ("app/Peer.kt", "package app\nclass Peer"),
        ("app/Stranger.java", "package app; class Stranger {}"),
        ("app/util/Log.java", "package util; public class Log {}"),
        ("lib/Unused.java", "package lib; public class Unused {}"),
        ("lib/Used.java", "package lib; public class Used {}"),
        ("other/util/Log.java", "package util; public class Log {}"),
        ("other/util/Text.java", "package util; public class Text {}"),
    ];
    assert_eq!(
        dependencies(&sources, "app/Main.java"),
        ["app/Peer.kt", "app/util/Log.java", "lib/Used.java", "other/util/Text.java"]
    );
}

#[test]
fn c_sharp_sees_outer_namespaces_and_global_usings() {
    let sources = [
        ("Globals.cs", "global using Data;"),
        ("Hidden.cs", "namespace Other; class Hidden {}"),
        ("Outer.cs", "namespace Shop; class Outer {}"),
        ("Row.cs", "namespace Data; class Row {}"),
        (
            "web/Page.cs",
            "namespace Shop.Web; class Page { public Outer Outer { get; } Row row; Hidden hidden; }",
        ),
    ];
    assert_eq!(dependencies(&sources, "web/Page.cs"), ["Outer.cs", "Row.cs"]);
}

#[test]
fn php_uses_and_includes() {
    let sources = [
        (
            "a/Page.php",
            r"<?php namespace A; use B\{Row}; require __DIR__ . '/../boot.php'; class Page extends Peer {}",
        ),
        ("a/Peer.php", "<?php namespace A; class Peer {}"),
        ("b/Row.php", "<?php namespace B; class Row {}"),
        ("boot.php", "<?php"),
    ];
    assert_eq!(dependencies(&sources, "a/Page.php"), ["a/Peer.php", "b/Row.php", "boot.php"]);
}

#[test]
fn swift_sees_its_module_and_those_it_imports() {
    let sources = [
        ("Sources/App/Page.swift", "import Data\nstruct Page { let a: Row; let b: Peer; let c: Hidden }"),
        ("Sources/App/Peer.swift", "struct Peer {}"),
        ("Sources/Data/Row.swift", "import Other\npublic struct Row {}"),
        ("Sources/Other/Hidden.swift", "public struct Hidden {}"),
    ];
    assert_eq!(
        dependencies(&sources, "Sources/App/Page.swift"),
        ["Sources/App/Peer.swift", "Sources/Data/Row.swift"]
    );
}

#[test]
fn includes_go_beside_then_along_the_search_path_and_nowhere_when_ambiguous() {
    let sources = [
        ("arch/a/asm/io.h", ""),
        ("arch/b/asm/io.h", ""),
        ("fs/pipe.c", "#include \"util.h\"\n#include <os/types.h>\n#include <asm/io.h>\n#include <string.h>"),
        ("fs/util.h", ""),
        ("include/os/string.h", ""),
        ("include/os/types.h", ""),
        ("include/util.h", ""),
        ("tools/include/os/types.h", ""),
    ];
    assert_eq!(dependencies(&sources, "fs/pipe.c"), ["fs/util.h", "include/os/types.h"]);
}

#[test]
fn ruby_requires_and_constants() {
    let sources = [
        ("app/models/admin/user.rb", "module Admin\n class User; end\nend"),
        ("app/models/user.rb", "class User; end"),
        (
            "app/page.rb",
            "require 'json'\nrequire 'shop/tax'\nrequire_relative 'peer'\nclass Admin::Page\n def show = User.first\nend",
        ),
        ("app/peer.rb", ""),
        ("lib/shop/json.rb", ""),
        ("lib/shop/tax.rb", ""),
    ];
    assert_eq!(
        dependencies(&sources, "app/page.rb"),
        ["app/models/admin/user.rb", "app/peer.rb", "lib/shop/tax.rb"]
    );
}

#[test]
fn bash_sources() {
    let sources = [
        ("bin/run.sh", ". \"$(dirname \"$0\")/env.sh\"\nsource $ROOT/lib/log.sh\nsource \"$FILE\""),
        ("bin/env.sh", ""),
        ("lib/log.sh", ""),
    ];
    assert_eq!(dependencies(&sources, "bin/run.sh"), ["bin/env.sh", "lib/log.sh"]);
}

#[test]
fn an_indented_comment_is_not_the_files_doc() {
    let source = "<?php\n\nreturn [\n    // The name of the default queue.\n    'default' => 1,\n];\n";
    assert_eq!(facts("config/queue.php", source).doc, "");
}
