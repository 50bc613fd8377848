//! Whether a prompt is a new task, going by what it has in common with the code and not with the conversation.
//! No word of any language is looked for.

use super::{
    Corpus, Known,
    focus::Focused,
    query::Query,
    scan::{Hit, Scan},
    weights::{Values, signals},
};
use crate::extract::terms::Field;

signals! {
    /// One reason to think that a prompt needs code that the reader has not seen. A term is new unless it has come up.
    TaskSignal = "task" {
        /// Always 1, so that its weight is the threshold.
        Bias,
        /// Nothing has been said before it.
        IsFirst,
        /// The logarithm of its length.
        Length,
        /// The share of its words that are new.
        NewShare,
        /// The share that the project uses in names.
        NamedShare,
        /// The share that its best files have.
        Cover,
        /// New terms that the source has at all, which offsets what any long prompt gains from the next four.
        NewFound,
        /// New terms that are in some file's name.
        NewFileNames,
        /// New pairs of words that the source has as one name.
        NewCompounds,
        /// New terms in the paths of its best files.
        NewInPath,
        /// New terms in their strings.
        NewInStrings,
        /// Identifiers that have come up.
        OldCode,
        /// The chance that it concerns a file that the reader has.
        KnownFiles,
    }
}

/// The signals of a prompt whose best files are `focused`.
pub(super) fn measure(
    corpus: Corpus,
    query: &Query,
    scan: &Scan,
    focused: &[Focused],
    known: &Known,
) -> Values<TaskSignal> {
    use TaskSignal::*;
    /// Past this, a longer prompt is no likelier to be a task.
    const LONG_BYTES: usize = 400;
    let mut signals = Values::default();
    signals[Bias] = 1.0;
    signals[IsFirst] = f32::from(known.is_empty());
    signals[Length] = (query.text.len().min(LONG_BYTES) as f32 / 50.0).ln();

    let has_come_up = known.terms(query);
    let word_share = 1.0 / (query.words.len() + 1) as f32;
    for ((term, spread), &is_old) in query.terms.iter().zip(&scan.spreads).zip(&has_come_up) {
        // From 0 for a word of every file to 1 for a word of one, whatever the project's size.
        let rarity = 1.0 - spread.wanted_files.max(1.0).ln() / (scan.wanted_files + 2.0).ln();
        let is_news = !is_old && spread.wanted_files > 0.0;
        signals[NewShare] += word_share * f32::from(term.is_written && !is_old);
        signals[NamedShare] += word_share * f32::from(term.is_written && spread.symbols > 0.0);
        signals[NewFound] += f32::from(is_news) * rarity;
        signals[NewFileNames] += f32::from(is_news && spread.names > 0.0) * rarity.sqrt();
        signals[NewCompounds] += f32::from(is_news && !term.is_written);
        signals[OldCode] += f32::from(is_old && term.is_code);
    }
    for signal in [NewFound, NewFileNames, NewCompounds, OldCode] {
        signals[signal] = f32::ln_1p(signals[signal]);
    }

    for Focused { reading, chance, .. } in focused {
        let source = &reading.source;
        let count = |counts: &dyn Fn(&Hit) -> bool| {
            scan.hits[source.file].iter().filter(|hit| counts(hit)).count() as f32
        };
        let is_new = |hit: &Hit| !has_come_up[usize::from(hit.slot)];
        signals[Cover] += chance * word_share * count(&|hit| query.terms[usize::from(hit.slot)].is_written);
        signals[NewInPath] += chance * count(&|hit| is_new(hit) && hit.is_in_path()).ln_1p();
        signals[NewInStrings] +=
            chance * count(&|hit| is_new(hit) && hit.count(Field::Strings) > 0.0).ln_1p();
        let lines = known.lines(source, corpus.path(source.file));
        let is_known = lines.iter().filter(|&&is_known| is_known).count() * 2 > lines.len();
        signals[KnownFiles] += chance * f32::from(is_known);
    }
    signals
}
