//! Which files and symbols matter most. Every measure is coarse and ties go by path, so the order is steady.

use std::{cell::OnceCell, cmp::Reverse};

use rustc_hash::FxHashMap;

use super::names::is_filler;
use crate::{
    graph::{FolderId, step},
    language::{self, Class, StandardDocument, standard_document},
    model::{Definition, Ecosystem, File, FileId, FileKind, Language, SymbolKind},
    snapshot::Snapshot,
    text::path,
};

// Weights are in steps of the doubling scale: one is worth twice as many users of a file.

/// Where a program starts is where a reader starts.
const ENTRY_BONUS: u8 = 1;
/// A map can show the symbols of a parsed file, and little of any other.
const PARSED_BONUS: u8 = 2;
/// Being used says more of a symbol than being long does.
const USE_WEIGHT: u8 = 2;
/// Types name a project's concepts, so they go ahead of functions, and both go ahead of short values.
const TYPE_BONUS: u8 = 3;
const FUNCTION_BONUS: u8 = 2;
/// For the symbol that its file is about.
const LEAD_BONUS: u8 = 2;

/// A count of lines as a weight. It takes four times the lines to match twice the users.
pub(super) fn size_weight(lines: usize) -> u8 {
    step(lines) / 2
}

/// A sort key that puts the files that matter most in `folder` first.
fn file_rank(snapshot: &Snapshot, folder: FolderId, id: FileId) -> impl Ord + use<> {
    let file = &snapshot.files[id];
    let size = size_weight(file.facts.lines as usize);
    let is_entry = file.facts.is_entry_point || language::is_entry_name(&file.path);
    let weight = snapshot.graph.importance[id]
        + size
        + u8::from(is_entry) * ENTRY_BONUS
        + u8::from(
            file.facts.language.is_some_and(|it| it.row().class == Class::Program && !it.is_document()),
        ) * PARSED_BONUS;
    (!is_likely(snapshot, folder, id), !is_front_page(file), file.kind, Reverse(weight), id)
}

/// Whether a task in `folder` might well start at this file.
pub fn is_likely(snapshot: &Snapshot, folder: FolderId, id: FileId) -> bool {
    let file = &snapshot.files[id];
    let is_typical = file.kind == FileKind::Source || file.kind == snapshot.folders[folder].kind();
    file.facts.lines > 0 && (is_front_page(file) || is_typical && !snapshot.name(id).starts_with('.'))
}

/// The best `count` of `files`, best first.
pub fn top_files(
    snapshot: &Snapshot,
    folder: FolderId,
    files: impl Iterator<Item = FileId>,
    count: usize,
) -> Vec<FileId> {
    let mut ranked: Vec<_> = files.map(|id| (file_rank(snapshot, folder, id), id)).collect();
    keep_least(&mut ranked, count);
    ranked.into_iter().map(|(_, id)| id).collect()
}

/// The best `count` exported definitions of `files`, best first, each with its file.
pub fn main_definitions(
    snapshot: &Snapshot,
    files: impl IntoIterator<Item = FileId>,
    count: usize,
) -> Vec<(FileId, &Definition)> {
    let mut ranked = Vec::new();
    for file in files {
        let (facts, users) = (&snapshot.files[file].facts, snapshot.graph.name_users(file));
        for (position, definition) in facts
            .definitions
            .iter()
            .enumerate()
            .filter(|(_, it)| it.exported && it.kind != SymbolKind::Route && !is_filler(&it.name))
        {
            let uses = step(users.of(&definition.name));
            let is_lead = facts.lead.as_ref().is_some_and(|(name, _)| *name == definition.name);
            let kind_bonus = match definition.kind {
                _ if definition.name.contains('.') => 0,
                kind if kind.is_type() => TYPE_BONUS,
                kind if kind.is_value() && definition.size == 0 => 0,
                _ => FUNCTION_BONUS,
            };
            ranked.push((
                Reverse(uses * USE_WEIGHT + definition.size + kind_bonus + u8::from(is_lead) * LEAD_BONUS),
                file,
                position,
            ));
        }
    }
    // Twice as many as are wanted leaves room for names that repeat.
    keep_least(&mut ranked, count * 2);
    let mut best: Vec<(FileId, &Definition)> = Vec::new();
    for (_, file, position) in ranked {
        let definition = &snapshot.files[file].facts.definitions[position];
        if best.len() == count {
            break;
        }
        if best.iter().all(|(_, other)| other.name != definition.name) {
            best.push((file, definition));
        }
    }
    best
}

