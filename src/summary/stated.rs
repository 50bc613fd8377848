//! What a directory's authors say that it is, in its README, its manifest or its package's doc comment.

use super::{only_repeats, rank::is_readme, without_preamble};
use crate::{
    graph::FolderId,
    language,
    model::{File, FileKind, Language},
    snapshot::Snapshot,
    text::{self, path},
};

/// A heading with fewer words is a name, and no role.
const TITLE_WORDS: usize = 4;
/// A description of about this many words, or fewer, is a slogan.
const SLOGAN_WORDS: usize = 5;

/// What the directory's own authors say that it is.
pub fn stated_role(snapshot: &Snapshot, id: FolderId) -> Option<String> {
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

/// What the root's README and manifests say that the project is.
pub(super) fn project_role(snapshot: &Snapshot) -> Option<String> {
    // A slogan gives way to a sentence that says what the thing is.
    let is_described = |role: &String| {
        let is_phrase = role.starts_with("A ")
            || role.starts_with("An ")
            || snapshot.files_in(0).filter_map(description).any(|it| it == role);
        defines(role) || is_phrase && role.split(' ').count() > SLOGAN_WORDS
    };
    let stated = stated_role(snapshot, 0);
    let defined = || intro(snapshot).find(|sentence| defines(sentence)).cloned();
    stated.clone().filter(is_described).or_else(defined).or(stated)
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
