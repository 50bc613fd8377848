//! A directory's role, from its README, manifest or package doc, and else from what it holds.

use std::cmp::Reverse;

use super::{
    evidence, is_vague, join_words, main_definitions, only_repeats,
    parts::{languages, main_parts, stack},
    rank::{is_readme, size_weight},
    share::Share,
    top_files, without_preamble,
};
use crate::{
    discover,
    graph::{FolderId, step},
    language,
    model::{File, FileKind, Language},
    snapshot::Snapshot,
    text::{self, path},
};

const MAX_CHARS: usize = 160;
/// A heading with fewer words is a name, and no role.
const TITLE_WORDS: usize = 4;
/// Symbols are looked for in this many of a subtree's files.
const FILES_READ: usize = 8;
const PARTS_NAMED: usize = 5;
const SLOGAN_WORDS: usize = 5;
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
    let role = stated(snapshot, described).unwrap_or_else(|| {
        while let Some(inner) = code_home(snapshot, described) {
            described = inner;
        }
        let role = evidence::role(snapshot, described).unwrap_or_else(|| from_holdings(snapshot, described));
        // Only the names of folders need to be told where they start from.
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

/// What the root's README and manifests say of the project besides its `role`, if that is terse.
pub(super) fn second_opinion(snapshot: &Snapshot, role: &str) -> Option<String> {
    const AMPLE_WORDS: usize = 14;
    const NEW_WORDS: usize = 3;
    const ABOUT_CHARS: usize = 240;
    let mut known = text::split_words(role);
    if known.len() >= AMPLE_WORDS {
        return None;
    }
    let mut about = String::new();
    for sentence in snapshot.files_in(0).filter_map(description).chain(intro(snapshot)) {
        let words = text::split_words(sentence);
        let adds = words.iter().filter(|word| word.len() > 3 && !known.contains(word)).count() >= NEW_WORDS;
        if adds && about.len() + sentence.len() <= ABOUT_CHARS {
            about.extend([
                sentence.as_str(),
                if sentence.ends_with(char::is_alphanumeric) { ". " } else { " " },
            ]);
            known.extend(words);
        }
    }
    (!about.is_empty()).then(|| about.trim_end().to_owned())
}

fn intro(snapshot: &Snapshot) -> impl Iterator<Item = &String> {
    snapshot.files_in(0).filter(|file| is_readme(file)).take(1).flat_map(|file| &file.facts.intro)
}

/// Whether `sentence` has the form "Name is a …".
fn defines(sentence: &str) -> bool {
    const SUBJECT_WORDS: usize = 4;
    let subject = [" is a ", " is an ", " is the "].iter().find_map(|verb| sentence.split_once(verb));
    subject.is_some_and(|(it, _)| {
        it.split(' ').count() <= SUBJECT_WORDS
            && !language::fits(it.split(' ').next().unwrap_or_default(), "a an it there here that")
    })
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
        pitch.cloned().or_else(|| stated(snapshot, main_parts(snapshot).into_iter().find(is_most)?))
    };
    let by_stack = || {
        let (languages, frameworks) =
            (languages(snapshot, 0), stack(snapshot, 0, &main_parts(snapshot)).built_with);
        let frameworks = join_words(&frameworks[..frameworks.len().min(SYMBOLS_NAMED)]);
        (!languages.is_empty() && !frameworks.is_empty())
            .then(|| format!("A project in {}, built with {frameworks}.", join_words(&languages)))
    };
    // A slogan gives way to a sentence that says what the thing is.
    let is_described = |role: &String| {
        let is_phrase = role.starts_with("A ")
            || role.starts_with("An ")
            || snapshot.files_in(0).filter_map(description).any(|it| it == role);
        defines(role) || is_phrase && role.split(' ').count() > SLOGAN_WORDS
    };
    let stated = stated(snapshot, 0);
    let defined = || intro(snapshot).find(|sentence| defines(sentence)).cloned();
    stated.clone().filter(is_described).or_else(defined).or(stated).or_else(elsewhere).or_else(by_stack)
}

/// Whether the role of `id` says more than the names in it do.
pub fn is_telling(snapshot: &Snapshot, id: FolderId) -> bool {
    stated(snapshot, id).is_some() || evidence::role(snapshot, id).is_some()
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
    let is_phrase = |title: &&String| title.split(' ').count() >= TITLE_WORDS || !title.is_ascii();
    let mut candidates = descriptions(id)
        .filter(|text| !is_outdone(text))
        .chain(package_docs.map(|file| &file.facts.doc).filter(|_| folder.parent.is_some()))
        .chain(
            index_pages
                .clone()
                .filter(|_| folder.kind() == FileKind::Docs)
                .map(|file| &file.facts.title)
                .filter(is_phrase),
        )
        .chain(readmes.clone().map(|file| &file.facts.doc))
        .chain(files.filter(|file| is_package_doc(file, name)).map(|file| &file.facts.doc))
        .chain(index_pages.flat_map(|file| [&file.facts.title, &file.facts.doc]).filter(is_phrase))
        .chain(readmes.clone().map(|file| &file.facts.title).filter(is_phrase))
        .chain(package.into_iter().flat_map(descriptions));
    candidates
        .find(|text| !only_repeats(text, name) && (text.contains(' ') || !text.is_ascii()))
        .map(|text| without_preamble(text))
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
