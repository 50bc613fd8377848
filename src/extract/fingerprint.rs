//! A hash of what a file declares, taken from its layout alone. Summaries are kept under it.
//!
//! This is a stored format: it uses no parser and no shared table, and it must never change, or users would pay for
//! their summaries again. It need not be exact. Where it moves needlessly, the hash of the prompt saves the summary.

use xxhash_rust::xxh3::xxh3_64;

const PROSE_EXTENSIONS: [&str; 11] =
    ["adoc", "asciidoc", "markdown", "md", "mdx", "org", "pod", "rdoc", "rst", "tex", "txt"];
const DATA_EXTENSIONS: [&str; 14] = [
    "cfg",
    "conf",
    "csproj",
    "ini",
    "json",
    "json5",
    "jsonc",
    "plist",
    "properties",
    "resx",
    "toml",
    "xml",
    "yaml",
    "yml",
];

/// Enough for a title, some badges and the first sentence.
const PROSE_OPENING_BYTES: usize = 600;
/// Enough for the headings or keys that say what a file is.
const MAX_HEADINGS_OR_KEYS: usize = 60;

/// The words of the file at `path` without function bodies, imports and values, hashed.
pub(super) fn fingerprint(path: &str, source: &str) -> u64 {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_one_of = |list: &[&str]| list.iter().any(|known| known.eq_ignore_ascii_case(extension));
    let words = if is_one_of(&PROSE_EXTENSIONS) {
        opening_and_headings(source)
    } else if is_one_of(&DATA_EXTENSIONS) {
        keys(source)
    } else {
        declarations(source)
    };
    xxh3_64(&words)
}

fn opening_and_headings(source: &str) -> Vec<u8> {
    let (mut kept, mut previous, mut headings) = (Vec::new(), "", 0);
    for line in source.lines().map(str::trim_ascii_end) {
        let is_underline = line.len() > 2 && line.bytes().all(|byte| b"=-~^".contains(&byte));
        if kept.len() < PROSE_OPENING_BYTES {
            push_words(&mut kept, line);
        } else if headings < MAX_HEADINGS_OR_KEYS && (is_underline || line.starts_with(['#', '='])) {
            push_words(&mut kept, if is_underline { previous } else { line });
            headings += 1;
        }
        previous = line;
    }
    kept
}

fn keys(source: &str) -> Vec<u8> {
    const KEY_ENDS: [char; 4] = [':', '=', ']', '>'];
    let keys =
        source.split_inclusive(KEY_ENDS).filter_map(|part| words(part.strip_suffix(KEY_ENDS)?).next_back());
    let mut kept = Vec::new();
    keys.take(MAX_HEADINGS_OR_KEYS).for_each(|key| push_words(&mut kept, key));
    kept
}

/// Folds code as an editor does: what is indented below a function's header or an import is left out.
fn declarations(source: &str) -> Vec<u8> {
    let (mut kept, mut imports) = (Vec::new(), Vec::new());
    let (mut open, mut has_functions) = (None::<(usize, Block)>, false);
    for line in source.lines() {
        let text = line.trim_ascii_start();
        let indent = line.len() - text.len();
        let text = text.trim_ascii_end();
        match &mut open {
            _ if text.is_empty() => {}
            Some((outer, block)) if indent > *outer || block.goes_on_at_margin(text) => match block {
                Block::Import => push_words(&mut imports, text),
                _ => push_words(&mut kept, block.advance(text)),
            },
            _ if is_import(text) => {
                push_words(&mut imports, text);
                open = Some((indent, Block::Import));
            }
            _ if is_function_header(text) => {
                let mut block = Block::Header { open_parentheses: 0 };
                push_words(&mut kept, block.advance(text));
                (open, has_functions) = (Some((indent, block)), true);
            }
            _ => {
                push_words(&mut kept, text);
                open = None;
            }
        }
    }
    // Imports come and go with edits to bodies, so they count only where there is no body.
    if !has_functions {
        kept.append(&mut imports);
    }
    kept
}

