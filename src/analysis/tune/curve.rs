//! The curve that a search reads: the scenario at each value of the range, sampled or solved.

use std::collections::BTreeMap;

use super::search::{FIRST_TRIALS, Search, Sounding, spread};
use super::{Probe, TuneJob};
use crate::analysis::endings::sum_up;
use crate::analysis::estimate::{Estimate, Measure, solve};
use crate::analysis::interval::Z95;
use crate::analysis::points::{FEW_STATES, STATE_BYTES, visit_all};
use crate::analysis::stats::Sums;
use crate::analysis::vary::{Loading, MOST_POINTS, Point, Setting, Values, Variants};
use crate::base::{Control, Error, Name, Result};
use crate::scenario::{Caption, Loader, Scenario, Subject};

/// How many evenly spread values a search that samples begins with.
const SCANNED: u64 = 33;

pub(super) struct Curve<'j> {
    job: &'j TuneJob<'j>,
    variants: Variants,
    values: Values,
    /// What is known at each place that has been read, and its trials so far.
    known: BTreeMap<u64, (Estimate, Option<Sums>)>,
    /// The places at which the scenario cannot run, and why not.
    gaps: BTreeMap<u64, Error>,
    /// The most states that any place took to solve.
    states: u64,
}

impl<'j> Curve<'j> {
    pub fn new(job: &'j TuneJob<'j>, values: Values) -> Self {
        let variants = Variants::new(job.on.loader.clone());
        Self { job, variants, values, known: BTreeMap::new(), gaps: BTreeMap::new(), states: 0 }
    }

    pub fn point(&self, place: u64) -> Point {
        [(self.job.on.path.clone(), self.values.get(place))].into()
    }

    fn at<T>(&self, place: u64, work: impl FnOnce(&Scenario, Subject) -> Result<T>) -> Result<T> {
        self.variants.at(&self.point(place), |scenario| {
            work(&scenario, Subject::find(&scenario, &self.job.on.name)?)
        })
    }

    fn ends(&self) -> [u64; 2] {
        [0, self.values.len() - 1]
    }

