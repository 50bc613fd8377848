// The packages as users get them. Nothing here compiles; git-installs.slow.mjs has the installs that do.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { BINARY, EXECUTABLE, PLATFORMS, hostPlatform } from "../lib/addon.js";
import { checkCli, checkPi, run } from "./install-support.mjs";
import { exists, folder, packageRoot, read, repository, scratch, shop, write } from "./support.mjs";

const manifest = JSON.parse(read(packageRoot, "package.json"));
const platformManifest = (platform) => JSON.parse(read(packageRoot, `npm/${platform}/package.json`));
const hostPackage = `pi-project-map-${hostPlatform()}`;

const node = (cwd, ...args) => run(cwd, [process.execPath, ...args]);

test("the versions agree, and each platform has its package and its release job", () => {
  assert.deepEqual(fs.readdirSync(join(packageRoot, "npm")), PLATFORMS);
  assert.equal(read(packageRoot, "Cargo.toml").match(/^version = "(.*)"/m)[1], manifest.version);
  const jobs = read(packageRoot, ".github/workflows/release.yml").match(/(?<=\{ platform: )[\w-]+/g);
  assert.deepEqual(jobs.sort(), PLATFORMS);
  for (const platform of PLATFORMS) {
    const { name, version, os, cpu, libc } = platformManifest(platform);
    const [system, processor, abi] = platform.split("-");
    assert.deepEqual(
      [name, version, os, cpu, libc],
      [`pi-project-map-${platform}`, manifest.version, [system], [processor], { gnu: ["glibc"], musl: ["musl"] }[abi]],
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
    tarballs = (await node(packageRoot, "scripts/pack.mjs", "--out", scratch())).trim().split(/\r?\n/);
    consumer = folder({ "package.json": { private: true } });
    await run(consumer, ["npm", "install", "--offline", "--no-audit", ...tarballs]);

    // A registry on loopback that lists all eight packages, and has the two tarballs.
    const listed = [
      JSON.parse(read(consumer, "node_modules/pi-project-map/package.json")),
      ...PLATFORMS.map(platformManifest),
    ];
    registry = createServer(({ url, headers }, response) => {
      const tarball = tarballs.find((file) => url.endsWith(`/${basename(file)}`));
      const found = listed.find(({ name }) => url === `/${name}`);
      if (url.endsWith(".tgz")) downloads.push(basename(url));
      if (tarball) return fs.createReadStream(tarball).pipe(response);
      if (!found) return response.writeHead(404).end("{}");
      const { name, version } = found;
      const dist = { tarball: `http://${headers.host}/${name}/-/${name}-${version}.tgz` };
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
    for (const unwanted of [BINARY, EXECUTABLE, "src", "scripts", "__test__"]) {
      assert.ok(!exists(consumer, `node_modules/pi-project-map/${unwanted}`), unwanted);
    }
    assert.deepEqual(fs.readdirSync(join(consumer, "node_modules", hostPackage)), [
      "LICENSE",
      "package.json",
      BINARY,
      EXECUTABLE,
    ]);
    await checkCli(consumer);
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
      fs.readdirSync(join(project, "node_modules")).filter((name) => name[0] !== "."),
      ["pi-project-map", hostPackage],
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
  await checkPi(t, `npm:pi-project-map@file:${join(out, fs.readdirSync(out)[0])}`, { npm_config_offline: "true" });
});

describe("without a binary that fits", () => {
  /** Checks what the API and the CLI say in an install that has the package's JavaScript and these other files. */
  function check(files, { platform = "darwin", arch = "arm64" }, code, message) {
    const disguise = `Object.defineProperties(process, { platform: { value: "${platform}" }, arch: { value: "${arch}" } });`;
    const cwd = folder({ ...files, "disguise.cjs": disguise });
    for (const part of ["package.json", "index.js", "bin", "lib"]) {
      fs.cpSync(join(packageRoot, part), join(cwd, "node_modules/pi-project-map", part), { recursive: true });
    }
    const start = (...args) =>
      spawnSync(process.execPath, ["-r", "./disguise.cjs", ...args], { cwd, encoding: "utf8" });
    const api = start("-e", 'require("pi-project-map").status().catch((error) => console.log(error.code))');
    const cli = start("node_modules/pi-project-map/bin/project-map.js", "status");
    assert.deepEqual([api.stdout.trim(), cli.status], [code, 2]);
    assert.match(cli.stderr, message);
  }
  const platformPackage = (version) => ({
    "node_modules/pi-project-map-darwin-arm64/package.json": { version },
    [`node_modules/pi-project-map-darwin-arm64/${BINARY}`]: "cut short",
  });

  test("a missing package, or one of another version, is named", () => {
    const advice = new RegExp(`npm install pi-project-map-darwin-arm64@${manifest.version}`);
    check({}, {}, "ADDON_MISSING", advice);
    check(platformPackage("0.0.0"), {}, "ADDON_MISSING", advice);
  });
  test("a checkout is told to build", () => {
    check({ "node_modules/pi-project-map/Cargo.toml": "" }, {}, "ADDON_MISSING", /not built yet.*npm run build/);
  });
  test("a damaged binary is told from a missing one", () => {
    check(platformPackage(manifest.version), {}, "ADDON_UNLOADABLE", /could not load.*install pi-project-map again/s);
  });
  test("an unsupported platform is told how to build", () => {
    check({}, { platform: "freebsd", arch: "x64" }, "UNSUPPORTED_PLATFORM", /freebsd-x64, only for darwin.*rustup/);
  });
});

test("prepare builds for git and folder installs, and not for a developer", () => {
  const builds = (tools, env) => {
    const root = folder({ ".git/HEAD": "", ...(tools && { "node_modules/@biomejs/biome/package.json": {} }) });
    for (const part of ["package.json", "scripts"])
      fs.cpSync(join(packageRoot, part), join(root, part), { recursive: true });
    write(root, { "scripts/build.mjs": 'console.log("built");' });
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
