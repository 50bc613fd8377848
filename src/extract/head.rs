//! The start of a file that we cannot parse, without the values in it.

use std::borrow::Cow;

use regex::Captures;

use crate::{
    language::{Class, Language},
    model::FileFacts,
    text::{self, path},
};

const HEAD_BYTES: usize = 8000;
const CODE_CHARS: usize = 640;
const PROSE_CHARS: usize = 280;

pattern!(
    /// A string that is assigned to something: most likely a constant's value.
    ASSIGNED_STRING = r#"((?:=>?|<-)[ \t]*)(?:"[^"\n]*"|'[^'\n]*')"#
);

pattern!(
    /// In code that we cannot parse, any string might be one. A quote that follows a letter is an apostrophe.
    ANY_STRING = r#""(?:[^"\\\n]|\\.)+"|(^|[^\w])'[^'\n]+'"#
);

pattern!(
    /// What opens a string, other than one plain quote: a heredoc's tag, or a delimiter and what marks it as one.
    OPENER = concat!(
        r#"(?-u)<<[~-]?["']?([A-Z_]{2,})\b["']?|"""|'''|@["']\n|[=(,{ ]\[=*\[|[=(,] ?["`]|"#,
        r#"[\s=(,](?:q[qwx]?|~[a-zA-Z]|%[qQw])(?:"""|[(\[{</|!])"#
    )
);

pattern!(
    /// A bare word that is all of an assignment's right side, as in `set PIN=word`.
    ASSIGNED_WORD = r#"(?m)([A-Za-z0-9_]=)[^\s"'$%(){}<>=,;]+$"#
);

pattern!(WORD = "[A-Za-z0-9]{6,}");

/// The start of the file at `file` on one line, if it is unparsed code, or prose without a title. Otherwise empty.
pub(super) fn head(file: &str, source: &str, facts: &FileFacts) -> String {
    // An unknown file may be data.
    let (is_code, is_prose) = match Language::of(file).map(Language::row) {
        Some(row) => (row.class <= Class::Markup && !row.holds_values, row.class == Class::Prose),
        None => (
            facts.is_entry_point && path::extension(file).is_empty(),
            !path::name(file).contains(|c: char| c == '.' || c.is_lowercase()),
        ),
    };
    let is_wanted = is_code || is_prose && facts.title.is_empty();
    if !is_wanted || facts.language.is_some() || facts.flaw.is_some() {
        return String::new();
    }
    let safe = text::redact(&source[..source.floor_char_boundary(HEAD_BYTES)]);
    let (safe, budget) = match is_code {
        true => (ANY_STRING.replace_all(&without_long_strings(&safe), "$1\"…\"").into_owned(), CODE_CHARS),
        false => (ASSIGNED_STRING.replace_all(&safe, "$1\"…\"").into_owned(), PROSE_CHARS),
    };
    if !is_code && !reads_as_prose(&start(&safe, budget)) {
        return String::new();
    }
    start(&without_odd_words(&ASSIGNED_WORD.replace_all(&safe, "$1…")), budget)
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

/// Replaces each word that could be a secret, wherever it stands, since quoting has more forms than can be listed.
fn without_odd_words(source: &str) -> Cow<'_, str> {
    WORD.replace_all(source, |word: &Captures| {
        if text::is_plain(&word[0]) { &word[0] } else { "…" }.to_owned()
    })
}

/// Empties the strings that may span lines or have delimiters of their own. Doc strings stay.
fn without_long_strings(mut source: &str) -> String {
    let mut output = String::new();
    while let Some(found) = OPENER.captures(source) {
        let opener = found.get_match();
        let (before, rest) = (&source[..opener.start()], &source[opener.end()..]);
        // The plain quote that matched may be the first of three.
        let is_triple =
            opener.as_str().ends_with("\"\"\"") || opener.as_str().ends_with('"') && rest.starts_with("\"\"");
        let rest = if is_triple { rest.trim_start_matches('"') } else { rest };
        let closer = match (found.get(1), opener.as_str()) {
            (Some(tag), _) => format!("\n{}", tag.as_str()),
            _ if is_triple => "\"\"\"".to_owned(),
            (_, opener) => closer(opener),
        };
        let closer = if found.get(1).is_some() && !rest.contains(&closer) { &closer[1..] } else { &closer };
        let is_end = |&(at, _): &(usize, &str)| !rest[..at].ends_with('\\');
        let end = rest.match_indices(closer).find(is_end).map_or(rest.len(), |(at, _)| at + closer.len());
        let is_doc =
            is_triple && (before.trim_end().ends_with("doc") || before.is_empty() || before.ends_with('\n'));
        let quoting = opener.as_str().trim_start_matches([' ', '\t', '\n', '=', '(', ',', '{']);
        output.push_str(&source[..opener.end() - quoting.len()]);
        output.push_str(if is_doc { rest[..end].trim_end_matches(closer) } else { "\"…\"" });
        source = &rest[end..];
    }
    output + source
}

/// What ends the string that `opener`, a match of [`OPENER`], starts.
fn closer(opener: &str) -> String {
    match opener.as_bytes() {
        [.., b'\'', b'\'', b'\''] => "'''".to_owned(),
        [b'@', quote, b'\n'] => format!("\n{}@", char::from(*quote)),
        [_, b'[', .., b'['] => opener[1..].replace('[', "]"),
        [.., b'('] => ")".to_owned(),
        [.., b'['] => "]".to_owned(),
        [.., b'{'] => "}".to_owned(),
        [.., b'<'] => ">".to_owned(),
        _ => opener[opener.len() - 1..].to_owned(),
    }
}

/// The first words of `source` after any licence.
fn start(source: &str, budget: usize) -> String {
    let is_legal = |paragraph: &&str| {
        let paragraph = paragraph.to_ascii_lowercase();
        paragraph.contains("copyright") || paragraph.contains("license")
    };
    let start =
        match source.split("\n\n").all(|paragraph| is_legal(&paragraph) || paragraph.trim().is_empty()) {
            true => vec![source],
            false => source.split("\n\n").skip_while(is_legal).collect(),
        };
    let words: Vec<_> = start.into_iter().flat_map(str::split_whitespace).take(budget).collect();
    text::shorten(&text::printable(&words.join(" ")), budget).into_owned()
}
