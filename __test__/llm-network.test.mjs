// Private authorities and proxies. Every address here leads to a server that the test has started.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";

import { KEY, modules, serve } from "./llm-support.mjs";
import { folder, read, scratch, startCli, write } from "./support.mjs";

/** A name for this machine that, unlike `localhost`, is sent through a proxy. */
const HOST = "model.localhost";

/** Runs `init` with `model` in `env`, and resolves with the exit code and the output. */
async function run(model, env) {
  const cli = startCli(["-C", folder(modules(1).files), "init", "--model", model], env);
  return [await cli.done, cli.output];
}

async function succeeds(model, env) {
  const [code, output] = await run(model, env);
  assert.equal(code, 0, output);
  assert.match(output, /Summaries took 2 calls/);
}

/** An authority of our own, and a server's key and certificate from it. */
function issue() {
  const directory = folder({
    "ca.cnf": "[req]\ndistinguished_name=dn\nx509_extensions=ca\n[dn]\n[ca]\nbasicConstraints=critical,CA:true\n",
    "server.cnf": `subjectAltName=DNS:${HOST},IP:127.0.0.1\nextendedKeyUsage=serverAuth\n`,
  });
  const openssl = (line) => execFileSync("openssl", line.split(" "), { cwd: directory, stdio: "pipe" });
  const request = "req -config ca.cnf -newkey rsa:2048 -nodes -sha256";
  openssl(`${request} -x509 -days 2 -subj /CN=authority -keyout ca.key -out ca.pem`);
  openssl(`${request} -subj /CN=server -keyout server.key -out server.csr`);
  openssl(
    "x509 -req -sha256 -days 2 -in server.csr -CA ca.pem -CAkey ca.key -set_serial 1 -extfile server.cnf -out server.pem",
  );
  return {
    authority: join(directory, "ca.pem"),
    tls: { key: read(directory, "server.key"), cert: read(directory, "server.pem") },
  };
}

/** Starts `proxy`, whose tunnels all lead to the mock at `baseUrl`, whatever is asked for. */
async function listen(t, proxy, baseUrl) {
  const sockets = [];
  proxy.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => [proxy.close(), sockets.map((socket) => socket.destroy())]);
  const upstream = () => connect(Number(new URL(baseUrl).port), "127.0.0.1").on("error", () => {});
  return { address: `127.0.0.1:${proxy.address().port}`, tunnel: (socket) => socket.pipe(upstream()).pipe(socket) };
}

const only = (variable, url) => ({
  HTTP_PROXY: undefined,
  HTTPS_PROXY: undefined,
  ALL_PROXY: undefined,
  [variable]: url,
});

