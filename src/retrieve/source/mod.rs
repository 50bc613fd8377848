//! A candidate's text as it is now: its lines, the parts that they belong to, and where the query's terms stand.

mod layout;
mod lines;
mod nested;
mod parts;

use std::{ops::Deref, sync::Arc};

use layout::Layout;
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
    text::terms,
};

/// One file that was read for a query. Lines are counted from 0.
pub(super) struct Source {
    pub file: FileId,
    /// Whether an answer may quote it: it is source or test code, not config or data.
    pub is_quotable: bool,
    layout: Arc<Layout>,
    /// The query's terms in the text, in order, and where those of each line end.
    hits: Vec<Slot>,
    hit_ends: Vec<u32>,
}

impl Deref for Source {
    type Target = Layout;

    fn deref(&self) -> &Layout {
        &self.layout
    }
}

impl Source {
    /// Reads `file`. One that is unreadable or was never parsed has no lines.
    pub fn read(corpus: Corpus, file: FileId) -> Self {
        let found = &corpus.snapshot.files[file];
        let is_text = found.kind <= FileKind::Example
            && found.facts.lines > 0
            && found.facts.flaw != Some(Flaw::Minified);
        let bytes = is_text.then(|| (corpus.read)(&found.path)).flatten().unwrap_or_default();
        // A notebook is a data file with code in it.
        let is_code = (found.facts.language.is_some() || language::is_code(&found.path))
            && !Language::of(&found.path).is_some_and(Language::is_document);
        let syntax = match found.facts.language.map(Language::family) {
            _ if !is_code => Syntax::Text,
            Some(Language::TypeScript) => Syntax::Script,
            _ => Syntax::Code,
        };
        let is_quotable = is_code && matches!(found.kind, FileKind::Source | FileKind::Test);
        Self {
            file,
            is_quotable,
            layout: Layout::of(found, &bytes, syntax),
            hits: Vec::new(),
            hit_ends: Vec::new(),
        }
    }

    /// Notes where the terms of `query` stand.
    pub fn with_hits(mut self, query: &Query) -> Self {
        let Layout { lines, words, vocabulary, terms, .. } = &*self.layout;
        let slots: Vec<_> = terms.iter().map(|&term| query.slot(term)).collect();
        let of_word = |word: u32| slots[vocabulary[word as usize].clone()].iter().flatten();
        let is_hit: Vec<_> =
            (0..vocabulary.len() as u32).map(|word| of_word(word).next().is_some()).collect();
        for line in lines {
            let found = words[line.words.clone()].iter().filter(|&&word| is_hit[word as usize]);
            self.hits.extend(found.flat_map(|&word| of_word(word)));
            self.hit_ends.push(self.hits.len() as u32);
        }
        self
    }

    /// A line's text, without its indentation.
    pub fn text(&self, line: usize) -> &str {
        &self.text[self.lines[line].bytes.clone()]
    }

    /// The query's terms on a line, repeats included.
    pub fn hits(&self, line: usize) -> &[Slot] {
        let end_of = |line: usize| self.hit_ends.get(line).map_or(0, |&end| end as usize);
        &self.hits[line.checked_sub(1).map_or(0, end_of)..end_of(line)]
    }

    /// The part that a line belongs to.
    pub fn part_at(&self, line: usize) -> &Part {
        &self.parts[self.lines[line].part]
    }

    /// The names that a line calls.
    pub fn calls(&self, line: usize) -> impl Iterator<Item = &str> {
        let text = if self.lines[line].role == Role::Comment { "" } else { self.text(line) };
        memchr::memchr_iter(b'(', text.as_bytes()).filter_map(|at| terms::word_at_end(&text[..at]))
    }
}
