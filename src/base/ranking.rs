//! Stable sorting that is compiled once.
//!
//! `sort_by` is compiled anew for each caller, at about 10 KB a time. These share one copy of it,
//! and are for wherever the speed of sorting does not matter.

use std::cmp::Ordering;

/// The items with the greatest `size` first, and equals in the order given.
pub(crate) fn ranked<T>(items: impl IntoIterator<Item = T>, size: impl Fn(&T) -> f64) -> Vec<T> {
    sorted_by(items, |a, b| size(b).total_cmp(&size(a)))
}

/// The items with the least `key` first, and equals in the order given.
pub(crate) fn sorted_by_key<T, K: Ord>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    sorted_by(items, |a, b| key(a).cmp(&key(b)))
}

/// The items from the least up, and equals in the order given.
pub(crate) fn sorted_by<T>(
    items: impl IntoIterator<Item = T>,
    compare: impl Fn(&T, &T) -> Ordering,
) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    for (a, b) in swaps(items.len(), &|a, b| compare(&items[a], &items[b])) {
        items.swap(a, b);
    }
    items
}

/// The swaps that sort `count` items. `compare` knows them by their places before any swap.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::new();
    for start in 0..count {
        // Each place in a cycle fetches its item, and passes on the one that was at the start.
        let mut place = start;
        while order[place] != start {
            let from = std::mem::replace(&mut order[place], place);
            swaps.push((place, from));
            place = from;
        }
        order[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_list_is_sorted_as_the_standard_library_sorts_it() {
        for digits in 0..5_u32.pow(5) {
            let mut items: Vec<_> = (0..5).map(|at| (digits / 5_u32.pow(at) % 5, at)).collect();
            let sorted = sorted_by_key(items.clone(), |item| item.0);
            items.sort_by_key(|item| item.0);
            assert_eq!(sorted, items);
        }
    }
}
