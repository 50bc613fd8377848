//! Imports, requires and exports.

use std::{cell::LazyCell, mem::take};

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{DEFAULT, Reader, bindings::bound_names, declarations::Place};
use crate::{
    extract::assemble::signature::MAX_BYTES,
    model::{Import, ImportedName, Name, Symbol, SymbolKind},
    text,
};

/// A name in another module, its name here, and where that is written.
type Binding<'n> = (&'n str, &'n str, Span);

/// A local name and the name under which it is exported.
pub(super) struct Export {
    local: Name,
    public: Name,
    span: Span,
}

impl<'a> Reader<'a> {
    pub(super) fn read_module_declaration(&mut self, declaration: &'a ModuleDeclaration<'a>, place: Place) {
        let place = Place { exported: true, ..place };
        match declaration {
            ModuleDeclaration::ImportDeclaration(it) => self.read_import(it),
            ModuleDeclaration::ExportDeclaration(it) => self.read_declaration(&it.declaration, place),
            ModuleDeclaration::ExportAllDeclaration(it) => {
                self.reexport(
                    it.span,
                    &it.source.value,
                    it.exported.as_ref().map(|name| name.name().as_str()),
                    &[],
                );
            }
            ModuleDeclaration::ExportFromDeclaration(it) if it.specifiers.is_empty() => {
                self.import(it.span, &it.source.value, None, &[])
            }
            ModuleDeclaration::ExportFromDeclaration(it) => {
                let names: Vec<_> = it
                    .specifiers
                    .iter()
                    .map(|it| (it.local.name().as_str(), it.exported.name().as_str(), it.span))
                    .collect();
                self.reexport(it.span, &it.source.value, None, &names);
            }
            ModuleDeclaration::ExportNamedDeclaration(it) => {
                it.specifiers
                    .iter()
                    .for_each(|it| self.export_local(&it.local.name(), &it.exported.name(), it.span));
            }
            ModuleDeclaration::ExportDefaultDeclaration(it) => {
                let symbol = match &it.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(it) => self.function(it, place),
                    ExportDefaultDeclarationKind::ClassDeclaration(it) => self.class(it, place),
                    ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => self.interface(it, place),
                    value => return self.export_value(DEFAULT, value.to_expression(), place.span),
                };
                self.symbols.add(Symbol { is_default: true, ..symbol });
            }
            ModuleDeclaration::TSExportAssignment(it) => self.export_module(&it.expression, place.span),
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    pub(super) fn read_import(&mut self, declaration: &ImportDeclaration<'a>) {
        let (mut alias, mut names) = (None, Vec::new());
        for specifier in declaration.specifiers.iter().flatten() {
            let local = specifier.local().name.as_str();
            match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    names.push((it.imported.name().as_str(), local, it.span))
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(it) => {
                    names.push((DEFAULT, local, it.span))
                }
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => alias = Some(local),
            }
        }
        self.import(declaration.span, &declaration.source.value, alias, &names);
    }

    pub(super) fn read_import_equals(&mut self, declaration: &TSImportEqualsDeclaration<'a>, place: Place) {
        let name = declaration.id.name.as_str();
        if let TSModuleReference::ExternalModuleReference(it) = &declaration.module_reference {
            self.import(place.span, &it.expression.value, Some(name), &[]);
            if place.exported && self.source.slice(place.span).starts_with("export") {
                self.export_local(name, name, place.span);
            }
            return;
        }
        let alias_of = Some(self.source.slice(declaration.module_reference.span()).into());
        self.symbols
            .add(Symbol { alias_of, ..self.declared(Some(&declaration.id), SymbolKind::Constant, place) });
    }

    /// Records `const … = require("…")` or `await import("…")` as an import, and says whether it was one.
    pub(super) fn bind_required(&mut self, declarator: &VariableDeclarator<'a>) -> bool {
        let Some((source, member)) = declarator.init.as_ref().and_then(required_member) else { return false };
        let span = declarator.span;
        match (&declarator.id, member) {
            (BindingPattern::BindingIdentifier(id), None) => self.import(span, source, Some(&id.name), &[]),
            (BindingPattern::BindingIdentifier(id), Some(member)) => {
                self.import(span, source, None, &[(member, &id.name, span)])
            }
            (BindingPattern::ObjectPattern(pattern), None) => {
                let names = pattern.properties.iter().filter_map(|property| {
                    let PropertyKey::StaticIdentifier(key) = &property.key else { return None };
                    let local =
                        property.value.get_identifier_name().map_or(key.name.as_str(), |it| it.as_str());
                    Some((key.name.as_str(), local, property.span))
                });
                self.import(span, source, None, &names.collect::<Vec<_>>());
            }
            _ => self.import(span, source, None, member.map(|member| (member, member, span)).as_slice()),
        }
        true
    }

