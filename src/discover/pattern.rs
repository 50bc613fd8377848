//! Git's patterns, respelt so that the `ignore` crate reads them as git does.

use std::{collections::BTreeSet, iter::Peekable, str::Chars};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

type Class = fn(&char) -> bool;

/// The classes that may stand inside brackets, as in `[[:digit:]]`.
const NAMED_CLASSES: [(&str, Class); 12] = [
    ("alnum", char::is_ascii_alphanumeric),
    ("alpha", char::is_ascii_alphabetic),
    ("blank", |c| matches!(c, ' ' | '\t')),
    ("cntrl", char::is_ascii_control),
    ("digit", char::is_ascii_digit),
    ("graph", char::is_ascii_graphic),
    ("lower", char::is_ascii_lowercase),
    ("print", |c| matches!(c, ' '..='~')),
    ("punct", char::is_ascii_punctuation),
    ("space", char::is_ascii_whitespace),
    ("upper", char::is_ascii_uppercase),
    ("xdigit", char::is_ascii_hexdigit),
];

/// The matcher for the lines of `patterns`. It takes paths relative to their directory. `None` if they are too
/// intricate to compile.
pub(super) fn matcher(patterns: &str, ignores_case: bool) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    let _ = builder.case_insensitive(ignores_case);
    for line in patterns.lines().filter_map(respell) {
        let _ = builder.add_line(None, &line);
    }
    builder.build().ok()
}

/// `None` for a line that matches nothing: a comment, or one that git cannot read.
fn respell(line: &str) -> Option<String> {
    let (negation, pattern) = line.strip_prefix('!').map_or(("", line), |rest| ("!", rest));
    if line.starts_with('#') || pattern.trim_matches(' ').is_empty() {
        return None;
    }
    let (mut glob, mut rest) = (String::new(), without_trailing_spaces(pattern).chars().peekable());
    while let Some(c) = rest.next() {
        match c {
            '*' => {
                let is_run = std::iter::from_fn(|| rest.next_if_eq(&'*')).count() > 0;
                glob += if is_run { "**" } else { "*" };
            }
            '[' => glob += &brackets(&mut rest)?,
            '?' => glob.push(c),
            _ => match if c == '\\' { rest.next()? } else { c } {
                // The crate would trim it.
                c if c.is_whitespace() && rest.peek().is_none() => glob.extend(['[', c, ']']),
                '\\' => glob += "[\\]",
                c @ ('*' | '?' | '[' | '{' | '}' | '!' | '#') => glob.extend(['\\', c]),
                c => glob.push(c),
            },
        }
    }
    // A slash that `brackets` has added must not tie the pattern to its directory.
    let is_anchored = |text: &str| text.trim_end_matches([' ', '/']).contains('/');
    let anywhere = if is_anchored(&glob) && !is_anchored(pattern) { "**/" } else { "" };
    Some([negation, anywhere, &glob].concat())
}

/// Git drops them, but for one that a backslash escapes.
fn without_trailing_spaces(pattern: &str) -> &str {
    let kept = pattern.trim_end_matches(' ');
    let backslashes = kept.len() - kept.trim_end_matches('\\').len();
    &pattern[..pattern.len().min(kept.len() + backslashes % 2)]
}

/// The class whose `[` has just been read, with its characters spelt out. `None` if it never closes.
fn brackets(rest: &mut Peekable<Chars>) -> Option<String> {
    let is_negated = rest.next_if(|c| matches!(c, '!' | '^')).is_some();
    let (mut members, mut range_start) = (BTreeSet::new(), None::<char>);
    let ascii = || '\0'..='\x7f';
    loop {
        let c = rest.next()?;
        let unescaped = |c, rest: &mut Peekable<Chars>| if c == '\\' { rest.next() } else { Some(c) };
        if c == ']' && !members.is_empty() {
            break;
        } else if let Some(start) = range_start.take().filter(|_| c == '-' && rest.peek() != Some(&']')) {
            let end = unescaped(rest.next()?, rest)?;
            // Git compares bytes, so a range means little beyond ASCII.
            members.extend(ascii().chain([end]).filter(|c| (start..=end).contains(c)));
        } else if let Some(name) = class_name(c, rest) {
            members.extend(ascii().filter(NAMED_CLASSES.iter().find(|(known, _)| *known == name)?.1));
        } else {
            range_start = Some(unescaped(c, rest)?);
            members.extend(range_start);
        }
    }
    // No class matches a slash.
    let _ = if is_negated { members.insert('/') } else { members.remove(&'/') };
    // `]` is plain only in front and `-` only at the end. NUL, which no name holds, keeps `!` from the front.
    let (front, end) = (members.take(&']').unwrap_or('\0'), members.take(&'-'));
    let opening = if is_negated { "[!" } else { "[" };
    Some(opening.chars().chain([front]).chain(members).chain(end).chain([']']).collect())
}

/// Reads the rest of `[:name:]`, if `first` opens one.
fn class_name(first: char, rest: &mut Peekable<Chars>) -> Option<String> {
    const MAX_CHARS: usize = 32;
    let ahead = rest.clone().take(MAX_CHARS).take_while(|&c| c != ']');
    let inside: String = (first == '[' && rest.peek() == Some(&':')).then(|| ahead.collect())?;
    let name = inside.strip_prefix(':')?.strip_suffix(':')?.to_owned();
    rest.nth(inside.chars().count());
    Some(name)
}
