import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { init, validate } from "../index.js";
import {
  artifacts,
  changes,
  cli,
  commit,
  git,
  indexPath,
  mapOf,
  mapPath,
  read,
  remove,
  repository,
  scratch,
  shop,
  tree,
  write,
} from "./support.mjs";

/** Each placement, and how the paths of its pairs begin. */
const LAYOUTS = Object.entries({ auto: ".pi-map/", beside: "" });
const edit = (file, from, to) => (root) => write(root, { [file]: read(root, file).replace(from, to) });

const faults = (base, MAP = `${base}src/auth/.pi-map.md`, INDEX = `${base}src/auth/.pi-map.index.md`) => [
  [
    "a deleted map",
    (root) => remove(root, MAP),
    [`[missing] ${MAP}: not found`, `[broken-link] ${base}src/.pi-map.index.md: ${MAP} does not exist`],
  ],
  [
    "a new file",
    (root) => write(root, { "src/auth/new.ts": "" }),
    ["[missing] src/auth/new.ts: not in the map", "[structural] src/auth: directory-shape change"],
  ],
  [
    "a deleted directory",
    (root) => remove(root, "src/cart/total.ts"),
    [`[orphaned] ${base}src/cart/.pi-map.md: no pair belongs here any more`],
  ],
  [
    "a deleted file",
    (root) => remove(root, "src/auth/crypto.ts"),
    [
      "[orphaned] src/auth/crypto.ts: in the map, but gone or ignored",
      `[broken-link] ${INDEX}: src/auth/crypto.ts does not exist`,
    ],
  ],
  [
    "a changed signature",
    edit("src/auth/tokens.ts", "token: string", "token: Token"),
    [
      "[stale-signature] src/auth/tokens.ts: its exports differ from the map's",
      "[structural] src/auth/tokens.ts: export change",
    ],
  ],
  [
    "a dirty section",
    edit(MAP, "## dirty\n-", "## dirty\n- tokens.ts"),
    [`[dirty] ${MAP}: its dirty section is not empty`],
  ],
  ["a hand-edited map", edit(MAP, "reset tokens", "nothing"), [`[stale-map] ${MAP}: files out of date`]],
  ["a hand-edited index", edit(INDEX, /- crypto.*\n/, ""), [`[stale-index] ${INDEX}: likely files out of date`]],
  [
    "a changed link",
    edit(INDEX, `map: ${base}src/.pi-map.md`, "map: lib/.pi-map.md"),
    [`[broken-link] ${INDEX}: lib/.pi-map.md does not exist`],
  ],
  [
    "a wrong dir line",
    edit(MAP, "dir: src/auth", "dir: src/cart"),
    [`[structural] ${MAP}: says \`dir: src/cart\` but belongs to src/auth`],
  ],
  [
    "a pair at odds",
    edit(INDEX, "change tokens", "change all"),
    ["[structural] src/auth: map and index disagree on workflows"],
  ],
  ["a truncated map", edit(MAP, /## arch[^]*/, ""), [`[stale-map] ${MAP}: damaged`]],
  [
    "an emptied pair",
    (root) => write(root, { [MAP]: "", [INDEX]: "" }),
    [`[structural] ${INDEX}: has no \`dir:\` line`],
  ],
  ["an overwritten map", (root) => write(root, { [MAP]: "rubbish" }), [`[stale-map] ${MAP}: damaged`]],
  [
    "an overwritten pair",
    (root) => write(root, { [MAP]: "rubbish", [INDEX]: "rubbish" }),
    [`[stale-index] ${INDEX}: damaged`],
  ],
  [
    "an overwritten root pair",
    (root) => write(root, { [`${base}.pi-map.md`]: "rubbish", [`${base}.pi-map.index.md`]: "rubbish" }),
    [`[stale-map] ${base}.pi-map.md: damaged`],
  ],
  [
    "a merge conflict",
    edit(MAP, "## tags\n", "## tags\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n"),
    [`[structural] ${MAP}: holds merge-conflict markers`],
  ],
];

for (const [placement, base] of LAYOUTS) {
  const files = { ...shop, ".pi-project-map.json": { placement } };
  for (const [name, seed, expected] of faults(base)) {
    test(`${name} is found and repaired: ${placement}`, async () => {
      const root = repository(files);
      await init({ root });
      seed(root);
      const before = tree(root);
      const found = cli(["validate", "-C", root]);
      assert.equal(found.status, 1);
      for (const line of expected) assert.ok(found.stdout.split("\n").includes(line), `${line} in\n${found.stdout}`);
      assert.deepEqual(tree(root), before);

      const fixed = cli(["validate", "--fix", "-C", root]);
      assert.equal(fixed.status, 0);
      assert.match(fixed.stdout, /^repaired affected chain \(patchMode: (small|structural)\)/m);
      assert.deepEqual((await validate({ root })).discrepancies, []);
      assert.deepEqual(
        Object.keys(artifacts(root)).filter((path) => path.startsWith(".pi-map/") !== (base === ".pi-map/")),
        [],
      );
    });
  }
}

test("a repair goes deepest first, and only along the affected chain", async () => {
  const root = repository(shop);
  await init({ root });
  edit("src/auth/README.md", "Sign-in", "Logging in")(root);
  const { ok, written, patchMode } = await validate({ root, fix: true });
  assert.deepEqual(
    [ok, patchMode, written],
    [true, "structural", [indexPath("src/auth"), mapPath("src/auth"), indexPath("src"), mapPath("src"), mapPath()]],
  );
});

for (const [placement] of LAYOUTS) {
  test(`a CRLF clone with committed maps and no cache is valid: ${placement}`, async () => {
    const root = repository({
      ...shop,
      "public/app.js": "export const a = 1;\n",
      ".pi-project-map.json": { gitignore: false, placement },
    });
    await init({ root });
    const clone = join(scratch(), "other-name");
    git(commit(root), "clone", "-q", "-c", "core.autocrlf=true", root, clone);
    assert.ok(mapOf(clone, "src/auth").includes("\r\n"));
    const { status, stdout } = cli(["validate", "-C", clone], { env: { PI_MAP_CACHE_DIR: scratch() } });
    assert.deepEqual([status, stdout, changes(clone)], [0, "The maps are up to date.\n", ""]);
  });
}
