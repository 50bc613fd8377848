// Scratch projects, and the ways to look at them. Importing this gives the process a home, a cache and data of its own.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, isAbsolute, join, posix } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { init } from "../index.js";

export const packageRoot = fileURLToPath(new URL("..", import.meta.url));
export const bin = join(packageRoot, "bin/project-map.js");
export const isWindows = process.platform === "win32";
/** Windows spells it `Path`, and only `process.env` itself ignores letter case. */
export const realEnv = { ...process.env, PATH: process.env.PATH };

/** The options of a test that Windows cannot run. */
export const notOnWindows = (reason) => ({ skip: isWindows && reason });

// The temporary folder is behind a symlink on macOS, and may have a short name on Windows.
const scratchRoot = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), "pi-map-test-")));
process.on("exit", () => {
  try {
    fs.rmSync(scratchRoot, { recursive: true, force: true });
  } catch (error) {
    // Windows keeps the caches that this process still has open.
    if (!isWindows) throw error;
  }
});

export const scratch = () => fs.mkdtempSync(join(scratchRoot, "dir-"));

for (const name of Object.keys(process.env)) {
  if (/^(PI_MAP_|XDG_|GIT_)|_API_KEY$|_BASE_URL$|_AUTH_TOKEN$/.test(name)) delete process.env[name];
}

/** The variables that make `home` the home folder, on any system. */
export const homeAt = (home) => ({ HOME: home, USERPROFILE: home, APPDATA: join(home, "AppData/Roaming") });

/** Where the user's config file is, from the home folder. */
export const USER_CONFIG = `${{ darwin: "Library/Application Support", win32: "AppData/Roaming" }[process.platform] ?? ".config"}/pi-project-map/config.json`;

/** For a program that runs Cargo with a scratch home: Rust itself is in the real one. */
export const rustEnv = {
  CARGO_HOME: realEnv.CARGO_HOME ?? join(homedir(), ".cargo"),
  RUSTUP_HOME: realEnv.RUSTUP_HOME ?? join(homedir(), ".rustup"),
};

const newStores = () => ({ PI_MAP_CACHE_DIR: scratch(), PI_MAP_DATA_DIR: scratch() });
const stores = newStores();
Object.assign(process.env, homeAt(scratch()), stores, { GIT_CONFIG_NOSYSTEM: "1" });

export function write(root, files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(
      join(root, path),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
  return root;
}

export const read = (root, path) => fs.readFileSync(join(root, path), "utf8");
export const exists = (root, path) => fs.existsSync(join(root, path));
export const remove = (root, path) => fs.rmSync(join(root, path), { recursive: true });
export const edit = (root, path, from, to) => write(root, { [path]: read(root, path).replace(from, to) });

/** Copies these files and folders of this package into `target`. */
export function copyPackage(target, parts) {
  for (const part of parts) fs.cpSync(join(packageRoot, part), join(target, part), { recursive: true });
  return target;
}

export function git(root, ...args) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"];
  return execFileSync("git", [...identity, ...args], { cwd: root, encoding: "utf8", stdio: "pipe" });
}

export function commit(root, message = "change") {
  git(root, "add", "-A");
  git(root, "commit", "-q", "--allow-empty", "-m", message);
  return root;
}

/** A plain folder with these files. */
export const folder = (files) => write(scratch(), files);

/** A git repository with these files in one commit. */
export function repository(files) {
  const root = folder(files);
  git(root, "init", "-q", "-b", "main");
  return commit(root);
}

async function mapped(root, options) {
  await init({ root, ...options });
  return root;
}

/** As `folder` and `repository`, after an `init` with `options`. */
export const mappedFolder = (files, options) => mapped(folder(files), options);
export const mappedRepository = (files, options) => mapped(repository(files), options);

/** `count` files. `file` gives the path and the content for each number. */
export const manyFiles = (count, file) => Object.fromEntries(Array.from({ length: count }, (_, at) => file(at)));

/** Gives this process an empty cache and no paid replies, until the test `t` ends. */
export function onNewMachine(t) {
  t.after(() => Object.assign(process.env, stores));
  Object.assign(process.env, newStores());
}

/** Serves on loopback until the test `t` ends, and resolves with the host and port. */
export async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

/** The arguments of `spawn` and its like for an installed command. npm's are batch files on Windows, and need a shell. */
export function command([program, ...args], options) {
  if (!isWindows || isAbsolute(program) || args.some((word) => word.includes("\n"))) return [program, args, options];
  return [[program, ...args.map((word) => `"${word}"`)].join(" "), [], { ...options, shell: true }];
}

