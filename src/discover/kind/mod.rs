//! What each file is for: by the user's `kinds`, or else by the rules in [`table`].

mod evidence;
mod table;

use std::sync::LazyLock;

use ignore::gitignore::Gitignore;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::{evidence::Entry, table::Rule};
use super::{pattern, secret::is_secret};
use crate::{
    language::{is_code, pattern::Pattern},
    model::{File, FileKind, Flaw},
    text::path,
};

/// Rules, each with its patterns taken apart once.
type Rules = Vec<(&'static Rule, Vec<Pattern<'static>>)>;

static FOLDER_RULES: LazyLock<Rules> = LazyLock::new(|| prepare(table::FOLDERS));
static FILE_RULES: LazyLock<Rules> = LazyLock::new(|| prepare(table::FILES));

/// Settles the kinds of `files`, which are sorted by path and have been read. `chosen` is the config's `kinds`.
pub fn classify(files: &mut [File], chosen: &[(String, FileKind)]) {
    // Each file's own kind comes first, since it is evidence for the folders around it.
    let own_kind = |file: &File| match file.kind {
        FileKind::Asset | FileKind::Secret => file.kind,
        _ => first_fit(FILE_RULES.iter(), Entry::file(file), files).unwrap_or(FileKind::Config),
    };
    let kinds: Vec<_> = files.par_iter().map(own_kind).collect();
    files.iter_mut().zip(kinds).for_each(|(file, kind)| file.kind = kind);

    let folders = folder_kinds(files);
    let chosen: Vec<_> =
        chosen.iter().filter_map(|(line, kind)| Some((pattern::matcher(line, false)?, *kind))).collect();
    let final_kind = |file: &File| match file.kind {
        FileKind::Asset | FileKind::Secret => file.kind,
        own => chosen_kind(&chosen, file).unwrap_or_else(|| inherit(folders[path::parent(&file.path)], own)),
    };
    let kinds: Vec<_> = files.par_iter().map(final_kind).collect();
    files.iter_mut().zip(kinds).for_each(|(file, kind)| file.kind = kind);
}

/// All that [`classify`] asks of a file besides its path.
pub fn signs(file: &File) -> [bool; 4] {
    let facts = &file.facts;
    [facts.flaw == Some(Flaw::Binary), facts.is_generated, facts.has_test_code, facts.is_entry_point]
}

/// `Asset` or `Secret` for a file that must not be read. Any other is `Config` until [`classify`] has seen it.
pub(super) fn before_reading(file: &str) -> FileKind {
    match asset_class(file) {
        Some(_) => FileKind::Asset,
        None if is_secret(file, is_code(file)) => FileKind::Secret,
        None => FileKind::Config,
    }
}

/// What sort of asset has this extension, in the plural.
pub fn asset_class(file: &str) -> Option<&'static str> {
    static CLASSES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let rows = table::ASSETS.iter();
        rows.flat_map(|&(class, list)| list.split(' ').map(move |extension| (extension, class))).collect()
    });
    CLASSES.get(&*path::extension(file).to_ascii_lowercase()).copied()
}

/// Whether `name` pins dependency versions. Such files are large and tell nothing, so they are not read.
pub fn is_lock_file(name: &str) -> bool {
    static PATTERNS: LazyLock<Vec<Pattern>> = LazyLock::new(|| Pattern::each(table::LOCK_FILES).collect());
    PATTERNS.iter().any(|pattern| pattern.fits(name))
}

fn prepare(rules: &'static [Rule]) -> Rules {
    rules.iter().map(|rule| (rule, Pattern::each(rule.names).collect())).collect()
}

fn first_fit<'r>(
    mut rules: impl Iterator<Item = &'r (&'static Rule, Vec<Pattern<'static>>)>,
    entry: Entry,
    files: &[File],
) -> Option<FileKind> {
    let name = path::name(entry.path);
    let found = rules.find(|(rule, patterns)| {
        patterns.iter().any(|pattern| pattern.fits(name)) && rule.evidence.holds(entry, files)
    });
    found.map(|(rule, _)| rule.kind)
}

/// The kind that each folder gives to what is in it.
fn folder_kinds(files: &[File]) -> FxHashMap<&str, FileKind> {
    let mut kinds = FxHashMap::from_iter([("", FileKind::Source)]);
    for file in files {
        let new: Vec<_> =
            path::ancestors(&file.path).take_while(|above| !kinds.contains_key(above)).collect();
        for &folder in new.iter().rev() {
            let outer = kinds[path::parent(folder)];
            let rules = FOLDER_RULES.iter().filter(|(rule, _)| inherit(outer, rule.kind) == rule.kind);
            kinds.insert(folder, first_fit(rules, Entry::folder(folder), files).unwrap_or(outer));
        }
    }
    kinds
}

/// The kind of something that would be `own`, in a folder that gives `outer`.
fn inherit(outer: FileKind, own: FileKind) -> FileKind {
    if outer == FileKind::Source || own >= FileKind::Generated { outer.max(own) } else { outer }
}

/// The kind of the last pattern that takes `file` or a folder above it.
fn chosen_kind(chosen: &[(Gitignore, FileKind)], file: &File) -> Option<FileKind> {
    chosen.iter().rev().find_map(|(matcher, kind)| {
        if matcher.matched(&*file.path, false).is_ignore() {
            return Some(*kind);
        }
        let mut folders = path::ancestors(&file.path).filter(|above| !above.is_empty());
        // A folder of source still has its README and its manifest.
        let stays = *kind == FileKind::Source && matches!(file.kind, FileKind::Config | FileKind::Docs);
        let kind = if stays { file.kind } else { *kind };
        folders.any(|above| matcher.matched(above, true).is_ignore()).then_some(kind)
    })
}
