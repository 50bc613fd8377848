//! The arguments of a call or an annotation, in any language.

use std::ops::Range;

use super::rule::{Argument, Place, verb_in};
use crate::{
    language::Language,
    lexer::{ARROW, NOTHING, STRING, Tokens, WORD},
};

/// Tokens, by position.
pub(super) type Span = Range<usize>;

/// Looking no further keeps the work on nested and endless lists linear.
const MAX_ARGUMENTS: usize = 40;
const MAX_ARGUMENT_TOKENS: usize = 400;

pub(super) struct Call<'t> {
    tokens: &'t Tokens<'t>,
    /// The position of its name.
    pub name: usize,
    /// Its last token.
    pub last: usize,
    /// The arguments without a key.
    pub plain: Vec<Span>,
    /// The position of each key, and its value. The entries of an object among the arguments count too.
    pub keyed: Vec<(usize, Span)>,
}

impl<'t> Call<'t> {
    /// The call of the name at `name`. With no bracket after the name, it has no arguments.
    pub fn at(tokens: &'t Tokens<'t>, name: usize) -> Self {
        match bracket_after(tokens, name) {
            Some(bracket) => Self::new(tokens, name, tokens.inside(bracket), tokens.partner(bracket)),
            None => Self::new(tokens, name, 0..0, name),
        }
    }

    /// The same in Ruby, where arguments without brackets run to the end of the statement.
    pub fn command(tokens: &'t Tokens<'t>, name: usize) -> Self {
        if tokens.kind(name + 1) == b'(' {
            return Self::at(tokens, name);
        }
        let is_end = |&at: &usize| {
            let goes_on = matches!(tokens.kind_before(at), b',' | b':' | ARROW);
            matches!(tokens.kind(at), NOTHING | b';' | b'}' | b')')
                || !goes_on
                    && (tokens.starts_line(at)
                        || matches!(tokens.text(at), "do" | "if" | "unless" | "{")
                            && !is_interpolation(tokens, at))
        };
        let mut rest = tokens.outermost(name + 1..usize::MAX).take(MAX_ARGUMENT_TOKENS);
        let end = rest.find(is_end).unwrap_or(name + 1);
        Self::new(tokens, name, name + 1..end, end - 1)
    }

    fn new(tokens: &'t Tokens<'t>, name: usize, inside: Span, last: usize) -> Self {
        let mut call = Self { tokens, name, last, plain: Vec::new(), keyed: Vec::new() };
        for argument in items(tokens, inside) {
            if let Some(entry) = entry(tokens, &argument) {
                call.keyed.push(entry);
                continue;
            }
            // Go writes a struct's type before its fields.
            let is_typed = tokens.language == Language::Go && tokens.kind(argument.start) == WORD;
            let object =
                if is_typed { tokens.name_end(argument.start) } else { argument.start }..argument.end;
            let entries = listed(tokens, &object).into_iter().flatten();
            call.keyed.extend(entries.filter_map(|it| entry(tokens, &it).or_else(|| shorthand(tokens, it))));
            call.plain.push(argument);
        }
        call
    }

    /// Its tokens, from its name on.
    pub fn span(&self) -> Span {
        self.name..self.last + 1
    }

    pub fn get(&self, Argument(keys, place): Argument) -> Option<Span> {
        let in_place = match place {
            Place::At(at) => self.plain.get(at),
            Place::Last => self.plain.last(),
            Place::Nowhere | Place::Key => None,
        };
        keys.split(' ').find_map(|key| self.values(key).next()).or(in_place.cloned())
    }

    /// The values that are given for `key`.
    pub fn values(&self, key: &str) -> impl Iterator<Item = Span> {
        let is_named = move |at: usize| !key.is_empty() && word(self.tokens, at) == key;
        self.keyed.iter().filter(move |(at, _)| is_named(*at)).map(|(_, value)| value.clone())
    }

    /// The verbs that `argument` spells, however they are listed.
    pub fn verbs(&self, argument: Argument) -> Vec<&'static str> {
        let spans = self.values(argument.0).chain(self.get(Argument("", argument.1)));
        // A function may stand where the list would.
        let is_list =
            |span: &Span| span.len() <= MAX_ARGUMENTS && span.clone().all(|at| self.tokens.kind(at) != ARROW);
        let words = spans.filter(is_list).flatten();
        words.filter_map(|at| verb_in(word(self.tokens, at))).collect()
    }
}

/// The text of a word, or of a string without its quotes.
pub(super) fn word<'s>(tokens: &Tokens<'s>, at: usize) -> &'s str {
    if tokens.kind(at) == STRING { tokens.unquoted(at) } else { tokens.text(at) }
}

/// The `(` of a call of the name at `name`, after any type arguments.
pub(super) fn bracket_after(tokens: &Tokens, name: usize) -> Option<usize> {
    let (mut depth, mut rest) = (0, tokens.outermost(name + 1..tokens.all().end).take(MAX_ARGUMENTS));
    let after_types = rest.find(|&at| {
        depth += i32::from(tokens.kind(at) == b'<') - i32::from(tokens.kind_before(at) == b'>');
        depth <= 0
    });
    after_types.filter(|&at| tokens.kind(at) == b'(')
}

/// The items of `span`, if it is an array or an object.
pub(super) fn listed(tokens: &Tokens, span: &Span) -> Option<Vec<Span>> {
    let is_list = matches!(tokens.kind(span.start), b'[' | b'{') && tokens.after(span.start) == span.end;
    is_list.then(|| items(tokens, tokens.inside(span.start)))
}

/// What the commas in `span` separate. Those among a function's type arguments or parameters are passed over.
fn items(tokens: &Tokens, span: Span) -> Vec<Span> {
    let (mut items, mut start, mut angles) = (Vec::new(), span.start, 0_usize);
    for at in tokens.outermost(span.clone()) {
        match tokens.kind(at) {
            b'<' if tokens.touches_previous(at) => angles += 1,
            b'>' => angles = angles.saturating_sub(1),
            b',' if angles == 0 && items.len() < MAX_ARGUMENTS => {
                items.push(std::mem::replace(&mut start, at + 1)..at)
            }
            _ => {}
        }
    }
    items.extend(Some(start..span.end).filter(|last| !last.is_empty()));
    items
}

/// The key and the value of `key: value`, `key = value`, `:key => value` or `"key" => value`.
fn entry(tokens: &Tokens, item: &Span) -> Option<(usize, Span)> {
    let key = item.start + usize::from(tokens.kind(item.start) == b':');
    let has_rockets = matches!(tokens.language, Language::Ruby | Language::Php);
    let is_entry = matches!(tokens.kind(key), WORD | STRING)
        && (matches!(tokens.kind(key + 1), b':' | b'=') || has_rockets && tokens.kind(key + 1) == ARROW);
    (is_entry && key + 2 < item.end).then_some((key, key + 2..item.end))
}

/// The same for a script's `{ handler }` and `{ async handler() {} }`.
fn shorthand(tokens: &Tokens, item: Span) -> Option<(usize, Span)> {
    let key = item.start + usize::from(tokens.text(item.start) == "async");
    let is_entry = tokens.language.family() == Language::TypeScript
        && tokens.kind(key) == WORD
        && (key + 1 == item.end || tokens.kind(key + 1) == b'(');
    is_entry.then_some((key, item))
}

/// Whether the bracket at `at` opens a `#{…}` in a string.
fn is_interpolation(tokens: &Tokens, at: usize) -> bool {
    tokens.text_before(at).ends_with('#')
}
