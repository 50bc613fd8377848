//! Which files and lines a task touches.

use super::{Project, Report, has_root_pair, sweep::Sweep};
use crate::{
    artifact,
    discover::Need,
    disk,
    error::Result,
    extract::MAX_FILE_BYTES,
    git::Repository,
    model::MIRROR,
    retrieve::{self, Corpus, History, Known, RetrieveResult, Search, Weights},
    store::Blobs,
    text::path,
};

const HISTORY_KEY: &str = "history";

impl Project {
    /// The context bundle for `search`. Nothing is written in the project.
    pub fn retrieve(&self, search: Search) -> Result<RetrieveResult> {
        retrieve::check(search)?;
        self.with_history(
            || self.current_history(),
            Weights::fitted(),
            |corpus| retrieve::retrieve(corpus, search),
        )
    }

    /// The bundle for `prompt` if it is a new task, without the lines that are in the `conversation`. It reads no new
    /// commits, which could take long.
    pub fn bundle_for_task(&self, prompt: &str, conversation: &str) -> Result<Option<RetrieveResult>> {
        let search = Search::new(prompt);
        retrieve::check(search)?;
        let known = Known::new(conversation);
        self.with_corpus(Weights::fitted(), |corpus| retrieve::for_task(corpus, search, &known))
    }

    /// Brings the cached history up to `HEAD`. Other calls on this root need not wait for it.
    pub fn read_history(&self) -> Result<()> {
        self.current_history().map(drop)
    }

    /// Brings the index up to date and loads its list of files, so that the first query need not.
    pub fn warm_up(&self) -> Result<()> {
        self.sweep(Need::Sources, |_| Ok(()))
    }

    /// Hands `work` the project as it is now, with its history as it was last read.
    pub(super) fn with_corpus<T>(&self, weights: &Weights, work: impl Fn(Corpus) -> T) -> Result<T> {
        self.with_history(|| Ok(self.cached_history()), weights, work)
    }

    fn with_history<T>(
        &self,
        history: impl Fn() -> Result<History> + Sync,
        weights: &Weights,
        work: impl Fn(Corpus) -> T,
    ) -> Result<T> {
        let is_mapped = has_root_pair(&self.root);
        let has = |file: &str| self.root.join(file).symlink_metadata().is_ok_and(|found| found.is_file());
        let pair_of = &|directory: &str| {
            let places = [path::join(MIRROR, directory), directory.to_owned()];
            places
                .iter()
                .map(|folder| artifact::pair_in(folder))
                .find(|pair| is_mapped && has(&pair.index) && has(&pair.map))
        };
        let read = &|file: &str| disk::read(&self.root, file, MAX_FILE_BYTES).ok()?;
        self.with_state(|state| {
            let (sweep, history) = rayon::join(|| Sweep::new(self, state, Need::Sources), &history);
            let (mut sweep, history) = (sweep?, &history?);
            let summaries = &*sweep.summaries()?;
            Ok(work(Corpus { snapshot: &sweep.snapshot, summaries, history, read, pair_of, weights }))
        })
    }

    fn cached_history(&self) -> History {
        History::decode(&Blobs::new(&self.root).get(HISTORY_KEY).unwrap_or_default())
    }

    pub(super) fn current_history(&self) -> Result<History> {
        let Some(repository) = Repository::around(&self.root) else { return Ok(History::default()) };
        let mut history = self.cached_history();
        if history.update(&repository, &repository.prefix_of(&self.root), &self.control)? {
            Blobs::new(&self.root).put(HISTORY_KEY, &history.encode());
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
