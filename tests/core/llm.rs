//! What is sent for an item, and what a failure means. Whole runs are tested in `__test__/llm*.test.mjs`.

use pi_project_map::{
    llm::{Failure, FailureKind, connect},
    model::FileKind,
    summarizer::{Item, items},
};

use crate::support;

fn items_of(sources: &[(&str, &str)]) -> Vec<Item> {
    let kinds = [("*.md", FileKind::Docs), ("*.txt", FileKind::Docs), ("*.json", FileKind::Config)];
    let snapshot = support::snapshot(sources, &kinds);
    items(&snapshot.files, &snapshot.graph)
}

#[track_caller]
fn check(path: &str, source: &str, expected: &str) {
    let item = items_of(&[(path, source)]).into_iter().find(|item| item.path == path);
    let expected = (!expected.is_empty()).then(|| format!("## {path}\n{expected}\n"));
    assert_eq!(item.map(|item| item.text), expected);
}

#[test]
fn code_is_sent_as_its_declarations() {
    check(
        "tokens.ts",
        "/** Reset tokens. */\n\nimport { compare } from './crypto'\nexport * from './types'\nconst LIMIT = 3\n\
         /** Keeps them. */\nexport class Store extends Base { size = 0; check(token: string) { compare(token) } }\n\
         export function issue(user: User): string { throw new Expired() }\n",
        "doc: Reset tokens.\nre-exports: ./types\nclass Store(Base) {check} - Keeps them.\n\
         function issue(user: User) → string",
    );
    check("run.py", "import sys\nimport app\napp.run(sys.argv)\n", "imports: app, sys");
    check("__init__.py", "", "");
}

#[test]
fn a_long_outline_loses_detail_and_then_names() {
    let functions =
        |count| (0..count).map(|n| format!("def step{n}(first, second): pass\n")).collect::<String>();
    let names = |count| (0..count).map(|n| format!("step{n}")).collect::<Vec<_>>();
    check("some.py", &functions(30), &format!("function {}", names(30).join("\nfunction ")));
    check("many.py", &functions(100), &format!("declares: {}, +46 more", names(54).join(", ")));
}

