//! Reads the best candidates, ranks them again by what is in them, and shares each one's chance among its lines.

use rayon::prelude::*;

use super::{
    Corpus, highest, layers,
    query::Query,
    rank::Ranking,
    reading::{LineSignal, PartSignal, Reading},
    source::{Role, Shape, Source},
    weights::{Values, signals},
};

signals! {
    /// One reason, found in its text, to think that a file is the one.
    TextSignal = "text" {
        /// Its score from the index.
        Ranked,
        /// The share of its lines that are in functions. Faults lie in logic more than in tables and declarations.
        InFunctions,
        /// The share that are branches.
        Branches,
        /// The largest share of a function's name that the query has.
        NameShare,
        /// Neighbouring words of the query that are neighbours in one of its parts.
        Phrases,
    }
}

/// Reading more puts no more right files first.
pub(super) const RERANKED: usize = 16;
/// A longer list gives the rest without symbols.
const MAX_READ: usize = 50;

/// A file that was read, and its chance.
pub(super) struct Focused {
    pub reading: Reading,
    /// Its position among the candidates.
    pub candidate: usize,
    pub signals: Values<TextSignal>,
    /// That it is the file to read first.
    pub chance: f32,
    /// By part, given that it is.
    pub part_chances: Vec<f32>,
}

impl Focused {
    /// Its likeliest part that has a name.
    pub fn best_symbol(&self) -> Option<usize> {
        super::best((0..self.part_chances.len()).map(|part| self.symbol_chance(part)), 1)
            .first()
            .map(|&(part, _)| part)
    }

    /// How good a place to start `part` is, given that the file is right.
    pub fn symbol_chance(&self, part: usize) -> f32 {
        /// A reader looks for the function first, even where the fix may lie in a declaration.
        const DECLARATION: f32 = 0.4;
        self.part_chances[part]
            * match self.reading.source.parts[part].shape {
                Shape::Function => 1.0,
                Shape::Type | Shape::Value => DECLARATION,
                Shape::Loose => 0.0,
            }
    }

    /// By line, what showing it is worth: about the chance that the task changes it.
    pub fn line_chances(&self, corpus: Corpus, query: &Query) -> Vec<f32> {
        /// A task may change several files, so the second is worth more than its chance of being first.
        const FILE_POWER: f32 = 0.7;
        /// A part with more imports or markup than this, like an inline test, is shown only if it is the likeliest.
        const NOISE_SHARE: f32 = 0.7;
        /// Less likely parts are never worth their cost.
        const MIN_CHANCE: f32 = 1e-4;
        let (source, weights) = (&self.reading.source, corpus.weights.of::<LineSignal>(query.wordiness()));
        let mut chances = vec![0.0; source.lines.len()];
        let likeliest = highest(self.part_chances.iter().copied());
        let parts = source.parts.iter().zip(&self.reading.parts).zip(&self.part_chances);
        for ((part, signals), &chance) in parts {
            let is_noise = signals[PartSignal::IsInlineTest] > 0.0
                || signals[PartSignal::Imports].max(signals[PartSignal::Markup]) > NOISE_SHARE;
            if is_noise && chance < likeliest {
                continue;
            }
            let chance = chance * self.chance.powf(FILE_POWER);
            let shares =
                if chance < MIN_CHANCE { Vec::new() } else { weights.chances(&self.reading.lines(part)) };
            part.own.iter().zip(shares).for_each(|(&line, share)| chances[line] = chance * share);
        }
        chances
    }
}

/// The first candidates of `ranking`, at least `limit` of them, best first.
pub(super) fn focus(corpus: Corpus, query: &Query, ranking: &Ranking, limit: usize) -> Vec<Focused> {
    let part_weights = corpus.weights.of::<PartSignal>(query.wordiness());
    let read = |(candidate, found): (usize, &super::signals::Candidate)| {
        let reading = Reading::new(Source::read(corpus, found.file).with_hits(query), query, &ranking.scan);
        let mut signals = measure(&reading);
        signals[TextSignal::Phrases] *= found.prior;
        signals[TextSignal::Ranked] = ranking.scores[candidate];
        Focused {
            part_chances: part_weights.chances(&reading.parts),
            reading,
            candidate,
            signals,
            chance: 0.0,
        }
    };
    let count = limit.clamp(RERANKED, MAX_READ);
    let mut files: Vec<_> =
        ranking.candidates.par_iter().take(count).enumerate().with_max_len(1).map(read).collect();
    let reranked = files.len().min(RERANKED);
    let mut rows: Vec<_> = files[..reranked].iter().map(|file| file.signals.clone()).collect();
    Values::scale(&mut rows, TextSignal::Phrases, 1.0);
    let chances = corpus.weights.of(query.wordiness()).chances(&rows);
    for ((file, signals), chance) in files.iter_mut().zip(rows).zip(chances) {
        (file.signals, file.chance) = (signals, chance);
    }
    let by_chance = |a: &Focused, b: &Focused| b.chance.total_cmp(&a.chance);
    files.sort_by(by_chance);
    let paths: Vec<_> = files.iter().map(|file| corpus.path(file.reading.source.file)).collect();
    files.iter_mut().zip(layers::discounts(&paths)).for_each(|(file, discount)| file.chance *= discount);
    files.sort_by(by_chance);
    files
}

fn measure(reading: &Reading) -> Values<TextSignal> {
    let source = &reading.source;
    let parts = || source.parts.iter().zip(&reading.parts).filter(|(part, _)| !part.is_inline_test);
    let functions = || parts().filter(|(part, _)| part.shape == Shape::Function);
    let lines = || parts().flat_map(|(part, _)| &part.own);
    let share = |count: usize| count as f32 / lines().count().max(1) as f32;
    let mut signals = Values::default();
    signals[TextSignal::InFunctions] = share(functions().map(|(part, _)| part.own.len()).sum());
    signals[TextSignal::Branches] =
        share(lines().filter(|&&line| source.lines[line].role == Role::Branch).count()).sqrt();
    signals[TextSignal::NameShare] = highest(functions().map(|(_, part)| part[PartSignal::NameShare]));
    signals[TextSignal::Phrases] = reading.phrases;
    signals
}
