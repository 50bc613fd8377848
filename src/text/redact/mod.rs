//! The one gate for credentials: artifacts, answers, prompts and the search index all pass through it.
//!
//! One pass over the bytes watches for the cues of [`rules`] and for long runs. Each looks a bounded way around
//! itself, or is stepped over afterwards, so the work is linear. All tables are built at compile time.

mod forms;
mod look;
mod name;
mod rules;
mod surroundings;
mod value;

use std::{borrow::Cow, ops::Range};

pub use look::is_plain;
use rules::{Cue, Trigram};

/// What stands in place of a credential.
pub const REDACTED: &str = "[redacted]";

/// How far from a cue its value may end.
const REACH: usize = 512;

/// `text` with everything shaped like a credential replaced. Line numbers are kept.
pub fn redact(text: &str) -> Cow<'_, str> {
    replace_secrets(text, |output, secret| {
        output.push_str(REDACTED);
        output.extend(secret.matches('\n'));
    })
}

/// `text` with spaces in place of what [`redact`] replaces, so that byte offsets are kept too.
pub fn blank_secrets(text: &str) -> Cow<'_, str> {
    replace_secrets(text, |output, secret| {
        output.extend(secret.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    })
}

/// Whether `text` holds a token that its issuer's prefix gives away.
pub fn has_token(text: &str) -> bool {
    let mut trigram = Trigram::default();
    text.bytes().enumerate().any(|(at, byte)| {
        trigram.push(byte)
            && trigram.cue(text, at - 2).is_some_and(|(prefix, cue)| {
                let Cue::Issuer(length) = cue else { return false };
                forms::issued(text, at - 2, prefix, length)
                    .is_some_and(|token| text[token].contains(|c: char| c.is_ascii_uppercase()))
            })
    })
}

fn replace_secrets(text: &str, write_stand_in: fn(&mut String, &str)) -> Cow<'_, str> {
    let mut secrets = find_secrets(text);
    if secrets.is_empty() {
        return text.into();
    }
    secrets.sort_unstable_by_key(|secret| secret.start);
    secrets.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    let (mut output, mut copied) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        output.push_str(&text[copied..secret.start]);
        copied = secret.end;
        write_stand_in(&mut output, &text[secret]);
    }
    (output + &text[copied..]).into()
}

fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let (mut trigram, mut run) = (Trigram::default(), 0);
    // Cues and runs that start before these have been dealt with.
    let (mut next_cue, mut next_run) = (0, 0);
    for (at, byte) in text.bytes().enumerate() {
        run = (run + 1) & look::run_mask(byte);
        if run == look::MIN_RUN && at >= next_run {
            secrets.extend(look::random_part(text, at + 1 - run));
        }
        if trigram.push(byte) && at - 2 >= next_cue {
            let start = at - 2;
            let Some((word, cue)) = trigram.cue(text, start) else { continue };
            let end = start + word.len();
            let secret = match cue {
                Cue::Name(strength) => surroundings::value_of_name(text, start..end, strength),
                Cue::Pin => surroundings::pin(text, start..end),
                Cue::Issuer(length) => forms::issued(text, start, word, length),
                Cue::Command(flag) => forms::argument(text, start..end, flag),
                Cue::Url => forms::user_info(text, end),
                Cue::Socket => forms::socket_password(text, start),
                Cue::Armour => forms::armoured(text, end).and_then(|(block, is_private)| {
                    next_run = block.end;
                    is_private.then_some(block)
                }),
            };
            if let Some(secret) = secret {
                // Other credentials may lie between a command and its flag.
                if !matches!(cue, Cue::Command(_)) {
                    next_cue = secret.end;
                }
                secrets.push(secret);
            }
        }
    }
    secrets
}

/// The text from `at` on, as far as a cue reaches.
fn ahead(text: &str, at: usize) -> &str {
    &text[at..text.floor_char_boundary(at + REACH)]
}

/// The part of its line that lies just before `at`.
fn behind(text: &str, at: usize) -> &str {
    const BYTES: usize = 64;
    let near = &text[text.ceil_char_boundary(at.saturating_sub(BYTES))..at];
    memchr::memrchr(b'\n', near.as_bytes()).map_or(near, |line_end| &near[line_end + 1..])
}

/// Where `part`, a slice of `text`, lies in it.
fn place(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The start of `text` whose bytes pass `test`, which must treat all bytes outside ASCII alike.
fn leading(text: &str, test: impl Fn(u8) -> bool) -> &str {
    &text[..text.bytes().position(|byte| !test(byte)).unwrap_or(text.len())]
}

/// The same for the end of `text`.
fn trailing(text: &str, test: impl Fn(u8) -> bool) -> &str {
    &text[text.bytes().rposition(|byte| !test(byte)).map_or(0, |at| at + 1)..]
}
