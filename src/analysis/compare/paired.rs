//! Two scenarios, trial by trial on the same luck. Only counts and integer sums are kept.

use super::Rows;
use crate::analysis::estimate::Estimate;
use crate::analysis::interval::Z95;
use crate::analysis::sim::run_trials;
use crate::analysis::stats::Sums;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::tickets::{Tickets, share_out};
use crate::play::modes::{Audience, Ending, Runner};
use crate::scenario::Scenario;

/// How many trials of the old scenario a thread holds while it runs those of the new.
const BLOCK: u64 = 2_048;

/// The trials that ended in one outcome.
#[derive(Clone, Copy, Default)]
pub(in crate::analysis) struct Shift {
    /// In both scenarios.
    pub kept: u64,
    /// In the old one alone.
    pub lost: u64,
    /// In the new one alone.
    pub gained: u64,
}

impl Shift {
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
pub(in crate::analysis) struct Drift {
    /// In the old scenario, and in the new.
    pub values: [Sums; 2],
    differences: Sums,
    /// The trials in which the two differ.
    differing: u64,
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

pub(super) struct Paired {
    /// By row.
    pub outcomes: Vec<Shift>,
    /// By row.
    pub metrics: Vec<Drift>,
}

impl Paired {
    pub fn sample(
        scenarios: [&Scenario; 2],
        rows: [&Rows; 2],
        seed: u64,
        trials: u64,
        control: &Control,
    ) -> Result<Self> {
        let blocks = trials.div_ceil(BLOCK);
        let footprint = scenarios.iter().map(|scenario| scenario.footprint()).sum();
        let workers = &mut vec![(); control.taking(footprint).workers(blocks)];
        let in_trials = control.counting(|done| done * BLOCK, trials);
        let parts = share_out(0..blocks, workers, &in_trials, |(), tickets| {
            let [old, new] = scenarios.map(|one| Runner::new(one, Audience::Nobody));
            let (mut runners, mut paired) =
                ([old?.under(control), new?.under(control)], Self::new(rows));
            for block in tickets.draw() {
                let trials = block * BLOCK..trials.min((block + 1) * BLOCK);
                if let Err(error) = paired.run(&mut runners, rows, seed, trials) {
                    tickets.fail(block, error);
                }
            }
            Ok(paired)
        })?;
        Ok(parts.iter().fold(Self::new(rows), Self::plus))
    }

    fn new([outcomes, metrics]: [&Rows; 2]) -> Self {
        Self {
            outcomes: vec![Shift::default(); outcomes.names.len()],
            metrics: vec![Default::default(); metrics.names.len()],
        }
    }

    fn run(
        &mut self,
        [old, new]: &mut [Runner; 2],
        rows: [&Rows; 2],
        seed: u64,
        trials: std::ops::Range<u64>,
    ) -> Result<()> {
        let quiet = Control::new();
        let tickets = || Tickets::new(trials.clone(), 1, &quiet);
        let slot = |trial: u64| (trial - trials.start) as usize;
        let mut earlier = vec![Ending::default(); slot(trials.end)];

        let first = tickets();
        run_trials(old, seed, &first, |trial, ending| earlier[slot(trial)].clone_from(ending));
        first.finish().map_err(|error| error.note("in the old scenario"))?;
        let second = tickets();
        run_trials(new, seed, &second, |trial, ending| {
            self.count(rows, [&earlier[slot(trial)], ending]);
        });
        second.finish().map_err(|error| error.note("in the new scenario"))
    }

    fn count(&mut self, [outcomes, metrics]: [&Rows; 2], endings: [&Ending; 2]) {
        let [old, new] = [0, 1].map(|side| outcomes.rows[side][endings[side].outcome]);
        if old == new {
            self.outcomes[old].kept += 1;
        } else {
            self.outcomes[old].lost += 1;
            self.outcomes[new].gained += 1;
        }
        for (drift, places) in self.metrics.iter_mut().zip(&metrics.places) {
            drift.add([0, 1].map(|side| places[side].map_or(0.0, |at| endings[side].metrics[at])));
        }
    }

    fn plus(mut self, other: &Self) -> Self {
        for (ours, theirs) in self.outcomes.iter_mut().zip(&other.outcomes) {
            ours.kept += theirs.kept;
            ours.lost += theirs.lost;
            ours.gained += theirs.gained;
        }
        self.metrics.iter_mut().zip(&other.metrics).for_each(|(ours, theirs)| ours.merge(theirs));
        self
    }

    /// Whether every trial ended alike in both, in its outcome and in every metric that they share.
    pub fn is_identical(&self, metrics: &Rows) -> bool {
        let mut shared = self.metrics.iter().enumerate().filter(|(row, _)| metrics.is_shared(*row));
        self.outcomes.iter().all(|shift| shift.lost == 0)
            && shared.all(|(_, drift)| drift.differing == 0)
    }
}
