//! Each file's top-level symbols, as many as the page has room for.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{
    uses::{User, Uses},
    wording::plain,
};
use crate::{
    model::{FileId, FileKind, Name},
    snapshot::Snapshot,
    summary, text,
};

/// How many symbols stand for a file or a directory. No file is cut to fewer.
pub(super) const MAIN: usize = 12;

const MAX_NAME_CHARS: usize = 120;
const MAX_SIGNATURE_CHARS: usize = 120;

/// One file's symbols.
#[derive(Default)]
pub(super) struct Symbols {
    /// Best first.
    pub kept: Vec<Symbol>,
    /// How many more it defines.
    pub left_out: usize,
}

/// A top-level symbol. There are many, so the keys are short.
#[derive(Serialize)]
pub(super) struct Symbol {
    /// As the file spells it.
    #[serde(skip)]
    pub key: Name,
    #[serde(rename = "n")]
    name: String,
    #[serde(rename = "k")]
    kind: &'static str,
    #[serde(rename = "l")]
    line: u32,
    #[serde(rename = "s", skip_serializing_if = "String::is_empty")]
    signature: String,
    #[serde(rename = "d", skip_serializing_if = "String::is_empty")]
    doc: String,
    #[serde(rename = "u", skip_serializing_if = "Vec::is_empty")]
    users: Vec<User>,
}

/// The symbols of every file that `is_shown`, by [`FileId`].
pub(super) fn all(snapshot: &Snapshot, uses: &Uses, is_shown: &[bool]) -> Vec<Symbols> {
    let mut lengths = FxHashMap::<_, Vec<_>>::default();
    for (file, _) in snapshot.files.iter().zip(is_shown).filter(|(_, is_shown)| **is_shown) {
        lengths.entry(file.kind).or_default().push(file.facts.definitions.len());
    }
    let limits: FxHashMap<_, _> =
        lengths.into_iter().map(|(kind, lengths)| (kind, longest_list(lengths, budget(kind)))).collect();
    let if_shown = |file: FileId| match is_shown[file] {
        true => of_file(snapshot, uses, file, limits[&snapshot.files[file].kind]),
        false => Symbols::default(),
    };
    (0..is_shown.len()).into_par_iter().map(if_shown).collect()
}

fn of_file(snapshot: &Snapshot, uses: &Uses, file: FileId, limit: usize) -> Symbols {
    let main = summary::main_definitions(snapshot, [file], MAIN);
    let mut symbols = snapshot.files[file].facts.outline.unpack().symbols;
    let mut seen = FxHashSet::default();
    symbols.retain(|symbol| seen.insert(symbol.name.clone()));
    symbols.sort_by_cached_key(|symbol| {
        let rank = main.iter().position(|(_, definition)| definition.name == symbol.name);
        (rank.unwrap_or(MAIN), !symbol.kind.is_type(), symbol.kind.is_value(), !symbol.exported)
    });
    let left_out = symbols.len().saturating_sub(limit);
    let kept = symbols.into_iter().take(limit).map(|symbol| Symbol {
        name: plain(&text::safe_line(&symbol.name, MAX_NAME_CHARS)),
        kind: symbol.kind.label(),
        line: symbol.line,
        signature: plain(&text::shorten(&symbol.signature, MAX_SIGNATURE_CHARS)),
        doc: plain(&symbol.doc),
        users: uses.of(file, &symbol.name),
        key: symbol.name,
    });
    Symbols { kept: kept.collect(), left_out }
}

/// How many symbols the files of one kind may have in all.
fn budget(kind: FileKind) -> usize {
    match kind {
        FileKind::Source => 100_000,
        FileKind::Test => 30_000,
        _ => 5_000,
    }
}

/// The length to which lists of these `lengths` must be cut to keep within `budget`.
fn longest_list(mut lengths: Vec<usize>, mut budget: usize) -> usize {
    lengths.sort_unstable();
    for (position, &length) in lengths.iter().enumerate() {
        let share = budget / (lengths.len() - position);
        if length > share {
            return share.max(MAIN);
        }
        budget -= length;
    }
    usize::MAX
}
