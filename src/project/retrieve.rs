//! Which files and lines a task touches.

use super::{Project, Report};
use crate::{
    disk,
    error::Result,
    extract::MAX_FILE_BYTES,
    git::Repository,
    retrieve::{self, Corpus, History, Known, RetrieveResult, Search, Weights},
    store::{Blobs, Need},
    sync::OnDisk,
};

const HISTORY_KEY: &str = "history";

impl Project {
    /// The context bundle for `search`. Nothing is written in the project.
    pub fn retrieve(&self, search: Search) -> Result<RetrieveResult> {
        retrieve::check(search)?;
        self.with_history(
            || self.current_history(),
            Weights::fitted(),
            |corpus, on_disk| retrieve::retrieve(corpus, on_disk, search),
        )
    }

    /// The bundle for `prompt` if it is a new task, without the lines that are in the `conversation`. It reads no new
    /// commits, which could take long.
    pub fn bundle_for_task(&self, prompt: &str, conversation: &str) -> Result<Option<RetrieveResult>> {
        let search = Search::new(prompt);
        retrieve::check(search)?;
        let known = Known::new(conversation);
        self.with_corpus(Weights::fitted(), |corpus, on_disk| {
            retrieve::for_task(corpus, on_disk, search, &known)
        })
    }

    /// Brings the cached history up to `HEAD`. Other calls on this root need not wait for it.
    pub fn read_history(&self) -> Result<()> {
        self.current_history().map(drop)
    }

    /// Loads the search index, so that the first query finds it in memory.
    pub fn load_terms(&self) -> Result<()> {
        self.with_memory(|memory| {
            memory.store.load(Need::Terms);
            Ok(())
        })
    }

    /// Hands `work` the project as it is now, with its history as it was last read.
    pub(super) fn with_corpus<T>(
        &self,
        weights: &Weights,
        work: impl FnOnce(Corpus, &OnDisk) -> T,
    ) -> Result<T> {
        self.with_history(|| Ok(self.cached_history()), weights, work)
    }

    fn with_history<T>(
        &self,
        history: impl FnOnce() -> Result<History> + Send,
        weights: &Weights,
        work: impl FnOnce(Corpus, &OnDisk) -> T,
    ) -> Result<T> {
        self.look(Need::Terms, |look| {
            let (atlas, history) = rayon::join(|| look.atlas(), history);
            let (atlas, history) = (&*atlas?, &history?);
            let read = &|file: &str| disk::read(&self.root, file, MAX_FILE_BYTES).ok()?;
            Ok(work(Corpus { atlas, terms: &look.terms, history, read, weights }, look.on_disk()))
        })
    }

    fn cached_history(&self) -> History {
        History::decode(&Blobs::new(&self.root).get(HISTORY_KEY).unwrap_or_default())
    }

    fn current_history(&self) -> Result<History> {
        let Some(repository) = Repository::around(&self.root) else { return Ok(History::default()) };
        let mut history = self.cached_history();
        if history.update(&repository, &repository.prefix_of(&self.root), &self.control)? {
            Blobs::new(&self.root).put(HISTORY_KEY, history.encode());
        }
        Ok(history)
    }
}

impl Report for RetrieveResult {
    fn text(&self) -> String {
        self.markdown.trim_end().to_owned()
    }

    fn summary(&self) -> Option<String> {
        Some(self.overview())
    }
}
