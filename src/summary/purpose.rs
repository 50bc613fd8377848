//! A file's purpose, from its own words if it has any and else from its main symbols.

use super::{
    evidence, is_filler, join_words, main_definitions, only_repeats, rank::is_readme, without_preamble,
};
use crate::{
    discover,
    language::{self, StandardDocument, standard_document},
    model::{FileFacts, FileId, FileKind},
    snapshot::Snapshot,
    text::{self, path},
};

const MAX_CHARS: usize = 160;
const NAMED: usize = 3;

pub(super) fn derive(snapshot: &Snapshot, id: FileId) -> String {
    let (file, name) = (&snapshot.files[id], snapshot.name(id));
    let facts = &*file.facts;
    let telling =
        |text: &str| (!only_repeats(text, name) && !is_advice(text)).then(|| without_preamble(text));
    let purpose = match file.kind {
        FileKind::Secret => Some("Secret: not read.".to_owned()),
        FileKind::Asset => None,
        _ if discover::is_lock_file(name) => Some("Pinned dependency versions.".to_owned()),
        _ if is_self_evident(name) => None,
        kind => (facts.manifest.as_ref().and_then(|manifest| telling(&manifest.description)))
            // A README's title is the name of what it lies in.
            .or_else(|| telling(&facts.doc).filter(|_| is_readme(file)))
            .or_else(|| {
                titled(facts, if is_readme(file) { path::name(path::parent(&file.path)) } else { name })
            })
            .or_else(|| telling(&facts.doc))
            .or_else(|| lead_doc(facts, name))
            .or_else(|| evidence::purpose(snapshot, id))
            .or_else(|| facts.manifest.is_none().then(|| from_symbols(snapshot, id, kind))?)
            .or_else(|| from_reexports(facts))
            .or_else(|| from_keys(facts, name, kind)),
    };
    let label = if file.kind == FileKind::Generated && facts.lines > 0 { "Generated. " } else { "" };
    text::shorten([label, &purpose.unwrap_or_default()].concat().trim_end(), MAX_CHARS).into_owned()
}

/// Legal texts and changelogs, whose names say more than their first lines do.
fn is_self_evident(name: &str) -> bool {
    matches!(standard_document(name), Some(StandardDocument::Licence | StandardDocument::Changelog))
}

/// Whether a comment speaks to its reader rather than about its file.
fn is_advice(text: &str) -> bool {
    const OPENERS: [&str; 9] =
        ["be sure to ", "if you", "when you", "see ", "please ", "note that ", "hi,", "you can ", "so that "];
    OPENERS
        .iter()
        .any(|opener| text.get(..opener.len()).is_some_and(|start| start.eq_ignore_ascii_case(opener)))
}

/// A document's title, with its first sentence when the title is too short to tell much.
fn titled(facts: &FileFacts, name: &str) -> Option<String> {
    const TELLING_WORDS: usize = 3;
    if only_repeats(&facts.title, name) {
        return None;
    }
    let stands_alone = facts.doc.is_empty() || facts.title.split(' ').count() >= TELLING_WORDS;
    Some(if stands_alone {
        facts.title.clone()
    } else if facts.doc.contains(&facts.title) {
        facts.doc.clone()
    } else {
        format!("{}: {}", facts.title.trim_end_matches(['.', ':']), without_preamble(&facts.doc))
    })
}

fn lead_doc(facts: &FileFacts, file_name: &str) -> Option<String> {
    let is_phrase = |doc: &str| doc.contains(' ') || !doc.is_ascii();
    let (name, doc) = facts
        .lead
        .as_ref()
        .filter(|(name, doc)| is_phrase(doc) && !is_advice(doc) && !only_repeats(doc, name))?;
    let doc = without_preamble(doc);
    let is_named = doc.contains(name.as_str()) || name == "default" || only_repeats(name, file_name);
    Some(if is_named { doc } else { format!("{name}: {doc}") })
}

fn from_symbols(snapshot: &Snapshot, id: FileId, kind: FileKind) -> Option<String> {
    let mut names: Vec<_> =
        main_definitions(snapshot, [id], NAMED + 1).iter().map(|(_, found)| found.name.as_str()).collect();
    if kind == FileKind::Test && language::is_test_name(snapshot.name(id)) {
        return tested(snapshot, id, &names);
    }
    // The helpers of a file that is about its default export do not say what it is for.
    if names.is_empty() && snapshot.files[id].facts.definitions.iter().all(|it| !it.is_default) {
        let private = snapshot.files[id].facts.definitions.iter().filter(|definition| {
            !definition.exported && !definition.kind.is_value() && !is_filler(&definition.name)
        });
        names = private.take(NAMED + 1).map(|definition| definition.name.as_str()).collect();
    }
    if let [only] = names[..]
        && only_repeats(only, snapshot.name(id))
    {
        return None;
    }
    listing("Defines", names)
}

/// What a test file tests: the subjects in its tests' names, or else the source files that it imports.
fn tested(snapshot: &Snapshot, id: FileId, names: &[&str]) -> Option<String> {
    // A helper of the tests may well end in `Spec` or `IT`.
    let named_as_tests = names.iter().filter(|name| name.contains("Test") || name.starts_with("test"));
    let mut subjects: Vec<_> =
        named_as_tests.filter_map(|name| language::tested_name(name)).map(String::from).collect();
    if subjects.is_empty() {
        let imported = snapshot.graph.dependencies[id]
            .iter()
            .filter(|&&file| snapshot.files[file].kind == FileKind::Source);
        let (named, others): (Vec<_>, Vec<_>) = imported
            .map(|&file| snapshot.name(file))
            .partition(|name| snapshot.name(id).contains(path::stem(name)));
        subjects =
            if named.is_empty() { others } else { named }.iter().map(|name| text::inert(name)).collect();
    }
    listing("Tests", subjects.iter().map(String::as_str).collect())
}

fn from_reexports(facts: &FileFacts) -> Option<String> {
    let reexports = facts.imports.iter().filter(|import| import.is_reexport);
    let sources = reexports
        .map(|import| import.source.trim_start_matches(['.', '/']))
        .filter(|source| !source.is_empty());
    let sources: Vec<_> = sources.take(NAMED + 1).map(|source| text::safe_line(source, 60)).collect();
    listing("Re-exports from", sources.iter().map(String::as_str).collect())
}

/// A document's first headings, or the top keys of a data file. Those of a manifest or a dotfile are everyone's.
fn from_keys(facts: &FileFacts, name: &str, kind: FileKind) -> Option<String> {
    if facts.manifest.is_some() || name == "pubspec.yaml" || name.starts_with('.') {
        return None;
    }
    let is_document = kind == FileKind::Docs || path::extension(name) == "ipynb";
    let is_telling = |key: &&str| is_document || !key.contains(['$', '.']);
    let keys = facts.headings.iter().map(|key| key.as_str()).filter(is_telling);
    listing(if is_document { "Covers" } else { "Keys:" }, keys.take(NAMED + 1).collect())
}

/// `verb` and the first few `names`, in an order that their ranks cannot disturb.
fn listing(verb: &str, mut names: Vec<&str>) -> Option<String> {
    let has_more = names.len() > NAMED;
    names.truncate(NAMED);
    names.sort_unstable();
    names.dedup();
    names.extend(has_more.then_some("more"));
    (!names.is_empty()).then(|| format!("{verb} {}.", join_words(&names)))
}
