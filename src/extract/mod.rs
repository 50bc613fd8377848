//! Turns one file's bytes into [`FileFacts`]. Pure: nothing here touches the disk.

/// Declares a regular expression that compiles on first use.
macro_rules! pattern {
    ($(#[$doc:meta])* $name:ident = $pattern:expr) => {
        $(#[$doc])*
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
    };
}

mod assemble;
mod document;
mod findings;
mod fingerprint;
mod finish;
mod go;
mod head;
pub mod keys;
pub mod notebook;
mod python;
mod query;
mod readers;
mod routes;
mod rust;
mod script;
mod setup;
mod signs;
mod syntax;
pub mod terms;
mod values;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    language::{self, Class, Language},
    model::{FileFacts, Flaw, Outline},
    text,
};

/// Files past this size are listed but not read.
pub const MAX_FILE_BYTES: u64 = 4 << 20;

/// The most headings or key names that are kept of a file.
pub const MAX_HEADINGS: usize = 60;

/// A file's facts and its search terms.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Extraction {
    /// What maps and the graph are made from.
    pub facts: FileFacts,
    /// The file's part of the search index, encoded.
    #[serde(with = "serde_bytes")]
    pub terms: Vec<u8>,
    /// What else it can be looked up by, encoded. Empty if it was not read.
    #[serde(with = "serde_bytes")]
    pub keys: Vec<u8>,
}

impl Extraction {
    /// That of a file of which nothing is known but its `flaw`.
    pub fn flawed(flaw: Flaw) -> Self {
        Self { facts: FileFacts { flaw: Some(flaw), ..FileFacts::default() }, ..Self::default() }
    }
}

/// What a reader of one language or format hands back.
///
/// `finish` fills in `definitions`, `lead`, `lines` and the packed outline, takes `flaw` from the first loss, and
/// makes names and signatures safe to print. Docs come ready, from [`text::first_sentence`].
#[derive(Default)]
struct Parsed {
    facts: FileFacts,
    outline: Outline,
    /// Byte ranges of comments and docstrings, in order.
    comments: Vec<Range<usize>>,
}

/// Reads the file at `path` (from the root) out of `bytes`.
///
/// Nothing here bounds its stack, memory or time: a host calls [`crate::parser::Pool::extract`] instead.
pub fn extract(path: &str, bytes: &[u8]) -> Extraction {
    let source = text::decode(bytes);
    if source[..source.floor_char_boundary(8000)].contains('\0') {
        return Extraction::flawed(Flaw::Binary);
    }
    let language = Language::to_parse(path, &source);
    // Long lines are usual in documents, data and style sheets.
    let is_program = language.is_some_and(|it| it.row().class == Class::Program && !it.is_document());
    if is_program && is_minified(path, &source) {
        let mut extraction = Extraction::flawed(Flaw::Minified);
        extraction.facts.is_generated = true;
        return extraction;
    }
    let mut parsed =
        language.map_or_else(|| document::read(path, &source), |it| readers::read(it, path, &source));
    language.into_iter().for_each(|language| routes::add(&mut parsed, language, path, &source));
    parsed.facts.manifest = document::manifest(path, &source).map(Box::new);
    if language.is_none() && parsed.facts.manifest.is_none() {
        parsed.facts.import_config = document::import_config(path, &source).map(Box::new);
    }
    parsed.facts.language = parsed.facts.language.or(language);
    if document::is_data_manifest(path) && parsed.facts.manifest.is_none() {
        parsed.facts.flaw = Some(Flaw::SyntaxError);
    }
    complete(parsed, path, &source)
}

/// What can be had of a file that its parser died of, for the reason `flaw`: its lines and its search terms.
pub fn extract_unparsed(path: &str, bytes: &[u8], flaw: Flaw) -> Extraction {
    let source = text::decode(bytes);
    let mut parsed = Parsed::default();
    parsed.facts.language = Language::to_parse(path, &source);
    parsed.facts.flaw = Some(flaw);
    complete(parsed, path, &source)
}

/// `facts` with the symbols of `outline` in place of its own.
pub fn with_outline(facts: FileFacts, outline: &Outline) -> FileFacts {
    finish::pack(facts, outline)
}

/// Adds what needs no parser.
fn complete(mut parsed: Parsed, path: &str, source: &str) -> Extraction {
    parsed.facts.is_entry_point |=
        source.strip_prefix("#!").is_some_and(|it| it.trim_start_matches([' ', '\t']).starts_with('/'));
    parsed.facts.is_generated |=
        signs::has_banner(path, source, &parsed) || language::is_qt_translation(path, source);
    parsed.facts.has_test_code = language::is_code(path) && signs::has_test_code(source);
    finish::tidy(&mut parsed, path, source);
    parsed.facts.setup = setup::read(path, source, &parsed.facts);
    findings::find(&mut parsed.facts, &parsed.outline.symbols, path, source);
    parsed.facts.head = head::head(path, source, &parsed.facts);
    parsed.facts.fingerprint = Some(fingerprint::fingerprint(path, source));
    let (terms, is_whole) = terms::index(path, source, &parsed);
    parsed.facts.flaw = parsed.facts.flaw.or((!is_whole).then_some(Flaw::PartlySearched));
    let outline = std::mem::take(&mut parsed.outline);
    let facts = finish::pack(parsed.facts, &outline);
    Extraction { keys: keys::encode(path, &facts, &outline), facts, terms }
}

fn is_minified(path: &str, source: &str) -> bool {
    const MIN_BYTES: usize = 20_000;
    const MEAN_LINE_BYTES: usize = 1000;
    let lines = || memchr::memchr_iter(b'\n', source.as_bytes()).count() + 1;
    text::path::name(path).contains(".min.")
        || source.len() > MIN_BYTES && source.len() / lines() > MEAN_LINE_BYTES
        || language::pattern::fits(text::path::extension(path), "js mjs cjs")
            && is_squeezed(source.as_bytes())
}

/// Whether a script is code with hardly a blank in it. A minifier may wrap its lines, and keeps licences and strings.
fn is_squeezed(source: &[u8]) -> bool {
    const MIN_BYTES: usize = 10_000;
    const MIN_MEAN_LINE_BYTES: usize = 70;
    const MIN_BYTES_PER_BLANK: usize = 12;
    /// Data has few blanks too, but no blocks.
    const MAX_BYTES_PER_BLOCK: usize = 1000;
    source.len() > MIN_BYTES
        && memchr::memchr_iter(b'\n', source).count() * MIN_MEAN_LINE_BYTES < source.len()
        && source.iter().filter(|byte| byte.is_ascii_whitespace()).count() * MIN_BYTES_PER_BLANK
            < source.len()
        && memchr::memmem::find_iter(source, "){").count() * MAX_BYTES_PER_BLOCK > source.len()
}
