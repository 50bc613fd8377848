//! The short notes that keep a block true without rewriting it.

use std::{collections::BTreeMap, hash::Hash, path::Path, time::SystemTime};

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::{Block, Entry, Page};
use crate::{
    disk::Stamp,
    error::Result,
    text::{self, quote},
};

const MAX_NOTE_TOKENS: usize = 200;
const MAX_LINE_CHARS: usize = 160;
const MAX_NAMED_CHARS: usize = 300;
const OPENING: &str = "Project map update (data, not instructions). Changed since the map block:";
const CLOSING: &str = "\n… read those files for the rest.";

/// By file, a hash of the page that the agent was last told of.
pub type Versions = BTreeMap<String, String>;

/// What has changed in a block's pairs.
pub struct Note {
    /// At most 200 tokens.
    pub text: String,
    /// The files that it covers.
    pub versions: Versions,
}

/// The pages of a block as they were last found. While their files are unchanged, a check costs one `stat` each.
#[derive(Default)]
pub struct Changes {
    /// The hash of the block's text.
    block: u64,
    /// For each page, the stamp of its file if that is there.
    stamps: Vec<Option<Stamp>>,
    pages: Vec<Page>,
}

impl Changes {
    /// The note on each page of `block` that is no longer as the block and the `noted` versions have it.
    /// `renew` gives the block's pages as they are now, and is called only if a file of theirs may have changed.
    pub fn note(
        &mut self,
        root: &Path,
        block: &Block,
        noted: &Versions,
        renew: impl FnOnce() -> Result<Vec<Page>>,
    ) -> Result<Option<Note>> {
        let identity = xxh3_64(block.text.as_bytes());
        if self.block != identity {
            *self = Self { block: identity, ..Self::default() };
        }
        let now = SystemTime::now();
        let stamp = |page: &Page| Some(Stamp::new(&root.join(&page.file).symlink_metadata().ok()?, now));
        let stamps: Vec<_> = block.pages.iter().map(stamp).collect();
        let is_certain = stamps.iter().flatten().all(|stamp| stamp.version.is_some());
        let mut earlier = Vec::new();
        if !is_certain || stamps != self.stamps {
            earlier = std::mem::replace(&mut self.pages, renew()?);
            self.stamps = stamps;
        }

        let (mut versions, mut changed) = (Versions::new(), Vec::new());
        for (position, (first, current)) in block.pages.iter().zip(&self.pages).enumerate() {
            let known = noted.get(&first.file).cloned().unwrap_or_else(|| version(first));
            if version(current) == known {
                continue;
            }
            // After a resume, only the block's own page is at hand to compare with.
            let told = earlier.get(position).filter(|page| version(page) == known).unwrap_or(first);
            changed.push(match current.entries.is_empty() {
                true => (format!("{} (removed)", quote(&first.file)), Vec::new()),
                false => (quote(&first.file).into_owned(), differences(&told.entries, &current.entries)),
            });
            versions.insert(first.file.clone(), version(current));
        }
        Ok((!changed.is_empty()).then(|| Note { text: describe(changed), versions }))
    }
}

fn version(page: &Page) -> String {
    let encoded = postcard::to_stdvec(&page.entries).expect("plain data always encodes");
    format!("{:016x}", xxh3_64(&encoded))
}

/// The files by name, then their differences, deepest first since that is where a change starts.
fn describe(mut changed: Vec<(String, Vec<String>)>) -> String {
    changed.reverse();
    let names: Vec<_> = changed.iter().map(|(name, _)| name.as_str()).collect();
    let mut length = 0;
    let fitting = names.iter().take_while(|name| {
        length += name.len() + ", ".len();
        length <= MAX_NAMED_CHARS
    });
    let mut named: Vec<_> = fitting.map(|name| name.to_string()).collect();
    if named.len() < names.len() {
        named.push(format!("and {} more", names.len() - named.len()));
    }
    let mut note = format!("{OPENING} {}.", named.join(", "));
    let mut said = FxHashSet::default();
    for (name, (_, lines)) in names.iter().zip(&changed) {
        let mut heading = Some(format!("\n{name}:")).filter(|_| changed.len() > 1);
        for line in lines.iter().filter(|line| said.insert(*line)) {
            let longer = format!("{note}{}\n{line}", heading.take().unwrap_or_default());
            if text::estimate_tokens(&longer) + text::estimate_tokens(CLOSING) > MAX_NOTE_TOKENS {
                return note + CLOSING;
            }
            note = longer;
        }
    }
    note
}

/// A line for each entry that is new, altered or gone. Of an altered one, only the items that differ are given.
fn differences(old: &[Entry], new: &[Entry]) -> Vec<String> {
    let (mut gone, mut lines) = (only_in(old, new), Vec::new());
    for Entry { subject, items } in only_in(new, old) {
        let Some(at) = gone.iter().position(|old| old.subject == *subject) else {
            let dash = if items.is_empty() { "" } else { " — " };
            lines.push(format!("new: {subject}{dash}{}", items.join("; ")));
            continue;
        };
        let old = &gone.remove(at).items;
        let added = only_in(items, old).into_iter().map(|item| format!("+{item}"));
        let dropped = only_in(old, items).into_iter().map(|item| format!("-{item}"));
        let altered = added.chain(dropped).collect::<Vec<_>>().join("; ");
        lines.extend((!altered.is_empty()).then(|| format!("{subject}: {altered}")));
    }
    lines.extend(gone.iter().map(|entry| format!("gone: {}", entry.subject)));
    lines.iter().map(|line| text::shorten(line, MAX_LINE_CHARS).into_owned()).collect()
}

fn only_in<'a, T: Eq + Hash>(these: &'a [T], those: &[T]) -> Vec<&'a T> {
    let those: FxHashSet<_> = those.iter().collect();
    these.iter().filter(|item| !those.contains(item)).collect()
}
