//! What the fuzz targets share: a tiny project, and the properties that all output must have.

use std::path::Path;

use pi_project_map::{
    extract::extract,
    model::{File, FileKind, Symbol},
    retrieve::{Corpus, History, RetrieveResult, Search, Weights, retrieve},
    snapshot::Snapshot,
    store::Store,
    summarizer::Summaries,
    text,
};

/// A project that is never on disk, sorted by path.
pub const SOURCES: [(&str, &str); 8] = [
    ("README.md", "# Shop\n\nSells things.\n"),
    (
        "shop/auth/session.py",
        "from . import store\nclass Session:\n    def expire(self):\n        store.get_user()\n",
    ),
    ("shop/auth/store.py", "def get_user():\n    raise KeyError('no such account exists')\n"),
    ("shop/cart/tax.py", "# 计算订单的税额\ndef compute():\n    pass\n"),
    ("shop/mail.go", "// Отправляет письма\npackage shop\n\nfunc Send() {}\n"),
    ("tests/test_session.py", "def test_idle_session_expires():\n    Session().expire()\n"),
    ("web/a | <b>.ts", "export class Odd {}\n"),
    ("web/user.service.ts", "/** Loads a user. */\nexport const loadUser = () => 1;\n"),
];

/// A file of each kind of syntax that is searched and quoted.
#[rustfmt::skip]
pub const CODE_PATHS: [&str; 22] = [
    "a.ts", "a.tsx", "a.js", "a.vue", "a.svelte", "a.py", "a.go", "a.rs", "a.cpp", "a.java", "a.kt", "a.cs", "a.rb",
    "a.php", "a.swift", "a.sh", "a.dart", "a.ex", "a.scala", "a.lua", "a.zig", "a.sql",
];

/// The index of `sources`, which are sorted by path, in a temporary cache.
pub fn project(sources: &[(&str, &str)]) -> Snapshot {
    let mut store = Store::temporary(Path::new(""));
    store.replace_all(
        sources.iter().map(|&(path, text)| (path, text.as_bytes(), extract(path, text.as_bytes()))),
    );
    let files = store.facts().zip(sources).map(|((path, facts), (_, text))| File {
        path: path.clone(),
        kind: FileKind::Config,
        bytes: text.len() as u64,
        facts: facts.clone(),
    });
    Snapshot::new(&store, files.collect(), &[])
}

/// The text of `path` among `sources`.
pub fn source<'a>(sources: &[(&str, &'a str)], path: &str) -> &'a str {
    sources.iter().find(|(known, _)| *known == path).expect("a file of the project").1
}

/// The bundle for `search`, checked for what holds of every bundle.
pub fn bundle(snapshot: &Snapshot, sources: &[(&str, &str)], search: Search) -> RetrieveResult {
    let read = &|path: &str| Some(sources.iter().find(|(known, _)| *known == path)?.1.as_bytes().to_vec());
    let (history, weights) = (&History::default(), Weights::fitted());
    let (summaries, pair_of) = (&Summaries::default(), &|_: &str| None);
    let result = retrieve(Corpus { snapshot, summaries, history, read, pair_of, weights }, search);
    assert!(result.markdown.chars().count() <= 4 * search.budget);
    assert_eq!(result.markdown.matches("\n## ").count(), 6, "{}", result.markdown);
    result
}

/// `data` as the file among `paths` that its first line names, or else that its first byte picks.
pub fn file_of<'a>(paths: &[&'a str], data: &'a [u8]) -> Option<(&'a str, &'a [u8])> {
    let (&first, rest) = data.split_first()?;
    let named =
        paths.iter().find_map(|&path| Some((path, data.strip_prefix(path.as_bytes())?.strip_prefix(b"\n")?)));
    Some(named.unwrap_or((paths[usize::from(first) % paths.len()], rest)))
}

/// Fails if `text` holds a marker, a link, HTML or a terminal escape.
#[track_caller]
pub fn assert_forges_nothing(text: &str) {
    for forged in ["PI_MAP_ROOT_PAIR", "PI_MAP_BYPASS", "<!--", "<script>", "]("] {
        assert!(!text.contains(forged), "{forged:?} in {text:?}");
    }
    assert_eq!(text::printable(text), text);
}

/// Fails unless `line` is one harmless field of at most `max_chars`.
#[track_caller]
pub fn assert_field(line: &str, max_chars: usize) {
    assert_forges_nothing(line);
    assert!(!line.contains('\n') && !line.contains(" | "), "a separator in {line:?}");
    assert!(line.chars().count() <= max_chars, "{line:?} is too long");
}

/// Extracts the [`file_of`] `data` in this process, where a panic shows, so nothing limits what a third-party parser takes.
pub fn check_extraction(paths: &[&str], data: &[u8]) {
    let Some((path, body)) = file_of(paths, data) else { return };
    let facts = extract(path, body).facts;
    assert_field(&facts.doc, 300);
    assert_field(&facts.title, 120);
    facts.headings.iter().chain([&facts.package]).for_each(|name| assert_field(name, 120));
    facts.manifest.iter().for_each(|manifest| assert_field(&manifest.description, 300));
    let symbols = facts.outline.unpack().symbols;
    assert!(symbols.iter().map(|it| &it.name).eq(facts.definitions.iter().map(|it| &it.name)));
    symbols.iter().for_each(|symbol| check_symbol(symbol, facts.lines.max(1)));
}

fn check_symbol(symbol: &Symbol, lines: u32) {
    assert_field(&symbol.name, 120);
    assert_field(&symbol.signature, 201);
    assert_field(&symbol.doc, 300);
    assert!((1..=lines).contains(&symbol.line), "{symbol:?} is outside {lines} lines");
    symbol.references.iter().for_each(|reference| assert_field(&reference.name, 120));
    symbol.members.iter().for_each(|member| check_symbol(member, lines));
}
