//! What the arguments of a declaration say: its paths, and its handler.

use super::{
    call::{Call, Span, listed, word},
    rule::key,
    walk::{Handler, Walk},
};
use crate::{
    language::{Language, pattern},
    lexer::{ARROW, LITERAL, STRING, WORD},
    model::Name,
    text,
};

const MAX_PATHS: usize = 8;
const MAX_PATH_TOKENS: usize = 40;
const MAX_PATH_BYTES: usize = 300;
/// How many calls a handler may be wrapped in.
const MAX_WRAPPERS: usize = 6;
/// How many of a wrapper's arguments are tried as the handler.
const MAX_WRAPPER_ARGUMENTS: usize = 8;
/// Methods that make a handler of what they are called on.
const ADAPTERS: [&str; 7] = ["as_view", "bind", "layer", "routes", "class", "urls", "ServeHTTP"];

/// A path as it is written, with `{name}` for each part that is computed.
pub(super) struct Spelled {
    pub text: String,
    /// Whether it is text, at least in part.
    pub is_literal: bool,
}

/// How the path is spelt where it is only a parameter of the function around the call.
const PARAMETERS: &str = "{path} {pattern} {route} {url} {uri} {template} {endpoint}";

impl Walk<'_> {
    /// The path in `span`, or each of a list. Empty if it is no path at all.
    pub fn paths(&self, span: Span) -> Vec<Spelled> {
        let spans = listed(self.tokens, &span).unwrap_or_else(|| vec![span]);
        spans.into_iter().take(MAX_PATHS).filter_map(|span| self.path(span)).collect()
    }

    /// Reads strings, symbols and names, and sums and templates of them.
    fn path(&self, span: Span) -> Option<Spelled> {
        let tokens = self.tokens;
        let mut path = Spelled { text: String::new(), is_literal: false };
        let mut at = span.start;
        while at < span.end {
            let mut next = tokens.after(at);
            let (text, is_literal) = match tokens.kind(at) {
                _ if span.len() > MAX_PATH_TOKENS => return None,
                STRING => (tokens.unquoted(at).trim_start_matches("@\"").to_owned(), true),
                LITERAL if !tokens.text(at).starts_with(|c: char| c.is_ascii_digit()) => {
                    let text = tokens.text(at);
                    let is_first = at == span.start || tokens.kind_before(at) != b'}';
                    let opener = text.find(['"', '`']).or(text.find('\'')).filter(|_| is_first);
                    let marks: &[char] =
                        if tokens.kind(next) == b'{' { &['$', '#'] } else { &['"', '\'', '`'] };
                    (text[opener.map_or(0, |quote| quote + 1)..].trim_end_matches(marks).to_owned(), true)
                }
                b'{' if tokens.kind_before(at) == LITERAL => self.computed(tokens.inside(at)),
                b':' if tokens.kind(at + 1) == WORD => {
                    next += 1;
                    (tokens.text(at + 1).to_owned(), true)
                }
                WORD if tokens.text(at) != "nil" => {
                    let name = at..tokens.name_end(at);
                    next = if tokens.kind(name.end) == b'(' { tokens.after(name.end) } else { name.end };
                    self.computed(at..next)
                }
                _ if matches!(tokens.text(at), "+" | "." | "&" | "nil") => (String::new(), false),
                _ => return None,
            };
            path.text.push_str(&text[..text.floor_char_boundary(MAX_PATH_BYTES)]);
            path.is_literal |= is_literal;
            at = next;
        }
        // A helper that registers whatever it is given has no route of its own.
        (path.is_literal || !pattern::fits(&path.text, PARAMETERS)).then_some(path)
    }

    /// The string that a name of this file is set to, or else the name in braces.
    fn computed(&self, span: Span) -> (String, bool) {
        let tokens = self.tokens;
        let end = tokens.name_end(span.start);
        // Redaction knows some secrets only by the name that they are set to, which the path would not show.
        let is_harmless = |string: usize| {
            let setting = [tokens.text(span.start), " = ", tokens.text(string)].concat();
            setting.len() < MAX_PATH_BYTES && text::redact(&setting) == setting
        };
        match self.constants.get(tokens.text(span.start)) {
            Some(&string) if span.len() == 1 && is_harmless(string) => {
                (tokens.unquoted(string).to_owned(), true)
            }
            _ if tokens.kind(span.start) == WORD => (format!("{{{}}}", tokens.name(span.start..end)), false),
            _ => ("{}".to_owned(), false),
        }
    }

    /// The function that `span` is or names, inside any wrappers.
    pub fn handler(&self, mut span: Span) -> Handler {
        let tokens = self.tokens;
        for _ in 0..MAX_WRAPPERS {
            span.start += usize::from(matches!(tokens.text(span.start), "&" | "*" | "new" | "..." | "\\"));
            if self.is_function(&span) {
                return Handler::Inline(span);
            }
            if let Some(method) = self.php_method(&span) {
                return method;
            }
            if let Some(mut items) = listed(tokens, &span).filter(|_| tokens.kind(span.start) == b'[') {
                let Some(last) = items.pop() else { break };
                span = last;
                continue;
            }
            if span.is_empty() || tokens.kind(span.start) != WORD {
                break;
            }
            let mut end = tokens.name_end(span.start).min(span.end);
            let is_adapted = end > span.start + 1 && ADAPTERS.contains(&tokens.text(end - 1));
            end -= if is_adapted { 2 } else { 0 };
            let call = Call::at(tokens, end - 1);
            match self.wrapped(&call).filter(|_| !is_adapted) {
                Some(inner) => span = inner,
                None => return Handler::Named(tokens.name(span.start..end), tokens.bytes(end - 1).start),
            }
        }
        Handler::Unknown
    }

    /// The argument of `call` that is the handler, if it is a wrapper rather than a function that makes one.
    fn wrapped(&self, call: &Call) -> Option<Span> {
        let tokens = self.tokens;
        // `permission_required("x")(view)`.
        if tokens.kind(call.last + 1) == b'(' && call.last > call.name {
            return Some(tokens.inside(call.last + 1));
        }
        let is_name = |span: &&Span| {
            let end = tokens.name_end(span.start);
            let is_called = tokens.kind(end) == b'(';
            // `listUsers(db)` and `listUsers(s.db)` make a handler, and `auth(h.listUsers)` wraps one.
            let last = tokens.text(end - 1);
            let is_telling =
                last.len() > 5 && (last.contains('_') || last.chars().skip(1).any(char::is_uppercase));
            tokens.kind(span.start) == WORD
                && (is_called || end == span.end && (is_telling || is_wrapper(tokens.text(call.name))))
        };
        let function = call.plain.iter().rfind(|span| self.is_function(span)).cloned();
        let is_maker = tokens.text(call.name).starts_with("New") || tokens.text_before(call.name) == "new";
        function.or(call.get(key("handler"))).or_else(|| {
            let tried = if is_wrapper(tokens.text(call.name)) { MAX_WRAPPER_ARGUMENTS } else { 1 };
            call.plain.iter().take(tried).find(is_name).filter(|_| !is_maker).cloned()
        })
    }

    /// Whether `span` is a function literal, in any language.
    pub fn is_function(&self, span: &Span) -> bool {
        let tokens = self.tokens;
        matches!(
            tokens.text(span.start),
            "function" | "func" | "fn" | "async" | "lambda" | "move" | "static" | "delegate" | "|"
        ) || tokens
            .outermost(span.clone())
            .take(MAX_PATH_TOKENS)
            .any(|at| tokens.kind(at) == ARROW || tokens.kind(at) == b'{' && tokens.kind_before(at) == b')')
    }

    /// Laravel's `[UserController::class, 'show']`, `'UserController@show'`, or `'show'` in a controller's group.
    fn php_method(&self, span: &Span) -> Option<Handler> {
        let tokens = Some(self.tokens).filter(|tokens| tokens.language == Language::Php)?;
        let list = listed(tokens, span).unwrap_or_default();
        let uses = list.iter().find(|entry| word(tokens, entry.start) == "uses");
        let string = uses
            .or(list.last())
            .unwrap_or(span)
            .end
            .checked_sub(1)
            .filter(|&at| tokens.kind(at) == STRING)?;
        let text = tokens.unquoted(string);
        let owner = match (text.split_once('@'), &list[..]) {
            (Some((class, _)), _) => class.replace('\\', "."),
            (None, [class, _]) if class.len() > 2 => self.class_name(class.clone()).into(),
            _ => self.scopes.controller(self.scope()).unwrap_or_default().to_owned(),
        };
        let method = text.rsplit(['@', '\\']).next()?;
        let name = [owner.trim_matches('.'), ".", method].concat();
        let is_name = method.chars().all(|c| c.is_alphanumeric() || c == '_');
        is_name.then(|| {
            Handler::Named(name.trim_start_matches('.').into(), tokens.bytes(string).end - 1 - method.len())
        })
    }

    /// The class in `Admin\Users::class`.
    pub fn class_name(&self, span: Span) -> Name {
        let start = span.start + usize::from(self.tokens.kind(span.start) != WORD);
        self.tokens.name(start..span.end.saturating_sub(2).min(start + MAX_PATH_TOKENS))
    }
}

/// Whether a function's name says that it wraps a handler.
fn is_wrapper(name: &str) -> bool {
    pattern::fits(
        name,
        "*handler *handlerfunc *wrap* *async* with* *auth *authenticated *authorized *required *middleware* *exempt *cache* bind*",
    )
}
