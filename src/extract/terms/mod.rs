//! One file's part of the search index: its terms, counted by field and by chunk.
//!
//! A chunk is a function with the comment above it, or a slice of a long function or of other text.

mod blob;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub use blob::{Chunk, Counts, Defined, FIELDS, Field, FileTerms};

use super::Parsed;
use crate::{
    language::{self, Class},
    model::{Symbol, SymbolKind},
    text::{
        self,
        terms::{self, Piece, Term},
    },
};

/// Generated files and data say what they are about early on.
const MAX_DATA_BYTES: usize = 32 << 10;
/// No file that people wrote comes near this; tables of registers and word lists do.
const MAX_TERMS: usize = 24_000;
/// A chunk ends at the first line end past this many terms.
const CHUNK_TERMS: u32 = 80;

/// Encodes the terms of `source`, and says whether they are all there. [`FileTerms`] reads them back.
pub(super) fn index(path: &str, source: &str, parsed: &Parsed) -> (Vec<u8>, bool) {
    let is_data = || parsed.facts.is_generated || language::class_of(path) == Some(Class::Data);
    let is_cut = source.len() > MAX_DATA_BYTES && is_data();
    let source = if is_cut { &source[..source.floor_char_boundary(MAX_DATA_BYTES)] } else { source };
    let source = text::blank_secrets(source);
    let mut counter = Counter::with_capacity(source.len() / 32);
    counter.count_text(&source, parsed);
    counter.count_symbols(&parsed.outline.symbols);
    counter.count_name(&parsed.facts.title);
    parsed.facts.headings.iter().for_each(|heading| counter.count_name(heading));
    (blob::encode(&counter.tally), !is_cut && counter.tally.entries.len() < MAX_TERMS)
}

/// What has been counted in a file.
#[derive(Default)]
struct Tally {
    entries: Vec<Entry>,
    /// In the order of their chunks.
    postings: Vec<Posting>,
    chunks: Vec<Chunk>,
    lengths: [u32; FIELDS],
    /// Each term with the one before it, compounds aside.
    pairs: Vec<Term>,
}

struct Entry {
    term: Term,
    counts: [u32; FIELDS],
    defined: Defined,
    last_posting: u32,
}

/// How often a chunk holds a term.
struct Posting {
    entry: u32,
    chunk: u32,
    count: u32,
}

#[derive(Default)]
struct Counter<'a> {
    tally: Tally,
    entry_of: FxHashMap<Term, u32>,
    /// Each word seen, as a range of `word_entries`, so that it is split and hashed once.
    words: FxHashMap<&'a str, Range<u32>>,
    word_entries: Vec<(u32, Piece)>,
    previous: Term,
    /// Postings from here on belong to the open chunk.
    chunk_postings: u32,
}

impl<'a> Counter<'a> {
    fn with_capacity(words: usize) -> Self {
        let mut counter = Self::default();
        counter.entry_of.reserve(words.min(2048));
        counter.words.reserve(words.min(2048));
        counter
    }

    fn count_text(&mut self, source: &'a str, parsed: &Parsed) {
        let mut cuts = chunk_starts(&parsed.outline.symbols).into_iter().peekable();
        let mut comments = parsed.comments.iter().peekable();
        let mut line_ends = memchr::memchr_iter(b'\n', source.as_bytes()).peekable();
        let mut quotes = memchr::memchr3_iter(b'"', b'\'', b'`', source.as_bytes()).peekable();
        let is_code = parsed.facts.language.is_some_and(|language| !language.is_document());
        let (mut line, mut line_start, mut open_quote) = (1, 0, None);
        self.tally.chunks.push(Chunk { line, terms: 0 });
        for (at, word) in terms::words(source) {
            let previous_line = line;
            while let Some(end) = line_ends.next_if(|&end| end < at) {
                (line, line_start, open_quote) = (line + 1, end, None);
            }
            if line != previous_line {
                let is_cut = std::iter::from_fn(|| cuts.next_if(|&cut| cut <= line)).count() > 0;
                self.start_line(line, is_cut);
            }
            // Pairing quotes within a line is wrong now and then, which costs a little weight and no more.
            while let Some(quote_at) = quotes.next_if(|&quote_at| quote_at < at) {
                let quote = source.as_bytes()[quote_at];
                match open_quote {
                    None if quote_at >= line_start && !source[..quote_at].ends_with(['&', '<']) => {
                        open_quote = Some(quote);
                    }
                    Some(open) if open == quote => open_quote = None,
                    _ => {}
                }
            }
            while comments.next_if(|comment| comment.end <= at).is_some() {}
            let field = match comments.peek() {
                Some(comment) if comment.start <= at => Field::Comments,
                _ if is_code && open_quote.is_some() => Field::Strings,
                _ => Field::Body,
            };
            self.count_word(word, field);
        }
    }

