//! The curve that a search reads: the scenario at each value of the range, sampled or solved.

use std::collections::BTreeMap;

use super::search::{Search, Sounding};
use super::{Probe, TuneJob};
use crate::analysis::endings::sum_up;
use crate::analysis::estimate::{Estimate, Measure, solve};
use crate::analysis::interval::Z95;
use crate::analysis::points::{FEW_STATES, STATE_BYTES, visit_all};
use crate::analysis::stats::Sums;
use crate::analysis::vary::{Loading, MOST_POINTS, Point, Values, at_point};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::text::Name;
use crate::scenario::{Caption, Loader, Scenario, Subject};

pub(super) struct Curve<'j> {
    job: &'j TuneJob<'j>,
    values: Values,
    /// What is known at each place that has been read, and its trials so far.
    known: BTreeMap<u64, (Estimate, Option<Sums>)>,
    /// The most states that any place took to solve.
    states: u64,
}

impl<'j> Curve<'j> {
    pub fn new(job: &'j TuneJob<'j>, values: Values) -> Self {
        Self { job, values, known: BTreeMap::new(), states: 0 }
    }

    pub fn point(&self, place: u64) -> Point {
        [(self.job.on.path.clone(), self.values.get(place))].into()
    }

    fn at<T>(&self, place: u64, work: impl FnOnce(&Scenario, Subject) -> Result<T>) -> Result<T> {
        at_point(self.job.on.loader, &self.point(place), |loader| {
            let scenario = loader.scenario()?;
            work(&scenario, Subject::find(&scenario, &self.job.on.name)?)
        })
    }

    fn ends(&self) -> [u64; 2] {
        [0, self.values.len() - 1]
    }

    /// The title, and the name and kind of what is aimed at. Both ends of the range must load.
    pub fn describe(&self) -> Result<(Name, Name, Measure, Caption)> {
        let [first, last] = self.ends().map(|place| {
            self.at(place, |scenario, subject| {
                let (title, name) = (scenario.title.clone(), subject.name(scenario).clone());
                Ok((title, name, subject.measure(), subject.caption(scenario)))
            })
        });
        let (first, _, path) = (first?, last?, &self.job.on.path);
        let points = self.ends().map(|place| self.point(place));
        let loading = Loading::new(&Loader::scenario);
        loading.check_hold(self.job.on.loader, (path.as_str(), &[path]), points)?;
        Ok(first)
    }

    /// The exact figure at a place, and the states that it took.
    fn solve(&self, place: u64, control: &Control) -> Result<(Estimate, u64)> {
        self.at(place, |scenario, subject| {
            let odds = solve(scenario, self.job.request.method.max_states, control)?;
            let found = subject.solved(scenario, &odds);
            subject.check_mean(scenario, found.value)?;
            Ok((found, odds.states))
        })
    }

    pub fn solved(&mut self, place: u64) -> Result<Estimate> {
        if let Some((estimate, _)) = self.known.get(&place) {
            return Ok(*estimate);
        }
        let (estimate, states) = self.solve(place, &self.job.control)?;
        self.states = self.states.max(states);
        self.known.insert(place, (estimate, None));
        Ok(estimate)
    }

    /// Adds to a place's trials until it has this many.
    fn sampled(&mut self, place: u64, trials: u64) -> Result<Estimate> {
        let mut sums = self.known.get(&place).and_then(|known| known.1).unwrap_or_default();
        if sums.runs() < trials {
            sums = self.sample(place, self.job.request.method.seed.get(), sums, trials)?;
            self.known.insert(place, (Estimate::from(&sums), Some(sums)));
        }
        Ok(Estimate::from(&sums))
    }

    /// The sums of so many trials at a place, of which those in `done` are the first.
    pub fn sample(&self, place: u64, seed: u64, done: Sums, trials: u64) -> Result<Sums> {
        self.at(place, |scenario, subject| {
            let luck = (seed, done.runs()..trials);
            let mut sums = sum_up(scenario, &[subject], luck, &self.job.control)?.0[0];
            sums.merge(&done);
            subject.check_mean(scenario, sums.mean())?;
            Ok(sums)
        })
    }

    /// Enough trials for an interval that reaches a third of the tolerance, within reason.
    pub fn trials_needed(&mut self, kind: Measure) -> Result<u64> {
        const GLANCE: u64 = 1_000;
        let spread = match kind {
            Measure::Outcome => (self.job.on.target * (1.0 - self.job.on.target)).sqrt(),
            Measure::Metric => {
                let middle = self.sampled(self.ends()[1] / 2, GLANCE)?;
                middle.error() * (GLANCE as f64).sqrt()
            }
        };
        let root = 3.0 * Z95 * spread / self.job.request.tolerance;
        Ok(((root * root) as u64).clamp(100_000, 1_000_000).next_multiple_of(100_000))
    }

    pub fn sample_for_nearest(&mut self, most_trials: u64) -> Result<u64> {
        const SCANNED: u64 = 33;
        let (places, target) = (self.values.len(), self.job.on.target);
        let read = |place, trials| Ok(reading(self.sampled(place, trials)?, target, trials));
        Search::new(read, most_trials).nearest(places, SCANNED)
    }

    /// Solves every value if that is affordable, and else as many as are before closing in.
    pub fn solve_for_nearest(&mut self) -> Result<u64> {
        /// In states. Loading a value counts as some.
        const BUDGET: u64 = 2_000_000;
        const LOADING: u64 = 1_000;
        self.ends().into_iter().try_for_each(|place| self.solved(place).map(drop))?;
        let (places, target) = (self.values.len(), self.job.on.target);
        let affordable = (BUDGET / (self.states + LOADING)).clamp(9, MOST_POINTS);
        let scanned = if places <= affordable { places } else { affordable.min(65) };
        if scanned == places && places > 2 {
            let solve = |place, control: &Control| Ok((self.solve(place, control)?.0, None));
            let control = self.job.control.taking(self.states * STATE_BYTES);
            let inner = visit_all(1..places - 1, self.states <= FEW_STATES, &control, solve)?;
            self.known.extend((1..).zip(inner));
        }
        let read = |place, trials| Ok(reading(self.solved(place)?, target, trials));
        Search::new(read, 1).nearest(places, scanned)
    }

    pub fn probes(&self) -> Vec<Probe> {
        let probe = |(&place, (estimate, sums)): (&u64, &(Estimate, Option<Sums>))| Probe {
            value: self.values.get(place),
            p: estimate.value,
            low: estimate.low,
            high: estimate.high,
            trials: sums.as_ref().map(Sums::count),
        };
        self.known.iter().map(probe).collect()
    }
}

fn reading(estimate: Estimate, target: f64, trials: u64) -> Sounding {
    Sounding { offset: estimate.value - target, error: estimate.error(), trials }
}
