//! Finds the value that goes with a secret name, whatever the language puts between them.

use std::ops::Range;

use super::{
    ahead, behind, leading,
    name::{Name, words},
    place,
    rules::{self, Strength, lists},
    trailing,
    value::{self, QUOTES, Value},
};

/// The longer first.
const OPERATORS: [&str; 17] =
    ["===", "!==", "||=", "??=", "==", "!=", ":=", "=>", "?=", "<-", "||", "??", "?:", ":-", "=", ":", "："];
const COMPARISONS: [&str; 4] = [".equals(", ".Equals(", ".toBe(", ".toEqual("];

/// How a name is tied to what follows it.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    /// A setting, a flag or an element, where plain letters are a value too.
    Setting,
    /// Code, where a word outside quotes is a variable.
    Code,
    /// Only a literal counts.
    Literal,
    /// Mere closeness, in a sentence, a list or a table.
    Loose,
}

/// The credential that goes with the name around `word`.
#[inline(never)]
pub(super) fn value_of_name(text: &str, word: Range<usize>, base: Strength) -> Option<Range<usize>> {
    let name = Name::around(text, word, base)?;
    let span = place(text, name.whole);
    let (before, after) = (behind(text, span.start), ahead(text, span.end));
    if let Some(password) = second_of_login(&name, after) {
        return value::is_secret(&password, &name, Strength::Password).then(|| password.place(text));
    }
    let (tie, rest) = tie(&name, before, after)?;
    let value = without_scheme(Value::read(unwrapped(rest))?);
    // Most values are plainly none, and this spares them the word lists.
    if tie == Tie::Literal && !value.is_quoted || !value::may_be_secret(&value) {
        return None;
    }
    let limit = match tie {
        // In a sentence, "pass" is a verb.
        Tie::Loose if name.whole.eq_ignore_ascii_case("pass") || before.ends_with("FOREIGN ") => return None,
        Tie::Loose if value.text.contains(['_', '=']) || value.text.split(' ').count() == 2 => Strength::Key,
        Tie::Loose if value.is_quoted && !after.starts_with(QUOTES) && !name.is("secret") => {
            Strength::Password
        }
        Tie::Loose => Strength::Token,
        _ if value.is_quoted => Strength::Password,
        Tie::Setting
            if name.is_flag()
                || after.starts_with(['>', '<'])
                || after.starts_with(":-")
                || value.stands_alone() =>
        {
            Strength::Password
        }
        Tie::Setting if after.starts_with('=') && !value.after.starts_with([',', ')', '.']) => {
            Strength::Password
        }
        _ => Strength::Token,
    };
    let mut strength = name.strength()?;
    // Outside quotes, a mix of letters and digits is mostly a variable or a term.
    if !value.is_quoted && strength == Strength::Token && tie != Tie::Setting {
        strength = Strength::Key;
    }
    value::is_secret(&value, &name, strength.min(limit)).then(|| value.place(text))
}

/// The PIN that goes with the name around `word`. A chip's pins have fewer digits, and its masks no quotes.
#[inline(never)]
pub(super) fn pin(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    const DIGITS: Range<usize> = 4..13;
    let name = Name::around(text, word, Strength::Password)?;
    let (owner, span) = (name.owner_of_pin()?, place(text, name.whole));
    let (tie, rest) = tie(&name, behind(text, span.start), ahead(text, span.end))?;
    let value = Value::read(unwrapped(rest))?;
    let is_pin = DIGITS.contains(&value.text.len())
        && value.text.bytes().all(|byte| byte.is_ascii_digit())
        && (value.is_quoted || tie != Tie::Loose && (owner.is_empty() || lists(rules::PIN_OWNERS, owner)));
    is_pin.then(|| value.place(text))
}

