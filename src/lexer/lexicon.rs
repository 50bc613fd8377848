//! How each language spells its words, marks and strings.

use super::kinds::{DOTS, OPERATOR, PATH};
use crate::language::{CommentMarks, Language};

pub(super) struct Lexicon {
    /// Where they are not those of the language's row.
    pub comments: Option<CommentMarks>,
    pub nests_comments: bool,
    /// Whether a comment must start its line or follow a blank, as in a shell.
    pub spaces_comments: bool,
    /// Longest opener first.
    pub quotes: &'static [Quote],
    /// The letters that may stand before a string.
    pub string_prefixes: &'static str,
    /// Those of them that a string needs in order to have fields. Empty if it needs none.
    pub field_prefixes: &'static str,
    /// The words before a raw string, which ends with as many `#` as it starts with.
    pub raw_prefixes: &'static [&'static str],
    /// What stands before the word that ends a here-document.
    pub heredoc: &'static str,
    /// Whether `'` starts one character, or else a lifetime or a label.
    pub has_characters: bool,
    pub has_regexes: bool,
    /// Whether an expression may be a tag, as in JSX.
    pub has_tags: bool,
    /// Whether a line break inside brackets is none.
    pub joins_lines: bool,
    /// The marks that may start a word, and that may end one.
    pub word_starts: &'static str,
    pub word_ends: &'static str,
    /// Whether a hyphen between letters is part of a word.
    pub has_hyphens: bool,
    /// Marks with the kind of token that each is, longest first. Whatever leads to a member has the kind `.`.
    pub marks: &'static [(&'static str, u8)],
    /// The words that start a declaration where they stand at the margin, and those that do anywhere.
    pub declarers: &'static [&'static str],
    pub sure_declarers: &'static [&'static str],
}

/// A kind of string.
pub(super) struct Quote {
    pub opener: &'static str,
    pub closer: &'static str,
    /// What opens code inside it. It has one bracket.
    pub field: &'static str,
    pub spans_lines: bool,
    pub has_escapes: bool,
}

const fn line(mark: &'static str, field: &'static str) -> Quote {
    Quote { opener: mark, closer: mark, field, spans_lines: false, has_escapes: true }
}

const fn block(mark: &'static str, field: &'static str) -> Quote {
    Quote { spans_lines: true, ..line(mark, field) }
}

const fn raw(opener: &'static str, closer: &'static str, field: &'static str) -> Quote {
    Quote { opener, closer, field, spans_lines: true, has_escapes: false }
}

const DOUBLE: &str = "\"";
const TRIPLE: &str = "\"\"\"";

const PLAIN: Lexicon = Lexicon {
    comments: None,
    nests_comments: false,
    spaces_comments: false,
    quotes: &[block(TRIPLE, ""), line(DOUBLE, ""), line("'", "")],
    string_prefixes: "",
    field_prefixes: "",
    raw_prefixes: &[],
    heredoc: "",
    has_characters: false,
    has_regexes: false,
    has_tags: false,
    joins_lines: false,
    word_starts: "",
    word_ends: "",
    has_hyphens: false,
    marks: &[("::", PATH), ("?.", b'.')],
    declarers: &[],
    sure_declarers: &[],
};
const SLASHES: Option<CommentMarks> = Some(CommentMarks { line: &["//"], block: &[("/*", "*/")] });
const TYPED: Lexicon = Lexicon { comments: SLASHES, has_characters: true, ..PLAIN };

