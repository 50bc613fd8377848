//! The one pass over every file: where the query's terms stand in its text, its path and its map's metadata.

use rayon::prelude::*;

use super::{
    Corpus,
    history::Past,
    query::{Query, Slot},
};
use crate::{
    extract::terms::{Counts, Defined, FIELDS, Field},
    graph::Folder,
    model::{DirectoryModel, FileId, FileKind},
    text::{path, terms},
};

/// BM25's `k1`.
const SATURATION: f32 = 5.0;
/// The weight and the length normalisation (BM25's `b`) of the body, comments, strings and defined names.
const TEXT_FIELDS: [(f32, f32); FIELDS] = [(1.0, 0.5), (2.0, 0.6), (1.0, 0.5), (6.0, 0.2)];
const PLACES: [(Place, f32); 4] =
    [(Place::Name, 24.0), (Place::Directory, 12.0), (Place::FileNotes, 3.0), (Place::DirectoryNotes, 0.5)];
/// For the messages of the commits that changed a file.
const MESSAGE_WEIGHT: f32 = 2.0;
/// Below 1, since the rarest words of a report are often its author's own.
const RARITY_POWER: f32 = 0.625;

/// One query term in one file.
#[derive(Clone, Copy, Default)]
pub(super) struct Hit {
    pub slot: Slot,
    /// Its position among the file's terms, if `counts` is not empty.
    pub position: u16,
    pub counts: Counts,
    places: u8,
}

/// Where a term can stand outside a file's text.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Name = 1,
    /// The directories above it, and its extension.
    Directory = 2,
    /// Its purpose and concepts, and the workflow hints and ranked symbols that lead to it.
    FileNotes = 4,
    /// Its directory's role and tags.
    DirectoryNotes = 8,
    /// What a model wrote about it.
    Summary = 16,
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
    /// By [`FileId`]; those in the text come first, by position.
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

    pub fn is_in_path(self) -> bool {
        self.is_in(Place::Name) || self.is_in(Place::Directory)
    }

    pub fn is_in_text(self) -> bool {
        self.counts != Counts::default()
    }
}

impl Scan {
    /// `is_wanted` is by [`FileId`].
    pub fn new(corpus: Corpus, query: &Query, past: &Past, is_wanted: &[bool]) -> Self {
        let files = &corpus.atlas.snapshot.files;
        let mut hits: Vec<_> =
            (0..files.len()).into_par_iter().map(|file| file_hits(corpus, query, file)).collect();
        for (file, slot, place) in folder_hits(corpus, query) {
            mark(&mut hits[file], slot, place);
        }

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
                .zip(corpus.terms(file).lengths)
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
                * freshness(messages, past.commits.len());
        }

