//! One pass over a file's tokens, which keeps track of scopes and hands each call that a rule names to that rule.

use rustc_hash::FxHashMap;

use super::{
    call::{Call, Span, bracket_after},
    rule::{Form, Framework, Rule},
    scopes::{Holder, Scope, ScopeId, Scopes},
};
use crate::{
    language::Language,
    lexer::{DEFINE, PATH, STRING, Tokens, WORD, closer_of},
    model::Name,
};

/// A route as it is found. Its prefix is not known before the end of the file.
#[derive(Clone)]
pub(super) struct Found {
    pub verb: &'static str,
    pub path: String,
    pub scope: ScopeId,
    /// The first and last tokens of its declaration and handler.
    pub first: usize,
    pub last: usize,
    pub handler: Handler,
    pub doc: String,
}

impl Found {
    /// A route without a doc, which `tokens` declare.
    pub fn new(verb: &'static str, path: &str, scope: ScopeId, tokens: Span, handler: Handler) -> Self {
        let (first, last) = (tokens.start, tokens.end - 1);
        Self { verb, path: path.to_owned(), scope, first, last, handler, doc: String::new() }
    }
}

#[derive(Clone)]
pub(super) enum Handler {
    Unknown,
    /// A function that is written in these tokens.
    Inline(Span),
    /// A dotted name, and the byte at which its last part is written.
    Named(Name, usize),
}

/// Where a scope ends.
#[derive(Clone, Copy)]
pub(super) enum Until {
    /// After this token.
    Token(usize),
    /// With the expression that stands inside so many brackets.
    Expression(usize),
    /// At the next line that is indented no more than this.
    Dedent(usize),
}

/// A scope that is still open.
struct Frame<'t> {
    scope: ScopeId,
    until: Until,
    /// The variable that takes the expression, and the router that this has turned out to be.
    variable: Option<(&'t str, Option<ScopeId>)>,
    /// The innermost scope, from here outwards, that a rule opened.
    group: ScopeId,
}

/// What holds inside one pair of brackets.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub opener: Option<usize>,
    /// The first token of the latest chain of names and calls.
    pub head: usize,
    /// The router that this chain has made.
    pub router: Option<ScopeId>,
}

pub(super) struct Walk<'t> {
    pub tokens: &'t Tokens<'t>,
    pub framework: &'static Framework,
    pub rules: FxHashMap<&'static str, Vec<&'static Rule>>,
    pub scopes: Scopes<'t>,
    pub found: Vec<Found>,
    /// The string that each constant is set to.
    pub constants: FxHashMap<&'t str, usize>,
    /// The scope that annotations have made for the class that follows them.
    pub next_class: Scope,
    /// That of the routes which annotations have declared on the function that follows them.
    pub next_function: Option<ScopeId>,
    /// The annotations before this token have been read.
    pub annotations_end: usize,
    pub level: Level,
    outer_levels: Vec<Level>,
    frames: Vec<Frame<'t>>,
}

impl<'t> Walk<'t> {
    pub fn over(tokens: &'t Tokens<'t>, framework: &'static Framework) -> Self {
        let mut rules = FxHashMap::<_, Vec<_>>::default();
        for rule in framework.rules {
            rule.names.split(' ').for_each(|name| rules.entry(name).or_default().push(rule));
        }
        let is_constant = |&at: &usize| {
            matches!(tokens.kind(at), b'=' | DEFINE)
                && tokens.kind(at + 1) == STRING
                && (tokens.kind(at + 2) == b';' || tokens.starts_line(at + 2))
        };
        let mut walk = Self {
            tokens,
            framework,
            rules,
            scopes: Scopes::new(),
            found: Vec::new(),
            constants: tokens.all().filter(is_constant).map(|at| (assigned(tokens, at), at + 1)).collect(),
            next_class: Scope::default(),
            next_function: None,
            annotations_end: 0,
            level: Level { opener: None, head: 0, router: None },
            outer_levels: Vec::new(),
            frames: Vec::new(),
        };
        tokens.all().for_each(|at| walk.step(at));
        while let Some(frame) = walk.frames.pop() {
            walk.leave(frame);
        }
        walk
    }

