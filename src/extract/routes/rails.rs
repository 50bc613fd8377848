//! Rails' routes, in which blocks give prefixes, and conventions name the controllers.

use super::{
    call::{Call, Span, word},
    rule::{Effect, Place, Rule, at, key},
    scopes::{Scope, ScopeId},
    table::RESOURCE,
    walk::{Found, Handler, Until, Walk},
};
use crate::{
    lexer::{STRING, WORD},
    model::Name,
};

const MAX_LISTED: usize = 30;

impl<'t> Walk<'t> {
    /// Adds the route or enters the block that `call` declares. `None` if it turns out not to fit `rule`.
    pub fn apply_command(&mut self, rule: &Rule, call: &Call<'t>) -> Option<()> {
        let (tokens, outer) = (self.tokens, self.scope());
        let option = |name| self.text(call.get(key(name)));
        let scope = match rule.effect {
            Effect::Route => return self.add_command(rule, call),
            Effect::Resources => self.add_resources(call)?,
            Effect::Member => self.within_resource(tokens.text(call.name))?,
            Effect::Controller => {
                let controller = self.text(call.get(at(0)))?;
                self.scopes.add(outer, Scope { controller, ..Scope::default() })
            }
            _ => {
                let own = self.text(call.get(at(0))).filter(|_| rule.effect == Effect::Namespace);
                let scope = Scope {
                    prefix: self.text(call.get(rule.path)).unwrap_or_default(),
                    module: option("module").or(own).unwrap_or_default(),
                    controller: option("controller").unwrap_or_default(),
                    ..Scope::default()
                };
                self.scopes.add(outer, scope)
            }
        };
        let block = call.last + 1;
        match tokens.text(block) {
            "{" => self.enter(scope, Until::Token(tokens.partner(block))),
            "do" if tokens.starts_line(call.name) => {
                self.enter(scope, Until::Dedent(self.tokens.indentation(call.name)))
            }
            _ => {}
        }
        Some(())
    }

    fn add_command(&mut self, rule: &Rule, call: &Call<'t>) -> Option<()> {
        let tokens = self.tokens;
        // `get "users" => "users#index"`.
        let rocket =
            call.keyed.first().filter(|&&(key, _)| tokens.kind(key) == STRING && call.plain.is_empty());
        let written = rocket.map(|&(key, _)| key..key + 1).or(call.get(rule.path));
        let written = written
            .map(|span| span.start..span.clone().find(|&at| tokens.text(at) == "=>").unwrap_or(span.end));
        let path = if rule.path.1 == Place::Nowhere { String::new() } else { self.text(written.clone())? };
        let after_rocket = || {
            call.get(rule.path)
                .zip(written.clone())
                .map(|(all, path)| path.end + 1..all.end)
                .filter(|it| !it.is_empty())
        };
        let target = rocket.map(|(_, value)| value.clone()).or(call.get(rule.target)).or_else(after_rocket);
        let on = self.text(call.get(key("on")));
        let scope = on.and_then(|on| self.within_resource(&on)).unwrap_or(self.scope());
        // The action is named by the target, by an option, or by the path.
        let named = target.or(call.get(key("action"))).or(written).filter(|it| it.len() <= 2);
        let handler =
            named.and_then(|span| self.action(call, scope, span.end - 1)).unwrap_or(Handler::Unknown);
        for verb in self.verbs(rule, call) {
            self.found.push(Found::new(verb, &path, scope, call.span(), handler.clone()));
        }
        Some(())
    }

    /// The method that the string or symbol at `at` names: `"users#index"`, `"users/index"` or `:index`.
    fn action(&self, call: &Call, scope: ScopeId, at: usize) -> Option<Handler> {
        let tokens = self.tokens;
        if tokens.kind(at) != STRING && tokens.kind_before(at) != b':' {
            return None;
        }
        let text = word(tokens, at);
        let (given, action) = text.rsplit_once(['#', '/']).unwrap_or(("", text));
        let around = || self.scopes.controller(scope).map(str::to_owned);
        let given = Some(given.to_owned()).filter(|it| !it.is_empty());
        let controller = given.or(self.text(call.get(key("controller")))).or_else(around)?;
        let controller = if text.contains('#') { &controller } else { controller.trim_start_matches('/') };
        let end = tokens.bytes(at).end - usize::from(tokens.kind(at) == STRING);
        let name = self.controller_class(scope, controller)? + "." + &action.replace('-', "_");
        is_name(action).then(|| Handler::Named(name, end - action.len()))
    }

