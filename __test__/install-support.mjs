// The proof that an install works: it maps a repository and answers a query.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { piCommand, startPi, startProvider } from "./pi-support.mjs";
import { command, repository, rustEnv, scratch, shop } from "./support.mjs";

// What `npm test` tells its children about this checkout must not reach the installs.
for (const name of Object.keys(process.env)) if (/^npm_/.test(name)) delete process.env[name];

/** Resolves with what the program prints. */
export async function run(cwd, words, env) {
  return (await promisify(execFile)(...command(words, { cwd, env: { ...process.env, ...rustEnv, ...env } }))).stdout;
}

/** Checks the CLI that is installed in `project`. */
export async function checkCli(project) {
  const root = repository(shop);
  const projectMap = (...args) => run(project, ["npx", "--no", "--", "project-map", "-C", root, ...args]);
  assert.match(await projectMap("init"), /^Mapped 8 files in 5 directories/);
  assert.equal(JSON.parse(await projectMap("context", "TokenStore", "--json")).files[0].path, "src/auth/tokens.ts");
}

/** Runs `pi install <source>` in a new home, then checks a Pi that is told of no extension. */
export async function checkPi(t, source, env) {
  const provider = await startProvider(t);
  await run(scratch(), [...piCommand, "install", source], { ...provider.env, ...env });
  const pi = await startPi(t, repository(shop), { provider, extension: null });
  const [request] = await pi.prompt("hello");
  assert.match(JSON.stringify(request.messages), /<name>project-map<\/name>/, "the skill is listed");
  pi.answers = ["Yes", "No"];
  assert.match(await pi.tool("project_map_init"), /Mapped 8 files in 5 directories/);
  assert.match(await pi.tool("project_map_context", { query: "TokenStore" }), /src\/auth\/tokens\.ts/);
}