    /// The title, and the name and kind of what is aimed at. Some value must load.
    pub fn describe(&self) -> Result<(Name, Name, Measure, Caption)> {
        let describe = |place| {
            self.at(place, |scenario, subject| {
                let (title, name) = (scenario.title.clone(), subject.name(scenario).clone());
                Ok((title, name, subject.measure(), subject.caption(scenario)))
            })
        };
        let loads = |place: &u64| describe(*place).is_ok();
        let scan: Vec<_> = spread(self.values.len(), SCANNED).collect();
        let ends = [scan.iter().copied().find(loads), scan.iter().copied().rfind(loads)];
        let (first, path) = (describe(ends[0].unwrap_or(0))?, &self.job.on.path);
        let points = ends.into_iter().flatten().map(|place| self.point(place));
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

    /// The reading at a place, which is a gap if the scenario does not load there or has a fault.
    fn read(&mut self, place: u64, trials: u64) -> Result<Sounding> {
        if self.gaps.contains_key(&place) {
            return Ok(Sounding::GAP);
        }
        let is_exact = self.job.request.method.exact;
        let error = match if is_exact { self.solved(place) } else { self.sampled(place, trials) } {
            Ok(estimate) => {
                let offset = estimate.value - self.job.on.target;
                return Ok(Sounding { offset, error: estimate.error(), trials });
            }
            Err(error) => error,
        };
        if self.is_fatal(place) {
            return Err(error);
        }
        self.known.remove(&place);
        self.gaps.insert(place, error);
        Ok(Sounding::GAP)
    }

    /// Whether a failure at a place ends the search. A value that runs, but is too large to solve,
    /// may be the very one that is sought.
    fn is_fatal(&self, place: u64) -> bool {
        let runs = || self.sample(place, 0, Sums::default(), FIRST_TRIALS).is_ok();
        self.job.request.method.exact && runs() || self.job.control.is_stopped()
    }

    /// The place that a search has found, or else today's if that gives the very same, so that a
    /// number is never changed for nothing. It fails if no value could run.
    fn settle(&mut self, found: u64, trials: u64) -> Result<u64> {
        if let Some(error) = self.gaps.remove(&found) {
            return Err(error);
        }
        let today = self.values.today(self.job.on.loader, self.job.on.path.as_str());
        let Some(today) = today.filter(|&today| today != found) else { return Ok(found) };
        let (method, control) = (&self.job.request.method, &self.job.control);
        let figure = |place, trials| match method.exact {
            true => self.solve(place, control).map(|solved| solved.0.value),
            false => {
                self.sample(place, method.seed.get(), Sums::default(), trials).map(|it| it.mean())
            }
        };
        let is_alike = |trials| match (figure(today, trials), figure(found, trials)) {
            (Ok(old), Ok(new)) => Estimate::exact_change(old, new).value == 0.0,
            _ => false,
        };
        if is_alike(trials.min(FIRST_TRIALS)) && (trials <= FIRST_TRIALS || is_alike(trials)) {
            self.read(today, trials)?;
            return Ok(today);
        }
        Ok(found)
    }

    /// The values that could not run, in the order of the range, each with the reason.
    pub fn skipped(&self) -> Vec<(Setting, String)> {
        let reason = |error: &Error| error.diagnostics().first().map(|it| it.message().to_owned());
        let skip = |(&place, error)| (self.values.get(place), reason(error).unwrap_or_default());
        self.gaps.iter().map(skip).collect()
    }

    /// Enough trials for an interval that reaches a third of the tolerance, within reason.
    pub fn trials_needed(&mut self, kind: Measure) -> Result<u64> {
        const GLANCE: u64 = 1_000;
        let spread = match kind {
            Measure::Outcome => (self.job.on.target * (1.0 - self.job.on.target)).sqrt(),
            Measure::Metric => {
                self.read(self.ends()[1] / 2, GLANCE)?.error * (GLANCE as f64).sqrt()
            }
        };
        let root = 3.0 * Z95 * spread / self.job.request.tolerance;
        Ok(((root * root) as u64).clamp(100_000, 1_000_000).next_multiple_of(100_000))
    }

    pub fn sample_for_nearest(&mut self, most_trials: u64) -> Result<u64> {
        let places = self.values.len();
        let read = |place, trials| self.read(place, trials);
        let found = Search::new(read, most_trials).nearest(places, SCANNED)?;
        self.settle(found, most_trials)
    }

    /// Solves every value if that is affordable, and else as many as are before closing in.
    pub fn solve_for_nearest(&mut self) -> Result<u64> {
        /// In states. Loading a value counts as some.
        const BUDGET: u64 = 2_000_000;
        const LOADING: u64 = 1_000;
        self.ends().into_iter().try_for_each(|place| self.read(place, 1).map(drop))?;
        let places = self.values.len();
        let affordable = (BUDGET / (self.states + LOADING)).clamp(9, MOST_POINTS);
        let scanned = if places <= affordable { places } else { affordable.min(65) };
        if scanned == places && places > 2 {
            // The search comes back to those that fail, and finds out why.
            let solve = |place, control: &Control| match self.solve(place, control) {
                Err(error) if self.is_fatal(place) => Err(error),
                solved => Ok(solved.ok().map(|solved| (place, (solved.0, None)))),
            };
            let control = self.job.control.taking(self.states * STATE_BYTES);
            let inner = visit_all(1..places - 1, self.states <= FEW_STATES, &control, solve)?;
            self.known.extend(inner.into_iter().flatten());
        }
        let read = |place, trials| self.read(place, trials);
        let found = Search::new(read, 1).nearest(places, scanned)?;
        self.settle(found, 1)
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
