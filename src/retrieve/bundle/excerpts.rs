//! The source in a bundle: the best function, the likeliest lines, and one hop from that function.

use rayon::prelude::*;

use super::{
    Excerpt, cost,
    hop::{self, Neighbour},
    quote::Quote,
    select,
};
use crate::{
    model::{File, FileId},
    references::Code,
    retrieve::{
        Corpus, Known,
        focus::Focused,
        query::Query,
        source::{Shape, Source},
    },
    text,
};

/// The best function is shown whole if it has no more lines than this, and takes no more than this share of the room.
const WHOLE_LINES: usize = 40;
const WHOLE_SHARE: f32 = 0.4;
/// The same for the helpers that it calls, together.
const HELPER_LINES: usize = 8;
const HELPERS_SHARE: f32 = 0.1;
/// The lines that only name its helpers and callers take at most the room over this.
const POINTERS_DIVISOR: usize = 8;
/// Below this chance, the best function is one guess of many, and gets no more than its lines earn.
const MIN_LEAD: f32 = 0.15;

/// The section's text, and the lines in it.
pub(super) struct Chosen {
    pub text: String,
    pub excerpts: Vec<Excerpt>,
}

/// The source of `focused` that fits in `room`, without what is `known`.
pub(super) fn choose(
    corpus: Corpus,
    query: &Query,
    focused: &[Focused],
    known: &Known,
    mut room: usize,
) -> Chosen {
    let files: Vec<_> = focused.iter().filter(|file| file.reading.source.is_quotable).collect();
    let mut chances: Vec<_> = files.par_iter().map(|file| file.line_chances(corpus, query)).collect();
    let lead = best_function(&files);
    let (helpers, callers) = lead.map_or_else(Default::default, |(at, part)| {
        let source = &files[at].reading.source;
        let part = &source.parts[part];
        let read = |file: &File| Some(text::decode(&(corpus.read)(&file.path)?).into_owned());
        let code = &Code::new(corpus.snapshot, &read);
        rayon::join(
            || hop::helpers(code, source, part, &chances[at]),
            || hop::callers(corpus, code, source, part),
        )
    });
    let mut others: Vec<_> = helpers.iter().map(|helper| helper.file).collect();
    others.sort_unstable();
    others.dedup();
    others.retain(|&other| files.iter().all(|file| file.reading.source.file != other));
    let others: Vec<_> = others.into_iter().map(|file| Source::read(corpus, file)).collect();

    let sources = files
        .iter()
        .map(|file| &file.reading.source)
        .chain(others.iter().filter(|source| source.is_quotable));
    let mut quotes: Vec<_> = sources
        .map(|source| {
            let path = corpus.path(source.file);
            Quote::new(source, &text::quote(path), &known.lines(source, path))
        })
        .collect();
    chances.resize(quotes.len(), Vec::new());

    let mut pointers = String::new();
    if let Some((at, part)) = lead {
        let source = &files[at].reading.source;
        let part = &source.parts[part];
        let unshown = show_with_helpers(&mut quotes, at, part.header, helpers, &mut room);
        for (relation, neighbours) in [("calls", &unshown), ("is called by", &callers)] {
            let line =
                pointer_line(corpus, source.file, &format!("{} {relation}", part.own_name()), neighbours);
            if cost(&pointers) + cost(&line) <= room / POINTERS_DIVISOR {
                pointers += &line;
            }
        }
    }
    select::fill(&mut quotes, &chances, room - cost(&pointers));

    let mut chosen = print(corpus, &quotes);
    chosen.text += &pointers;
    chosen
}

/// Shows the function at `header` of the quote `at`, and its short `helpers`, out of `room`. Returns the other helpers.
fn show_with_helpers(
    quotes: &mut [Quote],
    at: usize,
    header: usize,
    helpers: Vec<Neighbour>,
    room: &mut usize,
) -> Vec<Neighbour> {
    let [mut for_whole, mut for_helpers] =
        [WHOLE_SHARE, HELPERS_SHARE].map(|share| (*room as f32 * share) as usize);
    *room -= show_whole(&mut quotes[at], header, WHOLE_LINES, &mut for_whole).unwrap_or(0);
    let mut unshown = Vec::new();
    for helper in helpers {
        let quote = quotes.iter_mut().find(|quote| quote.source.file == helper.file);
        match quote.and_then(|quote| show_whole(quote, helper.line, HELPER_LINES, &mut for_helpers)) {
            Some(spent) => *room -= spent,
            None => unshown.push(helper),
        }
    }
    unshown
}

/// Each of `quotes` that shows a line, under the name of its leading symbol.
fn print(corpus: Corpus, quotes: &[Quote]) -> Chosen {
    let mut chosen = Chosen { text: String::new(), excerpts: Vec::new() };
    for (quote, lead) in quotes.iter().filter_map(|quote| Some((quote, quote.lead?))) {
        let (path, part) = (corpus.path(quote.source.file), quote.source.part_at(lead));
        chosen.text += &match part.shape {
            Shape::Loose => format!("- {}:{}\n", text::quote(path), lead + 1),
            _ => format!("- {} — {}:{}\n", part.name, text::quote(path), part.header + 1),
        };
        chosen.text += &quote.print();
        let excerpt = |run: std::ops::Range<usize>| Excerpt {
            path: path.to_owned(),
            line: run.start as u32 + 1,
            end_line: run.end as u32,
        };
        chosen.excerpts.extend(quote.runs().into_iter().map(excerpt));
    }
    chosen
}

/// The positions of the file and the part that are the likeliest, if that is a function and stands out.
fn best_function(files: &[&Focused]) -> Option<(usize, usize)> {
    let bests = files.iter().enumerate().filter_map(|(at, file)| {
        let part = file.best_symbol()?;
        Some((file.chance * file.part_chances[part], at, part))
    });
    let (chance, at, part) = bests.reduce(|best, other| if other.0 > best.0 { other } else { best })?;
    (chance >= MIN_LEAD && files[at].reading.source.parts[part].shape == Shape::Function)
        .then_some((at, part))
}

/// Shows the function at `header` whole if it is short enough and `allowance` covers it. Returns what that cost.
fn show_whole(quote: &mut Quote, header: usize, max_lines: usize, allowance: &mut usize) -> Option<usize> {
    quote.source.lines.get(header)?;
    let lines = header..quote.source.part_at(header).span.end;
    let spent = Some(quote.cost_of(&lines, header)).filter(|_| lines.len() <= max_lines)?;
    *allowance = allowance.checked_sub(spent)?;
    quote.show(&lines, header);
    Some(spent)
}

/// `- lead a (line 12), b (src/b.ts:30)`, where a bare line is one of `file`. Empty without `neighbours`.
fn pointer_line(corpus: Corpus, file: FileId, lead: &str, neighbours: &[Neighbour]) -> String {
    let point = |neighbour: &Neighbour| {
        let place = if neighbour.file == file {
            "line ".to_owned()
        } else {
            format!("{}:", text::quote(corpus.path(neighbour.file)))
        };
        format!("{} ({place}{})", neighbour.name, neighbour.line + 1).trim_start().to_owned()
    };
    let points: Vec<_> = neighbours.iter().map(point).collect();
    if points.is_empty() { String::new() } else { format!("- {lead} {}\n", points.join(", ")) }
}
