//! All chance. A bout's dice sample, follow a script, or are steered through every branch.

mod distribution;
mod log;
mod script;
mod seed;
mod steer;
mod totals;

pub use distribution::{Distribution, Possibility};
pub(crate) use distribution::{Effort, Vast};
pub(crate) use log::{Draw, Log};
pub use script::Rolls;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use seed::draw_seed;
pub(crate) use seed::{Purpose, Streams, below, shuffle};
pub(crate) use steer::Steer;
pub(crate) use totals::{Keep, Kind, Pool};

use std::sync::Arc;

use crate::base::{Diagnostic, paper};

/// A bout's only source of chance.
///
/// A rule that draws from here and nowhere else can be sampled, replayed from a file of rolls and
/// solved exactly. A draw with one possible result draws nothing.
#[derive(Debug)]
pub struct Dice {
    origin: Origin,
    drawn: bool,
}

#[derive(Debug)]
enum Origin {
    Sampling(fastrand::Rng),
    Special(Special),
}

/// The rarer origins, which are kept out of the way of sampling.
#[derive(Debug)]
enum Special {
    Scripted(Box<Rolls>),
    Steered(Box<Steer>),
    Logged(Box<Log>),
}

impl Special {
    #[inline(never)]
    fn chance(&mut self, probability: f64) -> bool {
        match self {
            Self::Scripted(rolls) => rolls.take(0, 1, 1) == 1,
            Self::Steered(steer) => steer.chance(probability),
            Self::Logged(log) => log.chance(probability),
        }
    }

    #[inline(never)]
    fn even(&mut self, low: i64, high: i64, parts: i64) -> i64 {
        match self {
            Self::Scripted(rolls) => rolls.take(low, high, parts),
            Self::Steered(steer) => low + steer.even(high.abs_diff(low) + 1) as i64,
            Self::Logged(log) => log.even(low, high),
        }
    }
}

impl Dice {
    pub(crate) fn sampling(seed: u64) -> Self {
        Self { origin: Origin::Sampling(fastrand::Rng::with_seed(seed)), drawn: false }
    }

    pub(crate) fn scripted(rolls: Rolls) -> Self {
        Self { origin: Origin::Special(Special::Scripted(Box::new(rolls))), drawn: false }
    }

    pub(crate) fn steered() -> Self {
        Self { origin: Origin::Special(Special::Steered(Box::default())), drawn: false }
    }

    /// One of `count` things, evenly: an index below `count`.
    #[inline(always)]
    pub fn pick(&mut self, count: usize) -> usize {
        (self.even(1, count as i64, 1) - 1) as usize
    }

    /// A whole number from `low` to `high`, ends included, evenly. It is `low` if `high` is less.
    #[inline]
    pub fn range(&mut self, low: i32, high: i32) -> i32 {
        self.even(low.into(), high.into(), 1) as i32
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        if !(probability > 0.0 && paper::is_less(probability, 1.0)) {
            return probability > 0.0;
        }
        self.drawn = true;
        match &mut self.origin {
            Origin::Sampling(rng) => seed::fraction(rng.u64(..)) < probability,
            Origin::Special(special) => special.chance(probability),
        }
    }

    /// The total of a pool.
    #[inline]
    pub(crate) fn total(&mut self, pool: Pool) -> f64 {
        match (&mut self.origin, pool) {
            (
                Origin::Sampling(rng),
                Pool { count: count @ 1.., sides: sides @ 2.., keep: Keep::All, kind: Kind::Plain },
            ) => {
                self.drawn = true;
                (0..count).map(|_| 1 + below(rng.u64(..), sides as u64) as i64).sum::<i64>() as f64
            }
            _ => self.total_of_any(&pool),
        }
    }

