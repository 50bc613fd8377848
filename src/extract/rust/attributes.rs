//! The attributes and doc comments that stand before a Rust item.

use crate::{
    lexer::{STRING, Tokens},
    text,
};

/// Whether the item at `at` has an attribute that starts with `start`, which is written without spaces.
pub(super) fn has(tokens: &Tokens, at: usize, start: &str) -> bool {
    before(tokens, at).any(|hash| {
        let mut rests = tokens.inside(hash + 1).scan(start, |rest, at| {
            *rest = rest.strip_prefix(tokens.text(at))?;
            Some(*rest)
        });
        rests.any(str::is_empty)
    })
}

/// The value of `#[path = ".."]` on the item at `at`, also where `cfg_attr` sets it.
pub(super) fn path<'s>(tokens: &Tokens<'s>, at: usize) -> Option<&'s str> {
    let is_path = |&at: &usize| tokens.text(at) == "path" && tokens.kind(at + 2) == STRING;
    before(tokens, at)
        .flat_map(|hash| tokens.inside(hash + 1))
        .find(is_path)
        .map(|at| tokens.unquoted(at + 2))
}

/// The first sentence of the `///` comments of the item at `at`, which may stand among its attributes.
pub(super) fn doc(tokens: &Tokens, at: usize) -> String {
    let places = std::iter::once(at).chain(before(tokens, at));
    let topmost = places.filter_map(|at| tokens.comments_before(at).opened_by(&["///", "/**"])).last();
    topmost.map(text::first_sentence).unwrap_or_default()
}

/// The first sentence of the `//!` comments of the module whose first token is at `at`.
pub(super) fn inner_doc(tokens: &Tokens, at: usize) -> String {
    let after_attribute =
        |&at: &usize| (tokens.text(at) == "#" && tokens.kind(at + 1) == b'!').then(|| tokens.after(at + 2));
    let places = std::iter::successors(Some(at), after_attribute);
    let mut runs = places.filter_map(|at| tokens.comments_before(at).opened_by(&["//!", "/*!"]));
    runs.next().map(text::first_sentence).unwrap_or_default()
}

/// The `#` of each attribute of the item at `at`, nearest first.
fn before(tokens: &Tokens, at: usize) -> impl Iterator<Item = usize> {
    let previous = |&at: &usize| {
        let bracket = tokens.partner(at.checked_sub(1)?);
        (tokens.kind_before(at) == b']' && tokens.kind_before(bracket) == b'#').then(|| bracket - 1)
    };
    std::iter::successors(Some(at), previous).skip(1)
}
