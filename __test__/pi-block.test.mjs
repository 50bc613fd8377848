// What the real Pi sends to the model: hints, the block, notes and reminders.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import api from "../index.js";
import {
  HINT,
  NOTE,
  REMINDER,
  blockOf,
  call,
  checkCached,
  count,
  mappedShop,
  startPi,
  textOf,
  timeout,
  unmappedShop,
} from "./pi-support.mjs";
import { artifacts, indexOf, manyFiles, mapOf, remove, tree, write } from "./support.mjs";

const readReadme = (more) => call("read", { path: "README.md" }, more);
const addExport = (name) =>
  call("edit", {
    path: "src/cart/total.ts",
    edits: [{ oldText: "export function total", newText: `export function ${name}() {}\nexport function total` }],
  });

for (const mode of ["strong", "strict"]) {
  describe(`${mode} mode`, { timeout }, () => {
    // Whole pairs, so that a change to any of them shows in the block and its notes.
    const config = { promptInjectionMode: mode, contextExpansion: "pairs", promptContext: false };

    test("every request holds one block, and the prefix lasts until a compaction", async (t) => {
      const root = await mappedShop(config);
      let pi = await startPi(t, root);
      const { provider } = pi;

      const [first] = await pi.prompt("hello", readReadme());
      assert.ok(blockOf(first).includes(indexOf(root, "src/auth")));
      assert.match(blockOf(first), /keeps itself up to date/);
      assert.doesNotMatch(JSON.stringify(first.messages), /project_map_patch|project-map patch/);
      assert.equal(textOf(first.messages.at(-1)), "hello");
      assert.equal(
        pi.status,
        `map: fresh · ${(Math.ceil(blockOf(first).length / 4) / 1000).toFixed(1)}k tokens${mode === "strict" ? " · strict" : ""}`,
      );

      const [, afterEdit] = await pi.prompt("second", addExport("discount"), call("project_map_validate"));
      await pi.prompt("a retry", { status: 500, error: "try again" });
      await pi.command("/again");
      await pi.prompt("after a reload");
      await pi.quit();
      write(root, { "src/cart/tax.ts": "export function addTax() {}\n" });
      pi = await startPi(t, root, { provider, args: ["-c"] });
      await pi.refreshed();
      const [resumed] = await pi.prompt("after a resume");
      checkCached(provider.requests);
      assert.doesNotMatch(blockOf(afterEdit), /discount/);
      assert.equal(count(resumed, NOTE), 2);
      assert.match(textOf(resumed.messages.at(-1)), /tax\.ts/);

      await pi.command("/back-to second");
      const [moved] = await pi.prompt("another branch");
      checkCached([first, moved]);
      assert.match(textOf(moved.messages.at(-1)), /discount/, "the notes went with the old branch");

      await pi.command("/back-to hello");
      const [anew] = await pi.prompt("from the start");
      checkCached([anew]);
      assert.match(blockOf(anew), /discount/);

      const [before, ...after] = await pi.prompt(
        "fill the window",
        { ...addExport("refund"), promptTokens: 195_000 },
        readReadme(),
      );
      assert.equal(count(after[0], "What happened so far."), 1);
      checkCached([anew, before]);
      checkCached([...after, ...(await pi.prompt("and on"))]);
      assert.match(blockOf(after[0]), /refund/);

      const overflow = { status: 400, error: "This model's maximum context length is 200000 tokens" };
      checkCached([...(await pi.prompt("overflow", overflow)).slice(1), ...(await pi.prompt("and on"))]);
      await pi.rpc({ type: "compact" });
      checkCached(await pi.prompt("after /compact", readReadme()));
      checkCached(provider.compactions.slice(0, 1), 0);
      assert.deepEqual(await pi.messages("hint"), []);
    });

    test("an init in mid-run appends the block, which then keeps its place", async (t) => {
      const pi = await startPi(t, unmappedShop(config));
      pi.answers = ["Yes", "No"];
      const [first, second] = await pi.prompt("hello", call("project_map_init"), readReadme());
      assert.equal(count(first, HINT), 1);
      assert.equal(textOf(second.messages.at(-1)), blockOf(second));
      await pi.command("/again");
      await pi.prompt("more");
      checkCached(pi.provider.requests, [0, 1, 1, 1]);

      const [, ...compacted] = await pi.prompt("fill the window", readReadme({ promptTokens: 195_000 }), readReadme());
      checkCached(compacted);
      assert.equal(textOf(compacted[0].messages[1]), blockOf(compacted[0]));
    });

    test("extensions that replace the system prompt, before ours or after, displace nothing", async (t) => {
      const replacing = (word) =>
        `export default (pi) => pi.on("before_agent_start", ({ prompt }) => prompt.includes("${word}") ? { systemPrompt: "${word}" } : undefined);`;
      const pi = await startPi(t, await mappedShop(config), { before: replacing("early"), after: replacing("late") });
      for (const word of ["early", "late"]) {
        const requests = [...(await pi.prompt(word, addExport(word))), ...(await pi.prompt(word))];
        assert.equal(textOf(requests[0].messages[0]), word);
        checkCached(requests);
      }
    });

    test("a reminder goes before edits and architecture, once a prompt, and a note follows a change", async (t) => {
      const root = await mappedShop(config);
      const pi = await startPi(t, root);
      let reminders = 0;
      async function check(added, prompt, ...replies) {
        const last = (await pi.prompt(prompt, ...replies)).at(-1);
        assert.equal(count(last, REMINDER), (reminders += added), prompt);
        return last;
      }
      await check(0, "what is in the README?", readReadme());
      await check(1, "Explain the architecture");
      await check(1, "fix the total", addExport("first"), addExport("second"));
      await check(1, "make it so", addExport("third"), addExport("fourth"));
      for (const { content, display } of await pi.messages("reminder")) assert.ok(!content.includes("\n") && !display);

      await pi.refreshed();
      const notes = count(await check(0, "thanks"), NOTE);
      const sameOutline = call("edit", {
        path: "src/cart/total.ts",
        edits: [{ oldText: "prices.length", newText: "prices.length + 0" }],
      });
      await check(1, "go on", sameOutline);
      await pi.refreshed();
      assert.equal(count(await check(0, "thanks"), NOTE), notes);

      write(root, { "README.md": "# Shop\n\nSells teapots to wholesalers.\n" });
      await api.patch({ root, files: ["README.md"] });
      assert.match(
        textOf((await check(0, "and now?")).messages.at(-1)),
        /^Project map update.*\.pi-map\.index\.md.*Sells teapots/s,
      );

      write(
        root,
        manyFiles(60, (n) => [`src/cart/rule${n}.ts`, `export function applyRule${n}() {}\n`]),
      );
      await api.patch({ root, files: ["src/cart"] });
      assert.match(textOf((await check(0, "and now?")).messages.at(-1)), /rule0\.ts.*read those files/s);
      remove(root, "tests");
      await api.patch({ root, files: ["tests"] });
      assert.match(
        textOf((await check(0, "and now?")).messages.at(-1)),
        /tests\/\.pi-map\.md \(removed\).*gone: tests\//s,
      );
      const all = await pi.messages("note");
      assert.ok(all.every(({ content, display }) => content.length <= 800 && !display));
      assert.match(all[0].content, /total\.ts: .*\+\w+:first\(\)/);
      checkCached(pi.provider.requests);
    });
  });
}

