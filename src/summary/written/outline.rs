//! What a model is shown of one file.
//!
//! This text is hashed into the file's key, so a change to its format makes every user pay again.
//! It holds nothing that an edit to a function's body can move: no calls, raises, sizes or line numbers.

use rustc_hash::FxHashSet;

use super::head::Head;
use crate::{
    model::{File, FileFacts, FileKind, Flaw, Name, Symbol},
    text::{self, path},
};

/// Larger files are never sent.
pub(super) const MAX_FILE_BYTES: u64 = 500 * 1024;
const SOURCE_CHARS: usize = 640;
const BACKGROUND_CHARS: usize = 280;
const MEMBERS_CHARS: usize = 160;
const IMPORTS_CHARS: usize = 160;
const SYMBOL_DOC_CHARS: usize = 100;

/// Code that we have no parser for. Only listed kinds are quoted, since an unknown file may be data.
const CODE_EXTENSIONS: &str = "ada adb ads asm astro bat cbl cjsx clj cljc cljs cmd cob coffee cr css cu d dart ejs el \
    elm erb erl ex exs f f90 f95 fish fs fsx gd gleam glsl gql graphql groovy haml hbs heex hlsl hrl hs htm html hx jinja \
    jl less lisp lua m ml mli mm nim odin pas pl pm proto ps1 psm1 pug purs pyx r razor res rkt s sass scala scm scss sol \
    styl sv tcl thrift twig v vb vhd vim wgsl zig zsh";
const MARKUP_EXTENSIONS: &str = "adoc asciidoc markdown md mdx rst";
const PROSE_EXTENSIONS: &str = "org pod rdoc tex text txt";

/// How a file is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// The declarations of parsed code.
    Symbols,
    /// A document's title, first sentence and headings.
    Document,
    /// The trimmed start of code or prose that we cannot parse.
    Head,
    /// The key names of config or data.
    Keys,
    /// The names in a directory.
    Listing,
}

/// Whether a model may learn that `file` exists.
pub(super) fn is_listed(file: &File) -> bool {
    file.kind <= FileKind::Example && !file.facts.is_generated
}

/// Whether a model may learn what is in `file`.
pub(super) fn is_sendable(file: &File) -> bool {
    is_listed(file) && file.bytes <= MAX_FILE_BYTES
}

/// What is told of a file.
pub(super) struct Description {
    pub form: Form,
    pub lines: Vec<String>,
    /// The line that the key is made from, where that is not what is sent.
    pub keyed: Option<String>,
}

/// The description of `file`, or `None` if it is not sent or there is nothing to tell.
/// `read` gives its bytes, and is called only for a head.
pub(super) fn describe(file: &File, read: impl FnOnce() -> Option<Vec<u8>>) -> Option<Description> {
    let stem = path::stem(&file.path).to_ascii_lowercase();
    let is_legal = file.facts.language.is_none()
        && ["license", "licence", "copying", "authors", "contributors"]
            .iter()
            .any(|name| stem.starts_with(name));
    if !is_sendable(file) || is_legal {
        return None;
    }
    let facts = &*file.facts;
    let budget = if file.kind == FileKind::Source { SOURCE_CHARS } else { BACKGROUND_CHARS };
    let form = form(file);
    let headings = |label| list(label, facts.headings.iter(), BACKGROUND_CHARS);
    let mut keyed = None;
    let mut lines = match form {
        Form::Symbols => code(facts, budget),
        Form::Document => {
            vec![labelled("title", &facts.title), labelled("doc", &facts.doc), headings("headings")]
        }
        Form::Head => {
            let head = Some(Head::new(&read()?, budget, is_code(file)))
                .filter(|head| is_code(file) || reads_as_prose(&head.keyed))?;
            keyed = Some(labelled("head", &head.keyed));
            vec![labelled("head", &head.sent)]
        }
        Form::Keys | Form::Listing => vec![headings("keys")],
    };
    lines.retain(|line| !line.is_empty());
    (!lines.is_empty()).then_some(Description { form, lines, keyed })
}

/// `label: a, b, c, +4 more`, within about `max_chars`; empty for no names.
pub(super) fn list(label: &str, names: impl Iterator<Item = impl AsRef<str>>, max_chars: usize) -> String {
    labelled(label, &join(names, max_chars))
}

fn form(file: &File) -> Form {
    let facts = &file.facts;
    let is_prose = has_extension(file, MARKUP_EXTENSIONS)
        || file.kind == FileKind::Docs
            && (has_extension(file, PROSE_EXTENSIONS)
                || !path::name(&file.path).contains(|c: char| c == '.' || c.is_lowercase()));
    match facts.language {
        Some(_) => Form::Symbols,
        None if is_prose && !facts.title.is_empty() => Form::Document,
        None if (is_prose || is_code(file)) && matches!(facts.flaw, None | Some(Flaw::PartlySearched)) => {
            Form::Head
        }
        None => Form::Keys,
    }
}

