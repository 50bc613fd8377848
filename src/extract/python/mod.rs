//! Reads Python: definitions from the parsed skeleton, everything else from the tokens.

mod cuts;
mod module;

use std::{ops::Range, sync::LazyLock};

use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::{
    Parsed,
    assemble::{
        signature,
        symbols::{self, BY_NAME},
    },
    syntax::{
        skeleton::{Field, Grammar, Skeleton, children},
        usage::{self, Usage},
    },
};
use crate::{
    lexer::{self, STRING, Tokens, WORD},
    model::{FileFacts, Language, Outline, Role, Symbol, SymbolKind},
    text,
};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Function,
    Class,
    Decorated,
    Statement,
    Assignment,
    TypeAlias,
    Identifier,
    Targets,
    /// Holds statements of the enclosing scope.
    Compound,
    Other,
}

static GRAMMAR: LazyLock<Grammar<Kind>> = LazyLock::new(|| {
    Grammar::new(tree_sitter_python::LANGUAGE.into(), |name| match name {
        "function_definition" => Kind::Function,
        "class_definition" => Kind::Class,
        "decorated_definition" => Kind::Decorated,
        "expression_statement" => Kind::Statement,
        "assignment" => Kind::Assignment,
        "type_alias_statement" => Kind::TypeAlias,
        "identifier" => Kind::Identifier,
        "pattern_list" | "tuple_pattern" | "list_pattern" | "list_splat_pattern" => Kind::Targets,
        "ERROR" | "block" | "if_statement" | "elif_clause" | "else_clause" | "try_statement"
        | "except_clause" | "finally_clause" | "with_statement" | "for_statement" | "while_statement"
        | "match_statement" | "case_clause" => Kind::Compound,
        _ => Kind::Other,
    })
});

pub(super) fn read(path: &str, source: &str) -> Parsed {
    let tokens = lexer::scan(Language::Python, path, source);
    let skeleton = cuts::of(&tokens).parse(&GRAMMAR);
    let exports = module::Exports::read(&tokens);
    let imports = usage::complete_imports(&tokens, module::imports(&tokens, path, &exports));

    let imported = imports.iter().flat_map(|import| &import.names).map(|name| name.local());
    let defined = tokens.all().filter(|&at| tokens.kind(at + 2) == b'(' && tokens.text(at) == "def");
    let shadowed = imported.chain(defined.map(|at| tokens.text(at + 1))).filter(|name| is_builtin(name));
    let reader = Reader { tokens: &tokens, skeleton: &skeleton, shadowed: shadowed.collect() };
    let mut module = Symbol { kind: SymbolKind::Module, ..Symbol::default() };
    skeleton.roots().for_each(|root| reader.statements(root, &mut module, 0));
    let mut symbols = module.members;
    symbols.retain(|symbol| symbol.name != "__all__");
    symbols.iter_mut().for_each(|symbol| symbol.exported = exports.includes(&symbol.name));
    symbols::merge_all(&mut symbols, &BY_NAME);

    let facts = FileFacts {
        doc: module::doc(&tokens),
        is_entry_point: text::path::name(path) == "__main__.py"
            || tokens.outermost(tokens.all()).any(|at| is_main_guard(&tokens, at)),
        imports,
        ..FileFacts::default()
    };
    let losses = [skeleton.syntax_losses(), skeleton.depth_losses()].concat();
    let outline = Outline { symbols, references: module.references, losses };
    Parsed { facts, outline, comments: module::comments(&tokens) }
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    skeleton: &'a Skeleton<'a, Kind>,
    /// Built-in names to which this file gives a meaning of its own.
    shadowed: FxHashSet<&'a str>,
}