test("before init, each mode but off gives one visible hint, which returns once it is lost", { timeout }, async (t) => {
  const root = unmappedShop();
  const untouched = tree(root);
  const pi = await startPi(t, root);
  for (const mode of ["off", "advisory", "strong", "strict"]) {
    await pi.rpc({ type: "new_session" });
    await pi.command(`/project-map mode ${mode}`);
    const hints = mode === "off" ? 0 : 1;
    const requests = [...(await pi.prompt("hello", call("bash", { command: "true" }))), ...(await pi.prompt("again"))];
    checkCached(requests, 0);
    await pi.command("/back-to hello");
    requests.push(...(await pi.prompt("moved")), ...(await pi.prompt("more")));
    await pi.rpc({ type: "compact" });
    requests.push(...(await pi.prompt("compacted")));
    assert.deepEqual(
      requests.map((request) => count(request, HINT)),
      requests.map(() => hints),
      mode,
    );
    assert.deepEqual(
      (await pi.messages("hint")).map(({ display }) => display),
      hints ? [true] : [],
    );
  }
  await pi.quit();
  assert.deepEqual(tree(root), untouched);
});

test("off adds nothing and advisory only hints, but both keep the maps true", { timeout }, async (t) => {
  const root = await mappedShop({ promptInjectionMode: "off" });
  const pi = await startPi(t, root);
  const off = await pi.prompt("refactor the architecture", addExport("discount"));
  checkCached(off, 0);
  assert.deepEqual(
    off[1].messages.slice(1).map(({ role }) => role),
    ["user", "assistant", "tool"],
  );
  await pi.refreshed();
  assert.match(mapOf(root, "src/cart"), /discount/);

  await pi.command("/project-map mode advisory");
  const advisory = [
    ...(await pi.prompt("refactor the architecture", addExport("refund"))),
    ...(await pi.prompt("more")),
  ];
  checkCached([...off, ...advisory], 0);
  assert.deepEqual([count(advisory.at(-1), "This project is mapped"), count(advisory.at(-1), "Project map ")], [1, 0]);
  await pi.refreshed();
  assert.match(mapOf(root, "src/cart"), /refund/);

  await pi.command("/project-map clean");
  assert.deepEqual(artifacts(root), {});
  assert.equal(count((await pi.prompt("and now?"))[0], HINT), 1);
  assert.equal((await pi.messages("hint")).length, 1, "news of the maps is a note, not a second hint");
});

