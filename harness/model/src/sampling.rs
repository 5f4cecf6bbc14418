//! Chooses a few of many items, in the same way every time.

/// At most `count` items, evenly spread, with the first and the last.
pub fn spread<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> {
    let count = count.min(items.len());
    (0..count).map(move |step| &items[step * (items.len() - 1) / (count - 1).max(1)])
}
