//! Keeps lookalikes from filling a list. A feature runs through the layers, and its words match every dialog as well
//! as they match its model, its route and its migration.

use crate::{
    language,
    text::{
        path,
        terms::{self, Piece, Term},
    },
};

/// A fix often lies in the first file's neighbour, so this many lookalikes ahead of a file cost it nothing.
const FREE: usize = 1;
/// What each further one leaves of its chance.
const DISCOUNT: f32 = 0.6;

/// For each of `files`, best first, the share of its chance that it keeps.
pub(super) fn discounts(files: &[&str]) -> Vec<f32> {
    let discount = |(at, file): (usize, &&str)| {
        let ahead = files[..at].iter().filter(|other| is_lookalike(file, other)).count();
        DISCOUNT.powi(ahead.saturating_sub(FREE) as i32)
    };
    files.iter().enumerate().map(discount).collect()
}

fn is_lookalike(a: &str, b: &str) -> bool {
    let has_same_suffix = || suffix(a).is_some() && suffix(a) == suffix(b);
    path::extension(a) == path::extension(b) && (path::parent(a) == path::parent(b) || has_same_suffix())
}

/// The last word of a name that has several: `dialog` for `EditUserDialog.vue` and for `user.dialog.ts`.
fn suffix(file: &str) -> Option<Term> {
    let mut words = Vec::new();
    terms::each(language::module_name(file), |term, piece| {
        words.extend((piece != Piece::Compound).then_some(term))
    });
    let [_, .., suffix] = words[..] else { return None };
    Some(suffix)
}
