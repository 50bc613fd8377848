//! Spells signatures and dotted names. They are built from the tree's parts, so no value can slip in.

use oxc_ast::ast::{
    BindingPattern, Class, Expression, FormalParameters, Function, PropertyKey, TSSignature, TSType,
    TSTypeAnnotation, TSTypeParameterDeclaration,
};
use oxc_span::{GetSpan, Span};

use super::source::Source;
use crate::{
    extract::assemble::signature::{self, HAS_TYPE, MAX_BYTES, RETURNS},
    model::{Name, Relation, Role, Symbol},
};

const MAX_NAME_PARTS: usize = 8;

/// The parts of anything that can be called.
#[derive(Clone, Copy)]
pub(super) struct Callable<'a> {
    pub generics: Option<&'a TSTypeParameterDeclaration<'a>>,
    pub parameters: &'a FormalParameters<'a>,
    pub result: Option<&'a TSTypeAnnotation<'a>>,
}

/// The [`Callable`] of any node with the usual three fields.
macro_rules! callable {
    ($node:expr) => {
        $crate::extract::script::signature::Callable {
            generics: $node.type_parameters.as_deref(),
            parameters: &$node.params,
            result: $node.return_type.as_deref(),
        }
    };
}
pub(super) use callable;

impl<'a> Callable<'a> {
    pub fn of_function(function: &'a Function<'a>) -> Self {
        callable!(function)
    }

    /// A function, bare or in the wrappers that leave a React component's parameters as they are.
    pub fn of_value(mut value: &'a Expression<'a>) -> Option<Self> {
        loop {
            match value.get_inner_expression() {
                Expression::ArrowFunctionExpression(arrow) => return Some(callable!(arrow)),
                Expression::FunctionExpression(function) => return Some(callable!(function)),
                Expression::CallExpression(call)
                    if matches!(call.callee_name(), Some("memo" | "forwardRef")) =>
                {
                    value = call.arguments.first()?.as_expression()?;
                }
                _ => return None,
            }
        }
    }

