//! The encoded form of a file's terms, searched in place.
//!
//! | part | bytes |
//! |---|---|
//! | header | the number of terms, of chunks, of pair blocks, and of terms in each field: `u32` each |
//! | terms | a sorted `u32` each |
//! | counts | a `u16` a term: see [`Counts`] |
//! | chunks | the first line (`u32`) and the length (`u8`) of each |
//! | pairs | a Bloom filter of neighbouring terms, in `u32` blocks |
//! | postings | if there are several chunks, a run of varints a term: chunk gap, count, and "last" bit |
//!
//! Numbers are little-endian. Damaged bytes read as fewer terms, never as a panic.

use super::{Entry, Tally};
use crate::text::terms::{self, Term};

/// Where in a file a term stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// Code, or a document's text.
    Body,
    /// Comments and docstrings.
    Comments,
    /// String literals.
    Strings,
    /// The names that the file defines, or a document's headings.
    Names,
}

/// The number of [`Field`]s.
pub const FIELDS: usize = 4;

/// Whether a term is the whole name of something that the file defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Defined {
    /// It is not.
    No,
    /// A field or an alias.
    Minor,
    /// A method or a nested type.
    Member,
    /// A top-level symbol.
    TopLevel,
}

/// A run of lines, as a rule one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chunk {
    /// Its first line, from 1.
    pub line: u32,
    /// How many terms it holds, repeats included.
    pub terms: u32,
}

/// How often one term stands in each field, rounded down to a step, and whether it is [`Defined`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts(pub u16);

/// A view of one file's encoded terms.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileTerms<'a> {
    /// How many terms each [`Field`] holds, repeats included.
    pub lengths: [u32; FIELDS],
    terms: &'a [[u8; 4]],
    counts: &'a [[u8; 2]],
    chunks: &'a [[u8; 5]],
    pairs: &'a [[u8; 4]],
    postings: &'a [u8],
}

const STEPS: [u8; 16] = [0, 1, 2, 3, 4, 6, 9, 14, 20, 28, 40, 56, 80, 120, 170, 250];
/// The shift and the mask of each field's step.
const LAYOUT: [(u16, u16); FIELDS] = [(0, 15), (4, 15), (8, 7), (11, 7)];
const DEFINED_SHIFT: u16 = 14;
const MAX_CHUNK_COUNT: u32 = 4;
/// Repeats included, so a block holds three or four distinct pairs.
const PAIRS_PER_BLOCK: usize = 8;
/// A file with more pairs than fit is a table, and gets no filter.
const MAX_PAIR_BLOCKS: usize = 1 << 15;

impl Counts {
    /// The count in each [`Field`].
    pub fn by_field(self) -> [u8; FIELDS] {
        LAYOUT.map(|(shift, mask)| STEPS[usize::from(self.0 >> shift & mask)])
    }

    /// What the term is the name of.
    pub fn defined(self) -> Defined {
        [Defined::No, Defined::Minor, Defined::Member, Defined::TopLevel]
            [usize::from(self.0 >> DEFINED_SHIFT)]
    }

    fn new(entry: &Entry) -> Self {
        static STEP_OF: [u8; 256] = {
            let (mut step_of, mut count, mut step) = ([0; 256], 0, 0);
            while count < 256 {
                if step < 15 && STEPS[step + 1] as usize == count {
                    step += 1;
                }
                step_of[count] = step as u8;
                count += 1;
            }
            step_of
        };
        let steps =
            entry.counts.iter().zip(LAYOUT).map(|(&count, (shift, mask))| {
                u16::from(STEP_OF[count.min(255) as usize]).min(mask) << shift
            });
        Self(steps.sum::<u16>() | (entry.defined as u16) << DEFINED_SHIFT)
    }
}

