//! Any query gets a well-formed bundle of real files, within its budget, and the same one twice.

#![no_main]

use std::sync::LazyLock;

use pi_project_map::{
    retrieve::{Corpus, History, Search, Weights, check, retrieve},
    snapshot::Snapshot,
    summarizer::Summaries,
};
use pi_project_map_fuzz::{SOURCES, assert_forges_nothing, project};

const LIMIT: usize = 3;
const BUDGET: usize = 400;

static PROJECT: LazyLock<Snapshot> = LazyLock::new(project);

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let query = String::from_utf8_lossy(data);
    let search = Search { query: &query, limit: LIMIT, budget: BUDGET };
    if check(search).is_err() {
        return;
    }
    let read = &|file: &str| Some(SOURCES.iter().find(|(path, _)| *path == file)?.1.as_bytes().to_vec());
    let (history, weights) = (&History::default(), Weights::fitted());
    let (summaries, pair_of) = (&Summaries::default(), &|_: &str| None);
    let corpus = Corpus { snapshot: &PROJECT, summaries, history, read, pair_of, weights };
    let ask = || retrieve(corpus, search);
    let result = ask();
    assert_eq!(result.markdown, ask().markdown);
    assert_forges_nothing(&result.markdown);
    assert!(result.markdown.chars().count() <= 4 * BUDGET);
    assert_eq!(result.markdown.matches("\n## ").count(), 6, "{}", result.markdown);

    let source =
        |path: &str| SOURCES.iter().find(|(known, _)| *known == path).expect("a file of the project").1;
    assert!(result.files.len() <= LIMIT);
    for (at, file) in result.files.iter().enumerate() {
        source(&file.path);
        assert!(result.files[..at].iter().all(|earlier| earlier.path != file.path));
    }
    for symbol in &result.symbols {
        let line = source(&symbol.path).lines().nth(symbol.line as usize - 1).unwrap();
        assert!(line.contains(symbol.name.rsplit('.').next().unwrap()), "{symbol:?}");
    }
});
