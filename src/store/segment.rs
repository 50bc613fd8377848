//! The postings of a run of records, hashed into buckets so that a look-up reads only a few kilobytes.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::database::{Database, Key, random};
use crate::{
    extract::{
        keys::{self, Space},
        terms::{Counts, FileTerms},
    },
    model::{Part, Record, decode, encode},
    text::terms::Term,
};

/// A record's place in its segment takes this many bits of a posting.
const PLACE_BITS: u32 = 13;
/// Bounds the memory that inverting takes, at eight bytes a posting.
const SEGMENT_POSTINGS: usize = 3 << 20;
/// A look-up reads one bucket of each segment.
const BUCKET_POSTINGS: usize = 1024;

/// Where such postings are, and what they cover.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Segment {
    pub numbers: Range<u32>,
    /// How many of those were in use when it was made.
    pub records: usize,
    /// Whether it has room for many more.
    pub is_small: bool,
    bucket_bits: u32,
    salt: u64,
}

/// A bucket as it is stored: each key with its postings, still encoded.
type Bucket<'a> = Vec<([u8; 4], &'a serde_bytes::Bytes)>;
/// Those postings: the space and place of each, less that of the one before, and its counts.
type Run = Vec<(u16, u16)>;

impl Segment {
    /// Inverts the first of `records`, which are in order, and leaves those that do not fit. Returns the buckets too.
    pub fn invert(records: &mut &[&Record]) -> (Self, Vec<Vec<u8>>) {
        let first = records[0].id.number;
        let (mut postings, mut count) = (Vec::<u64>::new(), 0);
        for record in records.iter().take_while(|record| record.id.number - first < 1 << PLACE_BITS) {
            let place = u64::from(record.id.number - first);
            // From the highest bits down: the key, the space, the place and the counts.
            let pack = |key: Term, space: Space, counts: u16| {
                u64::from(key) << 32 | ((space as u64) << PLACE_BITS | place) << 16 | u64::from(counts)
            };
            let (terms, other_keys) = (record.read(Part::Terms), record.read(Part::Keys));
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
            numbers: first..records[count - 1].id.number + 1,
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

    /// The number of each record that has `key`, with how it has it.
    pub fn find(&self, database: &Database, key: Term) -> impl Iterator<Item = (u32, Space, Counts)> + use<> {
        let bytes = database.require(self.key(self.bucket_of(key)));
        let run = decode::<Bucket>(&bytes).into_iter().find(|(known, _)| *known == key.to_le_bytes());
        let (first, mut position) = (self.numbers.start, 0);
        run.map(|(_, run)| decode::<Run>(run)).unwrap_or_default().into_iter().map(move |(step, counts)| {
            position += u32::from(step);
            (
                first + position % (1 << PLACE_BITS),
                Space::ALL[(position >> PLACE_BITS) as usize],
                Counts(counts),
            )
        })
    }

    pub fn delete(&self, connection: &rusqlite::Connection) -> rusqlite::Result<()> {
        self.key(0).delete_through(connection, self.key((1 << self.bucket_bits) - 1))
    }

    fn bucket_of(&self, key: Term) -> u32 {
        key.unbounded_shr(Term::BITS - self.bucket_bits)
    }

    pub fn key(&self, bucket: u32) -> Key<'static> {
        Key::Bucket { first: self.numbers.start, salt: self.salt, bucket }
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
