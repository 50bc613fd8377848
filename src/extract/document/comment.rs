//! The comment at the top of a file whose language we do not parse.

use super::description;
use crate::{language::CommentMarks, text};

const MAX_HEADER_BYTES: usize = 6000;
const MIN_RULE_BYTES: usize = 20;
const MAX_HEADING_BYTES: usize = 60;
/// A directive and a licence may come before the description.
const MAX_COMMENTS: usize = 3;
/// How a first line opens that must stand ahead of any comment.
const PREAMBLES: [&str; 7] = ["#!", "<?", "<!DOCTYPE", "<!doctype", "---", "%YAML", "@charset"];

pattern!(
    /// A line of code or settings, a command, or a line for a tool.
    CODE = concat!(
        r"=|[;{}\\]$|\$[({A-Za-z]|&&| --?[a-z]|^[$<.@\[-]|^[A-Za-z0-9_.-]+:(?: |$)|^[a-z0-9_.]+\(|",
        r"^(?:FROM|RUN|ENV|ARG|COPY|CMD|SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|DROP|GRANT|SET|USE) "
    )
);

/// The first sentence of the comment that describes the whole file, or `""`.
pub(super) fn leading(source: &str, marks: &CommentMarks) -> String {
    let mut rest = &source[..source.floor_char_boundary(MAX_HEADER_BYTES)];
    if PREAMBLES.iter().any(|start| rest.starts_with(start)) {
        rest = rest.split_once('\n').map_or("", |(_, rest)| rest);
    }
    for _ in 0..MAX_COMMENTS {
        let Some((lines, after)) = split_comment(rest.trim_start(), marks) else { break };
        // A banner that comes again further down heads a section, not the file.
        let opening = rest.trim_start().lines().next().unwrap_or_default();
        if opening.len() > MIN_RULE_BYTES
            && !opening.contains(char::is_alphanumeric)
            && lines.len() == 3
            && source.matches(opening).nth(2).is_some()
        {
            break;
        }
        rest = after;
        let sentence = describe(&lines);
        // A short comment that touches the first rule or setting is about that one alone.
        let stands_apart = after.lines().next().is_none_or(|line| line.trim().is_empty())
            || lines.last().is_some_and(|line| !line.contains(char::is_alphanumeric)) && lines.len() > 2;
        if !sentence.is_empty() && (stands_apart || sentence.starts_with("This ")) {
            return sentence;
        }
        // What follows a real comment is about a part of the file.
        if !text::first_sentence(&lines.join("\n")).is_empty() {
            break;
        }
    }
    String::new()
}

/// The lines of the comment that `source` opens with, without markers, and the lines after it.
fn split_comment<'a>(source: &'a str, marks: &CommentMarks) -> Option<(Vec<&'a str>, &'a str)> {
    if let Some((opener, closer)) = marks.block.iter().find(|(opener, _)| source.starts_with(opener)) {
        let (body, after) = source[opener.len()..].split_once(closer)?;
        let lines = body.split('\n').map(|line| line.trim().trim_start_matches(['*', '!']).trim());
        return Some((lines.collect(), after.split_once('\n').map_or("", |(_, after)| after)));
    }
    let opener = *marks.line.iter().find(|opener| source.starts_with(**opener))?;
    let marker = opener.chars().next()?;
    // `#include` and `--flag` are not comments.
    let is_comment = |line: &&str| {
        let body = line.trim_start_matches(marker);
        line.starts_with(opener)
            && (marker == '/' || body.is_empty() || body.starts_with(char::is_whitespace))
    };
    let lines: Vec<_> = source.split_inclusive('\n').take_while(is_comment).collect();
    let after = &source[lines.iter().map(|line| line.len()).sum()..];
    let lines: Vec<_> = lines.iter().map(|line| line.trim_start_matches(marker).trim()).collect();
    (!lines.is_empty()).then_some((lines, after))
}

/// The first sentence of the comment with these `lines`, or `""` if that is code or says nothing.
fn describe(lines: &[&str]) -> String {
    // A short first line that ends in a name and is not continued in lower case is a heading.
    let start = lines.iter().position(|line| line.contains(char::is_alphanumeric)).unwrap_or_default();
    let lines = match &lines[start..] {
        [first, second, ..]
            if first.len() < MAX_HEADING_BYTES
                && first.rsplit(' ').next().is_some_and(|word| word.starts_with(char::is_uppercase))
                && second.starts_with(|c: char| c.is_uppercase() || c == '/') =>
        {
            std::slice::from_ref(first)
        }
        all => all,
    };
    let sentence = text::first_sentence(&lines.join("\n"));
    // Commands and settings seldom start with a capital or end in a full stop.
    let is_written = !sentence.starts_with(|c: char| c.is_ascii_lowercase()) || sentence.ends_with('.');
    let is_code = || {
        let mut own_lines = lines.iter().filter(|line| line.len() > 3 && sentence.contains(**line));
        CODE.is_match(&sentence) || own_lines.any(|line| CODE.is_match(line))
    };
    if is_written && description::is_informative(&sentence) && !is_code() { sentence } else { String::new() }
}
