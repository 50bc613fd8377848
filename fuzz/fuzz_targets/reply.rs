//! Whatever a model replies, or a committed `summaries.jsonl` holds, only harmless and true claims come out.

#![no_main]

use std::sync::LazyLock;

use pi_project_map::{
    llm::Reply,
    snapshot::Snapshot,
    summarizer::{Item, Summaries, items, parse_reply},
};
use pi_project_map_fuzz::{SOURCES, assert_field, project};

static PROJECT: LazyLock<(Snapshot, Vec<Item>)> = LazyLock::new(|| {
    let snapshot = project(&SOURCES);
    let items = items(&snapshot.files, &snapshot.graph);
    (snapshot, items)
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (snapshot, items) = &*PROJECT;
    let text = String::from_utf8_lossy(data).into_owned();
    let reply = Reply { text, is_cut_off: data.len() % 2 == 1, ..Reply::default() };
    let summaries = parse_reply(&reply, &Vec::from_iter(items), &snapshot.files);
    assert_eq!(summaries.len(), items.len());
    for summary in summaries.into_iter().flatten() {
        check_prose(&summary.text, &summary.arch);
        check_names(&[summary.concepts, summary.deps].concat());
        check_symbols(&summary.symbols);
        summary.workflows.iter().for_each(|workflow| check_workflow(&workflow.task, &workflow.read));
    }

    let Ok(stored) = Summaries::parse(data) else { return };
    for text in snapshot.files.iter().filter_map(|file| stored.file(file)) {
        check_prose(&text.purpose, "");
        check_names(&[text.concepts, text.deps].concat());
    }
    for text in snapshot.folders.iter().filter_map(|folder| stored.directory(&folder.path, &snapshot.files)) {
        check_prose(&text.role, &text.arch);
        check_symbols(&text.symbols);
        text.workflows.iter().for_each(|workflow| check_workflow(&workflow.task, &workflow.route));
    }
});

fn check_prose(text: &str, arch: &str) {
    assert!(text.contains(char::is_alphabetic));
    assert_field(text, 160);
    assert_field(arch, 300);
}

fn check_names(names: &[String]) {
    for name in names {
        assert_field(name, 80);
        assert!(!name.contains([',', '|']) && !name.contains("; "), "a separator in {name:?}");
    }
}

fn check_symbols(names: &[String]) {
    let definitions = || PROJECT.0.files.iter().flat_map(|file| &file.facts.definitions);
    assert!(names.iter().all(|name| definitions().any(|definition| definition.name == name)), "{names:?}");
}

fn check_workflow(task: &str, route: &[String]) {
    assert_field(task, 80);
    assert!(!task.contains(" -> read: "), "{task:?}");
    assert!(!route.is_empty() && route.iter().all(|step| SOURCES.iter().any(|(path, _)| path == step)));
}
