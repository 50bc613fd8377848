//! What the fuzz targets share: a tiny project, and the properties that all output must have.

use std::path::Path;

use pi_project_map::{
    extract::extract,
    model::{File, FileKind, Symbol},
    snapshot::Snapshot,
    store::Store,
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

/// The index of [`SOURCES`], in a temporary cache.
pub fn project() -> Snapshot {
    let mut store = Store::temporary(Path::new(""));
    store.replace_all(
        SOURCES.into_iter().map(|(path, text)| (path, text.as_bytes(), extract(path, text.as_bytes()))),
    );
    let files = store.facts().zip(SOURCES).map(|((path, facts), (_, text))| File {
        path: path.clone(),
        kind: FileKind::Config,
        bytes: text.len() as u64,
        facts: facts.clone(),
    });
    Snapshot::new(&store, files.collect(), &[])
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

/// Extracts `data` as the file among `paths` that its first line names, or else that its first byte picks.
/// It does so in this process, where a panic shows, so nothing limits what a third-party parser takes.
pub fn check_extraction(paths: &[&str], data: &[u8]) {
    let Some(&first) = data.first() else { return };
    let named =
        paths.iter().find_map(|path| Some((path, data.strip_prefix(path.as_bytes())?.strip_prefix(b"\n")?)));
    let (path, body) = named.unwrap_or((&paths[usize::from(first) % paths.len()], &data[1..]));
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
