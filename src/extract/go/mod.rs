//! Reads Go: declarations from the parsed skeleton, everything else from the tokens.

mod cuts;
mod file;
mod uses;

use std::{ops::Range, sync::LazyLock};

use tree_sitter::Node;

use super::{
    Parsed,
    assemble::{
        signature,
        symbols::{self, BY_NAME},
    },
    syntax::{
        skeleton::{Field, Grammar, Skeleton, children},
        usage::{self, Usage, is_capitalised},
    },
};
use crate::{
    lexer::{self, Tokens, WORD},
    model::{FileFacts, Language, Name, Outline, Role, Symbol, SymbolKind},
};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Function,
    Method,
    Constant,
    Variable,
    Type,
    Alias,
    Struct,
    Interface,
    Field,
    InterfaceMethod,
    Embedded,
    Identifier,
    /// Holds declarations or members.
    Group,
    Other,
}

static GRAMMAR: LazyLock<Grammar<Kind>> = LazyLock::new(|| {
    Grammar::new(tree_sitter_go::LANGUAGE.into(), |name| match name {
        "function_declaration" => Kind::Function,
        "method_declaration" => Kind::Method,
        "const_spec" => Kind::Constant,
        "var_spec" => Kind::Variable,
        "type_spec" => Kind::Type,
        "type_alias" => Kind::Alias,
        "struct_type" => Kind::Struct,
        "interface_type" => Kind::Interface,
        "field_declaration" => Kind::Field,
        "method_elem" => Kind::InterfaceMethod,
        "type_elem" => Kind::Embedded,
        "identifier" | "field_identifier" => Kind::Identifier,
        "ERROR"
        | "const_declaration"
        | "var_declaration"
        | "var_spec_list"
        | "type_declaration"
        | "field_declaration_list" => Kind::Group,
        _ => Kind::Other,
    })
});

pub(super) fn read(path: &str, source: &str) -> Parsed {
    let tokens = lexer::scan(Language::Go, path, source);
    let skeleton = cuts::of(&tokens).parse(&GRAMMAR);
    let mut reader = Reader { tokens: &tokens, skeleton: &skeleton, methods: Vec::new() };
    let mut symbols = Vec::new();
    skeleton.roots().for_each(|root| reader.declarations(root, &mut symbols, 0));
    // `var _ = register(..)` declares nothing, but it does call.
    let references =
        symbols.extract_if(.., |symbol| symbol.name == "_").flat_map(|it| it.references).collect();
    symbols::attach_all(&mut symbols, reader.methods, &BY_NAME);
    symbols.iter_mut().for_each(|symbol| symbol.exported &= is_capitalised(&symbol.name));
    symbols::merge_all(&mut symbols, &BY_NAME);

    let package = if tokens.text(0) == "package" { tokens.text(1) } else { "" };
    let imports = usage::complete_imports(&tokens, file::imports(&tokens));
    let facts = FileFacts {
        doc: file::doc(&tokens),
        package: package.into(),
        uses: uses::find(&tokens, &symbols, &imports),
        embeds: file::embeds(&tokens),
        is_entry_point: package == "main" && symbols.iter().any(|symbol| symbol.name == "main"),
        imports,
        ..FileFacts::default()
    };
    let losses = [skeleton.syntax_losses(), skeleton.depth_losses()].concat();
    Parsed { facts, outline: Outline { symbols, references, losses }, comments: tokens.comments }
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    skeleton: &'a Skeleton<'a, Kind>,
    /// Each method with its receiver's type, which may be declared further down.
    methods: Vec<(Name, Symbol)>,
}

