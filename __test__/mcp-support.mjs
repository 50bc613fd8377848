// The official SDK's client, connected to `project-map mcp`.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { bin } from "./support.mjs";

/** Starts the server in `cwd`. With `roots`, the client offers those URIs as its workspace. */
export async function connect(t, cwd, { args = [], env, roots } = {}) {
  const client = new Client({ name: "test", version: "1.0.0" }, roots && { capabilities: { roots: {} } });
  if (roots) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: roots.map((uri) => ({ uri })) }));
  const server = { command: process.execPath, args: [bin, "mcp", ...args], cwd, env: { ...process.env, ...env } };
  await client.connect(new StdioClientTransport({ ...server, stderr: "ignore" }));
  t.after(() => client.close());
  return client;
}

/** Calls a tool, and checks that it succeeds or fails with text that matches. */
export async function check(client, tool, args, expected, isError = false) {
  const result = await client.callTool({ name: `project_map_${tool}`, arguments: args });
  assert.match(result.content[0].text, expected);
  assert.equal(result.isError, isError, result.content[0].text);
  return result.content[0].text;
}
