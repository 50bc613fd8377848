//! Methods and globals that are assigned rather than declared, as in `Owner.prototype.name = function …`.

use oxc_ast::ast::{Expression, IdentifierReference};
use oxc_ast_visit::Visit;
use oxc_span::Span;

use super::{Reader, signature::Callable};
use crate::model::{Name, Symbol, SymbolKind};

const GLOBAL_OBJECTS: [&str; 4] = ["window", "globalThis", "global", "root"];

/// `Owner.name` or `Owner.prototype.name`.
pub(super) struct Member {
    pub owner: Name,
    pub name: Name,
    /// Whether it is on the prototype.
    pub is_inherited: bool,
}

impl<'a> Reader<'a> {
    /// Reads `Owner.name = function …`, and a global set to a local name.
    pub(super) fn add_member(&mut self, member: &Member, value: &'a Expression<'a>, span: Span) -> bool {
        let Member { owner, name, .. } = member;
        if GLOBAL_OBJECTS.contains(&owner.as_str()) {
            let is_local = |it: &IdentifierReference| self.symbols.named(&it.name).next().is_some();
            let defines = value.is_anonymous_function_definition() || value.is_function();
            let is_shared =
                value.get_identifier_reference().map_or(defines, is_local) && !name.starts_with("on");
            if is_shared {
                self.export_value(name, value, span);
            }
            return is_shared;
        }
        let Some(mut method) = self.method(name, value, span) else { return false };
        self.within(&mut method, |reader| reader.visit_expression(value));
        self.attach(member, method);
        true
    }

    /// Reads the further targets of `Owner.a = Owner.b = function …`.
    pub(super) fn add_member_alias(&mut self, member: &Member, value: &'a Expression<'a>, span: Span) {
        if let Some(method) = self.method(&member.name, value, span) {
            self.attach(member, method);
        }
    }

    /// Reads `Owner.prototype = { … }`, and says whether `value` is such an object.
    pub(super) fn add_prototype(&mut self, owner: &str, value: &'a Expression<'a>) -> bool {
        let Expression::ObjectExpression(object) = value else { return false };
        let mut holder = Symbol::default();
        self.fill_object(&mut holder, object);
        self.uses.references.append(&mut holder.references);
        for method in holder.members {
            self.attach(
                &Member { owner: owner.into(), name: method.name.clone(), is_inherited: true },
                method,
            );
        }
        true
    }

    fn method(&self, name: &str, value: &'a Expression<'a>, span: Span) -> Option<Symbol> {
        let signature = self.source.signature(Callable::of_value(value)?);
        let symbol = self.source.symbol(name, SymbolKind::Method, span.start, span);
        Some(Symbol { signature, exported: !name.starts_with('_'), ..symbol })
    }

    /// Makes `method` a member of its owner, or a symbol of its own if that is declared elsewhere.
    fn attach(&mut self, member: &Member, mut method: Symbol) {
        let owner = member.owner.trim_start_matches("module.").trim_start_matches("exports.");
        match self.symbols.owner(owner) {
            Some(owner) if member.is_inherited && owner.kind == SymbolKind::Function => {
                owner.kind = SymbolKind::Class
            }
            Some(_) => {}
            None => method.exported &= member.is_inherited,
        }
        self.symbols.attach(owner, method);
    }
}