impl Reader<'_> {
    /// Reads the statements in `node` into `owner`, a module or a class.
    fn statements(&self, node: Node, owner: &mut Symbol, depth: usize) {
        for child in children(node) {
            match self.skeleton.kind(child) {
                Kind::Function | Kind::Class => self.definition(child, child, owner, depth),
                Kind::Decorated => {
                    let inner = self.skeleton.field(child, Field::Definition);
                    self.definition(inner.unwrap_or(child), child, owner, depth);
                }
                Kind::Statement => self.statements(child, owner, depth),
                Kind::Assignment => self.assignment(child, owner),
                Kind::TypeAlias => {
                    let left = self.skeleton.field(child, Field::Left);
                    let name = std::iter::successors(left, |node| node.named_child(0)).last();
                    let symbol = |name| self.symbol(SymbolKind::Type, name, &self.skeleton.span(child));
                    owner.members.extend(name.map(symbol));
                }
                // What a script binds under its `__main__` guard cannot be imported.
                Kind::Compound
                    if self.skeleton.may_descend(child, depth)
                        && !is_main_guard(self.tokens, self.skeleton.span(child).start) =>
                {
                    self.statements(child, owner, depth + 1);
                }
                _ => self.record(self.skeleton.span(child), owner),
            }
        }
    }

    /// Reads a function or a class. `whole` is `node` with its decorators.
    fn definition(&self, node: Node, whole: Node, owner: &mut Symbol, depth: usize) {
        let Some(name) = self.skeleton.field(node, Field::Name) else { return };
        let span = self.skeleton.span(whole);
        let kind = match (self.skeleton.kind(node), owner.kind) {
            (Kind::Class, _) => SymbolKind::Class,
            (_, SymbolKind::Class) => SymbolKind::Method,
            _ => SymbolKind::Function,
        };
        let mut symbol = self.symbol(kind, name, &span);
        let header = self.skeleton.span(name).end..span.end;
        let colon = self.tokens.outermost(header).find(|&at| self.tokens.kind(at) == b':');
        let body_start = colon.map_or(span.end, |colon| colon + 1);
        symbol.doc = docstring(self.tokens, body_start).unwrap_or_else(|| self.tokens.doc_above(span.start));
        let generics = self.skeleton.field(node, Field::TypeParameters).map(|parameters| {
            let names = children(parameters).map(|it| self.without_value(self.skeleton.span(it)));
            format!("[{}]", names.collect::<Vec<_>>().join(", "))
        });
        let generics = generics.unwrap_or_default();
        if kind == SymbolKind::Class {
            self.read_bases(node, &generics, &mut symbol);
            self.record(span.start..body_start, &mut symbol);
            if let Some(body) =
                self.skeleton.field(node, Field::Body).filter(|&body| self.skeleton.may_descend(body, depth))
            {
                self.statements(body, &mut symbol, depth + 1);
            }
        } else {
            let result = self.skeleton.spell(node, Field::ReturnType);
            symbol.signature = signature::of_function(&generics, &self.parameters(node, kind), &result);
            self.record(span, &mut symbol);
        }
        owner.members.push(symbol);
    }

    fn parameters(&self, function: Node, kind: SymbolKind) -> String {
        let nodes = self.skeleton.field(function, Field::Parameters).into_iter().flat_map(children);
        let mut parameters: Vec<_> = nodes.map(|node| self.without_value(self.skeleton.span(node))).collect();
        parameters.retain(|parameter| !parameter.is_empty());
        let has_receiver =
            kind == SymbolKind::Method && parameters.first().is_some_and(|it| it == "self" || it == "cls");
        signature::list(&parameters[usize::from(has_receiver)..])
    }

    fn read_bases(&self, class: Node, generics: &str, symbol: &mut Symbol) {
        let nodes = self.skeleton.field(class, Field::Superclasses).into_iter().flat_map(children);
        let mut shown = Vec::new();
        for span in nodes.map(|node| self.skeleton.span(node)) {
            let is_option = self.tokens.kind(span.start + 1) == b'=';
            symbol.references.extend(self.tokens.base(span.start).filter(|_| !is_option));
            if !is_option || self.tokens.text(span.start) == "metaclass" {
                shown.push(self.tokens.spell(span));
            }
        }
        symbol.signature = signature::of_type(generics, &shown);
    }

    /// The spelling of a parameter up to its default.
    fn without_value(&self, span: Range<usize>) -> String {
        let equals = self.tokens.outermost(span.clone()).find(|&at| self.tokens.kind(at) == b'=');
        self.tokens.spell(span.start..equals.unwrap_or(span.end))
    }

    fn assignment(&self, node: Node, owner: &mut Symbol) {
        let span = self.skeleton.span(node);
        let is_assignment = |node: &Node| self.skeleton.kind(*node) == Kind::Assignment;
        let next = |&node: &_| self.skeleton.field(node, Field::Right).filter(is_assignment);
        let mut names = Vec::new();
        let mut last = node;
        for link in std::iter::successors(Some(node), next) {
            last = link;
            let Some(left) = self.skeleton.field(link, Field::Left) else { continue };
            super::syntax::walk(left, |target| {
                let kind = self.skeleton.kind(target);
                names.extend((kind == Kind::Identifier).then_some(target));
                kind == Kind::Targets
            });
        }
        let value = self.skeleton.field(last, Field::Right).map(|value| self.skeleton.span(value));
        let annotation = without_sole_literal(self.skeleton.spell(node, Field::Type));
        let doc = docstring(self.tokens, span.end).unwrap_or_else(|| self.attribute_comment(span.start));
        let first = owner.members.len();
        for name in names {
            let mut symbol = self.symbol(SymbolKind::Variable, name, &span);
            let is_new_type = value
                .as_ref()
                .is_some_and(|value| self.tokens.text_before(self.tokens.name_end(value.start)) == "NewType");
            if owner.kind == SymbolKind::Class {
                symbol.kind = SymbolKind::Field;
            } else if is_new_type || annotation.ends_with("TypeAlias") {
                symbol.kind = SymbolKind::Type;
            } else if annotation.contains("Final") || !symbol.name.contains(char::is_lowercase) {
                symbol.kind = SymbolKind::Constant;
            }
            if symbol.kind != SymbolKind::Type {
                symbol.signature = signature::of_value(&annotation);
            }
            symbol.doc.clone_from(&doc);
            symbol.alias_of = value.clone().and_then(|value| self.tokens.plain_name(value));
            owner.members.push(symbol);
        }
        match owner.members.get_mut(first) {
            Some(symbol) => self.record(span, symbol),
            None => self.record(span, owner),
        }
    }

    /// Sphinx's `#:` comment above an assignment. Other comments there tend to be about the value.
    fn attribute_comment(&self, at: usize) -> String {
        let comment = self.tokens.comment_above(at).filter(|comment| comment.starts_with("#:"));
        comment.map(|comment| text::first_sentence(&comment.replace("#:", "#"))).unwrap_or_default()
    }

    fn symbol(&self, kind: SymbolKind, name: Node, span: &Range<usize>) -> Symbol {
        let symbol = self.skeleton.symbol(kind, name, span);
        let is_special = symbol.name.starts_with("__") && symbol.name.ends_with("__") && !kind.is_value();
        Symbol { exported: is_special || !symbol.name.starts_with('_'), ..symbol }
    }

    /// Adds the calls and raises in `span` to `symbol`.
    fn record(&self, span: Range<usize>, symbol: &mut Symbol) {
        let tokens = self.tokens;
        usage::record(tokens, span, symbol, |name| {
            let is_called = tokens.kind(name.end) == b'(';
            let is_bare = name.len() == 1 && tokens.starts_name(name.start);
            let last = tokens.text(name.end - 1);
            if tokens.starts_line(name.start) {
                let is_case = last == "match" || last == "case";
                if is_bare && is_case && tokens.kind(tokens.after(name.end)) == b':' {
                    return Usage::Mention;
                }
            } else {
                match (tokens.kind_before(name.start), tokens.text_before(name.start)) {
                    (WORD, "def" | "class" | "case") => return Usage::Mention,
                    (WORD, "raise") if usage::is_capitalised(last.trim_start_matches('_')) => {
                        return Usage::Raise(name, if is_called { Role::Call } else { Role::Type });
                    }
                    // A decorator is a call, with or without arguments.
                    (b'@', _) if tokens.starts_line(name.start - 1) && !is_builtin(last) => {
                        return Usage::Call;
                    }
                    _ => {}
                }
            }
            let is_noise =
                || is_bare && (is_keyword(last) || is_builtin(last) && !self.shadowed.contains(last));
            if is_called && !is_noise() { Usage::Call } else { Usage::Mention }
        });
    }
}

