//! `--distribution`: every value that a metric takes, and not only its mean.

use std::borrow::Cow;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::named::named;
use crate::base::{Diagnostic, Name, Result};
use crate::dice::Distribution;
use crate::scenario::{Scenario, reads_of};

/// The percentiles that go with a distribution.
pub(crate) const PERCENTILES: [u8; 9] = [1, 5, 10, 25, 50, 75, 90, 95, 99];

/// The least values that 1, 5, 10, 25, 50, 75, 90, 95 and 99 per cent of runs are at or below.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "BTreeMap<u8, f64>", into = "BTreeMap<u8, f64>")]
#[schemars(inline, with = "BTreeMap<u8, f64>")]
pub struct Percentiles([f64; PERCENTILES.len()]);

impl Percentiles {
    pub(super) fn of(distribution: &Distribution) -> Self {
        Self(PERCENTILES.map(|percent| distribution.percentile(percent.into())))
    }

    /// That for so many per cent, if it is one of the nine.
    pub fn get(&self, percent: u8) -> Option<f64> {
        PERCENTILES.iter().position(|known| *known == percent).map(|at| self.0[at])
    }
}

impl From<Percentiles> for BTreeMap<u8, f64> {
    fn from(percentiles: Percentiles) -> Self {
        PERCENTILES.into_iter().zip(percentiles.0).collect()
    }
}

impl From<BTreeMap<u8, f64>> for Percentiles {
    fn from(values: BTreeMap<u8, f64>) -> Self {
        Self(PERCENTILES.map(|percent| values.get(&percent).copied().unwrap_or_default()))
    }
}

/// The distributions that were asked for, by the metric's name.
pub(crate) type Distributions = IndexMap<Name, Distribution>;

impl Scenario {
    /// The places of the metrics with these names, each once and in the scenario's order.
    pub(super) fn metrics_named(&self, names: &[String]) -> Result<Vec<usize>> {
        let place = |name: &String| named("metric", name, self.metrics.names.iter().zip(0..));
        let mut places = names.iter().map(place).collect::<Result<Vec<_>>>()?;
        places.sort_unstable();
        places.dedup();
        Ok(places)
    }

    /// The same game, in which exact odds tell apart the runs that differ in these metrics. For a
    /// mean, they need not: the counts of rounds, turns and kills are left out of the states.
    pub(super) fn telling_apart(&self, metrics: &[usize]) -> Cow<'_, Self> {
        let mut scenario = Cow::Borrowed(self);
        for &metric in metrics.iter().filter(|&&metric| metric < self.metrics.builtin) {
            let reads = &mut scenario.to_mut().ruleset.reads;
            *reads = reads.or(reads_of(self.metrics.names[metric].as_str()));
        }
        scenario
    }
}

/// How many runs ended with each value of one metric.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Histogram {
    /// Its place among the metrics.
    pub metric: usize,
    /// By the bits of the value.
    runs: BTreeMap<u64, u64>,
}

impl Histogram {
    const MOST_VALUES: usize = 1_000_000;

    pub fn new(metric: usize) -> Self {
        Self { metric, runs: BTreeMap::new() }
    }

    pub fn add(&mut self, value: f64, runs: u64) {
        if value.is_nan() {
            return;
        }
        let count = self.runs.entry(value.to_bits()).or_default();
        *count = count.saturating_add(runs);
    }

    pub fn merge(&mut self, other: &Self) {
        other.runs.iter().for_each(|(&bits, &runs)| self.add(f64::from_bits(bits), runs));
    }

    /// Whether it could be that of so many runs.
    pub fn adds_up_to(&self, runs: u64) -> bool {
        self.runs.keys().all(|&bits| f64::from_bits(bits).is_finite())
            && self.runs.values().copied().map(u128::from).sum::<u128>() == runs.into()
    }

    /// Refuses to go on once it has too many values. `name` is the metric's.
    pub fn check(&self, name: &Name) -> Result<()> {
        if self.runs.len() <= Self::MOST_VALUES {
            return Ok(());
        }
        let problem = format!("`{name}` takes more than the limit of 1,000,000 different values");
        let hint = "round it in its formula, as in `round(x / 10) * 10`, or take fewer trials";
        Err(Diagnostic::error(problem).hint(hint).into())
    }

    pub fn distribution(&self, trials: u64) -> Distribution {
        let share = |(&bits, &runs)| (f64::from_bits(bits), runs as f64 / trials as f64);
        Distribution::new(self.runs.iter().map(share))
    }
}