    #[inline(never)]
    fn total_of_any(&mut self, pool: &Pool) -> f64 {
        match &mut self.origin {
            Origin::Special(Special::Steered(steer)) if pool.has_many_draws() => {
                self.drawn = true;
                steer.total(*pool)
            }
            Origin::Special(Special::Logged(log))
                if let Pool { count: 1.., sides: 2.., keep: Keep::All, kind: Kind::Plain } =
                    pool =>
            {
                self.drawn = true;
                log.total(*pool)
            }
            _ => pool.roll(|least, most| self.even(least, most, 1)) as f64,
        }
    }

    /// For steered dice: branches on `totals`, in place of all the draws that lead to them.
    pub(crate) fn branch(&mut self, totals: Result<Arc<Distribution>, Vast>) -> Option<f64> {
        let total = self.steer()?.among(totals);
        self.drawn = true;
        Some(total)
    }

    /// Likewise, if an earlier path has left the totals at this point of the step.
    pub(crate) fn branch_again(&mut self) -> Option<f64> {
        self.steer()?.again().inspect(|_| self.drawn = true)
    }

    /// A number from `low` to `high`, counted in `parts` of the unit that a script writes.
    #[inline(always)]
    pub(crate) fn even(&mut self, low: i64, high: i64, parts: i64) -> i64 {
        if high <= low {
            return low;
        }
        self.drawn = true;
        match &mut self.origin {
            Origin::Sampling(rng) => low + below(rng.u64(..), high.abs_diff(low) + 1) as i64,
            Origin::Special(special) => special.even(low, high, parts),
        }
    }

    /// Whether anything was left to chance since the last call.
    pub(crate) fn take_drawn(&mut self) -> bool {
        std::mem::take(&mut self.drawn)
    }

    #[inline]
    pub(crate) fn is_sampling(&self) -> bool {
        matches!(self.origin, Origin::Sampling(_) | Origin::Special(Special::Logged(_)))
    }

    #[inline]
    pub(crate) fn steer(&mut self) -> Option<&mut Steer> {
        match &mut self.origin {
            Origin::Special(Special::Steered(steer)) => Some(steer),
            _ => None,
        }
    }

    /// The first number that a script lacked or had wrong.
    #[inline]
    pub(crate) fn fault(&self) -> Option<&Diagnostic> {
        match &self.origin {
            Origin::Special(Special::Scripted(rolls)) => rolls.fault(),
            _ => None,
        }
    }

    /// Fails if a script went wrong or has numbers left over.
    pub(crate) fn finish(&self) -> Result<(), Diagnostic> {
        match &self.origin {
            Origin::Special(Special::Scripted(rolls)) => rolls.finish(),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draw_with_one_result_takes_no_number() {
        let mut dice = Dice::scripted(Rolls::parse("").unwrap());
        assert_eq!((dice.pick(1), dice.range(4, 4)), (0, 4));
        assert!(dice.chance(1.0) && !dice.chance(0.0));
        assert_eq!(dice.total(Pool::plain(3, 1)), 3.0);
        assert!(dice.finish().is_ok() && !dice.take_drawn());
    }

    #[test]
    fn a_script_gives_positions_chances_hundredths_and_faces() {
        let mut dice = Dice::scripted(Rolls::parse("3 1 0.18 6 1 4 5").unwrap());
        assert_eq!(dice.pick(3), 2);
        assert!(dice.chance(0.01));
        assert_eq!(dice.even(0, 1000, 100), 18);
        assert_eq!(dice.total(Pool { keep: Keep::Highest(3), ..Pool::plain(4, 6) }), 15.0);
        assert!(dice.finish().is_ok());
    }

    #[test]
    fn impossible_missing_and_left_over_numbers_are_errors() {
        let problem = |script| {
            let mut dice = Dice::scripted(Rolls::parse(script).unwrap());
            dice.range(1, 6);
            dice.finish().unwrap_err().message().to_owned()
        };
        assert_eq!(problem("7"), "roll 1 is impossible: 7");
        assert_eq!(problem("1.5"), "roll 1 is impossible: 1.5");
        assert_eq!(problem(""), "the rolls ran out after 0");
        assert_eq!(problem("1 2"), "rolls are left over: only 1 of 2 were used");
    }
}
