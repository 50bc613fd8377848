//! Declarations that are written as plain statements: CommonJS exports and module wrappers.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::{
    DEFAULT, Reader,
    declarations::MAX_NESTING,
    modules::{argument, literal, required},
    prototypes::Member,
    signature::dotted,
};
use crate::model::Name;

const MAX_CHAINED_TARGETS: usize = 100;

/// What an assignment sets.
enum Target {
    /// `module.exports`.
    Module,
    /// `exports.name`.
    Export(Name),
    /// `Owner.prototype`.
    Prototype(Name),
    Member(Member),
}

impl<'a> Reader<'a> {
    /// Reads a top-level statement that is no declaration.
    pub(super) fn read_script_statement(&mut self, statement: &'a Statement<'a>, nesting: u32) {
        match statement {
            _ if nesting >= MAX_NESTING => {
                // Calls are still found here, and a long `else if` chain seldom holds anything else.
                if self.source.slice(statement.span()).contains("exports") {
                    self.pass_over(statement.span());
                }
                self.visit_statement(statement);
            }
            Statement::ExpressionStatement(it) => self.read_effect(&it.expression, it.span, nesting),
            // Exports are often guarded by a test for the environment.
            Statement::IfStatement(it) => {
                self.visit_expression(&it.test);
                let branches = std::iter::once(&it.consequent).chain(&it.alternate);
                branches.for_each(|branch| self.read_script_statement(branch, nesting + 1));
            }
            Statement::BlockStatement(it) => {
                it.body.iter().for_each(|it| self.read_script_statement(it, nesting + 1))
            }
            Statement::TryStatement(it) => {
                let blocks = std::iter::once(&it.block)
                    .chain(it.handler.iter().map(|it| &it.body))
                    .chain(&it.finalizer);
                blocks
                    .flat_map(|block| &block.body)
                    .for_each(|it| self.read_script_statement(it, nesting + 1));
            }
            _ => self.visit_statement(statement),
        }
    }

    /// Reads the exports in `var name = module.exports = value`, and gives the value if `name` is still a symbol.
    pub(super) fn read_chained_exports(
        &mut self,
        declarator: &'a VariableDeclarator<'a>,
        value: &'a Expression<'a>,
    ) -> Option<&'a Expression<'a>> {
        let name = declarator.id.get_binding_identifier()?.name.as_str();
        let (targets, last) = self.split_assignments(value);
        let is_module = targets.iter().any(|target| matches!(target, Target::Module));
        let is_exports = dotted(last).is_some_and(|it| it == "exports" || it == "module.exports");
        if is_exports || is_module && matches!(last, Expression::ObjectExpression(_)) {
            self.export_objects.insert(name);
            if !is_exports {
                self.export_module(last, declarator.span);
            }
            return None;
        }
        if let Expression::ObjectExpression(object) = last {
            self.objects.insert(name, object);
        }
        for target in targets {
            match target {
                Target::Module => self.export_local(name, DEFAULT, declarator.span),
                Target::Export(public) => self.export_local(name, &public, declarator.span),
                _ => {}
            }
        }
        Some(last)
    }

    /// Makes `value` the whole of the module's exports.
    pub(super) fn export_module(&mut self, value: &'a Expression<'a>, span: Span) {
        match value.get_inner_expression() {
            _ if let Some(source) = required(value) => self.reexport(span, source, None, &[]),
            Expression::ObjectExpression(object) => self.export_properties(object),
            Expression::Identifier(it) if self.export_objects.contains(it.name.as_str()) => {}
            Expression::Identifier(it) if let Some(object) = self.objects.remove(it.name.as_str()) => {
                for property in object.properties.iter().filter_map(ObjectPropertyKind::as_property) {
                    if let (Some(name), Expression::Identifier(local)) =
                        (property.key.static_name(), &property.value)
                    {
                        self.export_local(&local.name, &name, property.span);
                    }
                }
                self.export_local(&it.name, DEFAULT, span);
            }
            Expression::CallExpression(call)
                if call.callee.is_specific_member_access("Object", "freeze")
                    && let [Argument::ObjectExpression(object)] = &call.arguments[..] =>
            {
                self.export_properties(object)
            }
            _ => self.export_value(DEFAULT, value, span),
        }
    }

