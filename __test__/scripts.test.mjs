// The scripts that install, pack and publish, in copies of the checkout that compile nothing.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { BINARY, EXECUTABLE, PLATFORMS, platformPackage } from "../lib/addon.js";
import { run } from "./install-support.mjs";
import { copyPackage, exists, folder, git, isWindows, listen, packageRoot, read, scratch, write } from "./support.mjs";

const manifest = JSON.parse(read(packageRoot, "package.json"));

function checkout(files) {
  const root = copyPackage(scratch(), ["package.json", "LICENSE", "Cargo.toml", "Cargo.lock", "lib", "npm", "scripts"]);
  return write(root, { "scripts/build.mjs": 'console.log("built");', ...files });
}

const script = (root, name, ...args) => run(root, [process.execPath, `scripts/${name}.mjs`, ...args]);

test("prepare builds for git and folder installs, and not for a developer", () => {
  const builds = (tools, env) => {
    const root = checkout({ ".git/HEAD": "", ...(tools && { "node_modules/@biomejs/biome/package.json": {} }) });
    const npmEnv = { npm_command: "install", npm_config_local_prefix: root, ...env };
    const { stdout, status } = spawnSync(process.execPath, [join(root, "scripts/prepare.mjs")], { env: npmEnv });
    return status === 0 ? String(stdout).includes("built") : "refused";
  };
  assert.deepEqual(
    [
      builds(true, {}),
      builds(false, { npm_command: "pack" }),
      builds(false, {}),
      builds(true, { _PACOTE_NO_PREPARE_: "git+file:///source" }),
      builds(true, { npm_config_local_prefix: scratch() }),
      builds(true, { npm_command: "publish" }),
    ],
    [false, false, true, true, true, "refused"],
  );
});

test("npm test runs the install script that was left out, and only once", async () => {
  const devDependencies = { node: "22.0.0" };
  const binary = `bin/${isWindows ? "node.exe" : "node"}`;
  const root = checkout({
    "package.json": { ...manifest, devDependencies },
    "package-lock.json": {
      lockfileVersion: 3,
      packages: { "": { devDependencies }, "node_modules/node": { version: "22.0.0", hasInstallScript: true } },
    },
    ".npmrc": "ignore-scripts=true\noffline=true\n",
    "node_modules/node/package.json": { name: "node", version: "22.0.0", scripts: { preinstall: "node fetch.js" } },
    "node_modules/node/fetch.js": `fs = require("fs"); fs.mkdirSync("bin"); fs.writeFileSync("${binary}", "");`,
    "__test__/one.test.mjs": "",
  });
  // The install script fails if it runs a second time, as its folder is there.
  for (const _ of [1, 2]) await run(root, ["npm", "test", "--", "one"]);
  assert.ok(exists(root, `node_modules/node/${binary}`));
});

test("a new version reaches the crate and every platform's package", async () => {
  const root = checkout({ "package.json": { ...manifest, version: "9.8.7" } });
  git(root, "init", "-q");
  await script(root, "version");
  for (const file of ["Cargo.toml", "Cargo.lock", ...PLATFORMS.map((platform) => `npm/${platform}/package.json`)]) {
    assert.equal(read(root, file).split('"9.8.7"').length, 2, file);
  }
});

/** A checkout of a crate that has one dependency, with these files and this licence. */
async function dependingOn(license, files) {
  const crate = (name, rest) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n${rest}\n`;
  const root = checkout({
    "Cargo.toml": crate("top", '[dependencies]\nleaf.path = "leaf"'),
    "leaf/Cargo.toml": crate("leaf", `license = "${license}"\nauthors = ["Leaf Ltd"]`),
    ...Object.fromEntries(
      ["src/lib.rs", "leaf/src/lib.rs", BINARY, EXECUTABLE, "project-map.exe"].map((path) => [path, ""]),
    ),
    ...files,
  });
  await run(root, ["cargo", "generate-lockfile", "--offline"]);
  return root;
}

const pack = (root) => script(root, "pack", "--out", "out", "win32-x64-msvc");

test("a crate without a licence file gets its declared terms, or else stops the packing", async () => {
  const root = await dependingOn("Zlib OR MIT");
  await pack(root);
  const [tarball] = fs.readdirSync(join(root, "out"));
  const text = await run(join(root, "out"), ["tar", "xzOf", tarball, "package/notices/crates.txt"]);
  assert.match(text, /^leaf 1\.0\.0: .*Copyright \(c\) Leaf Ltd\s+Permission is hereby granted/ms);
  await assert.rejects(pack(await dependingOn("MIT AND Zlib")), { stderr: /leaf has no licence file/ });
});

test("a package of 25 MB is not made", async () => {
  const root = await dependingOn("MIT", { [BINARY]: randomBytes(25e6) });
  await assert.rejects(pack(root), { code: 2, stderr: /packs to 25\.\d MB, and must stay under 25 MB/ });
  assert.deepEqual(fs.readdirSync(join(root, "out")), []);
});

test("a release needs every tarball, ends with the main package, and resumes where it stopped", async (t) => {
  const names = [...PLATFORMS.map(platformPackage), manifest.name];
  const published = new Map();
  let refused = names[2];
  const registry = createServer(async (request, response) => {
    const [name, body] = [decodeURIComponent(request.url.slice(1)), Buffer.concat(await request.toArray())];
    if (request.method !== "PUT")
      return response.writeHead(published.has(name) ? 200 : 404).end(published.get(name) ?? "{}");
    if (name === refused || published.has(name)) return response.writeHead(403).end("{}");
    published.set(name, body);
    response.end("{}");
  });
  const address = `//${await listen(t, registry)}/`;
  const settings = folder({ npmrc: `registry=http:${address}\n${address}:_authToken=dummy\n` });
  const out = scratch();
  const release = () =>
    script(packageRoot, "release", out, `--registry=http:${address}`, `--userconfig=${join(settings, "npmrc")}`);
  const add = (...manifests) => {
    const sources = manifests.map((contents) => folder({ "package.json": contents }));
    return run(out, ["npm", "pack", "--offline", ...sources]);
  };

  await add(...PLATFORMS.map((platform) => read(packageRoot, `npm/${platform}/package.json`)));
  await assert.rejects(release(), { stderr: /Nothing is published: pi-project-map-\d.* is missing/ });
  assert.equal(published.size, 0);

  await add({ name: manifest.name, version: manifest.version });
  await assert.rejects(release(), { stderr: /403/ });
  assert.deepEqual([...published.keys()], names.slice(0, 2));
  refused = undefined;
  await release();
  assert.deepEqual([...published.keys()], names);
  assert.equal(JSON.parse(published.get(names[0])).access, "public");
});
