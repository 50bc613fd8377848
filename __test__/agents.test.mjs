// The real Codex, Gemini CLI and OpenCode, after a real set-up, against a mock model. .ci/run installs them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { init } from "../index.js";
import { AGENTS, account, converse, needs } from "./agent-support.mjs";
import { BLOCK, BUNDLE, count, NOTE, OTHER_TASK, PATIENT, TASK, TOTAL } from "./hook-support.mjs";
import { bin, changes, mapOf, packageRoot, read, repository, shop, write } from "./support.mjs";

const [OLD, NEW] = ["export function total(", "export function sum("];
const REST = "prices: number[]): number {";

/** Each agent's way to rename `total`, to run a command and to call our server; and a count that fills its window. */
const TOOLS = {
  codex: {
    rename: () => ({
      tool: "apply_patch",
      input: `*** Begin Patch\n*** Update File: ${TOTAL}\n@@\n-${OLD}${REST}\n+${NEW}${REST}\n*** End Patch\n`,
    }),
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    outline: "mcp__project_map.project_map_outline",
    full: 150_000,
  },
  gemini: {
    rename: () => ({
      tool: "replace",
      input: { file_path: TOTAL, instruction: "Rename it", old_string: OLD, new_string: NEW },
    }),
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    outline: "mcp_project-map_project_map_outline",
    full: 900_000,
  },
  opencode: {
    rename: (root) => ({ tool: "edit", input: { filePath: join(root, TOTAL), oldString: OLD, newString: NEW } }),
    shell: (command) => ({ tool: "bash", input: { command, description: "Runs it" } }),
    outline: "project-map_project_map_outline",
    full: 199_000,
  },
};

/** Runs our CLI as the user of `agent`. */
function run({ env }, cwd, ...args) {
  const { status, stderr } = spawnSync(process.execPath, [bin, ...args], { cwd, env, encoding: "utf8" });
  assert.equal(status, 0, stderr);
}

function setUp(name) {
  const [agent, root] = [account(name, PATIENT), repository(shop)];
  run(agent, root, "init");
  run(agent, root, "setup", name);
  return { agent, root };
}

const strings = (value) =>
  typeof value === "string" ? [value] : value && typeof value === "object" ? Object.values(value).flatMap(strings) : [];
const textOf = (request) => strings(request).join("\n");
/** How many blocks, bundles of the task and notes a request holds. */
const tally = (request) => [BLOCK, BUNDLE, NOTE].map((pattern) => count(textOf(request), pattern));

for (const [name, { rename, shell, outline, full }] of Object.entries(TOOLS)) {
  const { first, next } = AGENTS[name];

  test(`${name} gets the block, the bundle, the note and the tools, each once, across a resume`, needs(name), () => {
    const { agent, root } = setUp(name);
    const replies = [rename(root), shell("true"), { tool: outline, input: { file: TOTAL } }, { text: "Done." }];
    const { requests } = converse(agent, root, [first(TASK), next(TASK)], replies);

    assert.deepEqual(requests.map(tally), [[1, 1, 0], ...Array(4).fill([1, 1, 1])]);
    assert.match(textOf(requests[0]), /Sign-in, sessions and password reset[\s\S]*PI_MAP_ROOT_PAIR_END/);
    assert.match(textOf(requests[3]), /function:sum\(prices/);
    assert.equal(textOf(requests[4]).split(TASK).length, 3, "both prompts are there");
    assert.match(mapOf(root, "src/cart"), /\bsum\b/);
    assert.equal(changes(root), ` M ${TOTAL}\n`);
  });

  test(`${name} gets the block again after a compaction, and a note on a command`, needs(name), () => {
    const { agent, root } = setUp(name);
    const replies = [
      // Gemini CLI summarises only up to a prompt, and keeps the latest third.
      shell("seq 1500"),
      { text: "Done." },
      { ...shell("true"), tokens: full },
      shell(`sed -i s/total/sum/ ${TOTAL}`),
      { text: "Done." },
    ];
    const { requests } = converse(agent, root, [first(TASK), next("go on"), next(TASK)], replies);

    const [compacted, last] = [requests.at(-2), requests.at(-1)];
    assert.doesNotMatch(textOf(compacted), /\n1499\n/, "the first turn is summarised");
    assert.deepEqual(tally(compacted), [1, 0, 1]);
    assert.deepEqual(tally(last), [1, 1, 1], "the bundle that was summarised away comes again");
  });

  test(`${name} gets nothing in an unmapped project, or after --remove`, needs(name), () => {
    const { agent, root } = setUp(name);
    const unmapped = repository(shop);
    const silent = converse(agent, unmapped, [first(TASK)], [rename(unmapped)]).requests;
    assert.match(read(unmapped, TOTAL), /function sum/);
    assert.deepEqual(silent.map(tally), Array(2).fill([0, 0, 0]));

    run(agent, root, "setup", name, "--remove");
    const { requests } = converse(agent, root, [first(TASK)]);
    assert.equal(requests.length, 1);
    assert.doesNotMatch(textOf(requests[0]), /PI_MAP|project.map/);
  });
}

test("Codex lists the plug-in, and skips its hooks until they are trusted", needs("codex"), () => {
  const { agent, root } = setUp("codex");
  const { requests, output } = converse(agent, root, [
    ["plugin", "list"],
    ["exec", TASK],
  ]);
  assert.match(output, /project-map@project-map +installed, enabled/);
  assert.deepEqual(requests.map(tally), [[0, 0, 0]]);
});

test("OpenCode loads the package itself as a plug-in", needs("opencode"), async () => {
  const [agent, root] = [account("opencode", PATIENT), repository(shop)];
  await init({ root });
  const file = ".config/opencode/opencode.json";
  write(agent.home, { [file]: { ...JSON.parse(read(agent.home, file)), plugin: [packageRoot] } });
  const { requests } = converse(agent, root, [AGENTS.opencode.first(OTHER_TASK)]);
  assert.match(textOf(requests[0]), /PI_MAP_ROOT_PAIR_START[\s\S]*return prices\.length/);
  assert.match(textOf(requests[0].tools), /project_map_context/);
});
