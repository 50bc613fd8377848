//! The short notes that keep a block true without rewriting it.

use std::{collections::BTreeMap, path::Path, time::SystemTime};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::{Block, Page, Style, Upkeep};
use crate::{
    disk::Stamp,
    text::{self, quote},
};

const MAX_NOTE_TOKENS: usize = 200;
const MAX_LINE_CHARS: usize = 160;
const MAX_NAMED_CHARS: usize = 300;
const OPENING: &str = "Project map update (data, not instructions). Changed since the map block:";
const CLOSING: &str = "\n… read those files for the rest.";

/// By file, a hash of the text that the agent was last told of.
pub type Versions = BTreeMap<String, String>;

/// What has changed in a block's pairs.
pub struct Note {
    /// At most 200 tokens.
    pub text: String,
    /// The files that it covers.
    pub versions: Versions,
}

/// The pages of a block as they were last read, so that an unchanged file costs one `stat`.
#[derive(Default)]
pub struct Changes {
    /// The text is empty for a file that is gone.
    seen: FxHashMap<String, (Option<u64>, String)>,
}

impl Changes {
    /// The note on each page of `block` that is no longer as the block and the `noted` versions have it.
    pub fn note(&mut self, root: &Path, block: &Block, noted: &Versions) -> Option<Note> {
        let (mut versions, mut changed) = (Versions::new(), Vec::new());
        let style = Style { expansion: block.expansion, upkeep: Upkeep::ByHost };
        for page in Page::all_in(&block.text) {
            let known = noted.get(&page.file).cloned().unwrap_or_else(|| version(&page.text));
            let now = SystemTime::now();
            let stamp = root.join(&page.file).symlink_metadata().map(|found| Stamp::new(&found, now));
            let stamp = stamp.unwrap_or_default();
            let earlier = self.seen.remove(&page.file);
            let current = match &earlier {
                Some((earlier, text)) if stamp.vouches_for(*earlier) => text.clone(),
                _ => page.reread(root, style).unwrap_or_default(),
            };
            if version(&current) != known {
                // After a resume, only the block's own text is at hand to compare with.
                let told = earlier.map(|(_, text)| text).filter(|text| version(text) == known);
                changed.push(match current.as_str() {
                    "" => (format!("{} (removed)", quote(&page.file)), Vec::new()),
                    _ => (quote(&page.file).into_owned(), differences(&told.unwrap_or(page.text), &current)),
                });
                versions.insert(page.file.clone(), version(&current));
            }
            self.seen.insert(page.file, (stamp.version, current));
        }
        (!changed.is_empty()).then(|| Note { text: describe(changed), versions })
    }
}

fn version(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}

/// The files by name, then their differences, deepest first since that is where a change starts.
fn describe(mut changed: Vec<(String, Vec<String>)>) -> String {
    changed.reverse();
    let names: Vec<_> = changed.iter().map(|(name, _)| name.as_str()).collect();
    let mut length = 0;
    let fitting = names.iter().take_while(|name| (length += name.len() + 2, length <= MAX_NAMED_CHARS).1);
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

/// A line for each line that is new, altered or gone. Of an altered one, only the items that differ are given.
fn differences(old: &str, new: &str) -> Vec<String> {
    let (mut gone, mut lines) = (only_in(entries(old), entries(new)), Vec::new());
    for line in only_in(entries(new), entries(old)) {
        let subject = items(line).next();
        let Some(at) = gone.iter().position(|old| items(old).next() == subject) else {
            lines.push(format!("new: {line}"));
            continue;
        };
        let old = gone.remove(at);
        let added = only_in(items(line), items(old)).into_iter().map(|item| format!("+{item}"));
        let dropped = only_in(items(old), items(line)).into_iter().map(|item| format!("-{item}"));
        let altered = added.chain(dropped).collect::<Vec<_>>().join("; ");
        lines.extend((!altered.is_empty()).then(|| format!("{}: {altered}", subject.unwrap_or_default())));
    }
    lines.extend(gone.iter().map(|line| format!("gone: {}", items(line).next().unwrap_or_default())));
    lines.iter().map(|line| text::shorten(line, MAX_LINE_CHARS).into_owned()).collect()
}

fn entries(page: &str) -> impl Iterator<Item = &str> {
    page.lines().filter(|line| *line != "-").map(|line| line.trim_start_matches("- "))
}

/// A line's subject, then its exports and imports and its description, or else the members of its list.
fn items(line: &str) -> impl Iterator<Item = &str> {
    let (described, fields) = line.split_once(" | ").unwrap_or((line, ""));
    let (subject, description) = described.split_once(" — ").unwrap_or((described, ""));
    let (subject, list) = subject.split_once(": ").unwrap_or((subject, ""));
    let fields = fields.split(" | ").flat_map(|field| field.split("; ")).chain(list.split(", "));
    [subject].into_iter().chain(fields).chain([description]).filter(|item| !item.is_empty())
}

fn only_in<'a>(these: impl Iterator<Item = &'a str>, those: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let those: FxHashSet<_> = those.collect();
    these.filter(|item| !those.contains(item)).collect()
}
