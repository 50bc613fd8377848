//! Which symbols differ between an earlier version of some files and the project as it is.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hasher},
};

use rayon::prelude::*;

use super::result::{Change, ImpactDefinition};
use crate::{
    model::{FileFacts, FileId},
    references::{Code, Entry, SymbolId, Symbols, whole_words},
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
        let (old_keys, new_keys) = (by_key(old), by_key(new));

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

        let added = unmatched(new, &new_keys, &old_keys);
        let keys = |owner, hashes: TextHashes| hashes.map(move |hash| (owner, hash));
        let by_text: BTreeMap<_, _> = added
            .iter()
            .flat_map(|&index| keys(&new.list[index].owner, new_texts[index]).map(|key| (key, index)))
            .collect();
        let mut changes = Vec::new();
        for index in unmatched(old, &old_keys, &new_keys) {
            let successor =
                keys(&old.list[index].owner, old_texts[index]).iter().find_map(|key| by_text.get(key));
            let change = if successor.is_some() { Change::Renamed } else { Change::Removed };
            let new_name = successor.map(|&successor| new.list[successor].name.to_string());
            changes.push(Changed { new_name, ..changed(&old.list[index], change, None, Some(index)) });
        }
        for (index, entry) in new.list.iter().enumerate() {
            let Some(&earlier) = old_keys.get(&key(entry)).filter(|_| new_keys[&key(entry)] == index) else {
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

/// What tells a symbol from the others of its file: its owner, its name, and whether it is a type.
type Key<'s> = (&'s str, &'s str, bool);

fn key(entry: &Entry) -> Key<'_> {
    (&entry.owner, &entry.name, entry.symbol.kind.is_type())
}

fn by_key(symbols: &Symbols) -> BTreeMap<Key<'_>, usize> {
    symbols.list.iter().enumerate().rev().map(|(index, entry)| (key(entry), index)).collect()
}

/// The positions, sorted, of the outermost `symbols` whose keys, which are `own`, the `others` lack.
fn unmatched(symbols: &Symbols, own: &BTreeMap<Key, usize>, others: &BTreeMap<Key, usize>) -> Vec<usize> {
    let is_alone = |index: usize| !others.contains_key(&key(&symbols.list[index]));
    let is_outermost = |index: usize| !symbols.list[index].parent.is_some_and(is_alone);
    let mut found: Vec<_> =
        own.values().copied().filter(|&index| is_alone(index) && is_outermost(index)).collect();
    found.sort_unstable();
    found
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