    fn export_properties(&mut self, object: &'a ObjectExpression<'a>) {
        for entry in &object.properties {
            match entry {
                ObjectPropertyKind::ObjectProperty(it) if let Some(name) = it.key.static_name() => {
                    let value = returned_value(&it.value).filter(|_| it.kind == PropertyKind::Get);
                    self.export_value(&name, value.unwrap_or(&it.value), it.span);
                }
                ObjectPropertyKind::SpreadProperty(it) if let Some(source) = required(&it.argument) => {
                    self.reexport(it.span, source, None, &[]);
                }
                _ => self.visit_object_property_kind(entry),
            }
        }
    }

    fn read_effect(&mut self, expression: &'a Expression<'a>, span: Span, nesting: u32) {
        let is_read = match expression {
            _ if nesting >= MAX_NESTING => false,
            Expression::AssignmentExpression(_) => self.read_assignment(expression, span),
            Expression::CallExpression(call) => {
                self.read_helper(call, span) || self.read_wrapper(call, nesting)
            }
            Expression::UnaryExpression(it) => return self.read_effect(&it.argument, span, nesting + 1),
            Expression::SequenceExpression(it) => {
                return it.expressions.iter().for_each(|it| self.read_effect(it, it.span(), nesting + 1));
            }
            _ => false,
        };
        if !is_read {
            self.visit_expression(expression);
        }
    }

    fn read_assignment(&mut self, assignment: &'a Expression<'a>, span: Span) -> bool {
        let (mut targets, value) = self.split_assignments(assignment);
        // Compilers announce exports with `exports.a = exports.b = void 0`.
        if value.is_void_0() || targets.is_empty() {
            return false;
        }
        let main = targets.iter().position(|target| matches!(target, Target::Module)).unwrap_or(0);
        let main = targets.remove(main);
        let first_name = match &main {
            Target::Module => {
                self.export_module(value, span);
                None
            }
            Target::Export(name) => {
                self.export_value(name, value, span);
                Some(name.as_str())
            }
            Target::Prototype(owner) => return self.add_prototype(owner, value),
            Target::Member(member) => {
                let is_read = self.add_member(member, value, span);
                for target in &targets {
                    if let Target::Member(alias) = target {
                        self.add_member_alias(alias, value, span);
                    }
                }
                return is_read;
            }
        };
        let local = value.get_identifier_reference().map(|it| it.name.as_str()).or(first_name);
        for target in targets {
            if let Target::Export(name) = target {
                self.export_local(local.unwrap_or(DEFAULT), &name, span);
            }
        }
        true
    }

    /// The recognised targets of `a = b = value`, and the value.
    fn split_assignments(&self, mut value: &'a Expression<'a>) -> (Vec<Target>, &'a Expression<'a>) {
        let mut targets = Vec::new();
        while let Expression::AssignmentExpression(it) = value
            && it.operator == AssignmentOperator::Assign
            && targets.len() < MAX_CHAINED_TARGETS
        {
            let member = it.left.as_member_expression();
            targets
                .extend(member.and_then(|it| self.target(&dotted(it.object())?, it.static_property_name()?)));
            value = &it.right;
        }
        (targets, value)
    }

    fn target(&self, object: &str, name: &str) -> Option<Target> {
        Some(match (object, name) {
            ("module", "exports") => Target::Module,
            (_, "__esModule") | ("this" | "module", _) => return None,
            (_, "prototype") => Target::Prototype(object.into()),
            _ if self.is_exports(object) => Target::Export(name.into()),
            _ => {
                let owner = object.strip_suffix(".prototype");
                Target::Member(Member {
                    owner: owner.unwrap_or(object).into(),
                    name: name.into(),
                    is_inherited: owner.is_some(),
                })
            }
        })
    }

    fn is_exports(&self, object: &str) -> bool {
        object == "module.exports" || self.export_objects.contains(object)
    }

