//! What the extractor knows about each language besides its query.

use std::{borrow::Cow, sync::OnceLock};

use tree_sitter::Query;

use super::{marks::Mark, repair};
use crate::language::{Language, languages};

/// A grammar, its query, and how the language spells names.
pub(in crate::extract) struct Dialect {
    pub(super) language: Language,
    pub(super) grammar: fn() -> tree_sitter::Language,
    query_text: &'static str,
    query: OnceLock<Query>,
    /// What joins the parts of a name, longest first. With none, a name is taken as it stands.
    pub(super) separators: &'static [&'static str],
    /// Whether a plain call can name a function of another file.
    pub(super) has_free_functions: bool,
    /// Rewrites valid code that the grammar cannot take, keeping every name in its place.
    pub(super) repair: fn(&str) -> Cow<'_, str>,
    /// Corrects the marks of a file that the grammar stumbled on.
    pub(super) recover: fn(&str, &mut Vec<Mark>),
}

const C_SEPARATORS: &[&str] = &["::", "->", "."];
const C_QUERY: &str = include_str!("queries/c.scm");
const CPP_QUERY: &str = concat!(include_str!("queries/c.scm"), include_str!("queries/cpp.scm"));
const TYPESCRIPT_QUERY: &str = include_str!("queries/typescript.scm");

macro_rules! dialects {
    ($(
        $name:ident $row:tt $(reader $reader:tt)?
        $(query { $grammar:path, $file:literal, $separators:tt $(, $option:ident $arguments:tt)* })?;
    )*) => {
        /// The dialect of `language`, if its row has a query.
        pub(in crate::extract) fn dialect_of(language: Language) -> Option<&'static Dialect> {
            match language {
                $($(Language::$name => {
                    const QUERY: &str = include_str!(concat!("queries/", $file));
                    static DIALECT: Dialect = Dialect::new(Language::$name, || $grammar.into(), QUERY, &$separators)$(.$option $arguments)*;
                    Some(&DIALECT)
                })?)*
                _ => None,
            }
        }
    };
}

languages!(dialects);

// These serve readers that choose among them by a file's text.
pub(super) static C: Dialect =
    Dialect::new(Language::C, || tree_sitter_c::LANGUAGE.into(), C_QUERY, C_SEPARATORS).with_free_functions();
pub(super) static CPP: Dialect =
    Dialect::new(Language::Cpp, || tree_sitter_cpp::LANGUAGE.into(), CPP_QUERY, C_SEPARATORS)
        .with_free_functions();
pub(super) static TYPESCRIPT: Dialect = Dialect::new(
    Language::TypeScript,
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    TYPESCRIPT_QUERY,
    &["."],
);
pub(super) static TSX: Dialect = Dialect::new(
    Language::TypeScript,
    || tree_sitter_typescript::LANGUAGE_TSX.into(),
    TYPESCRIPT_QUERY,
    &["."],
);

impl Dialect {
    const fn new(
        language: Language,
        grammar: fn() -> tree_sitter::Language,
        query_text: &'static str,
        separators: &'static [&'static str],
    ) -> Self {
        Self {
            language,
            grammar,
            query_text,
            query: OnceLock::new(),
            separators,
            has_free_functions: false,
            repair: |source| source.into(),
            recover: |_, _| {},
        }
    }

    const fn with_free_functions(mut self) -> Self {
        self.has_free_functions = true;
        self
    }

    const fn with_repair(mut self, repair: fn(&str) -> Cow<'_, str>) -> Self {
        self.repair = repair;
        self
    }

    const fn with_recovery(mut self, recover: fn(&str, &mut Vec<Mark>)) -> Self {
        self.recover = recover;
        self
    }

    /// The query, compiled on first use. Each level of nesting in a pattern adds milliseconds to that.
    pub(super) fn query(&self) -> &Query {
        self.query.get_or_init(|| Query::new(&(self.grammar)(), self.query_text).expect("the query is valid"))
    }
}