    fn start_line(&mut self, line: u32, is_cut: bool) {
        let terms = self.tally.chunks.last().map_or(0, |chunk| chunk.terms);
        if terms >= CHUNK_TERMS || is_cut && terms > 0 {
            self.tally.chunks.push(Chunk { line, terms: 0 });
            self.chunk_postings = self.tally.postings.len() as u32;
        }
    }

    fn count_word(&mut self, word: &'a str, field: Field) {
        let range = self.entries_of(word);
        let Tally { entries, postings, chunks, lengths, pairs } = &mut self.tally;
        let chunk = chunks.len() - 1;
        chunks[chunk].terms += range.len() as u32;
        lengths[field as usize] += range.len() as u32;
        for &(position, piece) in &self.word_entries[range] {
            let entry = &mut entries[position as usize];
            entry.counts[field as usize] += 1;
            if piece != Piece::Compound {
                pairs.push(terms::pair(std::mem::replace(&mut self.previous, entry.term), entry.term));
            }
            match postings.get_mut(entry.last_posting as usize) {
                Some(posting) if entry.last_posting >= self.chunk_postings => posting.count += 1,
                _ => {
                    entry.last_posting = postings.len() as u32;
                    postings.push(Posting { entry: position, chunk: chunk as u32, count: 1 });
                }
            }
        }
    }

    fn count_symbols(&mut self, symbols: &[Symbol]) {
        let mut pending = vec![(symbols, Defined::TopLevel)];
        while let Some((symbols, level)) = pending.pop() {
            for symbol in symbols {
                if symbol.kind == SymbolKind::Route {
                    // Its verb is no name, and its path defines none.
                    self.count_name(symbol.name.split_once(' ').map_or("", |(_, path)| path));
                    continue;
                }
                let (level, name) = match symbol.name.rsplit_once('.') {
                    Some((_, method)) => (Defined::Member, method),
                    None => (level, symbol.name.as_str()),
                };
                let is_minor =
                    symbol.alias_of.is_some() || symbol.kind.is_value() && level == Defined::Member;
                self.count_name(name);
                if let Some(&position) = self.entry_of.get(&terms::whole(name)) {
                    let defined = &mut self.tally.entries[position as usize].defined;
                    *defined = (*defined).max(if is_minor { Defined::Minor } else { level });
                }
                pending.push((&symbol.members, Defined::Member));
            }
        }
    }

    /// Only words seen in the text count, since that is where secrets were blanked and limits applied.
    fn count_name(&mut self, name: &str) {
        for range in terms::words(name).filter_map(|(_, word)| self.words.get(word)) {
            for &(position, _) in &self.word_entries[range.start as usize..range.end as usize] {
                self.tally.entries[position as usize].counts[Field::Names as usize] += 1;
                self.tally.lengths[Field::Names as usize] += 1;
            }
        }
    }

    fn entries_of(&mut self, word: &'a str) -> Range<usize> {
        let range = self.words.entry(word).or_insert_with(|| {
            let start = self.word_entries.len() as u32;
            let entries = &mut self.tally.entries;
            terms::split(word, |term, piece| {
                if entries.len() >= MAX_TERMS {
                    return self
                        .word_entries
                        .extend(self.entry_of.get(&term).map(|&position| (position, piece)));
                }
                let position = *self.entry_of.entry(term).or_insert_with(|| {
                    entries.push(Entry {
                        term,
                        counts: [0; FIELDS],
                        defined: Defined::No,
                        last_posting: u32::MAX,
                    });
                    entries.len() as u32 - 1
                });
                self.word_entries.push((position, piece));
            });
            start..self.word_entries.len() as u32
        });
        range.start as usize..range.end as usize
    }
}

/// The line after each function and type, so that the comment above the next one goes with that one.
fn chunk_starts(symbols: &[Symbol]) -> Vec<u32> {
    const MIN_LINES: u32 = 2;
    let (mut cuts, mut pending) = (Vec::new(), vec![symbols]);
    while let Some(symbols) = pending.pop() {
        for symbol in symbols.iter().filter(|symbol| symbol.end_line + 1 >= symbol.line + MIN_LINES) {
            cuts.push(symbol.end_line + 1);
            pending.push(&symbol.members);
        }
    }
    cuts.sort_unstable();
    cuts
}
