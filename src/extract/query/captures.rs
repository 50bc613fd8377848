//! Runs a language's query and turns its captures into marks.

use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, Query, QueryCursor, QueryCursorOptions, QueryCursorState, StreamingIterator, Tree};

use super::{
    declarator::read_declarator,
    marks::{Declaration, ImportForm, Mark, Piece, Role, Shape},
};
use crate::model::SymbolKind;

/// Every open pattern is retried at each node below it, so unbounded depth would be quadratic.
const MAX_DEPTH: u32 = 160;
/// tree-sitter reports progress every hundred steps; real code needs far less than one report in 4 bytes.
const BYTES_PER_PROGRESS_CALL: usize = 4;
const MIN_PROGRESS_CALLS: usize = 1000;
const MAX_OPEN_MATCHES: u32 = 512;

/// The marks of `tree`, in no order, and the bytes where some may be missing.
/// `None` if finding them takes far more steps than its size explains.
pub(super) fn collect<'t>(
    query: &Query,
    tree: &'t Tree,
    source: &'t str,
) -> Option<(Vec<Mark<'t>>, Option<Range<usize>>)> {
    let root = tree.root_node();
    let capture_names = query.capture_names();
    let name_capture = query.capture_index_for_name("name");
    let declarator_capture = query.capture_index_for_name("declarator");
    let mut calls_left = MIN_PROGRESS_CALLS + source.len() / BYTES_PER_PROGRESS_CALL;
    let mut on_progress = |_: &QueryCursorState| {
        calls_left = calls_left.saturating_sub(1);
        if calls_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let mut cursor = QueryCursor::new();
    cursor.set_max_start_depth(Some(MAX_DEPTH));
    cursor.set_match_limit(MAX_OPEN_MATCHES);
    let options = QueryCursorOptions::new().progress_callback(&mut on_progress);
    let mut matches = cursor.matches_with_options(query, root, source.as_bytes(), options);

    let mut marks = Vec::new();
    while let Some(found) = matches.next() {
        let node_of = |index: Option<u32>| found.nodes_for_capture_index(index?).next();
        let name = || node_of(name_capture).map_or(0..0, |name| name.byte_range());
        for capture in found.captures() {
            let (node, capture_name) = (capture.node, capture_names[capture.index as usize]);
            let role = if let Some(role) = role(capture_name, Piece::Node(node, source), name) {
                role
            } else if let Some(shape) = shape(capture_name) {
                let pattern = found.pattern_index;
                let mut declaration = Declaration { pattern, ..Declaration::new(shape, name(), None) };
                if let Some(declarator) = node_of(declarator_capture) {
                    read_declarator(&mut declaration, node, declarator, source);
                }
                Role::Declaration(Box::new(declaration))
            } else {
                continue;
            };
            // The root can have the same extent as the file's only declaration.
            marks.push(Mark { range: if node == root { 0..usize::MAX } else { node.byte_range() }, role });
        }
    }
    drop(matches);
    (calls_left > 0).then(|| {
        (marks, if cursor.did_exceed_match_limit() { Some(root.byte_range()) } else { too_deep(root) })
    })
}

/// The bytes of the first node that lies below the depth at which patterns may start.
fn too_deep(root: Node) -> Option<Range<usize>> {
    let (mut cursor, mut depth) = (root.walk(), 0);
    while depth <= MAX_DEPTH as usize {
        // Most subtrees have too few nodes to reach that far.
        if depth + cursor.node().descendant_count() > MAX_DEPTH as usize && cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return None;
            }
            depth -= 1;
        }
    }
    Some(cursor.node().byte_range())
}

fn shape(capture: &str) -> Option<Shape> {
    Some(Shape::Symbol(match capture {
        "class" => SymbolKind::Class,
        "struct" => SymbolKind::Struct,
        "interface" => SymbolKind::Interface,
        "trait" => SymbolKind::Trait,
        "enum" => SymbolKind::Enum,
        "type" => SymbolKind::Type,
        "module" => SymbolKind::Module,
        "function" => SymbolKind::Function,
        "method" => SymbolKind::Method,
        "macro" => SymbolKind::Macro,
        "constant" => SymbolKind::Constant,
        "variable" => SymbolKind::Variable,
        "field" => SymbolKind::Field,
        "extension" => return Some(Shape::Extension),
        "namespace" => return Some(Shape::Namespace),
        "group" => return Some(Shape::Group),
        "local" => return Some(Shape::Local),
        _ => return None,
    }))
}

fn role<'t>(capture: &str, piece: Piece<'t>, name: impl Fn() -> Range<usize>) -> Option<Role<'t>> {
    Some(match capture {
        "use" => Role::Use,
        "use.any" => Role::AnyUse,
        "call" => Role::Call,
        "comment" => Role::Comment,
        "doc" => Role::Doc,
        "doc.inner" => Role::InnerDoc,
        "member" => Role::Member,
        "inert" => Role::Inert,
        "closed" => Role::Closed,
        "public" => Role::Visibility(true),
        "private" => Role::Visibility(false),
        "public.name" => Role::VisibilityOf(true),
        "private.name" => Role::VisibilityOf(false),
        "section" => Role::Section,
        "internal" => Role::Internal,
        "readonly" => Role::Readonly,
        "default" => Role::Default,
        "default.name" => Role::DefaultName,
        "parameters" => Role::Parameters(piece),
        "parameter" => Role::Parameter(piece),
        "returns" => Role::Returns(piece),
        "annotation" => Role::Annotation(piece),
        "base" => Role::Base(piece),
        "receiver" => Role::Receiver,
        "raise" => Role::Raise,
        "prefix" => Role::Prefix,
        "entry" => Role::Entry,
        "import" => Role::Import(ImportForm::Names),
        "import.namespace" => Role::Import(ImportForm::Namespace),
        "import.module" => Role::Import(ImportForm::Module(name())),
        "import.open" => Role::Import(ImportForm::OpenModule(name())),
        "alias" => Role::Import(ImportForm::Alias),
        "reexport" => Role::Import(ImportForm::Reexport),
        "binding.member" => Role::Import(ImportForm::MemberBinding),
        "include" => Role::Import(ImportForm::Path),
        "include.relative" => Role::Import(ImportForm::RelativePath),
        "binding" => Role::Import(ImportForm::Binding),
        "binding.default" => Role::Import(ImportForm::DefaultBinding),
        _ => return None,
    })
}
