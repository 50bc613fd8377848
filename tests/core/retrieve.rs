//! The tokeniser, the term index and the ranking. History and the bundle are tested from JavaScript.

use pi_project_map::{
    extract::{
        extract,
        terms::{Defined, FileTerms},
    },
    model::FileKind,
    retrieve::{Corpus, History, RetrieveResult, Search, Weights, retrieve},
    summarizer::Summaries,
    text::terms::{self, Term},
};
use proptest::prelude::*;

use crate::support;

const SHOP: &[(&str, &str)] = &[
    ("README.md", "# Shop\n\nSells things.\n"),
    ("docs/sessions.md", "# Sessions\n\nA session expires after a day.\n"),
    ("shop/__init__.py", ""),
    (
        "shop/auth/session.py",
        "class Session:\n    def expire(self):\n        self.clear()\n\n    def refresh(self):\n        store.get_user()\n",
    ),
    ("shop/auth/store.py", "def get_user():\n    raise KeyError('no such account exists')\n"),
    (
        "shop/cart/store.py",
        "def add():\n    # An account that exists may get such a user discount.\n    pass\n",
    ),
    ("shop/cart/tax.py", "# 计算订单的税额\ndef compute():\n    pass\n"),
    ("shop/cart/ship.py", "# 配送料金を計算する\ndef compute():\n    pass\n"),
    ("shop/mail/sender.py", "# Отправляет письма\ndef send():\n    pass\n"),
    ("tests/test_session.py", "def test_idle_session_expires():\n    Session().expire()\n"),
    ("web/session.css", ".cart { color: red }\n"),
    ("web/user.service.ts", "export const load = () => 1;\n"),
];

fn ask(sources: &[(&str, &str)], query: &str) -> RetrieveResult {
    let snapshot = &support::snapshot(sources, &[("tests/*", FileKind::Test), ("*.md", FileKind::Docs)]);
    let read = &|file: &str| Some(sources.iter().find(|(path, _)| *path == file)?.1.as_bytes().to_vec());
    let (history, weights) = (&History::default(), Weights::fitted());
    let (summaries, pair_of) = (&Summaries::default(), &|_: &str| None);
    retrieve(Corpus { snapshot, summaries, history, read, pair_of, weights }, Search::new(query))
}

#[track_caller]
fn check(query: &str, first: &str) {
    assert_eq!(ask(SHOP, query).files.first().map(|file| file.path.as_str()), Some(first), "{query}");
}

fn terms_of(text: &str) -> Vec<Term> {
    let mut found = Vec::new();
    terms::each(text, |term, _| found.push(term));
    found
}

#[test]
fn words_split_into_parts_and_a_whole() {
    for (word, expected) in [
        ("parseHTTPHeaders", "parse http header parsehttpheader"),
        ("__get_user__", "get user getuser"),
        ("URLs", "url"),
        ("größeÄndern", "größe ändern größeändern"),
        ("a.b 1234567", ""),
    ] {
        assert_eq!(terms_of(word), terms_of(expected), "{word}");
    }
}

#[test]
fn endings_are_folded() {
    for forms in ["parse parsed parsing parses", "query queries queried", "map maps mapped", "class classes"]
    {
        assert!(terms_of(forms).windows(2).all(|pair| pair[0] == pair[1]), "{forms}");
    }
    assert_ne!(terms_of("string"), terms_of("str"));
}

#[test]
fn the_index_counts_by_field_and_by_function() {
    let source = "def load():\n    # cache\n    return 'cache'\n\ndef cache():\n    cache(cache)\n";
    let bytes = extract("a.py", source.as_bytes()).terms;
    let index = FileTerms::new(&bytes);
    let position = index.find(terms::whole("cache")).unwrap();
    assert_eq!(index.counts(position).by_field(), [3, 1, 1, 1]);
    assert_eq!(index.counts(position).defined(), Defined::TopLevel);
    assert_eq!(index.chunks().map(|chunk| chunk.line).collect::<Vec<_>>(), [1, 5]);
    let mut postings = Vec::new();
    index.postings([position].into_iter(), |_, chunk, count| postings.push((chunk, count)));
    assert_eq!(postings, [(0, 2), (1, 3)]);
    assert!(index.has_pair(terms::whole("def"), terms::whole("load")));
    assert!(!index.has_pair(terms::whole("load"), terms::whole("def")));
}

#[test]
fn far_apart_chunks_are_found() {
    let filler: String = (0..300).map(|number| format!("def f{number}():\n    pass\n")).collect();
    let bytes = extract("a.py", format!("def a():\n    rare\n{filler}def z():\n    rare\n").as_bytes()).terms;
    let (index, mut chunks) = (FileTerms::new(&bytes), Vec::new());
    index.postings(index.find(terms::whole("rare")).into_iter(), |_, chunk, _| chunks.push(chunk));
    assert_eq!(chunks, [0, 301]);
}

