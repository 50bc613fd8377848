// npm runs this after every install in the checkout, and before it packs or publishes. It builds the binaries only
// for someone who is installing the package from git or from a folder, and so has no later chance to.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { root, run } from "./support.mjs";

const { npm_command: command, npm_config_local_prefix: project, _PACOTE_NO_PREPARE_: gitSource } = process.env;

if (command === "publish") {
  console.error("Publish the tarballs that `node scripts/pack.mjs` makes: this folder names no platform packages.");
  process.exit(1);
}

// npm's own clone of a git dependency has the development tools too, but says what it is. Pi's leaves them out.
const isDevelopment =
  !gitSource &&
  relative(root, project ?? root) === "" &&
  [".git", "node_modules/@biomejs/biome"].every((path) => existsSync(join(root, path)));

if (command !== "pack" && !isDevelopment) run(process.execPath, ["scripts/build.mjs"]);
