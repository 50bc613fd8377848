// `project-map watch`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { init, validate } from "../index.js";
import {
  changes,
  commit,
  exists,
  folder,
  git,
  manyFiles,
  mapOf,
  mapPath,
  read,
  remove,
  repository,
  scratch,
  shop,
  startCli,
  until,
  write,
} from "./support.mjs";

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

function hasReftable() {
  try {
    git(scratch(), "init", "-q", "--ref-format=reftable");
    return true;
  } catch {
    return false;
  }
}

test("in a reftable repository, watch pauses during a cherry-pick", {
  skip: !hasReftable() && "needs git 2.45",
}, async (t) => {
  const root = folder(shop);
  git(root, "init", "-q", "-b", "main", "--ref-format=reftable");
  git(commit(root), "switch", "-qc", "other");
  commit(write(root, { "src/cart/total.ts": "export const theirs = 1;\n" }));
  git(root, "switch", "-q", "main");
  commit(write(root, { "src/cart/total.ts": "export const ours = 1;\n" }));
  const run = await watching(t, root);
  assert.equal(changes(root), "");
  assert.throws(() => git(root, "cherry-pick", "other"), /could not apply/);
  await until(() => run.output.includes("Paused until the cherry-pick ends."));
  commit(write(root, { "src/cart/total.ts": "export const both = 1;\n" }));
  await until(() => mapOf(root, "src/cart").includes("const:both"));
});
