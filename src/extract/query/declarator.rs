//! Reads C's inside-out declarators, which nest too deeply for a query to reach the name.

use tree_sitter::Node;

use crate::{
    extract::{
        assemble::signature::{HAS_TYPE, of_function},
        query::{
            marks::{Declaration, Shape},
            signature::{render, render_part},
        },
    },
    model::SymbolKind,
};

const MAX_DEPTH: usize = 16;
const SPECIFIERS: [&str; 7] =
    ["typedef ", "constexpr ", "consteval ", "constinit ", "mutable ", "inline ", "friend "];

/// Fills in the name, kind and signature of what `declarator`, a part of `statement`, declares.
pub(in crate::extract::query) fn read_declarator(
    declaration: &mut Declaration,
    statement: Node,
    declarator: Node,
    source: &str,
) {
    // The function declarator that directly holds the name, and the outermost one.
    let (mut function, mut outermost) = (None, None);
    let mut name = declarator;
    for _ in 0..MAX_DEPTH {
        match name.kind() {
            "function_declarator" => (function, outermost) = (Some(name), outermost.or(Some(name))),
            "pointer_declarator" | "reference_declarator" | "array_declarator" => function = None,
            "parenthesized_declarator" | "attributed_declarator" | "init_declarator" => {}
            _ => break,
        }
        let inner = name.child_by_field_name("declarator").or_else(|| name.named_child(0));
        name = inner.unwrap_or(name);
    }
    declaration.name = name.byte_range();

    let first = statement.child_by_field_name("declarator").unwrap_or(declarator);
    let mut prefix = render_part(statement, statement.start_byte()..first.start_byte(), source);
    let is_constant = prefix.contains("constexpr ") || prefix.starts_with("const ") && name == declarator;
    while let Some(rest) = SPECIFIERS.iter().find_map(|word| prefix.strip_prefix(word)) {
        prefix = rest.to_owned();
    }
    let pointers = source[declarator.start_byte()..name.start_byte()].split('(').next().unwrap_or_default();
    prefix.extend(pointers.chars().filter(|c| matches!(c, '*' | '&')));
    let parameters =
        |function: Node| function.child_by_field_name("parameters").map(|list| render(list, source));
    let callable = |function: Node| {
        let trailing = function
            .named_children(&mut function.walk())
            .find(|child| child.kind() == "trailing_return_type");
        let returns = trailing
            .map_or(prefix.clone(), |node| render(node, source).trim_start_matches(['-', '>', ' ']).into());
        of_function("", &parameters(function).unwrap_or_default(), &returns)
    };

    let (kind, signature) = if declaration.shape == Shape::Symbol(SymbolKind::Type) {
        (SymbolKind::Type, outermost.map(callable).unwrap_or_default())
    } else if let Some(function) = function {
        (SymbolKind::Function, callable(function))
    } else if let Some(at) = source[name.byte_range()].find('(') {
        // A conversion operator, whose node takes in its parameters.
        declaration.name.end = name.start_byte() + at;
        (SymbolKind::Function, "()".to_owned())
    } else {
        let brackets = if source[name.end_byte()..declarator.end_byte()].contains('[') { "[]" } else { "" };
        let kind = if is_constant { SymbolKind::Constant } else { SymbolKind::Variable };
        (kind, format!("{HAS_TYPE}{}{brackets}", outermost.map_or(prefix.clone(), callable)))
    };
    declaration.is_prototype = match kind {
        SymbolKind::Function => statement.kind() != "function_definition",
        _ => source[statement.byte_range()].starts_with("extern"),
    };
    declaration.shape = Shape::Symbol(kind);
    declaration.signature = Some(signature);
}