export function cli(args, { env, ...options } = {}) {
  return spawnSync(process.execPath, [bin, ...args], { encoding: "utf8", env: { ...process.env, ...env }, ...options });
}

/** Starts the CLI; `done` resolves with its exit code, and `output` grows as it prints. */
export function startCli(args, env) {
  const child = spawn(process.execPath, [bin, ...args], { env: { ...process.env, ...env } });
  const run = { child, output: "", done: new Promise((resolve) => child.on("close", resolve)) };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (run.output += data));
  return run;
}

/** Every entry under `root` but `.git`, with the text of each file. */
export function tree(root, directory = "") {
  const entries = {};
  for (const entry of fs.readdirSync(join(root, directory), { withFileTypes: true })) {
    const path = directory + entry.name;
    if (entry.name === ".git") continue;
    if (entry.isDirectory()) Object.assign(entries, { [`${path}/`]: "" }, tree(root, `${path}/`));
    else entries[path] = entry.isFile() ? read(root, path) : "(not a file)";
  }
  return entries;
}

/** Our files under `root`, with their text. */
export function artifacts(root) {
  return Object.fromEntries(
    Object.entries(tree(root)).filter(([path]) => path.includes(".pi-map") && !path.endsWith("/")),
  );
}

/** Where the default layout puts the map and the index of `directory`. Only a root pair may be elsewhere. */
export const mapPath = (directory = "") => posix.join(".pi-map", directory, ".pi-map.md");
export const indexPath = (directory = "") => posix.join(".pi-map", directory, ".pi-map.index.md");

/** The text of the map or the index of `directory`, wherever its pair is. */
export const mapOf = (root, directory) => readEither(root, mapPath(directory));
export const indexOf = (root, directory) => readEither(root, indexPath(directory));
const readEither = (root, mirrored) =>
  read(root, exists(root, mirrored) ? mirrored : mirrored.slice(".pi-map/".length));

export const SUMMARIES = ".pi-map/summaries.jsonl";
export const START = "<!-- PI_MAP_ROOT_PAIR_START -->";
export const END = "<!-- PI_MAP_ROOT_PAIR_END -->";
export const BUNDLE_SECTIONS = [
  "query",
  "relevant indexes",
  "relevant maps",
  "likely files",
  "relevant symbols",
  "instructions",
];

/** Why each file of a result was skipped, by path. */
export const reasons = ({ skipped }) => Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]));

/** The lines of one section of an index or a map. */
export function section(text, name) {
  return text.split(`\n## ${name}\n`)[1].split("\n## ")[0].trimEnd().split("\n");
}

/** Resolves once `condition` holds. */
export async function until(condition, what = String(condition)) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries > 1200) throw new Error(`gave up waiting for: ${what}`);
    await pause(50);
  }
}

/** A generator of numbers in [0, 1) that repeats for the same seed. */
export function seeded(seed) {
  let state = seed * 7919 + 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

export const shop = {
  "README.md": "# Shop\n\nA small web shop with accounts and a cart.\n",
  "package.json": { name: "shop", private: true, main: "src/index.ts", scripts: { build: "tsc", test: "node --test" } },
  "src/index.ts":
    'import { TokenStore } from "./auth/tokens.js";\nimport { total } from "./cart/total.js";\nexport const start = () => [new TokenStore(), total([])];\n',
  "src/auth/README.md": "# Auth\n\nSign-in, sessions and password reset.\n",
  "src/auth/crypto.ts":
    "/** Compares two strings in constant time. */\nexport function compare(a: string, b: string): boolean {\n  return a === b;\n}\n",
  "src/auth/tokens.ts": `/** Issues and checks reset tokens. */

import { compare } from "./crypto";

export class TokenStore {
  check(token: string): boolean {
    if (!token) throw new Expired();
    return compare(token, "x");
  }
}
`,
  "src/cart/total.ts": "export function total(prices: number[]): number {\n  return prices.length;\n}\n",
  "tests/tokens.test.ts": 'import { TokenStore } from "../src/auth/tokens";\nnew TokenStore().check("a");\n',
};

/** What `git status` lists. */
export const changes = (root) => git(root, "status", "--porcelain", "-uall");

/** The paths of the pairs' files under `root`, sorted. */
export const pairFiles = (root) =>
  Object.keys(artifacts(root))
    .filter((path) => path.endsWith(".md"))
    .sort();
