//! What the fuzz targets share: a tiny project, and the properties that all output must have.

use std::sync::Arc;

use pi_project_map::{
    extract::extract,
    model::{File, FileKind, Symbol},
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

/// The files of [`SOURCES`], and their search terms.
pub fn project() -> (Vec<File>, Vec<Arc<[u8]>>) {
    let read = |(path, source): (&str, &str)| {
        let extraction = extract(path, source.as_bytes());
        let kind = match path {
            "README.md" => FileKind::Docs,
            _ if path.starts_with("tests/") => FileKind::Test,
            _ => FileKind::Source,
        };
        let facts = Arc::new(extraction.facts);
        (File { path: path.into(), kind, bytes: source.len() as u64, facts }, Arc::from(extraction.terms))
    };
    SOURCES.into_iter().map(read).unzip()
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