    /// Adds one route for each resource of `call`, and gives the scope for those that are nested in the last.
    fn add_resources(&mut self, call: &Call<'t>) -> Option<ScopeId> {
        let (tokens, mut nested) = (self.tokens, None);
        let is_single = tokens.text(call.name) == "resource";
        for span in &call.plain {
            let option = |name| self.text(call.get(key(name)));
            let Some(name) = self.text(Some(span.clone())) else { continue };
            let parameter = option("param").unwrap_or("id".to_owned());
            let collection = Scope {
                prefix: option("path").unwrap_or(name.clone()),
                module: option("module").unwrap_or_default(),
                controller: option("controller").unwrap_or(if is_single {
                    plural(&name)
                } else {
                    name.clone()
                }),
                ..Scope::default()
            };
            let controller = collection.controller.clone();
            let scope = self.scopes.add(self.scope(), collection);
            let written = tokens.bytes(span.end - 1).start + usize::from(tokens.kind(span.end - 1) == STRING);
            let handler = self
                .controller_class(scope, &controller)
                .map_or(Handler::Unknown, |it| Handler::Named(it, written));
            if let Some(doc) = self.resource_doc(call) {
                self.found.push(Found { doc, ..Found::new(RESOURCE, "", scope, call.span(), handler) });
            }
            let [member, prefix] = [format!(":{parameter}"), format!(":{}_{parameter}", singular(&name))]
                .map(|it| if is_single { String::new() } else { it });
            nested = Some(
                self.scopes.add(scope, Scope { prefix, resource: Some((scope, member)), ..Scope::default() }),
            );
        }
        nested
    }

    /// Says which of the usual actions the resources of `call` are limited to. `None` if they have none at all.
    fn resource_doc(&self, call: &Call) -> Option<String> {
        let tokens = self.tokens;
        let is_action =
            |&at: &usize| matches!(tokens.kind(at), WORD | STRING) && tokens.kind_before(at) != b'%';
        let actions = |option| {
            let words = call.get(key(option))?.take(MAX_LISTED).filter(is_action).map(|at| word(tokens, at));
            Some(words.filter(|it| is_name(it)).collect::<Vec<_>>().join(", "))
        };
        match actions("only") {
            Some(only) => (!only.is_empty()).then(|| format!("Only {only}.")),
            None => Some(actions("except").map(|except| format!("All but {except}.")).unwrap_or_default()),
        }
    }

    /// The scope of a `member` or of the `collection` of the resource around.
    fn within_resource(&mut self, part: &str) -> Option<ScopeId> {
        let (collection, member) =
            self.scopes.outwards(self.scope()).find_map(|(_, it)| it.resource.clone())?;
        let prefix = match part {
            "member" => member,
            "collection" => String::new(),
            _ => part.to_owned(),
        };
        Some(self.scopes.prefixed(collection, prefix))
    }

    /// `Admin.UserNotesController` for `user_notes` in the module `admin`. One that starts with a slash is in none.
    fn controller_class(&self, scope: ScopeId, controller: &str) -> Option<Name> {
        let modules = self
            .scopes
            .outwards(scope)
            .map(|(_, it)| it.module.as_str())
            .filter(|_| !controller.starts_with('/'));
        let mut parts: Vec<_> = std::iter::once(controller).chain(modules).collect();
        parts.reverse();
        let parts = parts.iter().flat_map(|it| it.split('/')).filter(|it| !it.is_empty());
        let camel = |part: &str| {
            let capitalised = |word: &str| {
                word.chars()
                    .take(1)
                    .flat_map(char::to_uppercase)
                    .chain(word.chars().skip(1))
                    .collect::<String>()
            };
            is_name(part).then(|| part.split('_').map(capitalised).collect::<String>())
        };
        Some((parts.map(camel).collect::<Option<Vec<_>>>()?.join(".") + "Controller").into())
    }

    /// The string or symbol in `span`, or the last of a list.
    fn text(&self, span: Option<Span>) -> Option<String> {
        Some(self.paths(span?).pop()?.text)
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
}

/// By the regular rules of English alone.
fn singular(name: &str) -> String {
    let endings = [
        ("ies", "y"),
        ("sses", "ss"),
        ("uses", "us"),
        ("xes", "x"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("s", ""),
    ];
    let replaced = |(plural, singular)| Some([name.strip_suffix(plural)?, singular].concat());
    endings.into_iter().find_map(replaced).unwrap_or(name.to_owned())
}

fn plural(name: &str) -> String {
    match name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["ss", "us", "x", "ch", "sh"].iter().any(|end| name.ends_with(end)) => format!("{name}es"),
        None if name.ends_with('s') => name.to_owned(),
        None => format!("{name}s"),
    }
}
