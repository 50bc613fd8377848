// `project-map mcp`, driven by the official SDK's client.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import { check, connect } from "./mcp-support.mjs";
import {
  artifacts,
  cli,
  exists,
  folder,
  indexOf,
  listen,
  mapOf,
  mapPath,
  packageRoot,
  read,
  remove,
  repository,
  shop,
  tree,
  until,
  write,
} from "./support.mjs";

/** A model on loopback that takes requests and never answers them. */
async function silentModel(t) {
  const model = { asked: 0, dropped: 0 };
  const server = createServer((_, response) => {
    model.asked++;
    response.on("close", () => model.dropped++);
  });
  const url = `http://${await listen(t, server)}/v1`;
  const env = { PI_MAP_MODEL: "openai/mock", PI_MAP_BASE_URL: url, HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: "" };
  return Object.assign(model, { env });
}

test("lists the shared tools, with instructions that ask for no map before the source", async (t) => {
  const root = repository(shop);
  const client = await connect(t, root);
  const { tools } = await client.listTools();
  const shared = JSON.parse(read(packageRoot, "tools.json")).filter((tool) => tool.hosts.includes("mcp"));
  const { cwd } = tools[0].inputSchema.properties;
  const withCwd = (schema) => ({ ...schema, properties: { ...schema.properties, cwd } });
  assert.deepEqual(
    tools.map((tool) => [tool.name, tool.description, tool.inputSchema, tool.annotations.readOnlyHint]),
    shared.map((tool) => [tool.name, tool.description, withCwd(tool.parameters), tool.readOnly]),
  );
  assert.ok(
    shared.every((tool) => !("cwd" in tool.parameters.properties)),
    "Pi's tools do not pay for it",
  );
  assert.deepEqual(
    tools.filter((tool) => tool._meta).map((tool) => [tool.name, tool._meta]),
    [["project_map_context", { "anthropic/alwaysLoad": true }]],
  );
  const names = tools.map((tool) => tool.name.replace("project_map_", ""));
  assert.deepEqual(names.sort(), ["context", "impact", "init", "outline", "pair", "patch", "validate"]);

  await check(client, "init", {}, /^Mapped 8 files/);
  const instructions = client.getInstructions();
  assert.ok(instructions.includes(indexOf(root).match(/^Trust boundary.*/m)[0]));
  assert.match(instructions, /^For a task .* call project_map_context/);
  assert.doesNotMatch(instructions, /\.pi-map/);
});

