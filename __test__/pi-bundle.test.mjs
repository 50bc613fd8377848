// The bundle that the real Pi sends with a task, unasked.
import assert from "node:assert/strict";
import { test } from "node:test";
import { call, checkCached, count, mappedShop, startPi, textOf, timeout, unmappedShop } from "./pi-support.mjs";

const BUNDLE = "# Context bundle";
const TOKEN_TASK = "The token store accepts an expired reset token when it checks it. Why?";
const CART_TASK = "The cart total counts the prices, where it should add them up.";
const INVOICE_TASK = "The invoice number loses the leading zeros of its serial after the fiscal year changes.";
const INVOICE =
  "export function invoiceNumber(fiscalYear: string, serial: number) {\n  return fiscalYear + serial;\n}\n";

const bundleOf = (request) => request.messages.map(textOf).findLast((text) => text.startsWith(BUNDLE));

for (const promptInjectionMode of ["strong", "strict"]) {
  test(`a task gets its source once, and the prefix lasts: ${promptInjectionMode}`, { timeout }, async (t) => {
    const root = await mappedShop({ promptInjectionMode }, { "src/invoice.ts": INVOICE });
    let pi = await startPi(t, root);
    const { provider } = pi;
    const [first] = await pi.prompt(TOKEN_TASK);
    assert.match(bundleOf(first), /^8 +return compare\(token, "x"\);$/m);
    const [{ display, details }] = await pi.messages("bundle");
    assert.ok(display);
    assert.match(details.summary, /^src\/auth\/tokens\.ts:6 TokenStore\.check\n/);

    for (const prompt of [
      "yes",
      "go on",
      "commit this",
      "danke, weiter so",
      "好的，继续",
      "now check the token first",
    ]) {
      assert.equal(count((await pi.prompt(prompt))[0], BUNDLE), 1, prompt);
    }
    await pi.quit();
    pi = await startPi(t, root, { provider, args: ["-c"] });
    const [second] = await pi.prompt(INVOICE_TASK);
    assert.match(bundleOf(second), /return fiscalYear \+ serial/);
    assert.equal(count(second, "export const start"), 1);
    checkCached(provider.requests);
  });
}

test("lines that the agent has read are not sent, until they change or are compacted away", { timeout }, async (t) => {
  const pi = await startPi(t, await mappedShop());
  await pi.prompt("hello", call("read", { path: "src/cart/total.ts" }));
  assert.equal(count((await pi.prompt(CART_TASK))[0], "return prices.length"), 1);
  await pi.prompt("thanks");
  await pi.rpc({ type: "compact" });
  assert.match(bundleOf((await pi.prompt(CART_TASK))[0]), /return prices\.length/);
});

test("there is none unless the project is mapped, the mode preloads and the user allows it", { timeout }, async (t) => {
  const roots = [
    unmappedShop(),
    await mappedShop({ promptInjectionMode: "advisory" }),
    await mappedShop({ promptContext: false }),
  ];
  for (const root of roots) assert.equal(count((await (await startPi(t, root)).prompt(TOKEN_TASK))[0], BUNDLE), 0);

  const pi = await startPi(t, await mappedShop());
  await pi.command("/project-map bundles off");
  assert.equal(count((await pi.prompt(TOKEN_TASK))[0], BUNDLE), 0);
  await pi.command("/project-map bundles on");
  assert.equal(count((await pi.prompt(CART_TASK))[0], BUNDLE), 1);
});

test("a bundle that is not ready in time is left out", { timeout }, async (t) => {
  const pi = await startPi(t, await mappedShop(), { env: { PI_MAP_PROMPT_CONTEXT_WAIT_MS: "0" } });
  await pi.prompt(TOKEN_TASK);
  assert.equal(count((await pi.prompt("go on"))[0], BUNDLE), 0);
});
