//! One number asked of a scenario: an outcome's share, or a metric's mean.

use schemars::JsonSchema;
use serde::Serialize;

use super::interval::{Z95, wilson};
use super::odds::Odds;
use super::stats::Sums;
use crate::base::{Control, Diagnostic, Name, Result, fold};
use crate::dice::{Purpose, Streams};
use crate::request::MaxStates;
use crate::scenario::{Caption, Scenario, Subject};

/// What kind of number is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Measure {
    /// The share of runs that end one way.
    Outcome,
    /// The mean of a metric.
    Metric,
}

/// A number and its 95% interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn exactly(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// The share of some trials, with Wilson's interval.
    pub fn share(successes: f64, trials: u64) -> Self {
        let (low, high) = wilson(successes, trials);
        Self { value: successes / trials as f64, low, high }
    }

    /// Without its interval, if nothing was left to chance.
    pub fn exact_if(self, is_exact: bool) -> Self {
        if is_exact { Self::exactly(self.value) } else { self }
    }

    /// Its standard error, as far as the interval tells.
    pub fn error(self) -> f64 {
        (self.high - self.low) / (2.0 * Z95)
    }

    /// Two ways of adding up the same odds differ in their last bits, and that is no change.
    pub fn exact_change(old: f64, new: f64) -> Self {
        Self::exactly(if (new - old).abs() <= 1e-13 * old.abs() { 0.0 } else { new - old })
    }
}

impl From<&Sums> for Estimate {
    fn from(sums: &Sums) -> Self {
        let (low, high) = sums.interval();
        Self { value: sums.mean(), low, high }
    }
}

impl Subject {
    /// The outcome of that name, or else the metric.
    pub(super) fn find(scenario: &Scenario, name: &str) -> Result<Self, Diagnostic> {
        let (outcomes, metrics) = (&scenario.outcomes, &scenario.metrics.names);
        let among = |names: &[Name]| names.iter().position(|one| fold(one.as_str()) == fold(name));
        among(outcomes).map(Self::Outcome).or(among(metrics).map(Self::Metric)).ok_or_else(|| {
            let known = outcomes.iter().chain(metrics).map(Name::as_str);
            Diagnostic::unknown("outcome or metric", name, known)
        })
    }

    pub(super) fn name(self, scenario: &Scenario) -> &Name {
        match self {
            Self::Outcome(at) => &scenario.outcomes[at],
            Self::Metric(at) => &scenario.metrics.names[at],
        }
    }

    pub(super) fn caption(self, scenario: &Scenario) -> Caption {
        let caption = scenario.metrics.captions.get(self.name(scenario));
        caption.filter(|_| self.measure() == Measure::Metric).cloned().unwrap_or_default()
    }

    pub(super) fn measure(self) -> Measure {
        match self {
            Self::Outcome(_) => Measure::Outcome,
            Self::Metric(_) => Measure::Metric,
        }
    }

    pub(super) fn solved(self, scenario: &Scenario, odds: &Odds) -> Estimate {
        Estimate::exactly(match self {
            Self::Outcome(_) => odds.probability(self.name(scenario).as_str()).unwrap_or_default(),
            Self::Metric(_) => odds.metrics.get(self.name(scenario)).map_or(f64::NAN, |it| it.mean),
        })
    }

    /// Refuses to go on with a mean that there is none of, since no run met the metric's `given`.
    pub(super) fn check_mean(self, scenario: &Scenario, mean: f64) -> Result<(), Diagnostic> {
        let Some(given) = mean.is_nan().then(|| self.caption(scenario).given).flatten() else {
            return Ok(());
        };
        let problem = format!("`{}` has no mean, since `{given}` never held", self.name(scenario));
        Err(Diagnostic::error(problem)
            .hint("loosen its `given`, or keep to values at which that can hold"))
    }
}

/// The seed on which the answer of a search is confirmed. It chose what looked best on its own trials,
/// so those flatter it.
pub(super) fn confirmation_seed(seed: u64) -> u64 {
    Streams::new(seed, Purpose::Trial).portable_seed(u64::MAX)
}

pub(super) fn check_tolerance(tolerance: f64, of: Measure) -> Result<(), Diagnostic> {
    let hint = match of {
        _ if !tolerance.is_finite() || tolerance < 0.0 => {
            "give a number from 0 up, such as 0.01 for one point in a hundred"
        }
        Measure::Outcome if tolerance > 1.0 => "a share lies between 0 and 1: write 5% as 0.05",
        _ => return Ok(()),
    };
    Err(Diagnostic::error(format!("a tolerance cannot be {tolerance}")).hint(hint))
}

/// How far an exact result near `value` may be off, through rounding and unresolved runs.
pub(super) fn rounding(value: f64) -> f64 {
    1e-9 * value.abs().max(1.0)
}

pub(super) fn solve(scenario: &Scenario, max_states: MaxStates, control: &Control) -> Result<Odds> {
    control.check()?;
    scenario.odds().max_states(max_states.0).control(control.clone()).run().map(settle)
}

/// Makes the only possible outcome certain, whatever the rounding of its branches left of 1.
pub(super) fn settle(mut odds: Odds) -> Odds {
    let mut possible = odds.outcomes.iter_mut().filter(|outcome| outcome.p > 0.0);
    if let (Some(only), None, 0.0) = (possible.next(), possible.next(), odds.unresolved) {
        only.p = 1.0;
    }
    odds
}
