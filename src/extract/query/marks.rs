//! Runs a language's query and turns its captures into marks: stretches of text with a role.

use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, QueryCursor, QueryCursorOptions, QueryCursorState, StreamingIterator, Tree};

use super::{c, dialect::Dialect};
use crate::model::SymbolKind;

/// Every open pattern is retried at each node below it, so unbounded depth would be quadratic.
const MAX_DEPTH: u32 = 160;
/// tree-sitter reports progress every hundred steps; real code needs far less than one report in 4 bytes.
const BYTES_PER_PROGRESS_CALL: usize = 4;
const MIN_PROGRESS_CALLS: usize = 1000;
const MAX_OPEN_MATCHES: u32 = 512;

/// A stretch of text that the query, or the C scanner, has something to say about.
pub(super) struct Mark<'t> {
    pub range: Range<usize>,
    pub role: Role<'t>,
}

/// What a mark says. Except for declarations, it is about the innermost declaration around it.
pub(super) enum Role<'t> {
    /// One of the captures that [`shape`] lists, with `@name` or C's `@declarator`.
    Declaration(Box<Declaration>),
    /// `@closed`: members are private unless they say otherwise.
    Closed,
    /// `@public` or `@private`, ahead of the name.
    Visibility(bool),
    /// `@public.name` or `@private.name`: the name of a sibling.
    VisibilityOf(bool),
    /// `@section`: a word that sets the visibility of the members after it.
    Section,
    /// `@internal`: private if at the top level.
    Internal,
    /// `@readonly`: makes a variable a constant.
    Readonly,
    /// `@default`: the default export.
    Default,
    /// `@default.name`: the name of the default export.
    DefaultName,
    /// `@parameters`, brackets included.
    Parameters(Node<'t>),
    /// `@parameter`, where the grammar has no node for the list.
    Parameter(Node<'t>),
    /// `@returns`: a return type, or a value's type.
    Returns(Node<'t>),
    /// `@base`: a supertype.
    Base(Node<'t>),
    /// `@receiver`: the type that a function or property extends.
    Receiver,
    /// `@call`: ends where the callee's name does.
    Call,
    /// `@raise`: starts with the error's type.
    Raise,
    /// `@use`: a name, which counts if it is capitalised.
    Use,
    /// `@use.any`: a name that counts however it is spelt.
    AnyUse,
    /// `@comment`.
    Comment,
    /// `@prefix`: stands between a declaration and its doc comment.
    Prefix,
    /// `@entry`: shows that the file starts a program.
    Entry,
    /// `@import`, `@include`, `@binding` and their variants.
    Import(ImportForm),
}

/// Something that has a name, members, or both.
pub(super) struct Declaration {
    pub shape: Shape,
    /// Empty if it has none.
    pub name: Range<usize>,
    /// Given where it cannot be put together from marks.
    pub signature: Option<String>,
    /// Whether it only announces something that is defined elsewhere.
    pub is_prototype: bool,
    /// The earlier pattern wins when two match the same name.
    pub pattern: usize,
}

/// What a declaration opens.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Symbol(SymbolKind),
    /// More members for a type that is declared elsewhere.
    Extension,
    /// Gives the file its package. What it holds is at the top level.
    Namespace,
    /// Only gives what it holds a visibility.
    Group,
    /// Hides the declarations inside it.
    Local,
}

/// How an import is written.
#[derive(Clone)]
pub(super) enum ImportForm {
    /// `@import`: a statement of qualified names, each of which binds its last part.
    Names,
    /// `@import.namespace`: the same, but a name without an alias opens a namespace.
    Namespace,
    /// `@include`: an expression that ends in a path.
    Path,
    /// `@include.relative`: the same, from the file's own folder.
    RelativePath,
    /// The path of a C `#include`, as the C scanner finds it.
    Header,
    /// `@import.module`: a JavaScript import, with the range of its `@name`.
    Module(Range<usize>),
    /// `@binding`: what the import around it takes.
    Binding,
    /// `@binding.default`.
    DefaultBinding,
}

/// The marks of `tree`, in no order, and the bytes where some may be missing.
/// `None` if finding them takes far more steps than its size explains.
pub(super) fn collect<'t>(
    dialect: &Dialect,
    tree: &'t Tree,
    source: &str,
) -> Option<(Vec<Mark<'t>>, Option<Range<usize>>)> {
    let (query, root) = (dialect.query(), tree.root_node());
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
            let role = if let Some(role) = role(capture_name, node, name) {
                role
            } else if let Some(shape) = shape(capture_name) {
                let pattern = found.pattern_index;
                let mut declaration =
                    Declaration { shape, name: name(), signature: None, is_prototype: false, pattern };
                if let Some(declarator) = node_of(declarator_capture) {
                    c::read_declarator(&mut declaration, node, declarator, source);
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
        "constant" => SymbolKind::Constant,
        "variable" => SymbolKind::Variable,
        "extension" => return Some(Shape::Extension),
        "namespace" => return Some(Shape::Namespace),
        "group" => return Some(Shape::Group),
        "local" => return Some(Shape::Local),
        _ => return None,
    }))
}

fn role<'t>(capture: &str, node: Node<'t>, name: impl Fn() -> Range<usize>) -> Option<Role<'t>> {
    Some(match capture {
        "use" => Role::Use,
        "use.any" => Role::AnyUse,
        "call" => Role::Call,
        "comment" => Role::Comment,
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
        "parameters" => Role::Parameters(node),
        "parameter" => Role::Parameter(node),
        "returns" => Role::Returns(node),
        "base" => Role::Base(node),
        "receiver" => Role::Receiver,
        "raise" => Role::Raise,
        "prefix" => Role::Prefix,
        "entry" => Role::Entry,
        "import" => Role::Import(ImportForm::Names),
        "import.namespace" => Role::Import(ImportForm::Namespace),
        "import.module" => Role::Import(ImportForm::Module(name())),
        "include" => Role::Import(ImportForm::Path),
        "include.relative" => Role::Import(ImportForm::RelativePath),
        "binding" => Role::Import(ImportForm::Binding),
        "binding.default" => Role::Import(ImportForm::DefaultBinding),
        _ => return None,
    })
}
