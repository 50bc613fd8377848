//! Reads Rust: items from the parsed skeleton, everything else from the tokens.

mod attributes;
mod calls;
mod cuts;
mod imports;

use std::{ops::Range, sync::LazyLock};

use rustc_hash::FxHashSet;
use tree_sitter::Node;

use self::cuts::Macros;
use super::{
    Parsed,
    assemble::{
        signature,
        symbols::{self, BY_NAME_BUT_FIELDS},
    },
    syntax::{
        skeleton::{Field, Grammar, Skeleton, children},
        usage,
    },
};
use crate::{
    lexer::{self, Tokens, WORD},
    model::{FileFacts, Flaw, Language, Name, Outline, Symbol, SymbolKind},
};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Item(SymbolKind),
    Variant,
    Impl,
    Foreign,
    Invocation,
    Error,
    Other,
}

static GRAMMAR: LazyLock<Grammar<Kind>> = LazyLock::new(|| {
    Grammar::new(tree_sitter_rust::LANGUAGE.into(), |name| match name {
        "function_item" | "function_signature_item" => Kind::Item(SymbolKind::Function),
        "struct_item" | "union_item" => Kind::Item(SymbolKind::Struct),
        "enum_item" => Kind::Item(SymbolKind::Enum),
        "trait_item" => Kind::Item(SymbolKind::Trait),
        "type_item" | "associated_type" => Kind::Item(SymbolKind::Type),
        "mod_item" => Kind::Item(SymbolKind::Module),
        "macro_definition" => Kind::Item(SymbolKind::Macro),
        "const_item" => Kind::Item(SymbolKind::Constant),
        "static_item" => Kind::Item(SymbolKind::Variable),
        "field_declaration" => Kind::Item(SymbolKind::Field),
        "enum_variant" => Kind::Variant,
        "impl_item" => Kind::Impl,
        "foreign_mod_item" => Kind::Foreign,
        "macro_invocation" | "expression_statement" => Kind::Invocation,
        "ERROR" => Kind::Error,
        _ => Kind::Other,
    })
});

pub(super) fn read(path: &str, source: &str) -> Parsed {
    let tokens = lexer::scan(Language::Rust, path, source);
    let skeleton = cuts::of(&tokens, Macros::Opened).parse(&GRAMMAR);
    // A macro may take any syntax, so what does not parse inside one is no fault.
    let mut losses = match skeleton.flaw {
        Some(Flaw::SyntaxError) if !tokens.is_broken && skeleton.contains(cuts::MACRO_MODULE) => {
            cuts::of(&tokens, Macros::Emptied).parse(&GRAMMAR).syntax_losses()
        }
        _ => skeleton.syntax_losses(),
    };
    let reader = Reader { tokens: &tokens, skeleton: &skeleton };
    let mut scope = Scope::default();
    skeleton.roots().for_each(|root| reader.items(root, &mut scope, 0));
    let Symbol { members: mut symbols, references, .. } = scope.finish();
    symbols::merge_all(&mut symbols, &BY_NAME_BUT_FIELDS);

    let imports = usage::complete_imports(&tokens, imports::read(&tokens));
    // `pub(crate) use name;` is how a macro gets a path.
    let shared: FxHashSet<_> =
        imports.iter().filter(|it| it.is_reexport).map(|it| it.source.clone()).collect();
    symbols.iter_mut().for_each(|symbol| symbol.exported |= shared.contains(&symbol.name));
    let facts = FileFacts {
        doc: attributes::inner_doc(&tokens, 0),
        is_entry_point: symbols.iter().any(|it| it.name == "main" && it.kind == SymbolKind::Function),
        imports,
        ..FileFacts::default()
    };
    losses.extend(skeleton.depth_losses());
    Parsed { facts, outline: Outline { symbols, references, losses }, comments: tokens.comments }
}

/// A module, type or `impl` block as it is being read.
#[derive(Default)]
struct Scope {
    /// Gathers the members, and the references outside them.
    owner: Symbol,
    /// The items of `impl` blocks with their types' names.
    implemented: Vec<(Name, Symbol)>,
    /// The same for `impl Trait` blocks.
    from_traits: Vec<(Name, Symbol)>,
    /// Whether its functions are methods.
    is_type: bool,
    /// Whether its members are public without saying so, as a trait's are.
    is_open: bool,
}

impl Scope {
    fn finish(mut self) -> Symbol {
        let names: FxHashSet<_> = self.owner.members.iter().map(|symbol| &symbol.name).collect();
        // A trait's methods on a type from elsewhere add nothing to what this file offers.
        self.from_traits.iter_mut().for_each(|(owner, method)| method.exported &= names.contains(owner));
        self.implemented.append(&mut self.from_traits);
        symbols::attach_all(&mut self.owner.members, self.implemented, &BY_NAME_BUT_FIELDS);
        self.owner
    }
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    skeleton: &'a Skeleton<'a, Kind>,
}

