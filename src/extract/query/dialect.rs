//! What the extractor knows about each language besides its query.

use std::{borrow::Cow, sync::OnceLock};

use tree_sitter::Query;

use super::{
    conventions::{self, Gathered},
    repair,
    tokens::{self, Marker},
};
use crate::language::{Language, languages};

/// Where a language's marks come from, and how it spells names.
pub(in crate::extract) struct Dialect {
    pub(super) language: Language,
    pub(super) marking: Marking,
    /// What joins the parts of a name, longest first. With none, a name is taken as it stands.
    pub(super) separators: &'static [&'static str],
    /// The marks that a name may hold besides letters, digits and `_`.
    pub(super) name_marks: &'static str,
    /// What may stand before a declared name without being part of it.
    pub(super) prefixes: &'static [&'static str],
    /// What a name starts with to show that it is private.
    pub(super) private_prefix: Option<char>,
    /// Whether a plain call can name a function of another file.
    pub(super) has_free_functions: bool,
    /// Whether a declared `a.b` is one name, rather than a member of `a`.
    pub(super) has_whole_names: bool,
    /// Whether a module that holds nothing but types is still a symbol.
    pub(super) keeps_modules: bool,
    /// Whether a namespace without a block lies inside the one before it.
    pub(super) chains_namespaces: bool,
    /// Rewrites valid code that the grammar cannot take, keeping every name in its place.
    pub(super) repair: fn(&str) -> Cow<'_, str>,
    /// Applies what the language means by convention rather than by syntax.
    pub(super) convention: fn(Gathered),
}

/// What finds the marks.
pub(super) enum Marking {
    Query(Grammar),
    Tokens(fn(&mut Marker)),
}

/// A grammar and its query.
pub(super) struct Grammar {
    pub language: fn() -> tree_sitter::Language,
    query_text: &'static str,
    query: OnceLock<Query>,
}

const C_SEPARATORS: &[&str] = &["::", "->", "."];
const C_QUERY: &str = include_str!("queries/c.scm");
const CPP_QUERY: &str = concat!(include_str!("queries/c.scm"), include_str!("queries/cpp.scm"));
const TYPESCRIPT_QUERY: &str = include_str!("queries/typescript.scm");

macro_rules! dialects {
    ($(
        $name:ident $row:tt $(reader $reader:tt)?
        $(query { $grammar:path, $file:literal, $separators:tt $(, $option:ident $arguments:tt)* })?
        $(tokens { $marks:ident, $joiners:tt $(, $setting:ident $values:tt)* })?;
    )*) => {
        /// The dialect of `language`, if its row has a query or a reader of tokens.
        pub(in crate::extract) fn dialect_of(language: Language) -> Option<&'static Dialect> {
            match language {
                $($(Language::$name => {
                    const QUERY: &str = include_str!(concat!("queries/", $file));
                    static DIALECT: Dialect = Dialect::of_query(Language::$name, || $grammar.into(), QUERY, &$separators)$(.$option $arguments)*;
                    Some(&DIALECT)
                })?
                $(Language::$name => {
                    static DIALECT: Dialect = Dialect::new(Language::$name, Marking::Tokens(tokens::$marks::mark), &$joiners)$(.$setting $values)*;
                    Some(&DIALECT)
                })?)*
                _ => None,
            }
        }
    };
}

languages!(dialects);

// These have no row, since the readers of C and of scripts choose among them for each file.
pub(super) static C: Dialect =
    Dialect::of_query(Language::C, || tree_sitter_c::LANGUAGE.into(), C_QUERY, C_SEPARATORS)
        .with_free_functions();
pub(super) static CPP: Dialect =
    Dialect::of_query(Language::Cpp, || tree_sitter_cpp::LANGUAGE.into(), CPP_QUERY, C_SEPARATORS)
        .with_free_functions();
pub(super) static TYPESCRIPT: Dialect = Dialect::of_query(
    Language::TypeScript,
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    TYPESCRIPT_QUERY,
    &["."],
);
pub(super) static TSX: Dialect = Dialect::of_query(
    Language::TypeScript,
    || tree_sitter_typescript::LANGUAGE_TSX.into(),
    TYPESCRIPT_QUERY,
    &["."],
);

impl Dialect {
    const fn of_query(
        language: Language,
        grammar: fn() -> tree_sitter::Language,
        query_text: &'static str,
        separators: &'static [&'static str],
    ) -> Self {
        let grammar = Grammar { language: grammar, query_text, query: OnceLock::new() };
        Self::new(language, Marking::Query(grammar), separators)
    }

    const fn new(language: Language, marking: Marking, separators: &'static [&'static str]) -> Self {
        Self {
            language,
            marking,
            separators,
            name_marks: "",
            prefixes: &[],
            private_prefix: None,
            has_free_functions: false,
            has_whole_names: false,
            keeps_modules: false,
            chains_namespaces: false,
            convention: |_| {},
            repair: |source| source.into(),
        }
    }

    const fn with_free_functions(mut self) -> Self {
        self.has_free_functions = true;
        self
    }

    const fn with_name_marks(mut self, marks: &'static str) -> Self {
        self.name_marks = marks;
        self
    }

    const fn with_prefixes(mut self, prefixes: &'static [&'static str]) -> Self {
        self.prefixes = prefixes;
        self
    }

    const fn with_private_prefix(mut self, prefix: char) -> Self {
        self.private_prefix = Some(prefix);
        self
    }

    const fn with_whole_names(mut self) -> Self {
        self.has_whole_names = true;
        self
    }

    const fn with_modules_kept(mut self) -> Self {
        self.keeps_modules = true;
        self
    }

    const fn with_chained_namespaces(mut self) -> Self {
        self.chains_namespaces = true;
        self
    }

    const fn with_convention(mut self, convention: fn(Gathered)) -> Self {
        self.convention = convention;
        self
    }

    const fn with_repair(mut self, repair: fn(&str) -> Cow<'_, str>) -> Self {
        self.repair = repair;
        self
    }
}

impl Grammar {
    /// The query, compiled on first use. Each level of nesting in a pattern adds milliseconds to that.
    pub(super) fn query(&self) -> &Query {
        self.query
            .get_or_init(|| Query::new(&(self.language)(), self.query_text).expect("the query is valid"))
    }
}
