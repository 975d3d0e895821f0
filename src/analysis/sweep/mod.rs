//! A scenario at every combination of some values.

mod selection;
mod visit;

use std::ops::Range;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::selection::Columns;
pub use self::selection::Selection;
use self::selection::Selector;
use self::visit::Visit;
use super::estimate::settle;
use super::named::{named, probability};

use super::points::{FEW_STATES, STATE_BYTES, visit_all};

use super::spread::Percentiles;
use super::vary::{Grid, Loading, Setting};
use crate::base::{Control, Name, Result, fold};

use crate::request::{Job, SweepRequest, check_trials};
use crate::scenario::{Caption, Captions, Loader, Scenario};

/// The result of [`Loader::sweep`]. Intervals are 95% ones, and have no width if it is exact.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Sweep {
    /// The scenario's title.
    pub title: Name,
    /// Whether each point was solved, and not sampled.
    pub exact: bool,
    /// The seed of every point, if they were sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// How many runs each point had, if they were sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<u64>,
    /// How the points were chosen, unless they are all here as they were visited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Selection>,
    /// How to show each metric that has a label, is a headline or is a condition.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub captions: IndexMap<Name, Caption>,
    /// Every combination, with the last path changing fastest, or else those that were chosen.
    pub points: Vec<SweepPoint>,
    /// All that is listed at any point that was visited.
    #[serde(skip)]
    pub(crate) columns: Columns,
}

/// One combination of values, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SweepPoint {
    /// Each varied path's value.
    pub values: IndexMap<Name, Setting>,
    /// Each team, and each other outcome that happened here.
    pub outcomes: Vec<PointOutcome>,
    /// The mode's metrics and the file's.
    pub metrics: IndexMap<Name, PointMetric>,
    /// What each class here lacks, if it is `incomplete`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub incomplete: IndexMap<Name, Name>,
    /// What each of [`SweepJob::sort`]'s formulas comes to here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sort: Vec<f64>,
    /// What [`SweepJob::per`]'s formula comes to here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<f64>,
    /// The outcomes that the mode has, and that never happened here.
    #[serde(skip)]
    unlisted: Vec<Name>,
}

/// How often runs ended one way at one point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PointOutcome {
    /// The outcome.
    pub name: Name,
    /// Its share of the runs.
    pub p: f64,
    /// The low end of its interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// How many runs ended so, if they were sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    /// The first trial that did.
    pub example: Option<u64>,
}

/// A metric at one point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PointMetric {
    /// Its mean.
    pub mean: f64,
    /// The low end of the mean's interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// The least in any run, if they were sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    /// The most in any run, if they were sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    /// Its percentiles, if its distribution was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub percentiles: Option<Percentiles>,
}

impl SweepPoint {
    /// An outcome that is listed here, by its name in any letter case.
    pub fn outcome(&self, name: &str) -> Option<&PointOutcome> {
        self.outcomes.iter().find(|one| fold(one.name.as_str()) == fold(name))
    }

    /// The share of runs that ended in `outcome`, in any letter case. A name that is no outcome is
    /// an error.
    pub fn probability(&self, outcome: &str) -> Result<f64> {
        probability(outcome, self.outcomes.iter().map(|one| (&one.name, one.p)), &self.unlisted)
    }

    /// A metric, by its name in any letter case.
    pub fn metric(&self, name: &str) -> Result<&PointMetric> {
        named("metric", name, self.metrics.iter())
    }
}

/// A sweep that is being set up, from [`Loader::sweep`].
pub type SweepJob<'l> = Job<&'l Loader, SweepRequest>;

impl Loader {
    /// Samples or solves the scenario at every combination of some values. Each point is what
    /// [`Scenario::sim`](crate::Scenario::sim) gives there with the same seed, so all points have the same luck.
    ///
    /// ```
    /// use tiltyard::{Loader, Rules};
    ///
    /// let loader = Loader::new(&Rules::standard()).open("heroes-v-ogres")?;
    /// let sweep = loader.sweep().vary("class.ogre.health", "500..1500:500").trials(1_000).run()?;
    /// assert!(sweep.points[0].probability("heroes")? > sweep.points[2].probability("heroes")?);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn sweep(&self) -> SweepJob<'_> {
        Job::on(self)
    }
}