describe("HTTPS", { concurrency: true, skip: Boolean(spawnSync("openssl", ["version"]).error) }, () => {
  const { authority, tls } = issue();
  const slim = { SSL_CERT_FILE: join(folder({ "none.pem": "" }), "none.pem"), SSL_CERT_DIR: scratch() };
  const secure = async (t) => {
    const { calls, options } = await serve(t, "openai", undefined, tls);
    return { calls, model: options.model, env: { PI_MAP_BASE_URL: options.baseUrl } };
  };

  for (const [name, system] of [
    ["with the system's authorities", {}],
    ["on a system with none", slim],
  ]) {
    test(`NODE_EXTRA_CA_CERTS is trusted ${name}`, async (t) => {
      const { model, env } = await secure(t);
      await succeeds(model, { ...env, ...system, NODE_EXTRA_CA_CERTS: authority });
    });

    test(`an unknown authority is refused ${name}, with the remedy`, async (t) => {
      const { calls, model, env } = await secure(t);
      const [code, output] = await run(model, { ...env, ...system, NODE_EXTRA_CA_CERTS: join(scratch(), "gone.pem") });
      assert.match(output, /invalid peer certificate.*name its PEM file in NODE_EXTRA_CA_CERTS/);
      assert.deepEqual([code, calls], [2, []]);
    });
  }

  test("a damaged certificate in the file does not hide a good one", async (t) => {
    const { model, env } = await secure(t);
    const damaged = "# Old root\r\n-----BEGIN CERTIFICATE-----\r\nAAAA\r\n-----END CERTIFICATE-----\r\n";
    const bundle = join(write(scratch(), { "all.pem": damaged + read(authority, "") }), "all.pem");
    await succeeds(model, { ...env, NODE_EXTRA_CA_CERTS: bundle });
  });

  test("HTTPS_PROXY is tunnelled through, with its password", async (t) => {
    const { model, env } = await secure(t);
    const [proxy, asked] = [createHttpServer(), []];
    const { address, tunnel } = await listen(t, proxy, env.PI_MAP_BASE_URL);
    proxy.on("connect", ({ url, headers }, socket) => {
      asked.push(url);
      if (headers["proxy-authorization"] !== `Basic ${btoa("ann:open")}`) return socket.end("HTTP/1.1 407 No\r\n\r\n");
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      tunnel(socket);
    });
    const remote = { PI_MAP_BASE_URL: env.PI_MAP_BASE_URL.replace("127.0.0.1", HOST), NODE_EXTRA_CA_CERTS: authority };
    const [, refused] = await run(model, { ...remote, ...only("HTTPS_PROXY", `http://${address}`) });
    assert.match(refused, /proxy's user and password/);
    assert.deepEqual(asked, [new URL(remote.PI_MAP_BASE_URL).host]);
    await succeeds(model, { ...remote, ...only("HTTPS_PROXY", `http://ann:open@${address}`) });
  });
});

for (const [scheme, host, addressType] of [
  ["socks5h", HOST, 3],
  // We look the name up ourselves here, so the host is an address of this machine.
  ["socks5", "0.0.0.0", 1],
]) {
  test(`ALL_PROXY may be ${scheme}`, async (t) => {
    const { options } = await serve(t, "openai");
    const [proxy, asked] = [createServer(), new Set()];
    const { address, tunnel } = await listen(t, proxy, options.baseUrl);
    proxy.on("connection", async (socket) => {
      await once(socket, "data");
      socket.write(Buffer.from([5, 0]));
      const [request] = await once(socket, "data");
      asked.add(request[3]);
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      tunnel(socket);
    });
    const PI_MAP_BASE_URL = options.baseUrl.replace("127.0.0.1", host);
    await succeeds(options.model, { PI_MAP_BASE_URL, ...only("ALL_PROXY", `${scheme}://${address}`) });
    assert.deepEqual([...asked], [addressType]);
  });
}

test("ANTHROPIC_AUTH_TOKEN is sent as a bearer token, and never printed", async (t) => {
  const echo = { status: 401, error: { message: `Not ${KEY}` } };
  const { calls, options } = await serve(t, "anthropic", () => echo);
  const env = { ANTHROPIC_BASE_URL: options.baseUrl, ANTHROPIC_API_KEY: undefined, ANTHROPIC_AUTH_TOKEN: KEY };
  assert.match((await run(options.model, env))[1], /Not \[redacted\]/);
  assert.deepEqual([calls[0].headers.authorization, calls[0].headers["x-api-key"]], [`Bearer ${KEY}`, undefined]);
});

test("OLLAMA_HOST is read as Ollama reads it", async (t) => {
  const { calls, options } = await serve(t, "ollama");
  const { port } = new URL(options.baseUrl);
  for (const [OLLAMA_HOST, url] of [
    [`127.0.0.1:${port}`, "/v1/chat/completions"],
    [`"0.0.0.0:${port}"`, "/v1/chat/completions"],
    [`http://127.0.0.1:${port}/ollama/`, "/ollama/v1/chat/completions"],
  ]) {
    await succeeds(options.model, { OLLAMA_HOST });
    assert.equal(calls.splice(0)[0].url, url);
  }
});
