//! Brings `summaries.jsonl` up to date: first from what was paid for before, then from a model.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    Item, SUMMARIES_FILE, Summaries, item,
    lines::{self, Line},
    plan::Plan,
    reply_store::{self, ReplyStore},
    scheduler::Scheduler,
    summary::Summary,
};
use crate::{
    disk,
    error::Result,
    graph::Graph,
    llm::Usage,
    model::{Control, File},
    text::path,
};

const PUBLISH_INTERVAL: Duration = Duration::from_secs(30);

/// A project whose summaries are to be brought up to date.
#[derive(Clone, Copy)]
pub struct Update<'a> {
    /// Its root.
    pub root: &'a Path,
    /// Its files, sorted by path.
    pub files: &'a [File],
    /// Their graph.
    pub graph: &'a Graph,
    /// Who may read all of its files, and so their summaries.
    pub readers: disk::Readers,
    /// The folder of the user's paid replies.
    pub store_folder: Option<&'a Path>,
    /// Whether the run covers a path. A directory is given without a final `/`.
    pub covers: &'a (dyn Fn(&str) -> bool + Sync),
    /// Whether it also covers every item whose text is out of date.
    pub covers_all_stale: bool,
    /// Whether the project still has maps. A `clean` during a long run must not be undone.
    pub has_maps: &'a (dyn Fn() -> bool + Sync),
}

