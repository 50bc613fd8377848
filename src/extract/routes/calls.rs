//! Applies a rule to a call.

use super::{
    call::{Call, Span},
    rule::{Effect, Form, Paths, Place, Proof, Rule, Verb, at, verb_in},
    scopes::{Scope, ScopeId},
    table::ANY,
    values::Spelled,
    walk::{Found, Handler, Until, Walk, assigned},
};
use crate::{
    language::pattern,
    lexer::{NOTHING, STRING, WORD},
};

/// The first parameters of a function that takes a request, and not the answer to one.
const REQUESTS: &str = "req _req request _request ctx _ctx c _c context _";
/// How much of a list or a chain is looked through, which keeps the work on nested ones linear.
const MAX_SEARCHED: usize = 400;

impl<'t> Walk<'t> {
    /// `None` if `call` turns out not to fit `rule`.
    pub fn apply(&mut self, rule: &Rule, call: &Call<'t>) -> Option<()> {
        if rule.form == Form::Command {
            return self.apply_command(rule, call);
        }
        let tokens = self.tokens;
        let receiver = if rule.form == Form::Method { self.receiver(call.name) } else { "" };
        let (scope, is_router) = self.receiver_scope(receiver, call.name);
        let prefix = || match rule.path.1 {
            Place::Key if tokens.kind_before(self.level.head) == b':' => Some(self.own_key().to_owned()),
            Place::At(_) => Some(
                self.paths(call.get(rule.path)?)
                    .into_iter()
                    .find(|it| {
                        it.is_literal
                            || rule.effect == Effect::Router && it.text.contains('.')
                            || call.plain.len() == 2 && self.framework.proof != Proof::RouterOrHandler
                    })?
                    .text,
            ),
            _ => Some(
                call.get(rule.path).and_then(|it| self.paths(it).pop()).map(|it| it.text).unwrap_or_default(),
            ),
        };
        match rule.effect {
            Effect::RouteOrInclude
                if tokens.kind_before(call.name) == b'.' || tokens.text_before(call.name) == "def" =>
            {
                return None;
            }
            Effect::RouteOrInclude if self.is_include(call.get(rule.target)?) => {
                let mount = self.scopes.prefixed(scope, prefix()?);
                self.mount_included(call.get(rule.target)?, mount);
                self.enter(mount, Until::Token(call.last));
            }
            Effect::Route | Effect::RouteOrInclude => self.add_routes(rule, call, scope, is_router)?,
            Effect::Router => {
                let router = self.scopes.prefixed(scope, prefix()?);
                self.chain(router);
            }
            Effect::Prefix => self.scopes.list[Some(scope).filter(|_| is_router)?].prefix = prefix()?,
            Effect::Controller => {
                let controller = self.class_name(call.get(at(0))?).into();
                let router = self.scopes.add(scope, Scope { controller, ..Scope::default() });
                self.chain(router);
            }
            Effect::Mount => {
                let target = call.get(rule.target).filter(|it| Some(it) != call.get(rule.path).as_ref());
                if target.is_none() && rule.target.1 != Place::Nowhere {
                    return None;
                }
                // `app.use(router)` has no path.
                let mount = self.scopes.prefixed(scope, prefix().unwrap_or_default());
                target.into_iter().for_each(|target| self.mount_named(target, mount));
                for (key, value) in call.keyed.iter().filter(|_| self.framework.paths == Paths::Dotted) {
                    let under_key = self.scopes.prefixed(mount, tokens.text(*key).to_owned());
                    Some(value)
                        .filter(|it| it.len() == 1)
                        .into_iter()
                        .for_each(|it| self.mount_named(it.clone(), under_key));
                }
                self.enter(mount, Until::Token(call.last));
            }
            _ => return None,
        }
        Some(())
    }

