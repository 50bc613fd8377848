// npm runs this after every install in the checkout, and before it packs or publishes. It builds the binaries only
// for someone who is installing the package from git or from a folder, and so has no later chance to.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { BINARY } from "../lib/addon.js";
import { writeNotices } from "./notices.mjs";
import { root, run } from "./support.mjs";

const { npm_command: command, npm_config_local_prefix: project, _PACOTE_NO_PREPARE_: gitSource } = process.env;

if (command === "publish") {
  console.error("Publish with `npm run release`, as docs/install.md says: this folder names no platform packages.");
  process.exit(1);
}

// A developer's checkout has the development tools, and Pi's clone has not. npm's clone of a git dependency has them
// too, but sets `_PACOTE_NO_PREPARE_`.
const isDevelopment =
  !gitSource &&
  relative(root, project ?? root) === "" &&
  [".git", "node_modules/@biomejs/biome"].every((path) => existsSync(join(root, path)));

if (command !== "pack" && !isDevelopment) run(process.execPath, ["scripts/build.mjs"]);

// A tarball passes the binaries on, so it needs their licence notices. An install that compiles does not.
if (command === "pack" && existsSync(join(root, BINARY))) writeNotices(root, "host-tuple");
