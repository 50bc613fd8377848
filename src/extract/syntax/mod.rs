//! tree-sitter plumbing shared by the readers: a bounded parse, and a walk that needs no stack.
//!
//! The Python, Go and Rust readers also share a faster way in. Function bodies, big literals and comments are
//! most of a file and of the parser's work, yet all that is wanted from them is names. So [`tokens`] scans the
//! file once, tree-sitter parses the [`skeleton`] that is left without them, and [`usage`] reads calls and
//! imported members from the tokens.

mod lexer;
pub(super) mod skeleton;
pub(super) mod tokens;
pub(super) mod usage;

use std::{
    cell::RefCell,
    ops::{ControlFlow, Range},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Point, Tree};

/// tree-sitter reports progress every hundred operations. Real code needs a small share of this allowance.
const BYTES_PER_PROGRESS_CALL: usize = 4;
const MIN_PROGRESS_CALLS: usize = 2000;
/// An operation in error recovery can cost fifty ordinary ones, so those have a small allowance of their own.
/// C that is thick with macros uses an eighth of it.
const MAX_CALLS_IN_ERROR: usize = 2000;

/// A scanner that reads ahead from every token takes no steps, so the text is handed out in counted pieces.
/// Real code has each piece read a few times.
const PIECE_BYTES: usize = 1024;
const MAX_READS_OF_A_PIECE: usize = 40;
const MIN_READS: usize = 4000;

/// Some single steps go over a whole run of tokens, so the squares of such runs have an allowance.
const RUN_WORK_PER_BYTE: usize = 50;
const MIN_RUN_WORK: usize = 2_000_000;

/// Each recovery from an error may go through all that is on the stack, so their number times the length has a limit.
const MAX_RECOVERY_WORK: usize = 200_000_000;

/// Whether to count recoveries. Only the log shows those that succeed, and logging slows parsing severalfold.
#[derive(Clone, Copy, PartialEq)]
enum Recoveries {
    Counted,
    Uncounted,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// Parses `source`, or gives up when that takes far more steps than its size explains.
/// The limit counts steps rather than time, so the result is the same on every machine.
pub(super) fn parse(language: &Language, source: &str) -> Option<Tree> {
    parse_part(language, source, 0..source.len(), Recoveries::Uncounted)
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

/// Whether `tree` has errors with such long runs of bare punctuation that a query would take quadratic time:
/// from each of those tokens it looks ahead for a named one.
pub(super) fn is_costly_to_query(tree: &Tree) -> bool {
    // Looking ahead is far cheaper than parsing.
    const DISCOUNT: usize = 30;
    let (mut run, mut work) = (0, 0usize);
    walk(tree.root_node(), |node| {
        run = if node.is_named() { 0 } else { run + 1 };
        work = work.saturating_add(run);
        node.has_error()
    });
    work / DISCOUNT > run_allowance(tree.root_node().end_byte())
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

/// The source text of `node`.
pub(super) fn text_of<'s>(node: Node, source: &'s str) -> &'s str {
    source.get(node.byte_range()).unwrap_or_default()
}

/// Parses `part` as if it were a whole file. Byte offsets count from the start of `source`; rows do not.
fn parse_part(language: &Language, source: &str, part: Range<usize>, recoveries: Recoveries) -> Option<Tree> {
    if piles_up_prefixes(&source.as_bytes()[part.clone()]) {
        return None;
    }
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(language).expect("the grammar is linked against this tree-sitter");
        let from_start = tree_sitter::Range {
            start_byte: part.start,
            end_byte: u32::MAX as usize,
            start_point: Point::new(0, 0),
            end_point: Point::new(u32::MAX as usize, u32::MAX as usize),
        };
        parser.set_included_ranges(&[from_start]).ok()?;
        let recovered = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&recovered);
        parser.set_logger((recoveries == Recoveries::Counted).then(|| {
            Box::new(move |_, message: &str| {
                counter.fetch_add(usize::from(message.starts_with("resume version")), Ordering::Relaxed);
            }) as _
        }));
        let mut calls_left = MIN_PROGRESS_CALLS + part.len() / BYTES_PER_PROGRESS_CALL;
        let mut calls_in_error = 0;
        let mut on_progress = |state: &ParseState| {
            calls_in_error += usize::from(state.has_error());
            calls_left = calls_left.saturating_sub(1);
            let is_spent = calls_left == 0
                || calls_in_error > MAX_CALLS_IN_ERROR
                || recovered.load(Ordering::Relaxed).saturating_mul(part.len()) > MAX_RECOVERY_WORK;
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

/// Whether prefix operators run on for long with no operand. They stay on the parser's stack, and recovery from each
/// error among them goes through them all, in one step that does not even count as being in error.
fn piles_up_prefixes(bytes: &[u8]) -> bool {
    let (mut run, mut work) = (0, 0usize);
    for &byte in bytes {
        let is_prefix = matches!(byte, b'-' | b'+' | b'*' | b'!' | b'~' | b'&' | b'^');
        run = if byte.is_ascii_alphanumeric() { 0 } else { run + usize::from(is_prefix) };
        work = work.saturating_add(run * usize::from(is_prefix));
    }
    work > run_allowance(bytes.len())
}

fn run_allowance(bytes: usize) -> usize {
    MIN_RUN_WORK + RUN_WORK_PER_BYTE * bytes
}
