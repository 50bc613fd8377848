//! A directory's role, from its README, manifest or package doc, and else from what it holds.

use std::cmp::Reverse;

use super::{
    is_vague, join_words, main_definitions, only_repeats,
    rank::{code_lines, is_readme, size_weight},
    share::Share,
    top_files, without_preamble,
};
use crate::{
    discover,
    graph::{Folder, FolderId, step},
    language,
    model::{File, FileKind, Language},
    snapshot::Snapshot,
    text::{self, path},
};

const MAX_CHARS: usize = 160;
const HOLDINGS_CHARS: usize = 100;
const PARTS_NAMED: usize = 5;
const SLOGAN_WORDS: usize = 5;
const SYMBOLS_NAMED: usize = 3;
/// A folder with more of its source files directly in it has a role of its own.
const OWN_CODE: Share = Share(1, 10);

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
        return format!("Only {}; not mapped.", join_words(&classes, false));
    }
    // A folder that only leads to another, as in `src/main/java`, is described by where it leads.
    let mut described = id;
    while let ([], &[only]) =
        (&snapshot.folders[described].files[..], &snapshot.folders[described].children[..])
    {
        described = only;
    }
    let role = stated(snapshot, described).unwrap_or_else(|| {
        while let Some(inner) = code_home(snapshot, described) {
            described = inner;
        }
        from_holdings(snapshot, described)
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

/// What the directory's own authors say that it is.
pub fn stated(snapshot: &Snapshot, id: FolderId) -> Option<String> {
    let folder = &snapshot.folders[id];
    let name = path::name(&folder.path);
    let files = snapshot.files_in(id);
    let descriptions = |id| {
        snapshot
            .files_in(id)
            .filter_map(description)
            .filter(move |text| !only_repeats(text, path::name(&snapshot.folders[id].path)))
    };
    // In a workspace, a package's `src` is what the package is.
    let package = folder.parent.filter(|&parent| parent > 0 && name == "src");
    let readmes = files.clone().filter(|file| is_readme(file));
    let module_file = snapshot.find(&format!("{}.rs", folder.path)).map(|file| &snapshot.files[file]);
    let package_docs = files.clone().filter(|file| is_package_doc(file, name)).chain(module_file);
    let index_pages = files
        .clone()
        .filter(|file| file.kind == FileKind::Docs && matches!(path::stem(&file.path), "index" | "_index"));
    // A slogan gives way to a README that says what the thing is.
    let is_outdone = |text: &str| {
        text.split(' ').count() < SLOGAN_WORDS
            && readmes
                .clone()
                .any(|file| file.facts.doc.len() > text.len() && file.facts.doc.contains(" is a"))
    };
    let mut candidates = descriptions(id)
        .filter(|text| !is_outdone(text))
        .chain(package_docs.map(|file| &file.facts.doc).filter(|_| folder.parent.is_some()))
        .chain(index_pages.clone().filter(|_| folder.kind() == FileKind::Docs).map(|file| &file.facts.title))
        .chain(readmes.clone().map(|file| &file.facts.doc))
        .chain(files.filter(|file| is_package_doc(file, name)).map(|file| &file.facts.doc))
        .chain(index_pages.flat_map(|file| [&file.facts.title, &file.facts.doc]))
        .chain(readmes.clone().map(|file| &file.facts.title))
        .chain(package.into_iter().flat_map(descriptions));
    candidates.find(|text| !only_repeats(text, name)).map(|text| without_preamble(text))
}

/// How a manifest describes its package.
fn description(file: &File) -> Option<&String> {
    let is_described = matches!(path::name(&file.path), "pubspec.yaml" | "Chart.yaml");
    file.facts
        .manifest
        .as_ref()
        .map(|manifest| &manifest.description)
        .or(is_described.then_some(&file.facts.doc))
}

/// Whether the doc comment of `file` speaks for its whole directory.
fn is_package_doc(file: &File, directory: &str) -> bool {
    let stem = path::stem(&file.path);
    match file.facts.language {
        _ if file.kind != FileKind::Source && language::is_test_name(&file.path) => false,
        Some(Language::Go) => {
            let doc = &file.facts.doc;
            doc.starts_with("Package ") && file.facts.package != "main"
                || stem == "doc"
                || file.facts.package == "main"
                    && doc.split(' ').take(2).any(|word| word.eq_ignore_ascii_case(directory))
        }
        Some(Language::Rust) => language::is_entry_name(&file.path),
        // The first comment in an `index` is often a remark on one line of it.
        Some(_) if stem == "index" => !file.facts.doc.starts_with(|c: char| c.is_ascii_lowercase()),
        Some(language) => language.row().index_stem == Some(stem),
        None => false,
    }
}

/// The directory's weightiest parts and, for source, its most used symbols.
fn from_holdings(snapshot: &Snapshot, id: FolderId) -> String {
    let folder = &snapshot.folders[id];
    let kind = folder.kind();
    let is_telling = |&file: &usize| {
        snapshot.files[file].kind == kind
            && snapshot.files[file].facts.lines > 0
            && !language::is_index_name(snapshot.name(file))
            && !snapshot.name(file).starts_with('.')
    };
    let files = top_files(snapshot, id, folder.files.iter().copied().filter(is_telling), PARTS_NAMED * 2);
    let file_parts = files.iter().map(|&file| {
        let name = if snapshot.files[file].facts.language.is_some() {
            module_name(snapshot.name(file))
        } else {
            snapshot.name(file)
        };
        (size_weight(code_lines(&snapshot.files[file])) + snapshot.graph.importance[file], name, "")
    });
    // Settings are part of what a folder of code holds, though they weigh nothing.
    let is_part = |child: &&Folder| {
        child.count(kind) > 0 || child.kind() == FileKind::Config && !path::name(&child.path).contains('.')
    };
    let children = folder.children.iter().map(|&child| &snapshot.folders[child]).filter(is_part);
    let child_parts = children
        .map(|child| (size_weight(child.lines(kind)) + step(child.users), path::name(&child.path), "/"));
    let mut parts: Vec<_> = file_parts
        .chain(child_parts)
        .map(|(weight, name, slash)| (weight == 0, is_vague(name), Reverse(weight), name, slash))
        .collect();
    parts.sort_unstable();
    let mut length = 0;
    let fits = |name: &str| {
        length += name.len() + 3;
        length <= HOLDINGS_CHARS
    };
    let named = parts
        .iter()
        .take(PARTS_NAMED)
        .map(|&(.., name, _)| name)
        .map(fits)
        .filter(|&fits| fits)
        .count()
        .max(1);
    let has_more = parts.len() > named;
    let mut parts: Vec<_> =
        parts.iter().take(named).map(|(.., name, slash)| [name, *slash].concat()).collect();
    parts.sort_unstable();
    parts.dedup();
    if parts.is_empty() {
        let names = snapshot.files_in(id).filter(|file| file.kind == kind).map(|file| path::name(&file.path));
        parts.extend(names.filter(|name| path::stem(name) != "__init__").take(PARTS_NAMED).map(String::from));
    }

    let own_source =
        folder.files.iter().copied().filter(|&file| snapshot.files[file].kind == FileKind::Source);
    let mut symbols: Vec<_> = main_definitions(snapshot, own_source, SYMBOLS_NAMED)
        .iter()
        // A script's variables are no one else's business.
        .filter(|(file, found)| {
            !found.kind.is_value() || snapshot.graph.name_users(*file).of(&found.name) > 0
        })
        .map(|(_, found)| found.name.as_str())
        .collect();
    symbols.retain(|name| {
        !matches!(*name, "default" | "index" | "main")
            && !name.ends_with("_Previews")
            && parts.iter().all(|part| part != name)
    });
    // Long names would crowd each other out of a line that is cut to length.
    let mut room = HOLDINGS_CHARS.saturating_sub(parts.iter().map(|part| part.len() + 2).sum());
    symbols.retain(|name| room.checked_sub(name.len() + 2).map(|rest| room = rest).is_some());
    symbols.sort_unstable();

    let label = match kind {
        FileKind::Source => "Holds",
        FileKind::Config => "Config and data:",
        FileKind::Test => "Tests:",
        FileKind::Docs => "Docs:",
        FileKind::Example => "Examples:",
        FileKind::Generated => "Generated code:",
        FileKind::Vendored => "Vendored code:",
        FileKind::Asset | FileKind::Secret => return String::new(),
    };
    let (parts, symbols) = (text::safe_line(&join_words(&parts, has_more), MAX_CHARS), symbols.join(", "));
    match (parts.is_empty(), symbols.is_empty()) {
        (true, true) => String::new(),
        (true, false) => format!("Defines {symbols}."),
        (false, true) => format!("{label} {parts}."),
        (false, false) => format!("{label} {parts}; defines {symbols}."),
    }
}

/// A source file's name without its extension. `user.service.ts` keeps its middle, but a test or typings do not.
fn module_name(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((module, _)) if !language::is_test_name(name) && !module.ends_with(".d") => module,
        _ => path::stem(name),
    }
}
