// `project-map hook`, given events in each agent's published format. agents.test.mjs has three of them send their own.
import assert from "node:assert/strict";
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { clean, init, validate } from "../index.js";
import { executablePath } from "../lib/addon.js";
import {
  BLOCK,
  BUNDLE,
  count,
  mappedShop,
  NOTE,
  OTHER_TASK,
  PATIENT,
  refreshesEnded,
  TASK,
  TOTAL,
} from "./hook-support.mjs";
import {
  changes,
  cli,
  copyPackage,
  exists,
  folder,
  isWindows,
  notOnWindows,
  read,
  repository,
  scratch,
  shop,
  tree,
  until,
  write,
} from "./support.mjs";

Object.assign(process.env, PATIENT);

const shared = (root, session) => ({ session_id: session, cwd: root, transcript_path: null });
const nested = (output, event) => {
  const { additionalContext } = output.hookSpecificOutput;
  assert.deepEqual(output, { hookSpecificOutput: { hookEventName: event, additionalContext } });
  return additionalContext;
};
const edit = (tool_name, key) => (file) => ({ tool_name, tool_input: { [key]: file } });

/** Each agent's events for a start, a prompt, and the times before and after an edit. */
const FORMATS = {
  claude: {
    events: ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolBatch"],
    edit: edit("Edit", "file_path"),
    edited: (call) => ({ tool_calls: [{ tool_name: "Read", tool_input: {} }, call] }),
  },
  codex: {
    events: ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"],
    edit: (file) => edit("apply_patch", "command")(`*** Begin Patch\n*** Update File: ${file}\n*** End Patch`),
  },
  gemini: { events: ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool"], edit: edit("replace", "file_path") },
  cursor: {
    events: ["sessionStart", "beforeSubmitPrompt", undefined, "postToolUse"],
    edit: edit("Write", "file_path"),
    shared: (root, session) => ({ conversation_id: session, cwd: "", workspace_roots: [scratch(), root] }),
    context: ({ additional_context, ...rest }, event) => {
      assert.deepEqual(rest, event === "beforeSubmitPrompt" ? { continue: true } : {});
      return additional_context;
    },
  },
};

function hook(args, input, env) {
  const options = { input, env: { ...process.env, ...env }, cwd: scratch(), encoding: "utf8", timeout: 60_000 };
  const { status, stdout, stderr } = spawnSync(executablePath(), ["hook", ...args], options);
  assert.equal(status, 0, stderr);
  return { stdout, stderr };
}

/** A session of `agent` in `root`. Each method gives what the model would be told. */
function session(agent, root, { id = crypto.randomUUID(), env, ...common } = {}) {
  const format = { shared, context: nested, edited: (call) => call, ...FORMATS[agent] };
  const [start, prompt, before, after] = format.events;
  const json = (name, fields) =>
    JSON.stringify({ ...format.shared(root, id), hook_event_name: name, ...common, ...fields });
  const send = (name, fields) => {
    const { stdout } = hook([agent], json(name, fields), env);
    return stdout && format.context(JSON.parse(stdout), name);
  };
  return {
    json,
    send,
    start: (source = "startup") => send(start, { source }),
    prompt: (text) => send(prompt, { prompt: text }),
    replace(file, old, text) {
      const call = format.edit(join(root, file));
      if (before) assert.equal(send(before, call), "");
      write(root, { [file]: read(root, file).replace(old, text) });
      return send(after, format.edited(call));
    },
  };
}

const sessionFiles = (cache = process.env.PI_MAP_CACHE_DIR) =>
  fs.readdirSync(join(cache, "sessions")).map((name) => join(cache, "sessions", name));
const caughtUp = (root) => until(async () => (await validate({ root })).ok);

for (const agent of Object.keys(FORMATS)) {
  test(`${agent}: the block, a bundle with each new task, and one note on what an edit broke`, async () => {
    const root = await mappedShop();
    const agentSession = session(agent, root);
    assert.match(agentSession.start(), /^<!-- PI_MAP_ROOT_PAIR_START -->\n.*keeps itself up to date[\s\S]*_END -->$/);
    const bundle = agentSession.prompt(TASK);
    assert.deepEqual([count(bundle, BLOCK), count(bundle, BUNDLE)], [0, 1]);
    assert.equal(agentSession.prompt("thanks"), "");
    assert.equal(agentSession.prompt(TASK), "");
    assert.match(agentSession.prompt(OTHER_TASK), /return prices\.length/);

    assert.equal(agentSession.replace(TOTAL, "prices.length", "0"), "");
    assert.equal(count(agentSession.replace(TOTAL, "total", "sum"), NOTE), 1);
    assert.equal(agentSession.replace(TOTAL, "return 0", "return 1"), "");
    await caughtUp(root);
    assert.equal(changes(root), ` M ${TOTAL}\n`);
    assert.equal(count(session(agent, root).prompt(TASK), BUNDLE), 1, "another session knows nothing of this one");
  });

  test(`${agent}: an unmapped project is not spoken of, read or remembered`, () => {
    const [root, cache] = [repository({ ...shop, ".pi-project-map.json": "{ broken" }), scratch()];
    const agentSession = session(agent, root, { env: { PI_MAP_CACHE_DIR: cache } });
    const said = [agentSession.start(), agentSession.prompt(TASK), agentSession.replace(TOTAL, "total", "sum")];
    assert.deepEqual(said, ["", "", ""]);
    assert.deepEqual(tree(cache), {});
    assert.equal(exists(root, ".pi-map"), false);
  });
}

test("a compaction brings the block and the bundles back, and a resume does not", async () => {
  const root = await mappedShop();
  const claude = session("claude", root);
  assert.equal(count(claude.start() + claude.prompt(TASK), BUNDLE), 1);
  assert.equal(claude.start("resume") + claude.prompt(TASK), "");
  assert.equal(count(claude.start("compact"), BLOCK), 1);
  assert.equal(count(claude.prompt(TASK), BUNDLE), 1);
  assert.equal(count(session("claude", root).start("resume"), BLOCK), 1, "it was not there from the start");

  const cursor = session("cursor", root);
  cursor.start(), cursor.prompt(TASK), cursor.send("preCompact", { trigger: "auto" });
  const again = cursor.prompt(TASK);
  assert.deepEqual([count(again, BLOCK), count(again, BUNDLE)], [0, 1]);
});

test("what Claude Code's transcript shows as read is not sent, until a compaction", async () => {
  const root = await mappedShop();
  const files = Object.keys(shop).filter((file) => file.endsWith(".ts"));
  const results = files.map((file) => ({
    type: "user",
    message: { role: "user", content: [{ type: "tool_result", content: `${file}\n${shop[file]}` }] },
  }));
  const prompted = (...records) => {
    const text = `not JSON\n${records.map((record) => `${JSON.stringify(record)}\n`).join("")}{"half`;
    const transcript_path = join(folder({ "t.jsonl": text }), "t.jsonl");
    return count(session("claude", root, { transcript_path }).prompt(TASK), BUNDLE);
  };
  const boundary = { type: "system", subtype: "compact_boundary" };
  assert.equal(prompted(...results), 0);
  assert.equal(prompted(...results, { type: "assistant", message: { content: JSON.stringify(boundary) } }), 0);
  assert.equal(prompted(...results, boundary), 1);
  assert.equal(prompted({ type: "user", message: { content: TASK } }), 1, "a prompt is not its own past");
});

test("an edit is compared with the file just before it, and the user's own are not told of", async () => {
  const root = folder(shop);
  await init({ root });
  const claude = session("claude", root);
  claude.replace(TOTAL, "prices.length", "0");
  write(root, { "src/auth/crypto.ts": read(root, "src/auth/crypto.ts").replace("compare", "same") });
  claude.prompt("go on");
  const note = claude.replace(TOTAL, "total", "sum");
  assert.equal(count(note, NOTE), 1);
  assert.doesNotMatch(note, /compare/);
  await caughtUp(root);
});

test("of hooks that run side by side, one gives the note", async () => {
  const root = await mappedShop();
  const codex = session("codex", root);
  const call = { tool_name: "Bash", tool_input: { command: "sed" } };
  codex.send("PreToolUse", call);
  write(root, { [TOTAL]: shop[TOTAL].replace("total", "sum") });
  const after = () =>
    new Promise((resolve) => {
      execFile(executablePath(), ["hook", "codex"], (_, output) => resolve(output)).stdin.end(
        codex.json("PostToolUse", call),
      );
    });
  assert.equal(count((await Promise.all([after(), after(), after()])).join(), NOTE), 1);
  await caughtUp(root);
});

test("the root is the event's, and is named when the agent stands below it", async () => {
  const root = await mappedShop();
  const below = session("claude", join(root, "src/auth"));
  for (const text of [below.start(), below.prompt(TASK)]) assert.match(text, /Paths are from the project root/);
  const homeless = JSON.stringify({ hook_event_name: "SessionStart", cwd: "." });
  assert.equal(spawnSync(executablePath(), ["hook", "claude"], { input: homeless, cwd: root }).stdout.length, 0);
  assert.equal(count(hook(["claude", "-C", root], homeless).stdout, BLOCK), 1);
});

test("the modes and promptContext hold as in Pi, but nothing is blocked", async () => {
  const told = async (config) => {
    const root = await mappedShop({ ".pi-project-map.json": config });
    const claude = session("claude", root);
    const text = [claude.start(), claude.prompt(TASK), claude.replace(TOTAL, "total", "sum")].join();
    await caughtUp(root);
    return [BLOCK, /advisory mode/g, BUNDLE, NOTE].map((pattern) => count(text, pattern));
  };
  assert.deepEqual(await told({ promptInjectionMode: "off" }), [0, 0, 0, 0]);
  assert.deepEqual(await told({ promptInjectionMode: "advisory" }), [0, 1, 0, 1]);
  assert.deepEqual(await told({ promptInjectionMode: "strict" }), [1, 0, 1, 1]);
  assert.deepEqual(await told({ promptContext: false }), [1, 0, 0, 1]);
});

test("output fits the agent's limit in any script, and a block that is owed waits for room", async () => {
  const files = { ".pi-project-map.json": { contextExpansion: "pairs" } };
  for (let number = 0; number < 150; number++) {
    const comment = `  // ${"计算订单的税额并且检查重置令牌".repeat(5)}\n`.repeat(30);
    files[`模块/订单处理服务的第${number}个目录名称很长很长/invoiceTax.ts`] =
      `export function invoiceTax${number}() {\n${comment}  return ${number};\n}\n`;
  }
  const root = await mappedShop(files);
  const claude = session("claude", root);
  const block = claude.start();
  const task = "invoiceTax7 and invoiceTax8 compute the wrong invoice tax 计算订单的税额";
  const bundle = claude.prompt(task);
  assert.match(block, /_END -->$/);
  for (const text of [block, bundle])
    assert.ok(Buffer.byteLength(text) <= 9500 && Buffer.byteLength(text) > 3000, text);

  const late = session("claude", root);
  assert.equal(hook(["claude", "--defer"], late.json("SessionStart")).stdout, "");
  assert.equal(late.prompt(task), bundle);
  assert.equal(late.prompt("thanks"), block);
  assert.equal(late.prompt("thanks"), "");
});

test("a session's memory is private, holds no secret, is bounded, and goes with `clean`", async () => {
  const key = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const root = await mappedShop({ [TOTAL]: `${shop[TOTAL]}const token = "${key}";\n` });
  const folderOfSessions = join(process.env.PI_MAP_CACHE_DIR, "sessions");
  const name = (number) => `${"0".repeat(16)}-${String(number).padStart(16, "0")}.session`;
  fs.rmSync(folderOfSessions, { recursive: true, force: true });
  write(folderOfSessions, Object.fromEntries([...Array(300).keys()].map((number) => [name(number), ""])));
  write(folderOfSessions, { "mine.txt": "" });
  const claude = session("claude", root);
  claude.prompt(`${TASK} with ${key}`);
  claude.send("PreToolUse", FORMATS.claude.edit(join(root, TOTAL)));

  const [kept, ...others] = sessionFiles().filter((file) => fs.statSync(file).size > 0);
  assert.deepEqual(others, []);
  assert.match(fs.readFileSync(kept, "latin1"), /TokenStore\.check[\s\S]*export function total/);
  assert.ok(!fs.readFileSync(kept).includes(key));
  if (!isWindows) assert.equal(fs.statSync(kept).mode & 0o077, 0);
  assert.equal(sessionFiles().length, 201);

  fs.writeFileSync(kept, "damaged");
  assert.equal(count(claude.prompt(TASK), BUNDLE), 1);
  await clean({ root });
  assert.equal(fs.existsSync(kept), false);

  for (const file of sessionFiles()) fs.utimesSync(file, 0, 0);
  session("claude", await mappedShop()).prompt("thanks");
  assert.deepEqual(
    sessionFiles().filter((file) => fs.statSync(file).mtimeMs === 0),
    [join(folderOfSessions, "mine.txt")],
  );
});

test("a cache that cannot be written costs the memory, not the block", async () => {
  const env = { PI_MAP_CACHE_DIR: join(folder({ file: "" }), "file/cache") };
  const claude = session("claude", await mappedShop(), { env });
  assert.equal(count(claude.start(), BLOCK), 1);
  assert.equal(claude.prompt("thanks"), "");
});

test("whatever goes wrong, a hook prints nothing and exits 0", async () => {
  const root = await mappedShop();
  const event = (fields) => JSON.stringify({ hook_event_name: "UserPromptSubmit", cwd: root, prompt: TASK, ...fields });
  const inputs = ["", "{", "null", "[]", "[".repeat(100_000), Buffer.from([0xff, 0xfe, 0]), event({ prompt: "" })];
  inputs.push(event({ prompt: "x ".repeat(1 << 20) }), event({ cwd: 7 }), event({ cwd: join(root, "gone") }));
  inputs.push(event({ cwd: "/" }), event({ cwd: `${root}\0` }), event({ hook_event_name: "Stop" }));
  for (const input of inputs) assert.deepEqual(hook(["claude"], input), { stdout: "", stderr: "" });
  for (const args of [[], ["vim"], ["claude", "--fast"], ["claude", "-C"]]) assert.equal(hook(args, "").stdout, "");
  assert.equal(cli(["-C", root, "hook", "vim"]).status, 0);
  assert.equal(cli(["-C", "hook", "vim"]).status, 2);

  write(root, { ".pi-project-map.json": { tagCap: "many" } });
  assert.deepEqual(hook(["claude"], event()), { stdout: "", stderr: "" });
  const { stdout, stderr } = hook(["claude"], event({ hook_event_name: "SessionStart" }));
  assert.deepEqual([stdout, /tagCap/.test(stderr)], ["", true]);
});

test("input that never closes holds no hook up", async () => {
  const root = await mappedShop();
  const answer = async (input) => {
    const child = spawn(executablePath(), ["hook", "claude"], { timeout: 60_000 });
    let output = "";
    child.stdout.on("data", (data) => (output += data));
    child.stdin.write(input);
    assert.deepEqual(await once(child, "close"), [0, null]);
    return output;
  };
  const start = session("claude", root).json("SessionStart");
  assert.equal(await answer(start.slice(0, -1)), "");
  assert.equal(count(await answer(start), BLOCK), 1);
});

test("a search that does not end is left behind, and the block comes later", notOnWindows("needs sh"), async () => {
  const root = await mappedShop();
  const slow = folder({ git: '#!/bin/sh\nwhile [ -e "$0" ]; do sleep 0.1; done\nexit 1\n' });
  fs.chmodSync(join(slow, "git"), 0o755);
  const id = "slow";
  assert.equal(session("claude", root, { id, env: { PATH: `${slow}:${process.env.PATH}` } }).start(), "");
  fs.rmSync(join(slow, "git"));
  assert.equal(count(session("claude", root, { id }).prompt("thanks"), BLOCK), 1);
});

test("with an empty cache, hooks that race the refresh still come to speak", notOnWindows("needs ps"), async () => {
  const parts = [...Array(1500).keys()].map((number) => [`parts/p${number}.ts`, `export const p${number} = 1;\n`]);
  const root = await mappedShop(Object.fromEntries(parts));
  const env = { PI_MAP_CACHE_DIR: scratch() };
  const deferred = session("claude", root, { env });
  assert.equal(hook(["claude", "--defer"], deferred.json("SessionStart"), env).stdout, "");
  let said = "";
  await until(() => (said += deferred.prompt("thanks")));
  assert.equal(count(said, BLOCK), 1);
  await refreshesEnded();
  assert.equal(count(deferred.prompt(TASK), BUNDLE), 1);
});

test("the Node stub exits 0 for a hook when the executable is missing", () => {
  const bare = copyPackage(scratch(), ["bin", "lib", "package.json"]);
  const status = (...args) => spawnSync(process.execPath, [join(bare, "bin/project-map.js"), ...args]).status;
  assert.deepEqual([status("hook", "claude"), status("-C", ".", "hook"), status("context", "hook")], [0, 0, 2]);
});
