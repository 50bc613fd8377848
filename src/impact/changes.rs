//! Which symbols differ between an earlier version of some files and the project as it is.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hasher},
};

use rayon::prelude::*;

use super::result::{Change, ImpactDefinition};
use crate::{
    model::{FileFacts, FileId},
    references::{Code, Entry, SymbolId, Symbols, has_separate_calls, whole_words},
    snapshot::Snapshot,
};

/// What is known of a change.
#[derive(Default)]
pub struct Diff {
    /// The files that differ.
    pub revised: Vec<Revised>,
    /// The files that each earlier commit changed, the newest first.
    pub commits: Vec<Vec<FileId>>,
}

/// A file that differs from its earlier version.
pub struct Revised {
    /// From the root.
    pub path: String,
    /// Its earlier text with the facts of that. `None` if it is new.
    pub before: Option<(String, FileFacts)>,
}

/// One symbol that differs.
pub(super) struct Changed {
    pub shown: ImpactDefinition,
    pub now: Option<SymbolId>,
    /// The position of its file among the revised ones, and its own among that file's earlier symbols.
    pub before: Option<(usize, usize)>,
    pub new_name: Option<String>,
}

/// The changed symbols of the `revised` files. The members of one that is added or removed are not listed.
pub(super) fn of(snapshot: &Snapshot, code: &Code, revised: &[Revised]) -> Vec<Changed> {
    let in_file = |(position, Revised { path, before }): (usize, &Revised)| {
        let (file, none) = (snapshot.find(path), Symbols::new(Default::default()));
        let old = before.as_ref().map(|(_, facts)| Symbols::new(facts.outline.unpack()));
        let (old, new) = (old.as_ref().unwrap_or(&none), file.map_or(&none, |file| code.symbols(file)));
        let text = file.filter(|_| !new.list.is_empty()).and_then(|file| code.text(file)).unwrap_or_default();
        let (old_texts, new_texts) =
            (own_texts(old, before.as_ref().map_or("", |(text, _)| text)), own_texts(new, &text));
        let are_calls_apart =
            before.as_ref().and_then(|(_, facts)| facts.language).is_some_and(has_separate_calls);
        let (old_keys, new_keys) = (Keys::new(old, are_calls_apart), Keys::new(new, are_calls_apart));

        let changed = |entry: &Entry, change, now: Option<usize>, before: Option<usize>| Changed {
            shown: ImpactDefinition {
                name: entry.full_name(),
                kind: entry.symbol.kind,
                signature: entry.symbol.signature.clone(),
                path: path.clone(),
                line: entry.symbol.line,
                other_lines: Vec::new(),
                part_of: None,
                alias_of: None,
                change: Some(change),
            },
            now: file.zip(now).map(|(file, index)| SymbolId { file, index }),
            before: before.map(|index| (position, index)),
            new_name: None,
        };

        let added = new_keys.unmatched(&old_keys);
        let keys = |owner, hashes: TextHashes| hashes.map(move |hash| (owner, hash));
        let by_text: BTreeMap<_, _> = added
            .iter()
            .flat_map(|&index| keys(&new.list[index].owner, new_texts[index]).map(|key| (key, index)))
            .collect();
        let mut changes = Vec::new();
        for index in old_keys.unmatched(&new_keys) {
            let successor =
                keys(&old.list[index].owner, old_texts[index]).iter().find_map(|key| by_text.get(key));
            let change = if successor.is_some() { Change::Renamed } else { Change::Removed };
            let new_name = successor.map(|&successor| new.list[successor].name.to_string());
            changes.push(Changed { new_name, ..changed(&old.list[index], change, None, Some(index)) });
        }
        for (index, entry) in new.list.iter().enumerate() {
            let Some(earlier) = old_keys.find(entry).filter(|_| new_keys.find(entry) == Some(index)) else {
                continue;
            };
            let was = &old.list[earlier].symbol;
            let change = match () {
                () if was.signature != entry.symbol.signature => Change::Signature,
                () if old_texts[earlier] != new_texts[index] || was.exported != entry.symbol.exported => {
                    Change::Edited
                }
                () => continue,
            };
            changes.push(changed(entry, change, Some(index), Some(earlier)));
        }
        changes.extend(
            added.into_iter().map(|index| changed(&new.list[index], Change::Added, Some(index), None)),
        );
        changes
    };
    revised.par_iter().enumerate().flat_map_iter(in_file).collect()
}

/// What tells a symbol from the others of its file: its owner, its name, whether it is a type, and whether it is a
/// value that no call can mean.
type Key<'s> = (&'s str, &'s str, bool, bool);

/// The first of a file's symbols with each key.
struct Keys<'s> {
    symbols: &'s Symbols,
    are_calls_apart: bool,
    positions: BTreeMap<Key<'s>, usize>,
}

impl<'s> Keys<'s> {
    fn new(symbols: &'s Symbols, are_calls_apart: bool) -> Self {
        let keyed =
            symbols.list.iter().enumerate().rev().map(|(index, entry)| (key(entry, are_calls_apart), index));
        Self { symbols, are_calls_apart, positions: keyed.collect() }
    }

    /// The position of the one with the key of `entry`.
    fn find(&self, entry: &'s Entry) -> Option<usize> {
        self.positions.get(&key(entry, self.are_calls_apart)).copied()
    }

    /// The positions, sorted, of the outermost symbols whose keys the `others` lack.
    fn unmatched(&self, others: &Self) -> Vec<usize> {
        let is_alone = |index: usize| others.find(&self.symbols.list[index]).is_none();
        let is_outermost = |index: usize| !self.symbols.list[index].parent.is_some_and(is_alone);
        let mut found: Vec<_> = self
            .positions
            .values()
            .copied()
            .filter(|&index| is_alone(index) && is_outermost(index))
            .collect();
        found.sort_unstable();
        found
    }
}

fn key(entry: &Entry, are_calls_apart: bool) -> Key<'_> {
    let kind = entry.symbol.kind;
    (&entry.owner, &entry.name, kind.is_type(), are_calls_apart && kind.is_value())
}

/// Hashes of a symbol's own lines without their layout: one leaves out the name where it is declared, and one
/// leaves it out everywhere. A rename keeps the first if it is only begun, and the second if it is finished.
type TextHashes = [u64; 2];

fn own_texts(symbols: &Symbols, text: &str) -> Vec<TextHashes> {
    let mut hashers = vec![[DefaultHasher::new(), DefaultHasher::new()]; symbols.list.len()];
    let mut is_declared = vec![false; symbols.list.len()];
    for (line, number) in text.lines().zip(1..) {
        let Some(index) = symbols.around(number) else { continue };
        let (entry, [begun, finished]) = (&symbols.list[index], &mut hashers[index]);
        let mut start = 0;
        for end in whole_words(line, &entry.name).into_iter().chain([line.len()]) {
            for piece in line[start..end].split_whitespace() {
                begun.write(piece.as_bytes());
                finished.write(piece.as_bytes());
            }
            start = line.len().min(end + entry.name.len());
            let declares = end < start && number >= entry.symbol.line && !is_declared[index];
            is_declared[index] |= declares;
            begun.write(if declares { b"" } else { &line.as_bytes()[end..start] });
        }
    }
    hashers.iter().map(|pair| pair.each_ref().map(Hasher::finish)).collect()
}
