//! What a file's path and facts say of it as a test.

use std::collections::BTreeSet;

use crate::{
    language,
    model::{File, FileKind},
    text::{
        path,
        terms::{self, Piece, Term},
    },
};

/// Names that say nothing without their directory's, besides those of indexes and entry points.
const GENERIC_STEMS: [&str; 3] = ["base", "tests", "test"];
/// NUnit calls a class of tests a fixture.
const NUNIT_ENDING: &str = "Fixture.cs";

/// Whether a file is a test itself, rather than a helper or a fixture.
pub(super) fn is_runnable(file: &File) -> bool {
    let stem = || path::stem(&file.path);
    let is_named = || language::tested_name(stem()).is_some() || language::is_test_name(&file.path);
    // `TestClock` is as often a stand-in for a clock as a test of one.
    let needs_proof = || stem().starts_with("Test");
    let is_placed = || {
        stem().starts_with("test")
            || file.path.ends_with(NUNIT_ENDING)
            || path::extension(&file.path) == "rs"
            || path::name(path::parent(&file.path)) == "__tests__"
    };
    let has_tests = || {
        file.facts
            .definitions
            .iter()
            .any(|it| it.name.starts_with("test") || it.name.starts_with("Test") && it.size > 1)
    };
    file.kind == FileKind::Test
        && language::is_code(&file.path)
        && stem() != "conftest"
        && (is_named() && !needs_proof()
            || file.facts.has_test_code && (is_named() || is_placed() || has_tests()))
}

pub(super) fn is_helper(file: &File) -> bool {
    file.kind == FileKind::Test && !is_runnable(file)
}

pub(super) fn is_in_test_folder(file: &File) -> bool {
    matches!(path::name(path::parent(&file.path)), "__tests__" | "test" | "tests" | "spec")
}

/// What a source or a test is named after.
pub(super) fn subject(file: &str) -> String {
    let stem = path::name(file).strip_suffix(NUNIT_ENDING).unwrap_or(path::stem(file));
    let is_generic =
        language::is_index_name(file) || language::is_entry_name(file) || GENERIC_STEMS.contains(&stem);
    let name = if is_generic { path::name(path::parent(file)) } else { stem };
    language::tested_name(name).unwrap_or(name).trim_start_matches('_').to_lowercase()
}

/// The words of a file's name and of its folder's, but for those that every test has.
pub(super) fn words(file: &str) -> BTreeSet<Term> {
    let mut words: BTreeSet<_> =
        [path::name(path::parent(file)), path::stem(file)].into_iter().flat_map(parts).collect();
    terms::each("test testing spec src lib index", |term, _| _ = words.remove(&term));
    words
}

/// The terms of the single words in `name`.
pub(super) fn parts(name: &str) -> Vec<Term> {
    let mut parts = Vec::new();
    terms::each(name, |term, piece| parts.extend((piece != Piece::Compound).then_some(term)));
    parts
}
