//! Finds where a curve comes nearest to a target, from readings that cost trials and have noise.
//!
//! It scans the range cheaply, halves each stretch in which the curve crosses the target, and
//! takes a longer reading only where a short one cannot tell which side it is on. It assumes no
//! slope, so steps, flat stretches and either direction are all alike to it.

use std::collections::BTreeMap;

use crate::base::{Result, sorted_by};

/// The trials of a first reading, and the factor by which a reading grows.
pub(super) const FIRST_TRIALS: u64 = 1_000;
const GROWTH: u64 = 4;

/// How many standard errors make a difference clear.
const CLEAR: f64 = 3.0;

/// The most places that are read after the scan, however wild the curve.
const MOST_PROBES: usize = 256;

/// What is known of the curve at one place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sounding {
    /// How far it is above the target.
    pub offset: f64,
    /// The standard error of that.
    pub error: f64,
    pub trials: u64,
}

impl Sounding {
    /// Where the scenario cannot run. It is never the nearest, and no curve crosses to it.
    pub const GAP: Self = Self { offset: f64::INFINITY, error: 0.0, trials: 0 };
}

/// So many of the places `0..places`, evenly spread from the first to the last.
pub(super) fn spread(places: u64, count: u64) -> impl Iterator<Item = u64> {
    let gaps = u128::from(count.min(places) - 1);
    (0..=gaps).map(move |gap| (u128::from(places - 1) * gap / gaps.max(1)) as u64)
}

pub(super) struct Search<R> {
    /// Reads the curve at a place, with so many trials in all.
    read: R,
    most_trials: u64,
    readings: BTreeMap<u64, Sounding>,
}

impl<R: FnMut(u64, u64) -> Result<Sounding>> Search<R> {
    pub fn new(read: R, most_trials: u64) -> Self {
        Self { read, most_trials, readings: BTreeMap::new() }
    }

    /// The best of the places `0..places`, starting from `scanned` that are evenly spread.
    pub fn nearest(mut self, places: u64, scanned: u64) -> Result<u64> {
        spread(places, scanned).try_for_each(|place| self.take(place, FIRST_TRIALS))?;
        let most_readings = self.readings.len() + MOST_PROBES;
        while self.readings.len() < most_readings {
            if let Some(place) = self.bullseye() {
                return Ok(place);
            }
            match self.at_a_crossing().or_else(|| self.beside_the_best()) {
                Some((place, trials)) => self.take(place, trials)?,
                None => break,
            }
        }
        self.race()
    }

    fn take(&mut self, place: u64, trials: u64) -> Result<()> {
        let trials = trials.min(self.most_trials);
        if self.readings.get(&place).is_none_or(|reading| reading.trials < trials) {
            let reading = (self.read)(place, trials)?;
            self.readings.insert(place, Sounding { trials, ..reading });
        }
        Ok(())
    }

    fn distance(&self, place: u64) -> f64 {
        self.readings[&place].offset.abs()
    }

    /// The nearest of some places, and the first of equals.
    fn best(&self, places: impl Iterator<Item = u64>) -> Option<u64> {
        places.min_by(|&a, &b| self.distance(a).total_cmp(&self.distance(b)))
    }

    /// A place that even the longest reading cannot tell from the target.
    fn bullseye(&self) -> Option<u64> {
        let hits = self.readings.iter().filter(|(_, reading)| {
            reading.trials == self.most_trials && reading.offset.abs() <= reading.error
        });
        self.best(hits.map(|(&place, _)| place))
    }

    /// The next reading between neighbours on opposite sides of the target: a longer one of either
    /// whose side is in doubt, and else a first one halfway.
    fn at_a_crossing(&self) -> Option<(u64, u64)> {
        let neighbours = self.readings.iter().zip(self.readings.iter().skip(1));
        let mut crossings = neighbours.filter(|(a, b)| {
            (a.1.offset < 0.0) != (b.1.offset < 0.0) && (a.1.offset + b.1.offset).is_finite()
        });
        crossings.find_map(|(a, b)| {
            let doubtful = [a, b].into_iter().find(|(_, reading)| {
                reading.trials < self.most_trials && reading.offset.abs() <= CLEAR * reading.error
            });
            let longer = doubtful.map(|(&place, reading)| (place, reading.trials * GROWTH));
            longer.or(halfway(*a.0, *b.0).map(|place| (place, FIRST_TRIALS)))
        })
    }

