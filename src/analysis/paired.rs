//! Two scenarios, trial by trial on the same luck. Only counts and integer sums are kept.

use std::ops::Range;

use super::endings::record_endings;
use super::estimate::Estimate;
use super::interval::Z95;
use super::stats::Sums;
use crate::base::{Control, Result, sorted_by_key};
use crate::play::modes::Ending;
use crate::scenario::Scenario;

/// How some trials of one scenario ended, to set those of others beside.
pub(super) struct Baseline {
    seed: u64,
    trials: Range<u64>,
    pub endings: Vec<Ending>,
}

impl Baseline {
    /// So many trials, in blocks that are small enough to hold.
    pub fn blocks(scenario: &Scenario, trials: u64) -> impl Iterator<Item = Range<u64>> + use<> {
        /// The most numbers that are held.
        const ROOM: u64 = 1 << 20;
        let length = (ROOM / (scenario.metrics.names.len() as u64 + 6)).max(2_048);
        (0..trials.div_ceil(length))
            .map(move |block| block * length..trials.min((block + 1) * length))
    }

    pub fn run(
        scenario: &Scenario,
        seed: u64,
        trials: Range<u64>,
        control: &Control,
    ) -> Result<Self> {
        let keep = |kept: &mut Vec<_>, trial, ending: &Ending| kept.push((trial, ending.clone()));
        let parts =
            record_endings(scenario, (seed, trials.clone()), control, Vec::new(), keep)?.parts;
        let in_order = sorted_by_key(parts.into_iter().flatten(), |(trial, _)| *trial);
        Ok(Self { seed, trials, endings: in_order.into_iter().map(|(_, ending)| ending).collect() })
    }

    /// Runs the same trials of a `new` scenario. Each thread has `count` note the old ending and the new
    /// on its own copy of `blank`.
    pub fn beside<T: Clone + Send + Sync>(
        &self,
        new: &Scenario,
        control: &Control,
        blank: T,
        count: impl Fn(&mut T, [&Ending; 2]) + Sync,
    ) -> Result<Vec<T>> {
        let record = |part: &mut T, trial: u64, ending: &Ending| {
            count(part, [&self.endings[(trial - self.trials.start) as usize], ending]);
        };
        Ok(record_endings(new, (self.seed, self.trials.clone()), control, blank, record)?.parts)
    }
}

/// The trials that ended in one outcome.
#[derive(Clone, Copy, Default)]
pub(super) struct Shift {
    /// In both scenarios.
    pub kept: u64,
    /// In the old one alone.
    pub lost: u64,
    /// In the new one alone.
    pub gained: u64,
}

impl Shift {
    pub fn merge(&mut self, other: &Self) {
        self.kept += other.kept;
        self.lost += other.lost;
        self.gained += other.gained;
    }

    /// Bonett and Price's 95% interval for the change in a share, which holds even when few trials
    /// differ. It is stretched, if need be, to take in the change that was seen.
    pub fn interval(self, trials: u64) -> (f64, f64) {
        let n = trials as f64 + 2.0;
        let [lost, gained] = [self.lost, self.gained].map(|count| (count as f64 + 1.0) / n);
        let middle = gained - lost;
        let reach = Z95 * ((gained + lost - middle * middle) / n).sqrt();
        let seen = (self.gained as f64 - self.lost as f64) / trials as f64;
        ((middle - reach).clamp(-1.0, seen), (middle + reach).clamp(seen, 1.0))
    }
}

/// The values of one metric.
#[derive(Clone, Default)]
pub(super) struct Drift {
    /// In the old scenario, and in the new.
    pub values: [Sums; 2],
    differences: Sums,
    /// The trials in which the two differ.
    pub differing: u64,
}

impl Drift {
    pub fn add(&mut self, [old, new]: [f64; 2]) {
        self.values[0].add(old);
        self.values[1].add(new);
        self.differences.add(new - old);
        self.differing += u64::from(Self::differ(old, new));
    }

    /// Two runs without a value are alike.
    pub fn differ(old: f64, new: f64) -> bool {
        old != new && !(old.is_nan() && new.is_nan())
    }

    /// Whether the same trials have a value in both. A metric's `given` can hold in just one.
    fn is_paired(&self) -> bool {
        self.values.iter().all(|sums| sums.count() == self.differences.count())
    }

    pub fn change(&self) -> f64 {
        if self.is_paired() {
            self.differences.mean()
        } else {
            self.values[1].mean() - self.values[0].mean()
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.values.iter_mut().zip(&other.values).for_each(|(ours, theirs)| ours.merge(theirs));
        self.differences.merge(&other.differences);
        self.differing += other.differing;
    }

    /// The 95% interval of the change in the mean, given the metric's `bounds` in each scenario.
    ///
    /// It allows for unseen pairs that differ by all that the bounds span. Without bounds it takes
    /// the values that were seen, if too few pairs differed to show how far they can.
    pub fn interval(&self, bounds: [Option<[f64; 2]>; 2]) -> (f64, f64) {
        const FEW: u64 = 10;
        if !self.is_paired() {
            // As for two samples that have nothing to do with each other, which errs wide.
            let [old, new] = self.values.each_ref().map(Estimate::from);
            let below = libm::hypot(new.value - new.low, old.high - old.value);
            let above = libm::hypot(new.high - new.value, old.value - old.low);
            return (self.change() - below, self.change() + above);
        }
        let sample = self.differences.sample();
        let is_telling = sample.error > 0.0 && self.differing >= FEW.min(sample.trials);
        let [old, new] = match bounds {
            [Some(old), Some(new)] => [old, new],
            _ if is_telling => return sample.interval(),
            _ => self.values.map(|sums| sums.range().into()),
        };
        let span = old[1].max(new[1]) - old[0].min(new[0]);
        sample.allowing_for([-span, span], sample.interval())
    }
}
