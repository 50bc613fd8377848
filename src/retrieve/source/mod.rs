//! A candidate's text as it is now: its lines, the parts that they belong to, and where the query's terms stand.

mod lines;
mod nested;
mod parts;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub(super) use lines::{Line, Role};
use parts::Syntax;
pub(super) use parts::{Part, Shape};

use super::{
    Corpus,
    query::{Query, Slot},
};
use crate::{
    language::{self, Language},
    model::{FileId, FileKind, Flaw},
    text::{
        self,
        terms::{self, Piece},
    },
};

/// One file that was read for a query. Lines are counted from 0.
pub(super) struct Source {
    pub file: FileId,
    /// Whether an answer may quote it: it is source or test code, not config or data.
    pub is_quotable: bool,
    pub lines: Vec<Line>,
    pub parts: Vec<Part>,
    /// Redacted.
    text: String,
    /// The query's terms in the text, in order.
    hits: Vec<Slot>,
}

impl Source {
    /// Reads `file`. One that is unreadable or was never parsed has no lines.
    pub fn read(corpus: Corpus, file: FileId) -> Self {
        let found = &corpus.snapshot.files[file];
        let is_text = found.kind <= FileKind::Example
            && found.facts.lines > 0
            && found.facts.flaw != Some(Flaw::Minified);
        let bytes = is_text.then(|| (corpus.read)(&found.path)).flatten().unwrap_or_default();
        let text = text::redact(&text::decode(&bytes)).into_owned();
        // A notebook is a data file with code in it.
        let is_code = (found.facts.language.is_some() || language::is_code(&found.path))
            && !Language::of(&found.path).is_some_and(Language::is_document);
        let mut lines = lines::split(&text);
        // A file that changed after the sweep no longer has its symbols on the lines that we know.
        let is_current = bytes.len() as u64 == found.bytes;
        let outline = if is_current { found.facts.outline.unpack() } else { Default::default() };
        let syntax = match found.facts.language.map(Language::family) {
            _ if !is_code => Syntax::Text,
            Some(Language::TypeScript) => Syntax::Script,
            _ => Syntax::Code,
        };
        let parts = parts::divide(&text, &mut lines, &outline.symbols, syntax);
        let is_quotable = is_code && matches!(found.kind, FileKind::Source | FileKind::Test);
        Self { file, is_quotable, lines, parts, text, hits: Vec::new() }
    }

    /// Notes where the terms of `query` stand.
    pub fn with_hits(mut self, query: &Query) -> Self {
        // A word is split and hashed once, however often it occurs.
        let mut known = FxHashMap::<&str, (Range<usize>, u32)>::default();
        let mut slots = Vec::new();
        for line in &mut self.lines {
            let start = self.hits.len();
            for (_, word) in terms::words(&self.text[line.bytes.clone()]) {
                let (found, count) = known.entry(word).or_insert_with(|| {
                    let (first, mut count) = (slots.len(), 0);
                    terms::split(word, |term, piece| {
                        count += u32::from(piece != Piece::Compound);
                        slots.extend(query.slot(term));
                    });
                    (first..slots.len(), count)
                });
                self.hits.extend(&slots[found.clone()]);
                line.terms += *count;
            }
            line.hits = start..self.hits.len();
        }
        drop(known);
        self
    }

    /// A line's text, without its indentation.
    pub fn text(&self, line: usize) -> &str {
        &self.text[self.lines[line].bytes.clone()]
    }

    /// The query's terms on a line, repeats included.
    pub fn hits(&self, line: usize) -> &[Slot] {
        &self.hits[self.lines[line].hits.clone()]
    }

    /// The part that a line belongs to.
    pub fn part_at(&self, line: usize) -> &Part {
        &self.parts[self.lines[line].part]
    }

    /// The names that a line calls.
    pub fn calls(&self, line: usize) -> impl Iterator<Item = &str> {
        let text = if self.lines[line].role == Role::Comment { "" } else { self.text(line) };
        terms::words(text).filter(|(at, name)| text[at + name.len()..].starts_with('(')).map(|(_, name)| name)
    }
}
