//! The value that brings an outcome or a metric to a target.

mod curve;
mod search;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use self::curve::Curve;
use super::estimate::{Estimate, Measure, check_tolerance, confirmation_seed, rounding};

use super::vary::{Setting, Values};

use crate::base::{Diagnostic, Name, Result};

use crate::request::{Job, TuneRequest, check_trials};
use crate::scenario::{Caption, Loader};

/// The result of [`Loader::tune`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Tuning {
    /// The scenario's title.
    pub title: Name,
    /// The outcome or metric that was aimed at.
    pub name: Name,
    /// Which of the two it is.
    pub kind: Measure,
    /// How to show it, if it is a metric.
    #[serde(flatten)]
    pub caption: Caption,
    /// The share or mean that was wanted.
    pub target: f64,
    /// How near counts as reached.
    pub tolerance: f64,
    /// The varied path, and the value that came nearest.
    pub values: IndexMap<Name, Setting>,
    /// The share or mean at that value, on trials that the search never saw.
    pub p: f64,
    /// The low end of its 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// Whether `p` is within the tolerance of the target.
    pub reached: bool,
    /// Whether values were solved, and not sampled.
    pub exact: bool,
    /// The seed of the search, if it sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The seed with which [`Scenario::sim`](crate::Scenario::sim) gives `p`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmation_seed: Option<u64>,
    /// How many trials confirmed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<u64>,
    /// Every value that the search tried, in the order of the range.
    pub probes: Vec<Probe>,
    /// The values that it passed over, since the scenario cannot run with them, and why not.
    #[serde(skip)]
    pub skipped: Vec<(Setting, String)>,
}

/// One value that a search tried.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Probe {
    /// The value.
    pub value: Setting,
    /// The share or mean there.
    pub p: f64,
    /// The low end of its 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// The trials that were spent on it, if it was sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<u64>,
}

impl Tuning {
    /// The varied path.
    pub fn path(&self) -> &Name {
        self.values.keys().next().expect("a tuning has one path")
    }

    /// The value that came nearest.
    pub fn value(&self) -> &Setting {
        &self.values[0]
    }

    /// The neighbouring values, at or beside the answer, that lie on either side of the target.
    /// Without any, the target is beyond all that the range can do.
    #[cfg(feature = "report")]
    pub(crate) fn crossing(&self) -> Option<[&Probe; 2]> {
        let answer = self.probes.iter().position(|probe| probe.value == *self.value())?;
        let pairs = self.probes.iter().zip(&self.probes[1..]).enumerate();
        let crossings = pairs.filter(|(_, (a, b))| (a.p < self.target) != (b.p < self.target));
        crossings.min_by_key(|(at, _)| at.abs_diff(answer)).map(|(_, pair)| pair.into())
    }
}

/// A search that is being set up, from [`Loader::tune`].
pub type TuneJob<'l> = Job<Dial<'l>, TuneRequest>;

/// One number, and what it is to bring about.
#[derive(Clone, Debug)]
pub struct Dial<'l> {
    loader: &'l Loader,
    path: Name,
    range: String,
    name: String,
    target: f64,
}

impl Loader {
    /// Searches `range`, which is `FROM..TO[:STEP]`, for the value of `path` that brings the outcome
    /// or metric called `name` nearest to `target`.
    ///
    /// ```
    /// use tiltyard::{Loader, Rules};
    ///
    /// let loader = Loader::new(&Rules::standard()).open("heroes-v-ogres")?;
    /// let job = loader.tune("class.ogre.melee", "200..400", "heroes", 0.5);
    /// let tuning = job.tolerance(0.03).trials(10_000).run()?;
    /// assert!(tuning.reached);
    /// let even = loader.set("class.ogre.melee", tuning.value().as_str())?.scenario()?;
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn tune(&self, path: &str, range: &str, name: &str, target: f64) -> TuneJob<'_> {
        let (path, range, name) = (path.trim().into(), range.into(), name.into());
        Job::on(Dial { loader: self, path, range, name, target })
    }
}

impl TuneJob<'_> {
    /// Searches. A target that is out of reach is no error: the result has the nearest value.
    /// Nor is a value with which the scenario cannot run, unless all are such.
    pub fn run(self) -> Result<Tuning> {
        self.request.trials().map(check_trials).transpose()?;
        let values = Values::parse_finely(self.on.loader, self.on.path.as_str(), &self.on.range)?;
        if values.len() == u64::MAX {
            let problem = Diagnostic::error("this range has more than the limit of 2⁶⁴ values");
            return Err(problem.hint("take larger steps, as in FROM..TO:STEP").into());
        }
        let mut curve = Curve::new(&self, values);
        let (title, name, kind, caption) = curve.describe()?;
        self.check_target(kind)?;
        check_tolerance(self.request.tolerance, kind)?;

        let (place, found, confirmation) = if self.request.method.exact {
            let place = curve.solve_for_nearest()?;
            (place, curve.solved(place)?, None)
        } else {
            let trials = self.request.trials().map_or_else(|| curve.trials_needed(kind), Ok)?;
            let place = curve.sample_for_nearest(trials)?;
            let seed = confirmation_seed(self.request.method.seed.get());
            (
                place,
                Estimate::from(&curve.sample(place, seed, Default::default(), trials)?),
                Some((seed, trials)),
            )
        };
        Ok(Tuning {
            title,
            name,
            kind,
            caption,
            target: self.on.target,
            tolerance: self.request.tolerance,
            values: curve.point(place),
            p: found.value,
            low: found.low,
            high: found.high,
            reached: (found.value - self.on.target).abs()
                <= self.request.tolerance + rounding(self.on.target),
            exact: self.request.method.exact,
            seed: self.request.method.used_seed(),
            confirmation_seed: confirmation.map(|(seed, _)| seed),
            trials: confirmation.map(|(_, trials)| trials),
            probes: curve.probes(),
            skipped: curve.skipped(),
        })
    }

    fn check_target(&self, kind: Measure) -> Result<(), Diagnostic> {
        let hint = match kind {
            Measure::Outcome if !(0.0..=1.0).contains(&self.on.target) => {
                "a share lies between 0 and 1: write 60% as 0.6"
            }
            _ if !self.on.target.is_finite() => "give a number",
            _ => return Ok(()),
        };
        Err(Diagnostic::error(format!("`{}` cannot be {}", self.on.name, self.on.target))
            .hint(hint))
    }
}