/// How the name is tied to a value, and the text from that value on.
fn tie<'t>(name: &Name, before: &str, after: &'t str) -> Option<(Tie, &'t str)> {
    let is_opening = |byte: u8| byte.is_ascii_alphanumeric() || b"._:-$\\".contains(&byte);
    let outside = &before[..before.len() - trailing(before, is_opening).len()];
    let unquoted = after.strip_prefix('\\').unwrap_or(after).strip_prefix(QUOTES);
    if let Some(rest) = unquoted.filter(|_| outside.ends_with(QUOTES)) {
        return after_quoted(name, outside[..outside.len() - 1].trim_end(), rest);
    }
    if let Some(content) = after.strip_prefix('>').filter(|_| outside.ends_with('<')) {
        return Some((Tie::Setting, content.strip_prefix("<![CDATA[").unwrap_or(content)));
    }
    if let Some(rest) = after.strip_prefix("</key>") {
        return Some((Tie::Setting, rest.trim_start().strip_prefix("<string>")?));
    }
    if let Some(argument) = after.strip_prefix('(') {
        return name.ends_in_word().then_some((Tie::Literal, argument.trim_start()));
    }
    if let Some(argument) =
        COMPARISONS.iter().find_map(|call| after.trim_start_matches(')').strip_prefix(call))
    {
        return Some((Tie::Literal, argument));
    }
    if let Some(rest) = value_entry(after) {
        return Some((Tie::Setting, rest));
    }
    let rest = after.trim_start_matches(['*', ']', '?', '!']);
    let rest = if rest.starts_with(['=', '?']) || after.starts_with("?:") { after } else { rest };
    if let Some(literal) = after_type(rest) {
        return Some((Tie::Literal, literal));
    }
    if let Some((operator, value)) = after_operator(rest) {
        let is_tight = operator == "=" && rest.len() == value.len() + 1;
        let is_setting = is_tight
            || operator.starts_with(':') && operator != ":="
            || operator == "=" && outside.is_empty();
        return Some((if is_setting { Tie::Setting } else { Tie::Code }, value));
    }
    let rest = blanks(
        rest.strip_prefix([' ', '\t'])
            .filter(|_| name.ends_in_word() || name.is_constant() || name.is_flag())?,
    );
    if name.is_flag() || ["ENV ", "define ", "setenv ", "@"].iter().any(|keyword| before.ends_with(keyword)) {
        return Some((if name.is_flag() || before == "ENV " { Tie::Setting } else { Tie::Literal }, rest));
    }
    let linked = ["is: ", "is ", "was ", "of ", "to ", "| ", "- ", "or "]
        .iter()
        .find_map(|link| rest.strip_prefix(link));
    Some((Tie::Loose, linked.map_or(rest, blanks)))
}

/// The same for a name in quotes, given what lies outside them.
fn after_quoted<'t>(name: &Name, before: &str, after: &'t str) -> Option<(Tie, &'t str)> {
    if let Some(rest) = value_entry(after) {
        return Some((Tie::Setting, rest));
    }
    if let Some(second) = after.strip_prefix(',') {
        let callee = before.strip_suffix('(').map(|call| trailing(call, |byte| byte.is_ascii_alphabetic()));
        let sets = callee.is_some_and(|callee| words(callee).any(|word| lists(rules::SETTERS, word)));
        let second = second.trim_start();
        let tie = if sets || name.is_flag() { Tie::Literal } else { Tie::Loose };
        return second.starts_with(QUOTES).then_some((tie, second));
    }
    let rest = after.trim_start_matches([']', ')']);
    // `shown ? "password" : "text"` and `case "password": …` tie nothing.
    if before.ends_with('?') || before.ends_with("case") {
        return None;
    }
    match after_operator(rest) {
        Some((_, value)) => Some((Tie::Literal, value)),
        None => Some((Tie::Loose, blanks(rest).strip_prefix("is ").or(rest.strip_prefix(" to "))?)),
    }
}