impl Reader<'_> {
    /// Reads the declarations of a file, or the members of a type, into `symbols`.
    fn declarations(&mut self, node: Node, symbols: &mut Vec<Symbol>, depth: usize) {
        for child in children(node) {
            match self.skeleton.kind(child) {
                Kind::Function => symbols.extend(self.function(child, SymbolKind::Function)),
                Kind::InterfaceMethod => symbols.extend(self.function(child, SymbolKind::Method)),
                Kind::Method => {
                    let method = self.receiver(child).zip(self.function(child, SymbolKind::Method));
                    self.methods.extend(method);
                }
                Kind::Constant => self.values(child, SymbolKind::Constant, symbols),
                Kind::Variable => self.values(child, SymbolKind::Variable, symbols),
                Kind::Field | Kind::Embedded => self.values(child, SymbolKind::Field, symbols),
                Kind::Type | Kind::Alias if self.skeleton.may_descend(child, depth) => {
                    symbols.extend(self.named_type(child, depth))
                }
                Kind::Group if self.skeleton.may_descend(child, depth) => {
                    self.declarations(child, symbols, depth + 1)
                }
                _ => {}
            }
        }
    }

    fn function(&self, node: Node, kind: SymbolKind) -> Option<Symbol> {
        let span = self.skeleton.span(node);
        let name = self.skeleton.field(node, Field::Name)?;
        let mut symbol = self.symbol(kind, name, &span);
        let spell = |field| self.skeleton.spell(node, field);
        symbol.signature = signature::of_function(
            &spell(Field::TypeParameters),
            &spell(Field::Parameters),
            &spell(Field::Result),
        );
        if let Some(body) = self.skeleton.field(node, Field::Body) {
            self.record(self.skeleton.span(body), &mut symbol);
        }
        Some(symbol)
    }

    /// The `T` of `(t *T[K])`.
    fn receiver(&self, method: Node) -> Option<Name> {
        let span = self.skeleton.span(self.skeleton.field(method, Field::Receiver)?);
        let words =
            span.take_while(|&at| self.tokens.kind(at) != b'[').filter(|&at| self.tokens.kind(at) == WORD);
        words.last().map(|at| self.tokens.text(at).into())
    }

    /// Reads `a, b T = x, y`, of which each part may be missing.
    fn values(&self, node: Node, kind: SymbolKind, symbols: &mut Vec<Symbol>) {
        let span = self.skeleton.span(node);
        let first = symbols.len();
        let names = children(node).take_while(|&child| self.skeleton.kind(child) == Kind::Identifier);
        let signature = signature::of_value(&self.skeleton.spell(node, Field::Type));
        for name in names {
            let mut symbol = self.skeleton.symbol(kind, name, &span);
            symbol.exported = is_capitalised(&symbol.name);
            symbol.signature.clone_from(&signature);
            symbol.doc = symbols.get(first).map_or_else(|| self.doc(span.start), |first| first.doc.clone());
            if symbol.name != "_" || kind != SymbolKind::Field {
                symbols.push(symbol);
            }
        }
        let Some(symbol) = symbols.get_mut(first) else {
            return symbols.extend(self.embedded(node, span));
        };
        if let Some(value) = self.skeleton.field(node, Field::Value).map(|value| self.skeleton.span(value)) {
            symbol.alias_of = self.tokens.plain_name(value.clone());
            self.record(value, symbol);
        }
    }

    /// An embedded type is a field with the type's name.
    fn embedded(&self, node: Node, span: Range<usize>) -> Option<Symbol> {
        let start = span.start + usize::from(self.tokens.kind(span.start) == b'*');
        let end = self.tokens.name_end(start);
        let name = self.tokens.text(end - 1);
        let is_union = self.tokens.kind(end) == b'|';
        (self.tokens.kind(start) == WORD && name != "_" && !is_union).then(|| Symbol {
            name: name.into(),
            signature: signature::of_value(&self.tokens.spell(span.clone())),
            references: Vec::from_iter(self.tokens.base(start)),
            exported: is_capitalised(name),
            ..self.skeleton.symbol(SymbolKind::Field, node, &span)
        })
    }

    fn named_type(&mut self, node: Node, depth: usize) -> Option<Symbol> {
        let span = self.skeleton.span(node);
        let mut symbol = self.symbol(SymbolKind::Type, self.skeleton.field(node, Field::Name)?, &span);
        symbol.signature = self.skeleton.spell(node, Field::TypeParameters);
        let underlying = self.skeleton.field(node, Field::Type)?;
        symbol.kind = match self.skeleton.kind(underlying) {
            Kind::Struct => SymbolKind::Struct,
            Kind::Interface => SymbolKind::Interface,
            _ => SymbolKind::Type,
        };
        if symbol.kind != SymbolKind::Type {
            self.declarations(underlying, &mut symbol.members, depth + 1);
            // What a member embeds is a base of the type.
            symbol.members.iter_mut().for_each(|member| symbol.references.append(&mut member.references));
        } else {
            symbol.signature += &signature::of_value(&self.skeleton.spell(node, Field::Type));
        }
        if self.skeleton.kind(node) == Kind::Alias {
            symbol.alias_of = self.tokens.plain_name(self.skeleton.span(underlying));
        }
        Some(symbol)
    }

    fn symbol(&self, kind: SymbolKind, name: Node, span: &Range<usize>) -> Symbol {
        let symbol = self.skeleton.symbol(kind, name, span);
        Symbol { exported: is_capitalised(&symbol.name), doc: self.doc(span.start), ..symbol }
    }

    /// The doc of the declaration at `at`, which stands above its keyword unless it is in a group.
    fn doc(&self, at: usize) -> String {
        let has_keyword = matches!(self.tokens.text_before(at), "const" | "var" | "type");
        self.tokens.doc_above(at - usize::from(has_keyword))
    }

    /// Adds the calls and panics in `span` to `symbol`.
    fn record(&self, span: Range<usize>, symbol: &mut Symbol) {
        let tokens = self.tokens;
        usage::record(tokens, span, symbol, |name| {
            let has_type_arguments = tokens.kind(name.end) == b'[' && is_type(tokens.text(name.end + 1));
            let arguments = if has_type_arguments { tokens.after(name.end) } else { name.end };
            // After `]`, the name is part of a type, as in `[]byte(text)`.
            let is_conversion = tokens.kind_before(name.start) == b']' && !tokens.starts_line(name.start);
            if tokens.kind(arguments) != b'(' || tokens.starts_line(arguments) || is_conversion {
                return Usage::Mention;
            }
            if name.len() > 1 || !tokens.starts_name(name.start) {
                return Usage::Call;
            }
            match tokens.text(name.start) {
                "panic" => {
                    let error = arguments + 1 + usize::from(tokens.kind(arguments + 1) == b'&');
                    let end = tokens.name_end(error);
                    let is_named = tokens.kind(error) == WORD
                        && tokens.text(end - 1).contains("Err")
                        && tokens.kind(end) != b'(';
                    if is_named {
                        Usage::Raise(error..end, Role::Value)
                    } else {
                        Usage::Raise(name, Role::Call)
                    }
                }
                word if uses::is_reserved(word) => Usage::Mention,
                _ => Usage::Call,
            }
        });
    }
}

/// Whether `word`, just inside `[`, is likelier to be a type argument than an index.
fn is_type(word: &str) -> bool {
    is_capitalised(word) || uses::is_reserved(word) || word == "*" || word == "["
}
