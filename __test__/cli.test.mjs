// The command line's root, paths, streams and exit codes.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { cli, folder, repository, shop } from "./support.mjs";

test("the CLI finds the root from a subfolder, and takes paths from there", () => {
  const root = repository(shop);
  const cwd = join(root, "src/auth");
  assert.equal(
    cli(["init"], { cwd }).stdout,
    `Mapped 8 files in 5 directories: 10 map files written.
Paths are from the project root, ${root}.
`,
  );
  assert.equal(JSON.parse(cli(["outline", "tokens.ts", "--json"], { cwd }).stdout).file, "src/auth/tokens.ts");
  assert.match(
    cli(["-C", root, "outline", "src/auth/tokens.ts"]).stdout,
    /^ {2}6 method:check\(token: string\) → boolean \| calls: /m,
  );
});

test("the CLI exits 2 on an error, which goes to stderr", () => {
  for (const args of [
    ["frobnicate"],
    ["patch"],
    ["-C", folder({ ...shop, ".pi-project-map.json": "{" }), "status"],
    ["-C", folder(shop), "patch", "a.ts"],
  ]) {
    const { status, stdout, stderr } = cli(args);
    assert.deepEqual([status, stdout, stderr.startsWith("error: ")], [2, "", true]);
  }
  assert.match(cli(["--help"]).stdout, /Examples:/);
  assert.match(cli(["completions", "bash"]).stdout, /complete -F/);
});
