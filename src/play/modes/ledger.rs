//! Counts that a mode keeps over many runs, beside its bout's tallies.

use std::ops::Range;

use crate::engine::{Bout, Seat};

/// Sums over all the runs of one runner.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    /// By seat.
    pub appearances: Vec<Appearances>,
    /// By encounter.
    pub rooms: Vec<Room>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Appearances {
    pub met: u64,
    pub survived: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Room {
    pub reached: u64,
    pub cleared: u64,
    /// The party's total health after each win, in hundredths.
    pub health: i128,
    /// The same after each rest.
    pub rested: i128,
}

impl Ledger {
    /// One for as many seats and encounters, in which nothing has been counted.
    pub fn blank(&self) -> Self {
        Self {
            appearances: vec![Appearances::default(); self.appearances.len()],
            rooms: vec![Room::default(); self.rooms.len()],
        }
    }

    /// Adds another, so many `times` over.
    pub fn add(&mut self, other: &Self, times: u64) {
        for (ours, theirs) in self.appearances.iter_mut().zip(&other.appearances) {
            ours.met += theirs.met * times;
            ours.survived += theirs.survived * times;
        }
        for (ours, theirs) in self.rooms.iter_mut().zip(&other.rooms) {
            ours.reached += theirs.reached * times;
            ours.cleared += theirs.cleared * times;
            ours.health += theirs.health * i128::from(times);
            ours.rested += theirs.rested * i128::from(times);
        }
    }

    /// Counts those in `seats` as having met a fight that has ended.
    #[inline]
    pub(super) fn appear_all(&mut self, seats: Range<usize>, bout: &Bout) {
        for seat in seats {
            self.appear(seat, bout.attendance.is_standing(Seat(seat as u32)));
        }
    }

    /// Counts the summonses that stand as a fight ends. Tallies have how many came.
    pub(super) fn count_summonses(&mut self, bout: &Bout) {
        for &seat in bout.attendance.standing().iter().filter(|&&seat| bout.is_summons(seat)) {
            self.appearances
                .get_mut(seat.index())
                .into_iter()
                .for_each(|appearances| appearances.survived += 1);
        }
    }

    /// Does nothing if nobody is counting.
    #[inline]
    pub(super) fn appear(&mut self, seat: usize, survived: bool) {
        if let Some(appearances) = self.appearances.get_mut(seat) {
            appearances.met += 1;
            appearances.survived += u64::from(survived);
        }
    }
}
