//! C, C++ and Objective-C, whose macros and conditionals no grammar can parse as they stand.
//!
//! The grammar is given a mask of the file: the same length, but blank wherever there was a comment, a
//! directive, a body, a value or a macro that decorates a declaration. That is also several times faster.
//! Includes, macros and calls are found on the way, and join the query's marks.

mod container;
mod head;
mod lexer;
mod mask;
mod masker;
mod objective;
mod objective_heads;
mod uses;

use std::ops::Range;

use tree_sitter::Tree;

use super::{
    Parsed, captures,
    dialect::{C, CPP, Marking},
    gather,
    marks::{Declaration, ImportForm, Mark, Role, Shape},
    syntax, too_complex,
};
use crate::{
    model::{Flaw, Language, SymbolKind},
    text::path,
};

/// A file with this many macros, and little else, is a table of registers or codes that a tool wrote.
const MIN_TABLE_MACROS: usize = 1000;
const TABLE_MACROS_KEPT: usize = 32;

/// Reads a file of the C family. A `.h` file is whichever its text shows.
pub(in crate::extract) fn read(path: &str, source: &str) -> Parsed {
    let extension = path::extension(path);
    let is_header = !["c", "cc", "cpp", "cxx", "c++", "cu", "ino", "m", "mm"]
        .contains(&extension.to_ascii_lowercase().as_str());
    let mut lexed = lexer::lex(source);
    let is_objective =
        matches!(extension, "m" | "mm") || extension == "h" && objective::shows(&lexed.tokens, source);
    let is_cpp =
        !matches!(extension, "c" | "m") && (extension != "h" || mask::shows_cpp(&lexed.tokens, source));
    let dialect = if is_cpp { &CPP } else { &C };
    let Marking::Query(grammar) = &dialect.marking else { unreachable!("both have grammars") };
    let is_table = lexed.defines.len() >= MIN_TABLE_MACROS && lexed.defines.len() > lexed.tokens.len() / 2;
    let dropped = if is_table { lexed.defines.split_off(TABLE_MACROS_KEPT) } else { Vec::new() };

    let mask::Masked { text: masked, mut marks, is_too_deep } =
        mask::mask(&lexed.tokens, source, is_cpp, is_objective);
    let Some(tree) = syntax::parse(&(grammar.language)(), masked.trim_end()) else { return too_complex() };
    let Some((found, unread)) = captures::collect(grammar.query(), &tree, &masked) else {
        return too_complex();
    };
    marks.extend(found);
    marks.extend(lexed.comments.into_iter().map(|range| Mark { range, role: Role::Comment }));
    marks.extend(macro_marks(lexed.defines, source));
    marks.extend(
        lexed.includes.into_iter().map(|range| Mark { range, role: Role::Import(ImportForm::Header) }),
    );
    let whole = 0..source.len();
    let mut losses: Vec<_> = lost_code(&tree, &masked).map(|bytes| (Flaw::SyntaxError, bytes)).collect();
    losses.extend(lexed.has_unmatched_braces.then(|| (Flaw::SyntaxError, whole.clone())));
    losses.extend(unread.or(is_too_deep.then(|| whole.clone())).map(|bytes| (Flaw::TooDeep, bytes)));
    losses.extend(dropped.first().map(|first| (Flaw::MacroTable, first.range.start..whole.end)));
    let mut parsed = gather::gather(dialect, marks, losses, source);

    let symbols = &mut parsed.outline.symbols;
    symbols.retain(|symbol| is_header || !symbol.is_prototype);
    // A header shares even what it declares `static`, and a source file never shares its macros.
    symbols.iter_mut().for_each(|it| it.exported = is_header || it.exported && it.kind != SymbolKind::Macro);
    // A header with nothing of its own exists to pass others on.
    let is_reexport = is_header && symbols.is_empty();
    parsed.facts.imports.iter_mut().for_each(|import| import.is_reexport = is_reexport);
    parsed.facts.language = Some(match (is_objective, is_cpp) {
        (true, _) => Language::ObjectiveC,
        _ if extension == "ino" => Language::Arduino,
        (_, true) => Language::Cpp,
        _ => Language::C,
    });
    parsed.facts.is_generated = is_table;
    parsed.facts.is_entry_point &= !is_header;
    parsed
}

fn macro_marks<'t>(defines: Vec<lexer::Define>, source: &str) -> impl Iterator<Item = Mark<'t>> {
    defines.into_iter().map(move |define| {
        let rest = &source[define.name.end..define.range.end];
        let parameters = rest.starts_with('(').then(|| rest.find(')')).flatten().map(|end| &rest[..=end]);
        let signature = parameters.unwrap_or_default().replace('\\', "");
        Declaration::new(Shape::Symbol(SymbolKind::Macro), define.name, Some(signature)).over(define.range)
    })
}

/// Where the parser gave up on several declarations, rather than tripping over a word.
fn lost_code(tree: &Tree, masked: &str) -> impl Iterator<Item = Range<usize>> {
    const MAX_SKIPPED_DECLARATIONS: usize = 2;
    let skipped = |bytes: &Range<usize>| {
        masked.as_bytes()[bytes.clone()].iter().filter(|byte| b";}".contains(byte)).count()
    };
    syntax::errors(tree).into_iter().filter(move |bytes| skipped(bytes) > MAX_SKIPPED_DECLARATIONS)
}
