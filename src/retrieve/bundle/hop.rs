//! One step from the best function: what it calls, and what calls it.

use crate::{
    impact,
    model::FileId,
    references::{Call, Code},
    retrieve::{
        Corpus,
        source::{Part, Source},
    },
};

const MAX_HELPERS: usize = 4;
const MAX_CALLERS: usize = 3;
/// The lines of a long function whose calls are looked up.
const MAX_LINES: usize = 16;

/// A function that is one call away.
pub(super) struct Neighbour {
    pub name: String,
    pub file: FileId,
    /// From 0: of a helper's name, or of a caller's call.
    pub line: usize,
}

/// The project's functions that `part` surely calls, those of its likeliest lines first. `chances` are by line.
pub(super) fn helpers(code: &Code, source: &Source, part: &Part, chances: &[f32]) -> Vec<Neighbour> {
    let mut lines: Vec<_> = part.own.iter().copied().filter(|&line| line != part.header).collect();
    lines.sort_by(|&a, &b| chances[b].total_cmp(&chances[a]));
    lines.retain(|&line| source.calls(line).next().is_some());
    let calls = code.calls_on(source.file, lines.into_iter().take(MAX_LINES).map(|line| line as u32 + 1));
    let helper = |call: Call| {
        let (entry, file) = (code.entry(call.callee), call.callee.file);
        let line = entry.symbol.line.saturating_sub(1) as usize;
        let is_itself = file == source.file && part.span.contains(&line);
        let is_function = !entry.symbol.kind.is_type() && !entry.symbol.kind.is_value();
        (call.is_certain && is_function && !is_itself).then(|| Neighbour {
            name: entry.full_name(),
            file,
            line,
        })
    };
    calls.into_iter().filter_map(helper).take(MAX_HELPERS).collect()
}

/// The functions of the project's source that call `part`.
pub(super) fn callers(corpus: Corpus, code: &Code, source: &Source, part: &Part) -> Vec<Neighbour> {
    let Some(found) = impact::nearest_callers(corpus.snapshot, code, source.file, &part.name) else {
        // The outline lacks it, so it is nested or in a language that we do not parse, and only its file can tell.
        let is_call = |&line: &usize| {
            !part.span.contains(&line) && source.calls(line).any(|call| call == part.own_name())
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