test("a change of mode or model makes a new block, and one of budget waits for that", { timeout }, async (t) => {
  const root = await mappedShop({ contextExpansion: "pairs" });
  const pi = await startPi(t, join(root, "src/auth"));
  const [whole] = await pi.prompt("hello");
  assert.ok(blockOf(whole).includes(`Paths are from the project root, ${root}.`));
  assert.match(blockOf(whole), /dir: src\/cart/);

  assert.match(await pi.command("/project-map budget 1%"), /spare the prompt cache/);
  checkCached([whole, ...(await pi.prompt("same"))]);
  await pi.rpc({ type: "set_model", provider: "mock", modelId: "other" });
  const smaller = await pi.prompt("smaller", call("read", { path: "crypto.ts" }));
  checkCached(smaller);
  assert.doesNotMatch(blockOf(smaller[0]), /dir: src/);
  assert.match(await pi.command("/project-map"), /tokens of 500 \(a share of the context window\)/);

  await pi.command("/project-map mode off");
  checkCached(await pi.prompt("none"), 0);
  await pi.command("/again");
  checkCached(await pi.prompt("still none"), 0);
  await pi.rpc({ type: "new_session" });
  checkCached(await pi.prompt("a session's mode ends with it"));

  assert.match(await pi.command("/project-map mode loud"), /must be one of/);
  await pi.command("/project-map mode off --user");
  await pi.rpc({ type: "new_session" });
  checkCached(await pi.prompt("the user's mode lasts"), 0);
});

test("a block that the first release saved gives way to a new one on a resume", { timeout }, async (t) => {
  const root = await mappedShop();
  let pi = await startPi(t, root);
  await pi.prompt("hello");
  const { sessionFile } = await pi.rpc({ type: "get_state" });
  await pi.quit();
  const entries = fs
    .readFileSync(sessionFile, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const saved = entries.find(({ customType }) => customType === "pi-project-map-block");
  const { pages, expansion, ...firstRelease } = saved.data;
  assert.ok(pages.length > 0 && expansion);
  saved.data = firstRelease;
  fs.writeFileSync(sessionFile, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));

  write(root, { "teapots.ts": "export function brew() {}\n" });
  pi = await startPi(t, root, { provider: pi.provider, args: ["-c"] });
  const requests = [...(await pi.prompt("after the upgrade")), ...(await pi.prompt("and on"))];
  checkCached(requests);
  assert.match(blockOf(requests[0]), /teapots\.ts/);
  assert.deepEqual([count(requests[1], NOTE), pi.warnings], [0, []]);
});
