//! Small judgements and repairs of wording, shared by purposes and roles.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::{self, path};

/// "a", "a and b", "a, b and c".
pub(super) fn join_words(words: &[impl AsRef<str>]) -> String {
    let mut words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} and {last}", words.join(", ")),
        last => last.unwrap_or_default().to_owned(),
    }
}

/// Whether `text` says no more than `name` does.
pub(super) fn only_repeats(text: &str, name: &str) -> bool {
    const FILLER: [&str; 12] = [
        "the", "a", "module", "package", "project", "file", "class", "readme", "for", "of", "init", "header",
    ];
    if text.len() > name.len() + 24 {
        return false;
    }
    let words = |text: &str| {
        let mut words = text::split_words(text);
        words.retain(|word| !FILLER.contains(&word.as_str()));
        words.iter().map(|word| word.trim_end_matches('s').to_owned()).collect::<Vec<_>>()
    };
    let (said, named) = (words(text), words(name));
    said.iter().all(|word| named.contains(word))
        || [named.concat(), words(path::stem(name)).concat()].contains(&said.concat())
}

/// `sentence` without an opening such as "This directory contains", which its place in a map already says.
pub(super) fn without_preamble(sentence: &str) -> String {
    static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| {
        let place =
            "(?:directory|folder|package|module|crate|file|class|script|page|document|repository|repo)";
        let subject = format!("^(?:This|(?:Configuration|The code|Code) in this) {place}");
        Regex::new(&format!("{subject} (?:(?:contains|holds|houses) ([a-z]+ .*|[A-Z].*)|is (an? .*|the .*|used .*)|([a-z]{{3,}}s .*))"))
            .expect("the pattern is valid")
    });
    // Every preamble has "This" or "this", so most sentences are spared the regular expression.
    let found = sentence.contains("his ").then(|| PREAMBLE.captures(sentence)).flatten();
    let Some(rest) = found.and_then(|found| found.iter().skip(1).flatten().next()) else {
        return sentence.to_owned();
    };
    let rest = rest.as_str();
    if rest.starts_with("no ") { sentence.to_owned() } else { rest[..1].to_ascii_uppercase() + &rest[1..] }
}
