// Makes the tarballs that are published: `node scripts/pack.mjs [--out DIR] [--limit MB] [main] [<platform>]`.
// A platform's package gets the addon and the executable that were last built here. With no names: main, and this machine's platform.
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { BINARY, EXECUTABLE, PLATFORMS, hostPlatform, platformPackage } from "../lib/addon.js";
import { writeNotices } from "./notices.mjs";
import { NOTICES, manifest, npm, readJson, root, run, stop } from "./support.mjs";

/** Every user downloads one platform's package with each update. */
const MAX_PACKED_MB = 25;

/** @type {Record<string, string>} */
const RUST_TARGETS = {
  "darwin-arm64": "aarch64-apple-darwin",
  "darwin-x64": "x86_64-apple-darwin",
  "linux-arm64-gnu": "aarch64-unknown-linux-gnu",
  "linux-arm64-musl": "aarch64-unknown-linux-musl",
  "linux-x64-gnu": "x86_64-unknown-linux-gnu",
  "linux-x64-musl": "x86_64-unknown-linux-musl",
  "win32-x64-msvc": "x86_64-pc-windows-msvc",
};

const { values, positionals } = parseArgs({
  options: { out: { type: "string" }, limit: { type: "string" } },
  allowPositionals: true,
});
const limit = Number(values.limit ?? MAX_PACKED_MB);
if (!(limit > 0)) stop("--limit takes a number of megabytes.");
const out = resolve(values.out ?? join(root, "target/npm"));
const names = positionals.length > 0 ? positionals : ["main", hostPlatform() ?? "this platform"];
for (const name of names.filter((name) => name !== "main")) {
  if (!PLATFORMS.includes(name)) stop(`There is no package for ${name}, only: main, ${PLATFORMS.join(", ")}.`);
  for (const file of [BINARY, EXECUTABLE]) {
    if (!existsSync(join(root, file))) stop(`There is no ${file} to pack: run \`npm run build\` first.`);
  }
}

mkdirSync(out, { recursive: true });
const staging = mkdtempSync(join(tmpdir(), "pi-project-map-pack-"));
process.on("exit", () => rmSync(staging, { recursive: true, force: true }));
for (const name of names) console.log(pack(stage(name)));

/**
 * Puts the package `name` together, and returns its folder.
 * @param {string} name
 */
function stage(name) {
  const folder = join(staging, name);
  const contents = name === "main" ? mainManifest() : readJson(join(root, "npm", name, "package.json"));
  // npm checks a release's provenance against the repository that the package names.
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env;
  if (server && repository) contents.repository ??= { type: "git", url: `git+${server}/${repository}.git` };
  const readme = name === "main" && existsSync(join(root, "README.md")) ? ["README.md"] : [];
  for (const file of [...contents.files, "LICENSE", ...readme]) {
    if (file === NOTICES) writeNotices(folder, RUST_TARGETS[name]);
    else cpSync(join(root, file), join(folder, file), { recursive: true });
  }
  // Cargo strips nothing: see Cargo.toml. The other systems' linkers leave the symbols out.
  if (name.startsWith("linux-")) run("strip", [BINARY, EXECUTABLE], { cwd: folder });
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(contents, null, 2)}\n`);
  return folder;
}

/**
 * Makes the tarball of `folder`, and returns its path.
 * @param {string} folder
 */
function pack(folder) {
  const packed = npm(["pack", "--silent", "--pack-destination", out], { cwd: folder, stdio: ["ignore", "pipe", 2] });
  const tarball = join(out, packed.trim());
  const megabytes = statSync(tarball).size / 1e6;
  if (megabytes >= limit) {
    rmSync(tarball);
    const { name } = readJson(join(folder, "package.json"));
    stop(`${name} packs to ${megabytes.toFixed(1)} MB, and must stay under ${limit} MB.`);
  }
  return tarball;
}

/**
 * No scripts and no binary. The platform packages are named only here: in the repository's own manifest they
 * would break `npm ci` for every version that is not published yet.
 */
function mainManifest() {
  const { scripts: _scripts, allowScripts: _allowScripts, devDependencies: _devDependencies, ...published } = manifest;
  const pins = PLATFORMS.map((platform) => [platformPackage(platform), manifest.version]);
  const withBinaries = [BINARY, "/project-map", "/project-map.exe", `/${NOTICES}`];
  const files = manifest.files.filter((/** @type {string} */ file) => !withBinaries.includes(file));
  return { ...published, files, optionalDependencies: Object.fromEntries(pins) };
}