impl Reader<'_> {
    fn items(&self, node: Node, scope: &mut Scope, depth: usize) {
        if !self.skeleton.may_descend(node, depth) {
            return;
        }
        for child in children(node) {
            let kind = self.skeleton.kind(child);
            let is_macro = self.skeleton.text(child).starts_with(cuts::MACRO_MODULE);
            match kind {
                Kind::Error => self.items(child, scope, depth + 1),
                Kind::Foreign => self.body(child, scope, depth),
                Kind::Item(SymbolKind::Module) if is_macro => self.body(child, scope, depth),
                Kind::Item(kind) => {
                    let item = self.item(child, kind, scope, depth);
                    scope.owner.members.extend(item);
                }
                Kind::Variant => scope.owner.members.extend(self.variant(child)),
                Kind::Impl => self.implementation(child, scope, depth),
                Kind::Invocation => calls::record(self.tokens, self.skeleton.span(child), &mut scope.owner),
                Kind::Other => {}
            }
        }
    }

    fn body(&self, node: Node, scope: &mut Scope, depth: usize) {
        if let Some(body) = self.skeleton.field(node, Field::Body) {
            self.items(body, scope, depth + 1);
        }
    }

    fn item(&self, node: Node, kind: SymbolKind, scope: &Scope, depth: usize) -> Option<Symbol> {
        let span = self.skeleton.span(node);
        let spell = |field| self.skeleton.spell(node, field);
        let part = |field| self.skeleton.field(node, field).map(|child| self.skeleton.span(child));
        let has = |attribute| attributes::has(self.tokens, span.start, attribute);
        let mut symbol = self.symbol(kind, node, &span)?;
        let is_public =
            self.tokens.text(span.start) == "pub" || kind == SymbolKind::Macro && has("macro_export");
        symbol.exported = (scope.is_open || is_public) && !has("cfg(test)");
        symbol.signature = spell(Field::TypeParameters);
        match kind {
            SymbolKind::Function => {
                symbol.kind = if scope.is_type { SymbolKind::Method } else { kind };
                symbol.signature = signature::of_function(
                    &symbol.signature,
                    &spell(Field::Parameters),
                    &spell(Field::ReturnType),
                );
                calls::record(self.tokens, part(Field::Body).unwrap_or_default(), &mut symbol);
            }
            SymbolKind::Macro => calls::record(self.tokens, span.start + 3..span.end, &mut symbol),
            SymbolKind::Type | SymbolKind::Constant | SymbolKind::Variable | SymbolKind::Field => {
                symbol.signature += &signature::of_value(&spell(Field::Type));
                let value = part(if kind == SymbolKind::Type { Field::Type } else { Field::Value })
                    .unwrap_or_default();
                symbol.alias_of = self.tokens.plain_name(value.clone());
                calls::record(self.tokens, value, &mut symbol);
            }
            _ => return self.container(node, symbol, depth),
        }
        (symbol.name != "_").then_some(symbol)
    }

    /// Completes a struct, enum, trait or inline module. `mod name;` is an import rather than a symbol.
    fn container(&self, node: Node, mut symbol: Symbol, depth: usize) -> Option<Symbol> {
        let kind = symbol.kind;
        let Some(body) = self.skeleton.field(node, Field::Body).map(|body| self.skeleton.span(body)) else {
            return (kind != SymbolKind::Module).then_some(symbol);
        };
        if self.tokens.kind(body.start) == b'(' {
            symbol.signature += &self.tokens.spell(body);
            return Some(symbol);
        }
        symbol.signature += &self.skeleton.spell(node, Field::Bounds);
        let supertraits = self.skeleton.field(node, Field::Bounds).into_iter().flat_map(children);
        symbol.references.extend(supertraits.filter_map(|it| self.tokens.base(self.skeleton.span(it).start)));
        if symbol.doc.is_empty() {
            symbol.doc = attributes::inner_doc(self.tokens, body.start + 1);
        }
        let is_open = matches!(kind, SymbolKind::Trait | SymbolKind::Enum);
        let mut scope =
            Scope { owner: symbol, is_type: kind != SymbolKind::Module, is_open, ..Scope::default() };
        self.body(node, &mut scope, depth);
        Some(scope.finish())
    }

    fn variant(&self, node: Node) -> Option<Symbol> {
        let symbol = self.symbol(SymbolKind::Field, node, &self.skeleton.span(node))?;
        Some(Symbol { exported: true, signature: self.skeleton.spell(node, Field::Body), ..symbol })
    }

    fn implementation(&self, node: Node, scope: &mut Scope, depth: usize) {
        let implemented = self.skeleton.field(node, Field::Trait);
        let name_of = |node: Node| self.type_name(self.skeleton.span(node));
        let own_name = self.skeleton.field(node, Field::Type).and_then(name_of);
        // `impl Trait for (A, B)` has no type to name, so its items go by the trait's.
        let Some(owner) = own_name.or_else(|| name_of(implemented?)) else { return };
        let mut inner = Scope { is_type: true, is_open: implemented.is_some(), ..Scope::default() };
        self.body(node, &mut inner, depth);
        let is_test = attributes::has(self.tokens, self.skeleton.span(node).start, "cfg(test)");
        // A trait's associated types and constants are its detail, not the type's.
        let is_kept = |member: &Symbol| implemented.is_none() || member.kind == SymbolKind::Method;
        for mut member in inner.owner.members.into_iter().filter(is_kept) {
            member.exported &= !is_test;
            let list = if implemented.is_some() { &mut scope.from_traits } else { &mut scope.implemented };
            list.push((owner.clone(), member));
        }
        scope.owner.references.append(&mut inner.owner.references);
    }

    /// The `Name` of `&mut path::Name<T>`.
    fn type_name(&self, span: Range<usize>) -> Option<Name> {
        let head = self.tokens.outermost(span).take_while(|&at| !matches!(self.tokens.kind(at), b'<' | b'+'));
        let words = head.filter(|&at| self.tokens.kind(at) == WORD).map(|at| self.tokens.text(at));
        words.filter(|word| !matches!(*word, "mut" | "const" | "dyn")).last().map(Name::from)
    }

    fn symbol(&self, kind: SymbolKind, node: Node, span: &Range<usize>) -> Option<Symbol> {
        let symbol = self.skeleton.symbol(kind, self.skeleton.field(node, Field::Name)?, span);
        Some(Symbol { doc: attributes::doc(self.tokens, span.start), ..symbol })
    }
}
