//! Reads qualified names out of text, and spells them with `.` whatever the language.

use std::ops::Range;

use super::dialect::Dialect;
use crate::{
    extract::syntax::usage::is_capitalised,
    model::{Language, Name},
};

const MAX_PARTS: usize = 6;
const MAX_NAME_BYTES: usize = 300;

/// Whether `c` can be part of an identifier.
pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Where the last part of the dotted `name` ends in the `text` that it was read from.
pub(super) fn end_in(text: &str, name: &str) -> usize {
    name.split('.').fold(0, |end, part| text[end..].find(part).map_or(end, |at| end + at + part.len()))
}

impl Dialect {
    /// Whether `c` can be part of an identifier of this language.
    fn is_word(&self, c: char) -> bool {
        is_word(c) || self.name_marks.contains(c)
    }

    /// The qualified name that `text` starts with, without type arguments.
    pub(super) fn dotted(&self, text: &str) -> Name {
        let mut rest =
            text[..text.floor_char_boundary(MAX_NAME_BYTES)].trim_start_matches([':', '\\', '(', '[']);
        let mut name = Name::default();
        loop {
            let (part, after) = rest.split_at(rest.find(|c| !self.is_word(c)).unwrap_or(rest.len()));
            if part.is_empty() {
                return name;
            }
            if !name.is_empty() {
                name.push('.');
            }
            name.push_str(part);
            match self.strip_separator(skip_type_arguments(after)) {
                Some(next) => rest = next,
                None => return name,
            }
        }
    }

    /// The name that `text` declares. Its last part may be an operator, a destructor or a quoted phrase.
    pub(super) fn declared(&self, text: &str) -> Name {
        if text.chars().all(is_word) || self.separators.is_empty() {
            return text.into();
        }
        let text = text[..text.floor_char_boundary(MAX_NAME_BYTES)].trim_start_matches(':').trim();
        let text = text.trim_matches('"');
        let text = self.prefixes.iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text);
        let text = text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(text);
        // These marks cannot open a line of a map.
        if text.starts_with(['|', '>', '~']) && !text.contains(is_word) {
            return Name::from("operator") + text;
        }
        let odd_part = text.find("::operator").or_else(|| text.find("::~"));
        if let Some(at) = odd_part {
            return self.dotted(&text[..at]) + "." + &text[at + 2..];
        }
        let is_plain =
            text.starts_with(is_word) && !text.ends_with(['?', '!', '=']) && !text.starts_with("operator");
        // In Groovy, a phrase in quotes names a test.
        let is_plain = is_plain && self.language != Language::Groovy;
        if is_plain { self.dotted(text) } else { text.trim_matches('`').into() }
    }

    /// The callee that `range` ends in, and where its name ends. It is read backwards, so a long receiver costs nothing.
    pub(super) fn callee(&self, source: &str, range: Range<usize>) -> Option<(Name, usize)> {
        if self.separators.is_empty() {
            let command = source.get(range.clone())?;
            return (!command.contains(['/', '='])).then(|| (command.into(), range.end));
        }
        let window =
            source.get(source.ceil_char_boundary(range.end.saturating_sub(MAX_NAME_BYTES))..range.end)?;
        let text = drop_type_arguments(window);
        let end = range.end - (window.len() - text.len());
        let mut before = text.strip_suffix(['?', '!']).unwrap_or(text).trim_end_matches(|c| self.is_word(c));
        let last = &text[before.len()..];
        if !last.starts_with(|c: char| self.is_word(c) && !c.is_numeric()) {
            return None;
        }
        let mut parts = [last; MAX_PARTS];
        let mut first = MAX_PARTS - 1;
        while let Some((separator, rest)) =
            self.separators.iter().find_map(|&mark| Some((mark, before.strip_suffix(mark)?)))
        {
            before = rest.trim_end_matches(|c| self.is_word(c));
            let part = &rest[before.len()..];
            if part.is_empty() && matches!(separator, "::" | "\\") && !rest.ends_with(['>', ')']) {
                break;
            }
            let is_literal =
                part.starts_with(char::is_numeric) || before.ends_with(" :") || before.ends_with("(:");
            if part.is_empty() || is_literal || first == 0 {
                return Some((Name::from(".") + last, end));
            }
            first -= 1;
            parts[first] = part;
        }
        let mut name = Name::from(parts[first]);
        parts[first + 1..].iter().for_each(|part| name.extend([".", part]));
        Some((name, end))
    }

    /// The error type in `text`, which is what a `throw` is given. A variable is none.
    pub(super) fn raised(&self, text: &str) -> Option<Name> {
        let name = self.dotted(text);
        let mut raised = name.as_str();
        while let Some((owner, _)) = raised.rsplit_once('.').filter(|(_, last)| !is_capitalised(last)) {
            raised = owner;
        }
        if raised.split('.').any(is_capitalised) {
            return Some(raised.into());
        }
        name.starts_with("std.").then_some(name)
    }

    /// Whether the name at `start` is a variable, or is reached through something else.
    pub(super) fn is_member(&self, source: &str, start: usize) -> bool {
        let before = &source[..start];
        before.ends_with('$') || self.separators.iter().any(|separator| before.ends_with(separator))
    }

    /// The name in `range` with the Java package before it, as in `java.util.List`. A variable may look the same.
    pub(super) fn with_package(&self, source: &str, range: Range<usize>) -> Option<Name> {
        let window = source.ceil_char_boundary(range.start.saturating_sub(MAX_NAME_BYTES));
        let before = source.get(window..range.start).filter(|it| it.ends_with('.'))?;
        let rest =
            before.trim_end_matches(|c: char| c.is_lowercase() || c.is_ascii_digit() || "._".contains(c));
        let package = &before[rest.len()..];
        let is_package = self.language.family() == Language::Java
            && package.starts_with(char::is_lowercase)
            && !package.starts_with("this.")
            && !rest.ends_with(is_word);
        is_package.then(|| Name::from(package) + &source[range])
    }

    fn strip_separator<'s>(&self, text: &'s str) -> Option<&'s str> {
        self.separators.iter().find_map(|separator| text.strip_prefix(separator))
    }
}

fn skip_type_arguments(text: &str) -> &str {
    if !text.starts_with('<') {
        return text;
    }
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == b'<') - i32::from(byte == b'>');
        depth == 0
    });
    end.map_or("", |end| &text[end + 1..])
}

fn drop_type_arguments(text: &str) -> &str {
    if !text.ends_with('>') {
        return text;
    }
    let mut depth = 0;
    let start = text.bytes().rposition(|byte| {
        depth += i32::from(byte == b'>') - i32::from(byte == b'<');
        depth == 0
    });
    &text[..start.unwrap_or(0)]
}
