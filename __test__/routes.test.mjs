// Routes in outlines, maps and bundles.
import assert from "node:assert/strict";
import { test } from "node:test";
import { init, patch, retrieve, validate } from "../index.js";
import { cli, mapOf, repository, section, write } from "./support.mjs";

const handler = (name) => `router.post("${name}", async (ctx) => {\n  ctx.body = await run(ctx);\n});\n`;
const project = {
  "api/notes.js": ["notes.list", "notes.update", "notes.remove"].map(handler).join(""),
  "api/errorHandler.js": "/** Handles an API error when notes update. */\nexport function apiErrorHandler() {}\n",
  "api/tags.js": 'router.get("/", list);\nrouter.get("/:id", show);\nrouter.delete("/:id", remove);\n',
  "api/users.js": 'router.get("/", list);\nrouter.delete("/:id", remove);\n',
  "web/foods.py":
    '@api.put("/foods/merge")\ndef merge_foods():\n    put(foods)\n\n@api.put("/foods/{id}")\ndef save():\n    pass\n',
  "web/urls.py": "urlpatterns = [path('pets/<int:pk>/', views.pet), path('a; b | c/<script>', views.odd)]\n",
};

test("an outline lists routes with their lines", () => {
  const { stdout } = cli(["-C", repository(project), "outline", "api/notes.js"]);
  assert.match(stdout, /^4 route:POST notes\.update.*call.*run/m);
});

test("a map lists a file's first routes, and stays valid as they change", async () => {
  const many = (count) => Array.from({ length: count }, (_, at) => `app.get("/r${at}", h${at});\n`).join("");
  const root = repository({ ...project, "web/many.js": many(200) });
  await init({ root });
  const map = mapOf(root, "web");
  assert.match(map, /route:GET \/r19 → h19; route:and 180 more/);
  assert.match(map, /route:ANY \/pets\/<int:pk>\/ → views\.pet/);
  assert.doesNotMatch(map, /<script>/);
  assert.equal((await validate({ root })).ok, true);

  write(root, { "web/many.js": many(2) });
  assert.equal((await validate({ root })).ok, false);
  await patch({ root, files: ["web/many.js"] });
  assert.match(mapOf(root, "web"), /route:GET \/r1 → h1$/m);
  assert.equal((await validate({ root })).ok, true);
});

test("a request leads to the route that serves it", async () => {
  const root = repository(project);
  for (const [query, place] of [
    ["POST /api/notes.update handler", /api\/notes\.js:4\b/],
    ["Why does DELETE https://example.com/api/tags/42?force=1 fail?", /api\/tags\.js:3\b/],
    ["PUT /foods/42 returns 500", /web\/foods\.py:6\b/],
    ["/pets/7/", /web\/urls\.py:1\b/],
  ]) {
    const { markdown } = await retrieve({ root, query });
    assert.match(String(section(markdown, "relevant symbols")).trim().split("\n")[0], place, markdown);
  }
});
