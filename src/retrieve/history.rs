//! What past commits say about files. Messages are kept as term hashes, and paths as hashes too.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    query::{Query, Slot},
    rarity,
};
use crate::{
    error::Result,
    git::{Commit, Repository},
    model::{Control, File, FileId},
    text::{self, terms, terms::Term},
};

const MAX_COMMITS: usize = 5000;
/// A larger commit is a sweep through the code, and says little about any one file.
const MAX_CHANGED: usize = 20;
const MAX_MOVED: usize = 2000;
const MAX_MESSAGE_BYTES: usize = 2000;
const MAX_MESSAGE_TERMS: usize = 64;
const VOTERS: usize = 30;
/// How many commits ago a change has lost most of its claim to be work in progress.
const RECENT_COMMITS: f32 = 30.0;

/// The latest commits reachable from `HEAD`, newest first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct History {
    stamp: String,
    commits: Vec<Record>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Record {
    id: u64,
    /// The message's distinct terms, the subject's first.
    terms: Vec<Term>,
    subject_terms: usize,
    changed: Vec<u32>,
    moved: Vec<(u32, u32)>,
}

/// A [`History`] held against today's files and one query.
#[derive(Default)]
pub(super) struct CommitEvidence {
    /// Newest first.
    pub commits: Vec<PastCommit>,
    /// For each query term, how many messages have it.
    pub messages_with: Vec<u32>,
    /// For each file, how many commits changed it.
    pub changes: Vec<f32>,
    /// The same, with all but the last few dozen commits faded out.
    pub recency: Vec<f32>,

    /// For each file, the votes of the commits whose messages are most like the query.
    pub votes: Vec<f32>,
}

/// A commit, as far as it bears on today's files and the query.
pub(super) struct PastCommit {
    pub files: Vec<FileId>,
    /// The query's terms in its message, and whether each is in the subject.
    shared: Vec<(Slot, bool)>,
}

impl History {
    /// Reads what [`Self::encode`] wrote. Anything else is an empty history.
    pub fn decode(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).unwrap_or_default()
    }

    /// The form to cache.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }

    /// Follows `HEAD`, reading only the commits not yet known, as seen from `folder` (a path from the top).
    /// Says whether there is something new to cache. If git fails, the history is empty.
    pub fn update(&mut self, repository: &Repository, folder: &str, control: &Control) -> Result<bool> {
        let stamp =
            repository.history_stamp().map(|stamp| format!("{:x} {folder}", xxh3_64(stamp.as_bytes())));
        if stamp.as_ref() == Some(&self.stamp) {
            return Ok(false);
        }
        let Self { stamp: old_stamp, commits } = std::mem::take(self);
        let Some((stamp, ids)) =
            stamp.and_then(|stamp| Some((stamp, repository.recent_commits(MAX_COMMITS)?)))
        else {
            return Ok(false);
        };
        let is_same_folder = old_stamp.split_once(' ').is_some_and(|(_, old)| old == folder);
        let mut known: FxHashMap<_, _> =
            commits.into_iter().filter(|_| is_same_folder).map(|record| (record.id, record)).collect();
        let key = |id: &str| xxh3_64(id.as_bytes());
        let new: Vec<_> = ids.iter().map(String::as_str).filter(|id| !known.contains_key(&key(id))).collect();
        if !new.is_empty() {
            repository.read_commits(folder, &new, |commit| {
                known.insert(key(&commit.id), Record::new(key(&commit.id), &commit));
                control.check().is_ok()
            });
        }
        control.check()?;
        *self = Self { stamp, commits: ids.iter().filter_map(|id| known.remove(&key(id))).collect() };
        Ok(true)
    }

    /// Those of today's `files` that each commit changed, the newest commit first.
    pub fn changed_together(&self, files: &[File]) -> Vec<Vec<FileId>> {
        self.held_against(files).map(|(_, changed)| changed).collect()
    }

    fn held_against(&self, files: &[File]) -> impl Iterator<Item = (&Record, Vec<FileId>)> {
        let mut ids: FxHashMap<_, _> =
            files.iter().zip(0..).map(|(file, id)| (hash(&file.path), id)).collect();
        self.commits.iter().filter_map(move |record| {
            // Going back in time, a moved file answers to its older name too.
            for (from, to) in &record.moved {
                if let Some(&id) = ids.get(to) {
                    ids.entry(*from).or_insert(id);
                }
            }
            let changed = record.changed.iter().filter_map(|path| ids.get(path).copied()).collect();
            (!record.changed.is_empty()).then_some((record, changed))
        })
    }

    pub(super) fn recall(&self, files: &[File], query: &Query) -> CommitEvidence {
        let per_file = || vec![0.0; files.len()];
        let mut past = CommitEvidence {
            commits: Vec::new(),
            messages_with: vec![0; query.terms.len()],
            changes: per_file(),
            recency: per_file(),

            votes: per_file(),
        };
        let mut records = Vec::new();
        for (record, changed) in self.held_against(files) {
            let recency = (-(records.len() as f32) / RECENT_COMMITS).exp() / (changed.len() as f32).sqrt();
            for &file in &changed {
                past.changes[file] += 1.0;
                past.recency[file] += recency;
            }
            let terms = record.terms.iter().enumerate();
            let shared: Vec<_> = terms
                .filter_map(|(at, &term)| Some((query.slot(term)?, at < record.subject_terms)))
                .collect();
            shared.iter().for_each(|&(slot, _)| past.messages_with[usize::from(slot)] += 1);
            past.commits.push(PastCommit { files: changed, shared });
            records.push(record);
        }
        past.count_votes(&records, query);
        past
    }
}

