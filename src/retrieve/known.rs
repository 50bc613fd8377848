//! What a reader has been shown, found by its text. So it counts however it came, and stops counting once it changes.

use memchr::memmem;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    query::Query,
    source::{Role, Source},
};
use crate::text::{path, terms};

/// This many lines in a row, with this much text, are no coincidence.
const RUN_LINES: usize = 3;
const RUN_BYTES: usize = 20;

/// The text of a conversation.
#[derive(Default)]
pub struct Known<'a> {
    text: &'a str,
    /// The hash of each line that is not blank, with its line number if it has one, and of each run of such lines.
    hashes: FxHashSet<u64>,
}

impl<'a> Known<'a> {
    /// Takes in `text`.
    pub fn new(text: &'a str) -> Self {
        let lines = text.lines().map(unnumbered).filter(|(_, code)| !code.is_empty());
        let (numbers, lines): (Vec<_>, Vec<_>) =
            lines.map(|(number, code)| (number, xxh3_64(code.as_bytes()))).unzip();
        let single = numbers.iter().zip(&lines).map(|(number, line)| line ^ number);
        Self { text, hashes: single.chain(lines.windows(RUN_LINES).map(run_hash)).collect() }
    }

    /// Whether nothing has been said yet.
    pub(super) fn is_empty(&self) -> bool {
        self.hashes.is_empty()
    }

    /// By line of `source`, the file at `file`, whether the reader has it.
    pub(super) fn lines(&self, source: &Source, file: &str) -> Vec<bool> {
        let mut is_known = vec![false; source.lines.len()];
        if memmem::find(self.text.as_bytes(), path::name(file).as_bytes()).is_none() {
            return is_known;
        }
        let filled: Vec<_> =
            (0..source.lines.len()).filter(|&line| source.lines[line].role != Role::Blank).collect();
        let hashes: Vec<_> =
            filled.iter().map(|&line| xxh3_64(unnumbered(source.text(line)).1.as_bytes())).collect();
        for (&line, hash) in filled.iter().zip(&hashes) {
            let is_whole_file = filled.len() < RUN_LINES && self.hashes.contains(hash);
            is_known[line] = is_whole_file || self.hashes.contains(&(hash ^ (line as u64 + 1)));
        }
        for (run, hashes) in filled.windows(RUN_LINES).zip(hashes.windows(RUN_LINES)) {
            let bytes: usize = run.iter().map(|&line| source.text(line).len()).sum();
            if bytes >= RUN_BYTES && self.hashes.contains(&run_hash(hashes)) {
                is_known[run[0]..=run[RUN_LINES - 1]].fill(true);
            }
        }
        is_known
    }

    /// By slot, whether a term of `query` has come up lately.
    pub(super) fn terms(&self, query: &Query) -> Vec<bool> {
        const LATELY_BYTES: usize = 100_000;
        let mut has_come_up = vec![false; query.terms.len()];
        let lately = &self.text[self.text.ceil_char_boundary(self.text.len().saturating_sub(LATELY_BYTES))..];
        terms::each(lately, |term, _| {
            query.slot(term).into_iter().for_each(|slot| has_come_up[usize::from(slot)] = true)
        });
        has_come_up
    }
}

/// The number that a bundle, `cat -n` or `grep -n` puts before a line, or else 0, and the line without indentation.
fn unnumbered(line: &str) -> (u64, &str) {
    let line = line.trim_ascii();
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    let code = rest.strip_prefix([' ', '\t', ':', '-']).or(rest.is_empty().then_some(rest));
    digits.parse().ok().zip(code).map_or((0, line), |(number, code)| (number, code.trim_ascii_start()))
}

fn run_hash(lines: &[u64]) -> u64 {
    lines.iter().fold(0, |hash, line| hash.rotate_left(21) ^ line)
}
