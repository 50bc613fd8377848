// @ts-check
// Uses of symbols, as the TypeScript checker binds them. Installed dependencies let it resolve more.
// usage: node bench/accuracy/references/typescript.mjs <repository> <truth.json>

import { join, relative } from "node:path";
import ts from "typescript";

import { indexOf, writeTruth } from "./truth.mjs";

/** Not in the public typings, but what the language service itself uses for the keys of literals and JSX. */
const { getContainingObjectLiteralElement, getPropertySymbolsFromContextualType } = /** @type {any} */ (ts);

await writeTruth(/\.[cm]?tsx?$|(^|\/)tsconfig[^/]*\.json$/, async (root, files) => {
  const pending = new Set(files.filter((file) => !file.endsWith(".json")));
  /** @type {Parameters<typeof indexOf>[0]} */
  const bound = { covered: [], declarations: [], occurrences: [] };
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const configs = files
    .filter((file) => file.endsWith(".json"))
    .flatMap((file) => ts.getParsedCommandLineOfConfigFile(join(root, file), {}, host) ?? [])
    .sort((a, b) => b.fileNames.length - a.fileNames.length);
  for (const { fileNames, options } of configs) {
    const own = fileNames.filter((file) => pending.delete(relative(root, file)));
    if (own.length === 0) continue;
    const program = ts.createProgram(fileNames, options);
    const checker = program.getTypeChecker();
    for (const source of own.flatMap((file) => program.getSourceFile(file) ?? [])) {
      const path = relative(root, source.fileName);
      bound.covered.push(path);
      /** @param {ts.Node} node */
      const visit = (node) => {
        if (isName(node)) record(bound, checker, path, node);
        ts.forEachChild(node, visit);
      };
      visit(source);
    }
  }
  return indexOf(bound);
});

/** @typedef {ts.Identifier | ts.PrivateIdentifier | ts.StringLiteral} Name */

/** A string is a name as a key, and in `value["key"]` and `Type["key"]`. @param {ts.Node} node @returns {node is Name} */
function isName(node) {
  if (!ts.isStringLiteral(node)) return ts.isMemberName(node);
  const { parent } = node;
  const isIndex = ts.isLiteralTypeNode(parent) && ts.isIndexedAccessTypeNode(parent.parent);
  return isIndex || ts.isElementAccessExpression(parent) || (ts.isPropertyAssignment(parent) && parent.name === node);
}

/** @type {(bound: Parameters<typeof indexOf>[0], checker: ts.TypeChecker, path: string, node: Name) => void} */
function record(bound, checker, path, node) {
  const line = node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
  const { symbols, isOpen } = bindings(checker, node);
  const targets = symbols.flatMap((symbol) => symbol.declarations ?? []);
  const declared = describe(node.parent);
  const isDeclaration = declared && ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (node.parent)) === node;
  // A type and a value of one name are one symbol, which takes the kind of the first.
  if (isDeclaration && checker.getSymbolAtLocation(node)?.declarations?.[0] === node.parent)
    bound.declarations.push({ id: idOf(node.parent), path, line, name: node.text, ...declared });
  const role = isDeclaration ? "declaration" : isImport(node) ? "import" : "use";
  const names = new Set([node.text, ...targets.flatMap((it) => nameOf(it) ?? [])]);
  for (const name of names) bound.occurrences.push({ name, path, line, role, targets: targets.map(idOf) });
  if (isOpen) bound.occurrences.push({ name: node.text, path, line, role: "use", targets: [] });
}

/**
 * What a name stands for. `isOpen` marks a key for which the checker knows no declared field. Its object may still
 * reach a declared type later, so that it is no namesake either.
 * @type {(checker: ts.TypeChecker, node: Name) => {symbols: ts.Symbol[], isOpen: boolean}}
 */
function bindings(checker, node) {
  const { parent } = node;
  const found = [checker.getSymbolAtLocation(node)];
  if (ts.isShorthandPropertyAssignment(parent)) found.push(checker.getShorthandAssignmentValueSymbol(parent));
  const fields = fieldsOfKey(checker, node);
  const symbols = [...found, ...(fields ?? [])]
    .flatMap((symbol) => symbol ?? [])
    .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol));
  return { symbols, isOpen: fields?.length === 0 };
}

/** @type {(checker: ts.TypeChecker, node: Name) => ts.Symbol[] | undefined} */
function fieldsOfKey(checker, node) {
  const { parent } = node;
  if (ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent)) {
    if (parent.dotDotDotToken || (parent.propertyName ?? parent.name) !== node) return undefined;
    const field = checker.getTypeAtLocation(parent.parent).getNonNullableType().getProperty(node.text);
    return field ? [field] : [];
  }
  const element = getContainingObjectLiteralElement(node);
  if (!element) return undefined;
  const type = checker.getContextualType(element.parent)?.getNonNullableType();
  /** @type {ts.Symbol[]} */
  const fields = type ? getPropertySymbolsFromContextualType(element, checker, type, false) : [];
  return fields.filter((field) => field.declarations?.some((it) => it !== element));
}

/** @type {(node: ts.Node) => {kind: string, owner: string} | undefined} */
function describe(node) {
  if (ts.isVariableDeclaration(node)) {
    if (!isTopLevel(node.parent.parent) || !(node.parent.flags & ts.NodeFlags.Const)) return undefined;
    return { kind: node.initializer && ts.isFunctionLike(node.initializer) ? "function" : "constant", owner: "" };
  }
  if (isTopLevel(node)) return { kind: ts.isFunctionDeclaration(node) ? "function" : "type", owner: "" };
  if (ts.isSourceFile(node)) return undefined;
  const holder = ts.isParameterPropertyDeclaration(node, node.parent) ? node.parent.parent : node.parent;
  let type = holder;
  while (ts.isTypeLiteralNode(type) || ts.isIntersectionTypeNode(type)) type = type.parent;
  const isMember = ts.isClassElement(node) || ts.isTypeElement(node) || ts.isEnumMember(node) || holder !== node.parent;
  const owner = isMember && isTopLevel(type) && !ts.isFunctionDeclaration(type) && nameOf(type);
  if (!owner) return undefined;
  if (ts.isEnumMember(node)) return { kind: "constant", owner };
  const value = ts.isPropertyDeclaration(node) ? node.initializer : node;
  return { kind: value && ts.isFunctionLike(value) && !ts.isAccessor(value) ? "method" : "field", owner };
}

/** @param {ts.Node} node */
function isTopLevel(node) {
  const { SyntaxKind: K } = ts;
  const kinds = [K.VariableStatement, K.FunctionDeclaration, K.ClassDeclaration, K.InterfaceDeclaration];
  const isDeclaration = [...kinds, K.TypeAliasDeclaration, K.EnumDeclaration].includes(node.kind);
  return isDeclaration && (ts.isSourceFile(node.parent) || ts.isModuleBlock(node.parent));
}

/** @param {ts.Node} node */
function isImport(node) {
  const statement = ts.findAncestor(node, (it) => ts.isImportDeclaration(it) || ts.isExportDeclaration(it));
  return statement !== undefined || ts.isExportAssignment(node.parent);
}

/** @param {ts.Node} declaration */
function nameOf(declaration) {
  const name = ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (declaration));
  return name && ts.isMemberName(name) ? name.text : undefined;
}

/** @param {ts.Node} declaration */
function idOf(declaration) {
  return `${declaration.getSourceFile().fileName}:${declaration.pos}:${declaration.kind}`;
}
