//! Dice that take every branch in turn, like an odometer.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Distribution, Effort, Pool, Vast};

/// What a fork's branches lead to, if they have been counted up.
type Totals = Result<Arc<Distribution>, Vast>;

/// One path through a step's draws. Replaying the step after each [`advance`](Self::advance)
/// visits every path once.
#[derive(Debug, Default)]
pub(crate) struct Steer {
    path: Vec<Fork>,
    depth: usize,
    /// How many results of the first draw each stands for. Empty if all stand for themselves.
    weights: Vec<u32>,
    pools: HashMap<Pool, Totals>,
    /// What counting up pools has taken, since it was last asked.
    effort: f64,
}

#[derive(Debug)]
struct Fork {
    taken: u64,
    ways: u64,
    probability: f64,
    /// Whether it is a plain pick among its ways.
    even: bool,
    totals: Option<Totals>,
}

impl Steer {
    /// The fork that the path has here.
    #[inline]
    fn fork(&mut self, ways: u64) -> &mut Fork {
        if self.depth == self.path.len() {
            self.path.push(Fork { taken: 0, ways, probability: 1.0, even: false, totals: None });
        }
        self.depth += 1;
        &mut self.path[self.depth - 1]
    }

    #[inline(never)]
    pub(super) fn even(&mut self, count: u64) -> u64 {
        let fork = self.fork(count);
        if !fork.even {
            (fork.probability, fork.even) = (1.0 / count as f64, true);
        }
        fork.taken
    }

    #[inline(never)]
    pub(super) fn chance(&mut self, probability: f64) -> bool {
        let fork = self.fork(2);
        fork.probability = if fork.taken == 0 { probability } else { 1.0 - probability };
        fork.taken == 0
    }

    /// Branches on the totals of a pool, not on its dice.
    pub(super) fn total(&mut self, pool: Pool) -> f64 {
        self.again().unwrap_or_else(|| {
            let effort = &mut { Effort::FULL };
            let totals =
                self.pools.entry(pool).or_insert_with(|| pool.totals(effort).map(Arc::new));
            let totals = totals.clone();
            self.effort += effort.spent();
            self.among(totals)
        })
    }

    /// Branches on `totals`. Too many to count up are more branches than any budget allows.
    pub(super) fn among(&mut self, totals: Totals) -> f64 {
        let ways = totals.as_ref().map_or(u64::MAX, |all| all.possibilities().len() as u64);
        let fork = self.fork(ways);
        fork.totals = Some(totals);
        fork.total()
    }

    /// Takes the next branch [`among`](Self::among) the totals that an earlier path left here.
    pub(super) fn again(&mut self) -> Option<f64> {
        self.path.get(self.depth)?.totals.as_ref()?;
        Some(self.fork(1).total())
    }

    /// Keeps this place in the path for a fork that could not be made, lest a later one be taken for it.
    pub fn pass(&mut self) {
        self.fork(1);
    }

    /// The effort that has gone into counting up pools since the last call.
    pub fn take_effort(&mut self) -> f64 {
        std::mem::take(&mut self.effort)
    }

    /// Whether the next path is the first.
    #[inline]
    pub fn is_fresh(&self) -> bool {
        self.path.is_empty()
    }

    /// Until it starts afresh, has each result of the first draw stand for so many that lead to the
    /// same. Those that stand for none are not taken. The first result must stand for some.
    pub fn weigh_first_draw(&mut self, weights: impl Iterator<Item = u32>) {
        self.weights.extend(weights);
    }

    /// That of the result which the first draw has on this path.
    #[inline]
    fn weight(&self) -> u32 {
        self.path.first().and_then(|fork| self.weights.get(fork.taken as usize)).map_or(1, |it| *it)
    }

    /// The probability of the path just taken.
    #[inline]
    pub fn probability(&self) -> f64 {
        self.path.iter().map(|fork| fork.probability).product::<f64>() * f64::from(self.weight())
    }

    /// If the path just taken was one even draw and no more, how many results that has.
    pub fn only_draw(&self) -> Option<u64> {
        if let [Fork { ways, even: true, .. }] = self.path[..] { Some(ways) } else { None }
    }

    /// How many ways the draws so far could have gone, judging by this path.
    pub fn ways(&self) -> u64 {
        self.path[..self.depth].iter().fold(1, |ways, fork| ways.saturating_mul(fork.ways))
    }

    /// How many paths there are at the least, judging by this one.
    #[inline]
    pub fn least_paths(&self) -> u64 {
        self.path.iter().fold(1, |paths, fork| paths.saturating_add(fork.ways - 1))
    }

    /// How many draws the path just taken had.
    #[inline]
    pub fn draws(&self) -> u64 {
        self.path.len() as u64
    }

    /// What share of all paths come before the next, if each fork's branches have as many.
    pub fn progress(&self) -> f64 {
        self.path
            .iter()
            .rev()
            .fold(0.0, |within, fork| (fork.taken as f64 + within) / fork.ways as f64)
    }

    /// Moves on to the next path. False when all have been taken, and then it starts afresh.
    #[inline]
    pub fn advance(&mut self) -> bool {
        self.depth = 0;
        while let Some(fork) = self.path.last_mut() {
            fork.taken += 1;
            if fork.taken >= fork.ways {
                self.path.pop();
            } else if self.weight() > 0 {
                return true;
            }
        }
        self.weights.clear();
        false
    }
}

impl Fork {
    fn total(&mut self) -> f64 {
        let totals = self.totals.as_ref().and_then(|totals| totals.as_ref().ok());
        let taken = totals.and_then(|totals| totals.possibilities().get(self.taken as usize));
        self.probability = taken.map_or(0.0, |taken| taken.p);
        // No die and no divisor is troubled by a 1.
        taken.map_or(1.0, |taken| taken.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_is_taken_once_with_its_probability() {
        let mut steer = Steer::default();
        let mut paths = Vec::new();
        loop {
            let damage = if steer.chance(0.25) { steer.even(2) + 1 } else { 0 };
            paths.push((damage, steer.probability()));
            if !steer.advance() {
                break;
            }
        }
        assert_eq!(paths, [(1, 0.125), (2, 0.125), (0, 0.75)]);
    }
}
