//! What a file's name says: its language, and whether it is a test, a README or the like.
//!
//! Every language is a row of [`table`]. The conventions that languages share are in [`names`].

mod comments;
mod names;
pub mod pattern;
mod table;

use std::sync::LazyLock;

pub use comments::CommentMarks;
pub use names::{
    StandardDocument, is_entry_name, is_index_name, is_named_for_directory, is_run_as_test, is_test_name,
    module_name, standard_document, tested_name,
};
pub use pattern::{Pattern, fits, fitting};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
pub(crate) use table::languages;

use crate::text::path;

/// What is known of a language without reading it. Lists are separated by spaces.
pub struct Row {
    /// The name that people use. Empty where it would tell a reader nothing, or might be wrong.
    pub label: &'static str,
    /// In lower case.
    pub extensions: &'static str,
    /// Extensions that other languages have too. Such a file is in this one if a line starts with one of `signs`.
    pub shared_extensions: &'static str,
    /// See `shared_extensions`.
    pub signs: &'static [&'static str],
    /// Whole names of files that have no extension.
    pub file_names: &'static str,
    /// The programs that a shebang may name.
    pub interpreters: &'static str,
    /// What sort of text it is.
    pub class: Class,
    /// Whether its code is often mostly data, so that none is quoted to a model.
    pub holds_values: bool,
    /// How it marks comments.
    pub comments: CommentMarks,
    /// Patterns of the names that its test runner takes, besides those of every language.
    pub tests: &'static str,
    /// Patterns of names that its tests have, and product code may have too.
    pub likely_tests: &'static str,
    /// The stem of a file that stands for its directory, besides those of every language.
    pub index_stem: Option<&'static str>,
    /// The language whose code it can call by name, if not only its own.
    pub family: Option<Language>,
    /// How its imports lead to files.
    pub resolver: Resolver,
}

/// What sort of text a language is, from code to data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// A programming language.
    Program,
    /// Templates and SQL: logic, but long, and with little to say about a project's structure.
    Template,
    /// Pages and style sheets, which repeat the names of the code around them.
    Markup,
    /// Documents.
    Prose,
    /// Settings that people write.
    Settings,
    /// Data, which may be very long.
    Data,
}

/// How the imports of a language lead to files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolver {
    /// They lead nowhere.
    None,
    /// As in Node and TypeScript.
    Script,
    /// As in Python.
    Python,
    /// As in Go.
    Go,
    /// As in Rust.
    Rust,
    /// By a path, as `#include` does.
    Includes,
    /// By the names that a package or a namespace defines.
    Scopes,
    /// By both.
    IncludesAndScopes,
}

const DEFAULT: Row = Row {
    label: "",
    extensions: "",
    shared_extensions: "",
    signs: &[],
    file_names: "",
    interpreters: "",
    class: Class::Program,
    holds_values: false,
    comments: comments::ANY,
    tests: "",
    likely_tests: "",
    index_stem: None,
    family: None,
    resolver: Resolver::None,
};

macro_rules! data {
    ($($name:ident { $($field:ident: $value:expr,)* } $($parser:ident $how:tt)?;)*) => {
        /// A language or a format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[allow(missing_docs, reason = "the names are those of the languages")]
        pub enum Language { $($name,)* }

        impl Language {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// Whether we read its symbols and imports.
            pub fn is_parsed(self) -> bool {
                match self { $(Self::$name => !stringify!($($parser)?).is_empty(),)* }
            }
        }

        static ROWS: &[Row] = {
            use {Class::*, Language::*, comments::*};
            &[$(Row { $($field: $value,)* ..DEFAULT },)*]
        };
    };
}

languages!(data);

impl Language {
    /// The language that the extension of `file` stands for.
    pub fn of(file: &str) -> Option<Self> {
        static BY_EXTENSION: LazyLock<FxHashMap<&str, Language>> = LazyLock::new(|| {
            let extensions = |&it: &Language| {
                it.row().extensions.split_ascii_whitespace().map(move |extension| (extension, it))
            };
            Language::ALL.iter().flat_map(extensions).collect()
        });
        let extension = path::extension(file);
        let in_lower_case = || BY_EXTENSION.get(&*extension.to_ascii_lowercase());
        BY_EXTENSION.get(extension).or_else(in_lower_case).copied()
    }

    /// The language to parse `file` as, by its extension, its name, or the shebang or the signs in its `source`.
    pub fn to_parse(file: &str, source: &str) -> Option<Self> {
        let listing = |name: &str, list: fn(&Row) -> &str| {
            Self::ALL
                .iter()
                .copied()
                .find(|it| list(it.row()).split_ascii_whitespace().any(|known| known == name))
        };
        let by_shebang = || {
            source.strip_prefix("#!")?.lines().next()?.split_whitespace().find_map(|word| {
                let program = path::name(word).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
                listing(program, |row| row.interpreters)
            })
        };
        let by_signs = || {
            let shows = |language: &Self| {
                source
                    .lines()
                    .any(|line| language.row().signs.iter().any(|sign| line.trim_start().starts_with(sign)))
            };
            listing(path::extension(file), |row| row.shared_extensions).filter(shows)
        };
        (Self::of(file).filter(|language| language.is_parsed()))
            .filter(|_| !is_qt_translation(file, source))
            .or_else(by_signs)
            .or_else(|| listing(path::name(file), |row| row.file_names))
            .or_else(by_shebang)
            .filter(|language| language.is_parsed())
    }

    /// Whether its files are documents with some code in them.
    pub fn is_document(self) -> bool {
        self == Self::Notebook || self.row().class == Class::Prose
    }

    /// Its row.
    pub fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// The name that people use.
    pub fn label(self) -> &'static str {
        self.row().label
    }

    /// The same value for all languages whose code can call each other's by name.
    pub fn family(self) -> Self {
        self.row().family.unwrap_or(self)
    }
}

/// Whether `file` is one of the XML files that Qt's tools write, which have TypeScript's extension.
pub fn is_qt_translation(file: &str, source: &str) -> bool {
    let start = source.trim_start();
    ["<?xml", "<!DOCTYPE TS", "<TS "].iter().any(|opener| start.starts_with(opener))
        && path::extension(file).eq_ignore_ascii_case("ts")
}

/// What sort of text the extension of `file` stands for.
pub fn class_of(file: &str) -> Option<Class> {
    Language::of(file).map(|language| language.row().class)
}

/// Whether `file` has the extension of code, parsed or not.
pub fn is_code(file: &str) -> bool {
    class_of(file).is_some_and(|class| class <= Class::Markup)
}

/// The comment marks of `file`, or all the usual ones if its language is unknown.
pub fn comment_marks(file: &str) -> &'static CommentMarks {
    Language::of(file).map_or(&comments::ANY, |language| &language.row().comments)
}
