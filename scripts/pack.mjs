// Makes the tarballs that are published: `node scripts/pack.mjs [--out DIR] [main] [<platform>]`.
// A platform's package gets the addon and the executable that were last built here. With no names: main, and this machine's platform.
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { BINARY, EXECUTABLE, PLATFORMS, hostPlatform } from "../lib/addon.js";
import { manifest, npm, readJson, root } from "./support.mjs";

const { values, positionals } = parseArgs({ options: { out: { type: "string" } }, allowPositionals: true });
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
for (const name of names) {
  const folder = join(staging, name);
  const contents = name === "main" ? mainManifest() : readJson(join(root, "npm", name, "package.json"));
  // npm checks a release's provenance against the repository that the package names.
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env;
  if (server && repository) contents.repository ??= { type: "git", url: `git+${server}/${repository}.git` };
  const readme = name === "main" && existsSync(join(root, "README.md")) ? ["README.md"] : [];
  for (const file of [...contents.files, "LICENSE", ...readme]) {
    cpSync(join(root, file), join(folder, file), { recursive: true });
  }
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(contents, null, 2)}\n`);
  const packed = npm(["pack", "--silent", "--pack-destination", out], { cwd: folder, stdio: ["ignore", "pipe", 2] });
  console.log(join(out, packed.trim()));
}

/**
 * No scripts and no binary. The platform packages are named only here: in the repository's own manifest they
 * would break `npm ci` for every version that is not published yet.
 */
function mainManifest() {
  const { scripts: _scripts, devDependencies: _devDependencies, ...published } = manifest;
  const pins = PLATFORMS.map((platform) => [`${manifest.name}-${platform}`, manifest.version]);
  const files = manifest.files.filter(
    (/** @type {string} */ file) => file !== BINARY && !file.startsWith("/project-map"),
  );
  return { ...published, files, optionalDependencies: Object.fromEntries(pins) };
}

/** @param {string} message */
function stop(message) {
  console.error(message);
  process.exit(2);
}
