//! The tokeniser of the search index. Files, queries and commit messages all go through it.
//!
//! A word is a run of letters, digits and underscores. It yields its parts (`parseHTTPHeaders` gives
//! `parse`, `http` and `header`) and, if it has several, the whole. Case, underscores, accents, escapes and
//! endings are folded away, so `get_user`, `GetUsers` and `getuser` meet. Scripts written without spaces yield
//! pairs of characters.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::fold;

/// The hash of a folded word or word part. The index holds no text.
pub type Term = u32;

/// How a term relates to the word that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    /// The word has one part, and this is it.
    Word,
    /// One of several parts.
    Part,
    /// Several parts together.
    Compound,
}

/// Longer runs of ASCII are data, not names.
const MAX_WORD_BYTES: usize = 80;
const MAX_NUMBER_DIGITS: usize = 5;

/// The words of `text`, each with its byte offset.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = skip_while::<false>(text, at);
        at = skip_while::<true>(text, start);
        (start < at).then(|| (start, &text[start..at]))
    })
}

/// The word that `text` ends in, with escapes left as they are. It reads no more than that word.
pub fn word_at_end(text: &str) -> Option<&str> {
    text.rsplit(|c| c != '_' && !is_letter(c)).next().filter(|word| !word.is_empty())
}

/// Calls `visit` with each term of `word`, the compound last.
pub fn split(word: &str, mut visit: impl FnMut(Term, Piece)) {
    if is_plain(word) {
        return split_ascii(word, &mut visit);
    }
    let plain = fold::plain(word);
    let mut rest = plain.as_str();
    while let Some(first) = rest.chars().next() {
        let end = rest.find(|c| is_unspaced(c) != is_unspaced(first)).unwrap_or(rest.len());
        let (run, after) = rest.split_at(end);
        if is_unspaced(first) {
            split_unspaced(run, &mut visit);
        } else if run.is_ascii() {
            split_ascii(run, &mut visit);
        } else {
            split_spaced(run, &mut visit);
        }
        rest = after;
    }
}

/// Calls `visit` with each term of `text`, in order.
pub fn each(text: &str, mut visit: impl FnMut(Term, Piece)) {
    words(text).for_each(|(_, word)| split(word, &mut visit));
}

/// The term that stands for all of `name`, whatever separates its parts.
pub fn whole(name: &str) -> Term {
    if is_plain(name) {
        return whole_ascii(name);
    }
    let letters = fold::plain(name).replace(|c| !is_letter(c), "");
    if letters.is_ascii() {
        whole_ascii(&letters)
    } else {
        hash(fold::without_ending(&letters.to_lowercase()).as_bytes())
    }
}

/// The term that stands for `first` followed by `second`.
pub fn pair(first: Term, second: Term) -> Term {
    hash(&(u64::from(first) << 32 | u64::from(second)).to_le_bytes())
}

fn is_plain(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii() && byte != b'\\' && byte != b'&')
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || is_unspaced(c) || is_combining_mark(c)
}

fn whole_ascii(name: &str) -> Term {
    let mut folded = [0; MAX_WORD_BYTES];
    let mut length = 0;
    for byte in name.bytes().filter(u8::is_ascii_alphanumeric).take(MAX_WORD_BYTES) {
        folded[length] = byte.to_ascii_lowercase();
        length += 1;
    }
    hash(stem(&mut folded[..length]))
}

fn hash(bytes: &[u8]) -> Term {
    xxhash_rust::xxh3::xxh3_64(bytes) as Term
}

/// The offset after the characters from `at` on that are part of a word, or without `IN_WORD`, that are not.
fn skip_while<const IN_WORD: bool>(text: &str, mut at: usize) -> usize {
    const OTHER: u8 = 2;
    static CLASSES: [u8; 256] = {
        let mut classes = [OTHER; 256];
        let mut byte = 0u8;
        while byte < 128 {
            classes[byte as usize] = (byte.is_ascii_alphanumeric() || byte == b'_') as u8;
            byte += 1;
        }
        // These may open an escape.
        (classes[b'\\' as usize], classes[b'&' as usize]) = (OTHER, OTHER);
        classes
    };
    while let Some(&byte) = text.as_bytes().get(at) {
        match CLASSES[usize::from(byte)] {
            class if class == u8::from(IN_WORD) => at += 1,
            OTHER => match fold::escaped(&text[at..])
                .or_else(|| text[at..].chars().next().map(|c| (c, c.len_utf8())))
            {
                Some((c, length)) if is_letter(c) == IN_WORD => at += length,
                _ => break,
            },
            _ => break,
        }
    }
    at
}

