//! The words that a directory's weightiest names are made of.

use std::cmp::Reverse;

use crate::{
    graph::FolderId,
    model::{FileId, RankedSymbol},
    snapshot::Snapshot,
    summary::{Area, is_vague},
    text::{self, path},
};

// The more of the directory that a name covers, the more its words count. A model's concepts outweigh them all.
const CONCEPT_WEIGHT: u32 = 100;
const DIRECTORY_WEIGHT: u32 = 6;
const AREA_WEIGHT: u32 = 3;
const FILE_WEIGHT: u32 = 2;
const SYMBOL_WEIGHT: u32 = 1;

const STOP_WORDS: [&str; 16] = [
    "and", "default", "for", "from", "get", "has", "init", "new", "not", "package", "set", "spec", "test",
    "tests", "the", "with",
];

/// At most `cap` tags: a model's `concepts` first, then words from the names of the directory, its areas,
/// its `ranked` files and its symbols.
pub fn tags(
    snapshot: &Snapshot,
    id: FolderId,
    areas: &[Area],
    ranked: &[FileId],
    symbols: &[RankedSymbol],
    concepts: Vec<String>,
    cap: usize,
) -> Vec<String> {
    let files = super::leading_files(snapshot, id, areas, ranked, cap);
    let areas = areas
        .iter()
        .filter(|area| !area.is_minor)
        .take(cap)
        .map(|area| (path::name(&snapshot.folders[area.folder].path), AREA_WEIGHT));
    let files = files.iter().map(|&file| (path::stem(&snapshot.files[file].path), FILE_WEIGHT));
    let symbols = symbols.iter().map(|symbol| (symbol.name.as_str(), SYMBOL_WEIGHT));
    let names = [(path::name(&snapshot.folders[id].path), DIRECTORY_WEIGHT)]
        .into_iter()
        .chain(areas)
        .chain(files)
        .chain(symbols);

    let mut scored = Vec::<(String, u32)>::new();
    let words = names.flat_map(|(name, weight)| words(name).into_iter().map(move |word| (word, weight)));
    for (word, weight) in
        concepts.into_iter().map(|concept| (concept.replace(',', ""), CONCEPT_WEIGHT)).chain(words)
    {
        match scored.iter_mut().find(|(known, _)| known.trim_end_matches('s') == word.trim_end_matches('s')) {
            Some((_, score)) => *score += weight,
            None => scored.push((word, weight)),
        }
    }
    scored.sort_by_key(|&(_, score)| Reverse(score));
    let mut tags: Vec<_> = scored.into_iter().take(cap).map(|(word, _)| word).collect();
    tags.sort_unstable();
    tags
}

fn words(name: &str) -> Vec<String> {
    let mut words = text::split_words(&text::redact(name).replace(text::REDACTED, ""));
    let is_telling = |word: &String| {
        word.len() > 1
            && word.starts_with(char::is_alphabetic)
            && !STOP_WORDS.contains(&word.as_str())
            && !is_vague(word)
    };
    words.retain(|word| is_telling(word) && (word.len() > 2 || name.len() == 2));
    words
}
