//! Each file's top-level symbols, as many as the page has room for.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{
    uses::{self, User},
    wording::plain,
};
use crate::{
    graph::Target,
    model::{FileId, FileKind, Name},
    snapshot::Snapshot,
    summary, text,
};

/// How many symbols stand for a file or a directory. No file is cut to fewer.
pub(super) const MAIN: usize = 12;

/// How many symbols the source files may have in all, and how many the other files. The longest lists give way.
const SOURCE_BUDGET: usize = 100_000;
const OTHER_BUDGET: usize = 30_000;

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
pub(super) fn all(snapshot: &Snapshot, is_shown: &[bool]) -> Vec<Symbols> {
    let is_source = |file: FileId| snapshot.files[file].kind == FileKind::Source;
    let limit = |of_source: bool, budget| {
        let files = (0..is_shown.len()).filter(|&file| is_shown[file] && is_source(file) == of_source);
        longest_list(files.map(|file| snapshot.files[file].facts.definitions.len()).collect(), budget)
    };
    let (source_limit, other_limit) = (limit(true, SOURCE_BUDGET), limit(false, OTHER_BUDGET));
    let uses = uses::Uses::find(snapshot, is_shown);
    let of_file = |file: FileId| match is_shown[file] {
        true => of_file(snapshot, &uses, file, if is_source(file) { source_limit } else { other_limit }),
        false => Symbols::default(),
    };
    (0..is_shown.len()).into_par_iter().map(of_file).collect()
}

fn of_file(snapshot: &Snapshot, uses: &uses::Uses, file: FileId, limit: usize) -> Symbols {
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
        users: uses.of(Target { file, name: &symbol.name }),
        key: symbol.name,
    });
    Symbols { kept: kept.collect(), left_out }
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
