//! The queue of a search for cheapest ways.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grid::Place;

pub(super) const UNREACHED: u32 = u32::MAX;

/// Places with their costs: the cheapest first, and then in reading order. Each pair is packed
/// into one number, which compares at once.
pub(super) struct Frontier(BinaryHeap<Reverse<u64>>);

impl Frontier {
    pub fn new() -> Self {
        Self(BinaryHeap::with_capacity(32))
    }

    #[inline]
    pub fn push(&mut self, cost: u32, place: Place) {
        self.0.push(Reverse(u64::from(cost) << Place::BITS | u64::from(place)));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(u32, Place)> {
        self.0.pop().map(|Reverse(both)| ((both >> Place::BITS) as u32, both as Place))
    }
}
