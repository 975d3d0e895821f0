//! What is found at one point of a sweep, in a form that one machine can send to another.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{PointMetric, PointOutcome};
use crate::analysis::{MetricSummary, Odds, OutcomeSummary, Percentiles, Simulation};
use crate::base::Name;
use crate::base::parts::{self, Mergeable};

/// A [`SweepPoint`](super::SweepPoint) without its values, and whether it meets the conditions.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Visit {
    pub outcomes: Vec<PointOutcome>,
    pub metrics: IndexMap<Name, PointMetric>,
    pub incomplete: IndexMap<Name, Name>,
    #[serde(with = "parts::bits")]
    pub sort: Vec<f64>,
    /// The bits of its number.
    pub group: Option<u64>,
    pub unlisted: Vec<Name>,
    pub is_met: bool,
}

impl Mergeable for Vec<Visit> {
    fn merge_next(&mut self, next: Self) {
        self.extend(next);
    }
}

impl From<Simulation> for Visit {
    fn from(Simulation { outcomes, metrics, distributions, unlisted, .. }: Simulation) -> Self {
        let outcomes = outcomes.into_iter().map(|outcome| {
            let OutcomeSummary { name, p, low, high, count, example } = outcome;
            PointOutcome { name, p, low, high, count: Some(count), example }
        });
        let metrics = metrics.into_iter().map(|(name, summary)| {
            let MetricSummary { mean, low, high, min, max } = summary;
            let percentiles = distributions.get(&name).map(Percentiles::of);
            (name, PointMetric { mean, low, high, min: Some(min), max: Some(max), percentiles })
        });
        Self {
            outcomes: outcomes.collect(),
            metrics: metrics.collect(),
            unlisted,
            ..Self::default()
        }
    }
}

impl From<Odds> for Visit {
    fn from(Odds { outcomes, metrics, distributions, unlisted, .. }: Odds) -> Self {
        let outcomes = outcomes.into_iter().map(|outcome| {
            let (name, p) = (outcome.name, outcome.p);
            PointOutcome { name, p, low: p, high: p, count: None, example: None }
        });
        let metrics = metrics.into_iter().map(|(name, one)| {
            let (mean, percentiles) = (one.mean, distributions.get(&name).map(Percentiles::of));
            (name, PointMetric { mean, low: mean, high: mean, min: None, max: None, percentiles })
        });
        Self {
            outcomes: outcomes.collect(),
            metrics: metrics.collect(),
            unlisted,
            ..Self::default()
        }
    }
}
