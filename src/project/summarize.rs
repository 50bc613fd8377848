//! The second half of a writing operation: model text, once the structure is on disk.

use std::{env, time::Duration};

use super::{Project, has_root_pair};
use crate::{
    disk,
    error::Result,
    llm::{self, Limits, Usage},
    model::Control,
    summarizer::{self, Scheduler, Update},
    sync::Maps,
    text::path,
};

/// The operation that asks for summaries, and how far it reaches.
#[derive(Clone, Copy)]
pub(super) enum Occasion<'a> {
    /// `init`, or `reinit` of this path.
    Init(&'a str),
    /// `patch` of these paths.
    Patch(&'a [String]),
    /// `validate --fix`, which has rewritten the maps of these directories, sorted.
    Fix(&'a [String]),
}

impl Project {
    /// Runs after the structure of `maps` is written, with no lock held.
    /// Calls `rewrite_pairs` each time the model text changes, even when the run then fails or is aborted.
    pub(super) fn summarize(
        &self,
        maps: &Maps,
        occasion: Occasion,
        mut rewrite_pairs: impl FnMut(&Self) -> Result<()>,
    ) -> Result<Usage> {
        let llm = match (&self.llm, &self.config.model) {
            (None, Some(model)) => {
                Some(llm::connect(model, self.config.base_url.as_deref(), |name| env::var(name).ok())?)
            }
            (host, _) => host.clone(),
        };
        // An abort must not leave the pairs behind the model text.
        let mut on_change = || rewrite_pairs(&Self { control: Control::default(), ..self.clone() });
        self.with_update(maps, occasion, |update| {
            let has_changed = match llm.as_deref() {
                Some(llm) => {
                    let (limits, max_tokens) = (self.with_settings(llm.limits()), self.config.llm_max_tokens);
                    return update
                        .ask(Scheduler { llm, limits, max_tokens, control: &self.control }, &mut on_change);
                }
                None if !maps.summaries.has_drifted(&maps.snapshot.files) => false,
                None if matches!(occasion, Occasion::Fix(_)) => update.drop_stale()?,
                None => update.restore()?,
            };
            has_changed.then(on_change).transpose().map(|_| Usage::default())
        })
    }

    /// What `init` would spend on the chosen model, or on a typical one.
    pub(super) fn estimate_summaries(&self, maps: &Maps) -> Result<Usage> {
        let limits = match (&self.llm, &self.config.model) {
            (Some(llm), _) => Some(llm.limits()),
            (None, model) => model.as_deref().map(llm::limits_of).transpose()?,
        };
        let window = self.with_settings(limits.unwrap_or_default()).window;
        let mut usage = self.with_update(maps, Occasion::Init(""), |update| {
            update.estimate(window, self.config.llm_max_tokens)
        })?;
        if limits.is_none() && usage.calls > 0 {
            usage.notice =
                Some("That is with a model (--model). None is chosen, so `init` would spend nothing.".into());
        }
        Ok(usage)
    }

    fn with_update<T>(&self, maps: &Maps, occasion: Occasion, work: impl FnOnce(Update) -> T) -> T {
        let covers = |item: &str| match occasion {
            Occasion::Init(scope) => path::are_in_line(item, scope),
            Occasion::Patch(targets) => targets.iter().any(|target| path::are_in_line(item, target)),
            Occasion::Fix(directories) => {
                let is_repaired = |directory: &str| {
                    directories.binary_search_by(|known| known.as_str().cmp(directory)).is_ok()
                };
                is_repaired(item) || is_repaired(path::parent(item)) && maps.snapshot.find(item).is_some()
            }
        };
        let result = work(Update {
            root: &self.root,
            files: &maps.snapshot.files,
            graph: &maps.snapshot.graph,
            readers: self.with_state(|state| Ok(state.readers)).unwrap_or(disk::Readers::OWNER),
            store_folder: summarizer::reply_store_folder().as_deref(),
            covers: &covers,
            covers_all_stale: !matches!(occasion, Occasion::Init(_)),
            has_maps: &|| has_root_pair(&self.root),
        });
        // Lets go of the cache, which `work` has read outside any operation.
        let _ = self.with_state(|_| Ok(()));
        result
    }

    /// `limits`, but for those that the user has set.
    fn with_settings(&self, limits: Limits) -> Limits {
        let set = |value: usize| (value > 0).then_some(value);
        Limits {
            window: set(self.config.llm_context_window).unwrap_or(limits.window),
            concurrency: set(self.config.llm_concurrency).unwrap_or(limits.concurrency),
            timeout: set(self.config.llm_timeout_ms)
                .map_or(limits.timeout, |ms| Duration::from_millis(ms as u64)),
        }
    }
}
