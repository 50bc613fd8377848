// `npm version` runs this to carry the new version to the crate and the platform packages.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PLATFORMS } from "../lib/addon.js";
import { manifest, root, run } from "./support.mjs";

const files = ["Cargo.toml", "Cargo.lock", ...PLATFORMS.map((platform) => `npm/${platform}/package.json`)];
const afterOurName = /(?<="@?pi-project-map[\w/-]*",?\s+"?version"?\s*[=:] ")[^"]+/;
for (const file of files) {
  writeFileSync(join(root, file), readFileSync(join(root, file), "utf8").replace(afterOurName, manifest.version));
}
run("git", ["add", ...files]);
