//! A file's definitions and references in full.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Flaw, Name, Reference, Relation, Role};

/// A file's definitions as a tree. Each holds its members, and the references that it encloses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    /// Top-level symbols in source order.
    pub symbols: Vec<Symbol>,
    /// References outside any symbol.
    pub references: Vec<Reference>,
    /// The parts of the file that were not read in full, the gravest first.
    pub losses: Vec<Loss>,
}

/// A run of lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LineRange {
    /// The first, from 1.
    pub line: u32,
    /// The last.
    pub end_line: u32,
}

/// A part of a file that was not read in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loss {
    /// Why.
    pub flaw: Flaw,
    /// Where.
    pub lines: LineRange,
}

/// A definition. Overloads are one symbol.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Symbol {
    /// Its name. A top-level method whose type is declared elsewhere is `Type.method`. A route is its verb and
    /// path, as in `POST /documents/:id`, in which a dot parts nothing.
    pub name: Name,
    /// What it is.
    pub kind: SymbolKind,
    /// What follows the name, for display only: `(token: string) → boolean`, `(Base)` or `: number`. Never a value.
    pub signature: String,
    /// The first sentence of its doc comment.
    pub doc: String,
    /// The line of its name, from 1.
    pub line: u32,
    /// Its last line, or that of the overloads that directly follow it.
    pub end_line: u32,
    /// Where else the file declares it: overloads that stand apart, prototypes, and parts of a reopened type.
    pub other_ranges: Vec<LineRange>,
    /// The namespaces that declare a top-level symbol. Empty if that is just the file's package.
    pub namespaces: Vec<Name>,
    /// Whether other files are meant to use it.
    pub exported: bool,
    /// Whether it is the module's default export.
    pub is_default: bool,
    /// Whether it only announces something that another file defines.
    pub is_prototype: bool,
    /// The dotted name that it merely renames, as in `const retry = internal.retry`.
    pub alias_of: Option<Name>,
    /// Its methods, fields and variants.
    pub members: Vec<Symbol>,
    /// Every reference in it. Those in members are theirs. They are encoded with the whole [`Outline`].
    #[serde(skip)]
    pub references: Vec<Reference>,
}

impl Outline {
    /// Every symbol with its parent, parents first.
    pub fn definitions(&self) -> impl Iterator<Item = (Option<&Symbol>, &Symbol)> {
        let mut pending: Vec<_> = self.symbols.iter().rev().map(|symbol| (None, symbol)).collect();
        std::iter::from_fn(move || {
            let (parent, symbol) = pending.pop()?;
            pending.extend(symbol.members.iter().rev().map(|member| (Some(symbol), member)));
            Some((parent, symbol))
        })
    }

    /// Every reference with the symbol that encloses it.
    pub fn all_references(&self) -> impl Iterator<Item = (Option<&Symbol>, &Reference)> {
        let enclosed = (self.definitions())
            .flat_map(|(_, symbol)| symbol.references.iter().map(move |reference| (Some(symbol), reference)));
        self.references.iter().map(|reference| (None, reference)).chain(enclosed)
    }

    /// Visits the symbols in the order of [`Self::definitions`].
    pub fn for_each_symbol(&mut self, mut visit: impl FnMut(&mut Symbol)) {
        let mut pending: Vec<_> = self.symbols.iter_mut().rev().collect();
        while let Some(symbol) = pending.pop() {
            visit(symbol);
            pending.extend(symbol.members.iter_mut().rev());
        }
    }
}

impl Symbol {
    /// Every place where the file declares it, the main one first.
    pub fn ranges(&self) -> impl Iterator<Item = LineRange> {
        let main = LineRange { line: self.line, end_line: self.end_line };
        std::iter::once(main).chain(self.other_ranges.iter().copied())
    }

    /// Whether `line` lies in any of its declarations.
    pub fn covers(&self, line: u32) -> bool {
        self.ranges().any(|range| (range.line..=range.end_line).contains(&line))
    }

    /// The types that it extends, implements or embeds, without their type arguments.
    pub fn bases(&self) -> impl Iterator<Item = &str> {
        self.related(Relation::Base)
    }

    /// The distinct errors that it raises itself, sorted.
    pub fn raises(&self) -> Vec<&str> {
        let mut raised: Vec<_> = self.related(Relation::Raised).collect();
        raised.sort_unstable();
        raised.dedup();
        raised
    }

    /// Each distinct callee in the order of first calls, less the errors that it raises.
    pub fn callees(&self) -> impl Iterator<Item = &str> {
        let mut seen: FxHashSet<_> = self.related(Relation::Raised).collect();
        let calls = self.references.iter().filter(|reference| reference.role == Role::Call);
        calls.map(|call| call.name.as_str()).filter(move |name| seen.insert(name))
    }

    fn related(&self, relation: Relation) -> impl Iterator<Item = &str> {
        self.references.iter().filter(move |it| it.relation == relation).map(|it| it.name.as_str())
    }
}

/// What a symbol is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names are the languages' own terms")]
pub enum SymbolKind {
    Class,
    Struct,
    Interface,
    Trait,
    Enum,
    Type,
    Module,
    #[default]
    Function,
    Method,
    Macro,
    Route,
    Constant,
    Variable,
    Field,
}

impl SymbolKind {
    /// Every kind.
    pub const ALL: [Self; 14] = [
        Self::Class,
        Self::Struct,
        Self::Interface,
        Self::Trait,
        Self::Enum,
        Self::Type,
        Self::Module,
        Self::Function,
        Self::Method,
        Self::Macro,
        Self::Route,
        Self::Constant,
        Self::Variable,
        Self::Field,
    ];

    /// The prefix that maps put before a name.
    pub fn label(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Interface => "interface",
            Self::Trait => "trait",
            Self::Enum => "enum",
            Self::Type => "type",
            Self::Module => "module",
            Self::Function => "function",
            Self::Method => "method",
            Self::Macro => "macro",
            Self::Route => "route",
            Self::Constant => "const",
            Self::Variable => "var",
            Self::Field => "field",
        }
    }

    /// What it is called inside a type.
    pub fn as_member(self) -> Self {
        match self {
            Self::Function => Self::Method,
            Self::Variable => Self::Field,
            kind => kind,
        }
    }

    /// Whether it declares a type or a namespace.
    pub fn is_type(self) -> bool {
        self <= Self::Module
    }

    /// Whether it holds data rather than behaviour.
    pub fn is_value(self) -> bool {
        self >= Self::Constant
    }
}
