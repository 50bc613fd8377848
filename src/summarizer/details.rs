//! What a file's outline leaves out, for a model to see where that outline is thin. All of it is names.
//!
//! No key holds it. So it may move with an edit to a body, or with a release, and no summary is bought again.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    model::{File, Symbol, SymbolKind},
    text,
};

/// Longer ones are data, or generated.
const MAX_NAME_BYTES: usize = 80;
/// More than the longest list that is ever shown.
const MAX_NAMES: usize = 100;
/// A longer import loses its first parts, which say least.
const IMPORT_BYTES: usize = 28;

/// The lists, in the order in which they are shown.
#[derive(Clone, Copy)]
enum List {
    Routes,
    Methods,
    Fields,
    Private,
    Imports,
}

const LABELS: [&str; 5] = ["routes", "methods", "fields", "private", "imports"];

#[derive(Default)]
pub(super) struct Details([Vec<String>; LABELS.len()]);

impl Details {
    /// The names in `file` that its outline, `shown`, lacks.
    pub fn of(file: &File, shown: &str) -> Self {
        let is_word = |c: char| c.is_alphanumeric() || "_$#".contains(c);
        let words: FxHashSet<_> = shown.split(|c| !is_word(c)).collect();
        let is_shown =
            |name: &str| words.contains(name) || !name.chars().all(is_word) && shown.contains(name);
        let (mut details, mut seen) = (Self::default(), FxHashSet::default());
        let mut add = |list: List, name: &str| {
            let names = &mut details.0[list as usize];
            let fits = (1..=MAX_NAME_BYTES).contains(&name.len()) && names.len() < MAX_NAMES;
            if fits && !is_shown(name) && seen.insert(name.to_owned()) {
                names.push(name.to_owned());
            }
        };
        let outline = file.facts.outline.unpack();
        let mut symbols: Vec<_> = outline.definitions().collect();
        symbols.sort_by_key(|(_, symbol)| symbol.kind.is_value());
        for (parent, symbol) in symbols {
            if let Some(list) = list_of(parent, symbol) {
                add(list, &symbol.name);
            }
        }
        // An address is a value, even where it is imported.
        let imports = file.facts.imports.iter().filter(|import| !import.is_reexport);
        for import in
            imports.filter(|import| !import.source.contains("://") && !import.source.starts_with("data:"))
        {
            add(List::Imports, tail(&text::safe_line(&import.source, MAX_NAME_BYTES)));
        }
        details
    }

    /// Tells one file's details from another's. `None` if there are none.
    pub fn hash(&self) -> Option<String> {
        (self.bytes() > 0).then(|| format!("{:016x}", xxh3_64(self.0.concat().join("\n").as_bytes())))
    }

    /// The most bytes that [`Self::render`] gives.
    pub fn bytes(&self) -> usize {
        (0..LABELS.len()).map(|list| self.bytes_of(list)).sum()
    }

    /// Puts first the imports that few of `all` share: they say most of what a file is for.
    pub fn put_rare_imports_first(all: &mut [Self]) {
        let mut counts: FxHashMap<String, usize> = FxHashMap::default();
        for import in all.iter().flat_map(|details| &details.0[List::Imports as usize]) {
            *counts.entry(import.clone()).or_default() += 1;
        }
        for details in all {
            details.0[List::Imports as usize].sort_by_key(|import| counts[import].ilog2());
        }
    }

    /// The lines that fit in `room` bytes. The lists share it evenly, and a short one leaves its rest to the others.
    pub fn render(&self, mut room: usize) -> String {
        let mut waiting: Vec<_> = (0..LABELS.len()).filter(|&list| !self.0[list].is_empty()).collect();
        waiting.sort_by_key(|&list| std::cmp::Reverse(self.bytes_of(list)));
        let mut lines = [const { String::new() }; LABELS.len()];
        while let Some(list) = waiting.pop() {
            let share = room / (waiting.len() + 1);
            let mut line = format!("{}: ", LABELS[list]);
            for (at, name) in self.0[list].iter().enumerate() {
                // A first name may pass the share, or a small room would show nothing.
                if line.len() + name.len() >= if at == 0 { room } else { share } {
                    break;
                }
                line = line + name + ", ";
            }
            if let Some(line) = line.strip_suffix(", ") {
                lines[list] = format!("{line}\n");
                room -= lines[list].len();
            }
        }
        lines.concat()
    }

    fn bytes_of(&self, list: usize) -> usize {
        let names: usize = self.0[list].iter().map(|name| name.len() + ", ".len()).sum();
        if names == 0 { 0 } else { names + LABELS[list].len() + ": ".len() }
    }
}

/// The last parts of an import's path.
fn tail(source: &str) -> &str {
    let separators: &[char] = if source.contains('/') { &['/'] } else { &['.', ':', '\\'] };
    let starts: Vec<_> = source.match_indices(separators).map(|(at, _)| &source[at + 1..]).collect();
    let mut tails =
        std::iter::once(source).chain(starts).filter(|tail| !tail.is_empty() && !tail.starts_with(':'));
    tails.clone().find(|tail| tail.len() <= IMPORT_BYTES).or(tails.next_back()).unwrap_or(source)
}

fn list_of(parent: Option<&Symbol>, symbol: &Symbol) -> Option<List> {
    match parent {
        _ if symbol.kind == SymbolKind::Route => Some(List::Routes),
        None => (!symbol.exported).then_some(List::Private),
        // The keys of a table are often its data.
        Some(parent) if !parent.kind.is_type() && symbol.kind.is_value() => None,
        Some(_) if symbol.kind.is_value() => Some(List::Fields),
        // Every class has these.
        Some(_) if symbol.name.starts_with("__") || symbol.name == "constructor" => None,
        Some(_) => Some(if symbol.exported { List::Methods } else { List::Private }),
    }
}
