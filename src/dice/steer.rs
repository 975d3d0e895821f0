//! Dice that take every branch in turn, like an odometer.

use foldhash::HashMap;

use super::Pool;

/// One path through a step's draws. Replaying the step after each [`advance`](Self::advance)
/// visits every path once.
#[derive(Debug, Default)]
pub(crate) struct Steer {
    path: Vec<Fork>,
    depth: usize,
    totals: HashMap<Pool, Option<Vec<f64>>>,
}

#[derive(Debug)]
struct Fork {
    taken: u64,
    ways: u64,
    probability: f64,
    /// Whether it is a plain pick among its ways.
    even: bool,
}

impl Steer {
    /// Takes the branch that the path has here, whose probability `weigh` gives.
    fn fork(path: &mut Vec<Fork>, depth: &mut usize, ways: u64, weigh: impl Fn(u64) -> f64) -> u64 {
        if *depth == path.len() {
            path.push(Fork { taken: 0, ways, probability: 0.0, even: false });
        }
        let fork = &mut path[*depth];
        *depth += 1;
        fork.probability = weigh(fork.taken);
        fork.taken
    }

    #[inline(never)]
    pub(super) fn even(&mut self, count: u64) -> u64 {
        let taken = Self::fork(&mut self.path, &mut self.depth, count, |_| 1.0 / count as f64);
        self.path[self.depth - 1].even = true;
        taken
    }

    #[inline(never)]
    pub(super) fn chance(&mut self, probability: f64) -> bool {
        let weigh = |taken| if taken == 0 { probability } else { 1.0 - probability };
        Self::fork(&mut self.path, &mut self.depth, 2, weigh) == 0
    }

    /// Branches on the totals of a pool, not on its dice.
    pub(super) fn total(&mut self, pool: Pool) -> i64 {
        // A pool too large to count up has more branches than any budget allows.
        let weights = self.totals.entry(pool).or_insert_with(|| pool.weights()).as_deref();
        let ways = weights.map_or(u64::MAX, |weights| weights.len() as u64);
        let weigh = |taken| weights.and_then(|all| all.get(taken as usize)).copied().unwrap_or(0.0);
        i64::from(pool.kept()) + Self::fork(&mut self.path, &mut self.depth, ways, weigh) as i64
    }

    /// The probability of the path just taken.
    pub fn probability(&self) -> f64 {
        self.path.iter().map(|fork| fork.probability).product()
    }

    /// If the path just taken was one even draw and no more, how many results that has.
    pub fn only_draw(&self) -> Option<u64> {
        if let [Fork { ways, even: true, .. }] = self.path[..] { Some(ways) } else { None }
    }

    /// How many paths there are at the least, judging by this one.
    pub fn least_paths(&self) -> u64 {
        self.path.iter().fold(1, |paths, fork| paths.saturating_add(fork.ways - 1))
    }

    /// Moves on to the next path. False when all have been taken, and then it starts afresh.
    pub fn advance(&mut self) -> bool {
        self.depth = 0;
        while let Some(fork) = self.path.last_mut() {
            fork.taken += 1;
            if fork.taken < fork.ways {
                return true;
            }
            self.path.pop();
        }
        false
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
