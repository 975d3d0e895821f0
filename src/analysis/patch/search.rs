//! Looks for the least change of many numbers that meets many goals.
//!
//! It [descends](super::descent) from today's values, which is enough wherever the goals follow
//! the numbers smoothly. If that ends short, it looks all over the ranges for a better start, and
//! then wanders from the best that it has, to cross steps and ridges that no straight line sees.

use rand::Rng;

use super::goal::Goal;
use super::ground::{Effort, Ground, Sighting};
use crate::analysis::estimate::Estimate;
use crate::analysis::vary::Knob;
use crate::base::Result;
use crate::dice::{Purpose, Streams, below};

/// The work that any search may spend on wandering, in fights: some seconds' worth.
const LEAST_BUDGET: u64 = 4_000_000;

/// How many walks in a row may gain nothing.
const MOST_FAILURES: u32 = 4;

impl Ground<'_> {
    /// The best patch that it finds.
    pub(super) fn search(&mut self, seed: u64) -> Result<Sighting> {
        let home = self.look(self.knobs.iter().map(|knob| knob.home).collect(), Effort::Full)?;
        let is_clear = |(goal, it): (&Goal, &Estimate)| goal.holds(it.low) && goal.holds(it.high);
        if self.goals.iter().zip(&home.readings).all(is_clear) {
            return Ok(home);
        }
        let mut rng = Streams::new(seed, Purpose::Shuffle).rng(0);
        let mut best = self.descend(home)?;
        if !self.is_enough(&best) {
            let start = self.scatter(&best, &mut rng)?;
            if start.rank.gains_on(best.rank) {
                best = self.descend(start)?;
            }
        }
        let (budget, mut failures) = (LEAST_BUDGET.max(3 * self.spent), 0);
        while !self.is_enough(&best) && failures < MOST_FAILURES && self.spent < budget {
            let (before, start) = (best.rank, self.wander(&best, &mut rng, budget)?);
            best = best.or_better(self.descend(start)?);
            failures = if best.rank.gains_on(before) { 0 } else { failures + 1 };
        }
        self.trim(best)
    }

    /// Takes back each change that is not needed, and where readings are exact, any part of one.
    fn trim(&mut self, mut best: Sighting) -> Result<Sighting> {
        for (at, knob) in self.knobs.iter().enumerate() {
            let mut by = knob.home.abs_diff(best.places[at]);
            while by > 0 && best.places[at] != knob.home {
                let (place, before) = (best.places[at], best.rank);
                let nearer = best.with(at, knob.home.clamp(place.saturating_sub(by), place + by));
                let rough = self.look(best.places.clone(), Effort::Rough)?;
                if self.look(nearer.clone(), Effort::Rough)?.rank < rough.rank {
                    best = best.or_better(self.look(nearer, Effort::Full)?);
                }
                by = match best.is_exact {
                    false => 0,
                    true if best.rank < before => by,
                    true => by / 2,
                };
            }
        }
        Ok(best)
    }

    /// Whether it is far enough inside every range to be likely to pass on fresh trials.
    fn is_enough(&self, seen: &Sighting) -> bool {
        self.miss(&seen.readings, 0.6) == 0.0
    }

    /// The best of some points all over the ranges, and of those that are met in halving the way
    /// from it to a point on the other side of the goal that it misses most.
    fn scatter(&mut self, best: &Sighting, rng: &mut impl Rng) -> Result<Sighting> {
        const POINTS: u64 = 24;
        let mut seen = vec![best.clone()];
        for point in 0..POINTS {
            let place = |knob: &Knob| match point {
                0 | 1 => point * knob.last(),
                _ => below(rng.next_u64(), knob.last() + 1),
            };
            seen.push(self.look(self.knobs.iter().map(place).collect(), Effort::Rough)?);
        }
        let mut near = seen.iter().cloned().fold(best.clone(), Sighting::or_better);

        let goals = self.goals;
        let miss = |seen: &Sighting, at: usize| goals[at].miss(seen.readings[at], 0.0);
        let further =
            |a: &usize, b: &usize| miss(&near, *a).abs().total_cmp(&miss(&near, *b).abs());
        let (worst, mut start) = ((0..goals.len()).max_by(further).unwrap_or(0), near.clone());
        let beyond = seen.into_iter().filter(|far| miss(far, worst) * miss(&near, worst) < 0.0);
        if let Some(mut far) = beyond.reduce(Sighting::or_better) {
            loop {
                let halfway = near.places.iter().zip(&far.places).map(|(a, b)| a.midpoint(*b));
                let middle = self.look(halfway.collect(), Effort::Rough)?;
                let side = miss(&middle, worst) * miss(&near, worst);
                start = start.or_better(middle.clone());
                if side == 0.0 || middle.places == near.places || middle.places == far.places {
                    break;
                }
                *if side > 0.0 { &mut near } else { &mut far } = middle;
            }
        }
        self.look(start.places, Effort::Full)
    }

    /// The best other patch on a walk of small random steps, each of which is kept unless it is
    /// much worse than the last. What counts as much shrinks to nothing along the way.
    fn wander(&mut self, from: &Sighting, rng: &mut impl Rng, budget: u64) -> Result<Sighting> {
        /// The most by which the first step may be worse: about one goal's miss by 7 points.
        const SLACK: f64 = 1.5;
        /// How strongly the walk is drawn towards today's values.
        const PULL: f64 = 0.3;
        let cost = |seen: &Sighting| seen.rank.miss + PULL * seen.rank.size;
        let knobs = self.knobs.len() as u64;
        let steps = knobs * if from.is_exact { 150 } else { 10 };
        let (mut here, mut best) = (self.look(from.places.clone(), Effort::Rough)?, None);
        for left in (0..steps).rev() {
            let mut places = here.places.clone();
            for _ in 0..=below(rng.next_u64(), 2) {
                let at = below(rng.next_u64(), knobs) as usize;
                places[at] = step(&self.knobs[at], places[at], rng);
            }
            let there = self.look(places, Effort::Rough)?;
            let slack = SLACK * below(rng.next_u64(), left + 1) as f64 / steps as f64;
            if cost(&there) <= cost(&here) + slack && there.places != from.places {
                best = best.into_iter().chain([there.clone()]).reduce(Sighting::or_better);
                here = there;
            }
            if self.spent >= budget || here.rank.is_met() {
                break;
            }
        }
        self.look(best.unwrap_or(here).places, Effort::Full)
    }
}

/// A place near this one: most often a few in a hundred away, and now and then a third.
fn step(knob: &Knob, place: u64, rng: &mut impl Rng) -> u64 {
    let most = knob.stride(0.3 / knob.price / (1 << below(rng.next_u64(), 4)) as f64);
    let by = 1 + below(rng.next_u64(), most);
    match below(rng.next_u64(), 2) {
        0 => place.saturating_sub(by),
        _ => knob.last().min(place + by),
    }
}
