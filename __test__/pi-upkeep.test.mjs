// Background refreshes in the real Pi, and how Pi fares when we fail.
import assert from "node:assert/strict";
import { test } from "node:test";
import api from "../index.js";
import { blockOf, call, checkCached, mappedShop, resultOf, startPi, timeout, unmappedShop } from "./pi-support.mjs";
import { commit, copyPackage, exists, git, mapOf, remove, scratch, tree, write } from "./support.mjs";

const strict = { promptInjectionMode: "strict" };
const source = (name) => `export function ${name}() {}\n`;
const writeSource = (name) => call("write", { path: `src/cart/${name}.ts`, content: source(name) });
const cartMap = (root) => mapOf(root, "src/cart");

test("maps follow outside changes, edits and commands, and whatever needs them waits", { timeout }, async (t) => {
  const root = write(await mappedShop({ contextExpansion: "pairs" }), { "src/cart/outside.ts": source("outside") });
  const pi = await startPi(t, root);
  await pi.until(() => pi.status === "map: fresh");
  assert.match(cartMap(root), /outside\(\)/);

  write(root, { "src/cart/unseen.ts": source("unseen") });
  assert.match(blockOf((await pi.prompt("hello"))[0]), /unseen\(\)/);

  const many = { calls: ["one", "two", "three"].flatMap((name) => writeSource(name).calls) };
  const shell = call("bash", { command: "mv src/cart/one.ts src/moved.ts; exit 1" });
  for (const change of [many, shell]) {
    assert.equal(
      resultOf((await pi.prompt("go on", change, call("project_map_validate"))).at(-1)),
      "The maps are up to date.",
    );
  }
  assert.match(mapOf(root, "src"), /moved\.ts/);

  await pi.rpc({ type: "bash", command: "rm src/moved.ts" });
  assert.equal(await pi.tool("project_map_validate"), "The maps are up to date.");
  checkCached(pi.provider.requests);

  await pi.prompt("go on", writeSource("last"));
  await pi.quit();
  assert.equal((await api.validate({ root })).ok, true);
  assert.deepEqual([pi.provider.summaries, pi.warnings], [[], []]);
});

test("refreshes pause during a merge, and the block says that it is stale", { timeout }, async (t) => {
  const root = await mappedShop();
  git(root, "switch", "-qc", "side");
  commit(write(root, { "src/cart/side.ts": source("side") }));
  git(root, "switch", "-q", "main");
  git(root, "merge", "-q", "--no-ff", "--no-commit", "side");
  const before = cartMap(root);

  const pi = await startPi(t, root);
  const [first] = await pi.prompt("go on", writeSource("during"));
  await pi.until(() => pi.status.startsWith("map: paused for merge"));
  assert.match(blockOf(first), /^Stale: /m);
  assert.equal(cartMap(root), before);

  git(root, "commit", "-qm", "merge");
  await pi.prompt("hello");
  await pi.until(() => pi.status.startsWith("map: fresh"));
  assert.match(cartMap(root), /during\(\).*side\(\)/s);
});

test("an unmapped folder is neither walked nor written", { timeout }, async (t) => {
  const [root, cache] = [unmappedShop(), scratch()];
  const expected = { ...tree(root), "src/cart/added.ts": source("added") };
  const pi = await startPi(t, root, { env: { PI_MAP_CACHE_DIR: cache } });
  await pi.prompt("add it", writeSource("added"), call("bash", { command: "true" }));
  await pi.quit();
  assert.deepEqual([tree(root), tree(cache)], [expected, {}]);
});

/** Checks that Pi edits in spite of strict mode, and that the user is warned once. */
async function checkSurvives(pi, root, warning) {
  await pi.prompt("add it", writeSource("first"), call("bash", { command: "true" }));
  await pi.prompt("add more", writeSource("second"));
  await pi.refreshed();
  assert.ok(exists(root, "src/cart/first.ts") && exists(root, "src/cart/second.ts"));
  assert.equal(pi.warnings.length, 1, pi.warnings.join("\n"));
  assert.match(pi.warnings[0], warning);
}

test("a missing addon gives one notice", { timeout }, async (t) => {
  const extension = copyPackage(scratch(), ["package.json", "pi-extension.ts", "tools.json", "lib", "skills"]);
  const root = await mappedShop(strict);
  const pi = await startPi(t, root, { extension });
  await checkSurvives(pi, root, /^Project map: .*pi-project-map/s);
  assert.match(await pi.tool("project_map_validate"), /^Project map: /);
});

test("a bad config gives one notice, and costs no cached prefix", { timeout }, async (t) => {
  const root = await mappedShop(strict);
  const pi = await startPi(t, root);
  await pi.prompt("hello");
  write(root, { ".pi-project-map.json": "{ oops" });
  await pi.command("/again");
  await checkSurvives(pi, root, /\.pi-project-map\.json: not valid JSON/);
  assert.equal(pi.status, "map: bad config");
  checkCached(pi.provider.requests);

  remove(root, ".pi-project-map.json");
  assert.equal(await pi.tool("project_map_validate"), "The maps are up to date.");
});

test("a failed refresh gives one notice", { timeout }, async (t) => {
  const root = await mappedShop(strict);
  // No pair can be written where a folder has its name.
  remove(root, ".pi-map/src/cart/.pi-map.md");
  write(root, { ".pi-map/src/cart/.pi-map.md/in-the-way": "" });
  const pi = await startPi(t, root);
  await checkSurvives(pi, root, /could not be refreshed: .*src\/cart/);
  assert.match(pi.status, /^map: stale/);
  checkCached(pi.provider.requests);
});

test("in the home folder, nothing is said or guarded", { timeout }, async (t) => {
  const home = scratch();
  const pi = await startPi(t, home, { env: { HOME: home, USERPROFILE: home } });
  const [request] = await pi.prompt("fix my dotfiles");
  assert.deepEqual([request.messages.length, pi.warnings, pi.status], [2, [], undefined]);
  assert.match(await pi.tool("project_map_init"), /home folder/);
});