impl CommitEvidence {
    /// For each of `files`, how often each of the query's `terms` was used to describe a change to it.
    pub fn message_words(&self, files: &[FileId], terms: usize) -> Vec<Vec<f32>> {
        const BODY_WEIGHT: f32 = 0.4;
        let positions: FxHashMap<_, _> = files.iter().zip(0..).collect();
        let mut counts = vec![vec![0.0; terms]; files.len()];
        for commit in self.commits.iter().filter(|commit| !commit.shared.is_empty()) {
            let share = (commit.files.len() as f32).sqrt().recip();
            for &at in commit.files.iter().filter_map(|file| positions.get(file)) {
                for &(slot, in_subject) in &commit.shared {
                    counts[at][usize::from(slot)] += if in_subject { share } else { share * BODY_WEIGHT };
                }
            }
        }
        counts
    }

    fn count_votes(&mut self, records: &[&Record], query: &Query) {
        const LENGTH_SHARE: f32 = 0.275;
        let total = records.len() as f32;
        let mean_length = records.iter().map(|record| record.terms.len()).sum::<usize>() as f32 / total;
        let weights: Vec<_> = (query.terms.iter().zip(&self.messages_with))
            .map(|(term, &messages)| term.weight * rarity(messages as f32, total))
            .collect();
        let likeness = |(record, commit): (&&Record, &PastCommit)| {
            let length = 1.0 - LENGTH_SHARE + LENGTH_SHARE * record.terms.len() as f32 / mean_length;
            commit.shared.iter().map(|&(slot, _)| weights[usize::from(slot)]).sum::<f32>() / length
        };
        let voters = super::best(records.iter().zip(&self.commits).map(likeness), VOTERS);
        for &(age, likeness) in &voters {
            let spread = (records[age].changed.len() as f32).powf(0.3) * (1.0 + age as f32 / 100.0).powf(0.2);
            let vote = (likeness / voters[0].1).powi(2) / spread;
            self.commits[age].files.iter().for_each(|&file| self.votes[file] += vote);
        }
        // A file that is always being changed collects votes on any subject.
        for (votes, changes) in self.votes.iter_mut().zip(&self.changes).filter(|(votes, _)| **votes > 0.0) {
            *votes = (*votes / (1.0 + changes).powf(0.3)).powf(0.6);
        }
    }
}

impl Record {
    fn new(id: u64, commit: &Commit) -> Self {
        let moved = commit.moved.iter().take(MAX_MOVED).map(|(from, to)| (hash(from), hash(to))).collect();
        let mut record = Self { id, moved, ..Self::default() };
        if !(1..=MAX_CHANGED).contains(&commit.changed.len()) {
            return record;
        }
        record.changed = commit.changed.iter().map(|path| hash(path)).collect();
        let message = text::blank_secrets(&commit.message);
        let lines = message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)].lines();
        // Trailers such as `Signed-off-by: ` name people, and not the change.
        for (number, line) in lines.filter(|line| !line.contains("-by: ")).enumerate() {
            terms::each(line, |term, _| {
                if record.terms.len() < MAX_MESSAGE_TERMS && !record.terms.contains(&term) {
                    record.terms.push(term);
                    record.subject_terms += usize::from(number == 0);
                }
            });
        }
        record
    }
}

fn hash(path: &str) -> u32 {
    // Git may have a name composed that the file system lists decomposed.
    if path.is_ascii() {
        xxh3_64(path.as_bytes()) as u32
    } else {
        xxh3_64(path.nfc().collect::<String>().as_bytes()) as u32
    }
}
