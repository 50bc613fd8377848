//! Calls that give routes a prefix or a controller: routers, groups and mounts.

use super::{
    call::{Call, Span},
    rule::{Effect, Paths, Place, Proof, Rule, at},
    scopes::{Scope, ScopeId},
    walk::{Until, Walk},
};
use crate::lexer::WORD;

/// `include(([…], "app"))` has three lists, and a few more may stand beside them.
const MAX_INCLUDED_LISTS: usize = 8;
/// A name this short before a dot is a method's receiver, as in Go's `s.adminRouter()`, and no other module.
const MAX_RECEIVER_BYTES: usize = 3;

impl<'t> Walk<'t> {
    /// Applies `rule` to a call on the router whose routes go into `scope`. `None` if it turns out not to fit.
    pub fn add_group(&mut self, rule: &Rule, call: &Call<'t>, scope: ScopeId) -> Option<()> {
        let prefix = self.prefix(rule, call);
        let target = call.get(rule.target).filter(|it| Some(it) != call.get(rule.path).as_ref());
        match rule.effect {
            Effect::Router => {
                let router = self.scopes.prefixed(scope, prefix?);
                self.chain(router);
            }
            Effect::Prefix => self.scopes.list[Some(scope).filter(|&it| it > 0)?].prefix = prefix?,
            Effect::Controller => {
                let controller = self.class_name(call.get(at(0))?).into();
                let router = self.scopes.add(scope, Scope { controller, ..Scope::default() });
                self.chain(router);
            }
            Effect::Include => {
                let is_list = |it: &Span| matches!(self.tokens.text(it.start), "include" | "(" | "[");
                let (included, mount) = (target.filter(is_list)?, self.scopes.prefixed(scope, prefix?));
                self.mount_included(included, mount);
                self.enter(mount, Until::Token(call.last));
            }
            _ if target.is_none() && rule.target.1 != Place::Nowhere => return None,
            _ => {
                // `app.use(router)` has no path.
                let mount = self.scopes.prefixed(scope, prefix.unwrap_or_default());
                target.into_iter().for_each(|target| self.mount_named(target, mount));
                // tRPC mounts each router under its key.
                let entries = call.keyed.iter().filter(|_| self.framework.paths == Paths::Dotted);
                for (key, value) in entries.filter(|(_, value)| value.len() == 1).collect::<Vec<_>>() {
                    let under_key = self.scopes.prefixed(mount, self.tokens.text(*key).to_owned());
                    self.mount_named(value.clone(), under_key);
                }
                self.enter(mount, Until::Token(call.last));
            }
        }
        Some(())
    }

    /// The prefix that `call` gives. One that is an option may be left out; one that is an argument may not.
    fn prefix(&self, rule: &Rule, call: &Call) -> Option<String> {
        let written = call.get(rule.path).and_then(|span| self.paths(span).into_iter().next());
        // The name in `app.use(auth, router)` is no path.
        let takes_names = rule.effect != Effect::Mount
            || call.plain.len() == 2 && self.framework.proof != Proof::RouterOrHandler;
        match rule.path.1 {
            Place::Key if self.tokens.kind_before(self.level.head) == b':' => Some(self.own_key().to_owned()),
            Place::At(_) => Some(written.filter(|path| path.is_literal || takes_names)?.text),
            _ => Some(written.map(|path| path.text).unwrap_or_default()),
        }
    }

    /// Mounts each name that Django's `include(…)` is given, or has among its patterns: `api`, `*router.urls`.
    fn mount_included(&mut self, target: Span, mount: ScopeId) {
        let tokens = self.tokens;
        let mut pending = vec![target];
        for _ in 0..MAX_INCLUDED_LISTS {
            for at in pending.pop().into_iter().flat_map(|span| tokens.outermost(span)) {
                match tokens.kind(at) {
                    b'(' | b'[' if tokens.kind_before(at) != WORD || tokens.text_before(at) == "include" => {
                        pending.push(tokens.inside(at))
                    }
                    WORD if tokens.starts_name(at) && !matches!(tokens.kind(at + 1), b'(' | b'=') => {
                        self.scopes.mount(tokens.text(at), at, mount)
                    }
                    _ => {}
                }
            }
        }
    }

    /// Mounts the variable or the function that `target` names: `api`, `api.routes()`, `s.adminRouter()`.
    fn mount_named(&mut self, target: Span, mount: ScopeId) {
        let (tokens, start) = (self.tokens, target.start);
        if tokens.kind(start) != WORD || self.is_function(&target) {
            return;
        }
        let (first, last) = (tokens.text(start), tokens.name_end(start) - 1);
        if self.scopes.holder(first, start).is_some() {
            self.scopes.mount(first, start, mount);
        } else if last == start
            || matches!(first, "this" | "self" | "Self")
            || first.len() <= MAX_RECEIVER_BYTES
        {
            self.scopes.mount(tokens.text(last), start, mount);
        }
    }
}
