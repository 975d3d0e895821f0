//! Seeds, and the one place where random words become numbers.
//!
//! Only raw words are taken from `rand` and `fastrand`: their ranges, floats and shuffles may
//! differ between versions and platforms, and a seed must mean the same everywhere.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::Dice;

/// A fresh seed, below 2⁵³ so that any JSON reader keeps it whole.
///
/// It is absent on `wasm32-unknown-unknown`, which has no randomness to draw on: ask the host there.
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub fn draw_seed() -> u64 {
    rand::rng().next_u64() >> 11
}

/// What a stream is for. Each purpose has streams of its own, so that adding draws to one leaves
/// the others as they were.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Trial,
    Duel,
    Entrant,
    Roster,
    Shuffle,
    Future,
}

/// Numbered random streams, each fixed by the seed, the purpose and its number alone.
#[derive(Clone, Copy)]
pub(crate) struct Streams(u64);

impl Streams {
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self((0..=purpose as u8).fold(0, |_, _| rng.next_u64()))
    }

    pub fn rng(self, number: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.0.wrapping_add(number))
    }

    pub fn seed(self, number: u64) -> u64 {
        self.rng(number).next_u64()
    }

    /// Streams of their own for one of its numbers.
    pub fn branch(self, number: u64) -> Self {
        Self(self.seed(number))
    }

    /// A seed that a user may be shown, and so is below 2⁵³ like a [drawn](draw_seed) one.
    pub fn portable_seed(self, number: u64) -> u64 {
        self.seed(number) >> 11
    }

    pub fn dice(self, number: u64) -> Dice {
        Dice::sampling(self.seed(number))
    }
}

/// Maps a word to `0..count`. It is uneven by at most `count` in 2⁶⁴, and always takes one word,
/// which keeps two variants of a scenario on the same luck for longer.
#[inline]
pub(crate) fn below(word: u64, count: u64) -> u64 {
    ((u128::from(word) * u128::from(count)) >> 64) as u64
}

/// Maps a word to `0.0..1.0`.
#[inline]
pub(super) fn fraction(word: u64) -> f64 {
    (word >> 11) as i64 as f64 / (1_u64 << 53) as f64
}

pub(crate) fn shuffle<T>(items: &mut [T], rng: &mut impl Rng) {
    for last in (1..items.len()).rev() {
        items.swap(last, below(rng.next_u64(), last as u64 + 1) as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_seeds_give_known_draws() {
        let mut dice = Streams::new(1, Purpose::Trial).dice(0);
        let rolls = [(); 6].map(|()| dice.range(1, 100));
        let mut order = [1, 2, 3, 4, 5, 6];
        shuffle(&mut order, &mut Streams::new(1, Purpose::Shuffle).rng(0));
        assert_eq!((rolls, order), ([21, 44, 5, 4, 42, 96], [6, 4, 3, 2, 5, 1]));
    }

    #[test]
    fn words_map_onto_the_whole_range() {
        assert_eq!([0, 1 << 63, u64::MAX].map(|word| below(word, 6)), [0, 3, 5]);
        assert!(fraction(0) == 0.0 && fraction(u64::MAX) < 1.0);
    }
}