        let mean_lengths = lengths.map(|sum| (sum / f32::max(wanted_files, 1.0)).max(1.0));
        let scan = Self { hits, spreads, scores: Vec::new(), wanted_files, mean_lengths };
        let score = |file| scan.counts(corpus, file).map(|(slot, count)| scan.saturate(slot, count)).sum();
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
        let lengths = corpus.terms(file).lengths;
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

/// BM25's inverse document frequency.
pub(super) fn rarity(holders: f32, total: f32) -> f32 {
    (1.0 + ((total - holders).max(0.0) + 0.5) / (holders + 0.5)).ln()
}

/// Whether the file stands for its directory, as `index.ts`, `mod.rs` and `__init__.py` do.
pub(super) fn is_named_for_directory(file: &str) -> bool {
    matches!(path::stem(file), "index" | "mod" | "__init__" | "lib" | "main") && file.contains('/')
}

/// The name that a file goes by: its own without the extension, or its directory's.
pub(super) fn module_name(file: &str) -> &str {
    if is_named_for_directory(file) {
        return path::name(path::parent(file));
    }
    let name = path::name(file).trim_start_matches('.');
    name.rsplit_once('.').map_or(name, |(name, _)| name)
}

/// Below 1 for words such as "fix" and "support", which are in many commit messages and so describe any task.
fn freshness(messages: u32, commits: usize) -> f32 {
    const PSEUDO_COMMITS: f32 = 50.0;
    let total = commits as f32 + PSEUDO_COMMITS;
    (rarity(messages as f32 + total / 200.0, total) / 5.0).sqrt()
}

fn file_hits(corpus: Corpus, query: &Query, id: FileId) -> Vec<Hit> {
    /// A binary search costs about as much as passing over this many terms.
    const SEARCH_COST: usize = 24;
    let (text, file) = (corpus.terms(id), &corpus.atlas.snapshot.files[id]);
    let hit =
        |slot, position| Hit { slot, position: position as u16, counts: text.counts(position), places: 0 };
    let mut hits = Vec::new();
    if query.terms.len() * SEARCH_COST < text.terms().len() {
        hits.extend(
            query.terms.iter().zip(0..).filter_map(|(term, slot)| Some(hit(slot, text.find(term.term)?))),
        );
        hits.sort_unstable_by_key(|hit| hit.position);
    } else {
        hits.extend(text.terms().enumerate().filter_map(|(at, term)| Some(hit(query.slot(term)?, at))));
    }

    let name = module_name(&file.path);
    query.shared(name, |slot| mark(&mut hits, slot, Place::Name));
    if name.contains(['-', '.', ' ']) {
        query.slot(terms::whole(name)).into_iter().for_each(|slot| mark(&mut hits, slot, Place::Name));
    }
    query.shared(path::extension(&file.path), |slot| mark(&mut hits, slot, Place::Directory));
    if is_named_for_directory(&file.path) {
        query.shared(path::stem(&file.path), |slot| mark(&mut hits, slot, Place::FileNotes));
    }
    let summary = corpus.atlas.summaries.file(file);
    for note in summary.iter().flat_map(|text| &text.concepts).chain([&corpus.atlas.prose.purposes[id]]) {
        query.shared(note, |slot| {
            mark(&mut hits, slot, Place::FileNotes);
            summary.iter().for_each(|_| mark(&mut hits, slot, Place::Summary));
        });
    }
    hits
}

/// What each directory's name and model say about files.
fn folder_hits(corpus: Corpus, query: &Query) -> Vec<(FileId, Slot, Place)> {
    let survey = corpus.atlas.snapshot.survey();
    let hits_of = |(folder, model): (&Folder, &Option<std::sync::Arc<DirectoryModel>>)| {
        let mut hits = Vec::new();
        let mut add = |text: &str, files: &mut dyn Iterator<Item = FileId>, place| {
            let mut slots = Vec::new();
            query.shared(text, |slot| slots.push(slot));
            if !slots.is_empty() {
                files.for_each(|file| hits.extend(slots.iter().map(|&slot| (file, slot, place))));
            }
        };
        add(path::name(&folder.path), &mut folder.subtree_files.clone(), Place::Directory);
        let Some(model) = model else { return hits };
        for note in model.tags.iter().chain([&model.role]) {
            add(note, &mut folder.files.iter().copied(), Place::DirectoryNotes);
        }
        for symbol in &model.symbols {
            let mut files = folder.files.iter().copied().filter(|&file| survey.name(file) == symbol.file);
            add(&symbol.name, &mut files, Place::FileNotes);
        }
        for workflow in &model.workflows {
            // Every derived hint opens with this verb, as many tasks do.
            let task = workflow.task.trim_start_matches("change ");
            add(task, &mut workflow.route.iter().filter_map(|file| survey.find(file)), Place::FileNotes);
        }
        hits
    };
    survey.folders.par_iter().zip(&corpus.atlas.models).flat_map_iter(hits_of).collect()
}

fn mark(hits: &mut Vec<Hit>, slot: Slot, place: Place) {
    match hits.iter_mut().find(|hit| hit.slot == slot) {
        Some(hit) => hit.places |= place as u8,
        None => hits.push(Hit { slot, places: place as u8, ..Hit::default() }),
    }
}
