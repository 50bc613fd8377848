//! Routes that calls declare.

use super::{
    call::{Call, Span, word},
    rule::{Effect, Form, Place, Proof, Rule, Verb, verb_in},
    scopes::ScopeId,
    table::ANY,
    values::Spelled,
    walk::{Found, Handler, Walk, assigned},
};
use crate::text::split_words;

/// How much of a list or a chain is looked through, which keeps the work on nested ones linear.
const MAX_SEARCHED: usize = 400;

/// A verb with its handler, and the tokens that declare just that verb.
type Action = (&'static str, Handler, Span);

impl<'t> Walk<'t> {
    /// Adds the routes or the group that `call` declares. `None` if it turns out not to fit `rule`.
    pub fn apply(&mut self, rule: &Rule, call: &Call<'t>) -> Option<()> {
        let receiver = if rule.form == Form::Method { self.receiver(call.name) } else { "" };
        let receiver = call
            .get(rule.router)
            .filter(|it| !it.is_empty())
            .map_or(receiver, |it| self.tokens.text(it.end - 1));
        let (scope, is_router) = self.receiver_scope(receiver, call.name);
        match rule.effect {
            _ if rule.form == Form::Command => self.apply_command(rule, call),
            Effect::Route => self.add_routes(rule, call, scope, is_router),
            _ => self.add_group(rule, call, scope),
        }
    }

    /// The last word before the first call of the current chain: `router` in `this.router.use(a).get(…)`.
    pub fn receiver(&self, name: usize) -> &'t str {
        let (tokens, head) = (self.tokens, self.level.head);
        let end = tokens.name_end(head).min(name + 1);
        let is_called = end > head + 2 && matches!(tokens.kind(end), b'(' | b'<');
        tokens.text(end - if is_called { 3 } else { 1 })
    }

    /// The key or the variable that takes the current chain.
    pub fn own_key(&self) -> &'t str {
        let (tokens, head) = (self.tokens, self.level.head);
        match tokens.kind_before(head) {
            b':' => word(tokens, head.wrapping_sub(2)),
            b'=' => assigned(tokens, head - 1),
            _ => "",
        }
    }

    /// The distinct verbs that a rule finds in the name or the arguments of `call`.
    pub fn verbs(&self, rule: &Rule, call: &Call) -> Vec<&'static str> {
        let tokens = self.tokens;
        let (listed, usual) = match rule.verb {
            Verb::Fixed(verb) => (Vec::new(), verb),
            Verb::Listed(argument, usual) => (call.verbs(argument), usual),
            Verb::Around if tokens.text(call.last + 2) == "Methods" => {
                let methods = tokens.inside(call.last + 3).take(MAX_SEARCHED);
                (methods.filter_map(|at| verb_in(word(tokens, at))).collect(), ANY)
            }
            Verb::Worded => (
                Vec::new(),
                split_words(tokens.text(call.name)).iter().find_map(|it| verb_in(it)).unwrap_or(ANY),
            ),
            _ => (Vec::new(), verb_in(tokens.text(call.name)).unwrap_or(ANY)),
        };
        let mut verbs = Vec::new();
        for verb in listed {
            verbs.extend(Some(verb).filter(|verb| !verbs.contains(verb)));
        }
        verbs.extend(Some(usual).filter(|usual| verbs.is_empty() && !usual.is_empty()));
        verbs
    }

    fn add_routes(&mut self, rule: &Rule, call: &Call<'t>, scope: ScopeId, is_router: bool) -> Option<()> {
        let (actions, count) = (self.actions(rule, call), self.found.len());
        for mut path in self.own_paths(rule, call) {
            // Go writes `"GET /users"`.
            let with_verb = path.text.split_once(' ').filter(|_| matches!(rule.verb, Verb::Around));
            let own_verb = with_verb.and_then(|(verb, rest)| Some((verb_in(verb)?, rest.trim().to_owned())));
            let (own_verb, rest) = own_verb.unzip();
            path.text = rest.unwrap_or(path.text);
            if self.is_proven(rule, call, &path, is_router) {
                for (verb, handler, tokens) in actions.iter().cloned() {
                    self.found.push(Found::new(own_verb.unwrap_or(verb), &path.text, scope, tokens, handler));
                }
            }
        }
        (self.found.len() > count).then_some(())
    }

    fn own_paths(&self, rule: &Rule, call: &Call) -> Vec<Spelled> {
        let literal = |text: &str| Spelled { text: text.to_owned(), is_literal: true };
        if rule.path.1 == Place::Key {
            return Vec::from_iter(Some(self.own_key()).filter(|key| !key.is_empty()).map(literal));
        }
        let written = call.get(rule.path).filter(|it| Some(it) != call.get(rule.target).as_ref());
        let paths = written.clone().map(|span| self.paths(span)).unwrap_or_default();
        // In `route("/x").get(auth, show)` and `resource("").to(show)`, the chain has the path.
        let is_on_chain = self.level.router.is_some_and(|router| match self.framework.proof {
            Proof::RouterOrHandler => {
                !self.scopes.list[router].prefix.is_empty() && paths.iter().all(|path| !path.is_literal)
            }
            proof => proof == Proof::Slash && written.is_none(),
        });
        if is_on_chain { vec![literal("")] } else { paths }
    }

    fn actions(&self, rule: &Rule, call: &Call) -> Vec<Action> {
        let target = call.get(rule.target);
        let whole = if rule.path.1 == Place::Key { self.level.head } else { call.name }..call.last + 1;
        let inner =
            target.clone().filter(|_| matches!(rule.verb, Verb::InTarget)).map(|it| self.actions_in(it));
        match inner.unwrap_or_default().as_slice() {
            [] => {
                let handler = target.map_or(Handler::Unknown, |it| self.handler(it));
                self.verbs(rule, call)
                    .into_iter()
                    .map(|verb| (verb, handler.clone(), whole.clone()))
                    .collect()
            }
            [(verb, handler, _)] => vec![(verb, handler.clone(), whole)],
            several => several.to_vec(),
        }
    }

    /// Reads `get(list).post(add)` or `web::get().to(list)`.
    fn actions_in(&self, target: Span) -> Vec<Action> {
        let tokens = self.tokens;
        let (mut actions, mut verb) = (Vec::new(), ANY);
        for at in tokens.outermost(target).take(MAX_SEARCHED).filter(|&at| tokens.kind(at + 1) == b'(') {
            let own = verb_in(tokens.text(at)).or((tokens.text(at) == "any").then_some(ANY));
            verb = own.unwrap_or(verb);
            if (own.is_some() || tokens.text(at) == "to") && !tokens.inside(at + 1).is_empty() {
                actions.push((verb, self.handler(tokens.inside(at + 1)), at..tokens.after(at + 1)));
            }
        }
        actions
    }
}
