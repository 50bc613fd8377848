//! Fixtures shared by the tests.

use std::{fmt::Write, sync::Arc};

use pi_project_map::{
    extract::extract,
    graph::Graph,
    model::{File, FileKind, Symbol},
};

/// Source files in memory, extracted and sorted as a sweep would leave them.
pub fn files(sources: &[(&str, &str)]) -> Vec<File> {
    let file = |&(path, source): &(&str, &str)| File {
        path: path.into(),
        kind: FileKind::Source,
        bytes: source.len() as u64,
        facts: Arc::new(extract(path, source.as_bytes()).facts),
    };
    let mut files: Vec<_> = sources.iter().map(file).collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}

/// A file's symbols, one a line: `+` or `-` for exported or not, then kind, name, signature, calls, raises and doc.
pub fn outline(path: &str, source: &str) -> String {
    fn write_symbol(text: &mut String, symbol: &Symbol, indent: usize) {
        let sign = if symbol.exported { '+' } else { '-' };
        write!(text, "{:indent$}{sign}{}:{}{}", "", symbol.kind.label(), symbol.name, symbol.signature)
            .unwrap();
        symbol.callees().for_each(|callee| write!(text, " call:{callee}").unwrap());
        symbol.raises().iter().for_each(|raised| write!(text, " raise:{raised}").unwrap());
        if !symbol.doc.is_empty() {
            write!(text, " // {}", symbol.doc).unwrap();
        }
        text.push('\n');
        symbol.members.iter().for_each(|member| write_symbol(text, member, indent + 2));
    }
    let mut text = String::new();
    let symbols = extract(path, source.as_bytes()).facts.outline.unpack().symbols;
    symbols.iter().for_each(|symbol| write_symbol(&mut text, symbol, 0));
    text
}

/// The files that `path` depends on, in a project of `sources`.
pub fn dependencies(sources: &[(&str, &str)], path: &str) -> Vec<String> {
    let files = files(sources);
    let id = files.iter().position(|file| &*file.path == path).unwrap();
    Graph::build(&files).dependencies[id].iter().map(|&id| files[id].path.to_string()).collect()
}