#[test]
fn other_files_are_sent_as_headings_keys_or_a_head() {
    check(
        "README.md",
        "# Guide\n\nShows how to deploy the service. More.\n\n## Install\n",
        "title: Guide\ndoc: Shows how to deploy the service.\nheadings: Install",
    );
    check("app.json", r#"{"host": "db.internal", "port": 5432}"#, "keys: host, port");
    check(
        "tax.cr",
        "# Copyright 2020 Someone\n\nregion = \"eu\"\ndef tax()\n  return 1\nend\n",
        "head: region = \"…\" def tax() return 1 end",
    );
    check("notes.txt", "We deploy on Fridays.\nNobody minds.\n", "head: We deploy on Fridays. Nobody minds.");
    check("people.txt", "ann,1984,a@example.com\nbob,1990,b@example.com\n", "");
}

#[test]
fn keys_are_pinned() {
    let keys: Vec<_> =
        items_of(&[("a.py", "def f(x): pass\n")]).into_iter().map(|item| item.prompt_hash).collect();
    // From `printf '## a.py\nfunction f(x)\n' | sha256sum` and `printf '## ./\nfiles: a.py\n\n' | sha256sum`.
    assert_eq!(
        keys,
        [
            "2eaf079037f34a5949a61d150662f891f6f2d876f13cd22ff56394455625962c",
            "9f775deddee9cf31bec53614fd9d8b86f787c2602b53e4cea105f316eab6fb09"
        ]
    );
}

#[test]
fn an_edit_to_a_body_changes_no_key() {
    let python = "import os\n        self.at = os.getcwd()\n        def inner(): raise Stop()";
    let cases = [
        (
            "job.py",
            "class Job:\n    def __init__(self):\n        BODY\n    def run(self): pass\n",
            "pass",
            python,
        ),
        ("__init__.py", "def setup():\n        BODY\n", "pass", "from .apps import registry"),
        ("job.ts", "export const run = () => { BODY }\n", "", "require('fs'); return { done: 1 }"),
        ("job.js", "module.exports = class Job { constructor() { BODY } }\n", "", "this.at = require('os')"),
        ("job.go", "package job\nfunc Run() {\nBODY\n}\n", "", "type T struct{}\npanic(T{})"),
        ("job.rs", "pub fn run() { BODY }\n", "", "use std::fs; fn inner() {} other::go();"),
        (
            "Job.java",
            "public class Job { public void run() { BODY } }\n",
            "",
            "new Thread() { public void go() {} };",
        ),
    ];
    for (path, template, before, after) in cases {
        let text = |body| items_of(&[(path, &template.replace("BODY", body))]).swap_remove(0).text;
        assert_eq!(text(before), text(after));
    }
}

#[test]
fn a_failure_is_known_by_its_words_and_its_status() {
    use FailureKind::{Busy, Fatal, Overflow, Rejected, ServerFault, Transient};
    let cases = [
        (Some(429), "Rate limit reached. Add a payment method at /account/billing", Busy),
        (Some(429), "Request too large for this model on tokens per min (rate_limit_exceeded)", Overflow),
        (Some(429), "Your account is suspended (exceeded_current_quota_error)", Fatal),
        (Some(429), "(rate_limit_error, enforced_spend_limit_reached)", Fatal),
        (Some(500), "the request exceeds the available size (exceed_context_size_error)", Overflow),
        (Some(400), "max_tokens: 8000 > 4096, which is the maximum allowed", Overflow),
        (Some(403), "Only available for coding agents", Fatal),
        (Some(403), "Your input was flagged", Rejected),
        (Some(422), "Unprocessable", Rejected),
        (None, "401 status code (no body)", Fatal),
        (None, "Request failed with status code 429", Busy),
        (None, "No API key found for this provider", Fatal),
        (Some(429), "You exceeded your current quota, please check your plan", Fatal),
        (Some(429), "You exceeded your current quota (RESOURCE_EXHAUSTED)", Busy),
        (Some(429), "Please retry in 9s (RESOURCE_EXHAUSTED, GenerateRequestsPerDayPerProject)", Fatal),
        (Some(429), "Your prepayment credits are depleted (RESOURCE_EXHAUSTED)", Fatal),
        (Some(402), "Payment Required: retry after in-flight requests settle", Busy),
        (Some(402), "Top up first", Fatal),
        (Some(503), "Loading model (unavailable_error)", Busy),
        (None, r#"{"type":"error","error":{"type":"overloaded_error"}}"#, Busy),
        (Some(502), "Bad Gateway", ServerFault),
        (Some(400), "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", Overflow),
        (None, "took 401 ms and broke", Transient),
    ];
    for (status, message, kind) in cases {
        assert_eq!(Failure::classify(status, message, None).kind, kind, "{message}");
    }
}

#[test]
fn a_wait_is_read_from_the_words() {
    let cases = [
        ("Please try again in 20ms.", Some(20)),
        ("Please try again in 1m12.5s. Need more?", Some(72_500)),
        ("Please retry after 6 seconds", Some(6000)),
        ("Try again in ~2 hours", Some(7_200_000)),
        (r#"{"message":"{\n \"retryDelay\": \"26s\"\n}"}"#, Some(26_000)),
        (r#"{"headers":{"Retry-After":"120"}}"#, Some(120_000)),
        ("Retry after in-flight requests settle", None),
        ("Retry after 3 more steps", None),
        ("Retry after 2031-01-01", None),
        ("try again in 99999999999999999999999999h", None),
    ];
    for (message, milliseconds) in cases {
        let wait = Failure::classify(Some(429), message, None).retry_after;
        assert_eq!(wait.map(|wait| wait.as_millis()), milliseconds, "{message}");
    }
}

#[test]
fn a_model_that_cannot_be_had_says_what_to_set() {
    let problem = |model, base_url| connect(model, base_url, |_| None).err().map(|error| error.to_string());
    assert!(problem("anthropic/some-model", None).unwrap().contains("set ANTHROPIC_API_KEY"));
    assert!(problem("llamacpp/any", None).unwrap().contains("set PI_MAP_BASE_URL"));
    assert!(problem("some-model", None).unwrap().contains("provider/name"));
    assert!(problem("openai/any", Some("localhost:1")).unwrap().contains("http://"));
    assert_eq!(problem("openai/any", Some("http://127.0.0.1:1")), None);
}
