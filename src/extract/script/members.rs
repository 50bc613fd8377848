//! The members of classes, interfaces, enums and object literals.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::{
    Reader,
    signature::{Callable, callable},
};
use crate::{
    extract::assemble::symbols::{BY_KIND, SymbolTable},
    model::{Name, Symbol, SymbolKind},
};

impl<'a> Reader<'a> {
    pub(super) fn fill_class(&mut self, symbol: &mut Symbol, class: &'a Class<'a>) {
        symbol.kind = SymbolKind::Class;
        self.source.describe_type(symbol, class.type_parameters.as_deref(), self.source.class_bases(class));
        let mut members = SymbolTable::new(&BY_KIND);
        self.within(symbol, |reader| {
            reader.visit_decorators(&class.decorators);
            class.type_parameters.iter().for_each(|it| reader.visit_ts_type_parameter_declaration(it));
            class.heritage.iter().for_each(|it| reader.visit_class_heritage(it));
            class.implements.iter().for_each(|it| reader.visit_ts_class_implements(it));
            class.body.body.iter().for_each(|element| reader.read_class_element(element, &mut members));
        });
        symbol.members = members.list;
    }

    /// An object's members are its functions, and those of the objects directly in it. Other keys are data.
    pub(super) fn fill_object(&mut self, symbol: &mut Symbol, object: &'a ObjectExpression<'a>) {
        let mut members = SymbolTable::new(&BY_KIND);
        self.within(symbol, |reader| reader.read_methods(object, None, &mut members));
        symbol.members.append(&mut members.list);
    }

    pub(super) fn type_members(&self, signatures: &'a [TSSignature<'a>]) -> Vec<Symbol> {
        let mut members = SymbolTable::new(&BY_KIND);
        for signature in signatures {
            let member = match signature {
                TSSignature::TSMethodSignature(it) => {
                    self.member(&it.key, it.span, Some(callable!(it)), None)
                }
                TSSignature::TSPropertySignature(it) => {
                    let annotation = it.type_annotation.as_deref();
                    self.member(&it.key, it.span, annotation.and_then(Callable::of_type), annotation)
                }
                _ => None,
            };
            member.into_iter().for_each(|member| members.add(member));
        }
        members.list
    }

    pub(super) fn enum_members(&self, declaration: &TSEnumDeclaration) -> Vec<Symbol> {
        let member = |it: &TSEnumMember| Symbol {
            exported: true,
            ..self.source.symbol(&it.id.static_name(), SymbolKind::Field, it.span.start, it.span)
        };
        declaration.body.members.iter().map(member).collect()
    }

    fn read_class_element(&mut self, element: &'a ClassElement<'a>, members: &mut SymbolTable) {
        let property = |annotation: Option<&'a TSTypeAnnotation<'a>>, value: &'a Option<Expression<'a>>| {
            (
                value.as_ref().and_then(Callable::of_value).or(annotation.and_then(Callable::of_type)),
                annotation,
            )
        };
        let (callable, annotation) = match element {
            ClassElement::MethodDefinition(it) => match it.kind {
                MethodDefinitionKind::Get => (None, it.value.return_type.as_deref()),
                MethodDefinitionKind::Set => {
                    (None, it.value.params.items.first().and_then(|it| it.type_annotation.as_deref()))
                }
                _ => (Some(Callable::of_function(&it.value)), None),
            },
            ClassElement::PropertyDefinition(it) => property(it.type_annotation.as_deref(), &it.value),
            ClassElement::AccessorProperty(it) => property(it.type_annotation.as_deref(), &it.value),
            _ => (None, None),
        };
        let member =
            element.property_key().and_then(|key| self.member(key, element.span(), callable, annotation));
        let Some(mut member) = member else { return self.visit_class_element(element) };
        member.exported &= element.accessibility() != Some(TSAccessibility::Private);
        self.within(&mut member, |reader| reader.visit_class_element(element));
        members.add(member);

        // `constructor(readonly name: string)` declares a field.
        let parameters = callable.iter().flat_map(|callable| &callable.parameters.items);
        for parameter in parameters.filter(|parameter| parameter.has_modifier()) {
            let Some(id) = parameter.pattern.get_binding_identifier() else { continue };
            members.add(Symbol {
                signature: self.source.value_signature(parameter.type_annotation.as_deref()),
                exported: parameter.accessibility != Some(TSAccessibility::Private),
                ..self.source.symbol(&id.name, SymbolKind::Field, id.span.start, parameter.span)
            });
        }
    }

    fn read_methods(
        &mut self,
        object: &'a ObjectExpression<'a>,
        group: Option<&str>,
        members: &mut SymbolTable,
    ) {
        for entry in &object.properties {
            let Some(property) = entry.as_property() else {
                self.visit_object_property_kind(entry);
                continue;
            };
            if let (Expression::ObjectExpression(inner), PropertyKey::StaticIdentifier(key), None) =
                (&property.value, &property.key, group)
            {
                self.read_methods(inner, Some(&key.name), members);
                continue;
            }
            let callable = Callable::of_value(&property.value);
            match callable.and_then(|_| self.member(&property.key, property.span, callable, None)) {
                Some(mut method) => {
                    if let Some(group) = group {
                        method.name = Name::from_iter([group, ".", &method.name]);
                    }
                    self.within(&mut method, |reader| reader.visit_object_property(property));
                    members.add(method);
                }
                None => self.visit_object_property(property),
            }
        }
    }

    /// A method if it is `callable`, or else a field.
    fn member(
        &self,
        key: &PropertyKey,
        span: Span,
        callable: Option<Callable>,
        annotation: Option<&TSTypeAnnotation>,
    ) -> Option<Symbol> {
        let name = self.source.key_name(key)?;
        let (kind, signature) = match callable {
            Some(callable) => (SymbolKind::Method, self.source.signature(callable)),
            None => (SymbolKind::Field, self.source.value_signature(annotation)),
        };
        let exported = !name.starts_with(['#', '_']);
        Some(Symbol { signature, exported, ..self.source.symbol(&name, kind, key.span().start, span) })
    }
}
