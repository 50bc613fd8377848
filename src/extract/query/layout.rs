//! A file's lines, grouped into blocks by their indentation alone.

use std::ops::Range;

use crate::{language::Language, lexer::Tokens};

/// A line that starts with one of these goes on with the block above it, though it is indented no further.
const CONTINUING_MARKS: [char; 7] = ['{', '}', ')', ']', '|', '.', '='];
#[rustfmt::skip]
const CONTINUING_WORDS: [&str; 15] = [
    "end", "else", "elsif", "elseif", "elif", "catch", "finally", "rescue", "ensure", "after", "then", "fi", "done",
    "esac", "where",
];

/// These stand at any indentation, and what is between them is read as if they were not there.
const DIRECTIVES: [&str; 7] = ["#if", "#el", "#endif", "#region", "#endregion", "#pragma", "#nullable"];

/// A line of code, with any lines that a string carries it on to.
#[derive(Clone)]
pub(super) struct Line {
    /// From its indentation on.
    pub bytes: Range<usize>,
    pub indent: usize,
    pub continues: bool,
}

/// The lines as the lexer sees them, which is right unless a string is left open.
pub(super) fn by_tokens(tokens: &Tokens) -> Vec<Line> {
    let source = tokens.source;
    let starts: Vec<_> =
        tokens.all().filter(|&at| tokens.starts_line(at)).map(|at| tokens.bytes(at).start).collect();
    let line = |(at, &start): (usize, &usize)| {
        let mut end = source[..starts.get(at + 1).copied().unwrap_or(source.len())].trim_end().len();
        // A here-document has no tokens, so all belongs to the line but the comments at its end.
        let comments = &tokens.comments[..tokens.comments.partition_point(|comment| comment.start < end)];
        for comment in comments.iter().rev().take_while(|comment| comment.start > start) {
            if comment.end < end {
                break;
            }
            end = source[..comment.start].trim_end().len();
        }
        Line::new(source, start..end.max(start))
    };
    let is_code =
        |&(_, &start): &(usize, &usize)| !DIRECTIVES.iter().any(|it| source[start..].starts_with(it));
    starts.iter().enumerate().filter(is_code).map(line).collect()
}

/// The lines that do not look like comments.
pub(super) fn by_breaks(language: Language, source: &str) -> Vec<Line> {
    let openers = language.row().comments.openers().chain(["*", "<?"]).chain(DIRECTIVES);
    let is_code = |text: &&str| !text.is_empty() && !openers.clone().any(|opener| text.starts_with(opener));
    let line = |text: &str| {
        let start = text.as_ptr().addr() - source.as_ptr().addr();
        Line::new(source, start..start + text.len())
    };
    source.lines().map(str::trim).filter(is_code).map(line).collect()
}

/// `lines` in blocks: each is a line, those indented below it, and those that close them.
pub(super) fn blocks(mut lines: &[Line]) -> Vec<&[Line]> {
    let mut blocks = Vec::new();
    while let Some((first, rest)) = lines.split_first() {
        let belongs =
            |line: &&Line| line.indent > first.indent || line.indent == first.indent && line.continues;
        let block;
        (block, lines) = lines.split_at(1 + rest.iter().take_while(belongs).count());
        blocks.push(block);
    }
    blocks
}

impl Line {
    fn new(source: &str, bytes: Range<usize>) -> Self {
        let text = &source[bytes.clone()];
        let indent = bytes.start - source[..bytes.start].trim_end_matches([' ', '\t']).len();
        let word = text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        let continues = text.starts_with(CONTINUING_MARKS) || CONTINUING_WORDS.contains(&word);
        Self { bytes: bytes.start - indent..bytes.end, indent, continues }
    }
}
