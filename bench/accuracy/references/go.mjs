// @ts-check
// Uses of symbols, as `go/types` binds them. Needs a Go as new as the module's. Only vendored dependencies are read.
// usage: node bench/accuracy/references/go.mjs <repository> <truth.json>

import { fileURLToPath } from "node:url";

import { indexPrintedBy, writeTruth } from "./truth.mjs";

const ORACLE = ["go", "run", fileURLToPath(new URL("go.go", import.meta.url))];

await writeTruth(/\.go$/, async (root, files) => indexPrintedBy(ORACLE, root, files));
