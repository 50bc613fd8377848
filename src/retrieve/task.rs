//! Whether a prompt is a new task, going by what it has in common with the code and not with the conversation.
//! No word of any language is looked for.

use super::{
    Corpus, Known,
    focus::Focused,
    highest,
    query::Query,
    rank::Ranking,
    reading::PartSignal,
    signals::Signal,
    weights::{Values, signals},
};

signals! {
    /// One reason to think that a prompt needs code that the reader has not seen.
    TaskSignal = "task" {
        Always,
        IsFirst,
        Length,
        Terms,
        Unknown,
        Named,
        NewNamed,
        NewBest,
        NewFileNames,
        NewFound,
        NewCode,
        OldCode,
        OldShare,
        BestPart,
        BestName,
        Phrases,
        Lead,
        KnownFiles,
        KnownFirst,
        Cover,
        Pointed,
        Messages,
        Strings,
        Prose,
    }
}

/// The signals of a prompt whose best files are `focused`.
pub(super) fn measure(
    corpus: Corpus,
    query: &Query,
    ranking: &Ranking,
    focused: &[Focused],
    known: &Known,
) -> Values<TaskSignal> {
    use TaskSignal::*;
    let mut signals = Values::default();
    let scan = &ranking.scan;
    let has_come_up = known.terms(query);
    // How rare a word can be grows with the project.
    let rarest = (scan.wanted_files + 2.0).ln();
    let (mut written, mut found, mut old) = (0.0, 0.0, 0.0);
    for ((term, spread), &is_old) in query.terms.iter().zip(&scan.spreads).zip(&has_come_up) {
        let rarity = 1.0 - spread.wanted_files.max(1.0).ln() / rarest;
        let naming =
            ((spread.named + spread.paths) / (spread.wanted_files + 1.0)).min(1.0).sqrt() * rarity.sqrt();
        let (is_new, is_found) = (f32::from(!is_old), f32::from(spread.wanted_files > 0.0));
        written += f32::from(term.is_written);
        found += f32::from(term.is_written) * is_found;
        old += f32::from(term.is_written && is_old) * is_found;
        signals[Named] += naming;
        signals[NewNamed] += is_new * naming;
        signals[NewBest] = f32::max(signals[NewBest], is_new * naming);
        signals[NewFileNames] += is_new * f32::from(spread.names > 0.0) * rarity.sqrt();
        signals[NewFound] += is_new * is_found * rarity;
        signals[NewCode] += is_new * is_found * f32::from(term.is_code);
        signals[OldCode] += (1.0 - is_new) * f32::from(term.is_code);
        signals[Prose] += f32::from(term.is_written && spread.files > 0.0 && spread.wanted_files == 0.0);
    }
    for signal in [Named, NewNamed, NewFileNames, NewFound, NewCode, OldCode, Prose] {
        signals[signal] = f32::ln_1p(signals[signal]);
    }
    signals[Always] = 1.0;
    signals[IsFirst] = f32::from(known.is_empty());
    signals[Length] = (query.text.len() as f32).ln_1p().min(6.0) - 4.0;
    signals[Terms] = f32::ln_1p(written).min(3.5) - 2.0;
    signals[Unknown] = 1.0 - found / written.max(1.0);
    signals[OldShare] = old / (found + 1.0);
    let scale = rarest.powf(0.625);
    for file in focused {
        let source = &file.reading.source;
        let best = |signal| (highest(file.reading.absolute.iter().map(|part| part[signal])) / scale).ln_1p();
        let lines = known.lines(source, corpus.path(source.file));
        let is_known = lines.iter().filter(|&&is_known| is_known).count() * 2 > lines.len();
        signals[KnownFiles] += file.chance * f32::from(is_known);
        signals[KnownFirst] = f32::max(signals[KnownFirst], f32::from(is_known));
        signals[BestPart] += file.chance * best(PartSignal::Text);
        signals[BestName] += file.chance * best(PartSignal::Name);
        signals[Phrases] += file.chance * best(PartSignal::Phrases);
        signals[Lead] = f32::max(signals[Lead], file.chance);
        let hits = &scan.hits[source.file];
        let in_it = hits.iter().filter(|hit| query.terms[usize::from(hit.slot)].is_written);
        signals[Cover] += file.chance * in_it.count() as f32 / (written + 1.0);
        let in_path = hits.iter().filter(|hit| hit.is_in_path() && !has_come_up[usize::from(hit.slot)]);
        signals[Messages] += file.chance * (in_path.count() as f32).ln_1p();
        let in_strings =
            hits.iter().filter(|hit| hit.counts.by_field()[2] > 0 && !has_come_up[usize::from(hit.slot)]);
        signals[Strings] += file.chance * (in_strings.count() as f32).ln_1p();
        let candidate = &ranking.candidates[file.candidate].signals;
        signals[Pointed] += file.chance
            * f32::from(!is_known)
            * (candidate[Signal::Exact] + candidate[Signal::NamedPath]).min(1.0);
    }
    signals
}