impl Update<'_> {
    /// What [`Self::ask`] should spend, were there no cap. Nothing is called or written.
    pub fn estimate(self, window: usize, max_tokens: usize) -> Result<Usage> {
        let items = item::items(self.files, self.graph);
        let mut store = ReplyStore::open(self.store_folder, self.root);
        store.join_family(&items);
        let summaries = Summaries::load(self.root)?;
        let (found, missing) = self.look_up(&store, self.owed(&items, &summaries));
        let plan = Plan::new(&missing, &summaries, window, max_tokens);
        let mut usage = Usage { reused: found.len(), owed: missing.len(), ..plan.estimate(window) };
        usage.notice = (usage.tokens() > max_tokens).then(|| {
            format!(
                "That is past the cap of {max_tokens} tokens a run: the most important summaries come first, and \
                 the rest take another run, or a higher --llm-max-tokens (llmMaxTokens)."
            )
        });
        Ok(usage)
    }

    /// Gets a summary for each covered item that has none that holds.
    ///
    /// `on_change` is called each time `summaries.jsonl` changes: now and then during a long run, so that the maps
    /// improve as it goes, and at its end, even if it fails or is aborted.
    pub fn ask(self, scheduler: Scheduler, on_change: &mut dyn FnMut() -> Result<()>) -> Result<Usage> {
        let items = item::items(self.files, self.graph);
        let summaries = Summaries::load(self.root)?;
        if self.owed(&items, &summaries).is_empty()
            && self.merged(&summaries, &items, Vec::new()) == summaries.lines
        {
            return Ok(Usage::default());
        }
        let _turn = reply_store::take_turn(self.store_folder, self.root, &items, scheduler.control)?;
        let mut store = ReplyStore::create(self.store_folder, self.root);
        store.join_family(&items);
        let mut publish =
            |fresh| match self.rewrite(&store, |summaries| self.merged(summaries, &items, fresh))? {
                true => on_change(),
                false => Ok(()),
            };
        // Read again, since the run that we waited for may have done the work.
        let (found, missing) = self.look_up(&store, self.owed(&items, &Summaries::load(self.root)?));
        let reused = found.len();
        // This also shows that the file can be written before anything is spent.
        publish(found)?;
        if missing.is_empty() {
            return Ok(Usage { reused, ..Usage::default() });
        }
        let plan =
            Plan::new(&missing, &Summaries::load(self.root)?, scheduler.limits.window, scheduler.max_tokens);
        let (mut fresh, mut published) = (Vec::new(), Instant::now());
        let outcome = scheduler.ask(&plan, self.files, &mut |answered| {
            let (lines, details): (Vec<_>, Vec<_>) = answered
                .into_iter()
                .map(|(item, summary)| (line(item, summary), item.details_hash.clone()))
                .unzip();
            store.save(lines.iter().zip(details));
            fresh.extend(lines);
            if published.elapsed() >= PUBLISH_INTERVAL {
                // The last one, below, holds the same lines and reports any failure.
                let _ = publish(fresh.clone());
                published = Instant::now();
            }
        });
        publish(fresh)?;
        Ok(Usage { reused, ..outcome? })
    }

    /// Without a model: brings the source hashes up to date, and where a covered file's text is stale, takes what
    /// was paid for its present outline.
    /// Returns whether `summaries.jsonl` changed.
    pub fn restore(self) -> Result<bool> {
        self.replace_stale(|_| None)
    }

    /// As [`Self::restore`], and drops the stale text that remains, so that derived text shows.
    pub fn drop_stale(self) -> Result<bool> {
        self.replace_stale(|item| Some(item.path.as_str()))
    }

    fn replace_stale(self, dropped: fn(&Item) -> Option<&str>) -> Result<bool> {
        let summaries = Summaries::load(self.root)?;
        let has_text = |file: &&File| {
            !summaries.lines_at(&file.path).is_empty() && (self.covers_all_stale || (self.covers)(&file.path))
        };
        let items = self.files.par_iter().filter(has_text).filter_map(Item::of_file);
        let stale: Vec<_> = items.filter(|item| !summaries.holds_for(item)).collect();
        let store = ReplyStore::open(self.store_folder, self.root);
        let (found, missing) = self.look_up(&store, stale.iter().collect());
        let leaving: FxHashSet<_> = found
            .iter()
            .map(|line| line.path.as_str())
            .chain(missing.into_iter().filter_map(dropped))
            .collect();
        if leaving.is_empty() && summaries.rekeyed(self.files) == summaries.lines {
            return Ok(false);
        }
        self.rewrite(&ReplyStore::create(self.store_folder, self.root), |summaries| {
            let mut lines = summaries.rekeyed(self.files);
            lines.retain(|line| !leaving.contains(line.path.as_str()));
            lines.extend_from_slice(&found);
            lines.sort_unstable();
            lines
        })
    }

    fn owed<'i>(self, items: &'i [Item], summaries: &Summaries) -> Vec<&'i Item> {
        let is_wanted = |item: &Item| {
            (self.covers)(item.directory().unwrap_or(&item.path))
                || self.covers_all_stale && !summaries.lines_at(&item.path).is_empty()
        };
        items.iter().filter(|item| !summaries.holds_for(item) && is_wanted(item)).collect()
    }

    /// The lines of the items that were paid for before, and the other items.
    fn look_up<'i>(self, store: &ReplyStore, items: Vec<&'i Item>) -> (Vec<Line>, Vec<&'i Item>) {
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for item in items {
            match store.find(item).and_then(|summary| summary.checked(item.home(), self.files)) {
                Some(summary) => found.push(line(item, summary)),
                None => missing.push(item),
            }
        }
        (found, missing)
    }

    /// `summaries` with the `fresh` lines: one line an item, and none for a covered path that is gone.
    fn merged(self, summaries: &Summaries, items: &[Item], fresh: Vec<Line>) -> Vec<Line> {
        let paths: FxHashSet<_> = items.iter().map(|item| item.path.as_str()).collect();
        // A path that is on disk but not among the items may be one that only this user ignores.
        let is_gone = |line: &Line| {
            !paths.contains(line.path.as_str())
                && (self.covers)(line.path.trim_end_matches('/'))
                && path::resolve("", &line.path)
                    .is_none_or(|path| self.root.join(path).symlink_metadata().is_err())
        };
        let mut lines = fresh;
        lines.extend(summaries.rekeyed(self.files).into_iter().filter(|line| !is_gone(line)));
        // The sort is stable, so a fresh line comes first and is the one that stays.
        lines.sort_by(|a, b| a.path.cmp(&b.path));
        lines.dedup_by(|later, first| later.path == first.path);
        lines
    }

    /// Changes the file as it is now, so that another run's lines survive. Returns whether it changed.
    fn rewrite(self, store: &ReplyStore, change: impl FnOnce(&Summaries) -> Vec<Line>) -> Result<bool> {
        // An abort must not lose what has been paid for.
        let _lock = disk::lock(self.root, &Control::default())?;
        let summaries = Summaries::load(self.root)?;
        let lines = change(&summaries);
        // A file with no lines still tells `status` that summaries are wanted.
        if lines == summaries.lines && summaries.is_in_use || !(self.has_maps)() {
            return Ok(false);
        }
        let staying: FxHashSet<_> = lines.iter().map(|line| (&line.hash, &line.summary.text)).collect();
        store.archive(
            summaries.lines.iter().filter(|line| !staying.contains(&(&line.hash, &line.summary.text))),
        );
        store.rekey(lines.iter().filter(|line| summaries.lines.binary_search(line).is_err()));
        disk::write(self.root, SUMMARIES_FILE, lines::render(&lines).as_bytes(), self.readers)?;
        Ok(true)
    }
}

fn line(item: &Item, summary: Summary) -> Line {
    Line {
        path: item.path.clone(),
        hash: item.prompt_hash.clone(),
        source: item.source_hash.clone(),
        summary,
    }
}
