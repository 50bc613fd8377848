//! Brings the spellings of one word together: escapes, Unicode forms, accents and the endings of inflected scripts.

use unicode_normalization::UnicodeNormalization;

/// Letters that no decomposition leads to their plain spelling.
#[rustfmt::skip]
const PLAIN: [(char, &str); 16] = [
    ('ß', "ss"), ('æ', "ae"), ('Æ', "Ae"), ('œ', "oe"), ('Œ', "Oe"), ('ø', "o"), ('Ø', "O"), ('ł', "l"), ('Ł', "L"),
    ('đ', "d"), ('Đ', "D"), ('ð', "d"), ('þ', "th"), ('Þ', "Th"), ('ı', "i"), ('ς', "σ"),
];
/// How an escaped character opens and closes, and the base of its number. No closing means four digits.
const ESCAPES: [(&str, Option<char>, u32); 4] =
    [("\\u{", Some('}'), 16), ("\\u", None, 16), ("&#x", Some(';'), 16), ("&#", Some(';'), 10)];
/// What follows the letter in HTML's names for accented ones, as in `&eacute;`.
const ACCENT_NAMES: [&str; 9] =
    ["acute;", "grave;", "circ;", "uml;", "tilde;", "cedil;", "ring;", "slash;", "caron;"];

/// The character that `text` opens with an escape for, and the length of that escape.
pub(super) fn escaped(text: &str) -> Option<(char, usize)> {
    const MAX_DIGITS: usize = 7;
    let numbered = ESCAPES.iter().find_map(|&(opening, closing, base)| {
        let rest = text.strip_prefix(opening)?;
        let digits = closing
            .map_or(Some(4), |closing| rest.chars().take(MAX_DIGITS + 1).position(|c| c == closing))?;
        let c = char::from_u32(u32::from_str_radix(rest.get(..digits)?, base).ok()?)?;
        Some((c, opening.len() + digits + usize::from(closing.is_some())))
    });
    numbered.or_else(|| {
        let letter = text.strip_prefix('&')?.chars().next().filter(char::is_ascii_alphabetic)?;
        let accent = ACCENT_NAMES.iter().find(|accent| text[2..].starts_with(*accent))?;
        Some((letter, 2 + accent.len()))
    })
}

/// `word` without escapes and accents, composed, and in the same letter case.
pub(super) fn plain(word: &str) -> String {
    let mut rest = word;
    let unescaped = std::iter::from_fn(|| {
        let (c, length) = escaped(rest).or_else(|| rest.chars().next().map(|c| (c, c.len_utf8())))?;
        rest = &rest[length..];
        Some(c)
    });
    // The marks of other scripts tell words apart, as those of kana do.
    let bare = unescaped.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}')).nfc();
    bare.fold(String::with_capacity(word.len()), |mut plain, c| {
        match PLAIN.iter().find(|&&(letter, _)| letter == c) {
            Some((_, spelling)) => plain.push_str(spelling),
            None => plain.push(c),
        }
        plain
    })
}

/// The start of a lower-case Cyrillic or Greek word, which its many endings leave alone. Other words stay whole.
pub(super) fn without_ending(word: &str) -> &str {
    const STEM_LETTERS: usize = 6;
    const MIN_LETTERS: usize = 3;
    if !word.starts_with(|c| matches!(c, '\u{370}'..='\u{52f}')) {
        return word;
    }
    let start = &word[..word.char_indices().nth(STEM_LETTERS).map_or(word.len(), |(end, _)| end)];
    let stem = start.trim_end_matches(|c| "аеиоуыьэюяіїєαεηιουωσς".contains(c));
    if stem.chars().count() < MIN_LETTERS { start } else { stem }
}