/// Tells the code of `folder` from the shell scripts that only serve it, unless shell is what it is written in.
pub fn own_code(snapshot: &Snapshot, folder: FolderId) -> impl Fn(FileId) -> bool {
    let folder = &snapshot.folders[folder];
    let is_shell_led = OnceCell::new();
    move |file| {
        !is_shell_script(&snapshot.files[file])
            || *is_shell_led.get_or_init(|| {
                let files = snapshot.files[folder.subtree_files.clone()].iter();
                files.filter(|file| file.kind == folder.kind() && is_shell_script(file)).count() * 2
                    >= folder.count(folder.kind())
            })
    }
}

/// A source file's lines. Styles, templates and SQL run long and say little about structure, so they count for less.
pub fn code_lines(file: &File) -> usize {
    const MAX_MARKUP_LINES: usize = 400;
    const MARKUP_LINES_PER_CODE_LINE: usize = 3;
    // Qt's translations are XML in `.ts` files.
    let is_misnamed = file.facts.language == Some(Language::TypeScript)
        && file.facts.flaw.is_some()
        && !file.facts.has_definitions;
    let lines = if is_misnamed { 0 } else { file.facts.lines as usize };
    let is_markup = matches!(language::class_of(&file.path), Some(Class::Template | Class::Markup));
    if is_markup { lines.min(MAX_MARKUP_LINES).div_ceil(MARKUP_LINES_PER_CODE_LINE) } else { lines }
}

/// The `count` folders whose summed weights `score` best, in path order.
pub(super) fn strongest_folders(
    weights: impl Iterator<Item = (FolderId, usize)>,
    count: usize,
    score: impl Fn(FolderId, usize) -> usize,
) -> Vec<FolderId> {
    let mut sums = FxHashMap::<_, usize>::default();
    weights.for_each(|(target, weight)| *sums.entry(target).or_default() += weight);
    let mut ranked: Vec<_> =
        sums.into_iter().map(|(target, sum)| (Reverse(step(score(target, sum))), target)).collect();
    keep_least(&mut ranked, count);
    let mut folders: Vec<_> = ranked.into_iter().map(|(_, target)| target).collect();
    folders.sort_unstable();
    folders
}

/// Keeps the least `count` of `items`, sorted.
fn keep_least<T: Ord>(items: &mut Vec<T>, count: usize) {
    if items.len() > count {
        items.select_nth_unstable(count);
        items.truncate(count);
    }
    items.sort_unstable();
}

/// Whether `file` is a README, and no translation or template of one.
pub(super) fn is_readme(file: &File) -> bool {
    let name = path::name(&file.path);
    let is_plain =
        || name.split_once('.').is_none_or(|(_, rest)| !rest.contains('.') && Language::of(name).is_some());
    standard_document(name) == Some(StandardDocument::Readme) && is_plain()
}

/// Whether `file` is a shell script.
pub(super) fn is_shell_script(file: &File) -> bool {
    file.facts.language == Some(Language::Bash)
}

/// A README or a package's manifest: what a newcomer opens first.
fn is_front_page(file: &File) -> bool {
    let is_package = |ecosystem| !matches!(ecosystem, Ecosystem::TsConfig | Ecosystem::Make);
    is_readme(file)
        || file.facts.setup_brief.is_some_and(|setup| setup.platform.is_some())
        || file.facts.manifest.as_ref().is_some_and(|manifest| is_package(manifest.ecosystem))
}
