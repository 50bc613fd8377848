// Whole pairs of small projects, so that a change of wording or ranking shows as a diff.
// To accept one: UPDATE_GENERATED=1 npm test -- snapshots
import assert from "node:assert/strict";
import { test } from "node:test";
import { init } from "../index.js";
import { artifacts, packageRoot, read, repository, shop, write } from "./support.mjs";

const library = {
  "README.md": "# Lending\n\nTracks who has borrowed which book, and when it is due.\n",
  "pyproject.toml":
    '[project]\nname = "lending"\nversion = "1"\ndescription = "Loans and fines for a library."\n[project.scripts]\nlending = "lending.cli:main"\n',
  "lending/__init__.py": '"""Loans, fines and their command line."""\nfrom .loans import Loan\n',
  "lending/cli.py": "from .loans import overdue\n\n\ndef main() -> None:\n    print(overdue([]))\n",
  "lending/loans.py": `"""Loans and their due dates."""
from .fines.rates import daily_rate

GRACE_DAYS = 3


class Loan:
    """One book in one reader's hands."""

    def fine(self, days: int) -> int:
        if days < 0:
            raise ValueError(days)
        return daily_rate(days - GRACE_DAYS)


def overdue(loans: list[Loan]) -> list[Loan]:
    return [loan for loan in loans if loan.fine(1)]
`,
  "lending/fines/__init__.py": "",
  "lending/fines/rates.py": 'def daily_rate(days: int) -> int:\n    """The fine in cents."""\n    return days * 10\n',
  "lending/migrations/0001_initial.py": "def upgrade():\n    pass\n",
  "docs/fines.md": "# Fines\n\nHow a fine is worked out.\n",
  "tests/test_loans.py": "from lending import Loan\n\n\ndef test_fine():\n    assert Loan().fine(4) == 10\n",
};

const service = {
  "go.mod": "module example.com/relay\n\ngo 1.22\n",
  Makefile: "build:\n\tgo build ./...\n\ntest:\n\tgo test ./...\n",
  "cmd/relay/main.go":
    'package main\n\nimport "example.com/relay/internal/queue"\n\nfunc main() {\n\tqueue.New(8).Push("a")\n}\n',
  "internal/queue/queue.go": `// Package queue holds messages until a worker takes them.
package queue

// Queue is a bounded list of messages.
type Queue struct{ items []string }

// New makes a queue with room for size messages.
func New(size int) *Queue { return &Queue{} }

// Push adds a message.
func (q *Queue) Push(item string) error { return nil }
`,
  "internal/queue/queue_test.go": 'package queue\n\nimport "testing"\n\nfunc TestPush(t *testing.T) { New(1) }\n',
  "agent/Cargo.toml": '[package]\nname = "agent"\nversion = "0.1.0"\ndescription = "Forwards logs to the relay."\n',
  "agent/src/main.rs": "mod tail;\n\nfn main() {\n    tail::follow(1);\n}\n",
  "agent/src/tail.rs": "//! Follows a growing file.\n\n/// Reads from `offset` on.\npub fn follow(offset: u64) {}\n",
  "client/src/main/java/relay/Client.java":
    "package relay;\n\n/** Sends messages to a relay. */\npublic class Client {\n  public void send(String message) {}\n}\n",
};

for (const [name, files] of Object.entries({ shop, library, service })) {
  test(`the pairs of the ${name} project read as before`, async () => {
    const root = repository(files);
    await init({ root });
    const pages = Object.entries(artifacts(root)).filter(([path]) => path.endsWith(".md"));
    const text = pages.map(([path, page]) => `==> ${path} <==\n${page}`).join("\n");
    const snapshot = `__test__/snapshots/${name}.txt`;
    if (process.env.UPDATE_GENERATED) write(packageRoot, { [snapshot]: text });
    assert.equal(text, read(packageRoot, snapshot).replaceAll("\r\n", "\n"));
  });
}
