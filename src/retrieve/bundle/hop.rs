//! One step from the best function: what it calls, and what calls it.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::{
    extract::keys::Space,
    impact,
    model::{FileId, Symbol},
    retrieve::{
        Corpus,
        source::{Part, Shape, Source},
    },
};

const MAX_HELPERS: usize = 4;
const MAX_CALLERS: usize = 3;
/// The calls of a long function that are looked up, the likeliest lines' first.
const MAX_NAMES: usize = 24;

/// A function that is one call away.
pub(super) struct Neighbour {
    pub name: String,
    pub file: FileId,
    /// From 0: of a helper's name, or of a caller's call.
    pub line: usize,
}

/// The project's functions that `part` calls, where the name leaves no doubt. `chances` are by line.
pub(super) fn helpers(corpus: Corpus, source: &Source, part: &Part, chances: &[f32]) -> Vec<Neighbour> {
    let snapshot = &corpus.snapshot;
    let mut lines: Vec<_> = part.own.iter().copied().filter(|&line| line != part.header).collect();
    lines.sort_by_key(|&line| Reverse(chances[line].to_bits()));
    let mut asked = FxHashSet::from_iter([part.own_name()]);
    let calls = lines.into_iter().flat_map(|line| source.calls(line)).filter(|call| asked.insert(call.name));
    let calls: Vec<_> = calls.take(MAX_NAMES).collect();

    let mut used = snapshot.postings.files_with(calls.iter().map(|call| call.name), &[Space::Definition]);
    used.retain(|file| snapshot.graph.dependencies[source.file].binary_search(file).is_ok());
    let outlines: Vec<_> =
        used.into_iter().map(|file| (file, snapshot.files[file].facts.outline.unpack().symbols)).collect();

    let resolve = |call: &crate::retrieve::source::Call| {
        let is_own = matches!(call.receiver, None | Some("self" | "this" | "Self"));
        let mut own = source
            .parts
            .iter()
            .filter(|other| other.shape == Shape::Function && other.own_name() == call.name);
        let own = own.next().filter(|_| own.next().is_none());
        let own =
            own.map(|other| Neighbour { name: other.name.clone(), file: source.file, line: other.header });
        if is_own && own.is_some() {
            return own;
        }
        // `items.add(…)` is seldom the `add` of a class that happens to be imported. A name of several words is.
        let is_telling =
            call.name.trim_start_matches('_').chars().skip(1).any(|c| c == '_' || c.is_uppercase());
        let mut found: Vec<_> = own.into_iter().filter(|_| is_telling).collect();
        for (file, symbols) in &outlines {
            let members = symbols
                .iter()
                .flat_map(|owner| owner.members.iter().map(move |member| (Some(owner), member)));
            let is_called = |&(owner, symbol): &(Option<&Symbol>, &Symbol)| {
                let is_plain = call.receiver == owner.map(|owner| owner.name.as_str());
                symbol.name == call.name
                    && !symbol.kind.is_type()
                    && !symbol.kind.is_value()
                    && (is_plain || is_telling)
            };
            found.extend(symbols.iter().map(|symbol| (None, symbol)).chain(members).filter(is_called).map(
                |(owner, symbol)| {
                    let name = owner
                        .map_or(symbol.name.to_string(), |owner| format!("{}.{}", owner.name, symbol.name));
                    Neighbour { name, file: *file, line: symbol.line.saturating_sub(1) as usize }
                },
            ));
        }
        found.pop().filter(|_| found.is_empty())
    };
    calls.iter().filter_map(resolve).take(MAX_HELPERS).collect()
}

/// The functions of the project's source that call `part`.
pub(super) fn callers(corpus: Corpus, source: &Source, part: &Part) -> Vec<Neighbour> {
    let Some(found) = impact::nearest_callers(corpus.snapshot, source.file, &part.name) else {
        // The outline lacks it, so it is nested or in a language that we do not parse, and only its file can tell.
        let is_call = |&line: &usize| {
            !part.span.contains(&line) && source.calls(line).any(|call| call.name == part.own_name())
        };
        let calls =
            (0..source.lines.len()).filter(is_call).filter(|&line| source.part_at(line).header != line);
        let caller = |line| Neighbour { name: source.part_at(line).name.clone(), file: source.file, line };
        return calls.take(MAX_CALLERS).map(caller).collect();
    };
    let caller = |(file, name, line): (FileId, String, u32)| Neighbour {
        name,
        file,
        line: line.saturating_sub(1) as usize,
    };
    found.into_iter().take(MAX_CALLERS).map(caller).collect()
}
