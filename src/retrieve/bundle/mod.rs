//! The answer: which pairs, files, symbols and lines go in, and how it reads within its budget.

mod excerpts;
mod frame;
mod hop;
mod quote;
mod select;

use serde::Serialize;
use ts_rs::TS;

use super::{Corpus, Known, Search, best, focus::Focused, query::Query, rank::Ranking, source::Shape};
use crate::{
    model::{FileId, Pair},
    summary,
    text::{self, path},
};
use frame::{Frame, SYMBOLS_HEADING, or_dash};

const DIRECTORIES: usize = 3;
/// A further directory's map is linked if its files have this chance between them.
const WORTH_A_MAP: f32 = 0.2;
/// The likeliest symbols that are given besides each file's best.
const TOP_SYMBOLS: usize = 5;
/// The list of files takes no more of the budget than this, or this for each file that was asked for.
const LIST_SHARE: f32 = 0.25;
const LIST_SHARE_A_FILE: f32 = 0.015;
const PURPOSE_CHARS: usize = 80;

/// A context bundle.
#[derive(Debug, Default, Serialize, TS)]
pub struct RetrieveResult {
    /// The bundle as an agent reads it, within the budget.
    pub markdown: String,
    /// The indexes to read first, from the root. Empty before `init`.
    pub indexes: Vec<String>,
    /// The maps to read next.
    pub maps: Vec<String>,
    /// The likely files, best first. Empty if nothing matches.
    pub files: Vec<LikelyFile>,
    /// The likeliest symbols, and the best one of each file that has any, best first.
    pub symbols: Vec<RelevantSymbol>,
    /// Each run of source lines that `markdown` prints, in its order.
    pub excerpts: Vec<Excerpt>,
}

/// A file that the task likely touches.
#[derive(Debug, Serialize, TS)]
pub struct LikelyFile {
    /// From the root.
    pub path: String,
    /// What it is for, as its map says. May be empty.
    pub purpose: String,
}

/// A symbol that matches the query.
#[derive(Debug, Serialize, TS)]
pub struct RelevantSymbol {
    /// Its name; `Type.method` for a member, and `outer.inner` for a nested function.
    pub name: String,
    /// Its file, from the root.
    pub path: String,
    /// Its line, from 1.
    pub line: u32,
}

/// A run of lines of a file.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Excerpt {
    /// From the root.
    pub path: String,
    /// The first line, from 1.
    pub line: u32,
    /// The last line.
    pub end_line: u32,
}

impl RetrieveResult {
    /// A few lines for a person: the best files, and what the whole costs.
    pub fn overview(&self) -> String {
        const FILES: usize = 4;
        let line = |file: &LikelyFile| match self.symbols.iter().find(|symbol| symbol.path == file.path) {
            Some(symbol) => format!("{}:{} {}", text::quote(&file.path), symbol.line, symbol.name),
            None => text::quote(&file.path).into_owned(),
        };
        let size = format!(
            "{}, {}, {} tokens",
            text::count(self.files.len(), "file"),
            text::count(self.excerpts.len(), "excerpt"),
            text::estimate_tokens(&self.markdown)
        );
        self.files.iter().take(FILES).map(line).chain([size]).collect::<Vec<_>>().join("\n")
    }
}

