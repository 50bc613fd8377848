//! Measures each candidate's signals, from the file itself and its own history.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    matches,
    mentions::Named,
    phrases,
    query::{Query, Slot, is_stop_word},
    rarity,
    scan::{Hit, Place, Scan},
    signals::{Candidate, Evidence, Signal, Signals, scale},
};
use crate::{
    extract::terms::{Defined, Field, FileTerms},
    language,
    model::{FileId, Part},
    text::terms,
};

/// Signals that are scaled to the best candidate, with what is added to the divisor so that a weak best stays weak.
const RELATIVE: &[(Signal, f32)] = &[
    (Signal::Title, 0.0),
    (Signal::Function, 0.0),
    (Signal::Phrases, 10.0),
    (Signal::Path, 0.0),
    (Signal::NameStart, 3.0),
    (Signal::Scope, 0.0),
    (Signal::Defines, 1.0),
    (Signal::RareNames, 1.0),
    (Signal::Votes, 0.0),
];

/// Measures each file of `shortlist`, which comes with its prior.
pub(super) fn measure(evidence: Evidence, shortlist: &[(FileId, f32)]) -> Vec<Candidate> {
    let Evidence { query, past, .. } = evidence;
    let files: Vec<_> = shortlist.iter().map(|&(file, _)| file).collect();
    let message_words = past.message_words(&files, query.terms.len());
    let title_words = title_words(query);
    // With no words of its author's around it, a trace is all there is to go by.
    let frame_weight = if query.is_mostly_trace() { 5.0 } else { 1.0 };
    let measure = |(&(file, prior), message_words): (&(FileId, f32), Vec<f32>)| {
        let terms = evidence.corpus.snapshot.files[file].facts.record.read(Part::Terms);
        let mut signals = term_signals(evidence, file, FileTerms::new(&terms));
        matches::measure(evidence, file, &message_words, &mut signals);
        signals[Signal::NameShare] =
            prior * query.share_of(language::module_name(evidence.corpus.path(file)));
        signals[Signal::Users] = (evidence.corpus.snapshot.graph.dependents[file].len() as f32).ln_1p();
        signals[Signal::IsWanted] = f32::from(prior >= 1.0);
        signals[Signal::Title] = evidence.scan.title_score(evidence.corpus, query, file, message_words);
        signals[Signal::NameStart] = name_start(evidence, file, &title_words);
        let named = evidence.named.get(&file).copied().unwrap_or_default();
        signals[Signal::NamedPath] = prior * named.path;
        signals[Signal::NamedModule] = prior * named.module;
        signals[Signal::Frame] = prior * named.frame * frame_weight;
        signals[Signal::Exact] = prior * evidence.pointed_at.get(&file).unwrap_or(&0.0);
        signals[Signal::Votes] = past.votes[file];
        signals[Signal::Recency] = prior * past.recency[file].ln_1p();
        signals[Signal::Churn] = past.changes[file].ln_1p();
        signals[Signal::Size] = evidence.corpus.length(file, Field::Body).ln_1p();
        Candidate { file, prior, signals, terms }
    };
    let mut candidates: Vec<_> = shortlist.par_iter().zip(message_words).map(measure).collect();
    phrases::measure(evidence, &mut candidates);
    for (signal, floor) in RELATIVE.iter().copied().chain(matches::floors()) {
        scale(&mut candidates, signal, floor);
    }
    candidates
}

/// [`Signal::Exact`], for the files that have it.
pub(super) fn pointed_at(
    query: &Query,
    scan: &Scan,
    named: &FxHashMap<FileId, Named>,
) -> FxHashMap<FileId, f32> {
    if !query.routes.is_empty() {
        return query.routes.iter().map(|&(file, _)| (file, 1.0)).collect();
    }
    let by_path = named.iter().filter(|(_, named)| named.in_title > 0.0);
    let by_path: FxHashMap<_, _> = by_path.map(|(&file, named)| (file, named.in_title.sqrt())).collect();
    let Some(slot) = query.sole_name().filter(|_| by_path.is_empty()) else { return by_path };
    let defines = |hits: &Vec<Hit>| {
        hits.iter().find(|hit| hit.slot == slot).map_or(0.0, |hit| strength(hit.counts.defined()))
    };
    scan.hits.iter().map(defines).enumerate().filter(|&(_, strength)| strength > 0.0).collect()
}

