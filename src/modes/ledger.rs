//! Counts that a mode keeps over many runs, beside its bouts' tallies.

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
}

impl Ledger {
    /// Does nothing if nobody is counting.
    pub(super) fn appear(&mut self, seat: usize, survived: bool) {
        if let Some(appearances) = self.appearances.get_mut(seat) {
            appearances.met += 1;
            appearances.survived += u64::from(survived);
        }
    }
}
