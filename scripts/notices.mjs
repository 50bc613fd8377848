// The licence notices that go with the binaries: those of each crate that the lock file links for a platform, of the
// C code that such a crate bundles, and of Rust's standard library.
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { NOTICES, root, run, stop } from "./support.mjs";

/**
 * @typedef {object} Crate As `cargo metadata` has it.
 * @property {string} id
 * @property {string} name
 * @property {string} version
 * @property {string[]} authors
 * @property {string | null} license
 * @property {string | null} license_file
 * @property {string | null} repository
 * @property {string} manifest_path
 * @property {{ kind: string[] }[]} targets
 * @typedef {{ id: string, deps: { pkg: string, dep_kinds: { kind: string | null }[] }[] }} Dependencies
 */

const NOTICE_NAME = /licen[cs]e|^(copying|copyright|notice)/i;
const SOURCE_NAME = /\.(rs|c|h|js|py|toml|json|ya?ml)$/;
/** Nothing in these is compiled in. */
const UNLINKED_FOLDERS = ["node_modules", "tests", "benches", "examples"];
/** Bundled code that has no licence file, by crate. */
const REMARKS = new Map([["libsqlite3-sys", "It bundles SQLite, which is in the public domain."]]);
const RULE = "=".repeat(80);

/**
 * Writes the notices into the package at `folder`.
 * @param {string} folder
 * @param {string} target The Rust target that its binaries were built for.
 */
export function writeNotices(folder, target) {
  const sysroot = run("rustc", ["--print", "sysroot"], { stdio: ["ignore", "pipe", 2] }).trim();
  const standardLibrary = join(sysroot, "share/doc/rust/COPYRIGHT-library.html");
  if (!existsSync(standardLibrary)) {
    stop(`Packing needs ${standardLibrary}, the notices of Rust's library. A toolchain from rustup has it.`);
  }
  const text = describe(linkedCrates(target));
  const notices = join(folder, NOTICES);
  rmSync(notices, { recursive: true, force: true });
  mkdirSync(notices, { recursive: true });
  writeFileSync(join(notices, "crates.txt"), text);
  copyFileSync(standardLibrary, join(notices, "rust.html"));
}

/**
 * What runs only in the build or in the tests is left out, with all that only it needs.
 * @param {string} target
 */
function linkedCrates(target) {
  const query = ["metadata", "--locked", "--format-version=1", "--filter-platform", target];
  /** @type {{ packages: Crate[], resolve: { root: string, nodes: Dependencies[] } }} */
  const { packages, resolve } = JSON.parse(run("cargo", query, { stdio: ["ignore", "pipe", 2], maxBuffer: 2 ** 28 }));
  const isMacro = (/** @type {Crate} */ crate) => crate.targets.some(({ kind }) => kind.includes("proc-macro"));
  const macros = new Set(packages.filter(isMacro).map(({ id }) => id));
  const dependencies = new Map(resolve.nodes.map(({ id, deps }) => [id, deps]));
  const linked = new Set([resolve.root]);
  for (const id of linked) {
    for (const { pkg, dep_kinds: uses } of dependencies.get(id) ?? []) {
      if (!macros.has(pkg) && uses.some(({ kind }) => kind === null)) linked.add(pkg);
    }
  }
  return packages.filter(({ id }) => linked.has(id) && id !== resolve.root);
}

/**
 * Lists the crates, then each text once: hundreds of them have the same one.
 * @param {Crate[]} crates
 */
function describe(crates) {
  /** @type {Map<string, { text: string, owners: string[] }>} */
  const texts = new Map();
  for (const crate of crates) {
    for (const [origin, text] of noticesOf(crate)) {
      const words = text.trim().replace(/\s+/g, " ");
      if (!texts.has(words)) texts.set(words, { text: text.replaceAll("\r\n", "\n").trimEnd(), owners: [] });
      texts.get(words)?.owners.push(`${crate.name} ${crate.version}: ${origin}`);
    }
  }
  const list = crates.map(({ name, version, license }) =>
    `- ${name} ${version}: ${license ?? "see its file"}. ${REMARKS.get(name) ?? ""}`.trimEnd(),
  );
  const introduction = `pi-project-map's binaries hold the Rust crates below, unchanged. The source of each is at
https://crates.io/crates/<name>/<version>. Where a crate offers a choice of licences, all its texts are given.
The notices of Rust's standard library are in rust.html.`;
  const sections = [...texts.values()].map(({ text, owners }) => [RULE, ...owners, RULE, "", text].join("\n"));
  return `${[introduction, list.join("\n"), ...sections].join("\n\n")}\n`;
}

/**
 * The texts of a crate, each with where it is from.
 * @param {Crate} crate
 * @returns {[string, string][]}
 */
function noticesOf(crate) {
  const folder = dirname(crate.manifest_path);
  const files = [...new Set([...noticeFiles(folder), ...(crate.license_file ? [crate.license_file] : [])])].sort();
  /** @type {[string, string][]} */
  const notices = files.map((file) => [file, readFileSync(join(folder, file), "utf8")]);
  const hasOwn = crate.license_file || files.some((file) => !file.includes("/"));
  return hasOwn ? notices : [...notices, declaredNotice(crate)];
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
function noticeFiles(folder, prefix = "") {
  return readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((entry) => {
    const path = prefix + entry.name;
    if (entry.isDirectory()) return UNLINKED_FOLDERS.includes(entry.name) ? [] : noticeFiles(folder, `${path}/`);
    return NOTICE_NAME.test(entry.name) && !SOURCE_NAME.test(path) ? [path] : [];
  });
}

/**
 * For a crate that was published without its licence file. If it offers MIT, our own licence gives the text.
 * @param {Crate} crate
 * @returns {[string, string]}
 */
function declaredNotice({ name, license, authors, repository }) {
  if (!license?.split(/ OR |\//).includes("MIT") || license.includes(" AND ")) {
    stop(`The crate ${name} has no licence file, and scripts/notices.mjs has no text for ${license}.`);
  }
  const holders = authors.join(", ") || `the authors of ${name}`;
  const terms = readFileSync(join(root, "LICENSE"), "utf8");
  const origin = `no file of its own; made from its manifest${repository ? `, see ${repository}` : ""}`;
  return [origin, terms.replace(/^Copyright .*/m, () => `Copyright (c) ${holders}`)];
}
