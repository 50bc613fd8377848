//! Undoes the escapes that keep text harmless in a pair. The page needs none, since it only makes text nodes.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text;

/// A quoted path, or an entity that stands for a character of markup.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"\\]*(?:\\(?:u[0-9a-f]{4}|n)[^"\\]*)+"|&(?:lt|gt|amp);"#).expect("the pattern is valid")
});

/// `prose` as a person would write it.
pub(super) fn plain(prose: &str) -> String {
    let unescape = |found: &Captures| match &found[0] {
        "&lt;" => "<".to_owned(),
        "&gt;" => ">".to_owned(),
        "&amp;" => "&".to_owned(),
        // A sentence about the string "\n" is no path.
        quoted if !quoted.contains("\\u") => quoted.to_owned(),
        quoted => text::printable(&text::unquote(quoted)).into_owned(),
    };
    ESCAPE.replace_all(prose, unescape).into_owned()
}
