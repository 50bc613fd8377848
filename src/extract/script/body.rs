//! The walk through code and types, which gathers calls, throws, requires and uses of imported names.

use std::mem::swap;

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashSet;

use super::{
    Reader,
    modules::{literal, require_source, required},
    signature::dotted,
};
use crate::model::{Name, Reference, Relation, Role, Symbol};

/// What lies deeper than this is not looked at, which bounds the stack.
const MAX_DEPTH: u32 = 600;
/// No test such as `require.main === module` is longer.
const MAX_MAIN_CHECK_BYTES: u32 = 200;

/// What the walk has found.
#[derive(Default)]
pub(super) struct Uses<'a> {
    /// Those of the symbol being read, or else of the file.
    pub references: Vec<Reference>,
    /// Every `object.member` whose object is a plain name.
    pub members: Vec<(&'a str, &'a str)>,
    /// Plain names that are called, constructed or extended.
    pub invoked: FxHashSet<&'a str>,
    pub is_entry_point: bool,
    /// Whether `import.meta` shows the file to be a module.
    pub has_import_meta: bool,
    /// From the first to the last thing that was passed over for its depth.
    pub too_deep: Option<Span>,
    depth: u32,
}

impl<'a> Reader<'a> {
    /// Gives `symbol` the references that `visit` meets.
    pub(super) fn within<T>(&mut self, symbol: &mut Symbol, visit: impl FnOnce(&mut Self) -> T) -> T {
        swap(&mut self.uses.references, &mut symbol.references);
        let result = visit(self);
        swap(&mut self.uses.references, &mut symbol.references);
        result
    }

    /// Visits `callee` and records the call of it.
    pub(super) fn call(&mut self, callee: &Expression<'a>) {
        self.visit_expression(callee);
        let callee = callee.get_inner_expression();
        self.uses.invoked.extend(callee.get_identifier_reference().map(|it| it.name.as_str()));
        let method = || match callee {
            Expression::StaticMemberExpression(member) => {
                Some(Name::from_iter([".", member.property.name.as_str()]))
            }
            _ => None,
        };
        if let Some(name) = dotted(callee).or_else(method) {
            self.uses.references.push(self.source.reference(name, Role::Call, Relation::Used, callee.span()));
        }
    }

    /// Notes that `span` lies too deep to be read in full.
    pub(super) fn pass_over(&mut self, span: Span) {
        self.uses.too_deep = Some(self.uses.too_deep.map_or(span, |earlier| earlier.merge(span)));
    }
}

/// Limits the depth at nodes through which every cycle of the grammar passes.
macro_rules! bounded {
    ($($visit:ident $walk:ident $node:ident,)*) => {$(
        fn $visit(&mut self, it: &$node<'a>) {
            if self.uses.depth < MAX_DEPTH {
                self.uses.depth += 1;
                walk::$walk(self, it);
                self.uses.depth -= 1;
            } else {
                self.pass_over(it.span());
            }
        }
    )*};
}

