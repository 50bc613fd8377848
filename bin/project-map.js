#!/usr/bin/env node
"use strict";

try {
  require("../lib/executable.js").runExecutable(process.argv.slice(2));
} catch (/** @type {any} */ error) {
  console.error(`error: ${error.message}`);
  process.exit(2);
}
