//! Tells random text from names and words.
//!
//! Each character scores the bits that a model of names needs for it, less the bits that chance would need.
//! Names, paths and prose lose about two bits a character, and base62 gains three.

use std::ops::Range;

use super::{
    behind, leading,
    name::words,
    place,
    rules::{self, lists},
    trailing,
};

/// A shorter run is never taken for a credential by its look alone.
pub(super) const MIN_RUN: usize = 16;
/// The score that a run needs with no help from its surroundings, and the one that it needs with help.
const ALONE: i32 = 30;
const HELPED: i32 = 8;
const CHANCE_BITS: i32 = 5;
/// The shortest hexadecimal number that counts as a key, with help and after a mere prefix.
const HELPED_HEX: usize = 16;
const PREFIXED_HEX: usize = 32;

/// The bits for each letter at the start of a word, then after each letter. `bench/secrets/letters.mjs` prints it.
const LETTER_BITS: [&[u8; 26]; 27] = [
    b"45345455476545547434565889",
    b"85449758596343959343667768",
    b"36783998469368389457399959",
    b"39693893594499299473599979",
    b"37852768389578489547588869",
    b"47436668798453867234866569",
    b"39883488299486389465499969",
    b"48972854499574499346499979",
    b"28982898389667399564599969",
    b"56444659998452369543959796",
    b"38762986586797379738388779",
    b"47861767387575489636596969",
    b"37852899398389379955479959",
    b"25882999399656339957599979",
    b"48433538496786479843569979",
    b"66558659686442549354455789",
    b"38953986498389349354599969",
    b"69889999899599998676096899",
    b"38652759396656389544679959",
    b"59592894496678558942497969",
    b"39682894399779479455598959",
    b"55564669598343749333999999",
    b"29991889298898599888899989",
    b"38973994298693389448998989",
    b"58374697397759729872899659",
    b"45564678588443527634796977",
    b"38881997498776399888687755",
];

/// The score of each ASCII character after each other.
static SCORES: [[i8; 128]; 128] = {
    let mut scores = [[0; 128]; 128];
    let mut pair = 0;
    while pair < 128 * 128 {
        scores[pair / 128][pair % 128] = (bits((pair / 128) as u8, (pair % 128) as u8) - CHANCE_BITS) as i8;
        pair += 1;
    }
    scores
};

static IS_IN_RUN: [i8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] =
            -((byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'_' | b'-')) as i8);
        byte += 1;
    }
    table
};

/// All ones for a character of base64, in either alphabet, and else zero. A mask spares the scan a branch.
#[inline]
pub(super) fn run_mask(byte: u8) -> usize {
    IS_IN_RUN[usize::from(byte)] as usize
}

/// The run that `text` starts with.
pub(super) fn run(text: &str) -> &str {
    leading(text, |byte| run_mask(byte) != 0)
}

/// What is random of the long run that starts at `start`.
#[inline(never)]
pub(super) fn random_part(text: &str, start: usize) -> Option<Range<usize>> {
    let run = run(&text[start..]);
    let after = &text[start + run.len()..];
    let (score, peak) = most_random(run);
    let part = if score >= ALONE && peak.len() >= MIN_RUN - 4 && !is_numeric(&run[peak.clone()]) {
        without_folders(run, peak)
    } else {
        // A name with an extension is a file's, and bundlers put checksums there.
        Some(run).filter(|run| is_prefixed_hex(run) && !has_extension(after))?
    };
    let before = behind(text, start);
    let is_data = rules::DATA_LEADS.iter().any(|lead| before.ends_with(lead))
        || rules::DATA_PREFIXES.iter().any(|prefix| run.starts_with(prefix))
        || is_drawing(part)
        || is_value_of_open_name(before);
    let found = place(text, part.trim_start_matches('-'));
    let padding = leading(&text[found.end..], |byte| byte == b'=').len().min(2);
    (!is_data).then_some(found.start..found.end + padding)
}

/// Whether `value`, whose surroundings hint at a credential, looks as if a machine made it.
pub(super) fn is_generated(value: &str) -> bool {
    let is_hex = |piece: &str| {
        piece.len() >= HELPED_HEX && piece.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
    };
    let (score, peak) = most_random(value);
    value.len() >= 8 && score >= HELPED && peak.len() * 2 > value.len()
        || score >= ALONE
        || value.split(|c: char| !c.is_ascii_alphanumeric()).chain([value]).any(is_hex)
}

/// Whether `text` is only words, names and small numbers, which is all that may show where a value could stand.
pub fn is_plain(text: &str) -> bool {
    const SHORT: usize = 5;
    text.split(|c: char| !c.is_ascii_alphanumeric()).all(|word| {
        let mut numbers = word.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty());
        word.len() <= SHORT || numbers.all(is_size) && !is_generated(word)
    })
}

