//! Spends a budget on the lines that are most likely to be wanted.

use std::ops::Range;

use super::quote::Quote;
use crate::retrieve::{
    best,
    source::{Role, Shape, Source},
};

/// How far a window reaches on either side of its line.
const REACH: usize = 3;
/// A function of no more lines than this is shown whole, or not at all.
const SHORT_LINES: usize = 14;
/// Only this many lines of a file are tried as the middle of a window.
const CENTRES: usize = 60;
/// The least chance that 1,000 characters must add. Below it, the reader is better served by a shorter answer.
const MIN_YIELD: f32 = 0.004;

/// Some lines of one file that could be shown.
struct Window {
    quote: usize,
    lines: Range<usize>,
    centre: usize,
    /// The chance that it would add, and its cost, as things stand.
    gain: f32,
    cost: usize,
}

/// Shows, again and again, the window that adds the most chance for its cost. `chances` are by quote and line.
pub(super) fn fill(quotes: &mut [Quote], chances: &[Vec<f32>], mut room: usize) {
    let appraise = |window: &mut Window, quote: &Quote| {
        window.gain = window
            .lines
            .clone()
            .filter(|&line| quote.lacks(line))
            .map(|line| chances[window.quote][line])
            .sum();
        window.cost = quote.cost_of(&window.lines, window.centre);
    };
    let mut windows = Vec::new();
    for (id, (quote, chances)) in quotes.iter().zip(chances).enumerate() {
        for (centre, _) in best(chances.iter().copied(), CENTRES) {
            let mut window =
                Window { quote: id, lines: around(quote.source, centre), centre, gain: 0.0, cost: 0 };
            appraise(&mut window, quote);
            windows.push(window);
        }
    }
    let worth =
        |window: &Window| if window.cost == 0 { 0.0 } else { 1000.0 * window.gain / window.cost as f32 };
    loop {
        let affordable = windows.iter().map(|window| if window.cost <= room { worth(window) } else { 0.0 });
        let Some(&(chosen, _)) = best(affordable, 1).first().filter(|(_, worth)| *worth >= MIN_YIELD) else {
            return;
        };
        let Window { quote, lines, centre, cost, .. } = windows.remove(chosen);
        quotes[quote].show(&lines, centre);
        room -= cost;
        windows
            .iter_mut()
            .filter(|window| window.quote == quote)
            .for_each(|window| appraise(window, &quotes[quote]));
    }
}

/// The lines around `centre` that stay out of other functions and of long comments, without blank ones at the ends.
fn around(source: &Source, centre: usize) -> Range<usize> {
    let part = source.part_at(centre);
    if part.shape == Shape::Function && part.span.end - part.header <= SHORT_LINES {
        return part.header.min(centre)..part.span.end;
    }
    let is_comment = |line: usize| source.lines.get(line).is_some_and(|line| line.role == Role::Comment);
    let is_near = |line: &usize| {
        let (other, role) = (source.part_at(*line), source.lines[*line].role);
        let is_inside = if part.shape == Shape::Function {
            part.span.contains(line)
        } else {
            other.shape != Shape::Function
        };
        let is_prose = role == Role::Comment && [line.wrapping_sub(1), line + 1].into_iter().any(is_comment);
        is_inside
            && (role == Role::Import) == (source.lines[centre].role == Role::Import)
            && (!is_prose || is_comment(centre))
    };
    let has_text = |line: &usize| source.lines[*line].role != Role::Blank;
    let start = (0..centre).rev().take(REACH).take_while(is_near).filter(has_text).last().unwrap_or(centre);
    let end = (centre + 1..source.lines.len())
        .take(REACH)
        .take_while(is_near)
        .filter(has_text)
        .last()
        .unwrap_or(centre);
    start..end + 1
}
