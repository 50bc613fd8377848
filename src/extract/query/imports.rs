//! Reads import statements, from their text.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{dialect::Dialect, marks::ImportForm, names::is_word};
use crate::{
    lexer::Lines,
    model::{Import, ImportedName, Name, Symbol},
};

const KEYWORDS: [&str; 8] = ["import", "using", "use", "global", "static", "unsafe", "function", "const"];

/// A file's imports, fed in source order.
#[derive(Default)]
pub(super) struct Imports {
    list: Vec<Import>,
    /// Where the latest import ends, and the bytes that name its module.
    end: usize,
    module: Range<usize>,
    /// The modules that a list of exports passes on.
    reexported: Vec<Name>,
    /// Whether a module has a local name.
    pub has_aliases: bool,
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
                for (prefix, clause) in clauses(text) {
                    let offset = clause.as_ptr().addr().saturating_sub(source.as_ptr().addr());
                    let mut import = qualified(dialect, prefix, clause, lines.of(offset));
                    if matches!(form, ImportForm::Namespace)
                        && import.names.iter().all(|it| it.alias.is_none())
                    {
                        import.names.clear();
                        import.is_glob = true;
                    }
                    // C#'s `global using` reaches every file of the project.
                    import.is_reexport = text.starts_with("global ");
                    self.list.extend(Some(import).filter(|import| !import.source.is_empty()));
                }
            }
            ImportForm::Path | ImportForm::RelativePath => {
                let mut path = if text.starts_with("File.") {
                    joined_path(text)
                } else {
                    literal_path(&text.replace('\\', "/"))
                }?;
                if matches!(form, ImportForm::RelativePath) && !path.starts_with('.') {
                    path.insert_str(0, "./");
                }
                self.list.push(Import { source: path, line, is_glob: true, ..Import::default() });
            }
            ImportForm::Header => {
                self.end = range.end;
                self.list.push(Import { source: text.into(), line, is_glob: true, ..Import::default() });
            }
            ImportForm::Module(ref name) | ImportForm::OpenModule(ref name) => {
                // A general pattern and a special one may both match.
                if *name != self.module {
                    (self.end, self.module) = (range.end, name.clone());
                    let source = source[name.clone()].trim_matches(['"', '\'']).into();
                    self.list.push(Import {
                        source,
                        line,
                        is_reexport: text.starts_with("export"),
                        ..Import::default()
                    });
                }
                self.list.last_mut()?.is_glob |= matches!(form, ImportForm::OpenModule(_));
            }
            ImportForm::Alias => {
                let import = self.list.last_mut()?;
                *import.names.last_mut().map_or(&mut import.alias, |name| &mut name.alias) =
                    Some(text.into());
                self.has_aliases = true;
            }
            ImportForm::MemberBinding => {
                let import = self.list.last_mut()?;
                let alias = import.alias.take().filter(|alias| alias != text);
                import.names.push(ImportedName { name: text.into(), alias, line });
            }
            ImportForm::Reexport if range.end <= self.end => self.list.last_mut()?.is_reexport = true,
            ImportForm::Reexport => self.reexported.push(text.into()),
            ImportForm::Binding | ImportForm::DefaultBinding => {
                let (name, alias) = match form {
                    ImportForm::DefaultBinding => ("default", Some(text)),
                    _ => split_alias(text.strip_prefix("type ").unwrap_or(text)),
                };
                let Some(import) = self.list.last_mut().filter(|_| range.end <= self.end) else {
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

    /// The imports, with the `dotted` names that go through them. The variables among `symbols` that only hold an
    /// import are dropped.
    pub fn finish<'n>(
        mut self,
        symbols: &mut Vec<Symbol>,
        dotted: impl Iterator<Item = &'n Name>,
    ) -> Vec<Import> {
        let reexported: FxHashSet<_> = self.reexported.into_iter().collect();
        let mut by_local = FxHashMap::<Name, Vec<usize>>::default();
        for (at, import) in self.list.iter_mut().enumerate() {
            import.is_reexport |=
                import.alias.iter().chain([&import.source]).any(|name| reexported.contains(name));
            let locals = import.names.iter().map(|name| name.local()).chain(import.alias.as_deref());
            locals
                .filter(|_| self.has_aliases)
                .for_each(|local| by_local.entry(local.into()).or_default().push(at));
        }
        symbols.retain(|symbol| {
            let is_here = |at: &usize| self.list[*at].line == symbol.line;
            !symbol.kind.is_value() || !by_local.get(&symbol.name).is_some_and(|all| all.iter().any(is_here))
        });
        for name in dotted.filter(|_| self.has_aliases) {
            if let Some(all) = name.rmatch_indices('.').find_map(|(end, _)| by_local.get(&name[..end])) {
                self.list[all[0]].members_used.push(name.clone());
            }
        }
        self.list.shrink_to_fit();
        self.list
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

/// The import that one of the [`clauses`] makes. Its source is empty if it makes none.
fn qualified(dialect: &Dialect, prefix: &str, clause: &str, line: u32) -> Import {
    let (path, alias) = match (clause.split_once("=>"), clause.split_once('=')) {
        (Some((path, alias)), _) => (path.trim(), Some(alias.trim())),
        (_, Some((alias, path))) => (path.trim(), Some(alias.trim())),
        _ => split_alias(clause),
    };
    // Scala opens a package with these too, and hides a name by calling it `_`.
    let is_glob = path.ends_with('*') || matches!(path.rsplit('.').next(), Some("_" | "given"));
    let path = if is_glob { path.trim_end_matches("given").trim_end_matches(['*', '_']) } else { path };
    let mut source = dialect.dotted(prefix);
    if !source.is_empty() && !path.is_empty() {
        source.push('.');
    }
    source.push_str(&dialect.dotted(&path.trim_start_matches("global::").replace('`', "")));
    if is_glob {
        return Import { source, line, is_glob: true, ..Import::default() };
    }
    if path.is_empty() || alias == Some("_") {
        return Import::default();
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