impl<'a> FileTerms<'a> {
    /// Opens `bytes`. An unread file has none, and so no terms.
    pub fn new(mut bytes: &'a [u8]) -> Self {
        fn take<'a, const N: usize>(bytes: &mut &'a [u8], count: usize) -> Option<&'a [[u8; N]]> {
            Some(bytes.split_off(..count.checked_mul(N)?)?.as_chunks().0)
        }
        let mut open = || {
            let header = take::<4>(&mut bytes, 3 + FIELDS)?;
            let number = |position: usize| u32::from_le_bytes(header[position]);
            Some(Self {
                lengths: std::array::from_fn(|field| number(3 + field)),
                terms: take(&mut bytes, number(0) as usize)?,
                counts: take(&mut bytes, number(0) as usize)?,
                chunks: take(&mut bytes, number(1) as usize)?,
                pairs: take(&mut bytes, number(2) as usize)?,
                postings: bytes,
            })
        };
        open().unwrap_or_default()
    }

    /// The distinct terms, in rising order.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = Term> + use<'a> {
        self.terms.iter().map(|&term| Term::from_le_bytes(term))
    }

    /// The position of `term` among [`Self::terms`].
    pub fn find(&self, term: Term) -> Option<usize> {
        self.terms.binary_search_by_key(&term, |&term| Term::from_le_bytes(term)).ok()
    }

    /// The counts of the term at `position`.
    pub fn counts(&self, position: usize) -> Counts {
        Counts(self.counts.get(position).map_or(0, |&counts| u16::from_le_bytes(counts)))
    }

    /// Whether `second` follows `first` somewhere. About one "yes" in thirty is wrong.
    pub fn has_pair(&self, first: Term, second: Term) -> bool {
        let (block, bits) = pair_bits(terms::pair(first, second), self.pairs.len());
        self.pairs.get(block).is_some_and(|&block| u32::from_le_bytes(block) & bits == bits)
    }

    /// The chunks, in the order of their lines.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = Chunk> + use<'a> {
        self.chunks
            .iter()
            .map(|&[line @ .., terms]| Chunk { line: u32::from_le_bytes(line), terms: terms.into() })
    }

    /// For each of `positions`, which rise, calls `visit(index in positions, chunk, count)` with the chunks
    /// that hold that term.
    pub fn postings(&self, positions: impl Iterator<Item = usize>, mut visit: impl FnMut(usize, usize, u32)) {
        let (mut bytes, mut next) = (self.postings.iter(), 0);
        for (index, position) in positions.enumerate() {
            if self.chunks.len() == 1 {
                let [body, comments, strings, _] = self.counts(position).by_field().map(u32::from);
                visit(index, 0, (body + comments + strings).min(MAX_CHUNK_COUNT));
                continue;
            }
            // A varint ends in its low bits, so a run ends at a byte with the top bit clear and the lowest set.
            while next < position {
                let Some(byte) = bytes.next() else { return };
                next += usize::from(byte & 0x81 == 1);
            }
            let (mut chunk, mut value) = (0usize, 0u32);
            while next == position {
                let Some(byte) = bytes.next() else { return };
                value = value << 7 | u32::from(byte & 0x7f);
                if byte & 0x80 == 0 {
                    chunk += (value >> 3) as usize;
                    if chunk >= self.chunks.len() {
                        return;
                    }
                    visit(index, chunk, (value >> 1 & 3) + 1);
                    next += (value & 1) as usize;
                    value = 0;
                }
            }
        }
    }
}

pub(super) fn encode(tally: &Tally) -> Vec<u8> {
    let Tally { entries, postings, chunks, lengths, pairs } = tally;
    if entries.is_empty() {
        return Vec::new();
    }
    let key = |(position, entry): (usize, &Entry)| u64::from(entry.term) << 32 | position as u64;
    let mut keys: Vec<_> = entries.iter().enumerate().map(key).collect();
    keys.sort_unstable();
    let order = || keys.iter().map(|&key| key as u32 as usize);

    let block_count = Some(pairs.len().div_ceil(PAIRS_PER_BLOCK)).filter(|&count| count <= MAX_PAIR_BLOCKS);
    let mut blocks = vec![0; block_count.unwrap_or(0)];
    for &pair in pairs.iter().filter(|_| block_count.is_some()) {
        let (block, bits) = pair_bits(pair, blocks.len());
        blocks[block] |= bits;
    }

    let mut bytes = Vec::with_capacity(entries.len() * 8 + pairs.len() / 2 + postings.len() * 2);
    for number in [entries.len() as u32, chunks.len() as u32, blocks.len() as u32].iter().chain(lengths) {
        bytes.extend(number.to_le_bytes());
    }
    order().for_each(|position| bytes.extend(entries[position].term.to_le_bytes()));
    order().for_each(|position| bytes.extend(Counts::new(&entries[position]).0.to_le_bytes()));
    for chunk in chunks {
        bytes.extend(chunk.line.to_le_bytes());
        bytes.push(chunk.terms.min(255) as u8);
    }
    bytes.extend(blocks.into_iter().flat_map(u32::to_le_bytes));
    if chunks.len() > 1 {
        encode_postings(tally, order(), &mut bytes);
    }
    bytes.shrink_to_fit();
    bytes
}

/// The block of `pair`, from its high bits, and its three bits there, from its low ones.
fn pair_bits(pair: Term, blocks: usize) -> (usize, u32) {
    let block = (u64::from(pair) * blocks as u64) >> 32;
    (block as usize, 1 << (pair & 31) | 1 << (pair >> 5 & 31) | 1 << (pair >> 10 & 31))
}

fn encode_postings(tally: &Tally, order: impl Iterator<Item = usize>, bytes: &mut Vec<u8>) {
    const NONE: u32 = u32::MAX;
    let mut first = vec![NONE; tally.entries.len()];
    let mut following = vec![NONE; tally.postings.len()];
    for (position, posting) in tally.postings.iter().enumerate().rev() {
        following[position] = std::mem::replace(&mut first[posting.entry as usize], position as u32);
    }
    for entry in order {
        let (mut position, mut chunk) = (first[entry], 0);
        while let Some(posting) = tally.postings.get(position as usize) {
            position = following[position as usize];
            let count = posting.count.min(MAX_CHUNK_COUNT) - 1;
            let value = (posting.chunk - chunk) << 3 | count << 1 | u32::from(position == NONE);
            chunk = posting.chunk;
            for group in (1..=(value | 1).ilog2() / 7).rev() {
                bytes.push((value >> (7 * group)) as u8 | 0x80);
            }
            bytes.push(value as u8 & 0x7f);
        }
    }
}