test("the tools marked read-only answer without init, and write nothing", async (t) => {
  const root = repository(shop);
  const before = [tree(root), read(root, ".git/info/exclude")];
  const client = await connect(t, root);
  await check(client, "context", { query: "check reset tokens" }, /src\/auth\/tokens\.ts/);
  await check(client, "outline", { file: "src/auth/tokens.ts" }, /check\(token: string\) → boolean/);
  await check(client, "impact", { target: "src/auth/crypto.ts" }, /src\/auth\/tokens\.ts/);
  await check(client, "pair", { directory: "src/auth" }, /# src\/auth \(index\).*Issues and checks reset tokens/s);
  await check(client, "pair", undefined, /A small web shop/);
  assert.deepEqual([tree(root), read(root, ".git/info/exclude")], before);
});

test("answers follow edits at once, and patch and validate keep the maps true", async (t) => {
  const root = repository(shop);
  const client = await connect(t, root);
  await check(client, "init", {}, /^Mapped/);
  write(root, { "src/cart/coupon.ts": "/** Applies a voucher. */\nexport function redeemVoucher() {}\n" });
  await check(client, "context", { query: "redeemVoucher" }, /src\/cart\/coupon\.ts/);
  await check(client, "pair", { directory: "src/cart" }, /redeemVoucher/);
  await check(client, "validate", {}, /coupon\.ts/);
  await check(client, "patch", { files: ["src/cart/coupon.ts"] }, /structural/i);
  assert.match(mapOf(root, "src/cart"), /redeemVoucher/);
  remove(root, "src/cart/coupon.ts");
  await check(client, "outline", { file: "src/cart/coupon.ts" }, /^NOT_FOUND/, true);
  await check(client, "validate", { fix: true }, /./);
  assert.equal(cli(["validate", "-C", root]).status, 0);
});

test("an agent can choose neither the root, the model nor any setting", async (t) => {
  const [root, other] = [repository(shop), folder(shop)];
  const model = await silentModel(t);
  const client = await connect(t, root, { env: { ...model.env, PI_MAP_MODEL: "" } });
  for (const args of [{ root: other }, { model: "openai/mock" }, { gitignore: false }, { llmMaxTokens: 1e9 }]) {
    await check(client, "init", args, /^USAGE: project_map_init has no argument `\w+`; it takes: dryRun, cwd$/, true);
  }
  await check(client, "outline", { file: `${other}/src/index.ts` }, /^OUTSIDE_ROOT/, true);
  assert.deepEqual([artifacts(root), artifacts(other), model.asked], [{}, {}, 0]);
});

test("the argument that Gemini CLI adds to every tool is passed over", async (t) => {
  const client = await connect(t, repository(shop));
  await check(client, "context", { query: "check reset tokens", wait_for_previous: true }, /tokens\.ts/);
});

test("bad arguments and a bad config are tool errors, and the server goes on", async (t) => {
  const root = repository({ ...shop, ".pi-project-map.json": '{"tagCap": "many"}' });
  const client = await connect(t, root);
  await check(client, "pair", {}, /^CONFIG: .*\.pi-project-map\.json.*tagCap/s, true);
  remove(root, ".pi-project-map.json");
  await check(client, "context", {}, /`query` is required/, true);
  await check(client, "context", { query: "cart", limit: "all" }, /`limit` must be/, true);
  await check(client, "patch", { files: ["src/index.ts"] }, /no maps yet/, true);
  await assert.rejects(client.callTool({ name: "project_map_clean" }), { code: -32602 });
  await check(client, "pair", {}, /A small web shop/);
});

test("starts from a subdirectory or with -C, and answers in JSON with --json", async (t) => {
  const root = repository(shop);
  await check(await connect(t, `${root}/src`), "outline", { file: "cart/total.ts" }, /total\(.*project root/s);
  const client = await connect(t, folder({}), { args: ["-C", root, "--json"] });
  const outline = JSON.parse(await check(client, "outline", { file: "src/cart/total.ts" }, /^\{/));
  assert.deepEqual([outline.root, outline.symbols[0].name], [root, "total"]);
});

test("reports progress that only grows", async (t) => {
  const files = Array.from({ length: 600 }, (_, n) => [`d${n % 200}/f${n}.py`, `def f${n}(): pass\n`]);
  const client = await connect(t, folder(Object.fromEntries(files)));
  const reports = [];
  await client.callTool({ name: "project_map_init" }, undefined, { onprogress: (report) => reports.push(report) });
  assert.ok(reports.length > 0);
  reports.forEach(({ progress, total, message }, at) => {
    assert.match(message, /^(Reading|Writing) \d+\/\d+$/);
    assert.ok(progress <= total && (at === 0 || progress > reports[at - 1].progress));
  });
});

test("answers during a long call, and cancelling that call stops its work", async (t) => {
  const [root, model, controller] = [repository(shop), await silentModel(t), new AbortController()];
  const client = await connect(t, root, { env: model.env });
  const call = client.callTool({ name: "project_map_init" }, undefined, { signal: controller.signal });
  await until(() => model.asked > 0);
  await check(client, "outline", { file: "src/cart/total.ts" }, /total/);
  controller.abort();
  await assert.rejects(call);
  await until(() => model.dropped === model.asked);
  await check(client, "pair", {}, /A small web shop/);
  assert.ok(exists(root, mapPath()));
});

test("prints nothing but the protocol, and exits when its input ends", () => {
  const root = repository({ ...shop, ".pi-project-map.json": { contextBudget: 1 } });
  const idle = cli(["mcp", "-C", root], { input: "" });
  assert.deepEqual([idle.status, idle.stdout], [0, ""]);
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const messages = [
    { id: 1, method: "initialize", params },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "project_map_pair" } },
  ];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
  const { status, stdout, stderr } = cli(["mcp", "-C", root], { input });
  const replies = stdout.trimEnd().split("\n").map(JSON.parse);
  assert.deepEqual([status, replies.map((reply) => reply.id)], [0, [1, 2]]);
  assert.match(replies[1].result.content[0].text, /A small web shop/);
  assert.match(stderr, /notice: .*contextBudget/);
});
