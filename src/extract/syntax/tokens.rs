//! What readers make of tokens: references, spellings and docs.

use std::ops::Range;

use crate::{
    extract::assemble::{
        docs::{Comments, Style},
        signature::{self, WITH_ANGLES},
    },
    lexer::{STRING, Tokens, WORD},
    model::{Language, Name, Reference, Relation, Role},
    text,
};

static DOC_STYLE: Style =
    Style { joins_block_comments: true, allows_words_between: false, has_doc_blocks: false, runs_tried: 1 };

impl<'s> Tokens<'s> {
    /// A reference to the dotted name in `range`.
    pub(in crate::extract) fn reference(
        &self,
        range: Range<usize>,
        role: Role,
        relation: Relation,
    ) -> Reference {
        self.lines.reference(self.name(range.clone()), role, relation, self.bytes(range.end - 1).end)
    }

    /// Whether the token at `at` follows the one before without a space.
    pub(in crate::extract) fn touches_previous(&self, at: usize) -> bool {
        at > 0 && self.bytes(at - 1).end == self.bytes(at).start
    }

    /// A reference to the base type whose name starts at `at`, if a name does.
    pub(in crate::extract) fn base(&self, at: usize) -> Option<Reference> {
        (self.kind(at) == WORD).then(|| self.reference(at..self.name_end(at), Role::Type, Relation::Base))
    }

    /// The dotted name that `range` holds, if it holds nothing else and is not a constant of the language.
    pub(in crate::extract) fn plain_name(&self, range: Range<usize>) -> Option<Name> {
        let is_name = self.kind(range.start) == WORD && self.name_end(range.start) == range.end;
        let is_constant =
            matches!(self.text(range.start), "None" | "True" | "False" | "nil" | "true" | "false" | "iota");
        (is_name && !is_constant).then(|| self.name(range))
    }

    /// The type or parameter list in `range` on one line, without comments and without the values that can hide
    /// in one: Python's call arguments and odd literals, Go's field tags, Rust's attributes and constant defaults.
    pub(in crate::extract) fn spell(&self, range: Range<usize>) -> String {
        let mut spelling = String::new();
        let mut at = range.start;
        // Up to here a Python string is a value. Elsewhere it is a type's name.
        let mut values_end = 0;
        while at < range.end && spelling.len() < signature::MAX_BYTES {
            let (kind, next) = (self.kind(at), self.kind(at + 1));
            let is_value =
                next == STRING || self.text(at + 1).starts_with(|c: char| c.is_ascii_digit() || c == '-');
            if kind == b'[' && matches!(self.text_before(at), "Literal" | "Annotated") {
                values_end = values_end.max(self.partner(at));
            }
            match (self.language, kind) {
                (Language::Go, STRING) => {}
                (Language::Rust, b'#') => at = self.after(at + 1) - 1,
                (Language::Rust, b'=') if is_value => at += 1 + usize::from(next == b'-'),
                (Language::Python, b'(') if self.kind_before(at) == WORD => {
                    spelling.push_str("(…)");
                    at = self.partner(at);
                }
                _ => {
                    let has_gap = at > range.start && !self.touches_previous(at);
                    let is_hidden = self.language == Language::Python
                        && (kind == STRING && at < values_end || self.text(at).contains("Literal["))
                        && !text::is_plain(self.text(at));
                    let piece = if is_hidden { "\"…\"" } else { self.text(at) };
                    WITH_ANGLES.append(&mut spelling, piece, has_gap);
                }
            }
            at += 1;
        }
        spelling
    }

    /// The comments between the token at `at` and the one before it, less one that trails that token's line.
    pub(in crate::extract) fn comments_before(&self, at: usize) -> Comments<'_> {
        self.all_comments().directly_before(self.bytes(at).start)
    }

    /// The run of comments that touches the token at `at`.
    pub(in crate::extract) fn comment_above(&self, at: usize) -> Option<&'s str> {
        self.run_above(at).map(|run| &self.source[run])
    }

    /// Each run of comments before the token at `at`, and whether it touches that token.
    pub(in crate::extract) fn comment_blocks(&self, at: usize) -> impl Iterator<Item = (&'s str, bool)> {
        let touching = self.run_above(at).map(|run| run.end);
        self.comments_before(at).runs().map(move |run| (&self.source[run.clone()], touching == Some(run.end)))
    }

    fn run_above(&self, at: usize) -> Option<Range<usize>> {
        self.all_comments().run_above(Some(self.bytes(at)).filter(|bytes| !bytes.is_empty())?.start)
    }

    fn all_comments(&self) -> Comments<'_> {
        Comments { source: self.source, ranges: &self.comments, style: &DOC_STYLE }
    }

    /// The first sentence of `comment` if that can stand as a whole file's description.
    pub(in crate::extract) fn file_doc(comment: &str) -> Option<String> {
        const ASIDES: [&str; 6] = ["TODO", "FIXME", "XXX", "NOTE", "Note:", "Based on "];
        let start = comment.trim_start_matches(|c: char| !c.is_alphanumeric());
        let is_aside = ASIDES.iter().any(|aside| start.starts_with(aside));
        (!is_aside).then(|| text::first_sentence(comment)).filter(|doc| doc.contains(' '))
    }

    /// The first sentence of the comment directly above the token at `at`.
    pub(in crate::extract) fn doc_above(&self, at: usize) -> String {
        self.all_comments().doc_above(self.bytes(at).start)
    }
}
