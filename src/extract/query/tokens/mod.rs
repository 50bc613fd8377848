//! Marks made from tokens, for small declarative formats and for languages that no grammar reads well.
//!
//! SQL has a dialect for each database, and the grammar of Groovy stumbles on most real files.

pub(super) mod graphql;
pub(super) mod groovy;
mod marker;
pub(super) mod prisma;
pub(super) mod protobuf;
pub(super) mod sass;
pub(super) mod sql;
pub(super) mod terraform;

use std::ops::Range;

pub(super) use marker::Marker;

use super::marks::{Mark, Role};
use crate::{
    lexer::{self, Tokens},
    model::{Flaw, Language},
};

/// The marks that `mark` finds in `source`, and the bytes where some may be missing.
pub(super) fn marks<'s>(
    language: Language,
    mark: fn(&mut Marker),
    path: &str,
    source: &'s str,
) -> (Vec<Mark<'s>>, Vec<(Flaw, Range<usize>)>) {
    let read = |tokens: &Tokens<'s>| {
        let mut marker = Marker { tokens, marks: Vec::new() };
        mark(&mut marker);
        let comments = tokens.comments.iter().map(|range| Mark { range: range.clone(), role: Role::Comment });
        marker.marks.into_iter().chain(comments).collect::<Vec<_>>()
    };
    let whole = lexer::scan(language, path, source);
    if !whole.is_broken {
        return (read(&whole), Vec::new());
    }
    // A string or a bracket that is left open ends where the next declaration starts at the margin.
    let margins = std::iter::once(0).chain(memchr::memchr_iter(b'\n', source.as_bytes()).map(|at| at + 1));
    let declares = |&start: &usize| {
        let length = source[start..].bytes().take_while(u8::is_ascii_alphabetic).count();
        start == 0 || whole.is_declaration_at(start..start + length)
    };
    let starts: Vec<_> = margins.filter(declares).chain([source.len()]).collect();
    let (mut marks, mut losses) = (Vec::new(), Vec::new());
    for part in starts.windows(2).map(|ends| ends[0]..ends[1]) {
        let tokens = lexer::scan(language, path, &source[part.clone()]);
        losses.extend(tokens.is_broken.then(|| (Flaw::SyntaxError, part.clone())));
        let moved = |range: &Range<usize>| range.start + part.start..range.end + part.start;
        for mut mark in read(&tokens) {
            mark.range = moved(&mark.range);
            if let Role::Declaration(declaration) = &mut mark.role {
                declaration.name = moved(&declaration.name);
            }
            marks.push(mark);
        }
    }
    (marks, losses)
}
