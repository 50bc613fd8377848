// `impact` with a diff, on real git, and the note that Pi gets when an edit breaks something.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { impact } from "../index.js";
import { call, checkCached, count, mappedShop, startPi, textOf, timeout } from "./pi-support.mjs";
import { cli, commit, folder, git, remove, repository, write } from "./support.mjs";

const sizes = "export const MAX_SEATS = 4;\nexport function fits(count: number) {\n  return count < 9;\n}\n";
const files = {
  "app/sizes.ts": sizes,
  "app/car.ts": 'import { MAX_SEATS, fits } from "./sizes";\nexport const ok = () => fits(MAX_SEATS);\n',
  "app/sizes.test.ts": 'import { fits } from "./sizes";\ntest("a", () => fits(1));\n',
  "lib/other.ts": "export const other = 1;\n",
  "lib/other.test.ts": 'import { other } from "./other";\n',
};
const places = (list) => list.map(({ path, line }) => `${path}:${line}`);
const changes = ({ definitions }) => definitions.map(({ name, change }) => `${change} ${name}`);

test("a diff lists what changed, who uses it, what broke and the tests to run", async () => {
  const root = repository(files);
  assert.deepEqual(changes(await impact({ root, diff: true })), []);
  write(root, {
    "app/sizes.ts": sizes.replace("MAX_SEATS", "SEATS").replace("< 9", "< 8").replaceAll("\n", "\r\n"),
    "app/new.ts": "export function fresh() {}\n",
  });
  const result = await impact({ root, diff: true });
  assert.deepEqual(changes(result).sort(), ["added SEATS", "added fresh", "edited fits", "renamed MAX_SEATS"]);
  assert.deepEqual(places(result.broken), ["app/car.ts:1", "app/car.ts:2"]);
  assert.deepEqual(places(result.callers), ["app/car.ts:2", "app/sizes.test.ts:2"]);
  assert.deepEqual(result.tests, ["app/sizes.test.ts"]);
  assert.match(
    cli(["impact", "--diff"], { cwd: root }).stdout,
    /renamed `MAX_SEATS` to `SEATS`; still used at app\/car\.ts:1,2/,
  );
  assert.deepEqual(changes(await impact({ root, diff: true, target: "lib" })), []);
});

test("a diff starts at a revision, or where this branch left it, in a project below the top too", async () => {
  const top = repository(files);
  git(top, "switch", "-qc", "side");
  remove(top, "app/sizes.ts");
  commit(top);
  git(top, "switch", "-q", "main");
  write(top, { "app/late.ts": "export const late = 1;\n" });
  commit(top);
  git(top, "switch", "-q", "side");
  const root = join(top, "app");
  assert.deepEqual(changes(await impact({ root, diff: "main..." })), ["removed MAX_SEATS", "removed fits"]);
  assert.ok(changes(await impact({ root, diff: "main" })).includes("removed late"));
  assert.ok(places((await impact({ root, diff: "HEAD~1" })).broken).includes("car.ts:2"));
});

test("what cannot be compared is refused", async () => {
  const root = repository(files);
  await assert.rejects(impact({ root, diff: "--output=x" }), {
    code: "NOT_FOUND",
    message: /no commit called --output/,
  });
  await assert.rejects(impact({ root, diff: "HEAD..main" }), { code: "USAGE" });
  await assert.rejects(impact({ root }), { code: "USAGE" });
  await assert.rejects(impact({ root: folder(files), diff: true }), { code: "USAGE", message: /git repository/ });
});

test("several targets are answered at once, and the limit finishes a cut list", async () => {
  const root = repository(files);
  const { dependents } = await impact({ root, target: ["fits", "lib/other.ts"] });
  assert.deepEqual(dependents.map(({ path }) => path).sort(), ["app/car.ts", "app/sizes.test.ts", "lib/other.test.ts"]);
  const [, limit] = cli(["impact", "fits", "--limit", "2"], { cwd: root }).stdout.match(/a limit of (\d+) shows all/);
  assert.doesNotMatch(cli(["impact", "fits", "--limit", limit], { cwd: root }).stdout, /more|cut/);
});

test("Pi is told what an edit or a command broke, once, and not what it mended", { timeout }, async (t) => {
  const pi = await startPi(t, await mappedShop({}, files));
  const rename = (path, from, to) => call("edit", { path, edits: [{ oldText: from, newText: to }] });
  const broken = await pi.prompt(
    "go on",
    rename("app/sizes.ts", "MAX_SEATS", "SEATS"),
    call("bash", { command: "true" }),
  );
  const note = broken
    .at(-1)
    .messages.map(textOf)
    .find((text) => text.includes("still used"));
  assert.match(note, /renamed `MAX_SEATS` to `SEATS`; still used at app\/car\.ts:1,2/);
  assert.ok(note.length <= 800);
  assert.equal(count(broken.at(-1), "still used"), 1);

  const both = call("bash", { command: "sed -i.old s/fits/holds/g app/*.ts && rm app/*.old" });
  assert.equal(count((await pi.prompt("go on", both)).at(-1), "still used"), 1);
  const last = (await pi.prompt("go on", call("bash", { command: "rm lib/other.ts" }))).at(-1);
  assert.equal(count(last, "removed `other`; still used at lib/other.test.ts:1"), 1);
  checkCached(pi.provider.requests);
});