    /// The innermost scope.
    pub fn scope(&self) -> ScopeId {
        self.frames.last().map_or(0, |frame| frame.scope)
    }

    /// The innermost scope that a rule opened.
    fn group(&self) -> ScopeId {
        self.frames.last().map_or(0, |frame| frame.group)
    }

    /// The scope that a call on the current chain adds to, and whether that is known to be a router.
    pub fn receiver_scope(&mut self, receiver: &str, at: usize) -> (ScopeId, bool) {
        // A group's parameter often shadows a router from outside, so only one made inside the group counts.
        let group = self.group();
        let holder = self.scopes.holder(receiver, at);
        match (self.level.router, holder) {
            (Some(router), _) => (router, true),
            (None, Some(it)) if it.whole > group => (it.router.unwrap_or(it.whole), it.router.is_some()),
            (None, _) => (self.scope(), holder.is_some_and(|it| it.router.is_some())),
        }
    }

    /// Puts what follows into `scope`.
    pub fn enter(&mut self, scope: ScopeId, until: Until) {
        self.frames.push(Frame { scope, until, variable: None, group: scope });
    }

    /// Makes `router` the result of the current chain.
    pub fn chain(&mut self, router: ScopeId) {
        /// A longer chain has given its variable a router already.
        const MAX_LINKS: usize = 32;
        let depth = self.outer_levels.len();
        let mut own = self
            .frames
            .iter_mut()
            .rev()
            .take(MAX_LINKS)
            .take_while(|it| matches!(it.until, Until::Expression(at) if at == depth));
        if let Some((_, result)) = own.find_map(|frame| frame.variable.as_mut()) {
            *result = Some(router);
        }
        self.level.router = Some(router);
        self.enter(router, Until::Expression(depth));
    }

    fn step(&mut self, at: usize) {
        let tokens = self.tokens;
        self.leave_scopes(at);
        if self.level.opener.is_some_and(|opener| tokens.partner(opener) <= at) {
            self.level = self.outer_levels.pop().unwrap_or(self.level);
        }
        if at >= self.annotations_end {
            self.read_annotations(at);
        }
        match tokens.kind(at) {
            WORD => self.word(at),
            b'=' | DEFINE if self.level.opener.is_none_or(|opener| tokens.kind(opener) == b'{') => {
                self.hold(assigned(tokens, at), Until::Expression(self.outer_levels.len()));
            }
            kind if closer_of(kind) != 0 && tokens.partner(at) > at => {
                let inner = Level { opener: Some(at), head: at, router: None };
                self.outer_levels.push(std::mem::replace(&mut self.level, inner));
            }
            _ => {}
        }
    }

    fn word(&mut self, at: usize) {
        let (tokens, text) = (self.tokens, self.tokens.text(at));
        let is_member = matches!(tokens.kind_before(at), b'.' | PATH);
        if !is_member {
            (self.level.head, self.level.router) = (at, None);
            self.enter_declaration(at);
        }
        let Some(rules) = self.rules_for(text).filter(|_| at >= self.annotations_end).cloned() else {
            return;
        };
        let starts_statement = tokens.starts_line(at) && tokens.kind_before(at) != b','
            || matches!(tokens.text_before(at), "do" | "{" | ";");
        for rule in rules {
            let call = match rule.form {
                Form::Command if starts_statement && tokens.kind(at + 1) != b'=' && !is_key(tokens, at) => {
                    Call::command(tokens, at)
                }
                Form::Method if is_member && bracket_after(tokens, at).is_some() => Call::at(tokens, at),
                Form::Function if bracket_after(tokens, at).is_some() => Call::at(tokens, at),
                _ => continue,
            };
            if self.apply(rule, &call).is_some() {
                return;
            }
        }
    }

