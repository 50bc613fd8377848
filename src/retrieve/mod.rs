//! Which files does a task touch? Lexical and deterministic; `docs/retrieval.md` has the signals and figures.
//!
//! A `query` is held against every file's terms in one `scan`. The best few dozen get their `signals` measured, and
//! `rank` weighs those. `focus` reads the `source` of the first few, and ranks them again, down to their functions and
//! lines. `bundle` writes the answer.

mod bundle;
mod examples;
mod focus;
mod history;
mod intent;
mod known;
mod layers;
mod links;
mod matches;
mod measure;
mod mentions;
mod phrases;
mod query;
mod rank;
mod reading;
mod scan;
mod signals;
mod source;
mod task;
mod title;
mod weights;

pub use bundle::{Excerpt, LikelyFile, RelevantSymbol, RetrieveResult};
pub use examples::{Answer, Examples};
pub use history::History;
pub use known::Known;
pub use weights::Weights;

use crate::{
    error::{Error, Result},
    extract::terms::Field,
    model::{FileId, Pair},
    snapshot::Snapshot,
    summarizer::Summaries,
};

/// The longest query, in bytes.
pub const MAX_QUERY_BYTES: usize = 1 << 20;
/// The sections alone take 100 tokens.
const BUDGETS: std::ops::RangeInclusive<usize> = 100..=100_000;

/// All that a query is held against.
#[derive(Clone, Copy)]
pub struct Corpus<'a> {
    /// The files, their graph and their index.
    pub snapshot: &'a Snapshot,
    /// What a model has written about them.
    pub summaries: &'a Summaries,
    /// Empty without git.
    pub history: &'a History,
    /// Gives the bytes of a file as they are now.
    pub read: &'a (dyn Fn(&str) -> Option<Vec<u8>> + Sync),
    /// Gives a directory's pair, if that is on disk.
    pub pair_of: &'a (dyn Fn(&str) -> Option<Pair> + Sync),
    /// What each signal counts for.
    pub weights: &'a Weights,
}

/// A query, and the size of its answer.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// The task, in any words.
    pub query: &'a str,
    /// The most files to list.
    pub limit: usize,
    /// The most tokens that the text may take.
    pub budget: usize,
}

impl<'a> Search<'a> {
    /// A search with the default limit and budget.
    pub fn new(query: &'a str) -> Self {
        Self { query, limit: 8, budget: 1500 }
    }
}

/// Fails if [`retrieve`] could not answer these, so that a caller can tell before it reads the project.
pub fn check(Search { query, limit, budget, .. }: Search) -> Result<()> {
    if query.trim().is_empty() {
        return Err(Error::Usage(
            "the query is empty; give a task, a name, a path or an error message".to_owned(),
        ));
    }
    if query.len() > MAX_QUERY_BYTES {
        return Err(Error::Limit(format!("the query has {} bytes, and the limit is 1 MB", query.len())));
    }
    if limit == 0 {
        return Err(Error::Usage("`limit` must be a whole number above 0".to_owned()));
    }
    if !BUDGETS.contains(&budget) {
        return Err(Error::Usage(format!(
            "`budget` must be from {} to {} tokens",
            BUDGETS.start(),
            BUDGETS.end()
        )));
    }
    Ok(())
}

/// The files and lines that `search` most likely concerns, with links to their pairs.
pub fn retrieve(corpus: Corpus, search: Search) -> RetrieveResult {
    let query = query::Query::parse(search.query).with_routes(corpus);
    let ranking = rank::rank(corpus, &query, search.limit);
    let focused = focus::focus(corpus, &query, &ranking, search.limit);
    bundle::assemble(corpus, search, &query, &ranking, &focused, &Known::default())
}

/// As [`retrieve`], without the lines that are `known`. `None` unless the query is a new task with lines to show.
pub fn for_task(corpus: Corpus, search: Search, known: &Known) -> Option<RetrieveResult> {
    let query = query::Query::parse(search.query).with_routes(corpus);
    let ranking = rank::rank(corpus, &query, search.limit);
    let focused = focus::focus(corpus, &query, &ranking, search.limit);
    let signals = task::measure(corpus, &query, &ranking.scan, &focused, known);
    let is_task = corpus.weights.of(0.0).score(&signals) > 0.0;
    let bundle = is_task.then(|| bundle::assemble(corpus, search, &query, &ranking, &focused, known));
    bundle.filter(|bundle| !bundle.excerpts.is_empty())
}

impl<'a> Corpus<'a> {
    fn path(self, file: FileId) -> &'a str {
        &self.snapshot.files[file].path
    }

    /// How many terms of `file` are in `field`.
    fn length(self, file: FileId, field: Field) -> f32 {
        self.snapshot.postings.lengths[file][field as usize] as f32
    }
}

/// The positions and values of the `count` highest `scores` above zero, best first, ties in their own order.
fn best(scores: impl Iterator<Item = f32>, count: usize) -> Vec<(usize, f32)> {
    let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    let mut best: Vec<_> = scores.enumerate().filter(|&(_, score)| score > 0.0).collect();
    if best.len() > count {
        best.select_nth_unstable_by(count, order);
        best.truncate(count);
    }
    best.sort_unstable_by(order);
    best
}

/// The highest of `values`, or a little above zero, so that it can be divided by.
fn highest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(1e-6, f32::max)
}

/// BM25's inverse document frequency.
fn rarity(holders: f32, total: f32) -> f32 {
    (1.0 + ((total - holders).max(0.0) + 0.5) / (holders + 0.5)).ln()
}
