//! Reads the name around a secret word, and decides how much it says about its value.

use std::ops::Range;

use super::{
    leading,
    rules::{self, Strength, lists},
    trailing,
};

const MAX_SIDE_BYTES: usize = 48;

/// A name that holds a secret word.
pub(super) struct Name<'t> {
    /// All of it: `--db-password`, `SECRET_KEY_BASE`, `password.prod`.
    pub whole: &'t str,
    /// The secret word as written.
    pub word: &'t str,
    lead: &'t str,
    tail: &'t str,
    base: Strength,
}

impl<'t> Name<'t> {
    /// The name around the cue at `word`, unless that is only a part of another word.
    pub fn around(text: &'t str, word: Range<usize>, base: Strength) -> Option<Self> {
        let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        let after = &text[word.end..text.floor_char_boundary(word.end + MAX_SIDE_BYTES)];
        let mut tail = leading(after, is_in_name);
        let written = &text[word.clone()];
        let rest = tail.strip_prefix(['s', 'S']).unwrap_or(tail);
        if continues_word(written, tail) && continues_word(written, rest) && !starts_with_key(tail) {
            return None;
        }
        if let Some(next) = after[tail.len()..].strip_prefix('.').map(|next| leading(next, is_in_name))
            && (1..=10).contains(&next.len())
            && lists(rules::VARIANTS, next)
        {
            tail = &after[..tail.len() + 1 + next.len()];
        }
        let before = &text[text.ceil_char_boundary(word.start.saturating_sub(MAX_SIDE_BYTES))..word.start];
        let lead = trailing(before, is_in_name);
        let whole = &text[word.start - lead.len()..word.end + tail.len()];
        Some(Self { whole, word: written, lead, tail, base })
    }

    /// `None` if the name is for something other than a credential.
    pub fn strength(&self) -> Option<Strength> {
        let previous = words(self.lead).last().unwrap_or_default();
        let mut strength = self.base;
        if self.is("key") || self.is("token") {
            if lists(rules::QUALIFIERS, previous) {
                strength = Strength::Password;
            } else if lists(rules::OPEN_KEYS, previous) {
                return None;
            }
        } else if self.is("pass") && !previous.is_empty() && !lists(rules::ACCOUNTS, previous) {
            if continues_word(self.lead, self.word) {
                return None;
            }
            strength = if self.is_constant() { strength } else { Strength::Token };
        } else if self.is("sig") && continues_word(self.lead, self.word) {
            return None;
        }
        let is_variant = |word| lists(rules::VARIANTS, word);
        match words(self.tail).last() {
            Some(last) if lists(rules::ATTRIBUTES, last) => {
                // Half of a key pair, or a session's.
                return last.eq_ignore_ascii_case("id").then_some(Strength::Key).filter(|_| !self.is("key"));
            }
            Some(_) if !words(self.tail).all(is_variant) => {
                strength = if strength == Strength::Password { Strength::Token } else { Strength::Key };
            }
            _ => {}
        }
        let is_action = || words(self.lead).any(|word| lists(rules::ACTIONS, word));
        Some(if strength == Strength::Password && is_action() { Strength::Token } else { strength })
    }

    /// The word before "pin", which may be empty, if the name is that of a pin: `simPin`, `PIN_CODE`, but not `spin`.
    pub fn owner_of_pin(&self) -> Option<&'t str> {
        let is_pin =
            !continues_word(self.lead, self.word) && words(self.tail).all(|word| lists("code number", word));
        is_pin.then(|| words(self.lead).last().unwrap_or_default())
    }

    /// Whether the secret word is `word`.
    pub fn is(&self, word: &str) -> bool {
        self.word.eq_ignore_ascii_case(word)
    }

    /// Whether the secret word ends the name.
    pub fn ends_in_word(&self) -> bool {
        matches!(self.tail, "" | "s")
    }

    /// Whether it is written as a variable of the environment is.
    pub fn is_constant(&self) -> bool {
        !self.whole.contains(|c: char| c.is_ascii_lowercase())
    }

    /// Whether it is a command's option.
    pub fn is_flag(&self) -> bool {
        self.whole.starts_with('-')
    }
}

/// The words of a name or a phrase, without digits and marks.
pub(super) fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| !c.is_alphabetic());
        let bytes = text.as_bytes();
        let ends_word = |&at: &usize| {
            bytes[at].is_ascii() && !bytes[at].is_ascii_alphabetic()
                || bytes[at].is_ascii_uppercase()
                    && (bytes[at - 1].is_ascii_lowercase()
                        || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        };
        let word;
        (word, text) = text.split_at((1..bytes.len()).find(ends_word).unwrap_or(bytes.len()));
        (!word.is_empty()).then_some(word)
    })
}

/// Whether `right` goes on with the word that `left` ends in.
fn continues_word(left: &str, right: &str) -> bool {
    match (left.as_bytes().last(), right.as_bytes()) {
        (Some(b'a'..=b'z' | b'A'..=b'Z'), [b'a'..=b'z', ..]) => true,
        (Some(b'A'..=b'Z'), [b'A'..=b'Z', rest @ ..]) => !rest.first().is_some_and(u8::is_ascii_lowercase),
        _ => false,
    }
}

fn starts_with_key(tail: &str) -> bool {
    tail.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("key"))
}
