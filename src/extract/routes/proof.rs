//! Tells a call that declares a route from one that sends a request or reads a map.

use super::{
    call::{Call, Span},
    rule::{Form, Place, Proof, Rule, Verb},
    values::Spelled,
    walk::{Handler, Walk},
};
use crate::{
    language::pattern,
    lexer::{NOTHING, STRING, WORD},
};

/// The first parameters of a function that takes a request, and not the answer to one.
const REQUESTS: &str = "req _req request _request ctx _ctx c _c context _";
/// What is called on the answer to a request, and on a route of gorilla/mux.
const ON_ANSWERS: [&str; 5] = ["then", "catch", "expect", "subscribe", "pipe"];
const ON_ROUTES: [&str; 3] = ["Methods", "Name", "Queries"];

impl Walk<'_> {
    /// Whether `call` declares a route at `path`. `is_router` says that its receiver was seen to be made as one.
    pub fn is_proven(&self, rule: &Rule, call: &Call, path: &Spelled, is_router: bool) -> bool {
        let (tokens, text) = (self.tokens, path.text.as_str());
        let target = call.get(rule.target).filter(|it| tokens.kind(it.start) != STRING || it.len() > 1);
        let receiver = self.receiver(call.name);
        let is_named =
            [receiver, tokens.text(self.level.head)].iter().any(|it| self.framework.is_router_name(it));
        let chained = if tokens.kind(call.last + 1) == b'.' { tokens.text(call.last + 2) } else { "" };
        match (self.framework.proof, target) {
            _ if text.contains("://") => false,
            (Proof::Router, _) => {
                let is_plain_call = tokens.starts_name(call.name) && tokens.text_before(call.name) != "def";
                let has_target = call.get(rule.target).is_some() || rule.target.1 == Place::Nowhere;
                has_target && if rule.form == Form::Function { is_plain_call } else { is_named }
            }
            (_, None) => false,
            (Proof::Name, _) => true,
            (Proof::Slash, _) => {
                text.starts_with('/')
                    || text.is_empty()
                    || !path.is_literal && matches!(rule.verb, Verb::InTarget)
            }
            (Proof::Statement, _) => {
                let is_sure = is_router || is_named || tokens.text(call.name).chars().all(char::is_uppercase);
                self.is_statement()
                    && (chained.is_empty() || ON_ROUTES.contains(&chained))
                    && !text.contains(' ')
                    && (is_sure || text.contains('/') || text == "*")
            }
            (Proof::RouterOrHandler, Some(target)) => {
                let is_awaited =
                    tokens.text_before(self.level.head) == "await" || ON_ANSWERS.contains(&chained);
                let is_path = text.starts_with(['/', '*']) || text.contains("}/");
                let is_added =
                    is_named && self.is_statement() && (is_path || pattern::fits(receiver, "*router"));
                !is_awaited
                    && match self.handler(target.clone()) {
                        Handler::Inline(function) => {
                            is_router || is_added || is_path && (is_named || self.takes_request(function))
                        }
                        _ => tokens.kind(target.start) != b'{' && (is_router || is_added),
                    }
            }
        }
    }

    /// Whether the current chain stands alone, so that its result is dropped.
    fn is_statement(&self) -> bool {
        let (tokens, head) = (self.tokens, self.level.head);
        matches!(tokens.kind_before(head), NOTHING | b';' | b'{' | b'}')
            || tokens.starts_line(head)
                && matches!(tokens.kind_before(head), b')' | b']' | b':' | WORD | STRING)
    }

    fn takes_request(&self, function: Span) -> bool {
        let tokens = self.tokens;
        let start = function.start + usize::from(tokens.text(function.start) == "async");
        let has_brackets = tokens.kind(start) == b'(' || tokens.text(start) == "function";
        let bracket = (start..start + 3).find(|&at| tokens.kind(at) == b'(').filter(|_| has_brackets);
        pattern::fits(tokens.text(bracket.map_or(start, |at| at + 1)), REQUESTS)
    }
}
