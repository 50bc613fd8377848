//! What a Go file says of itself: its doc, its imports and what it embeds.

use super::cuts::statements;
use crate::{
    lexer::{STRING, Tokens},
    model::Import,
};

/// A comment above the package clause, or else one about "this file" among the imports.
pub(super) fn doc(tokens: &Tokens) -> String {
    let is_preamble = |at: usize| matches!(tokens.text(at), "package" | "import");
    let preamble = statements(tokens, tokens.all()).take_while(|statement| is_preamble(statement.start));
    let below =
        preamble.flat_map(|statement| tokens.comment_blocks(statement.end)).map(|(comment, _)| comment);
    let below = below
        .filter(|comment| comment.trim_start_matches(['/', '*', ' ', '\n', '\t']).starts_with("This file"));
    let (package_doc, apart): (Vec<_>, Vec<_>) = tokens.comment_blocks(0).partition(|&(_, touches)| touches);
    let above = package_doc.into_iter().chain(apart).map(|(comment, _)| comment);
    above.chain(below).filter_map(Tokens::file_doc).find(|doc| !is_command(doc)).unwrap_or_default()
}

/// The imports, in order.
pub(super) fn imports(tokens: &Tokens) -> Vec<Import> {
    let declarations = statements(tokens, tokens.all()).filter(|it| tokens.text(it.start) == "import");
    let paths = declarations.flatten().filter(|&at| tokens.kind(at) == STRING);
    let import = |at| {
        let source = tokens.unquoted(at);
        let is_named = !tokens.starts_line(at) && !matches!(tokens.text_before(at), "import" | "(" | ";");
        let name = if is_named { tokens.text_before(at) } else { default_name(source) };
        let alias = (name != "_" && name != ".").then(|| name.into());
        Import {
            source: source.into(),
            line: tokens.line(at),
            alias,
            is_glob: name == ".",
            ..Import::default()
        }
    };
    paths.map(import).collect()
}

/// The patterns of the `//go:embed` directives.
pub(super) fn embeds(tokens: &Tokens) -> Vec<String> {
    let lines = tokens.comments.iter().filter_map(|it| tokens.source[it.clone()].strip_prefix("//go:embed "));
    // Every other piece between quotes is one pattern, which may hold spaces.
    let pieces = lines.flat_map(|line| line.split(['"', '`']).enumerate());
    let patterns =
        pieces.flat_map(|(place, piece)| piece.split(move |c: char| place % 2 == 0 && c.is_whitespace()));
    patterns.filter(|it| !it.is_empty()).map(|it| it.strip_prefix("all:").unwrap_or(it).to_owned()).collect()
}

/// The name that a package at `path` has by convention: `yaml` for `gopkg.in/go-yaml.v3` or `x/yaml/v3`.
fn default_name(path: &str) -> &str {
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok_and(|major| major > 1));
    let name = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    let name = name.strip_prefix("go-").unwrap_or(name);
    name.split(['.', '-']).next().unwrap_or(name)
}

/// Whether `doc` is the command line that generated the file.
fn is_command(doc: &str) -> bool {
    let first = doc.split(' ').next().unwrap_or(doc);
    doc.starts_with("go run ")
        || first == "cgo" && doc.contains(" -")
        || first.ends_with(".pl")
        || first.ends_with(".sh")
}
