//! What a name can mean, and what a value can be.

use std::rc::Rc;

use super::{
    library::{self, Container, LIST, TUPLE},
    symbols::SymbolId,
};
use crate::model::{FileId, Name};

/// One token of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    /// The file.
    pub file: FileId,
    /// The token's position in it.
    pub token: usize,
}

/// Where a name is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Declaration {
    /// In an outline.
    Symbol(SymbolId),
    /// Where no outline reaches: inside a function or a value.
    Local(Site),
}

/// The arguments of a generic type.
pub type Arguments = Rc<[Type]>;

/// What a word stands for.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// One of these, each with the arguments of the type that it was reached through.
    Declared(Vec<(Declaration, Arguments)>),
    Module(Vec<FileId>),
    /// Something from outside the project.
    Foreign,
    /// A member that its type, all of which is the project's, does not have.
    Absent,
    /// A member of something that a library gave, or had a part in.
    Doubtful,
    Unknown,
}

/// What is known of a value. A type and its instances are not told apart.
#[derive(Clone, Debug)]
pub enum Type {
    Declared(Declaration, Arguments),
    /// What these braces list.
    Shape(Site, Arguments),
    /// The function whose parameters this token opens.
    Function(Site, Arguments),
    /// The type parameter that this token declares.
    Parameter(Site),
    Module(Vec<FileId>),
    /// A union, or an intersection.
    Either(Rc<[Type]>),
    Library(Name, Arguments),
    /// Whatever a library gave.
    Opaque,
    Unknown,
}

impl Site {
    pub(super) fn at(self, token: usize) -> Self {
        Self { token, ..self }
    }
}

impl Declaration {
    /// The file that it is in.
    pub fn file(self) -> FileId {
        match self {
            Self::Symbol(SymbolId { file, .. }) | Self::Local(Site { file, .. }) => file,
        }
    }

    /// The symbol that it is, unless it is local.
    pub fn symbol(self) -> Option<SymbolId> {
        match self {
            Self::Symbol(id) => Some(id),
            Self::Local(_) => None,
        }
    }
}

impl Meaning {
    pub fn of(declaration: Declaration) -> Self {
        Self::Declared(vec![(declaration, Arguments::default())])
    }

    /// That of `symbols`, if there are any.
    pub fn among(symbols: impl IntoIterator<Item = SymbolId>, arguments: &Arguments) -> Option<Self> {
        let found: Vec<_> =
            symbols.into_iter().map(|id| (Declaration::Symbol(id), arguments.clone())).collect();
        (!found.is_empty()).then_some(Self::Declared(found))
    }

    pub fn is_found(&self) -> bool {
        matches!(self, Self::Declared(_) | Self::Module(_))
    }

    pub fn declarations(&self) -> impl Iterator<Item = Declaration> {
        let found = if let Self::Declared(found) = self { &found[..] } else { &[] };
        found.iter().map(|&(declaration, _)| declaration)
    }

    pub fn symbols(&self) -> impl Iterator<Item = SymbolId> {
        self.declarations().filter_map(Declaration::symbol)
    }
}

impl Type {
    pub fn library(name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Library(name.into(), arguments.into_iter().collect())
    }

    pub fn list(element: Self) -> Self {
        Self::library(LIST, [element])
    }

    /// Any one of `types`.
    pub fn either(types: impl IntoIterator<Item = Self>) -> Self {
        const MAX_MEMBERS: usize = 48;
        let is_empty =
            |it: &Self| matches!(it, Self::Library(name, _) if library::EMPTY.contains(&name.as_str()));
        let mut types: Vec<_> = types.into_iter().filter(|it| !is_empty(it)).take(MAX_MEMBERS).collect();
        if types.len() > 1 { Self::Either(types.into()) } else { types.pop().unwrap_or(Self::Unknown) }
    }

    /// Any one of those `types` that are known. With none, the first.
    pub fn known_of(types: impl IntoIterator<Item = Self>) -> Self {
        let (known, rest): (Vec<_>, Vec<_>) = types.into_iter().partition(Self::is_known);
        Self::either(if known.is_empty() { rest.into_iter().take(1).collect() } else { known })
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown | Self::Opaque)
    }

    /// Itself if it is known, or else `other`.
    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_known() {
            return self;
        }
        Some(other()).filter(|other| !matches!(other, Self::Unknown)).unwrap_or(self)
    }

    /// What sort of container it is, and its arguments.
    pub fn container(&self) -> Option<(Container, &[Self])> {
        let Self::Library(name, arguments) = self else { return None };
        Some((library::container(name), arguments))
    }

    /// What it holds if it is a wrapper, or else itself.
    pub fn unwrapped(self) -> Self {
        match self.container() {
            Some((Container::Wrapper, arguments)) => arguments.first().cloned().unwrap_or(Self::Opaque),
            _ => self,
        }
    }

    pub fn tuple(places: impl IntoIterator<Item = Self>) -> Self {
        Self::library(TUPLE, places)
    }
}