    /// Records the import that is written at `span`.
    pub(super) fn import(&mut self, span: Span, source: &str, alias: Option<&str>, names: &[Binding]) {
        self.imports.push(self.new_import(span, source, alias, names));
    }

    /// Records a re-export: of the module under `alias`, of `names`, or with neither of all its names.
    pub(super) fn reexport(&mut self, span: Span, source: &str, alias: Option<&str>, names: &[Binding]) {
        let is_glob = alias.is_none() && names.is_empty();
        self.imports.push(Import {
            is_glob,
            is_reexport: true,
            ..self.new_import(span, source, alias, names)
        });
    }

    pub(super) fn export_local(&mut self, local: &str, public: &str, span: Span) {
        self.exports.push(Export { local: local.into(), public: public.into(), span });
    }

    /// Exports `value` as `name`.
    pub(super) fn export_value(&mut self, name: &str, value: &'a Expression<'a>, span: Span) {
        let inner = value.get_inner_expression();
        match (inner, required_member(inner)) {
            (_, Some((source, None))) => return self.reexport(span, source, Some(name), &[]),
            (_, Some((source, Some(member)))) => {
                return self.reexport(span, source, None, &[(member, name, span)]);
            }
            (Expression::Identifier(local), _) if !inner.is_undefined() => {
                return self.export_local(&local.name, name, span);
            }
            _ => {}
        }
        let is_default = name == DEFAULT;
        let own_name = match inner {
            Expression::FunctionExpression(it) => it.id.as_ref(),
            Expression::ClassExpression(it) => it.id.as_ref(),
            _ => None,
        };
        let name = own_name.filter(|_| is_default).map_or(name, |id| id.name.as_str());
        let mut symbol = self.source.symbol(name, SymbolKind::Constant, span.start, span);
        match inner {
            // `export default defineComponent({ … })`
            Expression::CallExpression(call)
                if is_default && let [Argument::ObjectExpression(object)] = &call.arguments[..] =>
            {
                self.within(&mut symbol, |reader| reader.call(&call.callee));
                self.fill_object(&mut symbol, object);
            }
            _ => self.fill_from_value(&mut symbol, value),
        }
        self.symbols.add(Symbol { exported: true, is_default, ..symbol });
    }

    /// Merges repeated imports, and gives each the members that the file reaches through it.
    pub(super) fn settle_imports(&mut self) {
        let mut seen = FxHashSet::default();
        self.imports.retain(|import| {
            let names: Vec<_> = import.names.iter().map(|it| (it.name.clone(), it.alias.clone())).collect();
            seen.insert((import.source.clone(), import.alias.clone(), names, import.is_reexport))
        });
        // A module that is itself called is CommonJS's kind of default export.
        for import in self.imports.iter_mut().filter(|import| !import.is_reexport) {
            let alias = import.alias.take_if(|alias| self.uses.invoked.contains(alias.as_str()));
            import.names.extend(alias.map(|alias| ImportedName {
                name: DEFAULT.into(),
                alias: Some(alias),
                line: import.line,
            }));
        }
        let bindings = self.bindings();
        for (object, member) in take(&mut self.uses.members) {
            if let Some(&(at, _)) = bindings.get(object) {
                self.imports[at].members_used.push(Name::from_iter([object, ".", member]));
            }
        }
    }

    /// Marks what export lists name. An imported name becomes a re-export.
    pub(super) fn settle_exports(&mut self, program: &Program<'a>) {
        if self.exports.is_empty() {
            return;
        }
        let (bindings, bound) = (self.bindings(), LazyCell::new(|| bound_names(program)));
        for export in take(&mut self.exports) {
            if self.export_declared(&export) {
                continue;
            }
            let Some((at, name)) = bindings.get(&export.local) else {
                // An export that a rename left behind must not pass for the declaration.
                if export.public == export.local && !bound.contains(export.local.as_str()) {
                    continue;
                }
                let symbol =
                    self.source.symbol(&export.public, SymbolKind::Constant, export.span.start, export.span);
                self.symbols.add(Symbol { exported: true, is_default: export.public == DEFAULT, ..symbol });
                continue;
            };
            let source = self.imports[*at].source.clone();
            match name {
                Some(name) => {
                    self.reexport(export.span, &source, None, &[(name, &export.public, export.span)])
                }
                None => self.reexport(export.span, &source, Some(&export.public), &[]),
            }
        }
    }

