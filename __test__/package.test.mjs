// The packages as users get them. Nothing here compiles; git-installs.slow.mjs has the installs that do.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { BINARY, EXECUTABLE, PLATFORMS, hostPlatform, platformPackage } from "../lib/addon.js";
import { checkCli, checkPi, run } from "./install-support.mjs";
import {
  copyPackage,
  exists,
  folder,
  packageRoot,
  read,
  realEnv,
  repository,
  scratch,
  shop,
  write,
} from "./support.mjs";

const manifest = JSON.parse(read(packageRoot, "package.json"));
const platformManifest = (platform) => JSON.parse(read(packageRoot, `npm/${platform}/package.json`));
const hostPackage = platformPackage(hostPlatform());

const node = (cwd, ...args) => run(cwd, [process.execPath, ...args]);

test("the versions agree, and each platform has its package and its release job", () => {
  assert.deepEqual(fs.readdirSync(join(packageRoot, "npm")).sort(), PLATFORMS);
  assert.equal(read(packageRoot, "Cargo.toml").match(/^version = "(.*)"/m)[1], manifest.version);
  const jobs = read(packageRoot, ".github/workflows/release.yml").match(/(?<=\{ platform: )[\w-]+/g);
  assert.deepEqual(jobs.sort(), PLATFORMS);
  for (const platform of PLATFORMS) {
    const { name, version, os, cpu, libc } = platformManifest(platform);
    const [system, processor, abi] = platform.split("-");
    assert.deepEqual(
      [name, version, os, cpu, libc],
      [`@pi-project-map/${platform}`, manifest.version, [system], [processor], { gnu: ["glibc"], musl: ["musl"] }[abi]],
    );
  }
  assert.doesNotMatch(read(packageRoot, "package-lock.json"), /"resolved"/);
});

describe("the published packages", { skip: !hostPlatform() && "no package for this platform" }, () => {
  let tarballs;
  let consumer;
  let registry;
  const downloads = [];

  before(async () => {
    // A developer's build need not be optimised. CI's is held to the real limit.
    const limit = realEnv.CI ? [] : ["--limit", "100"];
    tarballs = (await node(packageRoot, "scripts/pack.mjs", "--out", scratch(), ...limit)).trim().split(/\r?\n/);
    consumer = folder({ "package.json": { private: true } });
    await run(consumer, ["npm", "install", "--offline", "--no-audit", ...tarballs]);

    // A registry on loopback that lists all eight packages, and has the two tarballs.
    const listed = [
      JSON.parse(read(consumer, "node_modules/pi-project-map/package.json")),
      ...PLATFORMS.map(platformManifest),
    ];
    registry = createServer(({ url, headers }, response) => {
      const tarball = tarballs.find((file) => url.endsWith(`/${basename(file)}`));
      const found = listed.find(({ name }) => decodeURIComponent(url) === `/${name}`);
      if (url.endsWith(".tgz")) downloads.push(basename(url));
      if (tarball) return fs.createReadStream(tarball).pipe(response);
      if (!found) return response.writeHead(404).end("{}");
      const { name, version } = found;
      const dist = { tarball: `http://${headers.host}/${name}/-/${name.replace(/^@(.*)\//, "$1-")}-${version}.tgz` };
      response.end(
        JSON.stringify({ name, "dist-tags": { latest: version }, versions: { [version]: { ...found, dist } } }),
      );
    });
    await new Promise((resolve) => registry.listen(0, "127.0.0.1", resolve));
    process.env.npm_config_registry = `http://127.0.0.1:${registry.address().port}`;
  });
  after(() => {
    delete process.env.npm_config_registry;
    registry?.close().closeAllConnections();
  });

  test("hold no script, source or second binary, and work from the tarballs", async () => {
    const installed = JSON.parse(read(consumer, "node_modules/pi-project-map/package.json"));
    assert.deepEqual([installed.scripts, installed.dependencies], [undefined, undefined]);
    assert.deepEqual(
      Object.values(installed.optionalDependencies),
      PLATFORMS.map(() => manifest.version),
    );
    for (const unwanted of [BINARY, EXECUTABLE, "notices", "src", "scripts", "__test__"]) {
      assert.ok(!exists(consumer, `node_modules/pi-project-map/${unwanted}`), unwanted);
    }
    assert.deepEqual(fs.readdirSync(join(consumer, "node_modules", hostPackage)).sort(), [
      "LICENSE",
      "notices",
      "package.json",
      BINARY,
      EXECUTABLE,
    ]);
    assert.ok(exists(consumer, "node_modules/pi-project-map/CHANGELOG.md"), "Pi shows it after an update");
    await checkCli(consumer);
  });

  test("give the licence of each crate that Cargo links, of bundled C code, and of Rust's library", async () => {
    const notices = join(consumer, "node_modules", hostPackage, "notices");
    const text = read(notices, "crates.txt");
    const tree = await run(packageRoot, "cargo tree --locked --edges normal,no-proc-macro --prefix none".split(" "));
    const linked = [...tree.matchAll(/^(?!pi-project-map)(\S+) v(\S+)/gm)].map(
      ([, name, version]) => `${name} ${version}`,
    );
    assert.ok(linked.length > 100);
    assert.deepEqual(
      linked.filter((crate) => !text.includes(`\n- ${crate}: `) || !text.includes(`\n${crate}: `)),
      [],
    );
    for (const part of [
      /^ring .*: third_party\/fiat\//m,
      /^tree-sitter .*: src\/unicode\//m,
      /Daan Leijen/,
      /SQLite/,
      /^d3-hierarchy /m,
    ]) {
      assert.match(text, part);
    }
    assert.doesNotMatch(text, /^- (proptest|serde_derive|cc) |node_modules/m);
    assert.match(read(notices, "rust.html"), /The Rust Project/);
  });

  test("keep the grammars out of the addon", () => {
    const hasGrammar = (file) =>
      fs.readFileSync(join(consumer, "node_modules", hostPackage, file)).includes("_automatic_semicolon");
    assert.deepEqual([BINARY, EXECUTABLE].map(hasGrammar), [false, true]);
  });

  test("install from a registry with this platform's binary alone", async () => {
    const project = folder({ "package.json": { private: true } });
    await run(project, ["npm", "install", "--no-audit", "pi-project-map"]);
    assert.deepEqual(downloads.sort(), tarballs.map((file) => basename(file)).sort());
    assert.deepEqual(
      ["node_modules", "node_modules/@pi-project-map"].map((path) =>
        fs
          .readdirSync(join(project, path))
          .filter((name) => name[0] !== ".")
          .sort(),
      ),
      [["@pi-project-map", "pi-project-map"], [hostPlatform()]],
    );
    await checkCli(project);
  });

  test("install in Pi, from the main tarball", (t) => checkPi(t, `npm:pi-project-map@file:${tarballs[0]}`));

  test("serve CommonJS and ESM, without a process report", async () => {
    const use = `process.report.getReport = () => process.exit(3);
      const root = process.argv[2];
      init({ root }).then(async ({ files }) => console.log(files, (await retrieve({ root, query: "TokenStore" })).files[0].path));`;
    write(consumer, {
      "use.cjs": `const { init, retrieve } = require("pi-project-map");\n${use}`,
      "use.mjs": `import { init, retrieve } from "pi-project-map";\n${use}`,
    });
    for (const file of ["use.cjs", "use.mjs"]) {
      assert.equal(await node(consumer, file, repository(shop)), "8 src/auth/tokens.ts\n");
    }
  });

  test("serve strict TypeScript, as CommonJS and as ESM", async () => {
    const use = `import { impact, init, patch, retrieve } from "pi-project-map";
      export async function misuse() {
        // @ts-expect-error: the query is required.
        await retrieve({ root: "." });
        // @ts-expect-error: a target or a diff is required.
        await impact({ depth: 2 });
        // @ts-expect-error: there is no such mode.
        await patch({ files: [], patchMode: "large" });
        // @ts-expect-error: a count is a number.
        const text: string = (await init({ llm: async ({ items }) => items.join("") })).files;
        return text;
      }
      async function main(root: string) {
        const files: number = (await init({ root, tagCap: 4, signal: new AbortController().signal })).files;
        const found: string | undefined = (await retrieve({ root, query: "TokenStore" })).files[0]?.path;
        const tests: string[] = (await impact({ root, target: "TokenStore" })).tests;
        await impact({ root, target: ["TokenStore"], to: "compare", depth: 2, limit: 9 });
        await impact({ root, diff: true });
        console.log(files, found, tests.join());
      }
      main(${JSON.stringify(repository(shop))});`;
    const compilerOptions = {
      strict: true,
      exactOptionalPropertyTypes: true,
      module: "node16",
      target: "es2022",
      types: [],
      outDir: "out",
    };
    write(consumer, {
      "typed.cts": use,
      "typed.mts": use,
      "tsconfig.json": { compilerOptions, files: ["typed.cts", "typed.mts"] },
    });
    await node(consumer, join(packageRoot, "node_modules/typescript/bin/tsc")).catch((error) =>
      assert.fail(error.stdout),
    );
    for (const file of ["out/typed.cjs", "out/typed.mjs"]) {
      assert.equal(await node(consumer, file), "8 src/auth/tokens.ts tests/tokens.test.ts\n");
    }
  });
});

test("a built checkout installs in Pi, by its path and as one tarball", async (t) => {
  await checkPi(t, packageRoot);
  const out = scratch();
  await run(packageRoot, ["npm", "pack", "--silent", "--pack-destination", out]);
  assert.match(await run(out, ["tar", "tzf", fs.readdirSync(out)[0]]), /^package\/notices\/crates\.txt/m);
  await checkPi(t, `npm:pi-project-map@file:${join(out, fs.readdirSync(out)[0])}`, { npm_config_offline: "true" });
});

describe("without a binary that fits", () => {
  /** Checks what the API and the CLI say in an install that has the package's JavaScript and these other files. */
  function check(files, { platform = "darwin", arch = "arm64" }, code, message) {
    const disguise = `Object.defineProperties(process, { platform: { value: "${platform}" }, arch: { value: "${arch}" } });`;
    const cwd = folder({ ...files, "disguise.cjs": disguise });
    copyPackage(join(cwd, "node_modules/pi-project-map"), ["package.json", "index.js", "bin", "lib"]);
    const start = (...args) =>
      spawnSync(process.execPath, ["-r", "./disguise.cjs", ...args], { cwd, encoding: "utf8" });
    const api = start("-e", 'require("pi-project-map").status().catch((error) => console.log(error.code))');
    const cli = start("node_modules/pi-project-map/bin/project-map.js", "status");
    assert.deepEqual([api.stdout.trim(), cli.status], [code, 2]);
    assert.match(cli.stderr, message);
  }
  const damagedPackage = (version) => ({
    "node_modules/@pi-project-map/darwin-arm64/package.json": { version },
    [`node_modules/@pi-project-map/darwin-arm64/${BINARY}`]: "cut short",
  });

  test("a missing package, or one of another version, is named", () => {
    const advice = new RegExp(`npm install @pi-project-map/darwin-arm64@${manifest.version}`);
    check({}, {}, "ADDON_MISSING", advice);
    check(damagedPackage("0.0.0"), {}, "ADDON_MISSING", advice);
  });
  test("a checkout is told to build", () => {
    check({ "node_modules/pi-project-map/Cargo.toml": "" }, {}, "ADDON_MISSING", /not built yet.*npm run build/);
  });
  test("a damaged binary is told from a missing one", () => {
    check(damagedPackage(manifest.version), {}, "ADDON_UNLOADABLE", /could not load.*install pi-project-map again/s);
  });
  test("an unsupported platform is told how to build", () => {
    check({}, { platform: "freebsd", arch: "x64" }, "UNSUPPORTED_PLATFORM", /freebsd-x64, only for darwin.*rustup/);
  });
});
