//! How languages mark their comments.

use std::borrow::Cow;

/// A language's comment marks.
pub struct CommentMarks {
    /// What opens a comment that ends with its line.
    pub line: &'static [&'static str],
    /// What opens a block, and what closes it.
    pub block: &'static [(&'static str, &'static str)],
}

pub(super) const ANGLES: CommentMarks = CommentMarks { line: &[], block: &[("<!--", "-->")] };
pub(super) const DASHES: CommentMarks = CommentMarks { line: &["--"], block: &[] };
pub(super) const HASH: CommentMarks = CommentMarks { line: &["#"], block: &[] };
pub(super) const HASH_OR_SLASHES: CommentMarks = CommentMarks { line: &["#", "//"], block: &[("/*", "*/")] };
pub(super) const HASKELL: CommentMarks = CommentMarks { line: &["--"], block: &[("{-", "-}")] };
pub(super) const JULIA: CommentMarks = CommentMarks { line: &["#"], block: &[("#=", "=#")] };
pub(super) const LUA: CommentMarks = CommentMarks { line: &["--"], block: &[("--[[", "]]")] };
pub(super) const PERCENT: CommentMarks = CommentMarks { line: &["%"], block: &[] };
pub(super) const POWERSHELL: CommentMarks = CommentMarks { line: &["#"], block: &[("<#", "#>")] };
pub(super) const SEMICOLON: CommentMarks = CommentMarks { line: &[";"], block: &[] };
pub(super) const SLASHES: CommentMarks = CommentMarks { line: &["//"], block: &[("/*", "*/")] };
pub(super) const SQL: CommentMarks = CommentMarks { line: &["--"], block: &[("/*", "*/")] };

/// For a file in an unknown language, or in a mix of several.
pub(super) const ANY: CommentMarks = CommentMarks {
    line: &["#", "//", "--", ";", "%"],
    block: &[("/*", "*/"), ("<!--", "-->"), ("{#", "#}"), ("(*", "*)"), ("{-", "-}"), ("--[[", "]]")],
};

impl CommentMarks {
    /// All that opens a comment, blocks first.
    pub fn openers(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.block.iter().map(|&(opener, _)| opener).chain(self.line.iter().copied())
    }

    /// `comment` without its marks, unless they are slashes or hashes, which [`crate::text::first_sentence`] knows.
    pub fn without_unusual_marks<'a>(&self, comment: &'a str) -> Cow<'a, str> {
        if comment.starts_with(['/', '#']) {
            return comment.into();
        }
        let inside = |&(opener, closer): &(&str, &str)| comment.strip_prefix(opener)?.strip_suffix(closer);
        let bare = |line: &'a str| {
            line.trim_start().trim_start_matches(|c| self.line.iter().any(|mark| mark.contains(c)))
        };
        let by_lines = || comment.lines().map(bare).collect::<Vec<_>>().join("\n").into();
        self.block.iter().find_map(inside).map_or_else(by_lines, Cow::from)
    }
}
