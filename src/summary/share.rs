//! Thresholds on a part of a whole, in whole numbers so that every platform agrees.

use std::cmp::Ordering;

/// A fraction: a numerator and a denominator.
#[derive(Clone, Copy)]
pub(super) struct Share(pub usize, pub usize);

impl Share {
    /// Whether `part` is more than this share of `whole`.
    pub fn is_exceeded(self, part: usize, whole: usize) -> bool {
        self.compare(part, whole).is_gt()
    }

    /// Whether `part` is at least this share of `whole`.
    pub fn is_reached(self, part: usize, whole: usize) -> bool {
        self.compare(part, whole).is_ge()
    }

    fn compare(self, part: usize, whole: usize) -> Ordering {
        (part * self.1).cmp(&(whole * self.0))
    }
}