#[test]
fn secrets_are_not_indexed() {
    let bytes = extract("a.py", b"password = 'swordfish'\n# afterwards\n").terms;
    let index = FileTerms::new(&bytes);
    assert_eq!(index.find(terms::whole("swordfish")), None);
    assert_eq!(index.counts(index.find(terms::whole("afterwards")).unwrap()).by_field(), [0, 1, 0, 0]);
}

#[test]
fn words_names_and_messages_find_their_file() {
    check("tax", "shop/cart/tax.py");
    check("Sessions are not expiring", "shop/auth/session.py");
    check("getUser", "shop/auth/store.py");
    check("KeyError: no such account exists", "shop/auth/store.py");
    check("user service", "web/user.service.ts");
    check("cart: fix the store", "shop/cart/store.py");
}

#[test]
fn paths_modules_and_frames_name_their_file() {
    check("cart/store.py", "shop/cart/store.py");
    check("expire the session in C:\\work\\shop\\cart\\ship.py", "shop/cart/ship.py");
    check("shop.auth.store", "shop/auth/store.py");
    check("tests/test_session.py", "tests/test_session.py");
    let trace = |outer, inner| {
        format!(
            "It crashes\n  File \"/srv/shop/cart/{outer}.py\", line 3\n  File \"/srv/shop/cart/{inner}.py\", line 3"
        )
    };
    check(&trace("tax", "ship"), "shop/cart/ship.py");
    check(&trace("ship", "tax"), "shop/cart/tax.py");
    check(
        "It crashes\n  at x (/srv/shop/cart/tax.py:3:1)\n  at x (/srv/shop/cart/ship.py:3:1)",
        "shop/cart/tax.py",
    );
}

#[test]
fn a_traceback_is_about_its_error() {
    let query =
        "Traceback (most recent call last):\n  File \"/x/y.py\", line 1\nKeyError: no such account exists";
    assert!(ask(SHOP, query).markdown.starts_with("# Context bundle: KeyError: no such account exists\n"));
    check(query, "shop/auth/store.py");
}

#[test]
fn tests_and_docs_come_first_only_when_asked_for() {
    for query in
        ["tests for session expiry", "where is Session tested", "session tests", "test_idle_session_expires"]
    {
        check(query, "tests/test_session.py");
    }
    check("docs on sessions", "docs/sessions.md");
    check("session 文档", "docs/sessions.md");
    check("examples of sending mail", "shop/mail/sender.py");
    check("update the README", "README.md");
    check("session css", "web/session.css");
    check("session does not expire in tests", "shop/auth/session.py");
}

#[test]
fn any_script_is_searchable() {
    check("订单税额不对", "shop/cart/tax.py");
    check("税", "shop/cart/tax.py");
    check("配送料金がおかしい", "shop/cart/ship.py");
    check("ПИСЬМА", "shop/mail/sender.py");
}

#[test]
fn accents_forms_escapes_and_inflections_are_folded() {
    for (source, query) in [
        ("def calcular_orcamento():\n    pass\n", "orçamento"),
        ("# Crème brûlée\n", "cre\u{300}me"),
        ("# cre\u{300}me\n", "crème"),
        ("TITLE = '\\u8a2d\\u5b9a'\n", "設定"),
        ("# ｉｎｖｏｉｃｅ\n", "invoice"),
        ("# Отправка писем клиентам\n", "отправить клиенту"),
    ] {
        let found = ask(&[("a.py", "def other():\n    pass\n"), ("b.py", source)], query).files;
        assert_eq!(found.iter().map(|file| &*file.path).collect::<Vec<_>>(), ["b.py"], "{query}");
    }
}

#[test]
fn symbols_are_those_that_match() {
    let symbols = ask(SHOP, "Session.refresh").symbols;
    assert_eq!((symbols[0].name.as_str(), symbols[0].line), ("Session.refresh", 5));
    assert!(symbols.iter().all(|symbol| symbol.name != "Session.expire"));
}

#[test]
fn a_word_of_a_pages_name_does_not_lift_it_over_the_code() {
    let sources = [
        ("app/tokens.py", "def check_reset_link(age):\n    # A reset link expires.\n    pass\n"),
        ("app/templates/reset_done.html", "<p>The reset link was sent, and expires soon.</p>\n"),
    ];
    assert_eq!(ask(&sources, "reset link expires too early").files[0].path, "app/tokens.py");
}

proptest! {
    #![proptest_config(support::seeded(1, 64))]

    #[test]
    fn any_query_gets_six_sections(query in r"([a-c ./:`#\n-]|tests|store|\.py|\PC){1,40}") {
        let markdown = ask(SHOP, &query).markdown;
        prop_assert_eq!(markdown.lines().filter(|line| line.starts_with('#')).count(), 7);
    }

    #[test]
    fn a_damaged_index_stays_in_bounds(at in any::<prop::sample::Index>(), byte in any::<u8>()) {
        let mut bytes = extract(SHOP[3].0, SHOP[3].1.as_bytes()).terms;
        *at.get_mut(&mut bytes) = byte;
        let index = FileTerms::new(&bytes);
        index.postings(0..index.terms().len(), |_, chunk, _| assert!(chunk < index.chunks().len()));
    }
}
