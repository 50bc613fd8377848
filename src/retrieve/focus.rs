//! Reads the best candidates, ranks them again by what is in them, and shares each one's chance among its lines.

use rayon::prelude::*;

use super::{
    Corpus, highest,
    query::Query,
    rank::Ranking,
    reading::{LineSignal, PartSignal, Reading},
    scan::Scan,
    source::{Role, Shape, Source},
    weights::{Values, signals},
};

signals! {
    /// One reason, found in its text, to think that a file is the one.
    TextSignal = "text" {
        /// Its score from the index.
        Ranked,
        /// BM25 of its best part.
        BestPart,
        /// The same, of its best function.
        BestFunction,
        SecondPart,
        /// The weight of the distinct terms in its best 40 lines, and in its best 8.
        Page,
        Passage,
        Line,
        CodePage,
        /// The best match of a function's name.
        FunctionName,
        NameShare,
        Named,
        Phrases,
        /// The share of its lines that are in functions.
        InFunctions,
        /// The shares that are branches, markup and comments.
        Branches,
        Markup,
        Comments,
        Imports,
        Longest,
        /// How much its most likely part stands out.
        PartOdds,
        PartBest,
        BestBranches,
        Density,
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
        let parts = self.reading.source.parts.iter().zip(&self.part_chances);
        let chances = parts.map(|(part, &chance)| if part.shape == Shape::Loose { 0.0 } else { chance });
        super::best(chances, 1).first().map(|&(part, _)| part)
    }

    /// By line, what showing it is worth: about the chance that the task changes it.
    pub fn line_chances(&self, corpus: Corpus, query: &Query) -> Vec<f32> {
        /// A task may change several files, so the second is worth more than its chance of being first.
        const FILE_POWER: f32 = 0.8;
        /// Less likely parts are never worth their cost.
        const MIN_CHANCE: f32 = 1e-4;
        let (source, weights) = (&self.reading.source, corpus.weights.of::<LineSignal>(query.wordiness()));
        let mut chances = vec![0.0; source.lines.len()];
        for (part, chance) in source.parts.iter().zip(&self.part_chances) {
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
        let mut signals = measure(&reading, &ranking.scan);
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
    use TextSignal::{
        BestFunction, BestPart, CodePage, Density, FunctionName, Line, Page, Passage, Phrases, SecondPart,
    };
    for signal in
        [BestPart, BestFunction, SecondPart, Page, Passage, Line, CodePage, FunctionName, Phrases, Density]
    {
        rows.iter_mut().zip(&ranking.candidates).for_each(|(row, candidate)| row[signal] *= candidate.prior);
        Values::scale(&mut rows, signal, 1.0);
    }
    let chances = corpus.weights.of(query.wordiness()).chances(&rows);
    for ((file, signals), chance) in files.iter_mut().zip(rows).zip(chances) {
        (file.signals, file.chance) = (signals, chance);
    }
    files.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    files
}

fn measure(reading: &Reading, scan: &Scan) -> Values<TextSignal> {
    let source = &reading.source;
    let parts = || source.parts.iter().zip(&reading.absolute).filter(|(part, _)| !part.is_inline_test);
    let functions = || parts().filter(|(part, _)| part.shape == Shape::Function);
    let lines = parts().map(|(part, _)| part.own.len()).sum::<usize>().max(1) as f32;
    let share = |role| {
        source
            .lines
            .iter()
            .filter(|line| line.role == role && !source.parts[line.part].is_inline_test)
            .count() as f32
            / lines
    };
    let mut signals = Values::default();
    signals[TextSignal::BestPart] = highest(parts().map(|(_, part)| part[PartSignal::Text]));
    signals[TextSignal::BestFunction] = highest(functions().map(|(_, part)| part[PartSignal::Text]));
    let best = super::best(parts().map(|(_, part)| part[PartSignal::Text]), 3);
    signals[TextSignal::SecondPart] = best.iter().skip(1).map(|(_, score)| score).sum();
    signals[TextSignal::BestBranches] =
        best.first().and_then(|&(at, _)| parts().nth(at)).map_or(0.0, |(_, part)| part[PartSignal::Branches]);
    signals[TextSignal::FunctionName] = highest(functions().map(|(_, part)| part[PartSignal::Name]));
    signals[TextSignal::NameShare] = highest(functions().map(|(_, part)| part[PartSignal::NameShare]));
    signals[TextSignal::Named] = highest(functions().map(|(_, part)| part[PartSignal::Named]));
    signals[TextSignal::Phrases] = highest(parts().map(|(_, part)| part[PartSignal::Phrases]));
    signals[TextSignal::Page] = best_window(source, scan, 40, true);
    signals[TextSignal::CodePage] = best_window(source, scan, 30, false);
    signals[TextSignal::Passage] = best_window(source, scan, 8, true);
    signals[TextSignal::Line] = best_window(source, scan, 1, true);
    signals[TextSignal::InFunctions] =
        functions().map(|(part, _)| part.own.len()).sum::<usize>() as f32 / lines;
    signals[TextSignal::Branches] = share(Role::Branch).sqrt();
    signals[TextSignal::Markup] = share(Role::Markup);
    signals[TextSignal::Comments] = share(Role::Comment);
    signals[TextSignal::Imports] = share(Role::Import);
    signals[TextSignal::Longest] = highest(functions().map(|(part, _)| part.own.len() as f32)).ln_1p() / 3.0;
    let top = signals[TextSignal::BestPart];
    signals[TextSignal::PartOdds] = functions()
        .map(|(part, signals)| (signals[PartSignal::Text] / top).powi(3) * part.own.len() as f32)
        .sum::<f32>()
        .ln_1p()
        / 3.0;
    signals[TextSignal::PartBest] = lines.ln() / 3.0;
    signals[TextSignal::Density] = (parts()
        .map(|(part, signals)| signals[PartSignal::Text].powi(2) * part.own.len() as f32)
        .sum::<f32>()
        / lines)
        .sqrt();
    signals
}

/// The highest weight of distinct terms in `size` lines in a row, imports and inline tests aside.
fn best_window(source: &Source, scan: &Scan, size: usize, with_comments: bool) -> f32 {
    let hits = |line: usize| {
        let role = source.lines[line].role;
        let counts = role != Role::Import
            && (with_comments || role != Role::Comment)
            && !source.part_at(line).is_inline_test;
        source.hits(line).iter().filter(move |_| counts).map(|&slot| usize::from(slot))
    };
    let (mut counts, mut sum, mut best) = (vec![0u32; scan.spreads.len()], 0.0, 0.0);
    for line in 0..source.lines.len() {
        for slot in line.checked_sub(size).into_iter().flat_map(hits) {
            counts[slot] -= 1;
            sum -= if counts[slot] == 0 { scan.spreads[slot].weight } else { 0.0 };
        }
        for slot in hits(line) {
            sum += if counts[slot] == 0 { scan.spreads[slot].weight } else { 0.0 };
            counts[slot] += 1;
        }
        best = f32::max(best, sum);
    }
    best
}
