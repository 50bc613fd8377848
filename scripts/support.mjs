// What the scripts share: where the package is, and how to run a program in it.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** @param {string} path */
export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

export const manifest = readJson(join(root, "package.json"));

/** The folder of licence notices in each package that holds the binaries. */
export const NOTICES = "notices";

/**
 * @param {string} message
 * @returns {never}
 */
export function stop(message) {
  console.error(message);
  process.exit(2);
}

/**
 * Runs a program, in the package's folder unless told otherwise. Its failure ends this process.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {string} What it printed, if `stdio` pipes that.
 */
export function run(program, args, options) {
  const result = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (result.error) console.error(`${program} could not be run: ${result.error.message}`);
  if (result.error && program === "cargo") {
    console.error("Building pi-project-map needs Rust (https://rustup.rs) and a C compiler.");
  }
  if (result.status !== 0) process.exit(result.status ?? 1);
  return result.stdout?.toString() ?? "";
}

/**
 * As `run`, for npm.
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function npm(args, options) {
  const [program, programArgs, shell] = npmCommand(args);
  return run(program, programArgs, { shell, ...options });
}

/**
 * The program and arguments that run npm, and whether they need a shell. On Windows `npm` is a batch file, so the
 * script behind it is run where npm names it.
 * @param {string[]} args
 * @returns {[string, string[], boolean]}
 */
export function npmCommand(args) {
  const script = process.env.npm_execpath;
  if (script?.endsWith("npm-cli.js")) return [process.execPath, [script, ...args], false];
  if (process.platform !== "win32") return ["npm", args, false];
  return [["npm", ...args.map((argument) => `"${argument}"`)].join(" "), [], true];
}
