// @ts-check
// Uses of symbols, as rust-analyzer binds them. Needs the standard library's source, and runs `cargo metadata`. Build
// scripts and procedural macros are not run.
// usage: node bench/accuracy/references/rust.mjs <repository> <truth.json>

import { indexServedBy, SYMBOL } from "./server.mjs";
import { writeTruth } from "./truth.mjs";

const KIND_OF = {
  [SYMBOL.function]: "function",
  [SYMBOL.method]: "method",
  [SYMBOL.struct]: "type",
  [SYMBOL.enum]: "type",
  [SYMBOL.interface]: "type",
  [SYMBOL.typeParameter]: "type",
  [SYMBOL.field]: "field",
  [SYMBOL.constant]: "constant",
  [SYMBOL.enumMember]: "constant",
};

await writeTruth(/\.rs$/, (root, files) =>
  indexServedBy(
    {
      command: ["rust-analyzer"],
      settings: {
        cargo: { buildScripts: { enable: false } },
        procMacro: { enable: false },
        cachePriming: { enable: false },
        checkOnSave: false,
      },
      isReady({ method, params }) {
        if (method !== "experimental/serverStatus" || !params.quiescent) return false;
        if (params.message) console.error(params.message);
        return true;
      },
      imports: /^[ \t]*(?:pub(?:\([^)]*\))? )?use [^;]*/gm,
      readsStrings: false,
      // A file that no crate includes has no parent module, and one outside the workspace is an error.
      covers: async (request, uri) => {
        const position = { line: 0, character: 0 };
        const parents = request("experimental/parentModule", { textDocument: { uri }, position });
        return (await parents.catch(() => null))?.length > 0;
      },
      describe({ name, kind, selectionRange: { start } }, parents, lines) {
        const isInside = parents.some(
          (it) => [SYMBOL.function, SYMBOL.method].includes(it.kind) || /^tests?$/.test(it.name),
        );
        // The outline calls a macro a function.
        if (isInside || !KIND_OF[kind] || !/^\w+$/.test(name) || lines[start.line].includes("macro_rules!"))
          return undefined;
        const holder = parents[0]?.kind === SYMBOL.module ? undefined : parents[0];
        const owner = holder?.name.replace(/<.*?>+(?= |$)/g, "").match(/\w+(?=\W*$)/)?.[0] ?? "";
        return { kind: owner && kind === SYMBOL.function ? "method" : KIND_OF[kind], owner };
      },
    },
    root,
    files,
  ),
);
