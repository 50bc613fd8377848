//! A directory's role: as its authors state it, and else from what it holds.

use std::cmp::Reverse;

use super::{
    evidence, is_vague, join_words, main_definitions,
    parts::{languages, main_parts, stack},
    rank::{is_readme, size_weight},
    share::Share,
    stated::{project_role, stated_role},
    top_files,
};
use crate::{
    discover,
    graph::{FolderId, step},
    model::FileKind,
    snapshot::Snapshot,
    text::{self, path},
};

const MAX_CHARS: usize = 160;
/// Symbols are looked for in this many of a subtree's files.
const FILES_READ: usize = 8;
const PARTS_NAMED: usize = 5;
const SYMBOLS_NAMED: usize = 3;
/// A folder with more of its source files directly in it has a role of its own.
const OWN_CODE: Share = Share(1, 10);
/// A part with this much of the code is the project.
const MOST_CODE: Share = Share(2, 3);

pub(super) fn derive(snapshot: &Snapshot, id: FolderId) -> String {
    let folder = &snapshot.folders[id];
    if !folder.is_mapped() {
        let mut classes: Vec<_> = folder
            .subtree_files
            .clone()
            .map(|file| discover::asset_class(snapshot.name(file)).unwrap_or("binary files"))
            .collect();
        classes.sort_unstable();
        classes.dedup();
        return format!("Only {}; not mapped.", join_words(&classes));
    }
    // A folder that only leads to another, as in `src/main/java`, is described by where it leads.
    let mut described = id;
    while let ([], &[only]) =
        (&snapshot.folders[described].files[..], &snapshot.folders[described].children[..])
    {
        described = only;
    }
    if let Some(role) = (id == 0).then(|| of_project(snapshot)).flatten() {
        return text::shorten(&role, MAX_CHARS).into_owned();
    }
    let role = stated_role(snapshot, described).unwrap_or_else(|| {
        while let Some(inner) = code_home(snapshot, described) {
            described = inner;
        }
        let role = evidence::role(snapshot, described).unwrap_or_else(|| from_holdings(snapshot, described));
        // "Holds a/ and b/." needs the path that it speaks of in front of it. Other roles do not.
        if !role.ends_with("/.") {
            described = id;
        }
        role
    });
    let below = path::strip(&snapshot.folders[described].path, &folder.path).unwrap_or_default();
    let below = match below.split_once('/') {
        Some((first, rest)) if path::depth(rest) > 2 => format!("{first}/…/{}", path::name(rest)),
        _ => below.to_owned(),
    };
    let role =
        if below.is_empty() || role.is_empty() { role } else { format!("{}/: {role}", text::inert(&below)) };
    text::shorten(&role, MAX_CHARS).into_owned()
}

/// What the project's authors say that it is, wherever they say so, or else what it is made with.
fn of_project(snapshot: &Snapshot) -> Option<String> {
    let elsewhere = || {
        let readmes = [".github", "docs"]
            .into_iter()
            .filter_map(|it| snapshot.folder(it))
            .flat_map(|it| snapshot.files_in(it));
        let pitch = readmes
            .filter(|file| is_readme(file))
            .map(|file| &file.facts.doc)
            .find(|doc| doc.contains(" is a"));
        let sources = |id: FolderId| snapshot.folders[id].lines(FileKind::Source);
        let is_most = |&part: &FolderId| MOST_CODE.is_reached(sources(part), sources(0));
        pitch.cloned().or_else(|| stated_role(snapshot, main_parts(snapshot).into_iter().find(is_most)?))
    };
    let by_stack = || {
        let (languages, frameworks) =
            (languages(snapshot, 0), stack(snapshot, 0, &main_parts(snapshot)).built_with);
        let frameworks = join_words(&frameworks[..frameworks.len().min(SYMBOLS_NAMED)]);
        (!languages.is_empty() && !frameworks.is_empty())
            .then(|| format!("A project in {}, built with {frameworks}.", join_words(&languages)))
    };
    project_role(snapshot).or_else(elsewhere).or_else(by_stack)
}

