// `project-map setup`, in scratch home folders.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { executablePath } from "../lib/addon.js";
import { BLOCK, count, mappedShop } from "./hook-support.mjs";
import { exists, folder, notOnWindows, read, scratch, tree, write } from "./support.mjs";

const AGENTS = ["claude", "codex", "gemini", "cursor", "opencode"];
const [CONFIG, HOOKS, SERVERS] = [".codex/config.toml", ".cursor/hooks.json", ".cursor/mcp.json"];
const PLUGIN = ".claude/skills/project-map";
const unixOnly = notOnWindows("needs sh, modes and symlinks");

const SETTINGS = {
  [CONFIG]: `# My models\nmodel   = "gpt-5.5" # the good one\n\n[plugins."other@place"]\nenabled = false\n\n[mcp_servers.db]\nenv = { KEY = "hunter2-not-for-show" }\n# The end`,
  [HOOKS]: `{\n\t// Audits\n\t"version": 1,\n\t"hooks": {\n\t\t"sessionStart": [{ "command": "./audit.sh" } /* first */],\n\t\t"preCompact": [],\n\t},\n}\n`,
  [SERVERS]: `{\n  "mcpServers": {\n    "db": {\n      "env": { "KEY": "hunter2-not-for-show" }\n    }\n  }\n}`,
};

/** No variable of the real environment can lead it to a real agent's folder. */
function setup(home, args, { env, program = executablePath() } = {}) {
  return spawnSync(program, ["setup", ...args], { env: { HOME: home, USERPROFILE: home, ...env }, encoding: "utf8" });
}

function succeeds(...args) {
  const { status, stdout, stderr } = setup(...args);
  assert.equal(status, 0, stderr);
  return stdout;
}

const json = (home, file) => JSON.parse(read(home, file));
const reshaped = (reshape) => Object.fromEntries(Object.entries(SETTINGS).map(([file, text]) => [file, reshape(text)]));

for (const agent of AGENTS) {
  test(`${agent}: set-up shows its changes, can be run twice, and is undone to the byte`, () => {
    const windows = reshaped((text) => `\ufeff${text.replaceAll("\n", "\r\n")}`);
    const mixed = reshaped((text) => text.replace("\n", "\r\n"));
    const terse = { [CONFIG]: "plugins = {}", [HOOKS]: "{}", [SERVERS]: '{"mcpServers":{}}' };
    for (const files of [{}, SETTINGS, windows, mixed, terse, reshaped(() => "")]) {
      const home = folder(files);
      const before = tree(home);
      const preview = succeeds(home, [agent, "--dry-run"]);
      assert.deepEqual(tree(home), before);

      const shown = succeeds(home, [agent]);
      const after = tree(home);
      const changed = Object.keys(after).filter((file) => after[file] !== before[file] && !file.endsWith("/"));
      assert.ok(changed.length > 2);
      for (const text of [preview, shown]) {
        const named = [...text.matchAll(/^(?:create|change) (.*)/gm)].map((found) => join(found[1]));
        assert.deepEqual(named.sort(), changed.map((file) => join(home, file)).sort());
        assert.doesNotMatch(text, /hunter2/);
      }
      if (files === windows) for (const file in files) assert.match(after[file], /^\ufeff([^\n]*\r\n)*[^\n]*$/);

      assert.match(succeeds(home, [agent]), /^Nothing to change/);
      assert.deepEqual(tree(home), after);
      succeeds(home, [agent, "--remove"]);
      assert.deepEqual(tree(home), before);
      assert.match(succeeds(home, [agent, "--remove"]), /^Nothing to change/);
    }
  });
}

