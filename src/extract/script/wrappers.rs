//! Symbols that are another function, class or component in a wrapper, as in `export default observer(Row)`.

use oxc_ast::ast::{CallExpression, Expression};
use rustc_hash::FxHashSet;

use super::{DEFAULT, Reader};
use crate::{
    model::{Name, SymbolKind},
    text,
};

/// A function whose name starts with one of these words makes something new of its argument, and wraps nothing.
#[rustfmt::skip]
const FACTORIES: [&str; 15] = [
    "build", "combine", "configure", "create", "generate", "get", "init", "load", "make", "mount", "parse",
    "register", "render", "run", "use",
];
/// With one of these as its last word it is a wrapper all the same, as `createFragmentContainer` is.
const WRAPPED: [&str; 3] = ["component", "container", "element"];
const MAX_LAYERS: usize = 16;

/// What the values of a file's symbols wrap. It is settled last, because functions are hoisted.
#[derive(Default)]
pub(super) struct Wrappers<'a> {
    /// A symbol, and the name inside its wrappers.
    named: Vec<(Name, &'a str)>,
    /// Constants that can be called or rendered, though their kind does not say so.
    callable: FxHashSet<Name>,
}

impl<'a> Wrappers<'a> {
    /// Notes what `value`, which `name` is bound to, wraps.
    pub fn note(&mut self, name: &Name, value: &'a Expression<'a>) {
        let layer = |outer: &&'a Expression<'a>| match outer {
            Expression::CallExpression(call) if !is_factory(call) => {
                Some(call.arguments.first()?.as_expression()?.get_inner_expression())
            }
            _ => None,
        };
        let value = value.get_inner_expression();
        match std::iter::successors(Some(value), layer).take(MAX_LAYERS).skip(1).last() {
            Some(Expression::Identifier(inner))
                if name == DEFAULT || is_component_name(name) && is_component_name(&inner.name) =>
            {
                self.named.push((name.clone(), inner.name.as_str()));
            }
            Some(inner) if inner.is_function() => drop(self.callable.insert(name.clone())),
            // A styled component.
            None if matches!(value, Expression::TaggedTemplateExpression(_)) && is_component_name(name) => {
                self.callable.insert(name.clone());
            }
            _ => {}
        }
    }
}

impl Reader<'_> {
    /// Makes each wrapper an alias of what it wraps.
    pub(super) fn settle_wrappers(&mut self) {
        let Wrappers { named, mut callable } = std::mem::take(&mut self.wrappers);
        for (name, inner) in named {
            let is_code =
                |at: usize| matches!(self.symbols.list[at].kind, SymbolKind::Function | SymbolKind::Class);
            let is_wrapped =
                name != inner && (callable.contains(inner) || self.symbols.named(inner).any(is_code));
            let wrapper = self.symbols.named(&name).find(|&at| !self.symbols.list[at].kind.is_type());
            if let Some(at) = wrapper.filter(|_| is_wrapped) {
                self.symbols.list[at].alias_of = Some(inner.into());
                callable.insert(name);
            }
        }
    }
}

fn is_factory(call: &CallExpression) -> bool {
    let words = text::split_words(call.callee_name().unwrap_or_default());
    let is_among =
        |word: Option<&String>, list: &[&str]| word.is_some_and(|word| list.contains(&word.as_str()));
    is_among(words.first(), &FACTORIES) && !is_among(words.last(), &WRAPPED)
}

/// Whether `name` is capitalised, and no constant in capitals throughout.
fn is_component_name(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    name.starts_with(char::is_uppercase) && (name.len() == 1 || name.contains(char::is_lowercase))
}
