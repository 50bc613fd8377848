// The page of `project-map view`, in real Chromium.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { cli, folder, notOnWindows, realEnv, shop, write } from "./support.mjs";
import { init } from "../index.js";

const executablePath =
  realEnv.CHROMIUM_PATH ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => realEnv.PATH.split(delimiter).map((directory) => join(directory, name)))
    .find((file) => existsSync(file));

/** Runs in the page, and keeps each text of the map's latest drawing, with its place. */
function recordWords() {
  const { prototype } = OffscreenCanvasRenderingContext2D;
  const { fillText } = prototype;
  let latest;
  prototype.fillText = function (text, x, y) {
    if (this !== latest) [latest, globalThis.words] = [this, []];
    globalThis.words.push({ text, x, y });
    fillText.call(this, text, x, y);
  };
}

const times = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("");

describe("the page", { skip: !executablePath && !realEnv.CI && "needs Chromium on PATH, or CHROMIUM_PATH" }, () => {
  let browser;
  before(async () => {
    assert.ok(executablePath, "Chromium is missing");
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });
  after(() => browser?.close());

  /** Draws `root` and opens the page. The test fails on any error in it, or any request but for itself. */
  async function open(t, root, { hash = "", ...options } = {}) {
    const url = pathToFileURL(JSON.parse(cli(["view", "-C", root, "--json"]).stdout).file).href;
    const page = await browser.newPage({ viewport: { width: 1200, height: 700 }, reducedMotion: "reduce", ...options });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    t.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    await page.addInitScript(recordWords);
    await page.goto(url + hash);
    return page;
  }

  const title = (page) => page.locator("h1").textContent();
  const place = async (page) => [(await page.locator("#trail button").allTextContents()).join("/"), await title(page)];
  const listed = (page, heading, selector = ".name") =>
    page
      .locator("section", { has: page.getByRole("heading", { name: heading, exact: true }) })
      .locator(selector)
      .allTextContents();

  const words = (page) => page.evaluate(() => globalThis.words);
  const drawn = async (page) => (await words(page)).map(({ text }) => text).join(" ");
  const press = (page, name) => page.locator("#panel").getByRole("button", { name }).first().click();

  /** Where in the window the map has `text`. */
  async function spot(page, text) {
    const [map, word] = [await page.locator("#map").boundingBox(), (await words(page)).find((it) => it.text === text)];
    return [map.x + word.x + 4, map.y + word.y];
  }

  /** The share of the map's pixels in which red, green or blue clearly leads. */
  const shares = (page) =>
    page.locator("#map").evaluate((map) => {
      const { data } = map.getContext("2d").getImageData(0, 0, map.width, map.height);
      const counts = { red: 0, green: 0, blue: 0 };
      for (let at = 0; at < data.length; at += 4) {
        const [red, green, blue, alpha] = data.subarray(at, at + 4);
        if (alpha < 255) continue;
        if (red > green + 90 && red > blue + 90) counts.red += 4 / data.length;
        else if (green > red + 30 && green > blue) counts.green += 4 / data.length;
        else if (blue > red + 55 && blue > green + 15) counts.blue += 4 / data.length;
      }
      return counts;
    });

  test("tells of a directory's role, files, symbols and imports", async (t) => {
    const page = await open(t, folder(shop));
    assert.equal(await page.title(), "shop · project map");
    assert.equal(await page.locator(".about").textContent(), "A small web shop with accounts and a cart.");
    await page.getByRole("button", { name: /^src\/auth\/ / }).click();
    assert.equal(await page.locator(".about").textContent(), "Sign-in, sessions and password reset.");
    assert.deepEqual((await listed(page, "Files")).sort(), ["README.md", "crypto.ts", "tokens.ts"]);
    assert.deepEqual(await listed(page, "Main symbols", ".chip"), ["class TokenStore", "function compare"]);
    assert.deepEqual(await listed(page, "Used by"), ["src/", "tests/"]);
    assert.deepEqual(await listed(page, "Depends on"), []);
    await page.getByRole("button", { name: /^tokens\.ts/ }).click();
    assert.deepEqual(await listed(page, "Depends on"), ["src/auth/crypto.ts"]);
    assert.deepEqual(await listed(page, "Used by"), ["src/index.ts", "tests/tokens.test.ts"]);
  });

  const halves = {
    "package.json": { name: "halves" },
    "lib/deep/big.py": "x = 1\n".repeat(3000),
    "lib/small.py": "x = 1\n".repeat(100),
    "tests/test_a.py": "x = 1\n".repeat(1000),
  };

  test("sizes tiles by lines and colours them by kind, in light and dark", async (t) => {
    for (const [colorScheme, background] of [
      ["light", "rgb(251, 251, 253)"],
      ["dark", "rgb(11, 14, 20)"],
    ]) {
      const page = await open(t, folder(halves), { colorScheme });
      const { blue, green } = await shares(page);
      assert.ok(blue > 0.6 && blue < 0.76 && green > 0.18 && green < 0.25, `${blue} source, ${green} test`);
      const shown = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(await shown(), background);
      await page.getByRole("button", { name: "Dark theme" }).click();
      assert.notEqual(await shown(), background);
    }
  });

  test("zooms by pointer, and Back, the trail and the address lead back", async (t) => {
    const page = await open(t, folder(halves), { reducedMotion: "no-preference" });
    await page.mouse.move(200, 300);
    assert.match(await page.locator("#tip").textContent(), /^lib\/deep\/big\.py.*3,000 lines/);
    await page.mouse.click(200, 300);
    assert.deepEqual(await place(page), ["halves", "big.py"]);
    await page.mouse.dblclick(200, 300);
    assert.deepEqual(await place(page), ["halves/lib/deep", "big.py"]);
    await page.reload();
    assert.deepEqual(await place(page), ["halves/lib/deep", "big.py"]);
    await page.locator("#trail").getByRole("button", { name: "lib" }).click();
    assert.deepEqual(await place(page), ["halves/lib", "lib"]);
    await page.goBack();
    assert.deepEqual(await place(page), ["halves/lib/deep", "big.py"]);
  });

  test("works by keyboard alone", async (t) => {
    const page = await open(t, folder(halves), { hash: "#open=gone&chosen=%" });
    for (const [key, ...expected] of [
      ["ArrowRight", "halves", "lib"],
      ["ArrowRight", "halves", "tests"],
      ["ArrowLeft", "halves", "lib"],
      ["Enter", "halves/lib", "lib"],
      ["ArrowDown", "halves/lib", "deep"],
      ["Escape", "halves", "lib"],
      ["Escape", "halves", "halves"],
    ]) {
      await page.keyboard.press(key);
      assert.deepEqual(await place(page), expected, key);
    }
    await page.keyboard.type("/SMALL\n");
    assert.equal(await title(page), "small.py");
    assert.match(await page.getByRole("status").textContent(), /^lib\/small\.py, 100 lines/);
    assert.equal(await page.evaluate(() => document.activeElement.id), "map");
  });

  test("filters by name, symbol or path, and dims the rest", async (t) => {
    const page = await open(t, folder(shop));
    for (const [query, expected] of [
      ["tokens", ["src/auth/tokens.ts", "tests/tokens.test.ts", "TokenStore"]],
      ["compare", ["compare"]],
      ["cart/", ["src/cart/", "src/cart/total.ts"]],
      ["(nothing", []],
    ]) {
      await page.getByRole("searchbox").fill(query);
      assert.deepEqual(await listed(page, "Matches"), expected);
    }
    assert.equal((await shares(page)).blue, 0);
    await page.keyboard.press("Escape");
    assert.ok((await shares(page)).blue > 0.2);
  });

  test("opens on what the areas are for, however deep they lie and however long the tests are", async (t) => {
    const areas = { billing: "Charges cards and sends invoices.", search: "Finds products by their words." };
    const files = { "package.json": { name: "deep" }, "tests/test_all.py": "x = 1\n".repeat(4000) };
    for (const [name, role] of Object.entries(areas)) {
      files[`src/app/${name}/__init__.py`] = `"""${role}"""\n`;
      files[`src/app/${name}/work.py`] = "x = 1\n".repeat(900);
    }
    const page = await open(t, folder(files));
    assert.equal(await page.locator("h2").first().textContent(), "Areas");
    assert.deepEqual(await listed(page, "Areas"), ["src/app/billing/", "src/app/search/"]);
    assert.deepEqual(await listed(page, "Areas", ".note"), Object.values(areas));
    for (const role of Object.values(areas)) assert.ok((await drawn(page)).includes(role), role);
    const { blue, green } = await shares(page);
    assert.ok(blue > green, `${blue} source, ${green} test`);
    assert.match(await page.locator("#legend").textContent(), /source, enlarged 4×/);
  });

  test("shows a model's text on the map and in the panel, and stripes only the file that outgrew it", async (t) => {
    const root = folder(shop);
    const llm = async ({ items }) => items.map((id) => `${id}: Wraps each <div> & keeps the shop going.`).join("\n");
    const written = "Wraps each <div> & keeps the shop going.";
    await init({ root, llm });
    const clean = await open(t, root);
    assert.deepEqual([await listed(clean, "Dirty"), (await shares(clean)).red], [[], 0]);
    write(root, { "src/cart/total.ts": `${shop["src/cart/total.ts"]}export function discount() {}\n` });
    const page = await open(t, root);
    assert.equal(await page.locator(".about").textContent(), written);
    assert.deepEqual(new Set(await listed(page, "Areas", ".note")), new Set([written]));
    assert.ok((await drawn(page)).includes(written));
    assert.deepEqual(await listed(page, "Dirty"), ["src/cart/total.ts"]);
    assert.ok((await listed(page, "Maps out of date")).includes("src/cart/"));
    for (const [directory, file, isDirty] of [
      ["src/cart", "total.ts", true],
      ["src/auth", "tokens.ts", false],
    ]) {
      await page.goto(page.url().replace(/#.*|$/, `#open=${directory}`));
      assert.equal((await shares(page)).red > 0.001, isDirty, directory);
      await press(page, file);
      assert.equal(await page.locator(".about").textContent(), written);
      assert.equal(await page.getByText("the model's text predates").count(), Number(isDirty));
    }
  });

  test("Back undoes each choice, but a run of arrow keys or a double click at once", async (t) => {
    const page = await open(t, folder(shop), { hash: "#chosen=src/auth/tokens.ts" });
    await press(page, "src/auth/crypto.ts");
    assert.equal(await title(page), "crypto.ts");
    for (const key of ["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"]) await page.keyboard.press(key);
    await page.goBack();
    assert.equal(await title(page), "crypto.ts");
    await page.mouse.dblclick(...(await spot(page, "cart")));
    assert.deepEqual(await place(page), ["shop/src/cart", "cart"]);
    await page.goBack();
    assert.deepEqual(await place(page), ["shop", "crypto.ts"]);
    await page.goBack();
    assert.equal(await title(page), "tokens.ts");
  });

  test("finds and lists every top-level symbol, and puts a definition before files of its name", async (t) => {
    const page = await open(
      t,
      folder({
        "app/models.py": `${times(50, (at) => `class Model${at}:\n    pass\n`)}class Invoice:\n    pass\n`,
        "app/invoice.py": "x = 1\n".repeat(200),
        "app/migrations/0002_invoice.py": "class InvoiceMigration:\n    pass\n",
      }),
    );
    await page.keyboard.type("/Invoice\n");
    assert.deepEqual([await page.locator(".above").textContent(), await title(page)], ["app/models.py", "Invoice"]);
    await page.keyboard.press("Escape");
    await press(page, "39 more");
    assert.equal((await listed(page, "Symbols", ".chip")).length, 51);
    await page.keyboard.type("/invoice\n");
    assert.equal(await title(page), "invoice.py");
  });

  test("says so where a page has no room for every symbol", async (t) => {
    const table = (name) => times(16_000, (at) => `def ${name}${at}(): pass\n`);
    const files = {
      "tests/test_a.py": table("a"),
      "tests/test_b.py": table("b"),
      "tests/test_c.py": "def c(): pass\n",
    };
    const page = await open(t, folder(files), { hash: "#chosen=tests/test_a.py" });
    assert.match(await page.locator("#panel").textContent(), /1,001 more did not fit/);
    await page.getByRole("searchbox").fill("a15999");
    assert.match(await page.locator("#panel").textContent(), /No name matches\.2,002 symbols .* did not fit/);
  });

  test("a small directory's label stands for that directory", async (t) => {
    const files = { "package.json": { name: "tags" }, "big.py": "x = 1\n".repeat(16_000) };
    for (const name of "abcdefghijkl") files[`tests/${name}/test_it.py`] = "x = 1\n".repeat(300);
    const page = await open(t, folder(files));
    const [x, y] = await spot(page, "e");
    await page.mouse.click(x + 25, y);
    assert.equal(await title(page), "test_it.py", "the label lies over the file");
    await page.mouse.click(x, y);
    assert.deepEqual(await place(page), ["tags", "e"]);
    await page.mouse.dblclick(x, y);
    assert.deepEqual(await place(page), ["tags/tests/e", "e"]);
  });

  test("in a narrow window, keeps the heading and the whole trail in sight", async (t) => {
    const path = "services/notifications/providers/transactional/templates";
    const files = { "package.json": { name: "narrow" } };
    for (const [depth] of path.split("/").entries()) files[`${path.split("/", depth + 1).join("/")}/a.py`] = "x = 1\n";
    for (const name of "abcdefg") {
      for (const file of "abcdefg") files[`${path}/${name}/${file}.py`] = `def ${name}${file}(): pass\n`;
    }
    const page = await open(t, folder(files), { hash: `#open=${path}` });
    await page.setViewportSize({ width: 420, height: 600 });
    const areInSight = (selector) =>
      page.locator(selector).evaluateAll((all) =>
        all.map((one) => {
          const { left, right, top, height } = one.getBoundingClientRect();
          return [left + 2, right - 2].every((x) => document.elementFromPoint(x, top + height / 2) === one);
        }),
      );
    assert.deepEqual(await areInSight("#trail button"), Array(6).fill(true));
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    assert.deepEqual(await areInSight("#trail button"), Array(6).fill(false));
    await press(page, /^g\//);
    assert.deepEqual([await title(page), await areInSight("h1"), await areInSight("#map")], ["g", [true], [true]]);
  });

  const barrel = {
    "lib/index.ts": 'export { price } from "./price";\n',
    "lib/price.ts": "/** What one item costs. */\nexport function price(item: string) {}\nexport function idle() {}\n",
    "app/cart.ts": `import { price as cost } from "../lib";
export class Cart {
  total() {
    return cost("a");
  }
}
`,
    "app/other.ts": "function price() {}\nprice();\n",
    "tests/price.test.ts": `import { price } from "../lib/price";\n${'price("a");\n'.repeat(40)}`,
  };

  test("marks what is reached only through a re-export", async (t) => {
    const page = await open(t, folder(barrel), { hash: "#chosen=app/cart.ts" });
    assert.deepEqual(await listed(page, "Depends on", ".row"), ["lib/index.ts", "lib/price.tsindirect"]);
    await press(page, "lib/price.ts");
    assert.deepEqual(await listed(page, "Used by", ".row"), [
      "lib/index.ts",
      "app/cart.tsindirect",
      "tests/price.test.ts",
    ]);
    await page.mouse.move(...(await spot(page, "price.ts")));
    assert.match(await page.locator("#tip").textContent(), /imported by 2 · used indirectly by 1/);
    await press(page, /^lib\/$/);
    assert.deepEqual(await listed(page, "Used by", ".row"), ["app/1 import, 1 indirect", "tests/1 import"]);
  });

  test("a chosen symbol shows its uses, and each leads to the symbol around it", async (t) => {
    const page = await open(t, folder(barrel), { hash: "#open=lib&chosen=lib/price.ts" });
    await press(page, "function price");
    await page.reload();
    assert.equal(await page.locator("#trail button").count(), 1, "zoomed out to the users");
    assert.equal(await page.locator(".about").textContent(), "What one item costs.");
    assert.equal(await page.locator(".facts").textContent(), "function · line 2 · 41 uses in 2 files");
    assert.deepEqual(await listed(page, "Used in", ".row"), ["app/cart.ts1 use", "tests/price.test.ts12 of 40 uses"]);
    assert.deepEqual((await listed(page, "Used in", ".place")).slice(0, 2), ["4Cart.total", "2top level"]);
    await press(page, "Cart.total");
    assert.equal(await title(page), "Cart");
    await page.keyboard.type("/idle\n");
    assert.match(await page.locator(".facts").textContent(), /no use found/);
  });

  test("counts a symbol as a type or a value too, but not a local of its name or a comment", async (t) => {
    const page = await open(
      t,
      folder({
        "shop/errors.py": "class Refused(Exception):\n    pass\n",
        "shop/pay.py": `from shop.errors import Refused
def pay():
    try:
        pass  # Refused
    except Refused:
        pass
def explain(error: Refused): pass
def shadow(Refused):
    return Refused()
RETRIED = [Refused]
`,
      }),
      { hash: "#chosen=shop/errors.py&symbol=Refused" },
    );
    assert.deepEqual(await listed(page, "Used in", ".place"), ["5pay", "7explain", "10RETRIED"]);
  });

  test("says so where there is too much code to search it all for uses", async (t) => {
    const files = { "app/pay.py": "def pay(): pass\n", "app/till.py": "from app.pay import pay\npay()\n" };
    const long = `from app.pay import pay\npay()\n${`# ${"note ".repeat(19)}.\n`.repeat(39_000)}`;
    for (const name of "abcdefghi") files[`__tests__/test_${name}.py`] = long;
    const page = await open(t, folder(files), { hash: "#chosen=app/pay.py&symbol=pay" });
    assert.match(
      await page.locator("#panel").textContent(),
      /9 uses in 9 files.*not searched.*: 1 file\..*app\/till\.py/,
    );
  });

  test("an address leads as near as it can, and says what is gone", async (t) => {
    const page = await open(t, folder(shop));
    for (const [hash, where, missing] of [
      ["open=src/auth/", ["shop/src/auth", "auth"]],
      ["open=src/cart/total.ts", ["shop/src/cart", "total.ts"]],
      ["open=tests&chosen=src/index.ts", ["shop", "index.ts"]],
      ["open=src&chosen=src/auth/old.ts", ["shop/src", "auth"], "src/auth/old.ts"],
      ["open=src/old", ["shop/src", "src"], "src/old"],
      ["chosen=src/index.ts&symbol=stop", ["shop", "index.ts"], "stop in src/index.ts"],
    ]) {
      await page.goto(page.url().replace(/#.*|$/, `#${hash}`));
      assert.deepEqual(await place(page), where, hash);
      const notices = missing ? [`This picture has no ${missing}. It may have been moved or removed.`] : [];
      assert.deepEqual(await page.getByRole("alert").allTextContents(), notices);
    }
  });

  test("Up leads from the first match to the filter, and Back clears it", async (t) => {
    const page = await open(t, folder(shop), { hash: "#open=src" });
    await page.keyboard.type("/tok");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowUp");
    await page.keyboard.type("ens");
    assert.equal(await page.getByRole("searchbox").inputValue(), "tokens");
    await page.goBack();
    assert.deepEqual([await page.getByRole("searchbox").inputValue(), await listed(page, "Matches")], ["", []]);
    assert.deepEqual(await place(page), ["shop/src", "src"]);
  });

  test("keeps a chosen theme, until it is switched back to the system's", async (t) => {
    const page = await open(t, folder(shop), { colorScheme: "light" });
    const theme = () => page.locator("html").getAttribute("data-theme");
    await page.getByRole("button", { name: "Dark theme" }).click();
    await page.reload();
    assert.equal(await theme(), "dark");
    await page.getByRole("button", { name: "Dark theme" }).click();
    await page.emulateMedia({ colorScheme: "dark" });
    await page.reload();
    assert.equal(await theme(), "dark");
  });

  test("shows none of the escapes that pairs need", async (t) => {
    const files = {
      "package.json": { name: "marks", description: "Renders a <canvas> from any list." },
      "c#/main.py": 'if __name__ == "__main__":\n    pass\n',
    };
    const text = await (await open(t, folder(files))).locator("#panel").textContent();
    assert.match(text, /Renders a <canvas> from.*entry points: c#\/main\.py/);
    assert.doesNotMatch(text, /&lt;|\\u0023/);
  });

  test("shows repository text as text", notOnWindows("no file can have this name"), async (t) => {
    const name = "<img src=x onerror=alert(1)> {data} $& \u2028<!--<script>";
    const role = "Ends with </script><script>alert(2)</script> and `<b>bold</b>`.";
    const page = await open(
      t,
      folder({ [`${name}/README.md`]: `${role}\n`, [`${name}/__proto__`]: "", [`${name}/a.py`]: `"""${role}"""\n` }),
    );
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.mouse.move(200, 300);
    await page.reload();
    assert.equal((await title(page)).replace("\ufffd", "\u2028"), name);
    assert.match(await page.locator("#panel").textContent(), /Ends with.*alert\(2\)/);
    assert.deepEqual([await page.locator("script").count(), await page.locator("img, b").count()], [2, 0]);
    assert.match(
      await page.locator("meta[http-equiv]").getAttribute("content"),
      /^default-src 'none'; script-src 'sha256-[^ ]+';/,
    );
  });
});