    /// Reads `Object.defineProperty(exports, …)`, `Object.assign(exports, …)` and their like.
    fn read_helper(&mut self, call: &'a CallExpression<'a>, span: Span) -> bool {
        let (Some(first), Some(second)) = (argument(call, 0), argument(call, 1)) else { return false };
        let object = dotted(first).unwrap_or_default();
        match (call.callee_name(), second, argument(call, 2)) {
            (Some("__exportStar"), ..) if let Some(source) = required(first) => {
                self.reexport(span, source, None, &[])
            }
            (Some("assign"), _, None) if let Some(owner) = object.strip_suffix(".prototype") => {
                return self.add_prototype(owner, second);
            }
            _ if !self.is_exports(&object) => return false,
            (Some("assign"), Expression::ObjectExpression(properties), None) => {
                self.export_properties(properties)
            }
            (Some("defineProperty"), _, Some(Expression::ObjectExpression(descriptor)))
                if let Some(name) = literal(second).filter(|&name| name != "__esModule") =>
            {
                let mut fields = descriptor.properties.iter().filter_map(ObjectPropertyKind::as_property);
                let field =
                    fields.find(|it| matches!(it.key.static_name().as_deref(), Some("value" | "get")));
                let Some(field) = field else { return false };
                let returned =
                    returned_value(&field.value).filter(|_| field.key.is_specific_static_name("get"));
                self.export_value(name, returned.unwrap_or(&field.value), span);
            }
            _ => return false,
        }
        true
    }

    /// Reads the inside of a function that is run at once, or of a UMD or AMD factory, as the top level.
    fn read_wrapper(&mut self, call: &'a CallExpression<'a>, nesting: u32) -> bool {
        let callee = match &call.callee {
            Expression::StaticMemberExpression(it)
                if matches!(it.property.name.as_str(), "call" | "apply") =>
            {
                &it.object
            }
            callee => callee,
        };
        let arguments = || call.arguments.iter().filter_map(Argument::as_expression);
        let is_define = callee.is_specific_id("define");
        let factory = arguments().rfind(|it| it.is_function()).filter(|_| is_define || callee.is_function());
        let wrapper = factory.unwrap_or(callee);
        let Some(body) = synchronous_body(wrapper) else { return false };
        for other in std::iter::once(callee).chain(arguments()).filter(|&it| !std::ptr::eq(it, wrapper)) {
            match other {
                Expression::ArrayExpression(list) if is_define => {
                    let sources = list.elements.iter().filter_map(|it| literal(it.as_expression()?));
                    let modules = sources.filter(|source| !["require", "exports", "module"].contains(source));
                    modules.for_each(|source| self.import(list.span, source, None, &[]));
                }
                _ => self.visit_expression(other),
            }
        }
        match body.statements.split_last() {
            Some((Statement::ReturnStatement(last), rest))
                if let Some(value) = factory.and(last.argument.as_ref()) =>
            {
                self.read_statements(rest, false, nesting + 1);
                self.export_module(value, last.span);
            }
            _ => self.read_statements(&body.statements, false, nesting + 1),
        }
        true
    }
}

/// An asynchronous function that is run at once is a program's steps, and wraps no declarations.
fn synchronous_body<'a>(function: &'a Expression<'a>) -> Option<&'a FunctionBody<'a>> {
    match function {
        Expression::FunctionExpression(it) if !it.r#async => it.body.as_deref(),
        Expression::ArrowFunctionExpression(it) if !it.r#async => it.get_function_body(),
        _ => None,
    }
}

/// What a getter that does nothing else returns.
fn returned_value<'a>(getter: &'a Expression<'a>) -> Option<&'a Expression<'a>> {
    if let Expression::ArrowFunctionExpression(arrow) = getter
        && let Some(value) = arrow.get_expression()
    {
        return Some(value);
    }
    match &synchronous_body(getter)?.statements[..] {
        [Statement::ReturnStatement(only)] => only.argument.as_ref(),
        _ => None,
    }
}
