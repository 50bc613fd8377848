//! The inverted index: which files have a term, a name or another key.
//!
//! Records never change, so nor do the segments that invert runs of them. A replaced record's postings are passed over,
//! and the few records newer than the last segment are searched one by one. So an edit writes nothing here.

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    catalog::{Entry, State},
    database::Database,
    segment::Segment,
};
use crate::{
    extract::{
        keys::{self, Space},
        terms::{Counts, FIELDS, FileTerms},
    },
    model::{FileId, Part, Record},
    text::terms::{self, Term},
};

/// Newer records than the last segment's get one of their own past either bound.
const LOOSE_RECORDS: usize = 48;
const LOOSE_TERMS: u32 = 400_000;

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
        self.files_with_keys(&keys, spaces)
    }

    /// The files whose text may have each word of `text`, sorted. `None` if the index knows none of those words.
    pub fn files_saying(&self, text: &str) -> Option<Vec<FileId>> {
        let whole = |(_, word)| {
            let mut last = None;
            terms::split(word, |term, _| last = Some(term));
            last
        };
        let lists =
            terms::words(text).filter_map(whole).map(|term| self.files_with_keys(&[term], &[Space::Text]));
        lists.reduce(|files, others| {
            files.into_iter().filter(|file| others.binary_search(file).is_ok()).collect()
        })
    }

    fn files_with_keys(&self, keys: &[Term], spaces: &[Space]) -> Vec<FileId> {
        let postings =
            self.find(keys).into_iter().flatten().filter(|posting| spaces.contains(&posting.space));
        let mut files: Vec<_> = postings.map(|posting| posting.file).collect();
        files.sort_unstable();
        files.dedup();
        files
    }

    fn in_segments(&self, key: Term) -> Vec<Posting> {
        let found = self.segments.iter().flat_map(|segment| segment.find(&self.database, key));
        found
            .filter_map(|(number, space, counts)| {
                Some(Posting { file: *self.files.get(&number)?, space, counts })
            })
            .collect()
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
    let mut records: Vec<_> = entries.iter().map(|entry| &entry.facts.record).collect();
    records.sort_unstable_by_key(|record| record.id.number);
    let from = |number: u32| records.partition_point(|record| record.id.number < number);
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
fn remake(database: &Database, state: &mut State, numbers: &Range<u32>, mut records: &[&Record]) -> bool {
    let mut replaced = numbers.clone();
    loop {
        let made = (!records.is_empty()).then(|| Segment::invert(&mut records));
        let is_saved = state.update(database, |connection, state, is_current| {
            if !is_current {
                return Ok(());
            }
            for old in state.segments.extract_if(.., |old| replaced.contains(&old.numbers.start)) {
                old.delete(connection)?;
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