/// The first sentence of the string that makes up the statement at `at`.
fn docstring(tokens: &Tokens, at: usize) -> Option<String> {
    (tokens.kind(at) == STRING && tokens.starts_line(at + 1))
        .then(|| text::first_sentence(tokens.unquoted(at)))
}

fn is_main_guard(tokens: &Tokens, at: usize) -> bool {
    let compares = |name, value| tokens.text(name) == "__name__" && tokens.unquoted(value) == "__main__";
    tokens.starts_line(at)
        && tokens.text(at) == "if"
        && tokens.text(at + 2) == "=="
        && (compares(at + 1, at + 3) || compares(at + 3, at + 1))
}

/// The keywords that a bracket can follow.
#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(word,
        "and" | "as" | "assert" | "await" | "del" | "elif" | "else" | "except" | "for" | "from" | "if" | "import"
        | "in" | "is" | "lambda" | "not" | "or" | "raise" | "return" | "while" | "with" | "yield")
}

/// Built-ins whose use says nothing about what a function does.
#[rustfmt::skip]
fn is_builtin(word: &str) -> bool {
    matches!(word,
        "abs" | "all" | "any" | "bool" | "bytes" | "callable" | "chr" | "classmethod" | "dict" | "divmod" | "enumerate"
        | "filter" | "float" | "frozenset" | "getattr" | "hasattr" | "hash" | "id" | "int" | "isinstance"
        | "issubclass" | "iter" | "len" | "list" | "map" | "max" | "min" | "next" | "object" | "ord" | "overload"
        | "property" | "range" | "repr" | "reversed" | "round" | "set" | "setattr" | "setter" | "sorted"
        | "staticmethod" | "str" | "sum" | "super" | "tuple" | "type" | "zip")
}

/// Hides the value in `Literal[value]`, since a type with one choice gives the variable's value away.
fn without_sole_literal(annotation: String) -> String {
    let Some((before, rest)) = annotation.split_once("Literal[") else { return annotation };
    match rest.find(']').filter(|&end| !rest[..end].contains(", ")) {
        Some(end) => format!("{before}Literal[…{}", &rest[end..]),
        None => annotation,
    }
}
