//! A Rust file's imports: `use` trees, `mod name;`, `extern crate`, and paths written out in the code.
//!
//! Every source is as seen from the top of the file, so `super` inside an inline module becomes `self`.
//! `mod name;` is the source `self::name`, or its `#[path]`, with the alias `name`. In an inline module, a `#[path]`
//! follows the module's own path: `self::outer::name::file.rs`. `include!` is a glob of the file.

use rustc_hash::FxHashSet;

use super::attributes;
use crate::{
    extract::syntax::usage::is_capitalised,
    lexer::{PATH, STRING, Tokens, WORD},
    model::{Import, ImportedName, Name},
};

/// Longer paths and deeper modules are not followed, which keeps the work linear.
const MAX_PARTS: usize = 24;

/// Reads the imports, one for each name.
pub(super) fn read(tokens: &Tokens) -> Vec<Import> {
    let mut reader = Reader { tokens, imports: Vec::new(), modules: Vec::new() };
    let mut written_out = Vec::new();
    let mut local_names = FxHashSet::default();
    let mut at = 0;
    while at < tokens.all().end {
        while reader.modules.pop_if(|(_, end)| *end < at).is_some() {}
        if !tokens.starts_name(at) {
            at += 1;
            continue;
        }
        match (tokens.text(at), tokens.kind(at + 1), tokens.kind(at + 2)) {
            ("use", WORD | PATH | b'{', _) => at = reader.use_tree(at),
            ("mod", WORD, b';') => reader.file_module(at),
            ("mod", WORD, b'{') if reader.modules.len() < MAX_PARTS => {
                reader.modules.push((tokens.text(at + 1), tokens.partner(at + 2)));
                local_names.insert(Name::from(tokens.text(at + 1)));
            }
            ("crate", WORD, _) if tokens.text_before(at) == "extern" => {
                let alias = tokens.text(if tokens.text(at + 2) == "as" { at + 3 } else { at + 1 });
                reader.add_path(at, &[tokens.text(at + 1)], Some(alias), reader.visibility(at - 1).is_some());
            }
            ("include", b'!', b'(')
                if tokens.kind(at + 3) == STRING && tokens.unquoted(at + 3).ends_with(".rs") =>
            {
                let (source, line) = (tokens.unquoted(at + 3).into(), tokens.line(at));
                let is_reexport = reader.modules.is_empty();
                reader.imports.push(Import { source, line, is_glob: true, is_reexport, ..Import::default() });
            }
            ("self" | "super", PATH, _) if !reader.modules.is_empty() => {}
            (head, PATH, WORD) if !is_capitalised(head) && !is_built_in(head) => written_out.push(at),
            _ => {}
        }
        at += 1;
    }
    for import in &reader.imports {
        local_names
            .extend(import.alias.clone().into_iter().chain(import.names.iter().map(|it| it.local().into())));
    }
    let is_new = |&at: &usize| {
        !local_names.contains(tokens.text(at))
            && (tokens.kind_before(at) != b'$' || tokens.text(at) == "crate")
    };
    written_out.into_iter().filter(is_new).for_each(|at| reader.written_out(at));
    reader.imports
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    imports: Vec<Import>,
    /// The inline modules around the current token, each with its closing brace.
    modules: Vec<(&'a str, usize)>,
}

impl Reader<'_> {
    /// Reads the `use` at `keyword` and returns its last position.
    fn use_tree(&mut self, keyword: usize) -> usize {
        let tokens = self.tokens;
        let is_reexport = self.visibility(keyword).is_some() && self.modules.is_empty();
        let mut path = Vec::new();
        // The length of the path at each open brace.
        let mut branches = Vec::new();
        let mut at = keyword + 1;
        loop {
            match tokens.kind(at) {
                PATH => {}
                WORD if path.len() < MAX_PARTS => {
                    path.push(tokens.text(at));
                    if tokens.kind(at + 1) != PATH {
                        let alias = (tokens.text(at + 1) == "as").then(|| tokens.text(at + 2));
                        at += if alias.is_some() { 2 } else { 0 };
                        self.add_path(at, path.strip_suffix(&["self"]).unwrap_or(&path), alias, is_reexport);
                    }
                }
                b'*' => self.add(
                    &path,
                    Import { line: tokens.line(at), is_glob: true, is_reexport, ..Import::default() },
                ),
                b'{' => branches.push(path.len()),
                b',' => path.truncate(branches.last().copied().unwrap_or(0)),
                b'}' if branches.pop().is_some() => {}
                _ => return at,
            }
            at += 1;
        }
    }

    /// Adds the `path` whose last name is at `at`.
    fn add_path(&mut self, at: usize, path: &[&str], alias: Option<&str>, is_reexport: bool) {
        let Some((&name, module)) = path.split_last() else { return };
        let alias = alias.filter(|&alias| alias != "_" && alias != name).map(Name::from);
        let import = Import { line: self.tokens.line(at), is_reexport, ..Import::default() };
        if module.is_empty() || name == "super" {
            return self.add(path, Import { alias: alias.or(Some(name.into())), ..import });
        }
        let names = vec![ImportedName { name: name.into(), alias, line: import.line }];
        self.add(module, Import { names, ..import });
    }

    fn file_module(&mut self, keyword: usize) {
        let name = self.tokens.text(keyword + 1);
        let visibility = self.visibility(keyword);
        let import = Import {
            line: self.tokens.line(keyword),
            alias: Some(name.into()),
            is_reexport: visibility.is_some(),
            ..Import::default()
        };
        match attributes::path(self.tokens, visibility.unwrap_or(keyword)) {
            Some(file) if file.ends_with(".rs") && !self.modules.is_empty() => {
                self.add(&["self", name, file], import)
            }
            Some(file) if file.ends_with(".rs") => {
                self.imports.push(Import { source: file.into(), ..import })
            }
            _ => self.add(&["self", name], import),
        }
    }

    /// Takes the modules at the start of `crate::a::Type::new` as an import under the name `crate.a`.
    fn written_out(&mut self, start: usize) {
        let tokens = self.tokens;
        let is_module = |&at: &usize| {
            tokens.kind(at + 1) == PATH && tokens.kind(at + 2) == WORD && !is_capitalised(tokens.text(at))
        };
        let path: Vec<_> =
            (start..).step_by(2).take(MAX_PARTS).take_while(is_module).map(|at| tokens.text(at)).collect();
        if path != ["self"] {
            self.imports.push(Import {
                source: path.join("::").into(),
                line: tokens.line(start),
                alias: Some(path.join(".").into()),
                ..Import::default()
            });
        }
    }

    /// Adds `import` with `path` as its source, seen from the top of the file.
    fn add(&mut self, path: &[&str], import: Import) {
        let steps_up = path.iter().take_while(|&&part| part == "super").count().min(self.modules.len());
        let rest = path.strip_prefix(&["self"]).unwrap_or(&path[steps_up..]);
        let mut parts = Vec::new();
        if rest.len() < path.len() && rest.first() != Some(&"super") {
            parts.push("self");
            parts.extend(self.modules[..self.modules.len() - steps_up].iter().map(|&(name, _)| name));
        }
        parts.extend(rest);
        // A test module's `use super::*` takes from this very file.
        if !parts.is_empty() && (parts != ["self"] || self.modules.is_empty()) {
            self.imports.push(Import { source: parts.join("::").into(), ..import });
        }
    }

    /// The position of the `pub` or `pub(..)` before `keyword`.
    fn visibility(&self, keyword: usize) -> Option<usize> {
        let before = keyword.checked_sub(1)?;
        let start = if self.tokens.kind(before) == b')' {
            self.tokens.partner(before).checked_sub(1)?
        } else {
            before
        };
        (self.tokens.text(start) == "pub").then_some(start)
    }
}

/// Heads of paths that are always in scope and never the project's.
#[rustfmt::skip]
fn is_built_in(head: &str) -> bool {
    matches!(head,
        "std" | "core" | "alloc" | "clippy" | "rustdoc" | "rustfmt" | "bool" | "char" | "str" | "f32" | "f64"
        | "i8" | "i16" | "i32" | "i64" | "i128" | "isize" | "u8" | "u16" | "u32" | "u64" | "u128" | "usize")
}
