//! The inverted index: which files have a term, a name or another key.
//!
//! Records never change, so nor do the segments that invert runs of them. A replaced record's postings are passed over,
//! and the few records newer than the last segment are searched one by one. So an edit writes nothing here.

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    catalog::{Entry, State, random},
    database::{Database, Key},
};
use crate::{
    extract::{
        keys::{self, Space},
        terms::{Counts, FIELDS, FileTerms},
    },
    model::{FileId, Part, Record, decode, encode},
    text::terms::Term,
};

/// A record's place in its segment takes this many bits of a posting.
const PLACE_BITS: u32 = 13;
/// Bounds the memory that inverting takes, at eight bytes a posting.
const SEGMENT_POSTINGS: usize = 3 << 20;
/// A look-up reads one bucket of each segment.
const BUCKET_POSTINGS: usize = 1024;
/// Newer records than the last segment's get one of their own past either bound.
const LOOSE_RECORDS: usize = 48;
const LOOSE_TERMS: u32 = 400_000;

/// The postings of a run of records.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Segment {
    numbers: Range<u32>,
    /// How many of those were in use when it was made.
    records: usize,
    /// Whether it has room for many more.
    is_small: bool,
    bucket_bits: u32,
    salt: u64,
}

/// One file that has a key.
#[derive(Clone, Copy)]
pub struct Posting {
    /// The file.
    pub file: FileId,
    /// How it has it.
    pub space: Space,
    /// In [`Space::Text`], how often.
    pub counts: Counts,
}

/// The inverted index of the files of one sweep.
pub struct Postings {
    /// By [`FileId`], how many terms each field holds.
    pub lengths: Vec<[u32; FIELDS]>,
    database: Arc<Database>,
    segments: Vec<Segment>,
    /// By the number of their record.
    files: FxHashMap<u32, FileId>,
    loose: Vec<(FileId, Record)>,
}

/// A bucket as it is stored: each key with its postings, still encoded.
type Bucket<'a> = Vec<([u8; 4], &'a serde_bytes::Bytes)>;
/// Those postings: the space and place of each, less that of the one before, and its counts.
type Run = Vec<(u16, u16)>;

impl Postings {
    pub(super) fn new(database: Arc<Database>, state: &State, entries: &[Entry]) -> Self {
        let end = state.segments.last().map_or(0, |segment| segment.numbers.end);
        let loose = entries.iter().enumerate().filter(|(_, entry)| entry.id().number >= end);
        Self {
            lengths: entries.iter().map(|entry| entry.lengths).collect(),
            database,
            segments: state.segments.clone(),
            files: entries.iter().zip(0..).map(|(entry, file)| (entry.id().number, file)).collect(),
            loose: loose.map(|(file, entry)| (file, entry.facts.record.clone())).collect(),
        }
    }

    /// For each of `keys`, the files that have it, in no order.
    pub fn find(&self, keys: &[Term]) -> Vec<Vec<Posting>> {
        let mut found: Vec<_> = keys.par_iter().map(|&key| self.in_segments(key)).collect();
        for (file, record) in &self.loose {
            let (terms, other_keys) = (record.read(Part::Terms), record.read(Part::Keys));
            let terms = FileTerms::new(&terms);
            for (&key, postings) in keys.iter().zip(&mut found) {
                let in_text = terms.find(key).map(|position| (Space::Text, terms.counts(position)));
                let others = keys::spaces_of(&other_keys, key).map(|space| (space, Counts::default()));
                postings.extend(in_text.into_iter().chain(others).map(|(space, counts)| Posting {
                    file: *file,
                    space,
                    counts,
                }));
            }
        }
        found
    }

    /// The files that may have any of `names` in one of `spaces`, sorted.
    pub fn files_with<'a>(&self, names: impl IntoIterator<Item = &'a str>, spaces: &[Space]) -> Vec<FileId> {
        let keys: Vec<_> = names.into_iter().map(keys::of_name).collect();
        let postings =
            self.find(&keys).into_iter().flatten().filter(|posting| spaces.contains(&posting.space));
        let mut files: Vec<_> = postings.map(|posting| posting.file).collect();
        files.sort_unstable();
        files.dedup();
        files
    }

    fn in_segments(&self, key: Term) -> Vec<Posting> {
        let mut postings = Vec::new();
        for segment in &self.segments {
            let bytes = self.database.require(segment.key(segment.bucket_of(key)));
            let bucket: Bucket = decode(&bytes);
            let Some((_, run)) = bucket.iter().find(|(known, _)| *known == key.to_le_bytes()) else {
                continue;
            };
            let mut position = 0;
            for (step, counts) in decode::<Run>(run) {
                position += u32::from(step);
                let number = segment.numbers.start + position % (1 << PLACE_BITS);
                let space = Space::ALL[(position >> PLACE_BITS) as usize];
                postings.extend(self.files.get(&number).map(|&file| Posting {
                    file,
                    space,
                    counts: Counts(counts),
                }));
            }
        }
        postings
    }
}

