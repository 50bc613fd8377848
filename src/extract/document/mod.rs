//! Reads files that are in no programming language: prose, settings, data and manifests.

mod comment;
mod description;
mod keys;
mod manifest;
mod markup;
mod prose;
mod xml;

pub(super) use manifest::{import_config, is_data_manifest, manifest};

use self::markup::Markup;
use super::Parsed;
use crate::{
    language::{self, Language, StandardDocument, standard_document},
    model::FileFacts,
    text::{self, path},
};

/// Only the start of a data file is looked at, so that big ones cost next to nothing.
const MAX_DATA_BYTES: usize = 64 << 10;

/// A file's title, its headings or key names, and the sentence that says what it is.
pub(super) fn read(file: &str, source: &str) -> Parsed {
    let name = path::name(file).to_ascii_lowercase();
    // `config.yaml.example` is YAML.
    let template_suffixes = [".example", ".sample", ".template", ".dist", ".in"];
    let name = template_suffixes.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
    let document = standard_document(name);
    let facts = match Language::of(name) {
        _ if document == Some(StandardDocument::Licence) => FileFacts::default(),
        Some(Language::Markdown | Language::Mdx) => prose::read(name, source, Markup::Markdown),
        Some(Language::Rest) => prose::read(name, source, Markup::Rest),
        Some(Language::AsciiDoc) => prose::read(name, source, Markup::AsciiDoc),
        // Most text files are data, whose first line is a value.
        Some(Language::Text) if markup::opens_like_rest(source) => prose::read(name, source, Markup::Rest),
        _ if document == Some(StandardDocument::Readme) && !source.starts_with('<') => {
            prose::read(name, source, Markup::Rest)
        }
        _ => settings(file, name, &source[..source.floor_char_boundary(MAX_DATA_BYTES)]),
    };
    Parsed { facts, ..Parsed::default() }
}

/// The first sentence of the comment that describes the whole of `file`, which is mostly data.
pub(super) fn leading_comment(file: &str, source: &str) -> String {
    comment::leading(source, language::comment_marks(file))
}

/// The title, headings and first sentence that the `markdown` cells of a notebook make.
pub(super) fn of_cells(file: &str, markdown: &str) -> FileFacts {
    let mut facts = prose::read(&path::name(file).to_ascii_lowercase(), markdown, Markup::Markdown);
    // Without a top-level heading, the first is only that of the first section.
    if !facts.title.is_empty() && !markdown.lines().any(|line| line.starts_with("# ")) {
        facts.headings.insert(0, std::mem::take(&mut facts.title).into());
    }
    facts
}

fn settings(file: &str, name: &str, source: &str) -> FileFacts {
    pattern!(WORKFLOW_NAME = r#"(?m)^name: *["']?([^"'#$\n]+)["']? *(?:#|$)"#);
    pattern!(PAGE_TITLE = r"<(?i-u:title)>([^<{}$%]+)</");
    let title = match Language::of(name) {
        Some(Language::Yaml) if path::name(path::parent(file)) == "workflows" => {
            WORKFLOW_NAME.captures(source)
        }
        Some(Language::Html) => PAGE_TITLE.captures(source),
        _ => None,
    };
    pattern!(DESCRIPTION = r#"(?m)^description: *(?:[>|][+-]?)?["']?(.*(?:\n +.+)*)"#);
    let description = matches!(name, "pubspec.yaml" | "chart.yaml").then(|| DESCRIPTION.captures(source));
    let doc = match description.flatten() {
        Some(found) => text::first_sentence(found[1].trim_end_matches(['"', '\''])),
        None => comment::leading(source, language::comment_marks(name)),
    };
    // Dart's imports name a package by this.
    pattern!(PACKAGE = r#"(?m)^name: *["']?([a-z0-9_]+)"#);
    let package = (name == "pubspec.yaml").then(|| PACKAGE.captures(source)).flatten();
    FileFacts {
        package: package.map(|found| found[1].into()).unwrap_or_default(),
        title: title.map(|found| description::plain(&found[1])).unwrap_or_default(),
        headings: keys::read(name, source),
        doc,
        ..FileFacts::default()
    }
}