/// The BM25 score of each chunk of `file`.
fn chunk_scores(Evidence { query, scan, .. }: Evidence, file: FileId, text: FileTerms) -> Vec<f32> {
    const USUAL_TERMS: f32 = 80.0;

    let saturations: Vec<_> =
        text.chunks().map(|chunk| 0.72 + 0.48 * chunk.terms as f32 / USUAL_TERMS).collect();
    let mut scores = vec![0.0; saturations.len()];
    let slots = scan.hits[file].iter().map(|hit| usize::from(hit.slot));
    let mut found: Vec<_> =
        slots.filter_map(|slot| Some((text.find(query.terms[slot].term)?, slot))).collect();
    found.sort_unstable();
    text.postings(found.iter().map(|&(position, _)| position), |at, chunk, count| {
        let weight = scan.spreads[found[at].1].weight;
        scores[chunk] += weight * count as f32 / (count as f32 + saturations[chunk]);
    });
    scores
}

/// The signals that are sums over the file's hits.
fn term_signals(evidence: Evidence, file: FileId, text: FileTerms) -> Signals {
    /// How much of the path counts as part of each function.
    const PATH_IN_FUNCTION: f32 = 0.3;
    const RARE_FILES: f32 = 5.0;
    let Evidence { query, scan, .. } = evidence;
    let mut signals = Signals::default();
    signals[Signal::Function] = chunk_scores(evidence, file, text).into_iter().fold(0.0, f32::max);
    for hit in &scan.hits[file] {
        let (term, spread) = (query.terms[usize::from(hit.slot)], scan.spreads[usize::from(hit.slot)]);
        if hit.is_in_path() {
            let weight = term.weight * rarity(spread.paths, scan.wanted_files);
            signals[Signal::Path] += if hit.is_in(Place::Name) { weight } else { 0.7 * weight };
            signals[Signal::Scope] += if term.is_scope { weight } else { 0.0 };
        }
        // A model's words about a file describe its functions as much as its path does.
        if hit.is_in_path() || hit.is_in(Place::FileNotes) && !hit.is_in_text() {
            signals[Signal::Function] += PATH_IN_FUNCTION * spread.weight;
        }
        if hit.counts.defined() != Defined::No && evidence.is_wanted[file] {
            let weight = if term.is_code { term.weight } else { 0.1 * term.weight };
            signals[Signal::Defines] += weight * strength(hit.counts.defined()) / spread.definers.powf(0.4);
        }
        if term.is_code && hit.is_in_text() && spread.wanted_files < RARE_FILES {
            signals[Signal::RareNames] += term.weight / spread.wanted_files.max(1.0);
        }
    }
    signals
}

fn strength(defined: Defined) -> f32 {
    match defined {
        Defined::No => 0.0,
        Defined::Minor => 0.3,
        Defined::Member => 0.7,
        Defined::TopLevel => 1.0,
    }
}

/// The title's distinct words in lower case.
fn title_words(query: &Query) -> Vec<(Slot, String)> {
    let words = terms::words(query.title).filter(|(_, word)| word.is_ascii() && !is_stop_word(word));
    let mut words: Vec<_> = words
        .filter_map(|(_, word)| Some((query.slot(terms::whole(word))?, word.to_ascii_lowercase())))
        .collect();
    words.sort_unstable();
    words.dedup_by_key(|(slot, _)| *slot);
    words
}

fn name_start(evidence: Evidence, file: FileId, title_words: &[(Slot, String)]) -> f32 {
    fn start(word: &str) -> &str {
        &word[..word.floor_char_boundary(6)]
    }
    let name = language::module_name(&evidence.corpus.snapshot.files[file].path).to_lowercase();
    let is_counted =
        |slot| evidence.scan.hits[file].iter().any(|hit: &Hit| hit.slot == slot && hit.is_in(Place::Name));
    let is_alike = |word: &str| {
        word.len() > 3 && name.contains(start(word)) || name.len() > 2 && word.starts_with(start(&name))
    };
    let alike = title_words.iter().filter(|(slot, word)| is_alike(word) && !is_counted(*slot));
    alike.map(|&(slot, _)| evidence.scan.spreads[usize::from(slot)].weight).sum()
}
