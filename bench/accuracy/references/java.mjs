// @ts-check
// Uses of symbols, as javac binds them. Needs JDK 17 or later. Dependencies on `CLASSPATH` let it resolve more.
// usage: node bench/accuracy/references/java.mjs <repository> <truth.json>

import { fileURLToPath } from "node:url";

import { indexPrintedBy, writeTruth } from "./truth.mjs";

const ORACLE = ["java", fileURLToPath(new URL("References.java", import.meta.url))];

await writeTruth(/(?<!module-info)\.java$/, async (root, files) => indexPrintedBy(ORACLE, root, files));
