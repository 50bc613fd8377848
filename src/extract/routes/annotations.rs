//! Routes that annotations, decorators and attributes declare.

use super::{
    call::{Call, Span, bracket_after, listed},
    rule::{Effect, Form, Paths, Proof, Rule},
    table::ANY,
    walk::{Found, Handler, Walk},
};
use crate::{
    language::{Language, pattern},
    lexer::{ARROW, NOTHING, WORD},
    model::Name,
};

/// How many words and brackets may stand between annotations and the name that they are about, or its body.
const MAX_HEAD: usize = 80;
const MAX_SHARED_PATHS: usize = 8;

impl<'t> Walk<'t> {
    /// Reads the run of annotations that starts at `start`, if one does.
    pub fn read_annotations(&mut self, start: usize) {
        let (mut calls, mut at) = (Vec::new(), start);
        while let Some((names, end)) = self.annotation(at) {
            for name in names {
                let mut rules = self.framework.rules.iter().filter(|rule| rule.form == Form::Annotation);
                let text = self.tokens.text(name);
                // A pattern without capitals would fit any case.
                let fits = |own: &str| own == text || own.contains('*') && pattern::fits(text, own);
                let rule = rules.find(|rule| rule.names.split(' ').any(fits));
                calls.extend(rule.map(|rule| (rule, Call::at(self.tokens, name))));
            }
            at = end;
        }
        self.annotations_end = at;
        if !calls.is_empty() {
            // A path that is written counts before one that a name suggests.
            calls.sort_by_key(|(rule, _)| !rule.usual_path.is_empty());
            self.annotate(&calls, start, at);
        }
    }

    /// The positions of the names in the annotation at `at`, and the position after it.
    fn annotation(&self, at: usize) -> Option<(Vec<usize>, usize)> {
        let tokens = self.tokens;
        let bracket = match (tokens.language, tokens.kind(at), tokens.kind(at + 1)) {
            (_, b'@', WORD) => {
                let name = tokens.name_end(at + 1) - 1;
                let end = if tokens.kind(name + 1) == b'(' { tokens.after(name + 1) } else { name + 1 };
                return Some((vec![name], end));
            }
            (Language::Rust | Language::Php, b'#', b'[') => at + 1,
            (Language::CSharp, b'[', WORD)
                if tokens.starts_line(at) || matches!(tokens.kind_before(at), b'{' | b'}' | b';') =>
            {
                at
            }
            _ => return None,
        };
        let is_first = |&it: &usize| it == bracket + 1 || tokens.kind_before(it) == b',';
        let names =
            tokens.outermost(tokens.inside(bracket)).filter(is_first).map(|it| tokens.name_end(it) - 1);
        Some((names.collect(), tokens.after(bracket)))
    }

