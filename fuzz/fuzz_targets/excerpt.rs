//! No source that a bundle quotes can leave its fence.

#![no_main]

use pi_project_map::{
    retrieve::{Search, check},
    text,
};
use pi_project_map_fuzz::{CODE_PATHS, bundle, file_of, project};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((path, bytes)) = file_of(&CODE_PATHS, data) else { return };
    let source = text::decode(bytes);
    // The file's own words are sure to find it.
    let words: Vec<_> = source.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 2).collect();
    let query = words.iter().step_by(words.len() / 6 + 1).copied().collect::<Vec<_>>().join(" ");
    let search = Search { query: &query, limit: 3, budget: 400 };
    if check(search).is_err() {
        return;
    }
    let sources = [(path, &*source)];
    let result = bundle(&project(&sources), &sources, search);
    assert_eq!(text::printable(&result.markdown), result.markdown);

    let mut is_fenced = false;
    let mut numbers = Vec::new();
    for line in result.markdown.lines() {
        if line == "```" {
            is_fenced = !is_fenced;
        } else if is_fenced && line != "..." {
            let number = line.split(' ').next().and_then(|number| number.parse::<u32>().ok());
            numbers.push(number.unwrap_or_else(|| panic!("{line:?} has no number")));
        }
    }
    assert!(!is_fenced, "{}", result.markdown);
    let listed: Vec<_> = result.excerpts.iter().flat_map(|it| it.line..=it.end_line).collect();
    assert_eq!(numbers, listed, "{}", result.markdown);
});