    /// The next reading in the wider gap beside the best place, where a peak may reach the target
    /// although the scan never crossed it.
    fn beside_the_best(&self) -> Option<(u64, u64)> {
        let best = self.best(self.readings.keys().copied())?;
        let neighbours =
            [self.readings.range(..best).next_back(), self.readings.range(best..).nth(1)];
        let (&far, _) = neighbours.into_iter().flatten().max_by_key(|one| one.0.abs_diff(best))?;
        halfway(best, far).map(|place| (place, FIRST_TRIALS))
    }

    /// Reads those that may be the nearest at ever greater length, and drops the worse half each
    /// time. Equal readings have the same luck, so they rank well even where they are rough.
    fn race(mut self) -> Result<u64> {
        let mut field: Vec<u64> = self.readings.keys().copied().collect();
        let (mut trials, mut room) = (FIRST_TRIALS, 16);
        loop {
            field = sorted_by(field, |&a, &b| {
                self.distance(a).total_cmp(&self.distance(b)).then(a.cmp(&b))
            });
            let doubt = |place: u64| CLEAR * self.readings[&place].error;
            let (leader, reach) = (field[0], self.distance(field[0]) + doubt(field[0]));
            field.retain(|&place| self.distance(place) - doubt(place) <= reach);
            field.truncate(room);
            if field.len() <= 1 || trials >= self.most_trials {
                return Ok(leader);
            }
            (trials, room) = (trials * GROWTH, (room / 2).max(2));
            field.iter().try_for_each(|&place| self.take(place, trials))?;
        }
    }
}

fn halfway(a: u64, b: u64) -> Option<u64> {
    (a.abs_diff(b) > 1).then(|| a.midpoint(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where `curve` is nearest to a half, read with the noise of a share, and the trials spent.
    fn search(places: u64, seed: u64, curve: impl Fn(f64) -> f64) -> (u64, u64) {
        let (mut rng, mut spent) = (fastrand::Rng::with_seed(seed), 0);
        let read = |place: u64, trials: u64| {
            spent += trials;
            let error = 0.5 / (trials as f64).sqrt();
            let noise = (0..12).map(|_| rng.f64()).sum::<f64>() - 6.0;
            Ok(Sounding { offset: curve(place as f64) - 0.5 + noise * error, error, trials })
        };
        let found = Search::new(read, 100_000).nearest(places, 33).unwrap();
        (found, spent)
    }

    #[test]
    fn a_slope_is_followed_either_way_in_few_trials() {
        for seed in 0..50 {
            let (up, spent) = search(1_000_000, seed, |x| x / 700_000.0);
            let (down, _) = search(1_000_000, seed, |x| 1.0 - x / 700_000.0);
            assert!(up.abs_diff(350_000) < 5_000 && down.abs_diff(350_000) < 5_000, "{up} {down}");
            assert!(spent < 2_000_000, "{spent}");
        }
    }

    #[test]
    fn a_narrow_step_between_flat_stretches_is_found() {
        let stairs = |x: f64| match x as u64 {
            ..7_001 => 0.9,
            7_001..7_004 => 0.52,
            _ => 0.1,
        };
        assert!((0..50).all(|seed| (7_001..7_004).contains(&search(10_000, seed, stairs).0)));
    }

    #[test]
    fn the_edge_of_what_can_run_is_found() {
        let cliff = |x: f64| if x < 437.0 { f64::INFINITY } else { 0.4 - (x - 437.0) / 20.0 };
        assert!((0..50).all(|seed| search(1_000, seed, cliff).0 == 437));
    }

    #[test]
    fn a_target_out_of_reach_gives_the_peak() {
        let hill = |x: f64| 0.4 - (x - 613.0).abs() / 500.0;
        assert!((0..50).all(|seed| search(1_000, seed, hill).0.abs_diff(613) < 15));
    }
}