/// Whether the role of `id` says more than the names in it do.
pub fn has_telling_role(snapshot: &Snapshot, id: FolderId) -> bool {
    stated_role(snapshot, id).is_some() || evidence::role(snapshot, id).is_some()
}

/// The child that has the code of a folder with next to none of its own, as `src` has in a package.
fn code_home(snapshot: &Snapshot, id: FolderId) -> Option<FolderId> {
    let folder = &snapshot.folders[id];
    let total = folder.count(FileKind::Source);
    let is_home = |&child: &FolderId| {
        let (child, is_only) = (&snapshot.folders[child], folder.children.len() == 1);
        let is_usual =
            matches!(path::name(&child.path), "src" | "lib" | "main" | "java" | "kotlin" | "Sources");
        child.count(FileKind::Source) * 2 > total && (is_usual || is_only && folder.files.is_empty())
    };
    let own = snapshot.files_in(id).filter(|file| file.kind == FileKind::Source).count();
    folder
        .children
        .iter()
        .copied()
        .find(is_home)
        .filter(|_| folder.kind() == FileKind::Source && !OWN_CODE.is_exceeded(own, total) && id > 0)
}

/// For source, its most used symbols or its weightiest folders. Its files are not named, since its pair lists them.
fn from_holdings(snapshot: &Snapshot, id: FolderId) -> String {
    let folder = &snapshot.folders[id];
    let label = match folder.kind() {
        FileKind::Source => return from_source(snapshot, id),
        FileKind::Config if folder.path.ends_with(".github/workflows") => "CI workflows.",
        FileKind::Config => "Config and data.",
        FileKind::Test => "Tests.",
        FileKind::Docs => "Docs.",
        FileKind::Example => "Examples.",
        FileKind::Generated => "Generated code.",
        FileKind::Vendored => "Vendored code.",
        FileKind::Asset | FileKind::Secret => "",
    };
    label.to_owned()
}

fn from_source(snapshot: &Snapshot, id: FolderId) -> String {
    let folder = &snapshot.folders[id];
    let is_source = |&file: &usize| snapshot.files[file].kind == FileKind::Source;
    let children = folder
        .children
        .iter()
        .map(|&child| &snapshot.folders[child])
        .filter(|it| it.count(FileKind::Source) > 0);
    let mut children: Vec<_> = children
        .map(|child| {
            (path::name(&child.path), size_weight(child.lines(FileKind::Source)) + step(child.users))
        })
        .collect();
    let own = folder.files.iter().copied().filter(is_source).count();
    if children.len() > 1 && !OWN_CODE.is_exceeded(own, folder.count(FileKind::Source)) {
        children.sort_unstable_by_key(|&(name, weight)| (is_vague(name), Reverse(weight), name));
        let mut names: Vec<_> =
            children.iter().take(PARTS_NAMED).map(|(name, _)| format!("{name}/")).collect();
        names.sort_unstable();
        let names = text::safe_line(&join_words(&names), MAX_CHARS);
        return format!("{} {names}.", if children.len() > PARTS_NAMED { "Mainly" } else { "Holds" });
    }
    let files = top_files(snapshot, id, folder.subtree_files.clone().filter(is_source), FILES_READ);
    let mut symbols = main_definitions(snapshot, files, SYMBOLS_NAMED * 2);
    // A script's variables are no one else's business.
    symbols.retain(|(file, found)| {
        !found.kind.is_value() || snapshot.graph.name_users(*file).of(&found.name) > 0
    });
    let mut names: Vec<_> = symbols
        .iter()
        .map(|(_, found)| found.name.as_str())
        .filter(|name| *name != "main")
        .take(SYMBOLS_NAMED)
        .collect();
    names.sort_unstable();
    match (names.is_empty(), snapshot.files_in(id).any(|file| file.facts.is_entry_point)) {
        (false, _) => format!("Defines {}.", join_words(&names)),
        (true, true) => if own == 1 { "A program." } else { "Programs." }.to_owned(),
        (true, false) => String::new(),
    }
}
