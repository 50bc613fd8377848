// @ts-check
// Uses of symbols, as pyright binds them (`npm install -g pyright`). Dependencies that the first `python3` on the
// `PATH` has installed let it resolve more.
// usage: node bench/accuracy/references/python.mjs <repository> <truth.json>

import { indexServedBy, SYMBOL } from "./server.mjs";
import { writeTruth } from "./truth.mjs";

await writeTruth(/\.py$/, (root, files) =>
  indexServedBy(
    {
      command: ["pyright-langserver", "--stdio"],
      isReady: ({ params }) => /^Found \d+ source files?/.test(params?.message ?? ""),
      imports: /^[ \t]*(?:from \S+ )?import (?:\([^)]*\)|(?:.*\\\n)*.*)|^__all__\b[^=\n]*=\s*[[(][^\])]*/gm,
      readsStrings: true,
      describe({ name, kind, selectionRange: { start } }, parents, lines) {
        if (parents.some((parent) => parent.kind !== SYMBOL.class)) return undefined;
        // Python itself calls the special methods, and a name in `__slots__` is declared by a string.
        if (/^__\w+__$/.test(name) || !lines[start.line].startsWith(name, start.character)) return undefined;
        const owner = parents[0]?.name ?? "";
        if (kind === SYMBOL.class) return { kind: "type", owner };
        if (/\bdef $/.test(lines[start.line].slice(0, start.character)))
          return { kind: owner ? "method" : "function", owner };
        return { kind: owner && /[a-z]/.test(name) ? "field" : "constant", owner };
      },
    },
    root,
    files,
  ),
);