pub(super) fn of(language: Language) -> &'static Lexicon {
    use Language::*;
    match language {
        TypeScript | JavaScript | Vue | Svelte | Astro | Mdx => &Lexicon {
            comments: SLASHES,
            quotes: const { &[line(DOUBLE, ""), line("'", ""), block("`", "${")] },
            has_regexes: true,
            has_tags: true,
            word_starts: "$#",
            marks: &[("===", OPERATOR), ("!==", OPERATOR), ("?.", b'.')],
            ..PLAIN
        },
        Python | Notebook => &Lexicon {
            comments: Some(CommentMarks { line: &["#"], block: &[] }),
            quotes: const { &[block(TRIPLE, "{"), block("'''", "{"), line(DOUBLE, "{"), line("'", "{")] },
            string_prefixes: "rbuftRBUFT",
            field_prefixes: "ftFT",
            joins_lines: true,
            marks: &[],
            declarers: &["async", "import"],
            sure_declarers: &["def", "class"],
            ..PLAIN
        },
        Go => &Lexicon {
            quotes: const { &[line(DOUBLE, ""), line("'", ""), raw("`", "`", "")] },
            marks: &[],
            declarers: &["func", "type", "var", "const", "import"],
            ..PLAIN
        },
        Rust => &Lexicon {
            nests_comments: true,
            quotes: const { &[block(DOUBLE, "")] },
            raw_prefixes: &["r", "br", "cr"],
            marks: &[("::", PATH)],
            #[rustfmt::skip]
            declarers: &[
                "pub", "fn", "struct", "enum", "trait", "impl", "mod", "use", "const", "static", "type", "async",
                "macro_rules",
            ],
            ..TYPED
        },
        C | Cpp | Arduino | ObjectiveC => {
            &Lexicon { quotes: const { &[line(DOUBLE, "")] }, marks: &[("::", PATH), ("->", b'.')], ..TYPED }
        }
        Java | Zig | Haskell => &Lexicon { has_characters: true, ..PLAIN },
        Kotlin | Scala => &Lexicon {
            nests_comments: true,
            quotes: const { &[raw(TRIPLE, TRIPLE, "${"), line(DOUBLE, "${")] },
            ..TYPED
        },
        CSharp => &Lexicon {
            quotes: const {
                &[
                    raw(TRIPLE, TRIPLE, ""),
                    raw("$@\"", DOUBLE, "{"),
                    raw("@$\"", DOUBLE, "{"),
                    raw("@\"", DOUBLE, ""),
                    Quote { opener: "$\"", ..line(DOUBLE, "{") },
                    line(DOUBLE, ""),
                ]
            },
            ..TYPED
        },
        Swift => &Lexicon {
            nests_comments: true,
            quotes: const { &[block(TRIPLE, "\\("), raw("#\"", "\"#", ""), line(DOUBLE, "\\(")] },
            ..TYPED
        },
        Dart | Groovy => &Lexicon {
            quotes: const { &[block(TRIPLE, "${"), block("'''", "${"), line(DOUBLE, "${"), line("'", "${")] },
            marks: &[("?..", b'.'), ("?.", b'.')],
            ..PLAIN
        },
        Ruby | Elixir => &Lexicon {
            quotes: const { &[block(TRIPLE, "#{"), line(DOUBLE, "#{"), line("'", "")] },
            heredoc: "<<",
            has_regexes: true,
            word_starts: "@",
            word_ends: "?!",
            marks: &[("::", PATH), ("&.", b'.')],
            ..PLAIN
        },
        Php => &Lexicon {
            comments: Some(CommentMarks { line: &["//", "# "], block: &[("/*", "*/")] }),
            quotes: const { &[block(DOUBLE, "{$"), block("'", "")] },
            heredoc: "<<<",
            word_starts: "$",
            #[rustfmt::skip]
            marks: &[
                ("===", OPERATOR), ("!==", OPERATOR), ("?->", b'.'), ("...", DOTS), ("->", b'.'), ("::", PATH),
                ("\\", PATH), (".", OPERATOR),
            ],
            ..PLAIN
        },
        PowerShell => &Lexicon {
            has_hyphens: true,
            spaces_comments: true,
            quotes: const {
                &[
                    raw("@\"\n", "\n\"@", "$("),
                    raw("@'\n", "\n'@", ""),
                    raw(DOUBLE, DOUBLE, "$("),
                    raw("'", "'", ""),
                ]
            },
            marks: &[("`\"", OPERATOR), ("::", PATH)],
            ..PLAIN
        },
        Bash | Shells => &Lexicon {
            spaces_comments: true,
            quotes: const { &[block(DOUBLE, "$("), Quote { has_escapes: false, ..line("'", "") }] },
            heredoc: "<<",
            marks: &[("/", OPERATOR)],
            ..PLAIN
        },
        Lua => &Lexicon {
            quotes: const { &[raw("[[", "]]", ""), line(DOUBLE, ""), line("'", "")] },
            marks: &[(":", b'.')],
            ..PLAIN
        },
        Julia => &Lexicon {
            comments: None,
            quotes: const { &[block(TRIPLE, "$("), line(DOUBLE, "$(")] },
            word_ends: "!",
            marks: &[("::", b':')],
            ..TYPED
        },
        R => &Lexicon { marks: &[("::", PATH), ("<-", b'='), ("$", b'.')], ..PLAIN },
        Terraform => &Lexicon {
            has_hyphens: true,
            quotes: const { &[line(DOUBLE, "${")] },
            heredoc: "<<",
            declarers: &[
                "resource",
                "data",
                "module",
                "variable",
                "output",
                "locals",
                "provider",
                "terraform",
            ],
            ..PLAIN
        },
        Sql => &Lexicon {
            quotes: const { &[raw("'", "'", ""), line(DOUBLE, ""), line("`", "")] },
            declarers: &["CREATE", "create", "ALTER", "alter"],
            ..PLAIN
        },
        Protobuf => &Lexicon { declarers: &["message", "enum", "service"], ..PLAIN },
        Prisma => &Lexicon { declarers: &["model", "enum", "view", "type"], ..PLAIN },
        GraphQl => &Lexicon {
            quotes: const { &[block(TRIPLE, ""), line(DOUBLE, "")] },
            declarers: &["type", "input", "interface", "enum", "extend", "query", "mutation", "fragment"],
            ..PLAIN
        },
        // No quotes enclose the address in `url(http://…)`.
        Sass => &Lexicon { has_hyphens: true, marks: &[("://", OPERATOR)], ..PLAIN },
        _ => &PLAIN,
    }
}
