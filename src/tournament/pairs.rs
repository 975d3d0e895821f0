//! Who meets whom, and the numbers of all the ordered pairs of some entrants.

/// The places of a duel's first striker and its second.
pub(super) type Pair = [u32; 2];

/// How many there are among so many entrants.
pub(super) fn ordered_pairs(count: usize) -> u64 {
    count as u64 * (count as u64).saturating_sub(1)
}

/// The pair at `index` when all ordered pairs of `count` are listed by first striker.
#[inline]
pub(super) fn ordered_pair(index: u64, count: usize) -> Pair {
    let (first, other) = (index / (count as u64 - 1), index % (count as u64 - 1));
    [first as u32, (other + u64::from(other >= first)) as u32]
}

/// Where a pair is among all ordered pairs of `count` entrants.
pub(super) fn place(count: usize, a: usize, b: usize) -> usize {
    a * (count - 1) + b - usize::from(b > a)
}
