// Writers that are killed, starved or many at once.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { init, patch } from "../index.js";
import {
  artifacts,
  bin,
  cli,
  folder,
  manyFiles,
  mapOf,
  notOnWindows,
  read,
  repository,
  seeded,
  shop,
  startCli,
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
