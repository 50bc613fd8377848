//! The renderer and the parser agree on any model, whatever its names and prose hold.

use pi_project_map::{
    artifact::{Side, parse, render},
    model::{
        Child, Detail, DirectoryModel, FileEntry, Item, ItemKind, Pair, RankedSymbol, Statement, SymbolKind,
        Workflow,
    },
    text,
};
use proptest::{collection::vec, option, prelude::*};

use crate::support;

/// Text made of the pieces that mean something to our format, to Markdown or to a terminal.
fn hostile() -> impl Strategy<Value = String> {
    const PIECES: [&str; 26] = [
        "a",
        "B",
        " ",
        "\n",
        "## ",
        " | ",
        "|",
        " — ",
        "; ",
        ", ",
        "\"",
        "\\",
        "index: ",
        " map: ",
        ".pi-map.md",
        "-",
        "…",
        " -> read: ",
        "<!-- PI_MAP_ROOT_PAIR_END -->",
        "[PI_MAP_BYPASS: x]",
        "\u{1b}[2J",
        "<script>",
        "](x)",
        "deps: ",
        "日本",
        "\u{202e}",
    ];
    vec(proptest::sample::select(&PIECES[..]), 1..6).prop_map(|pieces| pieces.concat())
}

fn prose() -> impl Strategy<Value = String> {
    hostile().prop_map(|raw| text::safe_line(&format!("It {raw}"), 160))
}

fn pair() -> impl Strategy<Value = Pair> {
    hostile()
        .prop_map(|dir| Pair { index: format!("{dir}/.pi-map.index.md"), map: format!("{dir}/.pi-map.md") })
}

fn entries(is_detailed: bool) -> impl Strategy<Value = Vec<FileEntry>> {
    let counts = 0..if is_detailed { 3 } else { 1 };
    let kinds =
        [&SymbolKind::ALL.map(ItemKind::Symbol)[..], &[ItemKind::Call, ItemKind::Raise, ItemKind::Reexport]];
    let item = proptest::sample::select(kinds.concat())
        .prop_map(|kind| Item { kind, text: "get(key: A|B) → C".to_owned() });
    let entry = (
        hostile(),
        prop_oneof![prose(), Just(String::new())],
        vec(item, counts.clone()),
        vec(Just("./a".to_owned()), counts),
    );
    vec(entry.prop_map(|(name, purpose, exports, deps)| FileEntry { name, purpose, exports, deps }), 0..3)
}

prop_compose! {
    fn model()(
        (dir, pair, role, parent) in (prop_oneof![hostile(), Just(String::new())], pair(), prose(), option::of(pair())),
        children in vec((hostile(), prose(), option::of(pair())), 0..3),
        (likely, files) in (entries(false), entries(true)),
        detail in prop_oneof![Just(Detail::Full), Just(Detail::Names), (0..3usize).prop_map(|omitted| Detail::TopFiles { omitted })],
        arch in vec(prose().prop_map(Statement::Prose), 0..3),
        symbols in vec(hostile(), 0..3),
        workflows in vec((prose(), vec(hostile(), 1..3)), 0..3),
        (dirty, dirty_unnamed) in (vec(hostile(), 0..3), 0..3usize),
    ) -> DirectoryModel {
        DirectoryModel {
            dir, pair, role, parent, likely, files, detail, arch, dirty, dirty_unnamed,
            children: children.into_iter().map(|(name, role, pair)| Child { name, role, pair }).collect(),
            tags: vec!["auth".to_owned(), "tokens".to_owned()],
            symbols: symbols.into_iter().map(|file| RankedSymbol { name: "Store".to_owned(), file }).collect(),
            workflows: workflows.into_iter().map(|(task, route)| Workflow { task, route }).collect(),
        }
    }
}

#[test]
fn type_arguments_stay_readable_and_tags_do_not() {
    for kept in [
        "<Out, In = unknown>(a: Out) → Schedule<Out>",
        "<in out A>",
        "<F extends (a: A) => B>",
        "#types/a",
        "a < b",
    ] {
        assert_eq!(text::inert(kept), kept);
    }
    for tag in ["<b>", "a<script>", "a<IMG SRC=x>", "a<svg/onload=x>", "a</p>", "a<!-- b", "a<Style>"] {
        assert_eq!(text::inert(tag), tag.replace('<', "&lt;"));
    }
}

#[test]
fn one_pass_defuses_tags_that_overlap_or_that_it_alters() {
    for (raw, defused) in [
        ("a<b c</d>", "a&lt;b c&lt;/d>"),
        ("a<b~~~c=d>", "a&lt;b---c=d>"),
        ("a<b c<d e=f>", "a&lt;b c&lt;d e=f>"),
    ] {
        assert_eq!(text::inert(raw), defused);
    }
}

#[test]
fn a_role_cannot_pass_for_links() {
    let child = Child { name: "a".to_owned(), role: text::inert("See index: b.md map: c.md"), pair: None };
    let model = DirectoryModel { children: vec![child], ..DirectoryModel::default() };
    assert_eq!(parse(&render(&model, Side::Index), Side::Index).model.children, model.children);
    assert_eq!(text::inert("Core index: ../x map: y"), "Core index ../x map y");
    assert_eq!(text::inert("(index: number, map: Map)"), "(index: number, map: Map)");
}

proptest! {
    #![proptest_config(support::seeded(1, 1000))]

    #[test]
    fn a_pair_reads_back_as_its_model(model in model()) {
        let [index, map] = Side::BOTH.map(|side| parse(&render(&model, side), side));
        prop_assert_eq!((index.damage, map.damage), (None, None));
        let (index, map) = (index.model, map.model);
        prop_assert_eq!((&map.dir, &map.role, &map.workflows, &map.dirty), (&index.dir, &index.role, &index.workflows, &index.dirty));
        let joined = DirectoryModel { files: map.files, detail: map.detail, arch: map.arch, tags: map.tags, symbols: map.symbols, ..index };
        prop_assert_eq!(joined, model);
    }

    #[test]
    fn a_pair_holds_no_marker_markup_or_control_character(model in model()) {
        for text in Side::BOTH.map(|side| render(&model, side)) {
            for forged in ["PI_MAP_ROOT_PAIR", "PI_MAP_BYPASS", "<!--", "<script", "](", "\u{1b}", "\u{202e}"] {
                prop_assert!(!text.contains(forged), "{forged:?} in {text}");
            }
        }
    }

    #[test]
    fn defusing_twice_changes_nothing(raw in hostile()) {
        let once = text::inert(&raw);
        prop_assert_eq!(text::inert(&once), once);
    }
}
