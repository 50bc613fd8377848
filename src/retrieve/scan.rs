//! Where the query's terms stand in each file that has any: in its text, its path and its purpose.

use rayon::prelude::*;

use super::{
    Corpus,
    history::CommitEvidence,
    query::{Query, Slot},
    rarity,
};
use crate::{
    extract::{
        keys::Space,
        terms::{Counts, Defined, FIELDS, Field},
    },
    model::{FileId, FileKind},
    snapshot::Snapshot,
    store::Posting,
    text::path,
};

/// BM25's `k1`.
const SATURATION: f32 = 5.0;
/// The weight and the length normalisation (BM25's `b`) of the body, comments, strings and defined names.
const TEXT_FIELDS: [(f32, f32); FIELDS] = [(1.0, 0.5), (2.0, 0.6), (1.0, 0.5), (6.0, 0.2)];
const PLACES: [(Place, f32); 3] = [(Place::Name, 24.0), (Place::Directory, 12.0), (Place::FileNotes, 3.0)];
/// For the messages of the commits that changed a file.
const MESSAGE_WEIGHT: f32 = 2.0;
/// Below 1, since the rarest words of a report are often its author's own.
const RARITY_POWER: f32 = 0.625;

/// One query term in one file.
#[derive(Clone, Copy, Default)]
pub(super) struct Hit {
    pub slot: Slot,
    pub counts: Counts,
    places: u8,
}

/// Where a term can stand outside a file's text.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Name = 1,
    /// The directories above it, and its extension.
    Directory = 2,
    /// What says what it is for: its doc, its main definitions, or a model.
    FileNotes = 4,
    /// What a model wrote about it.
    Summary = 8,
}

/// How common a query term is.
#[derive(Clone, Copy, Default)]
pub(super) struct Spread {
    /// Its weight in the query, times its rarity.
    pub weight: f32,
    pub files: f32,
    /// The rest count only files of the kind that the query wants.
    pub wanted_files: f32,
    pub definers: f32,
    pub paths: f32,
    /// Those with it in their own name, and in the name of something that they define.
    pub names: f32,
    pub symbols: f32,
}

impl Spread {
    /// From 0 for a word that the project uses in passing, to 1 for one that it uses only in names and paths.
    pub fn topicality(self) -> f32 {
        ((self.symbols + self.paths + 0.2) / (self.wanted_files + 2.0)).min(1.0).sqrt()
    }
}

/// What the pass found.
pub(super) struct Scan {
    /// By [`FileId`], and then by [`Slot`].
    pub hits: Vec<Vec<Hit>>,
    /// By [`Slot`].
    pub spreads: Vec<Spread>,
    /// By [`FileId`]: BM25F, without commit messages.
    pub scores: Vec<f32>,
    pub wanted_files: f32,
    pub mean_lengths: [f32; FIELDS],
}

impl Hit {
    pub fn is_in(self, place: Place) -> bool {
        self.places & place as u8 != 0
    }

    pub fn count(self, field: Field) -> f32 {
        f32::from(self.counts.by_field()[field as usize])
    }

    fn mark(&mut self, place: Place) {
        self.places |= place as u8;
    }

    pub fn is_in_path(self) -> bool {
        self.is_in(Place::Name) || self.is_in(Place::Directory)
    }

    pub fn is_in_text(self) -> bool {
        self.counts != Counts::default()
    }
}

impl Scan {
    /// `is_wanted` is by [`FileId`].
    pub fn new(corpus: Corpus, query: &Query, past: &CommitEvidence, is_wanted: &[bool]) -> Self {
        let files = &corpus.snapshot.files;
        let hits = find_hits(corpus, query);

        let mut spreads = vec![Spread::default(); query.terms.len()];
        let (mut lengths, mut wanted_files) = ([0.0; FIELDS], 0.0);
        for (file, hits) in hits.iter().enumerate() {
            hits.iter().for_each(|hit| spreads[usize::from(hit.slot)].files += 1.0);
            if !is_wanted[file] {
                continue;
            }
            wanted_files += 1.0;
            lengths
                .iter_mut()
                .zip(corpus.snapshot.postings.lengths[file])
                .for_each(|(sum, length)| *sum += length as f32);
            for hit in hits {
                let spread = &mut spreads[usize::from(hit.slot)];
                spread.wanted_files += 1.0;
                spread.definers += f32::from(hit.counts.defined() != Defined::No);
                spread.paths += f32::from(hit.is_in_path());
                spread.symbols += f32::from(hit.count(Field::Names) > 0.0);
                spread.names += f32::from(hit.is_in(Place::Name));
            }
        }
        let total = files.iter().filter(|file| file.kind != FileKind::Asset).count() as f32;
        for ((spread, term), &messages) in spreads.iter_mut().zip(&query.terms).zip(&past.messages_with) {
            spread.weight = term.weight
                * rarity(spread.files, total).powf(RARITY_POWER)
                * specificity(messages, past.commits.len());
        }

        let mean_lengths = lengths.map(|sum| (sum / f32::max(wanted_files, 1.0)).max(1.0));
        let scan = Self { hits, spreads, scores: Vec::new(), wanted_files, mean_lengths };
        let score =
            |file: FileId| scan.counts(corpus, file).map(|(slot, count)| scan.saturate(slot, count)).sum();
        Self { scores: (0..files.len()).into_par_iter().map(score).collect(), ..scan }
    }

