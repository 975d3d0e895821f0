//! A handful of dice: its total when rolled, and the odds of each total.

use smallvec::SmallVec;

use super::{Distribution, Effort, Vast};

/// Which dice of a pool count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Keep {
    All,
    Highest(u32),
    Lowest(u32),
}

/// What kind of dice a pool has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Plain,
    /// On its highest face a die is rolled again, and that is added to it.
    Exploding,
    /// Its faces start at -1.
    Fudge,
}

/// Dice that are thrown together, such as `4d6kh3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pool {
    pub count: u32,
    pub sides: i64,
    pub keep: Keep,
    pub kind: Kind,
}

impl Pool {
    /// The most dice in one term.
    pub const LIMIT: u32 = 10_000;

    /// The most times that one die explodes.
    const EXPLOSIONS: i64 = 20;

    /// The most numbers that counting up its totals may hold.
    const ROOM: f64 = 1e6;

    pub const fn plain(count: u32, sides: i64) -> Self {
        Self { count, sides, keep: Keep::All, kind: Kind::Plain }
    }

    fn kept(self) -> u32 {
        match self.keep {
            Keep::All => self.count,
            Keep::Highest(kept) | Keep::Lowest(kept) => kept.min(self.count),
        }
    }

    fn least_face(self) -> i64 {
        if self.kind == Kind::Fudge { -1 } else { 1 }
    }

    fn most_rolls(self) -> i64 {
        if self.kind == Kind::Exploding { Self::EXPLOSIONS + 1 } else { 1 }
    }

    /// What its total never passes.
    pub fn bounds(self) -> [f64; 2] {
        let (least, kept) = (self.least_face() as f64, f64::from(self.kept()));
        [least * kept, (least + self.sides as f64 - 1.0) * self.most_rolls() as f64 * kept]
    }

    /// Whether it takes more than one draw.
    pub(super) fn has_many_draws(self) -> bool {
        i64::from(self.count) * self.most_rolls() > 1 && self.sides > 1
    }

    /// `face` draws a number between two ends.
    pub(super) fn roll(self, mut face: impl FnMut(i64, i64) -> i64) -> i64 {
        let (least, most) = (self.least_face(), self.least_face() + self.sides - 1);
        let dice = (0..self.count).map(|_| {
            let mut sum = 0;
            for _ in 0..self.most_rolls() {
                let shown = face(least, most);
                sum += shown;
                if shown < most {
                    break;
                }
            }
            sum
        });
        if self.keep == Keep::All {
            return dice.sum();
        }
        let mut dice: SmallVec<[i64; 8]> = dice.collect();
        dice.sort_unstable();
        if matches!(self.keep, Keep::Highest(_)) {
            dice.reverse();
        }
        dice[..self.kept() as usize].iter().sum()
    }

    /// The probability of each total.
    pub fn totals(self, effort: &mut Effort) -> Result<Distribution, Vast> {
        if self.kept() == 0 {
            return Ok(Distribution::certain(0.0));
        }
        let (count, kept) = (f64::from(self.count), f64::from(self.kept()));
        let faces = (self.sides * self.most_rolls()) as f64;
        let (steps, room) = match self.keep {
            Keep::All => (0.0, kept * faces),
            _ => (faces * kept * kept * (kept * faces / 2.0 + count), kept * kept * faces),
        };
        if room > Self::ROOM {
            return Err(Vast);
        }
        effort.spend(steps + faces * 30.0)?;
        let mut die = self.die();
        let weights = match self.keep {
            Keep::All => return self.possible(die, 1).times(self.count.into(), effort),
            Keep::Lowest(_) => self.lowest_sums(&die),
            Keep::Highest(_) => {
                die.reverse();
                self.lowest_sums(&die).into_iter().rev().collect()
            }
        };
        Ok(self.possible(weights, self.kept()))
    }

    /// The probability of each number from the least that one die can come to up to the most.
    fn die(self) -> Vec<f64> {
        let (mut die, mut share) = (Vec::new(), 1.0);
        for _ in 0..self.most_rolls() {
            // No die rests on a highest face that it can roll on from.
            if let Some(highest) = die.last_mut() {
                *highest = 0.0;
            }
            share /= self.sides as f64;
            die.resize(die.len() + self.sides as usize, share);
        }
        die
    }

    /// Gives values to the `weights` of the totals of so many `dice`.
    fn possible(self, weights: Vec<f64>, dice: u32) -> Distribution {
        let totals = (self.least_face() * i64::from(dice)..).map(|total| total as f64).zip(weights);
        Distribution::new(totals.filter(|total| total.1 > 0.0 || self.kind != Kind::Exploding))
    }

    /// Settles the dice face by face from the lowest. Of those still unsettled, the number that
    /// show the next face is binomial.
    fn lowest_sums(self, die: &[f64]) -> Vec<f64> {
        let (count, kept) = (self.count as usize, self.kept() as usize);
        let totals = kept * (die.len() - 1) + 1;
        // By the number of dice settled so far, then by their sum.
        let mut by_settled = vec![vec![0.0; totals]; kept + 1];
        by_settled[0][0] = 1.0;
        for face in (0..die.len()).filter(|&face| die[face] > 0.0) {
            let shows = die[face] / die[face..].iter().sum::<f64>();
            for settled in (0..kept).rev() {
                let before = std::mem::replace(&mut by_settled[settled], vec![0.0; totals]);
                let showing = binomial(count - settled, shows, kept - settled);
                for (more, share) in showing.into_iter().enumerate() {
                    let after = &mut by_settled[settled + more][more * face..];
                    after.iter_mut().zip(&before).for_each(|(sum, weight)| *sum += weight * share);
                }
            }
        }
        by_settled.swap_remove(kept)
    }
}

/// The odds of each number of successes in `tries`, with all from `most` up counted as `most`.
fn binomial(tries: usize, probability: f64, most: usize) -> Vec<f64> {
    let mut odds = vec![0.0; most + 1];
    odds[0] = 1.0;
    for _ in 0..tries {
        for successes in (0..most).rev() {
            odds[successes + 1] += odds[successes] * probability;
            odds[successes] *= 1.0 - probability;
        }
    }
    odds
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Steer;

    #[test]
    fn totals_agree_with_rolling_every_combination() {
        let keeps =
            [Keep::All, Keep::Highest(2), Keep::Lowest(1), Keep::Highest(9), Keep::Lowest(0)];
        for (kind, sides) in [(Kind::Plain, 6), (Kind::Fudge, 3), (Kind::Exploding, 2)] {
            for pool in keeps.map(|keep| Pool { count: 3, sides, keep, kind }) {
                let (mut steer, mut rolled) = (Steer::default(), Vec::new());
                while rolled.is_empty() || steer.advance() {
                    let total = pool.roll(|least, _| least + steer.even(sides as u64) as i64);
                    rolled.push((total as f64, steer.probability()));
                }
                let [found, rolled] =
                    [pool.totals(&mut { Effort::FULL }).unwrap(), Distribution::new(rolled)];
                assert_eq!(found.possibilities().len(), rolled.possibilities().len(), "{pool:?}");
                for (a, b) in found.possibilities().iter().zip(rolled.possibilities()) {
                    assert!(a.value == b.value && (a.p / b.p - 1.0).abs() < 1e-12, "{pool:?}");
                }
            }
        }
    }

    #[test]
    fn a_vast_pool_is_refused() {
        assert_eq!(Pool::plain(10_000, 1_000_000).totals(&mut { Effort::FULL }), Err(Vast));
    }
}
