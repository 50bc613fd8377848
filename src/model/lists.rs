//! Short lists without repeats.

/// The first of each of a few `items`, in order.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    first_distinct(items, usize::MAX)
}

/// As [`distinct`], and at most `count` of them. The `items` may then be many.
pub fn first_distinct<T: PartialEq>(items: impl IntoIterator<Item = T>, count: usize) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if kept.len() == count {
            break;
        }
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
