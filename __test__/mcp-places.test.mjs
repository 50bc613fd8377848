// Which project the MCP server answers from, when its agent has moved or it was started outside any.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join, parse } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { check, connect } from "./mcp-support.mjs";
import { artifacts, exists, folder, git, mapPath, read, remove, repository, scratch, write } from "./support.mjs";

const source = (name) => ({ "app/a.ts": `export function ${name}() {}\n` });
const outline = (client, args, ...rest) => check(client, "outline", { file: "app/a.ts", ...args }, ...rest);
const lastLine = (text) => text.split("\n").at(-1);
const top = parse(scratch()).root;

/** A repository, and a second work tree at `place` in which its function has another name. */
function twins(place = () => join(scratch(), "work tree")) {
  const main = repository(source("oldName"));
  const other = place(main);
  git(main, "worktree", "add", "-q", "-b", "feature", other);
  return { main, other: write(other, source("newName")) };
}

for (const [name, place] of [
  ["elsewhere", undefined],
  ["inside the project", (main) => join(main, ".claude", "worktrees", "one")],
]) {
  test(`an agent is followed into a work tree ${name}, one call at a time`, async (t) => {
    const { main, other } = twins(place);
    const client = await connect(t, main);
    const file = join(other, "app", "a.ts");
    for (const [tool, args] of [
      ["outline", { file: "app/a.ts", cwd: other }],
      ["outline", { file: "a.ts", cwd: join(other, "app") }],
      ["outline", { file }],
      ["pair", { directory: join(other, "app") }],
      ["impact", { target: [`${file}:newName`] }],
      ["context", { query: "newName", cwd: other }],
    ]) {
      assert.ok(lastLine(await check(client, tool, args, /newName/)).includes(other), tool);
    }
    assert.equal(lastLine(await outline(client, {}, /oldName/)), `Root: ${main} (in another worktree, pass cwd)`);

    await check(client, "init", { cwd: other }, /^Mapped 1 file/);
    remove(other, "app/a.ts");
    write(other, { "app/b.ts": "export function second() {}\n" });
    await check(client, "patch", { files: [file, "app/b.ts"] }, /structural/i);
    assert.match(read(other, mapPath("app")), /second/);
    assert.equal(exists(main, mapPath()), false);
  });
}

test("a path in a query is followed too, and so is the way back to the main work tree", async (t) => {
  const { main, other } = twins();
  const client = await connect(t, other);
  await check(client, "context", { query: `TypeError at run (${join(main, "app", "a.ts")}:1:1)` }, /oldName/);
  await outline(client, { cwd: main }, /oldName/);
  await outline(client, { cwd: "" }, /newName/);
});

test("a root below the top is the same folder in the other work tree, under that tree's config", async (t) => {
  const { main, other } = twins();
  write(main, { "app/.pi-project-map.json": '{"tagCap": "many"}' });
  const client = await connect(t, top, { args: ["-C", join(main, "app")] });
  assert.ok(lastLine(await outline(client, { file: "a.ts", cwd: other }, /newName/)).includes(join(other, "app")));
});

test("a server with a root goes nowhere else", async (t) => {
  const { main, other } = twins();
  const copy = scratch();
  fs.cpSync(other, copy, { recursive: true });
  const [stranger, plain] = [repository(source("secret")), folder(source("secret"))];
  fs.symlinkSync(stranger, join(other, "link"), "junction");
  const client = await connect(t, main, { roots: [pathToFileURL(stranger).href] });
  for (const cwd of [stranger, plain, copy, join(other, "link"), join(other, ".."), top]) {
    await outline(client, { cwd }, /^OUTSIDE_ROOT/, true);
    await outline(client, { file: join(cwd, "app", "a.ts") }, /^OUTSIDE_ROOT|^NOT_FOUND/, true);
    await check(client, "init", { cwd }, /^OUTSIDE_ROOT/, true);
  }
  assert.deepEqual([stranger, plain, copy].map(artifacts), [{}, {}, {}]);
  await outline(await connect(t, plain), { cwd: stranger }, /^OUTSIDE_ROOT/, true);
  await outline(await connect(t, top, { args: ["-C", join(plain, "typo")] }), { cwd: stranger }, /^OUTSIDE_ROOT/, true);

  git(main, "worktree", "remove", "--force", other);
  await outline(client, { cwd: other }, /^BAD_ROOT: `cwd` must be/, true);
});

test("answers name the root in one line, and so does a file that is not found", async (t) => {
  const root = repository(source("oldName"));
  const client = await connect(t, root);
  assert.equal(lastLine(await outline(client, {}, /oldName/)), `Root: ${root}`);
  assert.equal(lastLine(await outline(client, { file: "b.ts" }, /^NOT_FOUND/, true)), `Root: ${root}`);
});

for (const [name, start] of [
  ["the file system's root", top],
  ["the home folder", process.env.HOME],
]) {
  test(`started in ${name}, it serves the repository that each call names`, async (t) => {
    const [one, two, plain] = [repository(source("first")), repository(source("second")), folder(source("third"))];
    const client = await connect(t, start);
    assert.match((await client.listTools()).tools[0].inputSchema.properties.cwd.description, /Always give it/);
    await outline(client, { cwd: one }, /first/);
    await outline(client, { file: join(two, "app", "a.ts") }, /second/);
    await outline(client, {}, /^BAD_ROOT: .*Call again with `cwd`/, true);
    for (const cwd of [plain, top, start, "app"]) await outline(client, { cwd }, /^BAD_ROOT/, true);
  });
}

test("started outside any project, it takes the client's roots for its own", async (t) => {
  const [{ main, other }, plain, stranger] = [twins(), folder(source("third")), repository(source("secret"))];
  const client = await connect(t, top, { roots: [main, plain].map((path) => pathToFileURL(path).href) });
  await outline(client, {}, /oldName/);
  await outline(client, { cwd: other }, /newName/);
  await outline(client, { cwd: plain }, /third/);
  await outline(client, { cwd: stranger }, /^OUTSIDE_ROOT/, true);
});

test("started outside any project, it asks Codex for the working directory", async (t) => {
  const [{ other }, client, STATE] = [twins(), await connect(t, top), "codex/sandbox-state-meta"];
  assert.deepEqual(client.getServerCapabilities().experimental, { [STATE]: {} });
  for (const sandboxCwd of [pathToFileURL(other).href, other]) {
    const call = { name: "project_map_outline", arguments: { file: "app/a.ts" }, _meta: { [STATE]: { sandboxCwd } } };
    assert.match((await client.callTool(call)).content[0].text, /newName/);
  }
});