    /// Carries out `export` if it names something declared in this scope, and says whether it does.
    pub(super) fn export_declared(&mut self, export: &Export) -> bool {
        let positions: Vec<_> = self.symbols.named(&export.local).collect();
        for &at in positions.iter().rev() {
            let local = &mut self.symbols.list[at];
            if export.public == export.local || export.public == DEFAULT {
                local.exported = true;
                local.is_default |= export.public == DEFAULT;
                continue;
            }
            let alias = self.source.symbol(&export.public, local.kind, export.span.start, export.span);
            let doc = if alias.doc.is_empty() { local.doc.clone() } else { alias.doc };
            let signature = text::shorten(&local.signature, MAX_BYTES).into_owned();
            let alias_of = Some(export.local.clone());
            // The references stay with the local, so that each is counted once.
            let brief = |member: &Symbol| Symbol {
                name: member.name.clone(),
                signature: member.signature.clone(),
                doc: member.doc.clone(),
                kind: member.kind,
                line: member.line,
                end_line: member.end_line,
                exported: member.exported,
                ..Symbol::default()
            };
            let is_first_alias = !local.exported && self.aliased.insert((export.local.clone(), local.line));
            let members = local.members.iter().take_while(|_| is_first_alias).map(brief).collect();
            self.symbols.add(Symbol { doc, signature, members, alias_of, exported: true, ..alias });
        }
        !positions.is_empty()
    }

    /// The names that are called, and neither imported nor declared at the top level.
    pub(super) fn free_functions(&self) -> Vec<Name> {
        let bindings = self.bindings();
        let is_free =
            |name: &&&str| !bindings.contains_key(**name) && self.symbols.named(name).next().is_none();
        self.uses.invoked.iter().filter(is_free).map(Name::new).collect()
    }

    fn new_import(&self, span: Span, source: &str, alias: Option<&str>, names: &[Binding]) -> Import {
        let name = |&(name, local, span): &Binding| ImportedName {
            name: name.into(),
            alias: (name != local).then(|| local.into()),
            line: self.source.line(span),
        };
        Import {
            source: source.into(),
            line: self.source.line(span),
            alias: alias.map(Name::new),
            names: names.iter().map(name).collect(),
            ..Import::default()
        }
    }

    /// For each imported local name, the position of its import and its name there, or `None` for the module.
    fn bindings(&self) -> FxHashMap<Name, (usize, Option<Name>)> {
        let mut bindings = FxHashMap::default();
        for (at, import) in self.imports.iter().enumerate().rev().filter(|(_, import)| !import.is_reexport) {
            bindings.extend(import.alias.iter().map(|alias| (alias.clone(), (at, None))));
            bindings.extend(import.names.iter().map(|it| (it.local().into(), (at, Some(it.name.clone())))));
        }
        bindings
    }
}

/// The module that `expression` loads whole, through `await` and the wrappers that compilers add.
pub(super) fn required<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression.get_inner_expression() {
        Expression::AwaitExpression(it) => match it.argument.get_inner_expression() {
            Expression::ImportExpression(import) => literal(&import.source),
            _ => None,
        },
        Expression::CallExpression(call) => match (&call.callee, call.arguments.first()?) {
            (Expression::Identifier(helper), Argument::CallExpression(inner))
                if ["__import", "_interopRequire", "__toESM"]
                    .iter()
                    .any(|it| helper.name.starts_with(it)) =>
            {
                require_source(inner)
            }
            _ => require_source(call),
        },
        _ => None,
    }
}

/// The module that `require("…")` names.
pub(super) fn require_source<'a>(call: &CallExpression<'a>) -> Option<&'a str> {
    call.callee.is_specific_id("require").then(|| literal(argument(call, 0)?))?
}

/// The argument of `call` in the place `at`, unless it is spread.
pub(super) fn argument<'c, 'a>(call: &'c CallExpression<'a>, at: usize) -> Option<&'c Expression<'a>> {
    call.arguments.get(at)?.as_expression()
}

/// The text of a string, or of a template without gaps.
pub(super) fn literal<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression {
        Expression::StringLiteral(string) => Some(string.value.as_str()),
        Expression::TemplateLiteral(template) => template.single_quasi().map(|text| text.as_str()),
        _ => None,
    }
}

/// As [`required`], with the one member that may be taken from the module.
fn required_member<'a>(expression: &Expression<'a>) -> Option<(&'a str, Option<&'a str>)> {
    match expression.get_inner_expression() {
        Expression::StaticMemberExpression(it) => {
            Some((required(&it.object)?, Some(it.property.name.as_str())))
        }
        whole => Some((required(whole)?, None)),
    }
}
