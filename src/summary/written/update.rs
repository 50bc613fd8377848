//! Brings `summaries.jsonl` up to date: first from what was paid for before, then from a model.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Item, SUMMARIES_FILE, Written, batch, item,
    lines::{self, Line},
    paid::{self, Paid},
    run::Asker,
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
    pub paid_folder: Option<&'a Path>,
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
        let items = item::items(self.root, self.files, self.graph);
        let mut paid = Paid::open(self.paid_folder, self.root);
        paid.join_family(&items);
        let (found, missing) = self.look_up(&paid, self.owed(&items, &Written::load(self.root)?));
        let mut usage =
            Usage { reused: found.len(), owed: missing.len(), ..batch::estimate(&missing, window) };
        usage.notice = (usage.tokens() > max_tokens).then(|| {
            format!(
                "That is past the cap of {max_tokens} tokens a run: the most important summaries come first, and \
                 the rest take another run, or a higher --llm-max-tokens (llmMaxTokens)."
            )
        });
        Ok(usage)
    }

    /// Gets a summary for each covered item that has none for its present outline.
    ///
    /// `on_change` is called each time `summaries.jsonl` changes: now and then during a long run, so that the maps
    /// improve as it goes, and at its end, even if it fails or is aborted.
    pub fn ask(self, asker: Asker, on_change: &mut dyn FnMut() -> Result<()>) -> Result<Usage> {
        let items = item::items(self.root, self.files, self.graph);
        let written = Written::load(self.root)?;
        if self.owed(&items, &written).is_empty()
            && self.merged(&written, &items, Vec::new()) == written.lines
        {
            return Ok(Usage::default());
        }
        let _turn = paid::take_turn(self.paid_folder, self.root, &items, asker.control)?;
        let mut paid = Paid::create(self.paid_folder, self.root);
        paid.join_family(&items);
        let mut publish = |fresh| match self.rewrite(&paid, |written| self.merged(written, &items, fresh))? {
            true => on_change(),
            false => Ok(()),
        };
        // Read again, since the run that we waited for may have done the work.
        let (found, missing) = self.look_up(&paid, self.owed(&items, &Written::load(self.root)?));
        let reused = found.len();
        // This also shows that the file can be written before anything is spent.
        publish(found)?;
        if missing.is_empty() {
            return Ok(Usage { reused, ..Usage::default() });
        }
        let (mut fresh, mut published) = (Vec::new(), Instant::now());
        let outcome = asker.ask(&missing, self.files, &mut |answered| {
            paid.save(answered.iter().map(|(item, summary)| (item.key.as_str(), summary)));
            fresh.extend(answered.into_iter().map(|(item, summary)| line(item, summary)));
            if published.elapsed() >= PUBLISH_INTERVAL {
                // The last one, below, holds the same lines and reports any failure.
                let _ = publish(fresh.clone());
                published = Instant::now();
            }
        });
        publish(fresh)?;
        Ok(Usage { reused, ..outcome? })
    }

    /// Without a model: where a covered file's text is stale, takes what was paid for its present outline.
    /// Returns whether `summaries.jsonl` changed.
    pub fn restore(self) -> Result<bool> {
        self.replace_stale(|_| None)
    }

    /// As [`Self::restore`], and drops the stale text that remains, so that derived text shows.
    pub fn drop_stale(self) -> Result<bool> {
        self.replace_stale(|item| Some(item.path.as_str()))
    }

    fn replace_stale(self, dropped: fn(&Item) -> Option<&str>) -> Result<bool> {
        let written = Written::load(self.root)?;
        let has_text = |file: &&File| {
            !written.lines_at(&file.path).is_empty() && (self.covers_all_stale || (self.covers)(&file.path))
        };
        let items = self.files.par_iter().filter(has_text).filter_map(|file| Item::of_file(self.root, file));
        let stale: Vec<_> = items.filter(|item| !written.is_current(item)).collect();
        if stale.is_empty() {
            return Ok(false);
        }
        let paid = Paid::open(self.paid_folder, self.root);
        let (found, missing) = self.look_up(&paid, stale.iter().collect());
        let leaving: FxHashSet<_> = found
            .iter()
            .map(|line| line.path.as_str())
            .chain(missing.into_iter().filter_map(dropped))
            .collect();
        if leaving.is_empty() {
            return Ok(false);
        }
        self.rewrite(&Paid::create(self.paid_folder, self.root), |written| {
            let staying = written.lines.iter().filter(|line| !leaving.contains(line.path.as_str()));
            let mut lines: Vec<_> = staying.chain(&found).cloned().collect();
            lines.sort_unstable();
            lines
        })
    }

    fn owed<'i>(self, items: &'i [Item], written: &Written) -> Vec<&'i Item> {
        let is_wanted = |item: &Item| {
            (self.covers)(item.directory().unwrap_or(&item.path))
                || self.covers_all_stale && !written.lines_at(&item.path).is_empty()
        };
        items.iter().filter(|item| !written.is_current(item) && is_wanted(item)).collect()
    }

    /// The lines of the items that were paid for before, and the other items.
    fn look_up<'i>(self, paid: &Paid, items: Vec<&'i Item>) -> (Vec<Line>, Vec<&'i Item>) {
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for item in items {
            let directory = item.directory().unwrap_or(path::parent(&item.path));
            match paid.find(item).and_then(|summary| summary.checked(directory, self.files)) {
                Some(summary) => found.push(line(item, summary)),
                None => missing.push(item),
            }
        }
        (found, missing)
    }

    /// `written` with the `fresh` lines: one line an item, and none for a covered path that is gone.
    fn merged(self, written: &Written, items: &[Item], fresh: Vec<Line>) -> Vec<Line> {
        let keys: FxHashMap<_, _> =
            items.iter().map(|item| (item.path.as_str(), item.key.as_str())).collect();
        // A path that is on disk but not among the items may be one that only this user ignores.
        let is_gone = |line: &Line| {
            !keys.contains_key(line.path.as_str())
                && (self.covers)(line.path.trim_end_matches('/'))
                && path::resolve("", &line.path)
                    .is_none_or(|path| self.root.join(path).symlink_metadata().is_err())
        };
        let mut lines = fresh;
        lines.extend(written.lines.iter().filter(|line| !is_gone(line)).cloned());
        let order =
            |line: &Line| (line.path.clone(), keys.get(line.path.as_str()) != Some(&line.hash.as_str()));
        lines.sort_by_cached_key(order);
        lines.dedup_by(|later, first| later.path == first.path);
        lines
    }

    /// Changes the file as it is now, so that another run's lines survive. Returns whether it changed.
    fn rewrite(self, paid: &Paid, change: impl FnOnce(&Written) -> Vec<Line>) -> Result<bool> {
        // An abort must not lose what has been paid for.
        let _lock = disk::lock(self.root, &Control::default())?;
        let written = Written::load(self.root)?;
        let lines = change(&written);
        // A file with no lines still tells `status` that summaries are wanted.
        if lines == written.lines && written.is_in_use || !(self.has_maps)() {
            return Ok(false);
        }
        let leaving = written.lines.iter().filter(|line| lines.binary_search(line).is_err());
        paid.archive(leaving.map(|line| (line.hash.as_str(), &line.summary)));
        disk::write(self.root, SUMMARIES_FILE, lines::render(&lines).as_bytes(), self.readers)?;
        Ok(true)
    }
}

fn line(item: &Item, summary: Summary) -> Line {
    Line { path: item.path.clone(), hash: item.key.clone(), summary }
}
