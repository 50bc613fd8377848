//! C and C++, whose macros and conditionals no grammar can parse as they stand.
//!
//! The grammar is given a mask of the file: the same length, but blank wherever there was a comment, a
//! directive, a body, a value or a macro that decorates a declaration. That is also several times faster.
//! Includes, macros and calls are found on the way, and join the query's marks.

mod container;
mod declarator;
mod head;
mod lexer;
mod mask;
mod masker;

use std::ops::Range;

pub(super) use declarator::read_declarator;
use tree_sitter::Tree;

use super::{
    Parsed, arrange, assemble,
    dialect::{C, CPP},
    marks::{self, Declaration, Mark, Role, Shape},
    nests_too_deeply, syntax, too_complex,
};
use crate::{
    model::{Flaw, Import, Language, Symbol, SymbolKind},
    text::path,
};

/// A file with this many macros, and little else, is a table of registers or codes that a tool wrote.
const MIN_TABLE_MACROS: usize = 1000;
const TABLE_MACROS_KEPT: usize = 32;

/// Reads a C or C++ file. A `.h` file is whichever its text shows.
pub(in crate::extract) fn read(path: &str, source: &str) -> Parsed {
    let extension = path::extension(path);
    let is_header =
        !["c", "cc", "cpp", "cxx", "c++", "cu"].contains(&extension.to_ascii_lowercase().as_str());
    let mut lexed = lexer::lex(source);
    let is_cpp = extension != "c" && (extension != "h" || mask::shows_cpp(&lexed.tokens, source));
    let dialect = if is_cpp { &CPP } else { &C };
    let is_table = lexed.defines.len() >= MIN_TABLE_MACROS && lexed.defines.len() > lexed.tokens.len() / 2;
    if is_table {
        lexed.defines.truncate(TABLE_MACROS_KEPT);
    }

    let (masked, mut marks, is_too_deep) = mask::mask(&lexed.tokens, source, is_cpp);
    if nests_too_deeply(&masked) {
        return too_complex();
    }
    let Some(tree) = syntax::parse(&(dialect.grammar)(), masked.trim_end()) else { return too_complex() };
    let Some((found, is_whole)) = marks::collect(dialect, &tree, &masked) else { return too_complex() };
    marks.extend(found);
    marks.extend(lexed.comments.into_iter().map(|range| Mark { range, role: Role::Comment }));
    marks.extend(macro_marks(lexed.defines, source));
    // An include ends the file's opening comments, as any import does.
    marks.extend(lexed.includes.first().map(|range| Mark { range: range.clone(), role: Role::Code }));
    let mut parsed = assemble::assemble(dialect, marks, source, &masked);

    let symbols = &mut parsed.outline.symbols;
    symbols.retain(|symbol| is_header || symbol.end_line != arrange::NO_BODY);
    symbols.iter_mut().for_each(|symbol| settle(symbol, is_header));
    // A header with nothing of its own exists to pass others on.
    let is_reexport = is_header && symbols.is_empty();
    let import = |range: Range<usize>| Import {
        source: source[range].into(),
        is_glob: true,
        is_reexport,
        ..Import::default()
    };
    parsed.facts.imports = lexed.includes.into_iter().map(import).collect();
    parsed.facts.language = Some(if is_cpp { Language::Cpp } else { Language::C });
    parsed.facts.is_generated = is_table;
    parsed.facts.is_entry_point &= !is_header;
    let flaws = [
        (lexed.has_unmatched_braces || has_lost_code(&tree, &masked), Flaw::SyntaxError),
        (is_too_deep || !is_whole, Flaw::TooDeep),
        (is_table, Flaw::MacroTable),
    ];
    parsed.facts.flaw = flaws.into_iter().find_map(|(applies, flaw)| applies.then_some(flaw));
    parsed
}

fn macro_marks<'t>(defines: Vec<lexer::Define>, source: &str) -> impl Iterator<Item = Mark<'t>> {
    defines.into_iter().map(move |define| {
        let rest = &source[define.name.end..define.range.end];
        let parameters = rest.starts_with('(').then(|| rest.find(')')).flatten().map(|end| &rest[..=end]);
        let declaration = Declaration {
            shape: Shape::Symbol(SymbolKind::Macro),
            name: define.name,
            signature: Some(parameters.unwrap_or_default().replace('\\', "")),
            is_prototype: false,
            pattern: 0,
        };
        Mark { range: define.range, role: Role::Declaration(Box::new(declaration)) }
    })
}

/// A header shares even what it declares `static`, and a source file never shares its macros.
fn settle(symbol: &mut Symbol, is_header: bool) {
    symbol.exported = is_header || symbol.exported && symbol.kind != SymbolKind::Macro;
    symbol.end_line = symbol.end_line.max(symbol.line);
}

/// Whether the parser gave up on several declarations, rather than tripping over a word.
fn has_lost_code(tree: &Tree, masked: &str) -> bool {
    const MAX_SKIPPED_DECLARATIONS: usize = 2;
    let mut is_lost = false;
    syntax::walk(tree.root_node(), |node| {
        if node.is_error() {
            let ends = syntax::text_of(node, masked).bytes().filter(|byte| b";}".contains(byte));
            is_lost |= ends.count() > MAX_SKIPPED_DECLARATIONS;
        }
        node.has_error() && !node.is_error()
    });
    is_lost
}
