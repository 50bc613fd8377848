//! Turns byte offsets into lines, and into the facts that have a place.

use std::ops::Range;

use crate::model::{Flaw, LineRange, Loss, Name, Reference, Relation, Role};

/// The offset of each line break of a text.
pub struct Lines(Vec<u32>);

impl Lines {
    /// Those of `text`.
    pub fn new(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect())
    }

    /// The line of the byte at `offset`, from 1.
    pub fn of(&self, offset: usize) -> u32 {
        self.0.partition_point(|&line_break| (line_break as usize) < offset) as u32 + 1
    }

    /// The offset at which `line` starts, if there is such a line.
    pub fn start(&self, line: u32) -> Option<usize> {
        match line {
            0 => None,
            1 => Some(0),
            _ => self.0.get(line as usize - 2).map(|&line_break| line_break as usize + 1),
        }
    }

    /// The lines of the first and the last of `bytes`.
    pub fn range(&self, bytes: Range<usize>) -> LineRange {
        let line = self.of(bytes.start);
        LineRange { line, end_line: self.of(bytes.end.saturating_sub(1)).max(line) }
    }

    /// A reference to `name`, whose last part ends at `end`.
    pub fn reference(&self, name: Name, role: Role, relation: Relation, end: usize) -> Reference {
        let start = end.saturating_sub(name.rsplit('.').next().map_or(0, str::len));
        let line = self.of(start);
        let line_start = self.start(line).unwrap_or_default() as u32;
        Reference { name, role, relation, line, column: start as u32 - line_start }
    }

    /// The loss of `bytes` to `flaw`.
    pub fn loss(&self, flaw: Flaw, bytes: Range<usize>) -> Loss {
        Loss { flaw, lines: self.range(bytes) }
    }
}