impl SweepJob<'_> {
    /// Visits every point. A fault is an error that names the first point with one.
    pub fn run(self) -> Result<Sweep> {
        const MANY_POINTS: u64 = 32;
        let grid = Grid::parse(self.on, &self.request.varied)?;
        let (method, trials) = (self.request.method, check_trials(self.request.trials())?);
        let (selector, captions) = self.rehearse(&grid)?;
        grid.check_hold(&Loading::new(&Loader::scenario))?;
        let scenario = grid.at(&grid.point(0), Loader::scenario)?;

        let visit =
            |points, control: &_| self.visit_each(&grid, points, &selector, &scenario, control);
        // Where a job is in parts, they share few points by dividing the trials of each.
        let visits = if method.exact || grid.len() >= MANY_POINTS {
            self.control.divide(0..grid.len(), visit)?
        } else {
            visit(0..grid.len(), &self.control)?
        };

        let (mut columns, mut met) = (Columns::default(), Vec::new());
        columns.metrics.extend(scenario.metrics.names.iter().cloned());
        for (index, visit) in (0..).zip(visits) {
            let Visit { outcomes, metrics, incomplete, sort, group, unlisted, is_met } = visit;
            let (values, group) = (grid.point(index), group.map(f64::from_bits));
            let point = SweepPoint { values, outcomes, metrics, incomplete, sort, group, unlisted };
            columns.paths.extend(point.values.keys().cloned());
            columns.outcomes.extend(point.outcomes.iter().map(|outcome| outcome.name.clone()));
            columns.metrics.extend(point.metrics.keys().cloned());
            met.extend(is_met.then_some(point));
        }
        let selection = Some(self.selection()).filter(|asked| *asked != Selection::default());
        let counted = |asked| Selection { visited: grid.len(), met: met.len() as u64, ..asked };
        Ok(Sweep {
            title: scenario.title,
            exact: method.exact,
            seed: method.used_seed(),
            trials: method.if_sampled(trials),
            selection: selection.map(counted),
            captions,
            points: selector.choose(met),
            columns,
        })
    }

    /// What is asked of the points, before any has been counted.
    fn selection(&self) -> Selection {
        let names = |texts: &[String]| texts.iter().map(|text| text.as_str().into()).collect();
        Selection {
            conditions: names(&self.request.r#where),
            sort: names(&self.request.sort),
            top: self.request.top(),
            per: self.request.per.as_deref().map(Name::from),
            ..Selection::default()
        }
    }

    /// Loads some points, so that a bad value or a mistyped name fails before the work.
    fn rehearse(&self, grid: &Grid) -> Result<(Selector, Captions)> {
        let paths = grid.point(0).into_keys().collect();
        let (mut known, mut captions) = (Columns { paths, ..Columns::default() }, None::<Captions>);
        for point in grid.rehearsals() {
            let scenario = grid.variants.at(&point, Ok)?;
            scenario.metrics_named(&self.request.spread.distribution)?;
            known.outcomes.extend(scenario.outcomes);
            known.metrics.extend(scenario.metrics.names);
            let own = scenario.metrics.captions;
            // A metric's formula can be varied too.
            captions
                .get_or_insert_with(|| own.clone())
                .retain(|name, it| own.get(name) == Some(it));
        }
        Ok((
            Selector::new(&self.selection(), &known, self.request.method.exact)?,
            captions.unwrap_or_default(),
        ))
    }

    /// Visits some points, of which there is at least one. `scenario` is like that of any.
    fn visit_each(
        &self,
        grid: &Grid,
        points: Range<u64>,
        selector: &Selector,
        scenario: &Scenario,
        control: &Control,
    ) -> Result<Vec<Visit>> {
        let Range { start, end } = points;
        let (first, states) =
            self.visit(grid, start, selector, &control.clone().within(start, end))?;
        // With few points it is the trials of each that the threads share.
        let plenty =
            self.request.method.exact || end - start > 4 * control.workers(u64::MAX) as u64;
        let visit = |index, control: &Control| Ok(self.visit(grid, index, selector, control)?.0);
        let control = control.taking(scenario.footprint() + states * STATE_BYTES);
        let rest = visit_all(start + 1..end, plenty && states <= FEW_STATES, &control, visit)?;
        Ok([first].into_iter().chain(rest).collect())
    }

    /// One point, and how many states it took.
    fn visit(
        &self,
        grid: &Grid,
        index: u64,
        selector: &Selector,
        control: &Control,
    ) -> Result<(Visit, u64)> {
        let (values, method) = (grid.point(index), self.request.method);
        grid.variants.at(&values, |scenario| {
            control.check()?;
            let (mut visit, states) = if method.exact {
                let mut job = scenario.odds().max_states(method.max_states.0);
                job.request.spread = self.request.spread.clone();
                let odds = settle(job.control(control.clone()).run()?);
                let states = odds.states;
                (Visit::from(odds), states)
            } else {
                let mut job = scenario.sim().seed(method.seed.get()).trials(self.request.trials());
                job.request.spread = self.request.spread.clone();
                (Visit::from(job.control(control.clone()).run()?), 0)
            };
            // A simulation that is stopped has a result, but only of some of its trials.
            control.check()?;
            visit.incomplete = scenario.incomplete();
            visit.is_met = selector.judge(&values, &mut visit)?;
            Ok((visit, states))
        })
    }
}
