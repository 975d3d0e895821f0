//! A supply of uses.

use super::view::Fight;
use crate::engine::rulebook::Formula;

/// A supply that is worked out once per run and then spent, such as `uses = "d4"`.
///
/// A component that holds one is state, and calls [`start`](Self::start) at
/// [`Moment::Enter`](crate::extend::Moment::Enter).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Count {
    formula: Formula,
    left: u64,
}

impl Count {
    /// A supply that starts at `count`, for a key's default.
    pub const fn new(count: u32) -> Self {
        Self::of(Formula::constant(count as f64))
    }

    pub(crate) const fn of(formula: Formula) -> Self {
        Self { formula, left: 0 }
    }

    /// Fills the supply.
    #[inline]
    pub fn start(&mut self, fight: &mut Fight) {
        self.left = fight.count(self.formula);
    }

    /// How many are left.
    #[inline]
    pub fn left(&self) -> u64 {
        self.left
    }

    /// Sets how many are left.
    pub fn set(&mut self, left: u64) {
        self.left = left;
    }

    /// Takes one. False if there is none.
    #[inline]
    pub fn spend(&mut self) -> bool {
        let any = self.left > 0;
        self.left -= u64::from(any);
        any
    }
}
