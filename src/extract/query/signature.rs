//! Walks the parts of a signature, past their values, annotations and comments.

use std::ops::Range;

use tree_sitter::Node;

use super::marks::Piece;
use crate::{
    extract::assemble::signature::{MAX_BYTES, WITHOUT_ANGLES},
    text,
};

const MAX_DEPTH: usize = 24;

/// Nodes that are noise in a signature, or that hold values.
const OMITTED: [&str; 19] = [
    "annotation",
    "marker_annotation",
    "attribute",
    "attribute_list",
    "attribute_specifier",
    "attribute_declaration",
    "argument_list",
    "value_arguments",
    "arguments",
    "call_argument",
    "script_parameter_default",
    "quoted_content",
    "sigil",
    "storage_class_specifier",
    "explicit_function_specifier",
    "virtual",
    "field_declaration_list",
    "enumerator_list",
    "property_hook_list",
];

impl Piece<'_> {
    /// Its text.
    pub(super) fn render(self) -> String {
        match self {
            Self::Node(node, source) => render(node, source),
            Self::Plain(text) => text.to_owned(),
        }
    }
}

/// The text of `node`.
pub(super) fn render(node: Node, source: &str) -> String {
    render_part(node, node.byte_range(), source)
}

/// The text of `node` that lies in `range`.
pub(super) fn render_part(node: Node, mut range: Range<usize>, source: &str) -> String {
    // Where the tree is broken it cannot say where a default value ends.
    if node.has_error() {
        let text = source.get(range.clone()).unwrap_or_default();
        range.end = text
            .bytes()
            .take(MAX_BYTES * 4)
            .position(|byte| b"=\"'".contains(&byte))
            .map_or(range.end, |at| range.start + at);
    }
    let mut writer = Writer { source, rest: range, text: String::new(), follows_space: false };
    writer.visit(node, 0);
    writer.copy_to(usize::MAX);
    writer.text
}

struct Writer<'s> {
    source: &'s str,
    /// What has been neither copied nor skipped.
    rest: Range<usize>,
    text: String,
    follows_space: bool,
}

impl Writer<'_> {
    fn visit(&mut self, node: Node, depth: usize) {
        let kind = node.kind();
        // Elixir and Julia declare a function as they call one, so its parameters are arguments.
        if depth > MAX_DEPTH
            || depth > 0 && OMITTED.contains(&kind)
            || kind.ends_with("comment")
            || kind.ends_with("string_literal")
            || kind == "string" && node.is_named() && !text::is_plain(&self.source[node.byte_range()])
        {
            return self.skip(node);
        }
        if node.child_count() == 0 {
            return self.copy_to(node.end_byte());
        }
        let mut in_value = false;
        for child in node.children(&mut node.walk()) {
            if child.start_byte() >= self.rest.end || self.text.len() > MAX_BYTES {
                break;
            }
            let child_kind = child.kind();
            let starts_value = matches!(child_kind, "=" | "by" | "\\\\")
                || child_kind == "operator" && &self.source[child.byte_range()] == "=";
            in_value = starts_value || in_value && !matches!(child_kind, "," | ")" | "]" | "}");
            if in_value {
                self.skip(child);
                self.follows_space = false;
            } else if matches!(child_kind, "integer" | "float") && kind != "array_type" {
                // Elixir's parameters are patterns, which may be numbers.
                self.skip(child);
                WITHOUT_ANGLES.append(&mut self.text, "_", std::mem::take(&mut self.follows_space));
            } else if child.end_byte() > self.rest.start {
                self.visit(child, depth + 1);
            }
            // Ruby's `name: value`.
            in_value |= kind == "keyword_parameter" && child_kind == ":";
        }
    }

    fn skip(&mut self, node: Node) {
        self.copy_to(node.start_byte());
        self.rest.start = self.rest.start.max(node.end_byte());
    }

    fn copy_to(&mut self, end: usize) {
        let end = end.min(self.rest.end);
        for c in self.source.get(self.rest.start..end).unwrap_or_default().chars() {
            if self.text.len() > MAX_BYTES {
                // Nothing further has been checked for values.
                self.rest.end = 0;
                return;
            }
            if !c.is_whitespace() {
                WITHOUT_ANGLES.append(&mut self.text, c.encode_utf8(&mut [0; 4]), self.follows_space);
            }
            self.follows_space = c.is_whitespace();
        }
        self.rest.start = self.rest.start.max(end);
    }
}
