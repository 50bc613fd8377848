//! Runs of the query's words that a file has in the same order, such as a quoted error message.

use rustc_hash::FxHashSet;

use super::{
    query::Word,
    rarity,
    signals::{Candidate, Evidence, Signal},
};

use crate::extract::terms::FileTerms;

/// A title with fewer words than this is not taken for a quotation, or only in part.
const MIN_QUOTED_WORDS: usize = 6;

/// Fills in [`Signal::Phrases`] and [`Signal::Quoted`].
pub(super) fn measure(evidence: Evidence, candidates: &mut [Candidate]) {
    let words = &evidence.query.words;
    let total = candidates.len() as f32;
    // For each candidate and each word, whether the file has that word followed by the next.
    let held = |candidate: &Candidate| -> Vec<bool> {
        let text = FileTerms::new(&candidate.terms);
        let holds = |[first, second]: &[Word; 2]| {
            text.has_pair(first.term, second.term)
                && text.find(first.term).and(text.find(second.term)).is_some()
        };
        words.array_windows().map(holds).collect()
    };
    let held: Vec<_> = candidates.iter().map(held).collect();

    let mut seen = FxHashSet::default();
    for (at, [first, second]) in words.array_windows().enumerate() {
        if first.is_filler || second.is_filler || !seen.insert((first.term, second.term)) {
            continue;
        }
        let holders = held.iter().filter(|held| held[at]).count() as f32;
        let worth = rarity(holders, total) * if second.in_title { 3.0 } else { 1.0 };
        for (candidate, _) in candidates.iter_mut().zip(&held).filter(|(_, held)| held[at]) {
            candidate.signals[Signal::Phrases] += worth;
        }
    }

    let in_title = words.iter().filter(|word| word.in_title).count();
    let triples = in_title.max(MIN_QUOTED_WORDS) - 2;
    for at in (0..words.len().saturating_sub(2)).filter(|&at| words[at].in_title && words[at + 2].in_title) {
        let holds = |held: &Vec<bool>| held[at] && held[at + 1];
        let holders = held.iter().filter(|held| holds(held)).count() as f32;
        for (candidate, _) in candidates.iter_mut().zip(&held).filter(|(_, held)| holds(held)) {
            candidate.signals[Signal::Quoted] += candidate.prior / holders.sqrt() / triples as f32;
        }
    }
    // Any title shares a few words in a row with some file; only most of it makes a quotation.
    for Candidate { signals, .. } in candidates {
        signals[Signal::Quoted] = signals[Signal::Quoted].powi(2);
    }
}
