//! The conventions for names that hold in every language.

use std::sync::LazyLock;

use super::{
    Class, Language, class_of,
    pattern::{self, Pattern},
};
use crate::text::path;

/// Test runners take these by name.
const TESTS: &str = "*.test.* *.spec.* *.test-d.* *.e2e-spec.*";
/// Product code may have these too, as `BloodTest.java` does.
const LIKELY_TESTS: &str = "test_* tests.* *_test.* *_tests.* *_unittest.* *_perftest.* *_bench.* \
    *Test.* *Tests.* *IT.* *Spec.* *Benchmark.* *.cy.* *.e2e.* *.bench.*";

/// What a test's name adds to that of its subject, be they files, classes or functions.
const TEST_PREFIXES: [&str; 4] = ["test_", "test-", "Test", "test"];
const TEST_SUFFIXES: [&str; 13] = [
    "_test",
    "_tests",
    "_unittest",
    "-test",
    ".test",
    "_spec",
    "-spec",
    ".spec",
    "TestCase",
    "Test",
    "Tests",
    "Spec",
    "IT",
];

const INDEX_STEMS: [&str; 2] = ["index", "mod"];
const ENTRY_STEMS: [&str; 4] = ["index", "lib", "main", "mod"];

/// A document that many projects have under the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandardDocument {
    /// Says what its directory is.
    Readme,
    /// A licence or a legal notice.
    Licence,
    /// A list of people.
    Credits,
    /// A list of changes.
    Changelog,
    /// How to install.
    Install,
}

const STANDARD_DOCUMENTS: [(StandardDocument, &str); 5] = [
    (StandardDocument::Readme, "readme readme.*"),
    (
        StandardDocument::Licence,
        "license* licence* unlicense* copying* copyright* patents* notice notice.* notice-*",
    ),
    (StandardDocument::Credits, "authors* contributors*"),
    (StandardDocument::Changelog, "changelog* news.md"),
    (StandardDocument::Install, "install install.*"),
];

/// Which standard document `file` is named as. Code and data are none, whatever their names.
pub fn standard_document(file: &str) -> Option<StandardDocument> {
    static PATTERNS: LazyLock<Vec<(StandardDocument, Pattern)>> = LazyLock::new(|| {
        let each = |&(document, list)| Pattern::each(list).map(move |pattern| (document, pattern));
        STANDARD_DOCUMENTS.iter().flat_map(each).collect()
    });
    let name = path::name(file);
    let (document, _) = PATTERNS.iter().find(|(_, pattern)| pattern.fits(name))?;
    matches!(class_of(name), None | Some(Class::Prose)).then_some(*document)
}

/// Whether `file` is code that a test runner takes by its name alone.
pub fn is_run_as_test(file: &str) -> bool {
    static SHARED: LazyLock<Vec<Pattern>> = LazyLock::new(|| Pattern::each(TESTS).collect());
    is_code_named(file, &SHARED, |language| language.row().tests)
}

/// Whether `file` is code whose name is of a form that tests have. Product code can have it too.
pub fn is_test_name(file: &str) -> bool {
    static SHARED: LazyLock<Vec<Pattern>> = LazyLock::new(|| Pattern::each(LIKELY_TESTS).collect());
    is_run_as_test(file) || is_code_named(file, &SHARED, |language| language.row().likely_tests)
}

/// What a test called `name` is named after, if `name`, which has no extension, is that of a test.
pub fn tested_name(name: &str) -> Option<&str> {
    // `testing` and `LIMIT` are words of their own.
    let after = |prefix: &&str| {
        let rest = name.strip_prefix(prefix)?;
        (prefix.ends_with(['_', '-']) || !rest.starts_with(char::is_lowercase)).then_some(rest)
    };
    let before = |suffix: &&str| name.strip_suffix(suffix).filter(|_| name.contains(char::is_lowercase));
    let subject = TEST_PREFIXES.iter().find_map(after).or_else(|| TEST_SUFFIXES.iter().find_map(before));
    subject.filter(|subject| !subject.is_empty())
}

/// Whether `file` has no name of its own but stands for its directory, as `index.ts` and `__init__.py` do.
pub fn is_index_name(file: &str) -> bool {
    let stem = path::stem(file);
    INDEX_STEMS.contains(&stem) || Language::of(file).is_some_and(|it| it.row().index_stem == Some(stem))
}

/// Whether `file` is named as the place where a program or a library starts.
pub fn is_entry_name(file: &str) -> bool {
    ENTRY_STEMS.contains(&path::stem(file))
}

/// Whether the file stands for its directory, as `index.ts`, `mod.rs` and `__init__.py` do.
pub fn is_named_for_directory(file: &str) -> bool {
    (is_index_name(file) || is_entry_name(file)) && file.contains('/')
}

/// The name that a file goes by: its own without the extension, or its directory's.
pub fn module_name(file: &str) -> &str {
    if is_named_for_directory(file) {
        return path::name(path::parent(file));
    }
    let name = path::name(file).trim_start_matches('.');
    name.rsplit_once('.').map_or(name, |(name, _)| name)
}

fn is_code_named(file: &str, shared: &[Pattern], own: fn(Language) -> &'static str) -> bool {
    let name = path::name(file);
    Language::of(name).is_some_and(|language| {
        language.row().class <= Class::Markup
            && (shared.iter().any(|pattern| pattern.fits(name)) || pattern::fits(name, own(language)))
    })
}