    /// Applies `calls`, which start at `start`, to the declaration at `declaration`.
    fn annotate(&mut self, calls: &[(&Rule, Call<'t>)], start: usize, declaration: usize) -> Option<()> {
        let tokens = self.tokens;
        let is_class = |at: usize| matches!(tokens.text(at), "class" | "interface");
        let is_name = |&at: &usize| {
            let is_modifier = matches!(tokens.text(at), "pub" | "public" | "async" | "Task" | "ValueTask")
                || tokens.kind_before(at) == b'@';
            is_class(at) || tokens.kind(at) == WORD && !is_modifier && bracket_after(tokens, at).is_some()
        };
        let name = tokens.outermost(declaration..tokens.all().end).take(MAX_HEAD).find(is_name)?;
        let with_effect = |effect| calls.iter().filter(move |(rule, _)| rule.effect == effect);
        // On a class they give a prefix, except in Flask's extensions, where the class itself is the handler.
        let invoked = self.invoked(name);
        if is_class(name) && tokens.language != Language::Python && invoked.is_none() {
            let mut prefixes = calls
                .iter()
                .filter(|it| it.0.effect != Effect::Client)
                .flat_map(|(rule, call)| self.paths_of(rule, call));
            self.next_class.prefix = prefixes.next().unwrap_or_default();
            self.next_class.is_client = with_effect(Effect::Client).next().is_some();
            return None;
        }
        let mut class = self.scope();
        if tokens.language == Language::Rust {
            class = *self.next_function.insert(self.scopes.prefixed(class, String::new()));
        }
        if self.scopes.outwards(class).any(|(_, scope)| scope.is_client) {
            return None;
        }
        let owner =
            invoked.map(|_| tokens.text(name + 1)).or(self.scopes.controller(class)).map(str::to_owned);
        let name = invoked.unwrap_or(name + usize::from(is_class(name)));
        let last = self.end_of(start, name);
        let parts = owner.iter().flat_map(|owner| [owner, "."]).chain([tokens.text(name)]);
        let handler = Handler::Named(Name::from_iter(parts), tokens.bytes(name).start);
        // These serve each verb that has no path of its own.
        let mut shared: Vec<_> = with_effect(Effect::Path)
            .flat_map(|(rule, call)| self.paths_of(rule, call))
            .take(MAX_SHARED_PATHS)
            .collect();
        if shared.is_empty() {
            let is_conventional = self.scopes.list[class].is_conventional;
            shared.push(if is_conventional { "[controller]/[action]" } else { "" }.to_owned());
        }
        // In ASP.NET a path alone takes any verb. Elsewhere it leads to another resource.
        let is_templated = self.framework.paths == Paths::Templated;
        let bare = with_effect(Effect::Path)
            .take(usize::from(is_templated && with_effect(Effect::Route).next().is_none()));
        for (rule, call) in with_effect(Effect::Route).chain(bare) {
            let own =
                Some(self.paths_of(rule, call)).filter(|it| !it.is_empty() && rule.effect == Effect::Route);
            let paths = own.unwrap_or_else(|| shared.clone());
            if self.framework.proof == Proof::Slash && !self.is_slash_route(rule, call, &paths) {
                continue;
            }
            let has_receiver = tokens.kind_before(call.name) == b'.';
            let scope =
                if has_receiver { self.receiver_scope(tokens.text(call.name - 2), start).0 } else { class };
            let verbs = if is_class(name - 1) && call.plain.len() + call.keyed.len() == 1 {
                vec![ANY]
            } else {
                self.verbs(rule, call)
            };
            for (path, &verb) in paths.iter().flat_map(|path| verbs.iter().map(move |verb| (path, verb))) {
                let stands_alone = is_templated && path.starts_with(['/', '~']);
                let (scope, path) =
                    if stands_alone { (0, path.trim_start_matches('~')) } else { (scope, &**path) };
                self.found.push(Found::new(verb, path, scope, call.name..last + 1, handler.clone()));
            }
        }
        Some(())
    }

    fn paths_of(&self, rule: &Rule, call: &Call) -> Vec<String> {
        let tokens = self.tokens;
        let Some(written) = call.get(rule.path) else {
            return Vec::from_iter(Some(rule.usual_path.to_owned()).filter(|it| !it.is_empty()));
        };
        // Symfony may have a path for each locale: `['en' => '/about']`.
        let value = |it: Span| {
            if it.len() > 2 && tokens.kind(it.start + 1) == ARROW { it.start + 2..it.end } else { it }
        };
        let spans = listed(tokens, &written).unwrap_or_else(|| vec![written]);
        spans
            .into_iter()
            .take(MAX_SHARED_PATHS)
            .flat_map(|span| self.paths(value(span)))
            .map(|path| path.text)
            .collect()
    }

    /// The name of the `__invoke` of the PHP class at `class`, which takes the class's route if no method has one.
    fn invoked(&self, class: usize) -> Option<usize> {
        let tokens =
            Some(self.tokens).filter(|it| it.language == Language::Php && it.text(class) == "class")?;
        let body =
            tokens.outermost(class..tokens.all().end).take(MAX_HEAD).find(|&at| tokens.kind(at) == b'{')?;
        let members = || tokens.outermost(tokens.inside(body));
        let is_route = |at: usize| {
            tokens.kind_before(at) == b'#' && tokens.inside(at).any(|it| tokens.text(it) == "Route")
        };
        members().find(|&at| tokens.text(at) == "__invoke").filter(|_| !members().any(is_route))
    }

    /// Whether `call` is given `paths` that start as routes do, and is no `@mock.patch("a.b")` or bare `@patch(TARGET)`.
    fn is_slash_route(&self, rule: &Rule, call: &Call, paths: &[String]) -> bool {
        let tokens = self.tokens;
        let is_mock = tokens.language == Language::Python
            && (tokens.kind_before(call.name) != b'.' || tokens.text(call.name - 2) == "mock");
        let is_path = |path: &String| path.starts_with(['/', '{']) || path.is_empty();
        !is_mock && call.get(rule.path).is_some() && paths.iter().all(is_path)
    }

    /// The last token of the function whose annotations start at `start`, and whose name is at `name`.
    fn end_of(&self, start: usize, name: usize) -> usize {
        let tokens = self.tokens;
        let indent = self.tokens.indentation(start);
        let is_python = tokens.language == Language::Python;
        for at in tokens.outermost(name + 1..usize::MAX).take(if is_python { usize::MAX } else { MAX_HEAD }) {
            // An object type in the result is followed by more of the type, or by the body.
            let is_type = || {
                matches!(tokens.kind(tokens.after(at)), b'>' | b'|' | b'&' | b',' | b'{')
                    || tokens.kind(tokens.after(at)) == b'[' && tokens.language != Language::CSharp
            };
            match tokens.kind(at) {
                b'{' if !is_python && !is_type() => return tokens.partner(at),
                b';' if !is_python => return at,
                NOTHING | b'}' => return at - 1,
                b'{' => {}
                _ if tokens.starts_line(at)
                    && self.tokens.indentation(at) <= indent
                    && tokens.text(at) != "where" =>
                {
                    return at - 1;
                }
                _ => {}
            }
        }
        name
    }
}
