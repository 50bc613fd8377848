// How many of the public types and functions that universal-ctags finds in a repository do we find too?
//
//   node bench/accuracy/ctags.mjs <repository> <language> [--misses] [--tags <file>]
//
// A tag counts as found when the outline of the same file has a symbol or member of that name. Where a macro
// defines a function, as in `TEST(name) {`, ctags gives the macro's name and we give the argument, so the line counts.
// ctags has no Swift parser, so for Swift it is given line patterns instead. For another language that it lacks, `--tags`
// takes what the language's own parser finds, as lines of JSON with `name`, `path`, `line` and `kind`.

import { execFileSync } from "node:child_process";
import { lstatSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";

import { outline } from "../../index.js";

/** @typedef {{name: string, path: string, line: number, kind: string, access?: string, scope?: string, scopeKind?: string, file?: boolean, pattern?: string}} Tag */
/** @typedef {{name: string, line: number, members: Named[]}} Named */

const SWIFT_MODIFIERS =
  "^[ \\t]*((@[A-Za-z]+|public|open|internal|final|static|class|override|mutating|indirect|nonisolated) +)*";

/**
 * The name that ctags gives each language, its files, and the kinds that are types or functions. Where it also tags
 * local functions, callbacks or stray words, `line` is the pattern of a line that declares NAME for other files.
 * @type {Record<string, {name: string, files: RegExp, kinds: string, options?: string[], line?: string}>}
 */
const LANGUAGES = {
  java: { name: "Java", files: /\.java$/, kinds: "cigam" },
  kotlin: { name: "Kotlin", files: /\.kt$/, kinds: "cioTm" },
  c: { name: "C", files: /\.[ch]$/, kinds: "fpsugt" },
  cpp: { name: "C++", files: /\.(h|hh|hpp|cc|cpp|cxx)$/, kinds: "fpcsugt" },
  csharp: { name: "C#", files: /\.cs$/, kinds: "cisgm" },
  ruby: { name: "Ruby", files: /\.rb$/, kinds: "cfS" },
  php: { name: "PHP", files: /\.php$/, kinds: "citf" },
  bash: { name: "Sh", files: /\.(sh|bash)$/, kinds: "f" },
  elixir: { name: "Elixir", files: /\.exs?$/, kinds: "pmfcdgay" },
  lua: { name: "Lua", files: /\.lua$/, kinds: "f", line: "^(function +NAME *\\(|NAME *= *function\\b)" },
  objc: {
    name: "ObjectiveC",
    files: /\.[hm]$/,
    kinds: "iIPmcpf",
    line: "^@(interface|implementation|protocol) +NAME\\b(?! *[(;,])|^[-+] *(\\(.*\\))? *NAME\\b|^@property.*[ *^]NAME(;|\\)\\(| +[A-Z_]{3})|^(?!static)\\w.*\\bNAME\\((?!\\*)",
  },
  haskell: {
    name: "Haskell",
    files: /\.hs$/,
    kinds: "tcf",
    line: "^NAME(?![\\w'])|^(data|newtype|type|class) .*\\bNAME\\b|^ +[|=] +NAME\\b|[{,] *NAME +::",
  },
  r: { name: "R", files: /\.[rR]$/, kinds: "f", line: '^[`"]?NAME|^ +NAME *= ' },
  julia: { name: "Julia", files: /\.jl$/, kinds: "cfgmnst" },
  powershell: { name: "PowerShell", files: /\.psm?1$/, kinds: "f" },
  sql: { name: "SQL", files: /\.sql$/, kinds: "tEVfpT" },
  protobuf: { name: "Protobuf", files: /\.proto$/, kinds: "mfegsr" },
  sass: { name: "SCSS", files: /\.scss$/, kinds: "mf" },
  swift: {
    name: "SwiftLines",
    files: /\.swift$/,
    kinds: "tf",
    options: [
      "--langdef=SwiftLines",
      "--kinddef-SwiftLines=t,type,types",
      "--kinddef-SwiftLines=f,function,functions",
      `--regex-SwiftLines=/${SWIFT_MODIFIERS}(class|struct|enum|protocol|actor|typealias) +([A-Z][A-Za-z0-9_]*)/\\4/t/`,
      `--regex-SwiftLines=/${SWIFT_MODIFIERS}func +([A-Za-z_][A-Za-z0-9_]*)/\\3/f/`,
    ],
  },
};

const { values, positionals } = parseArgs({
  options: { misses: { type: "boolean" }, tags: { type: "string" } },
  allowPositionals: true,
});
const language = LANGUAGES[positionals[1]];
if (!language && !values.tags) {
  console.error(`usage: ctags.mjs <repository> <${Object.keys(LANGUAGES).join("|")}> [--misses] [--tags <file>]`);
  process.exit(2);
}
const root = path.resolve(positionals[0]);

const tags = values.tags ? parse(readFileSync(values.tags, "utf8")) : runCtags();

/** @type {Map<string, Set<string>>} */
const namesByFile = new Map();
for (const file of new Set(tags.map((tag) => tag.path))) {
  const { symbols } = await outline({ root, file }).catch((error) => {
    console.error(`${file}: ${error.message}`);
    return { symbols: [] };
  });
  namesByFile.set(file, new Set(namesIn(symbols)));
}
const lineKey = (/** @type {Tag} */ tag) =>
  tag.kind === "function" && /^[A-Z\d_]+$/.test(tag.name) ? `:${tag.line}` : "";
const misses = tags.filter(
  (tag) => ![lastPart(tag.name), lineKey(tag)].some((key) => namesByFile.get(tag.path)?.has(key)),
);
if (values.misses) {
  for (const tag of misses) {
    console.log(`${tag.path}:${tag.line} ${tag.kind} ${tag.name}`);
  }
}
const found = tags.length - misses.length;
const commit = run("git", ["rev-parse", "--short", "HEAD"]).trim();
console.log(
  `${positionals[1]} ${path.basename(root)}@${commit}: ${found} of ${tags.length} (${((100 * found) / tags.length).toFixed(1)}%)`,
);

function runCtags() {
  const files = run("git", ["ls-files", "-z"])
    .split("\0")
    .filter(
      (file) => language.files.test(file) && lstatSync(path.join(root, file), { throwIfNoEntry: false })?.isFile(),
    );
  const options = [
    ...(language.options ?? []),
    `--language-force=${language.name}`,
    `--kinds-${language.name}=${language.kinds}`,
    ...["--output-format=json", "--fields=+Kanf", "--sort=no", "--pattern-length-limit=0"],
  ];
  return parse(run("ctags", [...options, "-L", "-"], files.join("\n"))).filter(
    (tag) => isDeclaration(tag) && isPublic(tag),
  );
}

/**
 * @param {string} lines
 * @returns {Tag[]}
 */
function parse(lines) {
  return lines
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {string} [input]
 */
function run(program, args, input) {
  return execFileSync(program, args, { cwd: root, input, encoding: "utf8", maxBuffer: 1 << 30 });
}

/**
 * Leaves out what ctags mistakes for functions: RSpec blocks, shell arrays, Kotlin's lambda and loop variables.
 * @param {Tag} tag
 */
function isDeclaration(tag) {
  if (language.name === "Kotlin") {
    return new RegExp(`\\b(fun|class|interface|object|typealias)\\b[^={]*\\b${tag.name.replace(/\W/g, ".")}`).test(
      tag.pattern ?? "",
    );
  }
  const name = tag.name.replace(/:$|:.*:$/, "").replace(/\W/g, "\\$&");
  if (
    language.line &&
    !new RegExp(language.line.replaceAll("NAME", () => name)).test(tag.pattern?.slice(2, -2) ?? "")
  ) {
    return false;
  }
  // Elixir's docs hold examples, between triple quotes.
  if (language.name === "Elixir") {
    const above = readFileSync(path.join(root, tag.path), "utf8").split("\n", tag.line).join("\n");
    return above.split('"""').length % 2 === 1;
  }
  // A function inside a function is local.
  if (["R", "Julia", "PowerShell"].includes(language.name) && tag.scopeKind === "function") {
    return false;
  }
  return !["describe", "context"].includes(tag.kind) && !(language.name === "Sh" && tag.name.endsWith("="));
}

/**
 * Where ctags gives no access, as for Kotlin, the line itself has to show it.
 * @param {Tag} tag
 */
function isPublic(tag) {
  const isAnonymous = /^(__anon|anonFunc|AnonymousClass|AnonymousFunction|<lambda>|<anonymous>)/.test(tag.name);
  const isHidden = ["private", "default"].includes(tag.access ?? "") || /\b(private|local) /.test(tag.pattern ?? "");
  return !isAnonymous && !isHidden && !(tag.file && /^C/.test(language.name) && language.name !== "C#");
}

/**
 * @param {Named[]} symbols
 * @returns {string[]}
 */
function namesIn(symbols) {
  return symbols.flatMap((symbol) => [lastPart(symbol.name), `:${symbol.line}`, ...namesIn(symbol.members)]);
}

/**
 * The two tools qualify names, and space operators, differently. We name a selector by its first part.
 * @param {string} name
 */
function lastPart(name) {
  return name
    .replace(/[\s`]|\{.*\}$/g, "")
    .replace(/(?<=\w)(:\w*)*:$/, "")
    .replace(/^.*[.:](?=.)/, "");
}
