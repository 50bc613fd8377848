//! The shape of the table of frameworks.

use std::sync::OnceLock;

use regex::bytes::Regex;

use crate::language::{Language, pattern};

/// One way of declaring routes, which several frameworks may share.
pub(super) struct Framework {
    pub family: Language,
    /// What a file must hold to be scanned for it.
    pub sign: Sign,
    /// The first that fits a call applies.
    pub rules: &'static [Rule],
    /// Patterns for the names that routers go by.
    pub routers: &'static str,
    /// What a call must show, besides its name, to be taken for a route.
    pub proof: Proof,
    pub paths: Paths,
}

/// A regular expression that compiles on first use.
pub(super) struct Sign {
    pattern: &'static str,
    compiled: OnceLock<Regex>,
    /// Text that rules a file out.
    veto: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Proof {
    /// Nothing.
    Name,
    /// A path that starts with a slash, or is empty.
    Slash,
    /// A receiver that is named as a router.
    Router,
    /// A path with a slash in it, and a result that is dropped. A client's never is.
    Statement,
    /// A receiver that is known or named as a router, or else a path and a function that takes a request.
    RouterOrHandler,
}

/// How the parts of a path are put together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paths {
    /// With one slash before each.
    Rooted,
    /// The same, where `/users/` and `/users` are two routes, so that a group's root keeps its slash.
    Strict,
    /// As `Rooted`, but a sole part stays as it is written.
    Written,
    /// As `Rooted`, with `[controller]` and `[action]` filled in. A part that starts with a slash stands alone.
    Templated,
    /// End to end after one slash, without the anchors of a regular expression.
    Joined,
    /// With dots between them.
    Dotted,
}

/// What the calls or annotations of some names mean.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    /// One that starts with `*` stands for the last word of a capitalised name. Those of annotations are patterns.
    pub names: &'static str,
    pub form: Form,
    pub effect: Effect,
    pub verb: Verb,
    pub path: Argument,
    /// The handler, or what is mounted.
    pub target: Argument,
    /// The router, where that is not the receiver.
    pub router: Argument,
    /// The path of an annotation that is given none.
    pub usual_path: &'static str,
}

/// How a call is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// `router.name(…)` or `Route::name(…)`.
    Method,
    /// `name(…)`, with or without something before it.
    Function,
    /// `name …`, as the first word of a Ruby statement.
    Command,
    /// `@name(…)`, `@router.name(…)`, `[name(…)]` or `#[name(…)]`.
    Annotation,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effect {
    /// Declares a route. On a class, an annotation gives its path to the routes inside.
    Route,
    /// Mounts what Django's `include(…)` is given, if that is the target.
    Include,
    /// Gives a path to the verbs that annotate the same function, or to the routes in a class.
    Path,
    /// Makes a router, which gives its path to what is chained to it and to the variable that takes it.
    Router,
    /// Gives its path to the routes in its arguments, and to the router that it names.
    Mount,
    /// Gives its path to its receiver.
    Prefix,
    /// Names the controller of the routes that are chained to it.
    Controller,
    /// Marks a class as a client, whose annotations describe requests.
    Client,
    /// Rails' `scope`, and `namespace`, which also names a module.
    Scope,
    Namespace,
    /// Rails' `resources` and `resource`.
    Resources,
    /// Rails' `member` and `collection`.
    Member,
}

/// Where the verbs of a route are.
#[derive(Clone, Copy)]
pub(super) enum Verb {
    /// In the name of the call: `get`, `HttpPost`, `PutMapping`. Other names take any.
    Named,
    /// Among the words of that name: `RestPutById`.
    Worded,
    Fixed(&'static str),
    /// In an argument, with this one in its absence.
    Listed(Argument, &'static str),
    /// Before the path, as in `"GET /users"`, or in a chained `.Methods(…)`.
    Around,
    /// In the target, each with its own handler: `get(list).post(add)`, `web::get().to(list)`.
    InTarget,
}

/// An argument: the first of these keys that is given, and else the one in this place.
#[derive(Clone, Copy)]
pub(super) struct Argument(pub &'static str, pub Place);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Nowhere,
    At(usize),
    /// The last, if it is not the path.
    Last,
    /// No argument, but the key or the variable that takes the call's result.
    Key,
}

impl Sign {
    pub const fn new(pattern: &'static str) -> Self {
        Self { pattern, compiled: OnceLock::new(), veto: None }
    }

    pub const fn unless(mut self, veto: &'static str) -> Self {
        self.veto = Some(veto);
        self
    }

    pub fn is_in(&self, text: &str) -> bool {
        let compile = || Regex::new(&["(?m-u)", self.pattern].concat()).expect("the pattern is valid");
        self.compiled.get_or_init(compile).is_match(text.as_bytes())
            && !self.veto.is_some_and(|it| text.contains(it))
    }
}

impl Framework {
    pub fn is_router_name(&self, name: &str) -> bool {
        pattern::fits(name, self.routers)
    }
}

impl Rule {
    /// A rule whose verb is in its name, whose path is first and whose target is last.
    pub const fn new(form: Form, effect: Effect, names: &'static str) -> Self {
        Self {
            names,
            form,
            effect,
            verb: Verb::Named,
            path: at(0),
            target: Argument("", Place::Last),
            router: key(""),
            usual_path: "",
        }
    }

    pub const fn verb(self, verb: Verb) -> Self {
        Self { verb, ..self }
    }

    pub const fn path(self, path: Argument) -> Self {
        Self { path, ..self }
    }

    pub const fn target(self, target: Argument) -> Self {
        Self { target, ..self }
    }

    pub const fn router(self, router: Argument) -> Self {
        Self { router, ..self }
    }

    pub const fn usual_path(self, usual_path: &'static str) -> Self {
        Self { usual_path, ..self }
    }
}

impl Argument {
    pub const fn or(self, keys: &'static str) -> Self {
        Self(keys, self.1)
    }
}

pub(super) const fn at(place: usize) -> Argument {
    Argument("", Place::At(place))
}

pub(super) const fn key(keys: &'static str) -> Argument {
    Argument(keys, Place::Nowhere)
}

/// The verb that `word` spells: `get`, `"POST"`, `HttpPut`, `MapDelete`, `PatchMapping`, `MethodHead`.
pub(super) fn verb_in(word: &str) -> Option<&'static str> {
    const VERBS: [&str; 8] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE"];
    let word = ["Http", "Map", "Method"].iter().find_map(|start| word.strip_prefix(start)).unwrap_or(word);
    let word = ["Mapping", "_service"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word);
    VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(word))
}
