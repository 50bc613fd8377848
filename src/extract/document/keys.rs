//! The key names of settings and data files, two levels deep. Values are stepped over, never kept.

use rustc_hash::FxHashSet;

use super::xml;
use crate::{language::Language, model::Name, text};

const MAX_KEY_BYTES: usize = 50;
const MAX_KEYS_A_LEVEL: usize = 60;

/// The distinct top-level keys of the file called `name`, then those below them as `parent.key`.
pub(super) fn read(name: &str, source: &str) -> Vec<Name> {
    let mut keys = Keys::default();
    match Language::of(name) {
        Some(Language::Json) => json(source, &mut keys),
        Some(Language::Yaml) => yaml(source, &mut keys),
        Some(Language::Assignments) => assignments(source, &mut keys),
        Some(Language::Xml) => {
            // The root element is a mere wrapper.
            for element in xml::elements(source).filter(|element| element.depth > 0) {
                keys.add(element.depth - 1, element.name);
            }
        }
        _ if name.starts_with(".env") => assignments(source, &mut keys),
        _ if name.ends_with("rc") && source.starts_with('{') => json(source, &mut keys),
        _ => {}
    }
    keys.levels.concat()
}

#[derive(Default)]
struct Keys<'a> {
    levels: [Vec<Name>; 2],
    /// The latest top-level key, unless it was refused.
    parent: Option<&'a str>,
    seen: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Keys<'a> {
    fn add(&mut self, level: usize, key: &'a str) {
        let key = key.trim().trim_matches(['"', '\'']);
        if level == 0 {
            self.parent = is_name(key).then_some(key);
        }
        let Some((parent, names)) = self.parent.zip(self.levels.get_mut(level)) else { return };
        let child = if level == 0 { "" } else { key };
        if names.len() < MAX_KEYS_A_LEVEL && is_name(key) && self.seen.insert((parent, child)) {
            names.push(if level == 0 { key.into() } else { format!("{parent}.{key}").into() });
        }
    }
}

/// Sentences, addresses, numbers, hashes and tokens are data even where they serve as keys.
fn is_name(key: &str) -> bool {
    let word = key.trim_start_matches(['@', '$', '_', '.']);
    key.len() <= MAX_KEY_BYTES
        && word.starts_with(char::is_alphabetic)
        && word.chars().all(|c| c.is_alphanumeric() || "_-./:".contains(c))
        && word.bytes().filter(u8::is_ascii_digit).count() <= 4
        && !word.contains("//")
        && text::redact(word) == word
}

/// Arrays count as no level, so a list of records gives the records' keys.
fn json<'a>(source: &'a str, keys: &mut Keys<'a>) {
    let (mut rest, mut depth) = (source, 0_usize);
    while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'{' | b'}' | b'"' | b'\'' | b'/')) {
        let (mark, after) = (rest.as_bytes()[at], &rest[at + 1..]);
        let past = |closer| after.split_once(closer).map_or("", |(_, rest)| rest);
        rest = after;
        match mark {
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            b'/' => rest = past(if after.starts_with('*') { "*/" } else { "\n" }),
            _ => {
                let Some(end) = closing_quote(after, mark) else { return };
                rest = &after[end + 1..];
                if depth > 0 && rest.trim_start().starts_with(':') {
                    keys.add(depth - 1, &after[..end]);
                }
            }
        }
    }
}

fn closing_quote(text: &str, quote: u8) -> Option<usize> {
    let is_escaped = |at: usize| text[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
    memchr::memchr_iter(quote, text.as_bytes()).find(|&at| !is_escaped(at))
}

fn yaml<'a>(source: &'a str, keys: &mut Keys<'a>) {
    // The columns of the keys at each level.
    let (mut top, mut below) = (None, None);
    let mut in_value = false;
    for line in source.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let content = line.trim_start_matches([' ', '-']);
        let column = line.len() - content.len();
        let pair = content.split_once(": ").or_else(|| Some((content.trim_end().strip_suffix(':')?, "")));
        let Some((key, value)) = pair else {
            // Text where the first key should be starts a scalar, whose later lines may look like keys.
            in_value |= below.is_none() && !content.is_empty();
            continue;
        };
        if column == *top.get_or_insert(column) && (column > 0 || !line.starts_with('-')) {
            keys.add(0, key);
            below = None;
            in_value = !value.trim().is_empty() && !value.trim_start().starts_with(['#', '&']);
        } else if !in_value && column == *below.get_or_insert(column) {
            keys.add(1, key);
        }
    }
}

/// TOML, INI, properties and dotenv: `key = value` lines under optional `[section]` lines.
fn assignments<'a>(source: &'a str, keys: &mut Keys<'a>) {
    let mut level = 0;
    let mut lines = source.lines();
    while let Some(line) = lines.next() {
        if let Some((section, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            keys.add(0, section.trim_start_matches('['));
            level = 1;
            continue;
        }
        let Some((key, value)) = line.split_once('=').or_else(|| line.split_once(": ")) else { continue };
        if key.trim_start().starts_with(['#', ';', '!']) {
            continue;
        }
        let value = value.trim();
        // An indented line continues a value, and a line that ends in its only `=` may be base64.
        let is_base64 =
            value.trim_matches('=').is_empty() && key.len() > 12 && !key.contains(['_', '.', ' ']);
        if !key.starts_with([' ', '\t']) && !is_base64 {
            keys.add(level, key.trim_start_matches("export ").split(':').next().unwrap_or_default());
        }
        let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| value.starts_with(quote));
        if let Some(quote) = quote.filter(|quote| !value[quote.len()..].contains(quote)) {
            lines.find(|line| line.contains(quote));
        } else if value.ends_with('\\') {
            lines.find(|line| !line.ends_with('\\'));
        }
    }
}