    fn rules_for(&self, name: &str) -> Option<&Vec<&'static Rule>> {
        let by_last_word = || {
            let last = name.rfind(char::is_uppercase).filter(|_| name.starts_with(char::is_uppercase))?;
            self.rules.get(Name::from_iter(["*", &name[last..]]).as_str())
        };
        self.rules.get(name).or_else(by_last_word)
    }

    /// Opens the scope of a class, or of a function that may be mounted by its name.
    fn enter_declaration(&mut self, at: usize) {
        /// How many words and brackets may stand between a keyword and its body.
        const MAX_HEAD: usize = 60;
        let tokens = self.tokens;
        let is_class = matches!(tokens.text(at), "class" | "interface");
        if !is_class && !matches!(tokens.text(at), "fn" | "func" | "function") {
            return;
        }
        // A Go method has its receiver first.
        let is_method = tokens.text(at) == "func" && tokens.starts_line(at) && tokens.kind(at + 1) == b'(';
        let name = if is_method { tokens.after(at + 1) } else { at + 1 };
        let mut head = tokens.outermost(name..tokens.all().end).take(MAX_HEAD);
        let body =
            head.find(|&it| matches!(tokens.kind(it), b'{' | b';')).filter(|_| tokens.kind(name) == WORD);
        let until = match body {
            _ if tokens.language == Language::Python => Until::Dedent(self.tokens.indentation(at)),
            Some(body) => Until::Token(tokens.partner(body)),
            None => return,
        };
        if is_class {
            // An MVC controller with no route of its own is reached by the usual convention.
            let is_mvc = tokens.language == Language::CSharp && tokens.text(name + 2) == "Controller";
            self.next_class.is_conventional = is_mvc && self.next_class.prefix.is_empty();
            let class =
                Scope { controller: tokens.text(name).to_owned(), ..std::mem::take(&mut self.next_class) };
            let group = self.group();
            // A nested class has a path of its own.
            let scope = self.scopes.add(0, class);
            return self.frames.push(Frame { scope, until, variable: None, group });
        }
        self.hold(tokens.text(name), until);
        // Actix mounts such a route by its function's name.
        if let Some(routes) = self.next_function.take() {
            self.scopes.list[routes].parent = Some(self.scope());
        }
    }

    /// Opens a scope that goes by `name` from its end on.
    fn hold(&mut self, name: &'t str, until: Until) {
        let (scope, group) = (self.scopes.add(self.scope(), Scope::default()), self.group());
        self.frames.push(Frame { scope, until, variable: Some((name, None)), group });
    }

    fn leave_scopes(&mut self, at: usize) {
        let tokens = self.tokens;
        let goes_on =
            || tokens.kind(at) == b'.' || matches!(tokens.kind_before(at), b'.' | b'=' | b'+' | DEFINE);
        let ends_expression = || {
            matches!(tokens.kind(at), b';' | b',')
                || tokens.starts_line(at) && !goes_on() && tokens.partner(at) >= at
                || self.level.opener.is_some_and(|opener| tokens.partner(opener) <= at)
        };
        let (depth, is_over) = (self.outer_levels.len(), !self.frames.is_empty() && ends_expression());
        let indent =
            (tokens.starts_line(at) && self.level.opener.is_none()).then(|| self.tokens.indentation(at));
        let has_ended = |frame: &mut Frame| match frame.until {
            Until::Token(last) => last < at,
            Until::Expression(own) => own > depth || own == depth && is_over,
            Until::Dedent(own) => indent.is_some_and(|indent| indent <= own),
        };
        while let Some(frame) = self.frames.pop_if(has_ended) {
            self.leave(frame);
        }
    }

    /// Declares the name that `frame` holds.
    fn leave(&mut self, frame: Frame<'t>) {
        if let Some((name, router)) = frame.variable {
            let expiry = self.level.opener.map_or(usize::MAX, |opener| self.tokens.partner(opener));
            self.scopes.declare(name, Holder { whole: frame.scope, router, expiry });
        }
    }
}

/// The variable that the `=` at `at` sets, which may have a plain type after it.
pub(super) fn assigned<'s>(tokens: &Tokens<'s>, at: usize) -> &'s str {
    let colon = (2..7)
        .map(|back| at.wrapping_sub(back))
        .take_while(|&it| !tokens.starts_line(it))
        .find(|&it| tokens.kind(it) == b':');
    tokens.text_before(colon.unwrap_or(at))
}

fn is_key(tokens: &Tokens, at: usize) -> bool {
    tokens.kind(at + 1) == b':' && tokens.touches_previous(at + 1)
}
