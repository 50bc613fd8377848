//! All that is read from a file's text whatever the query. That of a large file is remembered, since a project's central
//! files are candidates for most queries.

use std::{
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    lines::{self, Line},
    parts::{self, Part, Syntax},
};
use crate::{
    model::File,
    text::{
        self,
        terms::{self, Piece, Term},
    },
};

/// A smaller file is as quickly read again.
const MIN_REMEMBERED_BYTES: usize = 48 << 10;
/// Of the texts together. Their layouts take about three times that.
const MAX_REMEMBERED_BYTES: usize = 6 << 20;

/// By the hash of a record and of the bytes that were read, the latest first.
static REMEMBERED: Mutex<Vec<(u64, Arc<Layout>)>> = Mutex::new(Vec::new());

/// A file's lines, parts and words. Lines are counted from 0.
pub struct Layout {
    pub lines: Vec<Line>,
    pub parts: Vec<Part>,
    /// Redacted.
    pub(super) text: String,
    /// Each word of the text in turn, as its position among the distinct ones.
    pub(super) words: Vec<u32>,
    /// Where each distinct word has its terms in `terms`.
    pub(super) vocabulary: Vec<Range<usize>>,
    pub(super) terms: Vec<Term>,
}

impl Layout {
    /// That of `file`, which now holds `bytes`.
    pub(super) fn of(file: &File, bytes: &[u8], syntax: Syntax) -> Arc<Self> {
        if bytes.len() < MIN_REMEMBERED_BYTES {
            return Arc::new(Self::new(file, bytes, syntax));
        }
        let key = xxh3_64_with_seed(bytes, file.facts.record.id.hash);
        let remembered = || REMEMBERED.lock().unwrap_or_else(PoisonError::into_inner);
        let known = remembered().iter().find(|(other, _)| *other == key).map(|(_, layout)| layout.clone());
        let layout = known.unwrap_or_else(|| Arc::new(Self::new(file, bytes, syntax)));
        let (mut all, mut total) = (remembered(), 0);
        all.retain(|(other, _)| *other != key);
        all.insert(0, (key, layout.clone()));
        all.retain(|(_, layout)| {
            total += layout.text.len();
            total <= MAX_REMEMBERED_BYTES
        });
        layout
    }

    fn new(file: &File, bytes: &[u8], syntax: Syntax) -> Self {
        let text = text::redact(&text::decode(bytes)).into_owned();
        let mut lines = lines::split(&text);
        // A file that changed after the sweep no longer has its symbols on the lines that we know.
        let is_current = bytes.len() as u64 == file.bytes;
        let outline = if is_current { file.facts.outline.unpack() } else { Default::default() };
        let parts = parts::divide(&text, &mut lines, &outline.symbols, syntax);
        let (words, vocabulary, terms) = Default::default();
        Self { lines, parts, text, words, vocabulary, terms }.with_words()
    }

    /// Splits and hashes each word once, however often it occurs.
    fn with_words(mut self) -> Self {
        let mut known = FxHashMap::<&str, (u32, u32)>::default();
        for line in &mut self.lines {
            let start = self.words.len();
            for (_, word) in terms::words(&self.text[line.bytes.clone()]) {
                let &mut (position, count) = known.entry(word).or_insert_with(|| {
                    let (first, mut count) = (self.terms.len(), 0);
                    terms::split(word, |term, piece| {
                        count += u32::from(piece != Piece::Compound);
                        self.terms.push(term);
                    });
                    self.vocabulary.push(first..self.terms.len());
                    (self.vocabulary.len() as u32 - 1, count)
                });
                self.words.push(position);
                line.terms += count;
            }
            line.words = start..self.words.len();
        }
        drop(known);
        self
    }
}
