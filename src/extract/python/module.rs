//! What a Python module says of itself: its doc, its imports and its `__all__`.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::cuts::line_end;
use crate::{
    lexer::{DOTS, OPERATOR, STRING, Tokens, WORD},
    model::{Import, ImportedName, Name},
    text,
};

/// The names that a module offers.
pub(super) struct Exports<'s> {
    listed: FxHashSet<&'s str>,
    /// Whether there is an `__all__`, and its names are all written out.
    is_complete: bool,
}

impl<'s> Exports<'s> {
    /// Reads each statement that sets or extends `__all__`.
    pub fn read(tokens: &Tokens<'s>) -> Self {
        let mut listed = FxHashSet::default();
        let (mut is_set, mut is_computed) = (false, false);
        for at in tokens.all().filter(|&at| tokens.starts_line(at) && tokens.text(at) == "__all__") {
            let end = line_end(tokens, at);
            let equals = tokens.outermost(at..end).find(|&at| matches!(tokens.kind(at), b'=' | OPERATOR));
            let start = match (equals, tokens.text(at + 2)) {
                (Some(equals), _) => equals,
                (None, "extend" | "append") => at + 3,
                _ => continue,
            };
            is_set = true;
            // An indented one is mostly a plugin hook that adds names from elsewhere.
            is_computed |= tokens.indentation(at) == 0 && (start..end).any(|at| tokens.kind(at) == WORD);
            listed.extend((start..end).filter(|&at| tokens.kind(at) == STRING).map(|at| tokens.unquoted(at)));
        }
        Self { listed, is_complete: is_set && !is_computed }
    }

    /// Whether `name` is public.
    pub fn includes(&self, name: &str) -> bool {
        self.listed.contains(name) || !self.is_complete && !name.starts_with('_')
    }
}

/// The module's docstring, or else a leading comment that stands apart from the first definition.
pub(super) fn doc(tokens: &Tokens) -> String {
    super::docstring(tokens, 0).filter(|doc| !doc.is_empty()).unwrap_or_else(|| {
        let is_about_file = |comment: &str| comment.contains("This module") || comment.contains("This file");
        let apart = tokens.comment_blocks(0).filter(|&(comment, touches)| !touches || is_about_file(comment));
        let is_prose = |doc: &String| !doc.contains('=') && !doc.contains("import ");
        apart.filter_map(|(comment, _)| Tokens::file_doc(comment)).find(is_prose).unwrap_or_default()
    })
}

/// The byte ranges of comments and of strings that stand as statements, in order.
pub(super) fn comments(tokens: &Tokens) -> Vec<Range<usize>> {
    let is_docstring =
        |&at: &usize| tokens.kind(at) == STRING && tokens.starts_line(at) && tokens.starts_line(at + 1);
    let mut comments = tokens.comments.clone();
    comments.extend(tokens.all().filter(is_docstring).map(|at| tokens.bytes(at)));
    comments.sort_by_key(|comment| comment.start);
    comments
}

/// Every import at any depth, one for each name.
pub(super) fn imports(tokens: &Tokens, path: &str, exports: &Exports) -> Vec<Import> {
    let is_package = text::path::stem(path) == "__init__";
    let package = text::path::name(text::path::parent(path));
    let mut imports = Vec::<Import>::new();
    // The indentation of the outermost `def` or `class` around the current line.
    let mut scope_depth = None;
    let starts_statement =
        |&at: &usize| tokens.starts_line(at) || matches!(tokens.kind_before(at), b';' | b':');
    for at in tokens.outermost(tokens.all()).filter(starts_statement) {
        let at = at + usize::from(tokens.text(at) == "lazy");
        let keyword = tokens.text(at);
        if is_package && tokens.starts_line(at) {
            let depth = tokens.indentation(at);
            let opens_scope = matches!(keyword, "def" | "class" | "async");
            scope_depth = scope_depth.filter(|&outer| outer < depth).or(opens_scope.then_some(depth));
        }
        // What an `__init__.py` takes from outside its package, it takes for its own use.
        let is_reexport = |source: &str, name: &ImportedName| {
            let is_own = source.starts_with('.') || source.split('.').any(|part| part == package);
            is_package && is_own && scope_depth.is_none() && exports.includes(name.local())
                || exports.listed.contains(name.local())
                || name.alias.as_ref() == Some(&name.name)
        };
        if keyword == "import" {
            for module in names(tokens, at + 1) {
                imports.push(Import {
                    alias: Some(module.local().into()),
                    is_reexport: module.alias.is_some() && is_reexport(&module.name, &module),
                    source: module.name,
                    line: module.line,
                    ..Import::default()
                });
            }
        } else if keyword == "from" {
            imports.extend(from_import(tokens, at, is_reexport));
        }
    }
    imports
}

/// The imports of the statement `from … import …` at `keyword`, one for each name.
fn from_import(
    tokens: &Tokens,
    keyword: usize,
    is_reexport: impl Fn(&str, &ImportedName) -> bool,
) -> Vec<Import> {
    let is_source = |&at: &usize| {
        matches!(tokens.kind(at), WORD | DOTS | b'.')
            && !tokens.starts_line(at)
            && tokens.text(at) != "import"
    };
    let end = keyword + 1 + (keyword + 1..).take_while(is_source).count();
    let source: Name = (keyword + 1..end).map(|at| tokens.text(at)).collect();
    if tokens.text(end) != "import" || source == "__future__" {
        return Vec::new();
    }
    let module = Import { source, line: tokens.line(keyword), ..Import::default() };
    if tokens.kind(end + 1) == b'*' {
        return vec![Import { is_glob: true, is_reexport: true, ..module }];
    }
    let import = |mut name: ImportedName| {
        let is_reexport = is_reexport(&module.source, &name);
        name.alias.take_if(|alias| *alias == name.name);
        Import { names: vec![name], is_reexport, ..module.clone() }
    };
    names(tokens, end + 1 + usize::from(tokens.kind(end + 1) == b'(')).into_iter().map(import).collect()
}

/// The list `a.b as c, d` that starts at `at`.
fn names(tokens: &Tokens, mut at: usize) -> Vec<ImportedName> {
    let mut names = Vec::new();
    while tokens.kind(at) == WORD && !tokens.starts_line(at) {
        let end = tokens.name_end(at);
        let alias = (tokens.text(end) == "as").then(|| tokens.text(end + 1).into());
        let next = if alias.is_some() { end + 2 } else { end };
        names.push(ImportedName { name: tokens.name(at..end), alias, line: tokens.line(at) });
        if tokens.kind(next) != b',' {
            break;
        }
        at = next + 1;
    }
    names
}
