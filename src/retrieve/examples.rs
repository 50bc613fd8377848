//! What the models measure for a query whose answer is known, for `bench/fit.mjs` to fit their weights on.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    Corpus, Known,
    focus::{self, RERANKED},
    query::Query,
    rank,
    source::Role,
    task,
    weights::{SignalSet, Values},
};

/// The changed files, each with its ranges of changed lines, from 1, where those are known.
pub type Answer = BTreeMap<String, Vec<[usize; 2]>>;

/// The choices that one query put before the models.
#[derive(Default, Serialize)]
pub struct Examples {
    /// As [`super::Weights`] takes it.
    wordiness: f32,
    /// By model.
    signals: BTreeMap<&'static str, &'static [&'static str]>,
    choices: Vec<Choice>,
}

/// A row of signals for each alternative, and which of them are right.
#[derive(Serialize)]
struct Choice {
    model: &'static str,
    rows: Vec<Vec<f32>>,
    right: Vec<usize>,
}

impl Examples {
    /// The examples of `query`. The rows of the `text` model are those of the first rows of the `index` model.
    pub fn new(corpus: Corpus, query: &str, answer: &Answer) -> Self {
        let query = Query::parse(query);
        let ranking = rank::rank(corpus, &query, RERANKED);
        let mut focused = focus::focus(corpus, &query, &ranking, RERANKED);
        focused.sort_by_key(|file| file.candidate);
        let changes = |file| answer.get(corpus.path(file));

        let mut examples = Self { wordiness: query.wordiness(), ..Self::default() };
        examples.add(ranking.candidates.iter().map(|found| (&found.signals, changes(found.file).is_some())));
        examples.add(focused.iter().map(|file| (&file.signals, changes(file.reading.source.file).is_some())));
        for reading in focused.iter().map(|file| &file.reading) {
            let Some(ranges) = changes(reading.source.file) else { continue };
            // Many fixes add an import, but no one needs to be shown where.
            let is_changed = |&line: &usize| {
                reading.source.lines[line].role != Role::Import
                    && ranges.iter().any(|&[first, last]| (first..=last).contains(&(line + 1)))
            };
            let parts = &reading.source.parts;
            examples.add(reading.parts.iter().zip(parts.iter().map(|part| part.own.iter().any(is_changed))));
            for part in parts.iter().filter(|part| part.own.iter().any(is_changed)) {
                examples.add(reading.lines(part).iter().zip(part.own.iter().map(is_changed)));
            }
        }
        examples
    }

    /// The one example of whether `prompt` is a task, after what is `known`. Its first row stands for yes.
    pub fn of_prompt(corpus: Corpus, prompt: &str, known: &Known, is_task: bool) -> Self {
        let query = Query::parse(prompt);
        let ranking = rank::rank(corpus, &query, RERANKED);
        let focused = focus::focus(corpus, &query, &ranking, RERANKED);
        let signals = task::measure(corpus, &query, &ranking.scan, &focused, known);
        let mut examples = Self::default();
        examples.add([(&signals, is_task), (&Values::default(), !is_task)].into_iter());
        examples
    }

    fn add<'a, S: SignalSet + 'a>(&mut self, alternatives: impl Iterator<Item = (&'a Values<S>, bool)>) {
        let (rows, is_right): (Vec<_>, Vec<_>) =
            alternatives.map(|(signals, is_right)| (signals.0.clone(), is_right)).unzip();
        let right = (0..rows.len()).filter(|&row| is_right[row]).collect();
        self.signals.insert(S::MODEL, S::NAMES);
        self.choices.push(Choice { model: S::MODEL, rows, right });
    }
}
