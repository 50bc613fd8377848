// Prints the rows of LETTER_BITS in src/text/redact/look.rs, from the names in the given git checkouts.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const SOURCE = /\.(c|cpp|cs|dart|exs?|go|h|java|js|kt|php|py|rb|rs|swift|tsx?)$/;
const counts = Array.from({ length: 27 }, () => Array(26).fill(1));
for (const root of process.argv.slice(2)) {
  const files = execFileSync("git", ["ls-files", "-z"], { cwd: root, encoding: "utf8", maxBuffer: 1 << 28 });
  const names = new Set();
  for (const file of files.split("\0").filter((name) => SOURCE.test(name)))
    for (const name of readFileSync(join(root, file), "latin1").match(/\b[A-Za-z_]{3,40}\b/g) ?? []) names.add(name);
  for (const word of [...names].join(" ").match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []) {
    let previous = 0;
    for (const byte of Buffer.from(word)) {
      counts[previous][(byte & 31) - 1]++;
      previous = byte & 31;
    }
  }
}
for (const row of counts) {
  const total = row.reduce((sum, count) => sum + count);
  console.log(`b"${row.map((count) => Math.min(9, Math.round(Math.log2(total / count)))).join("")}",`);
}
