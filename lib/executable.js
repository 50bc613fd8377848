// Hands this process over to the native executable, which is the whole CLI.
"use strict";

const { executablePath, loadAddon } = require("./addon.js");

/**
 * Ends with the executable's exit code, or throws if that cannot be run.
 * @param {string[]} args
 * @returns {never}
 */
function runExecutable(args) {
  const [{ exec = runAsChild }, program] = [loadAddon(), executablePath()];
  const reason = exec(program, args);
  throw new Error(
    `pi-project-map could not run ${program}: ${reason}\nInstall pi-project-map again, or in a checkout run \`npm run build\`.`,
  );
}

/**
 * Stands in for `exec` on Windows. There the console sends Ctrl-C to both processes, and Node's job object ends
 * the child with its parent.
 * @param {string} program
 * @param {string[]} args
 */
function runAsChild(program, args) {
  const { error, status } = require("node:child_process").spawnSync(program, args, { stdio: "inherit" });
  return error ? error.message : process.exit(status ?? 2);
}

module.exports = { runExecutable };
