//! Which files and lines a task touches.

use super::{Project, Report};
use crate::{
    disk,
    error::Result,
    extract::MAX_FILE_BYTES,
    git::Repository,
    retrieve::{self, Answer, Corpus, Examples, History, RetrieveResult, Search, Weights},
    store::Need,
    sync::OnDisk,
};

const HISTORY_KEY: &str = "history";

impl Project {
    /// The context bundle for `search`, ranked with `weights`. Nothing is written in the project.
    pub fn retrieve(&self, search: Search, weights: &Weights) -> Result<RetrieveResult> {
        retrieve::check(search)?;
        self.with_corpus(weights, |corpus, on_disk| retrieve::retrieve(corpus, on_disk, search))
    }

    /// What the ranking measures for a `query` whose `answer` is known.
    pub fn examples(&self, query: &str, answer: &Answer) -> Result<Examples> {
        self.with_corpus(Weights::fitted(), |corpus, _| Examples::new(corpus, query, answer))
    }

    fn with_corpus<T>(&self, weights: &Weights, work: impl FnOnce(Corpus, &OnDisk) -> T) -> Result<T> {
        self.look(Need::Terms, |look| {
            let cached = look.memory.store.blob(HISTORY_KEY).unwrap_or_default();
            let (atlas, history) = rayon::join(|| look.atlas(), || self.history(&cached));
            let (atlas, (history, is_new)) = (atlas?, history?);
            if is_new {
                look.memory.store.put_blob(HISTORY_KEY, history.encode());
            }
            let read = &|file: &str| disk::read(&self.root, file, MAX_FILE_BYTES).ok()?;
            Ok(work(
                Corpus { atlas: &atlas, terms: &look.terms, history: &history, read, weights },
                look.on_disk(),
            ))
        })
    }

    /// The history as of `HEAD`, and whether it differs from the `cached` one.
    fn history(&self, cached: &[u8]) -> Result<(History, bool)> {
        let Some(repository) = Repository::around(&self.root) else { return Ok(Default::default()) };
        let mut history = History::decode(cached);
        let is_new = history.update(&repository, &repository.prefix_of(&self.root), &self.control)?;
        Ok((history, is_new))
    }
}

impl Report for RetrieveResult {
    fn text(&self) -> String {
        self.markdown.trim_end().to_owned()
    }
}

impl Report for Examples {
    fn text(&self) -> String {
        String::new()
    }
}
