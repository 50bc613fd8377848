//! The masking that the keys of heads are made with. It guards nothing, and it is frozen: any change gives files
//! new keys, whose summaries users would pay for again.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};

const MASK: &str = "[redacted]";

/// Tokens that their issuers mark with a prefix, and key blocks.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[^-]|-[^-])*(?:-----END [A-Z ]*-----)?",
        r"(?-u:\b)(?:AKIA|ASIA)[0-9A-Z]{16}",
        r"(?-u:\b)(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|dop_v1_|shpat_)[A-Za-z0-9_-]{20,}",
        r"(?-u:\b)(?:sk-|[sr]k_live_|[sr]k_test_|whsec_|gsk_|xai-)[A-Za-z0-9_-]{16,}",
        r"(?-u:\b)(?:xox[abeprs]-|xapp-)[A-Za-z0-9-]{10,}",
        r"(?-u:\b)(?:AIza|ya29\.|SG\.)[A-Za-z0-9_.-]{30,}",
        r"(?-u:\b)eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/[A-Za-z0-9/_-]+",
        r":AA[A-Za-z0-9_-]{32,}",
    ];
    Regex::new(&shapes.join("|")).expect("the token shapes are valid")
});

/// Values that only their surroundings give away. The one group that matches is the value.
static LABELLED: LazyLock<Regex> = LazyLock::new(|| {
    let label = r"(?i-u:passw(?:or)?d|passphrase|[_.]pass|pwd|secret|token|salt|[_-]key|api ?key|(?:access|account|private)key|credentials?)";
    let shapes = [
        format!(
            r#"{label}(?i-u:_?key)?["']?[ \t]*(?::=|=>|[=:]|is )[ \t]*(?:["'`]([^"'`\s]{{6,}})|([A-Za-z0-9+/_!@#$%^&*~.=-]{{5,}}[A-Za-z0-9+/_!@#$%^&*~=-]))"#
        ),
        r#"://[^/\s:@]*:([^/\s"'`]+)@"#.to_owned(),
        r#"(?:(?i-u:bearer)|Basic) ([A-Za-z0-9+/_.~=-]{16,})"#.to_owned(),
        r#"(?: -u|--user) ["']?[A-Za-z0-9_.@-]+:([^\s"'`]{4,})"#.to_owned(),
        r"://([A-Za-z0-9_-]{20,})@".to_owned(),
    ];
    Regex::new(&shapes.join("|")).expect("the labelled shapes are valid")
});

const QUOTED_VALUE: usize = 1;
const URL_PASSWORD: usize = 3;

pub(super) fn mask(text: &str) -> Cow<'_, str> {
    let without_tokens = TOKEN.replace_all(text, |found: &Captures| {
        // Names such as `npm_package_engines_version` share a prefix with tokens but look nothing like one.
        if !found[0].contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
            && found[0].contains('_')
        {
            return found[0].to_owned();
        }
        stand_in(&found[0])
    });
    match LABELLED.replace_all(&without_tokens, replace_value) {
        Cow::Owned(redacted) => redacted.into(),
        Cow::Borrowed(_) => without_tokens,
    }
}

fn stand_in(secret: &str) -> String {
    MASK.to_owned() + &"\n".repeat(secret.matches('\n').count())
}

fn replace_value(found: &Captures) -> String {
    let whole = found.get_match();
    let Some((group, value)) = (1..found.len()).find_map(|group| Some((group, found.get(group)?))) else {
        return whole.as_str().to_owned();
    };
    // An unquoted word after a label is mostly a type or a variable, as in `token: string`.
    let is_name = !value.as_str().contains(|c: char| c.is_ascii_digit() || "!@#$%^+".contains(c))
        || value.len() < 12
            && value.as_str().starts_with(|c: char| c.is_ascii_uppercase())
            && is_type_name(value.as_str());
    if is_name && group != QUOTED_VALUE && group != URL_PASSWORD {
        return whole.as_str().to_owned();
    }
    let (start, end) = (value.start() - whole.start(), value.end() - whole.start());
    [&whole.as_str()[..start], &stand_in(value.as_str()), &whole.as_str()[end..]].concat()
}

/// Sized types such as `Uint8Array` and `Bytes32`.
fn is_type_name(word: &str) -> bool {
    ["8", "16", "32", "64", "256"].contains(&word.trim_matches(|c: char| c.is_ascii_alphabetic()))
}
