//! The signals that add up the query's terms in a file, each in its own way.

use super::{
    scan::{Hit, Place},
    signals::{Evidence, Signal, Signals},
};
use crate::{extract::terms::Field, model::FileId};

/// One term of the query in one file.
struct Match {
    hit: Hit,
    /// Over all fields, each with its weight.
    count: f32,
    /// In code, comments and strings, for each 200 terms of the file.
    density: f32,
    /// In strings, against what is usual for a file with as many of them.
    in_strings: f32,
    /// In the messages of the file's commits, against how many there are.
    in_messages: f32,
    /// From 0 for a word that the project uses in passing, to 1 for one that it uses only in names and paths.
    topicality: f32,
    /// From 0 for the query's first word to 1 for its last.
    position: f32,
    is_code: bool,
}

/// A signal, what keeps a weak best weak when it is scaled, and the share of a term's weight that a match adds to it.
type Sum = (Signal, f32, fn(&Match) -> f32);

const SUMS: [Sum; 11] = [
    (Signal::Whole, 0.0, |it| saturated(it.count / 5.0)),
    (Signal::Opening, 0.0, |it| saturated(it.count / 5.0) * (1.0 - it.position).powi(2)),
    (Signal::Identifiers, 1.0, |it| saturated(it.count / 2.0) * f32::from(it.is_code)),
    (Signal::Cover, 0.0, |it| f32::from(it.count > 0.0)),
    (Signal::Topical, 0.0, |it| saturated(it.count / 0.7) * it.topicality),
    (Signal::Dense, 0.0, |it| it.density.ln_1p()),
    (Signal::Strings, 0.0, |it| saturated(it.in_strings)),
    (Signal::Messages, 0.0, |it| saturated(it.in_messages)),
    (Signal::Notes, 1.0, |it| f32::from(it.hit.is_in(Place::FileNotes))),
    (Signal::Summary, 1.0, |it| f32::from(it.hit.is_in(Place::Summary) && it.hit.count(Field::Body) == 0.0)),
    (Signal::Directory, 1.0, |it| f32::from(it.hit.is_in(Place::Directory))),
];

/// These signals, each with what is added to its divisor when it is scaled to the best candidate.
pub(super) fn floors() -> impl Iterator<Item = (Signal, f32)> {
    SUMS.into_iter().map(|(signal, floor, _)| (signal, floor))
}

/// Adds them up for `file`. `message_words` is by slot.
pub(super) fn measure(evidence: Evidence, file: FileId, message_words: &[f32], signals: &mut Signals) {
    const PAGE_TERMS: f32 = 200.0;
    let Evidence { corpus, query, scan, past, .. } = evidence;

    let length = |field: Field| corpus.length(file, field);
    let pages = 1.0 + (length(Field::Body) + length(Field::Comments)) / PAGE_TERMS;
    let usual_strings = 0.4 + 0.6 * length(Field::Strings) / scan.mean_lengths[Field::Strings as usize];
    for (&hit, (slot, count)) in scan.hits[file].iter().zip(scan.counts(corpus, file)) {
        let (term, spread) = (query.terms[slot], scan.spreads[slot]);
        let position = query.words.iter().position(|word| word.term == term.term);
        let found = Match {
            hit,
            count,
            density: (hit.count(Field::Body) + hit.count(Field::Comments) + hit.count(Field::Strings))
                / pages,
            in_strings: hit.count(Field::Strings) / usual_strings,
            in_messages: message_words[slot] / (1.0 + 0.03 * past.changes[file]),
            topicality: spread.topicality(),
            position: position.map_or(0.5, |at| at as f32 / query.words.len() as f32),
            is_code: term.is_code,
        };
        SUMS.iter().for_each(|&(signal, _, share)| signals[signal] += spread.weight * share(&found));
    }
}

/// From 0 towards 1, and a half at 1.
fn saturated(count: f32) -> f32 {
    count / (count + 1.0)
}
