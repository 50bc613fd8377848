// Real agents, each with an empty environment and a scratch home, in a network namespace that has only loopback.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { exists, realEnv, scratch, write } from "./support.mjs";

const SANDBOX = fileURLToPath(new URL("agent-sandbox.mjs", import.meta.url));
/** With a process namespace too, so that nothing an agent started outlives the test. */
const UNSHARE = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
/** Each run has a loopback of its own. */
const PORT = 8099;
const MOCK = `http://127.0.0.1:${PORT}`;
const SEARCHED = [realEnv.PATH, "/usr/sbin", "/sbin"].join(delimiter);

const CODEX_CONFIG = `model = "gpt-5.5"
model_provider = "mock"
model_auto_compact_token_limit = 100000
check_for_update_on_startup = false
sandbox_mode = "workspace-write"

[model_providers.mock]
name = "mock"
base_url = "${MOCK}/v1"
wire_api = "responses"

[analytics]
enabled = false

[feedback]
enabled = false

[otel]
metrics_exporter = "none"

[features]
apps = false
remote_plugin = false
`;

/** For each agent: its settings, its environment, and the arguments that send a first prompt or a later one. */
export const AGENTS = {
  codex: {
    files: { ".codex/config.toml": CODEX_CONFIG },
    // A user trusts the hooks once, in /hooks. This is Codex's flag for runs without one.
    first: (prompt) => ["exec", "--dangerously-bypass-hook-trust", prompt],
    next: (prompt) => ["exec", "--dangerously-bypass-hook-trust", "resume", "--last", prompt],
  },
  gemini: {
    files: {
      ".gemini/settings.json": {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
        model: { name: "gemini-2.5-pro" },
      },
    },
    env: { GEMINI_API_KEY: "mock", GOOGLE_GEMINI_BASE_URL: MOCK, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    first: (prompt) => ["--yolo", "--prompt", prompt],
    next: (prompt) => ["--yolo", "--resume", "latest", "--prompt", prompt],
  },
  opencode: {
    files: {
      ".config/opencode/opencode.json": {
        autoupdate: false,
        share: "disabled",
        model: "mock/mock",
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${MOCK}/v1` },
            models: { mock: { limit: { context: 200_000, output: 8000 } } },
          },
        },
      },
    },
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      // It asks npm for its plug-in types at each start.
      npm_config_offline: "true",
    },
    first: (prompt) => ["run", prompt],
    next: (prompt) => ["run", "--continue", prompt],
  },
};

/** OpenCode's install script runs OpenCode. Installed without it, the program is in its platform's package. */
function locate(name) {
  const folder = SEARCHED.split(delimiter).find((directory) => exists(directory, name));
  const packaged = folder && join(folder, `../${name}-linux-${process.arch}/bin`, name);
  return folder && (fs.existsSync(packaged) ? packaged : join(folder, name));
}

/** The options of a test that runs the agent `name`. Where no namespace can be made, it is never run. */
export function needs(name) {
  const probe = spawnSync("unshare", [...UNSHARE, "ip", "link", "set", "lo", "up"], { env: { PATH: SEARCHED } });
  if (probe.status !== 0) return { skip: "needs a network namespace, from unshare and ip" };
  return { skip: !realEnv.CI && !locate(name) && `needs ${name}` };
}

/** A home folder with the settings of the agent `name`, and the whole environment that it gets. */
export function account(name, more) {
  const home = write(scratch(), AGENTS[name].files);
  const PATH = [dirname(process.execPath), "/usr/local/bin", "/usr/bin", "/bin"].join(delimiter);
  return { name, home, env: { HOME: home, PATH, DO_NOT_TRACK: "1", ...AGENTS[name].env, ...more } };
}

/** Runs the agent in `cwd` once for each list of `args`, and returns the bodies of its requests to the model. */
export function converse({ name, env }, cwd, args, replies = []) {
  const commands = args.map((words) => [locate(name), ...words]);
  const { status, stdout, stderr } = spawnSync("unshare", [...UNSHARE, process.execPath, SANDBOX], {
    input: JSON.stringify({ cwd, env, port: PORT, commands, replies }),
    env: { PATH: SEARCHED },
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  assert.equal(status, 0, stderr);
  const { requests, runs } = JSON.parse(stdout);
  for (const run of runs) assert.equal(run.status, 0, run.output);
  return { requests, output: runs.map((run) => run.output).join("") };
}
