// Writers that are killed, starved or many at once, and the one that runs unattended.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { init, patch, validate } from "../index.js";
import {
  artifacts,
  bin,
  cli,
  commit,
  exists,
  folder,
  git,
  manyFiles,
  mapOf,
  mapPath,
  notOnWindows,
  read,
  remove,
  repository,
  seeded,
  shop,
  startCli,
  until,
  write,
} from "./support.mjs";

const modules = (count, version) => manyFiles(count, (n) => [`p${n % 20}/d${n}/a.py`, `def ${version}_${n}(): pass\n`]);

async function freshArtifacts(files, make = folder) {
  const root = make(files);
  await init({ root });
  return artifacts(root);
}

test("100 kills at random moments leave only whole files, and the next run finishes the job", async () => {
  const versions = [modules(100, "old"), modules(100, "new")];
  const expected = await Promise.all(versions.map((files) => freshArtifacts(files)));
  const [root, random] = [folder(versions[0]), seeded(1)];
  const started = performance.now();
  cli(["init", "-C", root]);
  const duration = performance.now() - started;
  for (let kill = 0; kill < 100; kill++) {
    const run = startCli(["init", "-C", write(root, versions[kill % 2])]);
    await pause(duration * (0.3 + random() * 0.8));
    run.child.kill("SIGKILL");
    await run.done;
    for (const [path, text] of Object.entries(artifacts(root))) {
      assert.ok(path.includes(".pi-map.tmp-") || expected.some((version) => version[path] === text), path);
    }
  }
  write(root, { ".pi-map/p0/.pi-map.tmp-1-ThreadId2": "# p0" });
  assert.equal(cli(["init", "-C", root]).status, 0);
  assert.deepEqual(artifacts(root), expected[1]);
});

test(
  "a write that fails for lack of room is an error, and spoils nothing",
  notOnWindows("it has no ulimit"),
  async () => {
    const root = folder(shop);
    await init({ root });
    const before = artifacts(root);
    write(root, { "README.md": "# Shop\n\nQuite another thing.\n" });
    const starved = spawnSync(
      "sh",
      ["-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "sh", process.execPath, bin, "init", "-C", root],
      { encoding: "utf8" },
    );
    assert.deepEqual([starved.status, artifacts(root)], [2, before]);
    assert.match(starved.stderr, /^error: \.pi-map.*\.md: /);
    assert.equal(cli(["init", "-C", root]).status, 0);
    assert.match(mapOf(root), /Quite another thing/);
  },
);

test("8 processes and 8 calls at once all finish with the right result", async () => {
  const files = modules(200, "f");
  const root = repository(files);
  const processes = Array.from({ length: 8 }, () => startCli(["init", "-C", root]).done);
  const calls = Array.from({ length: 8 }, async (_, n) => {
    await init({ root });
    files[`p${n}/extra.py`] = `def extra_${n}(): pass\n`;
    await patch({ root: write(root, { [`p${n}/extra.py`]: files[`p${n}/extra.py`] }), files: [`p${n}/extra.py`] });
  });
  assert.deepEqual(await Promise.all(processes), Array(8).fill(0));
  await Promise.all(calls);
  assert.deepEqual(artifacts(root), await freshArtifacts(files, repository));
  assert.equal(read(root, ".git/info/exclude").match(/^\.pi-map\*$/gm).length, 1);
});

async function watching(t, root) {
  await init({ root });
  const run = startCli(["watch", "-C", root]);
  t.after(() => run.child.kill());
  await until(() => run.output.includes("Watching"));
  return run;
}

test("watch follows edits and new directories, and does not react to its own writes", async (t) => {
  const root = repository(shop);
  const run = await watching(t, root);
  write(root, { "src/new/deep/a.ts": "export const first = 1;\n" });
  await until(() => run.output.includes(`wrote ${mapPath("src/new/deep")}`));
  write(root, { "src/new/deep/a.ts": "export const second = 1;\n" });
  await until(() => run.output.includes("export change"));
  assert.match(mapOf(root, "src/new/deep"), /second/);
  await pause(600);
  write(root, { [mapPath("src")]: "# src\ndir: src\n" });
  await pause(600);
  assert.equal(mapOf(root, "src"), "# src\ndir: src\n");
});

test("watch puts back a pair that was removed from beside the source", async (t) => {
  const root = repository({ ...shop, ".pi-project-map.json": { placement: "beside" } });
  const run = await watching(t, root);
  remove(root, "src/cart/.pi-map.md");
  await until(() => run.output.includes("wrote src/cart/.pi-map.md"));
  assert.match(read(root, "src/cart/.pi-map.md"), /function:total/);
});

test("watch sleeps through ignored files, until git tracks one or the rules change", async (t) => {
  const root = repository({ ...shop, ".gitignore": "*.log\n*.tmp.ts\n" });
  await watching(t, root);
  await pause(600);
  // Any sweep would mend this.
  const spoilt = "# src\ndir: src\n";
  write(root, {
    [mapPath("src")]: spoilt,
    "app.log": "a",
    "src/a.tmp.ts": "",
    "src/b.tmp.ts": "",
    "src/.a.ts.swp": "",
  });
  await pause(1000);
  assert.equal(mapOf(root, "src"), spoilt);
  git(root, "add", "-f", "src/a.tmp.ts");
  await until(() => mapOf(root, "src").includes("a.tmp.ts"));
  write(root, { ".gitignore": "*.log\n" });
  await until(() => mapOf(root, "src").includes("b.tmp.ts"));
});

test("watch pauses during a merge", async (t) => {
  const root = repository(shop);
  git(root, "switch", "-qc", "other");
  commit(write(root, { "src/other.ts": "export const other = 1;\n" }));
  git(root, "switch", "-q", "main");
  const run = await watching(t, root);
  git(root, "merge", "--no-ff", "--no-commit", "other");
  await until(() => run.output.includes("Paused until the merge ends."));
  assert.doesNotMatch(mapOf(root, "src"), /other/);
  commit(root);
  await until(() => mapOf(root, "src").includes("const:other"));
});

test("watch survives a branch switch of thousands of files", async (t) => {
  const root = repository(shop);
  git(root, "switch", "-qc", "large");
  commit(
    write(
      root,
      manyFiles(3000, (n) => [`large/d${n % 300}/m${n}.py`, `def f${n}(): pass\n`]),
    ),
  );
  git(root, "switch", "-q", "main");
  await watching(t, root);
  git(root, "switch", "-q", "large");
  await until(async () => exists(root, mapPath("large")) && (await validate({ root })).ok);
  git(root, "switch", "-q", "main");
  await until(() => !exists(root, "large") && !exists(root, ".pi-map/large"));
  await until(async () => (await validate({ root })).ok);
});
