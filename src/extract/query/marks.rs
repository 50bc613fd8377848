//! What a query says of a file: stretches of text, each with a role.

use std::ops::Range;

use tree_sitter::Node;

use crate::model::SymbolKind;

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