fn after_operator(text: &str) -> Option<(&'static str, &str)> {
    let text = blanks(text);
    if !text.starts_with(['=', ':', '!', '|', '?', '<', '：'])
        || text.starts_with("::")
        || text.starts_with("://")
    {
        return None;
    }
    let (operator, rest) = OPERATORS.iter().find_map(|&it| Some((it, text.strip_prefix(it)?)))?;
    let rest = blanks(rest.strip_prefix("** ").unwrap_or(rest));
    // A formatter moves a long literal to the next line, and YAML may put one there.
    let below = rest.trim_start_matches(['|', '>', '-', '\\', '(']).strip_prefix('\n').map(blanks);
    let is_value = |below: &&str| {
        rest.starts_with(['|', '>']) && operator == ":" || operator == "=" && below.starts_with(QUOTES)
    };
    Some((operator, below.filter(is_value).unwrap_or(rest)))
}

/// What follows `: Type =`, ` Type =` or `[] =`.
fn after_type(text: &str) -> Option<&str> {
    const MAX_TYPE_BYTES: usize = 40;
    let typed = text.strip_prefix([':', ' ', '['])?;
    let is_in_type = |byte: u8| byte.is_ascii_alphanumeric() || b" _&'[]<>|?.".contains(&byte);
    let written = leading(&typed[..typed.floor_char_boundary(MAX_TYPE_BYTES)], is_in_type);
    // Without a colon, more words would be the next attribute or a sentence.
    let is_type = text.starts_with([':', '[']) && !written.trim().is_empty()
        || ["string ", "String "].contains(&written);
    let rest = typed[written.len()..].strip_prefix("= ").filter(|_| is_type && written.ends_with(' '))?;
    Some(blanks(rest))
}

/// What follows `value=` or `value:`, as in `<add key="Password" value="…">` and Kubernetes' lists.
fn value_entry(after: &str) -> Option<&str> {
    let gap = leading(after, |byte| b" \t\n,\"".contains(&byte));
    let rest = after[gap.len()..].strip_prefix("value").filter(|_| !gap.is_empty())?;
    Some(blanks(rest.trim_start_matches('"').strip_prefix([':', '='])?))
}

/// The password in `login("user", "password")` and `auth=("user", "password")`.
fn second_of_login<'t>(name: &Name, after: &'t str) -> Option<Value<'t>> {
    let arguments =
        after.trim_start_matches([' ', '=']).strip_prefix('(').filter(|it| it.starts_with(QUOTES))?;
    let is_login = lists(rules::LOGINS, name.word);
    let user = Value::read(arguments)
        .filter(|user| is_login && name.ends_in_word() && !user.text.contains([' ', '/']))?;
    let password = Value::read(user.after.get(1..)?.strip_prefix(',')?.trim_start())?;
    // With more arguments, the second may be anything.
    let is_last = password.after.get(1..)?.trim_start().starts_with(')');
    (password.is_quoted && is_last && value::may_be_secret(&password)).then_some(password)
}

/// `text` from the quote on, if it starts as `b"`, `@"` or `Some(String::from("` do.
fn unwrapped(text: &str) -> &str {
    const MAX_WRAPPERS: usize = 3;
    let mut rest = text;
    for _ in 0..=MAX_WRAPPERS {
        rest = rest.trim_start_matches(['[', ']', '(', '@', '#', '\\', ' ']);
        if rest.starts_with(QUOTES) {
            return rest;
        }
        let wrapper = leading(rest, |byte| byte.is_ascii_alphanumeric() || b".:".contains(&byte));
        rest = &rest[wrapper.len()..];
        if !rest.starts_with(['(', '[', '"', '\'', '#']) && wrapper != "new"
            || !lists(rules::WRAPPERS, wrapper)
        {
            break;
        }
    }
    text
}

/// The credential in `Bearer …`.
fn without_scheme(value: Value) -> Value {
    let is_scheme = |word: &str| word.starts_with(char::is_uppercase) && lists(rules::SCHEMES, word);
    let rest = match value.is_quoted {
        true => value.text.split_once(' ').filter(|(word, _)| is_scheme(word)).map(|(_, rest)| rest),
        false => value.after.strip_prefix(' ').filter(|_| value.text.len() < 7 && is_scheme(value.text)),
    };
    rest.and_then(Value::read).unwrap_or(value)
}

fn blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}
