//! Pure text helpers: decoding, redaction, escaping, paths and token estimates.

mod escape;
mod fold;
pub mod path;
mod prose;
mod redact;
pub mod terms;

use std::borrow::Cow;

pub use escape::{inert, inert_code, printable, quote, unquote};
pub use prose::{first_sentence, shorten, split_words};
pub use redact::{REDACTED, blank_secrets, has_token, is_plain, redact};

/// Turns a file's bytes into text with `\n` line ends. A BOM picks the encoding; otherwise it is UTF-8.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
    if text.contains('\r') { text.replace(line_end, "\n").into() } else { text }
}

/// The token estimate used for every budget: four characters a token, rounded up.
pub fn estimate_tokens(text: &str) -> usize {
    text.encode_utf16().count().div_ceil(4)
}

/// Repository or model text as one bounded line that holds no secret and can forge nothing.
pub fn safe_line(text: &str, max_chars: usize) -> String {
    // Only the start can survive, so the rest need not be scanned.
    let start = &text[..text.floor_char_boundary(max_chars.saturating_mul(8).saturating_add(512))];
    shorten(&inert(&redact(start)), max_chars).into_owned()
}

/// "1 file", "2 files", "3 directories".
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        (_, None) => format!("{number} {noun}s"),
    }
}
