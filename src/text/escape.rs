//! Keeps repository text from acting as markup, a field separator, a marker or a terminal escape.
//!
//! Prose is altered for good ([`inert`]). Paths must stay usable, so they are quoted reversibly ([`quote`]).

use std::{borrow::Cow, fmt::Write, sync::LazyLock};

use regex::Regex;

const MARKER_PREFIX: &str = "PI_MAP_";
const MARKER_NAMES: [&str; 2] = ["BYPASS", "ROOT_PAIR"];

/// Elements that act even without attributes, so they cannot pass as type arguments.
const ACTIVE_ELEMENTS: [&str; 9] =
    ["script", "style", "textarea", "title", "iframe", "xmp", "plaintext", "noscript", "template"];

/// `text` on one line, with nothing left that our formats, Markdown or a terminal would act on.
/// Applying it twice changes nothing more.
pub fn inert(text: &str) -> String {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[A-Za-z]").expect("the pattern is valid"));
    let text = if text.contains('\x1b') { COLOUR.replace_all(text, "") } else { text.into() };
    let mut line = String::with_capacity(text.len());
    for word in text.split(|c: char| c.is_whitespace() || is_hidden(c)).filter(|word| !word.is_empty()) {
        // A bar with spaces around it separates fields, so a union type loses its spaces.
        if !line.is_empty() && !word.starts_with('|') && !line.ends_with('|') {
            line.push(' ');
        }
        line.push_str(word);
    }
    // At the start of a line these would open a heading, a quote or a conflict; `#types/a` would not.
    let is_opener = |word: &&str| {
        word.trim_end().chars().all(|c| "#<>|".contains(c))
            || word.starts_with("<<<<")
            || word.starts_with(">>>>")
    };
    let start: usize = line.split_inclusive([' ', '|']).take_while(is_opener).map(str::len).sum();
    line.drain(..start);
    line.truncate(line.trim_end_matches('|').len());
    for (active, plain) in [("](", "] ("), ("```", "'''"), ("~~~", "---")] {
        if line.contains(active) {
            line = line.replace(active, plain);
        }
    }
    // Parameters of these names have a comma between them.
    let has_links = line
        .split_once("index: ")
        .is_some_and(|(_, rest)| rest.match_indices(" map: ").any(|(at, _)| !rest[..at].ends_with(',')));
    if line.contains(".pi-map") || has_links {
        line = line.replace("index: ", "index ").replace("map: ", "map ");
    }
    line = without_markers(line);
    // Last, since the changes above can alter what looks like a tag.
    if line.contains('<') { line.split_inclusive('>').map(defuse_tags).collect() } else { line }
}

/// One line of code as it is, but for what a terminal or a reader of our markers would act on.
pub fn inert_code(line: &str) -> String {
    without_markers(printable(&line.replace('\t', " ")).into_owned())
}

/// `text` with its line breaks kept and every other control character replaced, for a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c| c != '\n' && is_hidden(c);
    if text.contains(is_unsafe) { text.replace(is_unsafe, "\u{fffd}").into() } else { text.into() }
}

/// `path` as it is, or as a JSON string if it holds anything that could be taken for our syntax.
pub fn quote(path: &str) -> Cow<'_, str> {
    let is_syntax =
        |c: char| is_hidden(c) || matches!(c, '"' | '\\' | '|' | '<' | '`' | '—' | ',' | ';' | '#');
    // A root on Windows has backslashes between its names, and no pair holds a root.
    let is_separator = |c: char| cfg!(windows) && c == '\\' && std::path::Path::new(path).is_absolute();
    let is_plain = path.bytes().all(|byte| byte.is_ascii_lowercase() || b"0123456789._/".contains(&byte))
        || !(path.contains(|c| is_syntax(c) && !is_separator(c))
            || [": ", "](", "->", MARKER_PREFIX].iter().any(|syntax| path.contains(syntax))
            || path.starts_with(['-', '…'])
            || path.ends_with(':')
            || path.trim() != path);
    if is_plain {
        return path.into();
    }
    let mut quoted = String::from('"');
    for (at, c) in path.char_indices() {
        let is_marker = path[at..].starts_with(MARKER_PREFIX);
        match c {
            '\n' => quoted.push_str("\\n"),
            _ if is_syntax(c) || is_marker || matches!(c, ':' | ']' | '>') => {
                for unit in c.encode_utf16(&mut [0; 2]) {
                    let _ = write!(quoted, "\\u{unit:04x}");
                }
            }
            _ => quoted.push(c),
        }
    }
    (quoted + "\"").into()
}

/// The reverse of [`quote`].
pub fn unquote(text: &str) -> String {
    let parsed = text.starts_with('"').then(|| serde_json::from_str(text).ok());
    parsed.flatten().unwrap_or_else(|| text.to_owned())
}

fn without_markers(mut line: String) -> String {
    if line.contains(MARKER_PREFIX) {
        for name in MARKER_NAMES {
            line = line.replace(&format!("{MARKER_PREFIX}{name}"), &format!("PI-MAP-{name}"));
        }
    }
    line
}

/// Controls, line separators, direction overrides, zero-width and tag characters.
fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
        || matches!(c, '\u{e0000}'..='\u{e007f}')
}

/// Escapes each `<` that would open HTML, and leaves type arguments such as `Promise<User>` and a route's
/// `/<int:id>` readable.
/// `part` runs to the next `>`, as a tag would, whatever other `<` it holds.
fn defuse_tags(part: &str) -> String {
    let inside = part.trim_end_matches('>');
    let (last_equals, last_slash) = (inside.trim_end_matches('=').rfind('='), inside.rfind('/'));
    let mut defused = String::with_capacity(part.len());
    let mut pieces = part.split('<');
    let mut previous = pieces.next().unwrap_or_default();
    defused.push_str(previous);
    for ((at, _), piece) in part.match_indices('<').zip(pieces) {
        let name = piece.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        let has_attribute_value = piece[name.len()..].starts_with([' ', '-'])
            && !piece[name.len()..].starts_with(" =")
            && last_equals > Some(at);
        let follows_name = previous.ends_with(|c: char| c.is_alphanumeric() || "_:/".contains(c));
        let is_type_argument = (follows_name
            || name.starts_with(char::is_uppercase)
            || ["in", "out", "const", "typename", "class"].contains(&name))
            && !has_attribute_value
            && last_slash < Some(at)
            && !ACTIVE_ELEMENTS.iter().any(|element| element.eq_ignore_ascii_case(name));
        let opens_tag =
            piece.starts_with(['!', '?', '/']) && !piece.starts_with("? ") && !piece.starts_with("?>")
                || piece.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_type_argument;
        defused.push_str(if opens_tag { "&lt;" } else { "<" });
        defused.push_str(piece);
        previous = piece;
    }
    defused
}
