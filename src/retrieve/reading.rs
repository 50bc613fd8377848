//! How well each part and each line of a file that was read matches the query.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{
    highest,
    query::{Query, Slot},
    rarity,
    scan::Scan,
    source::{Part, Role, Shape, Source},
    weights::{Values, signals},
};
use crate::{model::FileKind, text::terms};

signals! {
    /// One reason to think that a part of a file is where the task lies, given that the file is.
    PartSignal = "part" {
        /// BM25 of its lines, against the file's best.
        Text,
        /// The weight of the distinct terms in it that are rare in its file, against the file's best.
        Distinct,
        /// Its hottest line, against the file's.
        Heat,
        /// The weight of the query's terms in its name, against the file's best.
        Name,
        /// The share of its name's words that the query has.
        NameShare,
        /// The query has its name as an identifier.
        Named,
        /// The query is nothing but its name.
        LookedUp,
        /// Neighbouring words of the query that are neighbours in it.
        Phrases,
        /// The logarithm of its length.
        Size,
        /// What sort of part it is, against a type's own lines.
        IsFunction,
        IsValue,
        IsLoose,
        IsNested,
        /// It is a test inside a source file, and the query does not ask for tests.
        IsInlineTest,
        /// The shares of its lines that are imports, comments and markup.
        Imports,
        Comments,
        Markup,
        /// The best match among the parts of its file that it calls, which explains its own away.
        Calls,
        /// The better match of the parts before and after it.
        Neighbour,
    }
}

signals! {
    /// One reason to think that a line is where the task lies, given that its part is.
    LineSignal = "line" {
        /// The matches on and around it, against its part's hottest line.
        Heat,
        /// The same over a wider reach.
        Warmth,
        /// The matches on the line itself.
        Own,
        /// Those on the few lines above it.
        Above,
        /// How far down its part it is.
        Depth,
        /// What it holds, against a statement.
        IsHeader,
        IsCloser,
        IsComment,
        IsImport,
    }
}

/// The reaches, in lines, over which a match still counts for about a third.
const NEAR: f32 = 3.0;
const FAR: f32 = 15.0;

/// A file, measured.
pub(super) struct Reading {
    pub source: Source,
    /// By part.
    pub parts: Vec<Values<PartSignal>>,
    /// The highest [`PartSignal::Phrases`] before scaling, by which files can be compared.
    pub phrases: f32,
    /// By line: the squared weight of its distinct terms.
    matches: Vec<f32>,
    heat: Vec<f32>,
    warmth: Vec<f32>,
}

impl Reading {
    pub fn new(source: Source, query: &Query, scan: &Scan) -> Self {
        let counts: Vec<_> = source.parts.iter().map(|part| term_counts(&source, part)).collect();
        let local = local_weights(scan, &counts);
        let line_match = |line: usize| {
            let hits = if source.lines[line].role == Role::Import { &[] } else { source.hits(line) };
            tally(hits.iter().copied()).iter().map(|&(slot, _)| local[usize::from(slot)]).sum::<f32>().powi(2)
        };
        let matches: Vec<_> = (0..source.lines.len()).map(line_match).collect();
        let (heat, warmth) = (smoothed(&matches, NEAR), smoothed(&matches, FAR));
        let pairs = query.neighbours();
        let is_served = |part: &&Part| query.routes.iter().any(|(_, route)| *route == part.name);
        let served: Vec<_> = source.parts.iter().filter(is_served).collect();
        let measure = |(part, counts): (&Part, &Vec<(Slot, f32)>)| {
            let mut signals = shape_signals(&source, part, query);
            let length: u32 = part.own.iter().map(|&line| source.lines[line].terms).sum();
            for &(slot, count) in counts {
                signals[PartSignal::Text] +=
                    scan.spreads[usize::from(slot)].weight * saturated(count, length as f32);
                signals[PartSignal::Distinct] += local[usize::from(slot)];
            }
            signals[PartSignal::Heat] = highest(part.own.iter().map(|&line| heat[line])).sqrt();
            let phrases = part.own.iter().flat_map(|&line| source.hits(line).array_windows());
            let phrases: BTreeSet<&[Slot; 2]> = phrases.filter(|pair| pairs.contains(*pair)).collect();
            signals[PartSignal::Phrases] = phrases
                .iter()
                .map(|pair| pair.iter().map(|&slot| local[usize::from(slot)]).fold(f32::MAX, f32::min))
                .sum();
            name_signals(part, query, &local, &mut signals);
            // An annotated function takes its route's lines, and stands for it.
            if !part.is_nested && served.iter().any(|route| route.span.contains(&part.header)) {
                signals[PartSignal::LookedUp] = 1.0;
            }
            signals
        };
        let mut parts: Vec<_> = source.parts.iter().zip(&counts).map(measure).collect();
        use PartSignal::{Distinct, Heat, Name, Phrases, Text};
        let phrases = highest(parts.iter().map(|signals| signals[Phrases]));
        for (signal, floor) in [(Text, 0.0), (Distinct, 0.0), (Heat, 0.0), (Name, 2.0), (Phrases, 2.0)] {
            Values::scale(&mut parts, signal, floor);
        }

        pass_between_parts(&source, &mut parts);
        Self { source, parts, phrases, matches, heat, warmth }
    }