impl Segment {
    /// Inverts the first of `records`, which are in order, and leaves those that do not fit. Returns the buckets too.
    fn invert(records: &mut &[&Entry]) -> (Self, Vec<Vec<u8>>) {
        let first = records[0].id().number;
        let (mut postings, mut count) = (Vec::<u64>::new(), 0);
        for entry in records.iter().take_while(|entry| entry.id().number - first < 1 << PLACE_BITS) {
            let place = u64::from(entry.id().number - first);
            // From the highest bits down: the key, the space, the place and the counts.
            let pack = |key: Term, space: Space, counts: u16| {
                u64::from(key) << 32 | ((space as u64) << PLACE_BITS | place) << 16 | u64::from(counts)
            };
            let (terms, other_keys) =
                (entry.facts.record.read(Part::Terms), entry.facts.record.read(Part::Keys));
            let terms = FileTerms::new(&terms);
            postings.extend(
                terms.terms().enumerate().map(|(at, term)| pack(term, Space::Text, terms.counts(at).0)),
            );
            postings.extend(keys::each(&other_keys).map(|(key, space)| pack(key, space, 0)));
            count += 1;
            if postings.len() >= SEGMENT_POSTINGS {
                break;
            }
        }
        postings.par_sort_unstable();
        let segment = Self {
            numbers: first..records[count - 1].id().number + 1,
            records: count,
            is_small: postings.len() < SEGMENT_POSTINGS / 2,
            bucket_bits: (postings.len() / BUCKET_POSTINGS + 1).ilog2(),
            salt: random(),
        };
        *records = &records[count..];
        let start =
            |bucket| postings.partition_point(|posting| segment.bucket_of((posting >> 32) as Term) < bucket);
        let buckets = (0..1 << segment.bucket_bits).into_par_iter();
        let buckets =
            buckets.map(|bucket| encode_bucket(&postings[start(bucket)..start(bucket + 1)])).collect();
        (segment, buckets)
    }

    fn bucket_of(&self, key: Term) -> u32 {
        key.unbounded_shr(Term::BITS - self.bucket_bits)
    }

    fn key(&self, bucket: u32) -> Key<'static> {
        Key::Bucket { first: self.numbers.start, salt: self.salt, bucket }
    }
}

/// Gives the loose records of `entries` a segment once there are enough, and remakes those that are mostly waste.
pub(super) fn maintain(database: &Database, state: &mut State, entries: &[Entry]) {
    let end = state.segments.last().map_or(0, |segment| segment.numbers.end);
    let loose = || entries.iter().filter(|entry| entry.id().number >= end);
    if loose().count() <= LOOSE_RECORDS && loose().flat_map(|entry| entry.lengths).sum::<u32>() <= LOOSE_TERMS
    {
        return;
    }
    let mut records: Vec<_> = entries.iter().collect();
    records.sort_unstable_by_key(|entry| entry.id().number);
    let from = |number: u32| records.partition_point(|entry| entry.id().number < number);
    let in_use = |segment: &Segment| from(segment.numbers.end) - from(segment.numbers.start);

    // A small segment is merged once as much has come after it, so that there are only logarithmically many.
    let mut start = end;
    for segment in state.segments.iter().rev() {
        if !segment.is_small || in_use(segment) > 2 * (records.len() - from(start)) {
            break;
        }
        start = segment.numbers.start;
    }
    let wasteful = state
        .segments
        .iter()
        .filter(|segment| segment.numbers.end <= start && in_use(segment) * 2 < segment.records);
    let ranges: Vec<_> =
        wasteful.map(|segment| segment.numbers.clone()).chain(std::iter::once(start..u32::MAX)).collect();
    for numbers in ranges {
        if !remake(database, state, &numbers, &records[from(numbers.start)..from(numbers.end)]) {
            return;
        }
    }
}

/// Replaces the segments of `numbers` with those of `records`. Says whether no other process got in between.
fn remake(database: &Database, state: &mut State, numbers: &Range<u32>, mut records: &[&Entry]) -> bool {
    let mut replaced = numbers.clone();
    loop {
        let made = (!records.is_empty()).then(|| Segment::invert(&mut records));
        let is_saved = state.update(database, |connection, state, is_current| {
            if !is_current {
                return Ok(());
            }
            for old in state.segments.extract_if(.., |old| replaced.contains(&old.numbers.start)) {
                old.key(0).delete_through(connection, old.key((1 << old.bucket_bits) - 1))?;
            }
            let Some((segment, buckets)) = made else { return Ok(()) };
            buckets
                .iter()
                .zip(0..)
                .try_for_each(|(bytes, bucket)| segment.key(bucket).put(connection, bytes))?;
            replaced.start = segment.numbers.end;
            let at = state.segments.partition_point(|other| other.numbers.start < segment.numbers.start);
            state.segments.insert(at, segment);
            Ok(())
        });
        if !is_saved || records.is_empty() {
            return is_saved;
        }
    }
}

fn encode_bucket(postings: &[u64]) -> Vec<u8> {
    let (mut bytes, mut run, mut ends) = (Vec::new(), Run::new(), Vec::new());
    for same_key in postings.chunk_by(|a, b| a >> 32 == b >> 32) {
        let mut previous = 0;
        run.clear();
        run.extend(same_key.iter().map(|&posting| {
            let position = (posting >> 16) as u16;
            (position - std::mem::replace(&mut previous, position), posting as u16)
        }));
        let start = bytes.len();
        bytes = postcard::to_extend(&run, bytes).expect("plain data always encodes");
        ends.push((((same_key[0] >> 32) as Term).to_le_bytes(), start..bytes.len()));
    }
    encode(
        &ends.into_iter().map(|(key, run)| (key, serde_bytes::Bytes::new(&bytes[run]))).collect::<Bucket>(),
    )
}
