//! The numbers of a sweep by name, for every view of it.

use foldhash::HashMap;

use crate::analysis::{Measure, Sweep, SweepPoint, wilson};
use crate::text::Name;

/// Those of one point. Each is a value, and the ends of its interval.
pub(super) struct Readings<'s> {
    point: &'s SweepPoint,
    shares: HashMap<&'s Name, [f64; 3]>,
    /// The share of an outcome that never happened here.
    unseen: [f64; 3],
}

impl<'s> Readings<'s> {
    pub fn of(result: &'s Sweep) -> Vec<Self> {
        let unseen = [0.0, 0.0, result.trials.map_or(0.0, |trials| wilson(0.0, trials).1)];
        let read = |point: &'s SweepPoint| {
            let shares = point.outcomes.iter().rev().map(|it| (&it.name, [it.p, it.low, it.high]));
            Self { point, shares: shares.collect(), unseen }
        };
        result.points.iter().map(read).collect()
    }

    pub fn get(&self, kind: Measure, name: &Name) -> Option<[f64; 3]> {
        match kind {
            Measure::Outcome => Some(self.shares.get(name).copied().unwrap_or(self.unseen)),
            Measure::Metric => self.point.metrics.get(name).map(|it| [it.mean, it.low, it.high]),
        }
    }

    pub fn value(&self, kind: Measure, name: &Name) -> f64 {
        self.get(kind, name).map_or(0.0, |[value, ..]| value)
    }
}

/// What a chart leads with: the first outcome, unless no outcome varies and a metric does.
pub(super) fn charted<'s>(
    points: &[Readings],
    outcomes: &[&'s Name],
    metrics: &[&'s Name],
) -> (Measure, &'s Name) {
    let varies = |kind, name: &Name| {
        let first = points[0].value(kind, name);
        points.iter().any(|point| (point.value(kind, name) - first).abs() > 1e-9)
    };
    let outcome = outcomes.iter().find(|name| varies(Measure::Outcome, name));
    match (outcome, metrics.iter().rfind(|name| varies(Measure::Metric, name))) {
        (None, Some(metric)) => (Measure::Metric, metric),
        (outcome, _) => (Measure::Outcome, outcome.unwrap_or(&outcomes[0])),
    }
}
