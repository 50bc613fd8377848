//! Turns declarations into symbols.

use std::mem::{replace, take};

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::{
    DEFAULT, Reader,
    signature::{Callable, dotted},
    source::full_span,
};
use crate::{
    extract::assemble::symbols::{BY_KIND, SymbolTable},
    model::{Name, Symbol, SymbolKind},
};

/// Namespaces, wrappers and classes nested deeper than this give no symbols.
pub(super) const MAX_NESTING: u32 = 8;

/// Where a declaration stands.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The whole statement, before which its doc comment is found.
    pub span: Span,
    pub exported: bool,
    pub nesting: u32,
}

impl<'a> Reader<'a> {
    pub(super) fn read_program(&mut self, program: &'a Program<'a>) {
        let is_ambient = program.source_type.is_typescript_definition();
        self.read_statements(&program.body, is_ambient && !has_export_list(&program.body), 0);
        let is_module = program.body.iter().any(Statement::is_module_declaration)
            || self.uses.has_import_meta
            || !self.imports.is_empty()
            || !self.exports.is_empty()
            || self.symbols.list.iter().any(|symbol| symbol.exported && !symbol.name.contains('.'));
        if is_module || program.hashbang.is_some() {
            return;
        }
        // What a classic script declares is global.
        let globals = program.body.iter().filter_map(Statement::as_declaration).flat_map(|it| match it {
            Declaration::VariableDeclaration(it) => {
                it.declarations.iter().filter_map(|it| it.id.get_binding_identifier()).collect()
            }
            _ => Vec::from_iter(it.id()),
        });
        for global in globals.filter(|global| !global.name.starts_with('_')) {
            self.export_local(global.name.as_str(), global.name.as_str(), global.span);
        }
    }

