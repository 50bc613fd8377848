// `npm test`: installs and builds what is missing, then runs the Rust and the JavaScript tests.
// `npm test -- cli view` runs only the JavaScript test files whose names hold one of those words.
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { manifest, npm, readJson, root, run, stop } from "./support.mjs";

const words = process.argv.slice(2);
const files = readdirSync(join(root, "__test__"))
  .filter((name) => name.endsWith(".test.mjs"))
  .filter((name) => words.length === 0 || words.some((word) => name.includes(word)))
  .map((name) => join("__test__", name));
if (files.length === 0) stop(`No test file in __test__/ matches: ${words.join(" ")}`);

if (!hasDevDependencies()) npm(["ci", "--include=dev"]);
// The Node that Pi runs on is fetched by its package's install script, which npm may have been told to leave out.
if (!existsSync(join(root, "node_modules/node/bin", process.platform === "win32" ? "node.exe" : "node"))) {
  console.error("Running the install script of the `node` package, which the tests of Pi need.");
  npm(["rebuild", "node", "--ignore-scripts=false"]);
}
run(process.execPath, ["scripts/build.mjs"]);
if (words.length === 0) run("cargo", ["test", "--release", "--locked"]);
// Each file starts processes of its own, and each of those uses every core.
const concurrency = Math.max(2, Math.floor(availableParallelism() / 2));
run(process.execPath, ["--test", `--test-concurrency=${concurrency}`, "--test-reporter=spec", ...files]);

/** Whether each one is installed at the version that the lock file names. */
function hasDevDependencies() {
  const locked = readJson(join(root, "package-lock.json")).packages;
  return Object.keys(manifest.devDependencies).every((name) => {
    const installed = join(root, "node_modules", name, "package.json");
    return existsSync(installed) && readJson(installed).version === locked[`node_modules/${name}`]?.version;
  });
}
