//! The start of a file that we cannot parse, without the values in it.

mod keying;

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};

use crate::text;

const HEAD_BYTES: usize = 8000;

/// A string that is assigned to something: most likely a constant's value.
static ASSIGNED_STRING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"((?:=>?|<-)[ \t]*)(?:"[^"\n]*"|'[^'\n]*')"#).expect("the pattern is valid")
});

/// In code that we cannot parse, any string might be one. A quote that follows a letter is an apostrophe.
static ANY_STRING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:[^"\\\n]|\\.)+"|(^|[^\w])'[^'\n]+'"#).expect("the pattern is valid"));

/// What opens a string, other than one plain quote: a heredoc's tag, or a delimiter and what marks it as one.
static OPENER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r#"(?-u)<<[~-]?["']?([A-Z_]{2,})\b["']?|"""|'''|@["']\n|[=(,{ ]\[=*\[|[=(,] ?["`]|"#,
        r#"[\s=(,](?:q[qwx]?|~[a-zA-Z]|%[qQw])(?:"""|[(\[{</|!])"#
    ))
    .expect("the pattern is valid")
});

/// A bare word that is all of an assignment's right side, as in `set PIN=word`.
static ASSIGNED_WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?m)([A-Za-z0-9_]=)[^\s"'$%(){}<>=,;]+$"#).expect("the pattern is valid"));

static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Za-z0-9]{6,}").expect("the pattern is valid"));

/// The start of a file, on one line.
pub(super) struct Head {
    /// What a model sees.
    pub sent: String,
    /// What the key is made from. It never leaves the process, and it must not follow changes to what is hidden,
    /// or users would pay again for each.
    pub keyed: String,
}

impl Head {
    pub fn new(bytes: &[u8], budget: usize, is_code: bool) -> Self {
        let source = text::decode(&bytes[..bytes.len().min(HEAD_BYTES)]);
        let strings = if is_code { &ANY_STRING } else { &ASSIGNED_STRING };
        let keyed = start(&strings.replace_all(&keying::mask(&source), "$1\"…\""), budget);

        let safe = text::redact(&source);
        let safe = if is_code { without_long_strings(&safe).into() } else { safe };
        let safe = strings.replace_all(&safe, "$1\"…\"");
        let safe = ASSIGNED_WORD.replace_all(&safe, "$1…");
        Self { sent: start(&without_odd_words(&safe), budget), keyed }
    }
}

/// Quoting has more forms than can be listed, so whatever is not a plain word goes, wherever it stands.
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