fn split_ascii(word: &str, visit: &mut impl FnMut(Term, Piece)) {
    let is_long_number = word.len() > MAX_NUMBER_DIGITS && word.as_bytes()[0].is_ascii_digit();
    if word.len() < 2 || word.len() > MAX_WORD_BYTES || is_long_number {
        return;
    }
    let mut parts = ascii_parts(word.as_bytes()).peekable();
    let Some(first) = parts.next() else { return };
    if parts.peek().is_none() {
        return visit(whole_ascii(&word[first]), Piece::Word);
    }
    for part in std::iter::once(first).chain(parts).filter(|part| part.len() > 1) {
        visit(whole_ascii(&word[part]), Piece::Part);
    }
    visit(whole_ascii(word), Piece::Compound);
}

/// Cuts at underscores, around digits, and where the case changes.
fn ascii_parts(word: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let run =
        move |from: usize, test: fn(&u8) -> bool| from + word[from..].iter().take_while(|b| test(b)).count();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = run(end, |byte| !byte.is_ascii_alphanumeric());
        let capitals_end = run(start, u8::is_ascii_uppercase);
        let letters_end = run(capitals_end, u8::is_ascii_lowercase);
        // The last capital of `HTTPServer` starts the next part, but `URLs` is one.
        let follows_acronym =
            capitals_end > start + 1 && !matches!(&word[capitals_end..letters_end], b"" | b"s");
        end = match () {
            () if word.get(start)?.is_ascii_digit() => run(start, u8::is_ascii_digit),
            () if follows_acronym => capitals_end - 1,
            () => letters_end,
        };
        Some(start..end)
    })
}

/// Words with letters outside ASCII: cut at underscores and before a capital.
fn split_spaced(word: &str, visit: &mut impl FnMut(Term, Piece)) {
    let mut parts = Vec::new();
    let (mut start, mut previous) = (0, '_');
    for (at, c) in word.char_indices() {
        if c == '_' || c.is_uppercase() && previous.is_lowercase() {
            parts.push(&word[start..at]);
            start = at;
        }
        previous = c;
    }
    parts.push(&word[start..]);
    parts.retain(|part| part.len() > 1);
    if parts.len() > 1 {
        parts.iter().for_each(|part| visit(whole(part), Piece::Part));
    }
    visit(whole(word), if parts.len() > 1 { Piece::Compound } else { Piece::Word });
}

/// Pairs of neighbours, and each ideograph too, since one can be a word.
fn split_unspaced(run: &str, visit: &mut impl FnMut(Term, Piece)) {
    let mut previous = None;
    for (at, c) in run.char_indices() {
        let end = at + c.len_utf8();
        if is_ideograph(c) || end - at == run.len() {
            visit(hash(&run.as_bytes()[at..end]), Piece::Part);
        }
        if let Some(start) = previous.replace(at) {
            visit(hash(&run.as_bytes()[start..end]), Piece::Word);
        }
    }
}

fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// Han, kana, Thai, Lao, Burmese and Khmer have no spaces, and Hangul joins particles to its words.
fn is_unspaced(c: char) -> bool {
    is_ideograph(c)
        || matches!(c, '\u{3005}' | '\u{3041}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}')
        || matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
        || matches!(c, '\u{ac00}'..='\u{d7a3}')
}

/// Folds English endings. The result need not be a word: `parse`, `parsed` and `parsing` give `pars`.
fn stem(word: &mut [u8]) -> &[u8] {
    let has_vowel = |stem: &[u8]| stem.iter().any(|byte| b"aeiouy".contains(byte));
    let mut end = word.len();
    if end > 3 && word[end - 1] == b's' && !b"su".contains(&word[end - 2]) {
        end -= 1;
    }
    if let [stem @ .., b'i', b'n', b'g'] | [stem @ .., b'e', b'd'] = &word[..end]
        && stem.len() > 2
        && has_vowel(stem)
    {
        end = stem.len();
        let is_doubled = end > 3 && word[end - 1] == word[end - 2] && !b"lsfz".contains(&word[end - 1]);
        end -= usize::from(is_doubled);
    }
    if end > 3 {
        match word[end - 1] {
            b'e' => end -= 1,
            b'y' => word[end - 1] = b'i',
            _ => {}
        }
    }
    &word[..end]
}
