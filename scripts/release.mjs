// `npm run release -- <folder> [options of npm publish]`: publishes this version's tarballs, from anywhere below
// <folder>. What is already published is passed over, so a run that stopped half way can be started again.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { PLATFORMS, platformPackage } from "../lib/addon.js";
import { manifest, npm, npmCommand, stop } from "./support.mjs";

const [given, ...options] = process.argv.slice(2);
const folder = resolve(process.env.INIT_CWD ?? "", given ?? "");
if (!given || !existsSync(folder)) stop("Name the folder that holds the tarballs: npm run release -- <folder>");

const { version } = manifest;
const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
// The main package comes last, so that nobody can install it before its binaries.
const packages = [...PLATFORMS.map(platformPackage), manifest.name].map((name) => {
  const wanted = `${name.replace("@", "").replace("/", "-")}-${version}.tgz`;
  const file = files.find((file) => basename(file) === wanted) ?? stop(`Nothing is published: ${wanted} is missing.`);
  return { name, tarball: join(folder, file) };
});

const tag = version.includes("-") ? "next" : "latest";
for (const { name, tarball } of packages) {
  if (isPublished(name)) console.log(`${name}@${version} is already published.`);
  else npm(["publish", tarball, "--tag", tag, ...options], { cwd: folder });
}

/** @param {string} name */
function isPublished(name) {
  const [program, args, shell] = npmCommand(["view", `${name}@${version}`, "version", ...options]);
  return spawnSync(program, args, { cwd: folder, shell, encoding: "utf8" }).stdout?.trim() === version;
}
