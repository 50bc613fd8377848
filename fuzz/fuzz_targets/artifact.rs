//! Any text parses as a pair's file, and any names and prose read back as they were rendered.

#![no_main]

use pi_project_map::{
    artifact::{Side, is_ours, parse, render},
    model::{Child, DirectoryModel, FileEntry, Item, ItemKind, Pair, RankedSymbol, Statement, Workflow},
    text,
};
use pi_project_map_fuzz::{assert_field, assert_forges_nothing};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = String::from_utf8_lossy(data);
    for side in Side::BOTH {
        assert!(parse(&input, side).damage.is_some() || is_ours(&input, "a"));
    }
    assert_eq!(text::unquote(&text::quote(&input)), input);
    let once = text::inert(&input);
    assert_field(&once, usize::MAX);
    assert_eq!(text::inert(&once), once);

    let (name, raw) = input.split_once('\0').unwrap_or(("a", &input));
    let prose = text::safe_line(raw, 160);
    assert_field(&prose, 160);
    if !["", "."].contains(&name) && !name.contains('/') && prose.contains(char::is_alphabetic) {
        check_round_trip(&model(name, &prose));
    }
});

fn model(name: &str, prose: &str) -> DirectoryModel {
    let (name, prose) = (|| name.to_owned(), || prose.to_owned());
    let pair = || Pair { index: name() + "/.pi-map.index.md", map: name() + "/.pi-map.md" };
    let entry = |purpose| FileEntry { name: name(), purpose, ..FileEntry::default() };
    let detailed = |purpose| FileEntry {
        exports: vec![Item { kind: ItemKind::Call, text: "a".into() }],
        deps: vec!["./a".into()],
        ..entry(purpose)
    };
    let child = |role, pair| Child { name: name(), role, pair };
    DirectoryModel {
        dir: name(),
        pair: pair(),
        role: prose(),
        parent: Some(pair()),
        children: vec![
            child(prose(), Some(pair())),
            child(prose(), None),
            child(String::new(), Some(pair())),
        ],
        likely: vec![entry(prose()), entry(String::new())],
        files: vec![detailed(prose()), detailed(String::new())],
        arch: vec![Statement::Prose(prose())],
        symbols: vec![RankedSymbol { name: prose(), file: name() }],
        workflows: vec![Workflow { task: prose(), route: vec![name(), name()] }],
        dirty: vec![name()],
        ..DirectoryModel::default()
    }
}

fn check_round_trip(model: &DirectoryModel) {
    let [index, map] = Side::BOTH.map(|side| {
        let text = render(model, side);
        assert_forges_nothing(&text);
        let parsed = parse(&text, side);
        assert_eq!(parsed.damage, None, "{text}");
        parsed.model
    });
    assert_eq!(&DirectoryModel { files: map.files, arch: map.arch, symbols: map.symbols, ..index }, model);
}
