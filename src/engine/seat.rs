//! How state names a fighter.

use smallvec::SmallVec;

/// A fighter's place in a bout. State names fighters by seat, never by `Entity`, so that it means
/// the same in any copy of the bout.
///
/// A seat that a ladder's winner remembers from an earlier duel names nobody in the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(pub(crate) u32);

/// A list of seats, which needs no memory of its own if it is short.
pub type Seats = SmallVec<[Seat; 8]>;

/// As `collect`, which for a `SmallVec` is neither inlined nor quick.
#[inline(always)]
pub(crate) fn gather(seats: impl IntoIterator<Item = Seat>) -> Seats {
    let mut all = Seats::new();
    for seat in seats {
        all.push(seat);
    }
    all
}

/// A list of one. It is written whole, since a processor waits before it reads one that was written in part.
#[inline(always)]
pub(crate) fn only(seat: Seat) -> Seats {
    Seats::from_buf_and_len([seat; _], 1)
}

/// Nobody.
impl Default for Seat {
    fn default() -> Self {
        Self::NOBODY
    }
}

impl Seat {
    pub(crate) const NOBODY: Self = Self(u32::MAX);

    /// The low bits number the seat. Those above are its generation, which only a ladder changes.
    const INDEX_BITS: u32 = 20;

    /// The most seats in a bout.
    pub(crate) const MOST: usize = (1 << Self::INDEX_BITS) - 1;

    /// How an observation shows a seat: counted from 1, with 0 for none.
    pub fn ordinal(seat: Option<Self>) -> f64 {
        seat.map_or(0.0, |seat| seat.index() as f64 + 1.0)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize & Self::MOST
    }

    /// Its bit in a set of seats. Past the 64th they share bits, which errs towards "in the set".
    #[inline]
    pub(crate) fn bit(self) -> u64 {
        1_u64.rotate_left(self.0)
    }

    pub(crate) fn generation(self) -> u32 {
        self.0 >> Self::INDEX_BITS
    }

    #[inline]
    pub(crate) fn in_generation(self, generation: u32) -> Self {
        Self(self.index() as u32 | generation << Self::INDEX_BITS)
    }
}
