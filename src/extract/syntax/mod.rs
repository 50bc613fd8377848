//! tree-sitter plumbing shared by the readers: a bounded parse, and a walk that needs no stack.
//!
//! The Python, Go and Rust readers also share a faster way in. Function bodies, big literals and comments are
//! most of a file and of the parser's work, yet all that is wanted from them is names. So the lexer scans the
//! file once, tree-sitter parses the [`skeleton`] that is left without them, and [`usage`] reads calls and
//! imported members from the tokens.

pub(super) mod skeleton;
mod tokens;
pub(super) mod usage;

use std::{
    cell::RefCell,
    ops::{ControlFlow, Range},
};

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Point, Tree};

/// tree-sitter reports progress every hundred operations. Real code needs a small share of this allowance.
const BYTES_PER_PROGRESS_CALL: usize = 4;
const MIN_PROGRESS_CALLS: usize = 2000;
/// An operation in error recovery can cost fifty ordinary ones, so those have a small allowance of their own.
/// C that is thick with macros uses an eighth of it.
const MAX_CALLS_IN_ERROR: usize = 2000;

/// A grammar's scanner may read far ahead from every token, which no progress report shows. So the text is handed
/// out in pieces, and those reads are counted too. Real code has each piece read a few times.
const PIECE_BYTES: usize = 1024;
const MAX_READS_OF_A_PIECE: usize = 40;
const MIN_READS: usize = 4000;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// Parses `source`, or gives up when that takes far more steps than its size explains.
/// The limit counts steps rather than time, so the result is the same on every machine.
pub(super) fn parse(language: &Language, source: &str) -> Option<Tree> {
    parse_part(language, source, 0..source.len())
}

/// Visits `root` and what lies below it in source order. `visit` says whether to enter a node.
pub(super) fn walk<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>) -> bool) {
    let mut cursor = root.walk();
    loop {
        if visit(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

/// The bytes that the parser skipped in `tree`, and the places where it missed something.
pub(super) fn errors(tree: &Tree) -> Vec<Range<usize>> {
    let mut errors = Vec::new();
    walk(tree.root_node(), |node| {
        // A missing token may be one that the grammar hides, at the end of its parent.
        let misses = || node.has_error() && !node.children(&mut node.walk()).any(|child| child.has_error());
        if node.is_error() {
            errors.push(node.byte_range());
        } else if misses() {
            errors.push(node.end_byte()..node.end_byte());
        }
        node.has_error() && !node.is_error()
    });
    errors
}

/// Parses `part` as if it were a whole file. Byte offsets count from the start of `source`; rows do not.
fn parse_part(language: &Language, source: &str, part: Range<usize>) -> Option<Tree> {
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(language).expect("the grammar is linked against this tree-sitter");
        let from_start = tree_sitter::Range {
            start_byte: part.start,
            end_byte: u32::MAX as usize,
            start_point: Point::new(0, 0),
            end_point: Point::new(u32::MAX as usize, u32::MAX as usize),
        };
        parser.set_included_ranges(&[from_start]).ok()?;
        let mut calls_left = MIN_PROGRESS_CALLS + part.len() / BYTES_PER_PROGRESS_CALL;
        let mut calls_in_error = 0;
        let mut on_progress = |state: &ParseState| {
            calls_in_error += usize::from(state.has_error());
            calls_left = calls_left.saturating_sub(1);
            let is_spent = calls_left == 0 || calls_in_error > MAX_CALLS_IN_ERROR;
            if is_spent { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut on_progress);
        let bytes = &source.as_bytes()[..part.end];
        let mut reads_left = MIN_READS + part.len() / PIECE_BYTES * MAX_READS_OF_A_PIECE;
        let mut read = |at: usize, _| {
            reads_left = reads_left.saturating_sub(1);
            // tree-sitter asks again for a character that is cut in two, and crashes if it then gets nothing.
            let end = bytes.len().min(source.ceil_char_boundary(at + PIECE_BYTES));
            bytes.get(at..end).filter(|_| reads_left > 0).unwrap_or_default()
        };
        let tree = parser.parse_with_options(&mut read, None, Some(options));
        tree.filter(|_| reads_left > 0)
    })
}