test("comments and other settings stay, with those that the user has added since", () => {
  const home = folder(SETTINGS);
  for (const agent of ["codex", "cursor"]) succeeds(home, [agent]);
  write(home, {
    [CONFIG]: `approval_policy = "never"\n${read(home, CONFIG).replace("[marketplaces", "# Mine too\n$&")}`,
    [HOOKS]: read(home, HOOKS).replace('"postToolUse": [', '$&{ "command": "./later.sh" },'),
    [SERVERS]: read(home, SERVERS).replace('"db"', '"database"'),
  });
  const kept = ["# My models", 'model   = "gpt-5.5" # the good one', "# The end", "# Mine too", "approval_policy"];
  kept.push('[plugins."other@place"]', "\t// Audits", "./audit.sh", "/* first */", "./later.sh", '"database"');
  for (const flags of [[], ["--remove"]]) {
    for (const agent of ["codex", "cursor"]) succeeds(home, [agent, ...flags]);
    const text = Object.values(tree(home)).join();
    for (const part of kept) assert.ok(text.includes(part), part);
    assert.equal(text.includes("project-map"), flags.length === 0);
  }
  assert.deepEqual(Object.keys(json(home, SERVERS).mcpServers), ["database"]);
});

test("a server of the user's own under our name is left alone", () => {
  const home = folder({ [SERVERS]: { mcpServers: { "project-map": { command: "npx", args: ["pi-project-map"] } } } });
  const before = read(home, SERVERS);
  for (const flags of [[], ["--remove"]]) {
    succeeds(home, ["cursor", ...flags]);
    assert.equal(read(home, SERVERS), before);
  }
});

test("settings that cannot be edited safely stop the set-up before any change", () => {
  const cases = [
    ["codex", CONFIG, 'key = "hunter2', /on line 1/],
    ["codex", CONFIG, "plugins = 3", /`plugins` is not a table/],
    ["cursor", SERVERS, '{ "mcpServers": { "a": {} "b": {} } }', /comma/i],
    ["cursor", SERVERS, "[]", /not hold an object/],
    ["cursor", SERVERS, '{ "mcpServers": {}, "mcpServers": {} }', /twice/],
    ["cursor", HOOKS, '{ "hooks": { "sessionStart": {} } }', /not a list/],
    ["cursor", HOOKS, Buffer.from("\ufeff{}", "utf16le"), /not UTF-8/],
    ["cursor", HOOKS, "{}", /read-only/, 0o444],
    ["opencode", ".config/opencode/plugins/project-map.js", "export const Mine = () => ({});", /not ours/],
  ];
  for (const [agent, file, text, why, mode] of cases) {
    const home = folder({ [file]: text });
    if (mode) fs.chmodSync(join(home, file), mode);
    const before = tree(home);
    const { status, stderr } = setup(home, [agent]);
    assert.equal(status, 2, file);
    assert.match(stderr, why);
    assert.ok(stderr.includes(basename(file)) && !stderr.includes("hunter2"), stderr);
    setup(home, [agent, "--remove"]);
    assert.deepEqual(tree(home), before);
  }
});

test("a symlinked file stays a symlink, and keeps its mode", unixOnly, () => {
  const home = folder({ "dotfiles/codex.toml": SETTINGS[CONFIG], ".codex/other": "" });
  const target = join(home, "dotfiles/codex.toml");
  fs.chmodSync(target, 0o640);
  fs.symlinkSync("../dotfiles/codex.toml", join(home, CONFIG));
  for (const flags of [[], ["--remove"]]) {
    succeeds(home, ["codex", ...flags]);
    assert.equal(read(home, "dotfiles/codex.toml").includes("project-map"), flags.length === 0);
    assert.ok(fs.lstatSync(join(home, CONFIG)).isSymbolicLink());
    assert.equal(fs.statSync(target).mode & 0o777, 0o640);
  }
  fs.rmSync(target);
  assert.match(setup(home, ["codex"]).stderr, /symlink to nothing/);
});

test("a write that fails takes back those before it", unixOnly, () => {
  const home = folder({ ".codex/plugins/other": "" });
  fs.symlinkSync("nowhere", join(home, ".codex/plugins/cache"));
  const before = tree(home);
  assert.equal(setup(home, ["codex"]).status, 2);
  assert.deepEqual(tree(home), before);
});