    /// A function type, or the first overload of an object type that starts with call signatures.
    pub fn of_type(annotation: &'a TSTypeAnnotation<'a>) -> Option<Self> {
        match &annotation.type_annotation {
            TSType::TSFunctionType(it) => Some(Self {
                generics: it.type_parameters.as_deref(),
                parameters: &it.params,
                result: Some(&it.return_type),
            }),
            TSType::TSTypeLiteral(literal) => match literal.members.first()? {
                TSSignature::TSCallSignatureDeclaration(it) => Some(callable!(it)),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Source<'_> {
    /// `<T>(name: T, optional?: number) → boolean`.
    pub fn signature(&self, callable: Callable) -> String {
        let mut output = generics(callable.generics);
        output.push('(');
        for parameter in &callable.parameters.items {
            write_pattern(&mut output, &parameter.pattern);
            if parameter.optional || parameter.initializer.is_some() {
                output.push('?');
            }
            self.write_annotation(&mut output, HAS_TYPE, parameter.type_annotation.as_deref());
            output.push_str(", ");
        }
        if let Some(rest) = &callable.parameters.rest {
            output.push_str("...");
            write_pattern(&mut output, &rest.rest.argument);
            self.write_annotation(&mut output, HAS_TYPE, rest.type_annotation.as_deref());
        }
        close_list(&mut output, ")");
        self.write_annotation(&mut output, RETURNS, callable.result);
        output
    }

    /// `: number`. A literal type is left out, being the value itself.
    pub fn value_signature(&self, annotation: Option<&TSTypeAnnotation>) -> String {
        let mut output = String::new();
        let annotation = annotation.filter(|it| !matches!(it.type_annotation, TSType::TSLiteralType(_)));
        self.write_annotation(&mut output, HAS_TYPE, annotation);
        output
    }

    /// The dotted name and the span of each base of `class`. One that a call makes is named by its callee.
    pub fn class_bases(&self, class: &Class) -> Vec<(Name, Span)> {
        let mut base = class.heritage_expression().map(Expression::get_inner_expression);
        while let Some(Expression::CallExpression(call)) = base {
            base = Some(call.callee.get_inner_expression());
        }
        let interfaces = class.implements.iter().map(|it| self.written(it.expression.span()));
        base.and_then(|base| Some((dotted(base)?, base.span()))).into_iter().chain(interfaces).collect()
    }

    /// The name that is written at `span`, with that span.
    pub fn written(&self, span: Span) -> (Name, Span) {
        (self.slice(span).into(), span)
    }

    /// Gives the type `symbol` its `bases`, and the signature `<T>(Base, Interface)`.
    pub fn describe_type(
        &self,
        symbol: &mut Symbol,
        parameters: Option<&TSTypeParameterDeclaration>,
        bases: Vec<(Name, Span)>,
    ) {
        let names: Vec<_> = bases.iter().map(|(name, _)| name).collect();
        symbol.signature = signature::of_type(&generics(parameters), &names);
        let reference = |(name, span)| self.reference(name, Role::Type, Relation::Base, span);
        symbol.references.extend(bases.into_iter().map(reference));
    }

    /// The name of a member. A computed one is kept only where it is a plain name, as in `[Symbol.iterator]`.
    pub fn key_name(&self, key: &PropertyKey) -> Option<Name> {
        match key {
            PropertyKey::PrivateIdentifier(private) => Some(self.slice(private.span).into()),
            _ => key
                .static_name()
                .map(Name::from)
                .or_else(|| Some(["[", &dotted(key.as_expression()?)?, "]"].concat().into())),
        }
    }

    fn write_annotation(&self, output: &mut String, lead: &str, annotation: Option<&TSTypeAnnotation>) {
        if let Some(annotation) = annotation.filter(|_| output.len() <= MAX_BYTES) {
            output.push_str(lead);
            self.write_type(output, annotation.type_annotation.span());
        }
    }
}

/// `a.b.c`, if `expression` is no more than that.
pub(super) fn dotted(mut expression: &Expression) -> Option<Name> {
    let mut parts = [""; MAX_NAME_PARTS];
    for first in (0..MAX_NAME_PARTS).rev() {
        let (part, object) = match expression.get_inner_expression() {
            Expression::Identifier(identifier) => (identifier.name.as_str(), None),
            Expression::ThisExpression(_) => ("this", None),
            Expression::Super(_) => ("super", None),
            Expression::StaticMemberExpression(member) => {
                (member.property.name.as_str(), Some(&member.object))
            }
            Expression::PrivateFieldExpression(member) => (member.field.name.as_str(), Some(&member.object)),
            _ => return None,
        };
        parts[first] = part;
        let Some(object) = object else {
            let mut name = Name::new(part);
            parts[first + 1..].iter().for_each(|part| name.extend([".", *part]));
            return Some(name);
        };
        expression = object;
    }
    None
}

fn generics(parameters: Option<&TSTypeParameterDeclaration>) -> String {
    let Some(parameters) = parameters else { return String::new() };
    let names: Vec<_> = parameters.params.iter().map(|parameter| parameter.name.name.as_str()).collect();
    format!("<{}>", names.join(", "))
}

/// A parameter's name, or the names at the top of its destructuring.
fn write_pattern(output: &mut String, pattern: &BindingPattern) {
    let name = |pattern: &BindingPattern| {
        pattern.get_identifier_name().map_or("…".into(), |it| Name::new(it.as_str()))
    };
    let (opener, names, rest, closer): (_, Vec<_>, _, _) = match pattern {
        BindingPattern::ObjectPattern(object) => {
            let keys = object.properties.iter().map(|it| match &it.key {
                PropertyKey::StaticIdentifier(key) => Name::new(key.name.as_str()),
                _ => name(&it.value),
            });
            ("{", keys.collect(), &object.rest, "}")
        }
        BindingPattern::ArrayPattern(array) => {
            ("[", array.elements.iter().flatten().map(name).collect(), &array.rest, "]")
        }
        _ => return output.push_str(&name(pattern)),
    };
    output.push_str(opener);
    names.iter().for_each(|name| output.extend([name, ", "]));
    rest.iter().for_each(|rest| output.extend(["...", &name(&rest.argument)]));
    close_list(output, closer);
}

fn close_list(output: &mut String, closer: &str) {
    output.truncate(output.strip_suffix(", ").unwrap_or(output).len());
    output.push_str(closer);
}
