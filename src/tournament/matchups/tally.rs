//! The scores of a round-robin in both seatings, in half points.

use crate::analysis::Estimate;
use crate::tournament::pairs::place;

pub(super) struct Tally {
    /// How many sides took part, and how many fights each pair had in each seating.
    pub count: usize,
    pub trials: u64,
    /// The first striker's half points, for each ordered pair at its [`place`].
    pub halves: Vec<u64>,
}

/// The half points of the side that is listed first. Any `winner` but 0 or 1 is a draw.
pub(super) fn halves(winner: Option<usize>) -> u64 {
    match winner {
        Some(0) => 2,
        Some(1) => 0,
        _ => 1,
    }
}

impl Tally {
    pub fn rivals(&self, of: usize) -> impl Iterator<Item = usize> + use<> {
        (0..self.count).filter(move |&rival| rival != of)
    }

    /// The half points of `a` against `b`, striking first and striking second.
    pub fn halves(&self, a: usize, b: usize) -> [u64; 2] {
        let of = |first, second| self.halves[place(self.count, first, second)];
        [of(a, b), 2 * self.trials - of(b, a)]
    }

    /// How many fights each side had.
    pub fn fights_each(&self) -> u64 {
        2 * self.trials * (self.count as u64 - 1)
    }

    /// The share of `a` against everyone.
    pub fn overall(&self, a: usize) -> Estimate {
        let halves: u64 = self.rivals(a).flat_map(|rival| self.halves(a, rival)).sum();
        Estimate::share(halves as f64 / 2.0, self.fights_each())
    }

    /// The share of `a` against `b` over both seatings, which against itself is a half.
    pub fn share(&self, a: usize, b: usize) -> f64 {
        if a == b {
            return 0.5;
        }
        let [first, second] = self.halves(a, b);
        (first + second) as f64 / (4 * self.trials) as f64
    }

    /// The first striker's share of all the fights.
    pub fn first_strike(&self) -> f64 {
        self.halves.iter().sum::<u64>() as f64
            / (2.0 * self.trials as f64 * self.halves.len() as f64)
    }
}
