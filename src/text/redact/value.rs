//! Reads a value, and tells a credential from code, a label or a placeholder.

use std::ops::Range;

use super::{
    REACH, leading, look,
    name::{Name, words},
    place,
    rules::{self, Strength, lists},
};

pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];
const MIN_QUOTED: usize = 4;
const MIN_BARE: usize = 6;

/// A literal or a bare word.
pub(super) struct Value<'t> {
    /// Without its quotes.
    pub text: &'t str,
    pub is_quoted: bool,
    /// What follows, from the closing quote on.
    pub after: &'t str,
}

impl<'t> Value<'t> {
    /// The value that `text` starts with.
    pub fn read(text: &'t str) -> Option<Self> {
        let Some(quote) = text.bytes().next().filter(|&byte| QUOTES.contains(&char::from(byte))) else {
            return Self::bare(text);
        };
        let inside = &text[if text.as_bytes().starts_with(&[quote; 3]) { 3 } else { 1 }..];
        let mut ends = memchr::memchr2_iter(quote, b'\n', inside.as_bytes());
        // Inside another string, as in `"{\"a\": \"b\"}"`, the closing quote is escaped too.
        let is_escaped = |&at: &usize| {
            inside[..at].ends_with('\\') && inside[at + 1..].starts_with(|c: char| c.is_ascii_alphanumeric())
        };
        match ends.find(|at| !is_escaped(at)).filter(|&at| inside.as_bytes()[at] == quote) {
            Some(end) => Some(Self {
                text: inside[..end].trim_end_matches('\\'),
                is_quoted: true,
                after: &inside[end..],
            }),
            None => Self::bare(inside),
        }
    }

    fn bare(text: &'t str) -> Option<Self> {
        let mut word = leading(text, |byte| byte.is_ascii_graphic() && !b"\"'`,;<>\\".contains(&byte));
        // The next parameter of an address.
        if let Some((value, _)) = word.split_once('&').filter(|(_, next)| next.contains('=')) {
            word = value;
        }
        let word = word.trim_end_matches(['.', ':', ')', ']', '}']);
        (!word.is_empty()).then(|| Self { text: word, is_quoted: false, after: &text[word.len()..] })
    }

    /// Where it lies in `text`. A value that goes out of reach runs on to the end of its run.
    pub fn place(&self, text: &str) -> Range<usize> {
        let found = place(text, self.text);
        let is_cut = self.after.is_empty() && self.text.len() > REACH / 2;
        found.start..found.end + if is_cut { look::run(&text[found.end..]).len() } else { 0 }
    }

    /// Whether a bare word is neither an argument nor the start of a sentence, as in `password: the one to use`.
    pub fn stands_alone(&self) -> bool {
        const LONG: usize = 14;
        let rest = self.after.trim_start_matches([' ', '.', '`']);
        rest.is_empty()
            || rest.starts_with(['\n', '#'])
            || self.text.len() >= LONG && !self.after.starts_with([',', ')', ';', '<'])
    }
}

/// Whether `value` is long enough, and is neither an expression nor a placeholder.
pub(super) fn may_be_secret(value: &Value) -> bool {
    let text = value.text;
    if text.len() < if value.is_quoted { MIN_QUOTED } else { MIN_BARE } {
        return false;
    }
    // The quote was the end of a string, as in `"password: " + password + "!"`.
    let is_between_strings = text.starts_with([' ', ',', ')', ';', ']', '}', '\\'])
        || text.starts_with(['+', '.']) && text.ends_with(['+', '.']);
    let is_code = !value.is_quoted
        && (text.contains(['(', '[', '{'])
            || text.contains("::")
            || value.after.starts_with(['<', '>']) && !value.after.starts_with("</"));
    !is_between_strings
        && !text.starts_with("--")
        && !is_placeholder(text)
        && (!is_code || is_scrambled(text))
}