    /// The signals of each of the own lines of `part`.
    pub fn lines(&self, part: &Part) -> Vec<Values<LineSignal>> {
        let measure = |(position, &line): (usize, &usize)| {
            let mut signals = Values::default();
            signals[LineSignal::Heat] = self.heat[line].sqrt();
            signals[LineSignal::Warmth] = self.warmth[line].sqrt();
            signals[LineSignal::Own] = self.matches[line].sqrt();
            signals[LineSignal::Above] =
                highest(self.matches[line.saturating_sub(4)..line].iter().copied()).sqrt();
            signals[LineSignal::Depth] = position as f32 / part.own.len() as f32;
            let flag = match self.source.lines[line].role {
                _ if line == part.header && part.shape != Shape::Loose => Some(LineSignal::IsHeader),
                Role::Closer => Some(LineSignal::IsCloser),
                Role::Comment => Some(LineSignal::IsComment),
                Role::Import => Some(LineSignal::IsImport),
                _ => None,
            };
            flag.into_iter().for_each(|flag| signals[flag] = 1.0);
            signals
        };
        let mut rows: Vec<_> = part.own.iter().enumerate().map(measure).collect();
        for signal in [LineSignal::Heat, LineSignal::Warmth, LineSignal::Own, LineSignal::Above] {
            Values::scale(&mut rows, signal, 2.0);
        }
        rows
    }
}

/// By slot, a term's weight inside a file whose parts have these `counts`. A word that is all over the file says which
/// file it is, and not where in it.
fn local_weights(scan: &Scan, counts: &[Vec<(Slot, f32)>]) -> Vec<f32> {
    let mut holders = vec![0.0; scan.spreads.len()];
    counts.iter().flatten().for_each(|&(slot, _)| holders[usize::from(slot)] += 1.0);
    let total = counts.len() as f32;
    scan.spreads
        .iter()
        .zip(holders)
        .map(|(spread, holders)| spread.weight * rarity(holders, total).sqrt())
        .collect()
}

/// Each slot once, in order, with how often it is among `slots`.
fn tally(slots: impl Iterator<Item = Slot>) -> Vec<(Slot, f32)> {
    let mut slots: Vec<_> = slots.collect();
    slots.sort_unstable();
    slots.chunk_by(Slot::eq).map(|run| (run[0], run.len() as f32)).collect()
}

fn term_counts(source: &Source, part: &Part) -> Vec<(Slot, f32)> {
    let lines = part.own.iter().filter(|&&line| source.lines[line].role != Role::Import);
    tally(lines.flat_map(|&line| source.hits(line)).copied())
}

/// BM25's share of a term's weight, for a part of `length` terms.
fn saturated(count: f32, length: f32) -> f32 {
    const USUAL_TERMS: f32 = 120.0;
    count / (count + 0.7 + 0.5 * length / USUAL_TERMS)
}

/// For each position, the sum of `values`, each fading with its distance.
fn smoothed(values: &[f32], reach: f32) -> Vec<f32> {
    let fade = (-1.0 / reach).exp();
    let (mut sums, mut carried) = (values.to_vec(), 0.0);
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += carried;
        carried = (carried + value) * fade;
    }
    carried = 0.0;
    for (sum, value) in sums.iter_mut().zip(values).rev() {
        *sum += carried;
        carried = (carried + value) * fade;
    }
    sums
}

fn shape_signals(source: &Source, part: &Part, query: &Query) -> Values<PartSignal> {
    let count = |role| part.own.iter().filter(|&&line| source.lines[line].role == role).count() as f32;
    let size = part.own.len() as f32;
    let mut signals = Values::default();
    // A part with no line of its own can never be the one.
    signals[PartSignal::Size] = (size + 0.001).ln();
    signals[PartSignal::IsFunction] = f32::from(part.shape == Shape::Function);
    signals[PartSignal::IsValue] = f32::from(part.shape == Shape::Value);
    signals[PartSignal::IsLoose] = f32::from(part.shape == Shape::Loose);
    signals[PartSignal::IsNested] = f32::from(part.is_nested);
    signals[PartSignal::IsInlineTest] = f32::from(part.is_inline_test && query.wanted != FileKind::Test);
    signals[PartSignal::Imports] = count(Role::Import) / size.max(1.0);
    signals[PartSignal::Comments] = count(Role::Comment) / size.max(1.0);
    signals[PartSignal::Markup] = count(Role::Markup) / size.max(1.0);
    signals
}

fn name_signals(part: &Part, query: &Query, weights: &[f32], signals: &mut Values<PartSignal>) {
    let name = part.own_name();
    query.shared(name, |slot| signals[PartSignal::Name] += weights[usize::from(slot)]);
    signals[PartSignal::NameShare] = query.share_of(name);
    let whole = (!name.is_empty()).then(|| terms::whole(name));
    let slot = whole.and_then(|whole| query.slot(whole));
    signals[PartSignal::Named] = f32::from(slot.is_some_and(|slot| query.terms[usize::from(slot)].is_code));
    signals[PartSignal::LookedUp] = f32::from(whole.is_some() && whole == query.looked_up());
}

/// Fills in the signals that a part takes from the matches of others.
fn pass_between_parts(source: &Source, parts: &mut [Values<PartSignal>]) {
    let functions = source.parts.iter().enumerate().filter(|(_, part)| part.shape == Shape::Function);
    let named: FxHashMap<_, _> = functions.map(|(id, part)| (part.own_name(), id)).collect();
    let mut raise = |to: usize, signal, from: usize| {
        let text = parts[from][PartSignal::Text];
        parts[to][signal] = f32::max(parts[to][signal], if to == from { 0.0 } else { text });
    };
    let mut previous = None;
    for (at, line) in source.lines.iter().enumerate().filter(|(_, line)| line.role != Role::Blank) {
        for &callee in source.calls(at).filter_map(|call| named.get(call)) {
            raise(line.part, PartSignal::Calls, callee);
        }
        if let Some(previous) = previous.replace(line.part) {
            raise(previous, PartSignal::Neighbour, line.part);
            raise(line.part, PartSignal::Neighbour, previous);
        }
    }
}