impl<'a> Visit<'a> for Reader<'a> {
    bounded! {
        visit_expression walk_expression Expression,
        visit_statement walk_statement Statement,
        visit_binding_pattern walk_binding_pattern BindingPattern,
        visit_assignment_target walk_assignment_target AssignmentTarget,
        visit_jsx_element walk_jsx_element JSXElement,
        visit_jsx_fragment walk_jsx_fragment JSXFragment,
        visit_jsx_member_expression_object walk_jsx_member_expression_object JSXMemberExpressionObject,
        visit_ts_type walk_ts_type TSType,
        visit_ts_type_name walk_ts_type_name TSTypeName,
        visit_ts_tuple_element walk_ts_tuple_element TSTupleElement,
        visit_ts_import_type_qualifier walk_ts_import_type_qualifier TSImportTypeQualifier,
        visit_ts_namespace_declaration walk_ts_namespace_declaration TSNamespaceDeclaration,
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if let Some(source) = require_source(it) {
            return self.import(it.span, source, None, &[]);
        }
        self.read_loader(it);
        self.call(&it.callee);
        it.type_arguments.iter().for_each(|types| self.visit_ts_type_parameter_instantiation(types));
        self.visit_arguments(&it.arguments);
    }

    fn visit_new_expression(&mut self, it: &NewExpression<'a>) {
        self.call(&it.callee);
        it.type_arguments.iter().for_each(|types| self.visit_ts_type_parameter_instantiation(types));
        self.visit_arguments(&it.arguments);
    }

    fn visit_tagged_template_expression(&mut self, it: &TaggedTemplateExpression<'a>) {
        self.call(&it.tag);
        self.visit_template_literal(&it.quasi);
    }

    fn visit_class_heritage(&mut self, it: &ClassHeritage<'a>) {
        self.uses.invoked.extend(it.expression.get_identifier_reference().map(|it| it.name.as_str()));
        walk::walk_class_heritage(self, it);
    }

    fn visit_jsx_opening_element(&mut self, it: &JSXOpeningElement<'a>) {
        // Lower-case tags are plain identifiers rather than references.
        if matches!(it.name, JSXElementName::IdentifierReference(_) | JSXElementName::MemberExpression(_)) {
            let (name, span) = self.source.written(it.name.span());
            self.uses.references.push(self.source.reference(name, Role::Call, Relation::Used, span));
        }
        walk::walk_jsx_opening_element(self, it);
    }

    fn visit_throw_statement(&mut self, it: &ThrowStatement<'a>) {
        let is_type =
            |name: &Name| name.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase));
        let raised = match it.argument.get_inner_expression() {
            Expression::NewExpression(new) => dotted(&new.callee).zip(Some(&new.callee)),
            Expression::CallExpression(call) => dotted(&call.callee).filter(is_type).zip(Some(&call.callee)),
            _ => None,
        };
        if let Some((name, callee)) = raised {
            let span = callee.get_inner_expression().span();
            self.uses.references.push(self.source.reference(name, Role::Type, Relation::Raised, span));
        }
        self.visit_expression(&it.argument);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        if !self.bind_required(it) {
            walk::walk_variable_declarator(self, it);
        }
    }

    fn visit_import_declaration(&mut self, it: &ImportDeclaration<'a>) {
        self.read_import(it);
    }

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        match literal(&it.source) {
            Some(source) => self.import(it.span, source, None, &[]),
            None => {
                self.read_computed_import(it.span, &it.source);
                self.visit_expression(&it.source);
            }
        }
    }

    fn visit_ts_import_type(&mut self, it: &TSImportType<'a>) {
        let name = it.qualifier.as_ref().and_then(|it| self.source.slice(it.span()).split('.').next());
        self.import(
            it.span,
            it.source.value.as_str(),
            None,
            name.map(|name| (name, name, it.span)).as_slice(),
        );
        walk::walk_ts_import_type(self, it);
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        let member = it.property.name.as_str();
        match &it.object {
            Expression::Identifier(object) => self.uses.members.push((object.name.as_str(), member)),
            Expression::ImportMeta(_) => {
                self.uses.has_import_meta = true;
                self.uses.is_entry_point |= member == "main";
            }
            object => match required(object) {
                Some(source) => self.import(it.span, source, None, &[(member, member, it.property.span)]),
                None => self.visit_expression(object),
            },
        }
    }

    fn visit_ts_qualified_name(&mut self, it: &TSQualifiedName<'a>) {
        match &it.left {
            TSTypeName::IdentifierReference(left) => {
                self.uses.members.push((left.name.as_str(), it.right.name.as_str()))
            }
            left => self.visit_ts_type_name(left),
        }
    }

    fn visit_jsx_member_expression(&mut self, it: &JSXMemberExpression<'a>) {
        match &it.object {
            JSXMemberExpressionObject::IdentifierReference(object) => {
                self.uses.members.push((object.name.as_str(), it.property.name.as_str()));
            }
            object => self.visit_jsx_member_expression_object(object),
        }
    }

    fn visit_binary_expression(&mut self, it: &BinaryExpression<'a>) {
        if it.operator.is_equality() && it.span.size() < MAX_MAIN_CHECK_BYTES {
            let sides = [&it.left, &it.right];
            let text = self.source.slice(it.span);
            self.uses.is_entry_point |= sides.iter().any(|side| side.is_specific_id("module"))
                && text.contains("require.main")
                || text.contains("process.argv") && text.contains("import.meta");
        }
        walk::walk_binary_expression(self, it);
    }
}
