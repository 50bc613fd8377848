//! Any query gets a well-formed bundle of real files, within its budget, and the same one twice.

#![no_main]

use std::sync::LazyLock;

use pi_project_map::{
    retrieve::{Search, check},
    snapshot::Snapshot,
};
use pi_project_map_fuzz::{SOURCES, assert_forges_nothing, bundle, project, source};

const LIMIT: usize = 3;
const BUDGET: usize = 400;

static PROJECT: LazyLock<Snapshot> = LazyLock::new(|| project(&SOURCES));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let query = String::from_utf8_lossy(data);
    let search = Search { query: &query, limit: LIMIT, budget: BUDGET };
    if check(search).is_err() {
        return;
    }
    let ask = || bundle(&PROJECT, &SOURCES, search);
    let result = ask();
    assert_eq!(result.markdown, ask().markdown);
    assert_forges_nothing(&result.markdown);

    assert!(result.files.len() <= LIMIT);
    for (at, file) in result.files.iter().enumerate() {
        source(&SOURCES, &file.path);
        assert!(result.files[..at].iter().all(|earlier| earlier.path != file.path));
    }
    for symbol in &result.symbols {
        let line = source(&SOURCES, &symbol.path).lines().nth(symbol.line as usize - 1).unwrap();
        assert!(line.contains(symbol.name.rsplit('.').next().unwrap()), "{symbol:?}");
    }
});
