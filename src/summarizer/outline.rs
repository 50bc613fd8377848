//! The outline of one file: what a model is always shown of it, and what its summary is kept under.
//!
//! It holds nothing that an edit to a function's body can move: no calls, raises, sizes or line numbers.

use rustc_hash::FxHashSet;

use crate::{
    language::{self, Class, Language, StandardDocument, standard_document},
    model::{File, FileFacts, FileKind, Name, Symbol},
    text,
};

/// Larger files are never sent.
const MAX_FILE_BYTES: u64 = 500 * 1024;
const SOURCE_CHARS: usize = 640;
const BACKGROUND_CHARS: usize = 280;
const MEMBERS_CHARS: usize = 160;
const IMPORTS_CHARS: usize = 160;
const SYMBOL_DOC_CHARS: usize = 100;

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

/// What a prompt tells of a file or a directory.
pub(super) struct Description {
    pub form: Form,
    pub text: String,
    /// The file's own text that `text` quotes, if any.
    pub head: String,
}

impl Description {
    /// The `lines` that are not empty, under a heading. `None` if there are none.
    pub fn new(path: &str, form: Form, lines: &[String]) -> Option<Self> {
        let mut lines = lines.iter().filter(|line| !line.is_empty()).peekable();
        // A path that looks like a credential would be redacted, and its answer could not be matched.
        if lines.peek().is_none() || text::redact(path) != path {
            return None;
        }
        let text = lines.fold(format!("## {}\n", text::quote(path)), |text, line| text + line + "\n");
        Some(Self { form, head: String::new(), text })
    }
}

/// The description of `file`, or `None` if it is not sent or there is nothing to tell.
pub(super) fn describe(file: &File) -> Option<Description> {
    let is_legal =
        matches!(standard_document(&file.path), Some(StandardDocument::Licence | StandardDocument::Credits));
    if !is_sendable(file) || is_legal {
        return None;
    }
    let facts = &*file.facts;
    let budget = if file.kind == FileKind::Source { SOURCE_CHARS } else { BACKGROUND_CHARS };
    let form = form(file);
    let headings = |label| list(label, facts.headings.iter(), BACKGROUND_CHARS);
    let head = text::shorten(if form == Form::Head { &facts.head } else { "" }, budget);
    let lines = match form {
        Form::Symbols => code(facts, budget),
        Form::Document => {
            vec![labelled("title", &facts.title), labelled("doc", &facts.doc), headings("headings")]
        }
        Form::Head => vec![labelled("head", &head)],
        Form::Keys | Form::Listing => vec![headings("keys")],
    };
    Some(Description { head: head.into_owned(), ..Description::new(&file.path, form, &lines)? })
}

/// `label: a, b, c, +4 more`, within about `max_chars`; empty for no names.
pub(super) fn list(label: &str, names: impl Iterator<Item = impl AsRef<str>>, max_chars: usize) -> String {
    labelled(label, &join(names, max_chars))
}

fn form(file: &File) -> Form {
    let (facts, language) = (&file.facts, Language::of(&file.path));
    // Plain text outside the docs, and code that configures a tool, are mostly values.
    let is_prose = match language {
        None | Some(Language::Text) => file.kind == FileKind::Docs,
        Some(language) => language.row().class == Class::Prose,
    };
    let is_code = file.kind != FileKind::Config && (language::is_code(&file.path) || facts.is_entry_point);
    match facts.language.filter(|language| !language.is_document()) {
        Some(_) => Form::Symbols,
        None if is_prose && !facts.title.is_empty() => Form::Document,
        None if (is_prose || is_code) && !facts.head.is_empty() => Form::Head,
        None => Form::Keys,
    }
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