    /// BM25F for the title alone, with `message_words` (by [`Slot`]) as one more field.
    pub fn title_score(
        &self,
        corpus: Corpus,
        query: &Query,
        file: FileId,
        mut message_words: Vec<f32>,
    ) -> f32 {
        message_words.iter_mut().for_each(|count| *count *= MESSAGE_WEIGHT);
        self.counts(corpus, file).for_each(|(slot, count)| message_words[slot] += count);
        let in_title = message_words.into_iter().enumerate().filter(|&(slot, _)| query.terms[slot].in_title);
        in_title.map(|(slot, count)| self.saturate(slot, count)).sum()
    }

    /// Each hit's slot, and its weighted count over all fields.
    pub fn counts(&self, corpus: Corpus, file: FileId) -> impl Iterator<Item = (usize, f32)> {
        let lengths = corpus.snapshot.postings.lengths[file];
        let scales: [f32; FIELDS] = std::array::from_fn(|field| {
            let (weight, share) = TEXT_FIELDS[field];
            weight / (1.0 - share + share * lengths[field] as f32 / self.mean_lengths[field])
        });
        self.hits[file].iter().map(move |hit| {
            let in_text =
                hit.counts.by_field().into_iter().zip(scales).map(|(count, scale)| f32::from(count) * scale);
            let elsewhere = PLACES.iter().filter(|(place, _)| hit.is_in(*place)).map(|(_, weight)| weight);
            (usize::from(hit.slot), in_text.sum::<f32>() + elsewhere.sum::<f32>())
        })
    }

    fn saturate(&self, slot: usize, count: f32) -> f32 {
        self.spreads[slot].weight * count / (count + SATURATION)
    }
}

/// Below 1 for words such as "fix" and "support", which are in many commit messages and so describe any task.
fn specificity(messages: u32, commits: usize) -> f32 {
    const PSEUDO_COMMITS: f32 = 50.0;
    let total = commits as f32 + PSEUDO_COMMITS;
    (rarity(messages as f32 + total / 200.0, total) / 5.0).sqrt()
}

/// By [`FileId`], where the query's terms stand.
fn find_hits(corpus: Corpus, query: &Query) -> Vec<Vec<Hit>> {
    let Snapshot { files, folders, postings, .. } = corpus.snapshot;
    let mut hits = vec![Vec::new(); files.len()];
    let terms: Vec<_> = query.terms.iter().map(|term| term.term).collect();
    for (postings, slot) in postings.find(&terms).into_iter().zip(0..) {
        for Posting { file, space, counts } in postings {
            match space {
                Space::Text => hit(&mut hits[file], slot).counts = counts,
                Space::FileName => hit(&mut hits[file], slot).mark(Place::Name),
                Space::Extension => hit(&mut hits[file], slot).mark(Place::Directory),
                Space::Purpose => hit(&mut hits[file], slot).mark(Place::FileNotes),
                Space::Definition | Space::Reference | Space::Link => {}
            }
        }
    }
    for folder in folders {
        query.shared(path::name(&folder.path), |slot| {
            hits[folder.subtree_files.clone()]
                .iter_mut()
                .for_each(|hits| hit(hits, slot).mark(Place::Directory));
        });
    }
    if corpus.summaries.is_in_use {
        hits.par_iter_mut().zip(files).for_each(|(hits, file)| {
            let Some(summary) = corpus.summaries.file_unchecked(&file.path) else { return };
            for note in summary.concepts.iter().chain([&summary.purpose]) {
                query.shared(note, |slot| {
                    [Place::FileNotes, Place::Summary]
                        .into_iter()
                        .for_each(|place| hit(hits, slot).mark(place))
                });
            }
        });
    }
    hits
}

/// The hit of `slot` among one file's `hits`, which are sorted by slot. It is added if it is not there.
fn hit(hits: &mut Vec<Hit>, slot: Slot) -> &mut Hit {
    let at = hits.binary_search_by_key(&slot, |hit| hit.slot).unwrap_or_else(|at| {
        hits.insert(at, Hit { slot, ..Hit::default() });
        at
    });
    &mut hits[at]
}