fn is_code(file: &File) -> bool {
    file.kind != FileKind::Config && has_extension(file, CODE_EXTENSIONS)
        || file.facts.is_entry_point && path::extension(&file.path).is_empty()
}

fn has_extension(file: &File, extensions: &str) -> bool {
    let extension = path::extension(&file.path);
    extensions.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
}

/// Most text files are data. Prose is made of words, in sentences.
fn reads_as_prose(head: &str) -> bool {
    let is_word = |word: &&str| {
        let inside = word.trim_matches(|c: char| c.is_ascii_punctuation());
        !inside.contains(|c: char| c.is_ascii_digit() || "=:,;@/_|".contains(c))
            && !word.ends_with(['=', ':'])
    };
    let words = || head.split(' ');
    let has_sentence = head.contains(". ") || head.contains('。') || head.ends_with('.');
    has_sentence && words().filter(is_word).count() * 5 >= words().count() * 4
}

fn code(facts: &FileFacts, budget: usize) -> Vec<String> {
    let outline = facts.outline.unpack();
    let symbols = public(&outline.symbols);
    let sources = |is_reexport| {
        let imports = facts.imports.iter().filter(|import| import.is_reexport == is_reexport);
        let mut sources: Vec<_> =
            imports.map(|import| text::safe_line(&import.source, IMPORTS_CHARS)).collect();
        sources.sort_unstable();
        sources.dedup();
        sources.into_iter()
    };
    let mut lines = vec![labelled("doc", &facts.doc), list("re-exports", sources(true), IMPORTS_CHARS)];
    // Imports come and go with edits to bodies, so they are shown only where there is little else.
    if symbols.iter().all(|symbol| symbol.kind.is_value() && !symbol.exported) {
        lines.push(list("imports", sources(false), IMPORTS_CHARS));
    }
    let fitting = [Detail::Docs, Detail::Signatures, Detail::Members].into_iter().find_map(|detail| {
        let mut room = budget;
        let fit = |symbol: &&Symbol| {
            let line = declaration(symbol, detail);
            room = room.checked_sub(line.len())?;
            Some(line)
        };
        symbols.iter().map(fit).collect::<Option<Vec<_>>>()
    });
    lines.extend(fitting.unwrap_or_else(|| vec![list("declares", names(&symbols), budget * 2 / 3)]));
    lines
}

/// How much is said of each symbol, from least to most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Detail {
    Members,
    Signatures,
    Docs,
}

fn declaration(symbol: &Symbol, detail: Detail) -> String {
    let mut line = format!("{} {}", symbol.kind.label(), symbol.name);
    if detail >= Detail::Signatures {
        line += &symbol.signature;
    }
    // Where there are methods, fields may be ones that a body assigns.
    let has_methods = symbol.members.iter().any(|member| !member.kind.is_value());
    let members =
        public(&symbol.members).into_iter().filter(|member| !has_methods || !member.kind.is_value());
    let members = members.map(|member| &member.name).filter(|name| !name.starts_with('_'));
    let members = join(members, MEMBERS_CHARS);
    if !members.is_empty() {
        line += &format!(" {{{members}}}");
    }
    if detail >= Detail::Docs && !symbol.doc.is_empty() {
        line += &format!(" - {}", text::shorten(&symbol.doc, SYMBOL_DOC_CHARS));
    }
    line
}

/// Each name once, values last.
fn names<'a>(symbols: &[&'a Symbol]) -> impl Iterator<Item = &'a Name> {
    let mut symbols = symbols.to_vec();
    symbols.sort_by_key(|symbol| symbol.kind.is_value());
    let mut seen = FxHashSet::default();
    symbols.into_iter().map(|symbol| &symbol.name).filter(move |name| seen.insert(*name))
}

/// The exported symbols, or all of them if none is.
fn public(symbols: &[Symbol]) -> Vec<&Symbol> {
    let has_exports = symbols.iter().any(|symbol| symbol.exported);
    symbols.iter().filter(|symbol| symbol.exported || !has_exports).collect()
}

fn labelled(label: &str, value: &str) -> String {
    if value.is_empty() { String::new() } else { format!("{label}: {value}") }
}

fn join(mut names: impl Iterator<Item = impl AsRef<str>>, max_chars: usize) -> String {
    let mut joined = String::new();
    while let Some(name) = names.next() {
        if !joined.is_empty() {
            joined += ", ";
            if joined.len() + name.as_ref().len() > max_chars {
                return format!("{joined}+{} more", names.count() + 1);
            }
        }
        joined += name.as_ref();
    }
    joined
}
