import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { init, patch, validate } from "../index.js";
import {
  artifacts,
  commit,
  edit,
  exists,
  folder,
  git,
  indexPath,
  mapPath,
  mappedRepository,
  notOnWindows,
  read,
  remove,
  seeded,
  shop,
  tree,
  write,
} from "./support.mjs";

const mappedShop = (placement) => mappedRepository(shop, { placement });

const outcome = ({ patchMode, reason }) => `${patchMode}: ${reason}`;

test("a patch says how far it reached, and why", async () => {
  const root = await mappedShop();
  const tokens = { root, files: ["src/auth/tokens.ts"] };
  assert.equal(outcome(await patch(tokens)), "small: nothing to update");

  edit(root, "src/auth/tokens.ts", "return compare", "audit();\n    return compare");
  const body = await patch(tokens);
  assert.deepEqual([outcome(body), body.written], ["small: local change", [mapPath("src/auth")]]);

  edit(root, "src/auth/tokens.ts", /$/, "export function revoke() {}\n");
  assert.equal(outcome(await patch(tokens)), "structural: export change");

  write(root, { "src/cart/tax.ts": "" });
  assert.equal(
    outcome(await patch({ root, files: [join(root, "src/cart/tax.ts")] })),
    "structural: directory-shape change",
  );

  edit(root, "src/auth/README.md", "Sign-in", "Logging in");
  assert.equal(outcome(await patch({ root, files: ["src/auth/README.md"] })), "structural: routing impact");
  assert.equal(outcome(await patch({ ...tokens, patchMode: "structural" })), "structural: forced");
  assert.equal((await validate({ root })).ok, true);
});

test("a forced small patch leaves its ancestors' maps, and validate reports them", async () => {
  const root = await mappedShop();
  edit(root, "src/auth/README.md", "Sign-in", "Logging in");
  const { patchMode, written } = await patch({ root, files: ["src/auth/README.md"], patchMode: "small" });
  assert.deepEqual([patchMode, written], ["small", [indexPath("src/auth"), mapPath("src/auth"), indexPath("src")]]);
  assert.deepEqual(
    (await validate({ root })).discrepancies.map(({ kind, path }) => `${kind} ${path}`),
    [`stale-map ${mapPath()}`, `stale-map ${mapPath("src")}`],
  );
});

test("an ignored path is a reported no-op, and one outside the root an error", async () => {
  const root = write(await mappedShop(), { "node_modules/a/index.js": "" });
  const { written, skipped } = await patch({ root, files: ["node_modules/a/index.js", "typo.ts"] });
  assert.deepEqual(
    [written, skipped.map(({ reason }) => reason)],
    [[], ["installed dependencies or their cache", "does not exist"]],
  );
  await assert.rejects(patch({ root, files: ["../a.ts"] }), { code: "OUTSIDE_ROOT" });
  await assert.rejects(patch({ root: folder(shop), files: ["README.md"] }), { code: "NOT_INITIALIZED" });
});

for (const placement of ["auto", "beside"]) {
  test(`a changed ignore file or config takes the pairs out of what it ignores: ${placement}`, async () => {
    const root = write(await mappedShop(placement), { "scratch/deep/a.py": "" });
    await patch({ root, files: ["scratch"], placement });
    write(root, { ".gitignore": "scratch/\n", ".pi-project-map.json": { ignore: ["src/cart"] } });
    assert.equal((await patch({ root, files: [".gitignore"], placement })).removed.length, 6);
    assert.deepEqual(
      [tree(root, "scratch/"), exists(root, "src/cart/total.ts")],
      [{ "scratch/deep/": "", "scratch/deep/a.py": "" }, true],
    );
  });
}

test("a branch switch takes a folder away whole, and the next patch its pairs", async () => {
  const root = await mappedShop();
  git(root, "switch", "-qc", "feature");
  commit(write(root, { "crates/new/src/lib.rs": "", "kept/a.py": "", "public/a.js": "" }));
  await patch({ root, files: ["crates"] });
  git(root, "switch", "-q", "main");
  assert.deepEqual(fs.readdirSync(root).sort(), [".git", ".pi-map", "README.md", "package.json", "src", "tests"]);
  await patch({ root, files: ["."] });
  assert.deepEqual(tree(root), tree(await mappedShop()));
});