pub(super) fn assemble(
    corpus: Corpus,
    search: Search,
    query: &Query,
    ranking: &Ranking,
    focused: &[Focused],
    known: &Known,
) -> RetrieveResult {
    let unread = ranking.candidates[focused.len()..].iter().map(|candidate| candidate.file);
    let listed = focused.iter().map(|file| file.reading.source.file).chain(unread).take(search.limit);
    let likely = |file: FileId| LikelyFile {
        path: corpus.path(file).to_owned(),
        purpose: summary::purpose(corpus.snapshot, corpus.summaries, file),
    };
    let focused = &focused[..focused.len().min(search.limit)];
    let pairs = pairs(corpus, focused);
    let maps = pairs.iter().enumerate().filter(|&(at, &(_, chance))| at == 0 || chance >= WORTH_A_MAP);
    let mut result = RetrieveResult {
        indexes: pairs.iter().map(|(pair, _)| pair.index.clone()).collect(),
        maps: maps.map(|(_, (pair, _))| pair.map.clone()).collect(),
        files: listed.map(likely).collect(),
        symbols: symbols(corpus, focused),
        ..RetrieveResult::default()
    };

    let frame = Frame::new(&result, query, (corpus.pair_of)("").is_some());
    // Either list may be empty, and is then a dash.
    let mut room = (search.budget * 4).saturating_sub(frame.cost() + 2 * "-\n".len());
    let share = (LIST_SHARE_A_FILE * result.files.len() as f32).clamp(LIST_SHARE, 0.8);
    let reserved = room - (room as f32 * share) as usize;
    let mut lines = Vec::new();
    for (at, file) in result.files.iter().enumerate() {
        let line = format!("- {}{}", text::quote(&file.path), focused.get(at).map(place).unwrap_or_default());
        let Some(rest) = room.checked_sub(cost(&line) + 1).filter(|&rest| rest >= reserved || at == 0) else {
            break;
        };
        room = rest;
        lines.push(line);
    }
    let source = excerpts::choose(corpus, query, focused, known, room);
    room -= cost(&source.text);
    // A purpose says less than the source does, so it gets only what is left.
    for (line, file) in lines.iter_mut().zip(&result.files).filter(|(_, file)| !file.purpose.is_empty()) {
        let purpose = format!(" — {}", text::shorten(&file.purpose, PURPOSE_CHARS));
        let Some(rest) = room.checked_sub(cost(&purpose)) else { break };
        room = rest;
        line.push_str(&purpose);
    }
    let list = lines.into_iter().map(|line| line + "\n").collect();
    result.markdown =
        [&frame.head, &or_dash(list), SYMBOLS_HEADING, &or_dash(source.text), &frame.tail].concat();
    result.excerpts = source.excerpts;
    result
}

/// `:line name` for the best symbol of `file`, or else the best place in it.
fn place(file: &Focused) -> String {
    let parts = &file.reading.source.parts;
    let best_part =
        file.best_symbol().or_else(|| Some(best(file.part_chances.iter().copied(), 1).first()?.0));
    best_part
        .map(|part| format!(":{} {}", parts[part].header + 1, parts[part].name).trim_end().to_owned())
        .unwrap_or_default()
}

fn symbols(corpus: Corpus, focused: &[Focused]) -> Vec<RelevantSymbol> {
    let mut found = Vec::new();
    for file in focused {
        let (source, best_symbol) = (&file.reading.source, file.best_symbol());
        let named = source.parts.iter().enumerate().filter(|(_, part)| part.shape != Shape::Loose);
        found.extend(named.map(|(id, part)| {
            (file.chance * file.symbol_chance(id), Some(id) == best_symbol, source.file, part)
        }));
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let floor = found.first().map_or(0.0, |first| first.0 / 4.0);
    let kept = found
        .into_iter()
        .enumerate()
        .filter(|&(at, (chance, is_best, ..))| is_best || at < TOP_SYMBOLS && chance >= floor);
    kept.map(|(_, (.., file, part))| RelevantSymbol {
        name: part.name.clone(),
        path: corpus.path(file).to_owned(),
        line: part.header as u32 + 1,
    })
    .collect()
}

/// The pairs on disk that are nearest to the best files, then their parents', each with its files' chances.
fn pairs(corpus: Corpus, focused: &[Focused]) -> Vec<(Pair, f32)> {
    let pairs_above =
        |file: &Focused| path::ancestors(corpus.path(file.reading.source.file)).filter_map(corpus.pair_of);
    let own = focused.iter().filter_map(|file| Some((pairs_above(file).next()?, file.chance)));
    let above_first = focused.first().into_iter().flat_map(pairs_above);
    let mut pairs = Vec::<(Pair, f32)>::new();
    for (pair, chance) in own.chain(above_first.map(|pair| (pair, 0.0))) {
        match pairs.iter_mut().find(|(known, _)| *known == pair) {
            Some((_, sum)) => *sum += chance,
            None => pairs.push((pair, chance)),
        }
    }
    pairs.truncate(DIRECTORIES);
    pairs
}

/// Quarters of a token: a character outside ASCII is about a token by itself.
fn cost(text: &str) -> usize {
    text.chars().map(|c| if c.is_ascii() { 1 } else { 4 }).sum()
}
