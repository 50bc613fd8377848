// The real Pi in RPC mode, with a scratch home and a loopback server as its only model provider.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import {
  END,
  START,
  homeAt,
  listen,
  mappedRepository,
  packageRoot,
  repository,
  scratch,
  shop,
  write,
} from "./support.mjs";

/** For a test that runs Pi. */
export const timeout = 180_000;

export const HINT = "This project has no map yet";
export const NOTE = "Project map update";
export const REMINDER = "Project map reminder";
export const GUARD = "Project map guard";

/** Pi needs Node 22, whichever Node runs the tests. PI_BINARY names a compiled Pi to run in its place. */
export const piCommand = process.env.PI_BINARY
  ? [process.env.PI_BINARY]
  : [
      join(packageRoot, "node_modules/node/bin", process.platform === "win32" ? "node.exe" : "node"),
      join(packageRoot, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js"),
    ];
const [program, ...programArgs] = piCommand;

/** Lets a test reload and move in the tree, which RPC alone cannot. */
const DRIVER = `export default (pi) => {
  pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });
  pi.registerCommand("back-to", { handler: async (prompt, ctx) => {
    const entry = ctx.sessionManager.getEntries().find(({ message }) => message?.content?.[0]?.text === prompt);
    await ctx.navigateTree(entry.id);
  } });
};`;

const shopWith = (config, files) => ({ ...shop, ...(config && { ".pi-project-map.json": config }), ...files });

/** The shop, with `config` as its project file. */
export const mappedShop = (config, files) => mappedRepository(shopWith(config, files));
export const unmappedShop = (config, files) => repository(shopWith(config, files));

/** A reply of the model that calls one tool. Other fields: `text`, `promptTokens`, `status`, `error` and `before`. */
export const call = (name, args = {}, more = {}) => ({ calls: [[name, args]], ...more });

export const textOf = ({ content }) =>
  Array.isArray(content) ? content.map(({ text }) => text).join("") : (content ?? "");

/** How often `words` stand in the messages of `request`. */
export const count = (request, words) => request.messages.map(textOf).join("\n").split(words).length - 1;

export const blockOf = (request) => request.messages.map(textOf).find((text) => text.startsWith(START));

/** The text of the last tool result in `request`. */
export const resultOf = (request) => textOf(request.messages.findLast(({ role }) => role === "tool"));

/** Asserts that each request begins with the one before it, and holds as many blocks as `blocks` says. */
export function checkCached(requests, blocks = 1) {
  const expected = Array.isArray(blocks) ? blocks : requests.map(() => blocks);
  assert.ok(requests.length > 0);
  for (const marker of [START, END]) {
    assert.deepEqual(
      requests.map((request) => count(request, marker)),
      expected,
    );
  }
  requests.slice(1).forEach((request, at) => {
    assert.deepEqual(request.messages.slice(0, requests[at].messages.length), requests[at].messages);
    assert.deepEqual(request.tools, requests[at].tools);
  });
}

/**
 * A model server and a home that knows only it. The agent's requests are answered from `script`, and then with "ok".
 * Requests for map summaries and for Pi's compaction are answered as such, and kept apart.
 */
export async function startProvider(t) {
  const provider = { script: [], requests: [], summaries: [], compactions: [], open: 0, home: scratch() };
  async function replyTo(request, headers) {
    if (request.tools?.length) {
      provider.requests.push(request);
      return provider.script.shift() ?? { text: "ok" };
    }
    const prompt = textOf(request.messages.at(-1));
    if (!textOf(request.system ? { content: request.system } : request.messages[0]).startsWith("You label the files")) {
      provider.compactions.push(request);
      return { text: "What happened so far." };
    }
    provider.summaries.push({ ...request, headers, at: performance.now() });
    const lines = [...prompt.matchAll(/^## (\S+)/gm)].map(([, id]) => `${id}: Described by the model.`);
    return { text: lines.join("\n"), promptTokens: 1000, ...provider.summaryReply };
  }
  const server = createServer(async (incoming, response) => {
    provider.open++;
    response.on("close", () => provider.open--);
    const reply = await replyTo(JSON.parse(Buffer.concat(await incoming.toArray())), incoming.headers);
    await reply.before?.();
    if (reply.status)
      return response.writeHead(reply.status, reply.headers).end(JSON.stringify({ error: { message: reply.error } }));
    const calls = reply.calls?.map(([name, args], index) => ({
      index,
      id: `call_${provider.requests.length}_${index}`,
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    }));
    const chunks = [
      { choices: [{ index: 0, delta: { role: "assistant", content: reply.text, tool_calls: calls } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: calls ? "tool_calls" : "stop" }] },
      { choices: [], usage: { prompt_tokens: reply.promptTokens ?? 100, completion_tokens: 10 } },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`);
  });
  const baseUrl = `http://${await listen(t, server)}/v1`;

  const models = [
    { id: "big", contextWindow: 200_000, cost: { input: 3, output: 15, cacheRead: 0, cacheWrite: 0 } },
    { id: "other", contextWindow: 50_000 },
  ];
  write(provider.home, {
    "agent/models.json": { providers: { mock: { baseUrl, api: "openai-completions", apiKey: "dummy", models } } },
    "agent/settings.json": {
      defaultProvider: "mock",
      defaultModel: "big",
      cacheWarming: "off",
      retry: { baseDelayMs: 10 },
      compaction: { keepRecentTokens: 1 },
    },
  });
  // A session's call to any other address would end at the mock too. `pi install` needs the registry, so it has none.
  const { origin } = new URL(baseUrl);
  provider.proxies = { HTTP_PROXY: origin, HTTPS_PROXY: origin, NO_PROXY: "127.0.0.1" };
  provider.env = {
    PATH: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    // Pi finds Git's bash there on Windows.
    ProgramFiles: process.env.ProgramFiles,
    ...homeAt(provider.home),
    PI_CODING_AGENT_DIR: join(provider.home, "agent"),
    PI_OFFLINE: "1",
    PI_MAP_CACHE_DIR: scratch(),
    // Its own, or one test would be given the summaries that another paid for.
    PI_MAP_DATA_DIR: scratch(),
    // A busy machine must not decide whether a prompt gets its bundle.
    PI_MAP_PROMPT_CONTEXT_WAIT_MS: "10000",
    NODE_COMPILE_CACHE: compileCache,
  };
  return provider;
}

const compileCache = scratch();

/** Runs `pi -p` in `cwd`, which has no UI, and resolves with its exit code and stderr. */
export async function printPi(provider, cwd, args, env) {
  const options = { cwd, env: { ...provider.env, ...provider.proxies, ...env }, stdio: ["ignore", "ignore", "pipe"] };
  const child = spawn(program, [...programArgs, "-e", packageRoot, "-p", ...args], options);
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  return { code, stderr: stderr.join("") };
}

/** Starts Pi in `cwd`. `before` and `after` are the sources of extensions that load on either side of ours. */
export async function startPi(
  t,
  cwd,
  { provider, before, after, env, args = [], extension = packageRoot, driver = DRIVER } = {},
) {
  provider ??= await startProvider(t);
  const source = (text) => text && join(write(scratch(), { "extension.js": text }), "extension.js");
  const extensions = [source(before), extension, source(after), source(driver)].filter(Boolean);
  const child = spawn(
    program,
    [...programArgs, "--mode", "rpc", ...extensions.flatMap((path) => ["-e", path]), ...args],
    {
      cwd,
      env: { ...provider.env, ...provider.proxies, ...env },
    },
  );
  const pi = new Pi(child, provider);
  t.after(async () => {
    await pi.quit();
    assert.deepEqual(
      pi.events.filter(({ type }) => type === "extension_error"),
      [],
    );
  });
  await pi.rpc({ type: "get_state" });
  return pi;
}

class Pi extends EventEmitter {
  events = [];
  /** What the user picks in the dialogs to come. */
  answers = [];
  stderr = "";

  constructor(child, provider) {
    super();
    Object.assign(this, { child, provider, closed: once(child, "close") });
    child.stdin.on("error", () => {});
    child.stderr.on("data", (data) => (this.stderr += data));
    child.on("close", () => this.#receive({ type: "closed" }));
    let rest = "";
    child.stdout.setEncoding("utf8").on("data", (data) => {
      const lines = (rest + data).split("\n");
      rest = lines.pop();
      for (const line of lines) this.#receive(JSON.parse(line));
    });
  }

  get dialogs() {
    return this.events.filter(({ method }) => method === "select");
  }

  get warnings() {
    return this.events.filter(({ notifyType }) => notifyType === "warning").map(({ message }) => message);
  }

  get status() {
    return this.events.findLast(({ statusKey }) => statusKey === "project-map")?.statusText;
  }

  /** Resolves with the first value of `look` that is truthy, looking again after each event. */
  async until(look) {
    while (!look()) {
      assert.notEqual(this.events.at(-1)?.type, "closed", `Pi has quit: ${this.stderr}`);
      await once(this, "event");
    }
    return look();
  }

  /** Resolves once no refresh runs. */
  refreshed() {
    return this.until(() => !this.status?.includes("updating"));
  }

  async rpc(command) {
    const id = crypto.randomUUID();
    this.child.stdin.write(`${JSON.stringify({ id, ...command })}\n`);
    const response = await this.until(() => this.events.findLast((event) => event.id === id));
    assert.ok(response.success, response.error);
    return response.data;
  }

  /** Runs one prompt, which the model answers with `replies`. Resolves with the requests that it took. */
  async prompt(message, ...replies) {
    const [events, requests] = [this.events.length, this.provider.requests.length];
    this.provider.script = replies;
    await this.rpc({ type: "prompt", message });
    await this.until(() => this.events.slice(events).some(({ type }) => type === "agent_settled"));
    return this.provider.requests.slice(requests);
  }

  /** Has the agent call one tool, and resolves with what it is told. */
  async tool(name, args) {
    return resultOf((await this.prompt("go on", call(name, args))).at(-1));
  }

  /** Runs a slash command, and resolves with what it showed. */
  async command(message) {
    const events = this.events.length;
    await this.rpc({ type: "prompt", message });
    return this.events.slice(events).findLast(({ method }) => method === "notify")?.message;
  }

  /** Our messages of type `pi-project-map-<kind>` in the context. */
  async messages(kind) {
    const { messages } = await this.rpc({ type: "get_messages" });
    return messages.filter(({ customType }) => customType === `pi-project-map-${kind}`);
  }

  async quit() {
    this.child.stdin.end();
    await this.closed;
  }

  #receive(event) {
    this.events.push(event);
    if (event.method === "select") {
      const wanted = this.answers.shift();
      const value = event.options.find((option) => option.startsWith(wanted));
      const response = { type: "extension_ui_response", id: event.id, ...(value ? { value } : { cancelled: true }) };
      this.child.stdin.write(`${JSON.stringify(response)}\n`);
    }
    this.emit("event");
  }
}