/// The numbers in names such as `Uint8Array`, `base64` and `sha256`.
pub(super) fn is_size(number: &str) -> bool {
    matches!(number, "8" | "16" | "32" | "64" | "128" | "256" | "384" | "512")
}

/// The stretch of `text` with the highest score, and that score.
fn most_random(text: &str) -> (i32, Range<usize>) {
    let (mut best, mut peak) = (0, 0..0);
    let (mut sum, mut start, mut previous) = (0_i32, 0, b' ');
    for (at, byte) in text.bytes().enumerate() {
        let byte = byte.min(127);
        sum = sum.saturating_add(SCORES[usize::from(previous)][usize::from(byte)].into()).max(0);
        start = if sum == 0 { at + 1 } else { start };
        if sum > best {
            (best, peak) = (sum, start..at + 1);
        }
        previous = byte;
    }
    (best, peak)
}

const fn bits(previous: u8, next: u8) -> i32 {
    const fn letter(row: u8, next: u8) -> i32 {
        (LETTER_BITS[(row & 31) as usize][(next & 31) as usize - 1] - b'0') as i32
    }
    match (previous, next) {
        // Padding, and alphabets written out.
        _ if previous == next || previous + 1 == next && next.is_ascii_alphanumeric() => 3,
        (b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z') | (b'A'..=b'Z', b'A'..=b'Z') => letter(previous, next),
        (b'a'..=b'z', b'A'..=b'Z') => 3 + letter(0, next),
        (b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z') => 4 + letter(0, next),
        (_, b'a'..=b'z' | b'A'..=b'Z') => letter(0, next),
        (b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9') => 9,
        (_, b'0'..=b'9') => 4,
        (_, b'+' | b'!' | b'#' | b'$' | b'%' | b'^' | b'*' | b'?' | b'~' | b'@') => 6,
        _ => 1,
    }
}

/// `run` without the parts of a path that lie outside `peak` and are words.
fn without_folders(run: &str, peak: Range<usize>) -> &str {
    let is_name = |part: &&str| {
        most_random(part).0 < HELPED / 2 && !part.contains(|c: char| c.is_ascii_uppercase() || c == '+')
    };
    let length = |part: &str| part.len();
    let lead: usize = run[..peak.start]
        .split_inclusive('/')
        .take_while(|part| part.ends_with('/') && is_name(part))
        .map(length)
        .sum();
    let tail = run[peak.end..].find('/').map(|at| &run[peak.end + at..]).filter(is_name);
    &run[lead..run.len() - tail.map_or(0, length)]
}

/// Commit hashes, UUIDs and numbers, with the odd letter that touches them. Nothing tells them from keys.
fn is_numeric(peak: &str) -> bool {
    let is_number = |piece: &str| {
        let others = piece.bytes().filter(|byte| !byte.is_ascii_hexdigit()).count();
        let mixes_cases =
            piece.contains(|c| matches!(c, 'a'..='f')) && piece.contains(|c| matches!(c, 'A'..='F'));
        others <= 1 && !mixes_cases || others * 8 <= piece.len()
    };
    // What is left must not be random by itself.
    let rest = peak.split(['-', '_', '/']).filter(|piece| piece.len() < 4 || !is_number(piece));
    rest.map(|piece| most_random(piece).0).sum::<i32>() < ALONE - HELPED
}

/// A long hexadecimal number behind an issuer's few letters.
fn is_prefixed_hex(run: &str) -> bool {
    const MAX_PREFIX: usize = 16;
    if run.len() <= PREFIXED_HEX {
        return false;
    }
    let prefix = run.trim_end_matches(|c: char| c.is_ascii_hexdigit());
    let mut words = prefix.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    run.len() - prefix.len() >= PREFIXED_HEX
        && (2..=MAX_PREFIX).contains(&prefix.len())
        && prefix.starts_with(|c: char| c.is_ascii_alphabetic())
        && !prefix.contains('/')
        && !words.any(|word| lists(rules::DIGESTS, word))
}

/// Whether `before` ends as `node_id: "` does.
fn is_value_of_open_name(before: &str) -> bool {
    let gap = trailing(before, |byte| b" \"'\\]:=>".contains(&byte));
    let name = trailing(&before[..before.len() - gap.len()], |byte| byte.is_ascii_alphabetic());
    gap.contains([':', '=']) && words(name).last().is_some_and(|word| lists(rules::OPEN_NAMES, word))
}

fn has_extension(after: &str) -> bool {
    after.strip_prefix('.').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()))
}

/// A stretch of an SVG path.
fn is_drawing(run: &str) -> bool {
    run.bytes().all(|byte| b"0123456789-achlmqstvz".contains(&byte.to_ascii_lowercase()))
        && run.bytes().filter(u8::is_ascii_digit).count() * 3 > run.len()
}
