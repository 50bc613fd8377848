// Builds the release addon and executable with cargo alone, and puts them where the loader looks first.
// --copy-only takes whatever cargo built last. CARGO_TARGET_DIR and CARGO_BUILD_TARGET are followed.
import { copyFileSync, renameSync, statSync, utimesSync } from "node:fs";
import { join, resolve } from "node:path";
import { BINARY, EXECUTABLE } from "../lib/addon.js";
import { root, run } from "./support.mjs";

// Cargo's output goes to stderr, so that `npm start` leaves stdout to the CLI.
if (!process.argv.includes("--copy-only"))
  run("cargo", ["build", "--release", "--locked"], { stdio: ["ignore", 2, 2] });

/** @type {Record<string, string>} */
const libraryNames = { darwin: "libpi_project_map.dylib", win32: "pi_project_map.dll" };
const target = resolve(root, process.env.CARGO_TARGET_DIR || "target");
const release = join(target, process.env.CARGO_BUILD_TARGET ?? "", "release");
place(join(release, EXECUTABLE), join(root, EXECUTABLE));
place(join(release, libraryNames[process.platform] ?? "libpi_project_map.so"), join(root, BINARY));

/**
 * @param {string} from
 * @param {string} to
 */
function place(from, to) {
  const built = statSync(from);
  const placed = statSync(to, { throwIfNoEntry: false });
  if (placed?.size === built.size && Math.abs(placed.mtimeMs - built.mtimeMs) <= 2) return;
  // A rename, since overwriting a binary crashes the processes that use it.
  const staged = join(root, `staged-${process.pid}.node`);
  copyFileSync(from, staged);
  utimesSync(staged, built.atime, built.mtime);
  renameSync(staged, to);
}