    pub(super) fn read_statements(&mut self, statements: &'a [Statement<'a>], exported: bool, nesting: u32) {
        for statement in statements {
            let place = Place { span: full_span(statement), exported, nesting };
            if let Some(declaration) = statement.as_declaration() {
                self.read_declaration(declaration, place);
            } else if let Some(declaration) = statement.as_module_declaration() {
                self.read_module_declaration(declaration, place);
            } else if let (Statement::BlockStatement(block), 0) = (statement, nesting) {
                // A bare block is the modern form of a wrapping function.
                self.read_statements(&block.body, false, 1);
            } else {
                self.read_script_statement(statement, nesting);
            }
        }
    }

    pub(super) fn read_declaration(&mut self, declaration: &'a Declaration<'a>, place: Place) {
        let symbol = match declaration {
            Declaration::VariableDeclaration(it) => return self.read_variables(it, place),
            Declaration::TSImportEqualsDeclaration(it) => return self.read_import_equals(it, place),
            Declaration::FunctionDeclaration(it) => self.function(it, place),
            Declaration::ClassDeclaration(it) => self.class(it, place),
            Declaration::TSInterfaceDeclaration(it) => self.interface(it, place),
            Declaration::TSTypeAliasDeclaration(it) => {
                let mut symbol = self.declared(Some(&it.id), SymbolKind::Type, place);
                self.source.describe_type(&mut symbol, it.type_parameters.as_deref(), Vec::new());
                if let TSType::TSTypeLiteral(literal) = &it.type_annotation {
                    symbol.members = self.type_members(&literal.members);
                }
                self.visit_ts_type_alias_declaration(it);
                symbol
            }
            Declaration::TSEnumDeclaration(it) => {
                let mut symbol = self.declared(Some(&it.id), SymbolKind::Enum, place);
                symbol.members = self.enum_members(it);
                self.within(&mut symbol, |reader| reader.visit_ts_enum_declaration(it));
                symbol
            }
            Declaration::TSNamespaceDeclaration(it) => self.namespace(it, place),
            Declaration::TSExternalModuleDeclaration(it) => {
                let mut symbol =
                    self.source.symbol(&it.id.value, SymbolKind::Module, it.id.span.start, place.span);
                it.body.iter().for_each(|block| self.fill_namespace(&mut symbol, &block.body, true, place));
                symbol
            }
            Declaration::TSGlobalDeclaration(it) => {
                let mut symbol = self.source.symbol("global", SymbolKind::Module, it.span.start, place.span);
                self.fill_namespace(&mut symbol, &it.body.body, true, place);
                symbol
            }
        };
        self.symbols.add(symbol);
    }

    pub(super) fn function(&mut self, function: &'a Function<'a>, place: Place) -> Symbol {
        let mut symbol = self.declared(function.id.as_ref(), SymbolKind::Function, place);
        symbol.signature = self.source.signature(Callable::of_function(function));
        self.within(&mut symbol, |reader| {
            function.type_parameters.iter().for_each(|it| reader.visit_ts_type_parameter_declaration(it));
            reader.visit_formal_parameters(&function.params);
            function.return_type.iter().for_each(|it| reader.visit_ts_type_annotation(it));
            function.body.iter().for_each(|it| reader.visit_function_body(it));
        });
        symbol
    }

    pub(super) fn class(&mut self, class: &'a Class<'a>, place: Place) -> Symbol {
        let mut symbol = self.declared(class.id.as_ref(), SymbolKind::Class, place);
        self.fill_class(&mut symbol, class);
        symbol
    }

    pub(super) fn interface(&mut self, interface: &'a TSInterfaceDeclaration<'a>, place: Place) -> Symbol {
        let mut symbol = self.declared(Some(&interface.id), SymbolKind::Interface, place);
        let bases = interface.extends.iter().map(|base| self.source.written(base.type_name.span()));
        self.source.describe_type(&mut symbol, interface.type_parameters.as_deref(), bases.collect());
        symbol.members = self.type_members(&interface.body.body);
        self.visit_ts_interface_declaration(interface);
        symbol
    }

    /// Gives `symbol` the kind, signature, members and references of the value that it is bound to.
    pub(super) fn fill_from_value(&mut self, symbol: &mut Symbol, value: &'a Expression<'a>) {
        match value.get_inner_expression() {
            Expression::ClassExpression(class) => return self.fill_class(symbol, class),
            Expression::ObjectExpression(object) => return self.fill_object(symbol, object),
            inner if !inner.evaluate_to_undefined() && !inner.is_nan() => {
                symbol.alias_of =
                    dotted(inner).filter(|name| name != "Infinity" && !name.starts_with("process."));
            }
            _ => {}
        }
        self.wrappers.note(&symbol.name, value);
        if let Some(callable) = Callable::of_value(value) {
            symbol.kind = SymbolKind::Function;
            symbol.signature = self.source.signature(callable);
        }
        self.within(symbol, |reader| reader.visit_expression(value));
    }

    fn read_variables(&mut self, declaration: &'a VariableDeclaration<'a>, place: Place) {
        let is_constant =
            !matches!(declaration.kind, VariableDeclarationKind::Var | VariableDeclarationKind::Let);
        let kind = if is_constant { SymbolKind::Constant } else { SymbolKind::Variable };
        for (index, declarator) in declaration.declarations.iter().enumerate() {
            let start = if index == 0 { place.span.start } else { declarator.span.start };
            let place = Place { span: Span::new(start, declarator.span.end), ..place };
            if !place.exported && self.bind_required(declarator) {
                continue;
            }
            match declarator.id.get_binding_identifier() {
                Some(id) => self.read_variable(declarator, self.declared(Some(id), kind, place)),
                None => self.read_destructuring(declarator, kind, place),
            }
        }
    }

    fn read_variable(&mut self, declarator: &'a VariableDeclarator<'a>, mut symbol: Symbol) {
        let annotation = declarator.type_annotation.as_deref();
        annotation.iter().for_each(|it| self.visit_ts_type_annotation(it));
        if let Some(value) = &declarator.init {
            let Some(value) = self.read_chained_exports(declarator, value) else { return };
            self.fill_from_value(&mut symbol, value);
        }
        if let Some(callable) = annotation.and_then(Callable::of_type) {
            symbol.kind = SymbolKind::Function;
            symbol.signature = self.source.signature(callable);
        } else if symbol.kind.is_value() {
            symbol.signature = self.source.value_signature(annotation);
        }
        self.symbols.add(symbol);
    }

    fn read_destructuring(&mut self, declarator: &'a VariableDeclarator<'a>, kind: SymbolKind, place: Place) {
        let object = declarator.init.as_ref().and_then(dotted);
        // Each pattern comes with the name of the member that it takes, where that is a plain one.
        let mut patterns = vec![(&declarator.id, object, place.span)];
        while let Some((pattern, origin, span)) = patterns.pop() {
            let first = patterns.len();
            match pattern {
                BindingPattern::BindingIdentifier(id) => {
                    let symbol = self.declared(Some(id), kind, Place { span, ..place });
                    self.symbols.add(Symbol { alias_of: origin, ..symbol });
                }
                BindingPattern::AssignmentPattern(it) => patterns.push((&it.left, None, span)),
                BindingPattern::ObjectPattern(it) => {
                    let origin = origin.filter(|_| std::ptr::eq(pattern, &declarator.id));
                    for property in &it.properties {
                        let member = origin.as_ref().zip(property.key.static_name());
                        let member = member.map(|(object, key)| Name::from_iter([object, ".", &key]));
                        patterns.push((&property.value, member, property.span));
                    }
                    patterns.extend(it.rest.iter().map(|rest| (&rest.argument, None, rest.span)));
                }
                BindingPattern::ArrayPattern(it) => {
                    let elements =
                        it.elements.iter().flatten().chain(it.rest.iter().map(|rest| &rest.argument));
                    patterns.extend(elements.map(|element| (element, None, element.span())));
                }
            }
            patterns[first..].reverse();
        }
        self.visit_variable_declarator(declarator);
    }

    fn namespace(&mut self, namespace: &'a TSNamespaceDeclaration<'a>, place: Place) -> Symbol {
        let mut symbol = self.declared(Some(&namespace.id), SymbolKind::Module, place);
        // `namespace a.b.c` is three declarations, one inside the other.
        let mut body = &namespace.body;
        let statements = loop {
            match body {
                TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => body = &inner.body,
                TSNamespaceDeclarationBody::TSModuleBlock(block) => break &block.body,
            }
        };
        let is_ambient = namespace.declare || place.nesting > 0 && place.exported && !has_exports(statements);
        self.fill_namespace(&mut symbol, statements, is_ambient, place);
        symbol
    }

    fn fill_namespace(
        &mut self,
        symbol: &mut Symbol,
        body: &'a [Statement<'a>],
        is_ambient: bool,
        place: Place,
    ) {
        if place.nesting >= MAX_NESTING {
            return self.pass_over(place.span);
        }
        let outer = (replace(&mut self.symbols, SymbolTable::new(&BY_KIND)), take(&mut self.exports));
        let exported = is_ambient && !has_export_list(body);
        self.within(symbol, |reader| reader.read_statements(body, exported, place.nesting + 1));
        for export in take(&mut self.exports) {
            self.export_declared(&export);
        }
        symbol.members = replace(&mut self.symbols, outer.0).into_sorted();
        self.exports = outer.1;
    }

    pub(super) fn declared(&self, id: Option<&BindingIdentifier>, kind: SymbolKind, place: Place) -> Symbol {
        let (name, at) = id.map_or((DEFAULT, place.span.start), |id| (id.name.as_str(), id.span.start));
        Symbol { exported: place.exported, ..self.source.symbol(name, kind, at, place.span) }
    }
}

/// Without one of these, everything that an ambient module declares is exported.
fn has_export_list(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::ExportDefaultDeclaration(it) => it.declaration.is_expression(),
        Statement::ExportNamedDeclaration(_)
        | Statement::ExportFromDeclaration(_)
        | Statement::ExportAllDeclaration(_)
        | Statement::TSExportAssignment(_) => true,
        _ => false,
    })
}

fn has_exports(statements: &[Statement]) -> bool {
    statements.iter().any(Statement::is_module_declaration)
}
