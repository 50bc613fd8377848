// Finds the addon and the executable beside it, on first use: a build made here, or else the package for this platform.
"use strict";

const { accessSync, chmodSync, constants, existsSync, readFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { failure } = require("./call.js");

/**
 * @typedef {{ abort(): void, reply(id: number, reply: string): void }} Call
 * @typedef {{ handle(event: string, onEvent: (event: string) => void): Call }} PiSession
 * @typedef {object} Addon
 * @property {new () => PiSession} PiSession
 * @property {(operation: string, options: string, onEvent: (event: string) => void) => Call} start
 * @property {(path: string) => void} setExecutable
 * @property {(program: string, args: string[]) => string} [exec] Not on Windows.
 */

const BINARY = "pi-project-map.node";
const EXECUTABLE = process.platform === "win32" ? "project-map.exe" : "project-map";
const ROOT = dirname(__dirname);
const FROM_SOURCE =
  "To build it from source, clone its repository and run `npm run build` there; that needs Rust (https://rustup.rs) and a C compiler.";

/** Each has a package, which `platformPackage` names, and a folder under npm/. */
const PLATFORMS = [
  "darwin-arm64",
  "darwin-x64",
  "linux-arm64-gnu",
  "linux-arm64-musl",
  "linux-x64-gnu",
  "linux-x64-musl",
  "win32-x64-msvc",
];

/**
 * In a scope, since npm refuses new unscoped names that end in `-win32-x64-msvc` as spam.
 * @param {string} platform
 */
const platformPackage = (platform) => `@pi-project-map/${platform}`;

/** @type {{ addon: Addon, executable: string } | undefined} */
let loaded;

/**
 * Fails with the code UNSUPPORTED_PLATFORM, ADDON_MISSING or ADDON_UNLOADABLE, and tries again on the next call.
 * @returns {Addon}
 */
function loadAddon() {
  return (loaded ??= load()).addon;
}

/** The executable that was built with the addon. Fails as `loadAddon` does. */
function executablePath() {
  return (loaded ??= load()).executable;
}

function load() {
  let fault;
  for (const file of binaries()) {
    try {
      /** @type {Addon} */
      const addon = require(file);
      const executable = join(dirname(file), EXECUTABLE);
      restoreExecutableBit(executable);
      addon.setExecutable(executable);
      return { addon, executable };
    } catch (/** @type {any} */ error) {
      const message = `pi-project-map could not load ${file}: ${error.message}\nIt is damaged or was built for another system: install pi-project-map again. ${FROM_SOURCE}`;
      fault ??= failure("ADDON_UNLOADABLE", message, error);
    }
  }
  throw fault ?? absence();
}

/**
 * Some package managers and archives drop it.
 * @param {string} file
 */
function restoreExecutableBit(file) {
  try {
    accessSync(file, constants.X_OK);
  } catch {
    try {
      chmodSync(file, 0o755);
    } catch {
      // Whoever runs the file reports what is wrong with it.
    }
  }
}

function* binaries() {
  if (existsSync(join(ROOT, BINARY))) yield join(ROOT, BINARY);
  let installed = candidates().flatMap(findPackage);
  // Package managers that do not know `libc` install both Linux packages.
  if (installed.length > 1) installed = findPackage(hostPlatform() ?? "");
  yield* installed.map((folder) => join(folder, BINARY));
}

/** The platforms that this system and processor may be, without asking which C library it has. */
function candidates() {
  return PLATFORMS.filter((platform) => `${platform}-`.startsWith(`${process.platform}-${process.arch}-`));
}

/** The one of `PLATFORMS` that this is, if any. On Linux it takes a process report, which is slow. */
function hostPlatform() {
  const [first, musl] = candidates();
  if (!musl) return first;
  const report = /** @type {any} */ (Object.assign(process.report, { excludeNetwork: true }).getReport());
  return report.header.glibcVersionRuntime ? first : musl;
}

/**
 * The folder of a platform's package at our version, in a list of one or none.
 * It is looked for by path first, since a Bun-compiled host does not resolve package names.
 * @param {string} platform
 * @returns {string[]}
 */
function findPackage(platform) {
  const name = platformPackage(platform);
  const fits = (/** @type {string} */ folder) => existsSync(join(folder, BINARY)) && version(folder) === version(ROOT);
  for (let above = ROOT, last = ""; above !== last; last = above, above = dirname(above)) {
    if (fits(join(above, "node_modules", name))) return [join(above, "node_modules", name)];
  }
  try {
    // Yarn's Plug'n'Play has no node_modules.
    return process.versions.pnp ? [dirname(require.resolve(name))].filter(fits) : [];
  } catch {
    return [];
  }
}

/** @param {string} folder */
function version(folder) {
  try {
    return JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).version;
  } catch {
    return undefined;
  }
}

function absence() {
  if (existsSync(join(ROOT, "Cargo.toml"))) {
    const advice = `Run \`npm run build\` in ${ROOT}; that needs Rust (https://rustup.rs) and a C compiler.`;
    return failure("ADDON_MISSING", `pi-project-map is not built yet. ${advice}`);
  }
  const platform = hostPlatform();
  if (!platform) {
    const message = `pi-project-map has no ready-made binary for ${process.platform}-${process.arch}, only for ${PLATFORMS.join(", ")}.`;
    return failure("UNSUPPORTED_PLATFORM", `${message} ${FROM_SOURCE}`);
  }
  const wanted = `${platformPackage(platform)}@${version(ROOT)}`;
  return failure(
    "ADDON_MISSING",
    `pi-project-map cannot find its binary. Run \`npm install ${wanted}\`, or install pi-project-map again without --omit=optional (from git: without --ignore-scripts). ${FROM_SOURCE}`,
  );
}

module.exports = { BINARY, EXECUTABLE, PLATFORMS, executablePath, hostPlatform, loadAddon, platformPackage };
