//! Ways round the grammars' gaps. A rewrite keeps the text's length, so positions in the tree hold for the source.

use std::borrow::Cow;

use regex::Captures;

pattern!(
    /// A class's name, then the line break and comments before a primary constructor on a line of its own.
    DETACHED_CONSTRUCTOR = r"(?-u:\b)class [A-Za-z0-9_]+(?:<[^\n{]*>)?((?:[ \t]*(?://[^\n]*)?\n)+)[ \t]*(?:@?[A-Za-z]+[ \n]+)*constructor"
);

pattern!(GETTER_ANNOTATION = r"(@[A-Za-z0-9_.]+(?:\([^\n)]*\))?)[ \t\n]+get\(\)");

/// Kotlin's grammar loses a whole class whose constructor starts a line, whose getter is annotated, or whose
/// body is on one line.
pub(super) fn kotlin(source: &str) -> Cow<'_, str> {
    // After an annotation, a bodiless `annotation class Name` would pass for an infix call.
    let mut bytes = source.replace("annotation class ", "           class ").into_bytes();
    let found = DETACHED_CONSTRUCTOR.captures_iter(source).chain(GETTER_ANNOTATION.captures_iter(source));
    for obstacle in found.filter_map(|found| found.get(1)) {
        bytes[obstacle.range()].fill(b' ');
    }
    let mut end = 0;
    for line in source.split_inclusive('\n') {
        end += line.len();
        let Some(body) = line.trim_end().strip_suffix(" }") else { continue };
        let Some((head, members)) = body.split_once('{') else { continue };
        let declares_type = head.split(' ').any(|word| matches!(word, "class" | "object" | "interface"));
        if declares_type && !members.trim().is_empty() && !members.ends_with([';', ',']) {
            bytes[end - line.len() + body.len()] = b';';
        }
    }
    String::from_utf8(bytes).map_or(source.into(), Cow::Owned)
}

/// Julia's grammar does not know `const` before a field, and takes `@atomic` for a call.
pub(super) fn julia(source: &str) -> Cow<'_, str> {
    pattern!(FIELD = r"(?m)^([ \t]+(?:const|@atomic))( +[A-Za-z0-9_]+(?:::[^=\n#]*)?(?:#.*)?)$");
    FIELD.replace_all(source, |found: &Captures| " ".repeat(found[1].len()) + &found[2])
}

/// PowerShell's grammar cannot take a path without quotes that starts with a variable.
pub(super) fn powershell(source: &str) -> Cow<'_, str> {
    pattern!(PATH = r"([.&] +)\$([A-Za-z0-9_]+[/\\])");
    PATH.replace_all(source, "${1}_$2")
}
