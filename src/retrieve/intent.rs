//! Whether a query asks for tests, docs or examples rather than for the code itself.

use crate::{model::FileKind, text::terms};

/// A kind of file, the English words for it, and the Chinese, Japanese and Korean ones.
const NAMES: [(FileKind, &[&str], &[&str]); 3] = [
    (
        FileKind::Test,
        &["test", "tests", "tested", "spec", "specs", "testcase", "testcases"],
        &["测试", "測試", "テスト", "테스트"],
    ),
    (
        FileKind::Docs,
        &["doc", "docs", "documentation", "documented", "guide", "guides", "tutorial", "tutorials"],
        &["文档", "文檔", "ドキュメント", "문서"],
    ),
    (FileKind::Example, &["example", "examples", "samples", "demo"], &["示例", "範例", "サンプル", "예제"]),
];

/// What may come before the word in "where are the unit tests for X".
#[rustfmt::skip]
const OPENERS: &[&str] = &[
    "a", "add", "all", "an", "any", "are", "existing", "failing", "find", "fix", "flaky", "integration", "is",
    "list", "me", "more", "new", "read", "regression", "run", "show", "some", "the", "there", "unit", "update",
    "user", "what", "where", "which", "write", "e2e",
];
const LINKS: &[&str] =
    &["about", "around", "cover", "covering", "covers", "explaining", "for", "of", "on", "that", "which"];
const SUFFIXES: &[&str] = &["case", "cases", "file", "files", "suite", "page", "pages"];
/// Longer titles that end in "tests" mostly describe a fault that shows in them.
const MAX_LABEL_WORDS: usize = 5;

/// The kind of file that `title` asks for, and the words that only say so. `is_alone` if no text follows it.
pub(super) fn wanted(title: &str, is_alone: bool) -> (FileKind, &'static [&'static str]) {
    const MAX_WORDS: usize = 40;
    let mut words: Vec<_> =
        terms::words(title).take(MAX_WORDS).map(|(_, word)| word.to_lowercase()).collect();
    words.retain(|word| !SUFFIXES.contains(&word.as_str()));
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let opening = words.iter().take_while(|word| OPENERS.contains(word)).count();
    let is_label = is_alone && words.len() - opening <= MAX_LABEL_WORDS;
    let asked = NAMES.iter().find(|(_, names, unspaced)| {
        // "find the tests for sessions"
        let opens = match words[opening..] {
            [name, link, ..] => names.contains(&name) && LINKS.contains(&link),
            _ => false,
        };
        // "session tests", "where is expiry tested"
        let closes = match words[..] {
            [.., "in" | "for" | "and" | "with" | "when" | "during" | "running", _] => false,
            // As in "the OpenAPI spec".
            [.., "spec" | "specs"] => false,
            [first, .., name] if name.ends_with("ed") => {
                names.contains(&name) && ["where", "how", "is"].contains(&first)
            }
            [.., name] => names.contains(&name) && is_label,
            [] => false,
        };
        // "docs sessions". In "test sessions" the word is a verb, so it must end as "docs" or "documentation" does.
        let heads =
            is_label && words.first().is_some_and(|name| names.contains(name) && name.ends_with(['s', 'n']));
        opens || closes || heads || is_alone && unspaced.iter().any(|name| title.contains(name))
    });
    asked.map_or((FileKind::Source, &[]), |&(kind, names, _)| (kind, names))
}