test("each agent's own variable moves its folder", () => {
  const places = {
    claude: ["CLAUDE_CONFIG_DIR", "skills/project-map/.claude-plugin/plugin.json"],
    codex: ["CODEX_HOME", "config.toml"],
    gemini: ["GEMINI_CLI_HOME", ".gemini/extensions/project-map/gemini-extension.json"],
    opencode: ["XDG_CONFIG_HOME", "opencode/plugins/project-map.js"],
  };
  for (const [agent, [variable, file]] of Object.entries(places)) {
    const [home, moved] = [scratch(), scratch()];
    const { changes } = JSON.parse(succeeds(home, [agent, "--json"], { env: { [variable]: moved } }));
    assert.ok(exists(moved, file) && changes.some(({ path }) => join(path) === join(moved, file)), agent);
    assert.deepEqual(tree(home), {});
  }
});

test("the commands written for Claude Code and Cursor work, from a home with an odd name", unixOnly, async () => {
  const [home, root] = [join(scratch(), "Zoë's $HOME `x`"), await mappedShop()];
  for (const agent of ["claude", "cursor"]) succeeds(home, [agent]);
  const [claude, cursor] = [json(home, `${PLUGIN}/hooks/hooks.json`).hooks, json(home, HOOKS)];
  assert.deepEqual(Object.keys(claude), ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolBatch"]);
  assert.equal(json(home, `${PLUGIN}/.claude-plugin/plugin.json`).name, "project-map");
  assert.equal(cursor.version, 1);
  assert.match("Write", new RegExp(cursor.hooks.postToolUse[0].matcher));

  const starts = [
    [claude.SessionStart[0].hooks[0], { hook_event_name: "SessionStart", cwd: root }],
    [cursor.hooks.sessionStart[0], { hook_event_name: "sessionStart", workspace_roots: [root] }],
  ];
  for (const [{ command }, event] of starts) {
    assert.equal(
      count(spawnSync("sh", ["-c", command], { input: JSON.stringify(event), encoding: "utf8" }).stdout, BLOCK),
      1,
    );
  }
  for (const file of [`${PLUGIN}/.mcp.json`, SERVERS]) {
    const { command, args } = json(home, file).mcpServers["project-map"];
    const client = new Client({ name: "test", version: "0" });
    const filled = args.map((word) => word.replace("${workspaceFolder}", root));
    await client.connect(new StdioClientTransport({ command, args: filled, cwd: root, env: process.env }));
    const { content } = await client.callTool({ name: "project_map_outline", arguments: { file: "src/index.ts" } });
    await client.close();
    assert.match(content[0].text, /function:start/);
  }
});

test("when the package moves, the PATH serves, and a new set-up changes only the launcher", unixOnly, async () => {
  const [home, root, program] = [scratch(), await mappedShop(), join(scratch(), "old project-map")];
  fs.copyFileSync(executablePath(), program);
  succeeds(home, ["claude"], { program });
  const { command } = json(home, `${PLUGIN}/hooks/hooks.json`).hooks.SessionStart[0].hooks[0];
  const start = (PATH) => {
    const input = JSON.stringify({ hook_event_name: "SessionStart", cwd: root });
    const { status, stdout } = spawnSync("/bin/sh", ["-c", command], {
      input,
      env: { ...process.env, PATH },
      encoding: "utf8",
    });
    assert.equal(status, 0);
    return count(stdout, BLOCK);
  };
  const [bare, installed] = ["/usr/bin:/bin:/usr/local/bin", scratch()];
  fs.symlinkSync(executablePath(), join(installed, "project-map"));
  fs.rmSync(program);
  assert.equal(start(scratch()), 0);
  assert.equal(start(`${installed}:${bare}`), 1);
  fs.writeFileSync(program, "( damaged", { mode: 0o755 });
  assert.equal(start(bare), 0);

  assert.match(succeeds(home, ["claude"]), /^change .*launcher\.sh\n$/);
  assert.equal(start(bare), 1);
});