    /// The last word before the first call of the current chain: `router` in `this.router.use(a).get(…)`.
    pub fn receiver(&self, name: usize) -> &'t str {
        let (tokens, head) = (self.tokens, self.level.head);
        let end = tokens.name_end(head).min(name + 1);
        let is_called = end > head + 1 && matches!(tokens.kind(end), b'(' | b'<');
        tokens.text(end - if is_called { 3 } else { 1 })
    }

    /// The key or the variable that takes the current chain.
    fn own_key(&self) -> &'t str {
        let (tokens, head) = (self.tokens, self.level.head);
        match tokens.kind_before(head) {
            b':' => super::call::word(tokens, head.wrapping_sub(2)),
            b'=' => assigned(tokens, head - 1),
            _ => "",
        }
    }

    fn add_routes(&mut self, rule: &Rule, call: &Call<'t>, scope: ScopeId, is_router: bool) -> Option<()> {
        let tokens = self.tokens;
        let (written, target) = (call.get(rule.path), call.get(rule.target));
        // In `route("/x").get(handler)` the chain has the path.
        let is_on_chain = self.level.router.is_some_and(|id| {
            !self.scopes.list[id].prefix.is_empty()
                || rule.path.1 == Place::Nowhere
                || matches!(rule.verb, Verb::InTarget)
        });
        let mut paths = written
            .clone()
            .filter(|it| Some(it) != target.as_ref())
            .map(|it| self.paths(it))
            .unwrap_or_default();
        let literal = |text: &str| vec![Spelled { text: text.to_owned(), is_literal: true }];
        if rule.path.1 == Place::Key {
            paths = literal(Some(self.own_key()).filter(|key| !key.is_empty())?);
        } else if is_on_chain
            && paths.iter().all(|path| !path.is_literal)
            && (written == target || written.is_none() || self.framework.proof == Proof::RouterOrHandler)
        {
            paths = literal("");
        }
        let handler = target.clone().map_or(Handler::Unknown, |it| self.handler(it));
        let verbs = match rule.verb {
            Verb::InTarget => self.verbs_in(target.clone()?),
            Verb::Around => {
                let path = paths.first_mut()?;
                let before = path
                    .text
                    .split_once(' ')
                    .and_then(|(verb, rest)| Some((verb_in(verb)?, rest.trim().to_owned())));
                let mut verbs = Vec::from_iter(before.map(|(verb, rest)| (path.text = rest, verb).1));
                if tokens.text(call.last + 2) == "Methods" {
                    let methods = tokens.inside(call.last + 3).take(MAX_SEARCHED);
                    verbs.extend(methods.filter_map(|at| verb_in(super::call::word(tokens, at))));
                }
                verbs.extend(verbs.is_empty().then_some(ANY));
                verbs.into_iter().map(|verb| (verb, handler.clone(), None)).collect()
            }
            _ => self.verbs(rule, call).into_iter().map(|verb| (verb, handler.clone(), None)).collect(),
        };
        paths.retain(|path| self.is_proven(rule, call, path, target.as_ref(), is_router));
        if paths.is_empty() || verbs.is_empty() {
            return None;
        }
        for (path, (verb, handler, span)) in
            paths.iter().flat_map(|path| verbs.iter().map(move |verb| (path, verb)))
        {
            // Of several verbs in one call, each covers only its own handler.
            let own = span.clone().filter(|_| verbs.len() > 1);
            let start = if rule.path.1 == Place::Key { self.level.head } else { call.name };
            let (first, last) = own.map_or((start, call.last), |span: Span| (span.start, span.end - 1));
            let (path, handler) = (path.text.clone(), handler.clone());
            self.found.push(Found { verb, path, scope, first, last, handler, doc: String::new() });
        }
        Some(())
    }

    /// The verbs that a rule finds in the name or the arguments of `call`.
    pub fn verbs(&self, rule: &Rule, call: &Call) -> Vec<&'static str> {
        let mut verbs = match rule.verb {
            Verb::Fixed(verb) => vec![verb],
            Verb::Listed(argument, usual) => {
                // A path is no list of verbs, whatever words it has.
                let verbs = call.verbs(argument);
                if verbs.is_empty() && !usual.is_empty() { vec![usual] } else { verbs }
            }
            _ => vec![verb_in(self.tokens.text(call.name)).unwrap_or(ANY)],
        };
        let mut seen = Vec::new();
        verbs.retain(|verb| !seen.contains(verb) && (seen.push(*verb), true).1);
        verbs
    }

    /// Each verb of `get(list).post(add)` or `web::get().to(list)`, with its handler and its tokens.
    fn verbs_in(&self, target: Span) -> Vec<(&'static str, Handler, Option<Span>)> {
        let tokens = self.tokens;
        let (mut verbs, mut verb) = (Vec::new(), None);
        for at in
            tokens.outermost(target.clone()).take(MAX_SEARCHED).filter(|&at| tokens.kind(at + 1) == b'(')
        {
            let own = verb_in(tokens.text(at)).or((tokens.text(at) == "any").then_some(ANY));
            verb = own.or(verb);
            if (own.is_some() || tokens.text(at) == "to") && !tokens.inside(at + 1).is_empty() {
                let handler = Call::at(tokens, at).plain.first().map_or(Handler::Unknown, |it| {
                    // A closure's parameters have commas between them.
                    self.handler(if self.is_function(it) { tokens.inside(at + 1) } else { it.clone() })
                });
                verbs.push((verb.unwrap_or(ANY), handler, Some(at..tokens.after(at + 1))));
            }
        }
        if verbs.is_empty() {
            verbs.push((ANY, self.handler(target), None));
        }
        verbs
    }

    /// Whether `call` declares a route at `path`, rather than sending a request or reading a map.
    fn is_proven(
        &self,
        rule: &Rule,
        call: &Call,
        path: &Spelled,
        target: Option<&Span>,
        is_router: bool,
    ) -> bool {
        let (tokens, head, text) = (self.tokens, self.level.head, path.text.as_str());
        let is_named = || {
            self.framework.is_router_name(self.receiver(call.name))
                || self.framework.is_router_name(tokens.text(head))
        };
        let is_statement = matches!(tokens.kind_before(head), NOTHING | b';' | b'{' | b'}')
            || tokens.starts_line(head)
                && matches!(tokens.kind_before(head), b')' | b']' | b':' | WORD | STRING);
        let has_target = target.is_some_and(|it| tokens.kind(it.start) != STRING || it.len() > 1);
        match self.framework.proof {
            _ if text.contains("://") => false,
            Proof::Name => has_target,
            Proof::Slash => {
                has_target
                    && (text.starts_with('/')
                        || text.is_empty()
                        || !path.is_literal
                            && matches!(rule.verb, Verb::InTarget)
                            && target.is_some_and(|it| {
                                it.clone().take(MAX_SEARCHED).any(|at| verb_in(tokens.text(at)).is_some())
                            }))
            }
            Proof::Router => {
                (rule.form == Form::Function || is_named())
                    && (target.is_some() || rule.target.1 == Place::Nowhere)
            }
            Proof::Statement => {
                let is_path = text.contains('/') && !text.contains(' ') || text == "*";
                let is_sure =
                    is_router || is_named() || tokens.text(call.name).chars().all(char::is_uppercase);
                let is_result_used = tokens.kind(call.last + 1) == b'.'
                    && !matches!(tokens.text(call.last + 2), "Methods" | "Name" | "Queries");
                is_statement && has_target && !is_result_used && (is_path || is_sure && !text.contains(' '))
            }
            Proof::RouterOrHandler => {
                let is_path = text.starts_with(['/', '*']) || text.contains("}/");
                let is_answered = tokens.text_before(head) == "await"
                    || matches!(
                        tokens.text(call.last + 2),
                        "then" | "catch" | "expect" | "subscribe" | "pipe"
                    );
                let function = target.and_then(|it| match self.handler(it.clone()) {
                    Handler::Inline(function) => Some(function),
                    _ => None,
                });
                let takes_request = function.as_ref().is_some_and(|it| {
                    let start = it
                        .clone()
                        .take(4)
                        .find(|&at| tokens.kind(at) == b'(')
                        .map_or(it.start + usize::from(tokens.text(it.start) == "async"), |at| at + 1);
                    pattern::fits(tokens.text(start), REQUESTS)
                });
                let is_data = function.is_none() && target.is_some_and(|it| tokens.kind(it.start) == b'{');
                has_target
                    && !is_answered
                    && !is_data
                    && (is_router
                        || is_named()
                            && (is_statement
                                && (is_path || pattern::fits(self.receiver(call.name), "*router"))
                                || is_path && function.is_some())
                        || takes_request && is_path)
            }
        }
    }

    fn is_include(&self, target: Span) -> bool {
        self.tokens.text(target.start) == "include" || matches!(self.tokens.kind(target.start), b'(' | b'[')
    }

    /// Mounts each name that Django's `include(…)` is given, or has among its patterns: `api`, `*router.urls`.
    fn mount_included(&mut self, target: Span, mount: ScopeId) {
        let tokens = self.tokens;
        let mut pending = vec![target];
        for _ in 0..MAX_WRAPPING_LISTS {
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
        let tokens = self.tokens;
        if tokens.kind(target.start) != WORD || self.is_function(&target) {
            return;
        }
        let last = tokens.name_end(target.start) - 1;
        let is_held = self.scopes.holder(tokens.text(target.start), target.start).is_some();
        // A name inside another module is not this file's.
        let is_own = last == target.start
            || matches!(tokens.text(target.start), "this" | "self" | "Self")
            || tokens.text(target.start).len() < 4;
        if is_held || is_own {
            self.scopes.mount(tokens.text(if is_held { target.start } else { last }), target.start, mount);
        }
    }
}

/// `include(([…], "app"))` has three lists, and a few more may stand beside them.
const MAX_WRAPPING_LISTS: usize = 8;
