//! What moving costs one fighter, just now.

use smallvec::SmallVec;

use super::board::{Board, hundredths};
use super::grid::Place;
use crate::extend::*;

/// What it costs to enter each terrain.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Tolls(SmallVec<[u32; 4]>);

impl Tolls {
    pub const OPEN: u32 = 100;

    /// More than any way round costs.
    pub const BARRED: u32 = 1 << 24;

    /// The same, for one who can never pay more than `most` for a step.
    pub fn barring(&self, most: u32) -> Self {
        let bar = |&toll: &u32| if toll > most { toll.max(Self::BARRED) } else { toll };
        Self(self.0.iter().map(bar).collect())
    }

    #[inline]
    pub fn at(&self, place: Place, board: &Board) -> u32 {
        board.ground[usize::from(place)].map_or(Self::OPEN, |terrain| self.0[usize::from(terrain)])
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Gait {
    pub budget: u32,
    pub tolls: Tolls,
    /// No step costs less.
    pub least: u32,
}

impl Gait {
    pub fn new(board: &Board, budget: u32, fight: &mut Fight) -> Self {
        let mut gait = Self { budget, tolls: Tolls(SmallVec::new()), least: Tolls::OPEN };
        for terrain in board.terrains.iter() {
            let toll = hundredths(fight.eval(terrain.cost));
            gait.tolls.0.push(toll);
            gait.least = gait.least.min(toll);
        }
        gait
    }

    /// The most steps that its budget could pay for.
    pub fn steps(&self) -> u32 {
        self.budget.checked_div(self.least).unwrap_or(u32::MAX)
    }
}
