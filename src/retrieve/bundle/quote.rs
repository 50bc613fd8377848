//! The lines of one file that a bundle shows, what they cost, and how they are printed.

use std::{fmt::Write, ops::Range};

use super::cost;
use crate::{
    retrieve::source::{Role, Shape, Source},
    text::{self, terms},
};

/// A longer line is data, or minified.
const MAX_LINE_CHARS: usize = 200;
const MAX_LEVELS: usize = 12;
/// Every quoted line begins with its number, so none can end the fence, or open a section.
const FENCE: &str = "```\n";
const GAP: &str = "...\n";

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Hidden,
    Shown,
    /// The reader has it already.
    Seen,
}

/// A choice of lines from one file.
pub(super) struct Quote<'a> {
    pub source: &'a Source,
    /// The line of the symbol that introduces it. `None` until a line is shown.
    pub lead: Option<usize>,
    /// What that introduction costs, at most.
    overhead: usize,
    states: Vec<State>,
    /// The columns of one level of indentation.
    step: usize,
}

impl<'a> Quote<'a> {
    /// Nothing of `source`, whose `path` is as it will be printed. `is_seen` is by line.
    pub fn new(source: &'a Source, path: &str, is_seen: &[bool]) -> Self {
        let states =
            is_seen.iter().map(|&is_seen| if is_seen { State::Seen } else { State::Hidden }).collect();
        let code = source.lines.iter().filter(|line| line.role != Role::Comment && line.role != Role::Blank);
        let step = code.map(|line| line.indent).filter(|&indent| indent > 1).min().unwrap_or(1);
        Self {
            source,
            lead: None,
            overhead: cost(path) + cost("-  — :1234567\n") + 2 * FENCE.len(),
            states,
            step,
        }
    }

    /// Whether the reader would not have `line` without more being shown.
    pub fn lacks(&self, line: usize) -> bool {
        self.states[line] == State::Hidden
    }

    /// What showing `lines` would add, at most, if `focus` is the one that they are shown for.
    pub fn cost_of(&self, lines: &Range<usize>, focus: usize) -> usize {
        let added = self.added(lines);
        let is_shown = |line: Option<usize>| line.is_some_and(|line| self.states[line] == State::Shown);
        let opens_run = |at: usize| {
            let above = added[at].checked_sub(1);
            !is_shown(above) && (at == 0 || Some(added[at - 1]) != above)
        };
        let lines =
            (0..added.len()).map(|at| self.line_cost(added[at]) + if opens_run(at) { GAP.len() } else { 0 });
        let lead = self.lead.map_or(self.overhead + cost(&self.source.part_at(focus).name), |_| 0);
        lead + lines.sum::<usize>()
    }

    /// Shows `lines`, and the first line of each symbol that they are in.
    pub fn show(&mut self, lines: &Range<usize>, focus: usize) {
        for line in self.added(lines) {
            self.states[line] = State::Shown;
            self.lead.get_or_insert(focus);
        }
    }

    /// The runs of lines that are shown.
    pub fn runs(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let runs = self.states.chunk_by(State::eq).map(|run| {
            start += run.len();
            (run[0], start - run.len()..start)
        });
        runs.filter(|(state, _)| *state == State::Shown).map(|(_, lines)| lines).collect()
    }

    /// The fenced lines.
    pub fn print(&self) -> String {
        let mut printed = FENCE.to_owned();
        for (number, run) in self.runs().into_iter().enumerate() {
            printed.push_str(if number == 0 { "" } else { GAP });
            for line in run {
                let _ = writeln!(printed, "{}", self.print_line(line));
            }
        }
        printed + FENCE
    }

    /// The lines that showing `lines` would add, in order.
    fn added(&self, lines: &Range<usize>) -> Vec<usize> {
        let mut added: Vec<_> = lines.clone().filter(|&line| self.lacks(line)).collect();
        let is_code = |line: &&usize| !matches!(self.source.lines[**line].role, Role::Blank | Role::Closer);
        if !added.iter().any(|line| is_code(&line)) {
            return Vec::new();
        }
        let parts = added.iter().filter(is_code).map(|&line| self.source.part_at(line));
        let headers: Vec<_> =
            parts.filter(|part| part.shape != Shape::Loose).map(|part| part.header).collect();
        added.extend(headers.into_iter().filter(|&line| self.states[line] != State::Shown));
        added.sort_unstable();
        added.dedup();
        added
    }

    fn line_cost(&self, line: usize) -> usize {
        let text = self.source.text(line);
        // Nearly every line is printed as it is, and then need not be printed to be measured.
        if text.len() <= MAX_LINE_CHARS && text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
            let digits = (line + 1).ilog10() as usize + 1;
            return digits + " \n".len() + self.levels(line) + text.len();
        }
        cost(&self.print_line(line)) + 1
    }

    fn levels(&self, line: usize) -> usize {
        if self.source.text(line).is_empty() {
            0
        } else {
            self.source.lines[line].indent.div_ceil(self.step).min(MAX_LEVELS)
        }
    }

    fn print_line(&self, line: usize) -> String {
        let text = self.source.text(line);
        let cut = text.char_indices().nth(MAX_LINE_CHARS).map(|(end, _)| {
            // A name cut in half would read as another.
            let last_word = terms::words(&text[..end]).last().map_or(0, |(start, _)| start);
            format!("{}…", &text[..if last_word > end / 2 { last_word } else { end }])
        });
        let printed = format!(
            "{} {:2$}{3}",
            line + 1,
            "",
            self.levels(line),
            text::inert_code(cut.as_deref().unwrap_or(text))
        );
        printed.trim_end().to_owned()
    }
}
