//! A handful of dice: its total when rolled, and the odds of each total.

use smallvec::SmallVec;

/// Which dice of a pool count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Keep {
    All,
    Highest(u32),
    Lowest(u32),
}

/// Dice that are thrown together, such as `4d6kh3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pool {
    pub count: u32,
    pub sides: i64,
    pub keep: Keep,
}

impl Pool {
    /// The most dice in one term.
    pub const LIMIT: u32 = 10_000;

    /// The most arithmetic that counting up one pool's totals may take: about a second.
    const EFFORT: f64 = 1e9;

    /// The most numbers that it may hold meanwhile.
    const ROOM: f64 = 1e6;

    pub fn kept(self) -> u32 {
        match self.keep {
            Keep::All => self.count,
            Keep::Highest(kept) | Keep::Lowest(kept) => kept.min(self.count),
        }
    }

    #[inline]
    pub(super) fn roll(self, mut die: impl FnMut() -> i64) -> i64 {
        let faces = (0..self.count).map(|_| die());
        if self.keep == Keep::All {
            return faces.sum();
        }
        let mut faces: SmallVec<[i64; 8]> = faces.collect();
        faces.sort_unstable();
        if matches!(self.keep, Keep::Highest(_)) {
            faces.reverse();
        }
        faces[..self.kept() as usize].iter().sum()
    }

    /// The probability of each total, from the least up. `None` if that is too much work.
    pub(super) fn weights(self) -> Option<Vec<f64>> {
        let [count, kept, sides] = [self.count.into(), self.kept().into(), self.sides as f64];
        let totals = kept * sides;
        let (effort, room) = match self.keep {
            Keep::All => (count * totals * sides, totals),
            _ => (sides * kept * (kept * totals + count), kept * totals),
        };
        (effort <= Self::EFFORT && room <= Self::ROOM).then(|| match self.keep {
            Keep::All => self.sums(),
            Keep::Lowest(_) => self.lowest_sums(),
            Keep::Highest(_) => self.lowest_sums().into_iter().rev().collect(),
        })
    }

    fn sums(self) -> Vec<f64> {
        let sides = self.sides as usize;
        (0..self.count).fold(vec![1.0], |before, _| {
            let mut after = vec![0.0; before.len() + sides - 1];
            for (total, weight) in before.iter().enumerate() {
                let share = weight / sides as f64;
                after[total..total + sides].iter_mut().for_each(|sum| *sum += share);
            }
            after
        })
    }

    /// Settles the dice face by face from the lowest. Of those still unsettled, the number that
    /// show the next face is binomial.
    fn lowest_sums(self) -> Vec<f64> {
        let (count, kept, sides) = (self.count as usize, self.kept() as usize, self.sides as usize);
        let totals = kept * (sides - 1) + 1;
        // By the number of dice settled so far, then by their sum.
        let mut by_settled = vec![vec![0.0; totals]; kept + 1];
        by_settled[0][0] = 1.0;
        for face in 0..sides {
            for settled in (0..kept).rev() {
                let before = std::mem::replace(&mut by_settled[settled], vec![0.0; totals]);
                let showing =
                    binomial(count - settled, 1.0 / (sides - face) as f64, kept - settled);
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

    #[test]
    fn weights_agree_with_rolling_every_combination() {
        for keep in
            [Keep::All, Keep::Highest(3), Keep::Lowest(1), Keep::Highest(9), Keep::Lowest(0)]
        {
            let pool = Pool { count: 4, sides: 6, keep };
            let weights = pool.weights().unwrap();
            let mut counted = vec![0.0; weights.len()];
            for mut faces in 0..1296 {
                let total = pool.roll(|| {
                    let face = faces % 6 + 1;
                    faces /= 6;
                    face
                });
                counted[total as usize - pool.kept() as usize] += 1.0 / 1296.0;
            }
            assert!(weights.iter().zip(counted).all(|(a, b)| (a - b).abs() < 1e-13), "{keep:?}");
        }
    }

    #[test]
    fn a_vast_pool_is_refused() {
        assert_eq!(Pool { count: 10_000, sides: 1_000_000, keep: Keep::All }.weights(), None);
    }
}
