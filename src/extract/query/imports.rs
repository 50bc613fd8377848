//! Reads import statements, from their text.

use std::ops::Range;

use super::{dialect::Dialect, marks::ImportForm, names::is_word};
use crate::{
    extract::assemble::Lines,
    model::{Import, ImportedName, Name},
};

const KEYWORDS: [&str; 8] = ["import", "using", "use", "global", "static", "unsafe", "function", "const"];

/// A file's imports, fed in source order.
#[derive(Default)]
pub(super) struct Imports {
    pub list: Vec<Import>,
    /// Where the latest JavaScript import ends.
    module_end: usize,
}

impl Imports {
    /// Reads one mark. A binding outside any import exports a name of this file, which is returned.
    pub fn add<'s>(
        &mut self,
        dialect: &Dialect,
        form: ImportForm,
        range: Range<usize>,
        source: &'s str,
        lines: &Lines,
    ) -> Option<&'s str> {
        let text = &source[range.clone()];
        let line = lines.of(range.start);
        match form {
            ImportForm::Names | ImportForm::Namespace => {
                let opens_namespace = matches!(form, ImportForm::Namespace);
                self.list.extend(
                    clauses(text)
                        .map(|(prefix, clause)| {
                            let offset = clause.as_ptr().addr().saturating_sub(source.as_ptr().addr());
                            let mut import = qualified(dialect, prefix, clause, lines.of(offset));
                            if opens_namespace && import.names.iter().all(|name| name.alias.is_none()) {
                                import.names.clear();
                                import.is_glob = true;
                            }
                            // C#'s `global using` reaches every file of the project.
                            import.is_reexport = text.starts_with("global ");
                            import
                        })
                        .filter(|import| !import.source.is_empty()),
                );
            }
            ImportForm::Path | ImportForm::RelativePath => {
                let mut path =
                    if text.starts_with("File.") { joined_path(text) } else { literal_path(text) }?;
                if matches!(form, ImportForm::RelativePath) && !path.starts_with('.') {
                    path.insert_str(0, "./");
                }
                self.list.push(Import { source: path, line, is_glob: true, ..Import::default() });
            }
            ImportForm::Header => {
                self.list.push(Import { source: text.into(), line, is_glob: true, ..Import::default() });
            }
            ImportForm::Module(name) => {
                self.module_end = range.end;
                let is_reexport = text.starts_with("export");
                self.list.push(Import {
                    source: source[name].into(),
                    line,
                    is_reexport,
                    ..Import::default()
                });
            }
            ImportForm::Binding | ImportForm::DefaultBinding => {
                let (name, alias) = match form {
                    ImportForm::DefaultBinding => ("default", Some(text)),
                    _ => split_alias(text.strip_prefix("type ").unwrap_or(text)),
                };
                let Some(import) = self.list.last_mut().filter(|_| range.end <= self.module_end) else {
                    return Some(name);
                };
                match (name, alias.map(Name::from)) {
                    ("*", None) => import.is_glob = true,
                    ("*", alias) => import.alias = alias,
                    (_, alias) => import.names.push(ImportedName { name: name.into(), alias, line }),
                }
            }
        }
        None
    }
}

/// Each name of a statement, with the prefix that PHP's `A\{B, C}` gives them all.
fn clauses(statement: &str) -> impl Iterator<Item = (&str, &str)> {
    let statement = statement.trim_end().trim_end_matches([';', '}']);
    let (prefix, list) = statement.split_once('{').unwrap_or(("", statement));
    let list = list.split(['<', '(']).next().unwrap_or_default();
    list.split(',').map(move |clause| (without_keywords(prefix), without_keywords(clause)))
}

fn without_keywords(mut text: &str) -> &str {
    text = text.trim();
    while let Some((_, rest)) =
        text.split_once(char::is_whitespace).filter(|(word, _)| KEYWORDS.contains(word))
    {
        text = rest.trim_start();
    }
    text
}

fn qualified(dialect: &Dialect, prefix: &str, clause: &str, line: u32) -> Import {
    let (path, alias) = match clause.split_once('=') {
        Some((alias, path)) => (path.trim(), Some(alias.trim())),
        None => split_alias(clause),
    };
    let mut source = dialect.dotted(prefix);
    if !source.is_empty() {
        source.push('.');
    }
    source.push_str(&dialect.dotted(&path.trim_start_matches("global::").replace('`', "")));
    if path.is_empty() {
        return Import::default();
    }
    if path.ends_with('*') {
        return Import { source, line, is_glob: true, ..Import::default() };
    }
    let name = source.rsplit('.').next().unwrap_or_default().into();
    Import {
        source,
        line,
        names: vec![ImportedName { name, alias: alias.map(Name::from), line }],
        ..Import::default()
    }
}

fn split_alias(text: &str) -> (&str, Option<&str>) {
    text.split_once(" as ").map_or((text, None), |(name, alias)| (name.trim(), Some(alias.trim())))
}

/// The path that Ruby's `File.expand_path` or `File.join` makes from the file's own.
fn joined_path(call: &str) -> Option<Name> {
    let joined = call.split(['"', '\'']).skip(1).step_by(2).collect::<Vec<_>>().join("/");
    let relative = match call.contains("__dir__") || call.contains("dirname") {
        true => joined.trim_start_matches('/'),
        // The first step up only leaves the file's name.
        false => joined.strip_prefix("../")?,
    };
    let is_known = (call.contains("__dir__") || call.contains("__FILE__")) && !joined.contains('#');
    is_known.then(|| Name::from(if relative.starts_with("../") { "" } else { "./" }) + relative)
}

/// The literal path that `expression` ends in. A computed folder before it is taken for the file's own.
fn literal_path(expression: &str) -> Option<Name> {
    let text = expression.trim_end_matches(['"', '\'', ')', ' ']);
    let before = text.trim_end_matches(|c| is_word(c) || matches!(c, '.' | '/' | '-' | '+'));
    let mut path = &text[before.len()..];
    if before.ends_with('$') {
        path = &path[path.find('/')?..];
    }
    let is_whole = before.trim_matches(['"', '\'', '(', ' ']).is_empty();
    if !path.contains(char::is_alphanumeric) || before.ends_with([':', '@', '>']) {
        return None;
    }
    match (is_whole, path.starts_with('/')) {
        (true, _) => Some(path.into()),
        (false, true) => Some(Name::from(".") + path),
        (false, false) => (before.ends_with(['"', '\'']) && !path.starts_with('.')).then(|| path.into()),
    }
}
