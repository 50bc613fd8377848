//! Counts the routes, models, jobs and the like that a file defines, by the table of signs.

use std::sync::{LazyLock, OnceLock};

use memchr::memmem::Finder;
use regex::bytes::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    language::{Pattern, fits},
    model::{FileFacts, Finding, Name, Symbol, SymbolKind},
    stack::{Duty, Mark, SignId},
    text::{self, path},
};

/// Room for a licence and the imports.
const HEAD_BYTES: usize = 6000;
const MAX_MODEL_NAMES: usize = 40;
const MAX_NAME_CHARS: usize = 60;

/// A sign, ready to be looked for.
struct Search {
    sign: SignId,
    places: Vec<Pattern<'static>>,
    words: Vec<Finder<'static>>,
    pattern: OnceLock<Regex>,
}

/// Fills in the `findings` and `models` of the file at `file`.
pub(super) fn find(facts: &mut FileFacts, symbols: &[Symbol], file: &str, source: &str) {
    static BY_EXTENSION: LazyLock<FxHashMap<&str, Vec<Search>>> = LazyLock::new(|| {
        let mut searches = FxHashMap::<_, Vec<_>>::default();
        for sign in SignId::all().filter(|sign| !sign.row().extensions.is_empty()) {
            for extension in sign.row().extensions.trim().split(' ') {
                searches.entry(extension).or_default().push(Search::new(sign));
            }
        }
        searches
    });
    let routes = symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Route).count();
    let of_routes = || SignId::all().find(|sign| matches!(sign.row().mark, Mark::Routes));
    facts.findings.extend((routes > 0).then(of_routes).flatten().map(|sign| finding(sign, routes)));

    let Some(searches) = BY_EXTENSION.get(&*path::extension(file).to_ascii_lowercase()) else { return };
    // Rust keeps its tests, with their sample data, at the end of a file.
    let tests = file.ends_with(".rs").then(|| source.find("\n#[cfg(test)]\nmod test")).flatten();
    let source = &source[..tests.unwrap_or(source.len())];
    let (place, head) = (["/", file].concat(), &source.as_bytes()[..source.len().min(HEAD_BYTES)]);
    for search in searches {
        let row = search.sign.row();
        // A migration repeats the tables of its time.
        let is_settled = |found: &Finding| {
            let duty = found.sign.row().duty;
            duty == row.duty || duty == Duty::Migration
        };
        let may_have = !facts.findings.iter().any(is_settled)
            && (search.places.is_empty() || search.places.iter().any(|pattern| pattern.fits(&place)))
            && (search.words.is_empty() || search.words.iter().any(|word| word.find(head).is_some()))
            && !fits(path::name(file), row.except);
        let count = match row.mark {
            _ if !may_have => 0,
            Mark::Each(pattern) if row.duty == Duty::Model => {
                let names = model_names(search.compiled(pattern), symbols, file, source);
                let kept = names.iter().take(MAX_MODEL_NAMES);
                facts.models = kept.map(|name| text::safe_line(name, MAX_NAME_CHARS).into()).collect();
                names.len()
            }
            Mark::Each(pattern) => search.compiled(pattern).find_iter(source.as_bytes()).count(),
            Mark::Whole | Mark::Routes => usize::from(!source.trim().is_empty()),
        };
        facts.findings.extend((count > 0).then(|| finding(search.sign, count)));
    }
}

impl Search {
    fn new(sign: SignId) -> Self {
        let words = sign.row().words.split_ascii_whitespace().map(Finder::new).collect();
        Self { sign, places: Pattern::each(sign.row().places).collect(), words, pattern: OnceLock::new() }
    }

    fn compiled(&self, pattern: &str) -> &Regex {
        self.pattern.get_or_init(|| Regex::new(&format!("(?m-u){pattern}")).expect("the pattern is valid"))
    }
}

fn finding(sign: SignId, count: usize) -> Finding {
    Finding { sign, count: count.try_into().unwrap_or(u16::MAX) }
}

/// The distinct names that `pattern` captures, or those of the definitions that it marks.
fn model_names(pattern: &Regex, symbols: &[Symbol], file: &str, source: &str) -> Vec<Name> {
    let (mut line, mut counted) = (1, 0);
    let name = |found: Captures| {
        if let Some(name) = found.iter().skip(1).flatten().next() {
            return Some(Name::from_utf8_lossy(name.as_bytes()));
        }
        let start = found.get_match().start();
        line += memchr::memchr_iter(b'\n', &source.as_bytes()[counted..start]).count() as u32;
        counted = start;
        match symbols.get(symbols.partition_point(|symbol| symbol.end_line < line)) {
            Some(symbol) => symbol.kind.is_type().then(|| symbol.name.clone()),
            None => Some(path::stem(file).into()),
        }
    };
    let mut seen = FxHashSet::default();
    pattern
        .captures_iter(source.as_bytes())
        .filter_map(name)
        .filter(|name| seen.insert(name.clone()))
        .collect()
}