/// Whether `value`, which [`may_be_secret`], is a credential under a name of this strength.
pub(super) fn is_secret(value: &Value, name: &Name, strength: Strength) -> bool {
    let text = value.text;
    let is_path = text.starts_with(['/', '.', '~']) || text.contains("://");
    if text.contains(' ') {
        return strength == Strength::Password && is_passphrase(text, name);
    }
    if look::is_generated(text) && !text.contains("://") && (value.is_quoted || !is_chain(text)) {
        return true;
    }
    if strength == Strength::Key || is_path && text.contains('/') {
        return false;
    }
    let mentions =
        |word: &str| name.is(word) && !text.eq_ignore_ascii_case("secret") || lists(rules::MENTIONS, word);
    let has_marks = text
        .trim_end_matches(['!', '?', '*'])
        .get(1..)
        .is_some_and(|it| it.contains(['!', '@', '#', '$', '%', '^', '*']));
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty());
    let is_mixed =
        text.is_ascii() && text.contains(char::is_alphabetic) && (has_marks || !numbers.all(look::is_size));
    // `password1` and `new_password2` are fields of a form, and `password123` is not.
    let is_name =
        words(text).any(mentions) && text.bytes().filter(u8::is_ascii_digit).count() < 2 && !has_marks;
    if is_name || lists(rules::NON_VALUES, text) {
        return false;
    }
    match (value.is_quoted, strength) {
        (true, Strength::Password) => {
            // A translation, a key of one, or the name of a variable.
            let is_reference = text.contains(['.', ':'])
                || is_constant(text)
                || text.starts_with(char::is_uppercase) && text.contains('-');
            is_mixed || text.is_ascii() && !is_reference && text.contains(char::is_alphanumeric)
        }
        (true, _) => is_mixed && text.len() >= MIN_BARE && !text.contains(['.', ':', '/', '_', '-']),
        (false, Strength::Password) if !is_mixed => {
            text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
                || text.bytes().all(|byte| byte.is_ascii_digit())
        }
        (false, _) => {
            is_mixed
                && !text.contains(['.', '_', ':', '/', '='])
                && !text.starts_with(['&', '*', '-', '@', '!'])
        }
    }
}

/// Whether a value that only a password can fill is one.
pub(super) fn is_filled(text: &str) -> bool {
    let is_name = || words(text).any(|word| lists(rules::MENTIONS, word)) && look::is_plain(text);
    !text.is_empty() && !text.starts_with([' ', ',', ')']) && !is_placeholder(text) && !is_name()
}

fn is_placeholder(text: &str) -> bool {
    let is_variable = text.strip_prefix(['$', '%']).is_some_and(|name| {
        name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.%:->".contains(&byte))
            && !look::is_generated(name)
    });
    let is_template = text.contains('{')
        && (text.contains('}') || text.contains("${") || text.starts_with('{'))
        || ["$(", "%(", "<%", "\\(", "%s"].iter().any(|opener| text.contains(opener))
        || text.starts_with(['<', '['])
        || text.strip_prefix('%').is_some_and(|name| name.contains('%'));
    let is_mask =
        text.contains("...") || text.contains('…') || text.bytes().all(|byte| b"*xX-_#?".contains(&byte));
    is_variable || is_mask || is_template && !is_scrambled(text)
}

/// Whether letters, digits and marks are so mixed that brackets among them are no syntax.
fn is_scrambled(text: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_lowercase(), byte.is_ascii_uppercase(), byte.is_ascii_digit());
    let changes = text.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    changes * 5 > text.len() * 3
        && !text.contains([' ', '.', '_'])
        && [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit]
            .iter()
            .all(|test| text.bytes().any(|byte| test(&byte)))
        && look::is_generated(text)
}

/// A name such as `ctx.cfg_v2`, whose short parts can score as random though none is.
fn is_chain(text: &str) -> bool {
    text.contains(['.', '_'])
        && text.split(['.', '_']).all(|part| part.len() < 8 || !look::is_generated(part))
}

fn is_constant(text: &str) -> bool {
    text.contains('_') && !text.contains(char::is_lowercase)
}

/// Several words that are not a label or a message.
fn is_passphrase(text: &str, name: &Name) -> bool {
    let count = text.split(' ').count();
    let capitals = text.split(' ').filter(|word| word.starts_with(char::is_uppercase)).count();
    let is_wording = |word: &str| lists(rules::MENTIONS, word) || word.eq_ignore_ascii_case("key");
    let is_message = || {
        text.ends_with(['.', ':', '?', ' '])
            || capitals > 0 && (capitals < count || count < 4)
            || words(text).any(|word| lists(rules::MESSAGE_WORDS, word))
    };
    text.is_ascii()
        && !text.contains(['=', '(', '<', '/', ','])
        && !words(text).any(is_wording)
        && (name.is("passphrase") && count > 3 && !text.ends_with(['.', ':']) || !is_message())
}
