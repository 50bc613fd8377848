//! JSON, TOML and YAML as one kind of value. What cannot be read is null.

use serde_json::Value;
use yaml_rust2::{Event, parser::Parser};

use crate::text::path;

const MAX_DEPTH: usize = 32;

/// The value of `source`, in the format that the extension of `file` stands for.
pub(super) fn parse(file: &str, source: &str) -> Value {
    let value = match path::extension(file) {
        "json" | "jsonc" => json(source),
        "yml" | "yaml" => yaml(&mut Parser::new_from_str(source), 0),
        _ => toml::from_str(source).ok(),
    };
    value.unwrap_or_default()
}

/// JSON, with comments and trailing commas allowed. Both this parser and TOML's limit nesting.
pub(super) fn json(source: &str) -> Option<Value> {
    let mut source = source.to_owned();
    json_strip_comments::strip(&mut source).ok()?;
    serde_json::from_str(&source).ok()
}

/// The next node, or `None` at the end of a collection or at an error. The library's own loader copies what an alias
/// names, which a small file can make exponential, so here an alias is null.
fn yaml(parser: &mut Parser<std::str::Chars>, depth: usize) -> Option<Value> {
    let (event, _) = parser.next_token().ok().filter(|_| depth < MAX_DEPTH)?;
    let mut inner = || yaml(parser, depth + 1);
    match event {
        Event::StreamStart | Event::DocumentStart => inner(),
        Event::Scalar(text, ..) => Some(text.into()),
        Event::Alias(_) => Some(Value::Null),
        Event::SequenceStart(..) => Some(std::iter::from_fn(inner).collect()),
        Event::MappingStart(..) => {
            let field = || Some((inner()?.as_str().unwrap_or_default().to_owned(), inner()?));
            Some(Value::Object(std::iter::from_fn(field).collect()))
        }
        _ => None,
    }
}

/// The values at `pointer`, whose keys `/` separates. `*` is every key.
pub(super) fn select<'a>(value: &'a Value, pointer: &str) -> Vec<&'a Value> {
    pointer.split('/').filter(|key| !key.is_empty()).fold(vec![value], |values, key| match key {
        "*" => values.into_iter().flat_map(fields).map(|(_, inner)| inner).collect(),
        _ => values.into_iter().filter_map(|value| value.get(key)).collect(),
    })
}

pub(super) fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Every string in `value`, at any depth, in order.
pub(super) fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
