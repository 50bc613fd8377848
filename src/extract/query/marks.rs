//! What a query says of a file: stretches of text, each with a role.

use std::ops::Range;

use tree_sitter::Node;

use crate::model::{Name, SymbolKind};

/// A stretch of text that the query, or a reader of tokens, has something to say about.
pub(super) struct Mark<'t> {
    pub range: Range<usize>,
    pub role: Role<'t>,
}

/// A part of a signature.
#[derive(Clone, Copy)]
pub(super) enum Piece<'t> {
    /// A node, and the text that it was parsed from.
    Node(Node<'t>, &'t str),
    /// Text that holds no value.
    Plain(&'t str),
}

/// What a mark says. Except for declarations, it is about the innermost declaration around it.
pub(super) enum Role<'t> {
    /// One of the captures that `captures::shape` lists, with `@name` or C's `@declarator`.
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
    Parameters(Piece<'t>),
    /// `@parameter`, where the grammar has no node for the list.
    Parameter(Piece<'t>),
    /// `@returns`: a return type, or a value's type.
    Returns(Piece<'t>),
    /// `@annotation`: the type of the whole, even of a function.
    Annotation(Piece<'t>),
    /// `@base`: a supertype.
    Base(Piece<'t>),
    /// `@receiver`: the type that a function or property extends.
    Receiver,
    /// The same, where the text does not spell it.
    Owner(Name),
    /// `@call`: ends where the callee's name does.
    Call,
    /// The name of a method that is called on this receiver, which is empty unless it is a plain name.
    CallOn(Name),
    /// `@inert`: what looks like a call in it is none.
    Inert,
    /// `@raise`: starts with the error's type.
    Raise,
    /// `@use`: a name, which counts if it is capitalised.
    Use,
    /// `@use.any`: a name that counts however it is spelt.
    AnyUse,
    /// A name that counts, and that the text may spell otherwise.
    Named(Name),
    /// `@member`: a dotted name, which counts if it starts with what an import binds.
    Member,
    /// `@comment`.
    Comment,
    /// `@doc`: a string that documents the next declaration.
    Doc,
    /// `@doc.inner`: a string or a comment that documents the declaration around it.
    InnerDoc,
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

impl Declaration {
    /// One that no pattern found.
    pub fn new(shape: Shape, name: Range<usize>, signature: Option<String>) -> Self {
        Self { shape, name, signature, is_prototype: false, pattern: 0 }
    }

    /// Its mark, if it spans `range`.
    pub fn over<'t>(self, range: Range<usize>) -> Mark<'t> {
        Mark { range, role: Role::Declaration(Box::new(self)) }
    }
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
    /// A bare path, as a reader of tokens finds it.
    Header,
    /// `@import.module`: a statement that names a module, with the range of its `@name`.
    Module(Range<usize>),
    /// `@import.open`: the same, and all of the module's names come into scope.
    OpenModule(Range<usize>),
    /// `@alias`: the local name of what the latest import took last, or else of its module.
    Alias,
    /// `@reexport`: passes on the import around it, or else those that it names.
    Reexport,
    /// `@binding`: what the import around it takes.
    Binding,
    /// `@binding.member`: the one member that an import takes, under the alias ahead of it.
    MemberBinding,
    /// `@binding.default`.
    DefaultBinding,
}