/// What the lines below a line belong to.
#[derive(Clone, Copy)]
enum Block {
    Import,
    Header {
        open_parentheses: usize,
    },
    /// Where a docstring may stand.
    BodyStart,
    /// After quotes that stand alone on their line.
    Docstring,
    Body,
}

impl Block {
    /// Whether `text` is part of the block although it is not indented below it.
    fn goes_on_at_margin(self, text: &str) -> bool {
        match self {
            Self::Import | Self::Header { .. } => text.starts_with(['}', ')']),
            _ => {
                let is_label = text.ends_with(':') && !text.contains(' ');
                let is_directive = ["#if", "#el", "#endif"].iter().any(|start| text.starts_with(start));
                text == "{" || is_label || is_directive
            }
        }
    }

    /// Moves past the line `text`, and returns the part of it that counts.
    fn advance<'a>(&mut self, text: &'a str) -> &'a str {
        let kept;
        (*self, kept) = match *self {
            Self::Header { open_parentheses } => header(text, open_parentheses),
            Self::BodyStart if text == "\"\"\"" => (Self::Docstring, ""),
            Self::BodyStart if text.starts_with("\"\"\"") => (Self::Body, text),
            Self::Docstring => (Self::Body, text),
            _ => (Self::Body, ""),
        };
        kept
    }
}

/// What follows the header line `text`, and the part of it that comes before the body.
fn header(text: &str, mut open_parentheses: usize) -> (Block, &str) {
    let mut is_past_parameters = false;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'(' => open_parentheses += 1,
            b')' => {
                open_parentheses = open_parentheses.saturating_sub(1);
                is_past_parameters = true;
            }
            b'{' | b'=' if is_past_parameters && open_parentheses == 0 => return (Block::Body, &text[..at]),
            _ => {}
        }
    }
    let opens_callback = text.ends_with(") {") || text.ends_with("=> {");
    let next = match open_parentheses {
        0 => Block::BodyStart,
        _ if opens_callback => Block::Body,
        _ => Block::Header { open_parentheses },
    };
    (next, text)
}

fn is_import(text: &str) -> bool {
    ["import ", "from ", "use ", "using ", "#include", "#import", "require ", "require_relative "]
        .iter()
        .any(|start| text.starts_with(start))
}

fn is_function_header(text: &str) -> bool {
    const HOLD_DECLARATIONS: [&str; 8] =
        ["class", "else", "if", "impl", "interface", "object", "record", "trait"];
    // Rust's `pub(crate)` has parentheses, but no parameters.
    let text = text.strip_prefix("pub(").unwrap_or(text);
    if !text.starts_with(|c: char| c.is_ascii_alphabetic() || "_$@~".contains(c)) {
        return false;
    }
    match text.split_once('(') {
        Some((before, _)) => !words(before).any(|word| HOLD_DECLARATIONS.contains(&word)),
        None => match words(text).next() {
            Some("def" | "defp" | "sub" | "get" | "set" | "init") => true,
            Some("defmodule" | "defimpl" | "defprotocol") => false,
            _ => {
                let is_computed =
                    text.ends_with('{') && !text.contains('=') && words(text).any(|word| word == "var");
                is_computed || text.ends_with("=> {") || text.ends_with(" do")
            }
        },
    }
}

/// Adds the words of `text` that are not in a string after `=` or `:`.
fn push_words(kept: &mut Vec<u8>, text: &str) {
    let is_value = |&at: &usize| text[..at].trim_ascii_end().ends_with(['=', ':']);
    let value = memchr::memchr2(b'"', b'\'', text.as_bytes()).filter(is_value);
    for word in words(&text[..value.unwrap_or(text.len())]) {
        kept.extend_from_slice(word.as_bytes());
        kept.push(b' ');
    }
}

/// Numbers are values, so they are no words.
fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}