test("beside the source, a patch takes the pairs out of a folder that a branch switch left", async () => {
  const [root, placement] = [await mappedShop("beside"), "beside"];
  git(root, "switch", "-qc", "feature");
  commit(write(root, { "crates/new/lib.rs": "", "kept/a.py": "", "public/a.js": "" }));
  await patch({ root, files: ["crates"], placement });
  write(root, { "kept/.DS_Store": "" });
  git(root, "switch", "-q", "main");
  await patch({ root, files: ["."], placement });
  assert.deepEqual(
    [tree(root, "crates/"), tree(root, "kept/"), exists(root, ".pi-map")],
    [{ "crates/new/": "" }, { "kept/.DS_Store": "" }, false],
  );
});

test(
  "an edit that keeps size and modification time is seen, however soon it comes",
  notOnWindows("its stamps have no change time"),
  async () => {
    const root = await mappedShop();
    const file = join(root, "src/cart/total.ts");
    for (const [round, wait] of [0, 0, 120, 0].entries()) {
      fs.utimesSync(file, 1e9, 1e9);
      await pause(wait);
      await validate({ root, fix: true });
      edit(root, "src/cart/total.ts", /function \w{5}/, `function name${round}`);
      fs.utimesSync(file, 1e9, 1e9);
      assert.ok((await validate({ root })).discrepancies.some(({ kind }) => kind === "stale-signature"));
    }
  },
);

for (const [seed, placement] of [
  [1, "auto"],
  [2, "auto"],
  [3, "beside"],
  [4, "beside"],
]) {
  test(`random changes with auto patches equal a fresh init (seed ${seed}, ${placement})`, async () => {
    const random = seeded(seed);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const directory = () =>
      Array.from(
        { length: pick([0, 1, 2, 2, 3]) },
        () => `${pick(["app", "auth", "db", "tests", "public", "two words"])}/`,
      ).join("");
    const name = () => pick(["index", "store", "user", "test_user", "__init__"]);
    const contents = {
      ts: () =>
        `/** About ${name()}s. */\n\nimport { ${name()} } from "${pick(["./", "../", "../db/"])}${name()}";\nexport function ${name()}(a: ${pick(["A", "B"])}) { ${name()}(); }\n`,
      py: () =>
        `from ${pick([".", "..", "app.", "db."])}${name()} import ${name()}\nclass ${name()}:\n    def ${name()}(self): raise ${name()}\n`,
      md: () => `# Title\n\nIt is about the ${name()} part.\n`,
      png: () => "",
    };
    const special = () =>
      pick([
        [".gitignore", `${pick(["db", "*.py", "auth/"])}\n`],
        ["package.json", { name: "a", private: true, files: [pick(["app", "db"])] }],
        ["README.md", contents.md()],
      ]);
    const root = folder({ "keep.py": "" });
    const sources = () => Object.keys(tree(root)).filter((path) => !path.includes(".pi-map") && path !== "keep.py");
    const create = () => {
      const extension = pick(["ts", "ts", "py", "py", "md", "png"]);
      const [file, content] = random() < 0.15 ? special() : [`${name()}.${extension}`, contents[extension]()];
      const path = directory() + file;
      write(root, { [path]: content });
      return [path];
    };
    const rewrite = (path) => {
      const addition = {
        ts: `export const ${name()}${pick(["", "2", "3"])} = () => ${name()}();\n`,
        py: `def ${name()}${pick(["", "2", "3"])}(): ${name()}.${name()}()\n`,
      };
      const extension = path.split(".").pop();
      if (contents[extension])
        write(root, {
          [path]: random() < 0.7 ? read(root, path) + (addition[extension] ?? "") : contents[extension](),
        });
      return [path];
    };
    const drop = (path) => (remove(root, path), [path]);
    const move = (path) => {
      const target = `${directory()}moved${Math.floor(random() * 1000)}${path.match(/\.\w+$/)?.[0] ?? ""}`;
      if (target.startsWith(path) || exists(root, target)) return [path];
      fs.mkdirSync(dirname(join(root, target)), { recursive: true });
      fs.renameSync(join(root, path), join(root, target));
      return [path, target];
    };

    await init({ root, placement });
    for (let step = 0; step < 100; step++) {
      const victim = pick(sources());
      await patch({
        root,
        placement,
        files: victim
          ? pick([create, create, create, create, rewrite, rewrite, rewrite, rewrite, drop, move])(victim)
          : create(),
      });
      const fresh = folder(
        Object.fromEntries(
          Object.entries(tree(root)).filter(([path]) => !path.includes(".pi-map") && !path.endsWith("/")),
        ),
      );
      await init({ root: fresh, placement });
      assert.deepEqual(artifacts(root), artifacts(fresh), `step ${step}`);
    }
  });
}
