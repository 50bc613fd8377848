#!/usr/bin/env node
"use strict";

try {
  require("../lib/executable.js").runExecutable(process.argv.slice(2));
} catch (/** @type {any} */ error) {
  console.error(`error: ${error.message}`);
  // To an agent, a hook that fails is one that refuses the prompt.
  const command = process.argv.slice(2).find((word, at, words) => !word.startsWith("-") && words[at - 1] !== "-C");
  process.exit(command === "hook" ? 0 : 2);
}
