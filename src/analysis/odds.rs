//! Exact odds, from the same systems that narrate and sample.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::named::{named, probability};

use crate::base::{Name, Result};
use crate::dice::Distribution;
use crate::play::solver::{Budget, Explorer, Graph, Stop, Strategy, flow};
use crate::request::{Job, OddsRequest};
use crate::scenario::{Caption, Mode, Scenario};

/// The result of [`Scenario::odds`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Odds {
    /// The scenario's title.
    pub title: Name,
    /// Each team, and each other outcome that can happen, in the scenario's order.
    pub outcomes: Vec<ExactOutcome>,
    /// The probability of runs so unlikely that they were not followed to their end: at most 1e-10.
    pub unresolved: f64,
    /// How many distinct states were met.
    pub states: u64,
    /// The mode's metrics and the file's.
    pub metrics: IndexMap<Name, ExactMetric>,
    /// How to show each metric that has a label, is a headline or is a condition.
    pub captions: IndexMap<Name, Caption>,
    /// The distribution of each metric for which one was [asked](Job::distribution).
    pub distributions: IndexMap<Name, Distribution>,
    /// The outcomes that the mode has, and that cannot happen here.
    pub(in crate::analysis) unlisted: Vec<Name>,
    pub(crate) mode: Mode,
}

/// The probability of one outcome.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ExactOutcome {
    /// The outcome.
    pub name: Name,
    /// Its probability.
    pub p: f64,
}

/// A number that each run ends with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ExactMetric {
    /// Its expected value.
    pub mean: f64,
}

impl Odds {
    /// The probability of `outcome`, in any letter case. A name that is no outcome is an error.
    pub fn probability(&self, outcome: &str) -> Result<f64> {
        probability(outcome, self.outcomes.iter().map(|one| (&one.name, one.p)), &self.unlisted)
    }

    /// The probability of the outcome with this index in the scenario.
    pub(super) fn share(&self, scenario: &Scenario, outcome: usize) -> f64 {
        self.outcomes
            .iter()
            .find(|one| one.name == scenario.outcomes[outcome])
            .map_or(0.0, |one| one.p)
    }

    /// A metric, by its name in any letter case.
    pub fn metric(&self, name: &str) -> Result<&ExactMetric> {
        named("metric", name, self.metrics.iter())
    }
}

/// An exact calculation that is being set up, from [`Scenario::odds`].
pub type OddsJob<'s> = Job<&'s Scenario, OddsRequest>;

impl Scenario {
    /// Works out the exact probability of each outcome, by taking every branch of every draw.
    ///
    /// ```
    /// let brew = tiltyard::Scenario::open("potions")?;
    /// assert!((brew.odds().run()?.probability("exploded")? - 0.25).abs() < 1e-12);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn odds(&self) -> OddsJob<'_> {
        Job::on(self)
    }
}

impl OddsJob<'_> {
    /// Solves the scenario, or refuses if it is beyond the budget.
    pub fn run(self) -> Result<Odds> {
        let plays_best = matches!(Strategy::new(self.on), Ok(Some(_)));
        self.solve(self.request.max_states.budget())
            .map_err(|stop| if plays_best { stop.for_best_play() } else { stop.into() })
    }

    /// The odds if they take no more than `budget`, and `None` if they would take more.
    pub(crate) fn run_within(self, budget: Budget) -> Result<Option<Odds>> {
        Stop::unless_too_large(self.solve(budget))
    }

    fn solve(&self, budget: Budget) -> Result<Odds, Stop> {
        let spread = self.on.metrics_named(&self.request.spread.distribution)?;
        let scenario = &*self.on.telling_apart(&spread);
        let (mut explorer, mut graph) =
            (Explorer::new(scenario, budget, &self.control), Graph::new());
        let mut strategy = Strategy::new(scenario)?;
        strategy
            .iter_mut()
            .try_for_each(|strategy| strategy.solve(&mut explorer, &mut graph, true))?;
        let heights = &strategy.as_ref().map_or(&[][..], Strategy::heights).to_vec();
        let mut decide = |explorer: &mut Explorer, graph: &mut Graph, visit: flow::Visit| {
            let decision = (visit.node, visit.time);
            strategy
                .as_mut()
                .map_or(Ok(Default::default()), |strategy| strategy.mix(explorer, graph, decision))
        };

        let solution = flow::solve(&mut explorer, &mut graph, heights, &mut decide)?;
        // A metric's values and their probabilities, among the runs that give it one.
        let values = |metric: usize| {
            let value = |ending| graph.ending(ending).metrics.get(metric).copied();
            let endings = solution.endings.iter().enumerate().filter(|(_, p)| **p > 0.0);
            let values = endings.filter_map(|(ending, p)| Some((value(ending)?, *p)));
            let (gaps, values): (Vec<_>, Vec<_>) = values.partition(|it| it.0.is_nan());
            let whole = if gaps.is_empty() { 1.0 } else { values.iter().map(|it| it.1).sum() };
            (gaps.is_empty() || whole > 0.0)
                .then(|| values.into_iter().map(move |(it, p)| (it, p / whole)))
        };
        let names = &scenario.metrics.names;
        let distribution = |&at: &usize| Some((names[at].clone(), Distribution::new(values(at)?)));
        let distributions = spread.iter().filter_map(distribution).collect();
        let metric = |(at, &mean): (usize, &f64)| {
            let mean = if mean.is_nan() { values(at)?.map(|(it, p)| it * p).sum() } else { mean };
            Some((names[at].clone(), ExactMetric { mean }))
        };
        let metrics = solution.means.iter().enumerate().filter_map(metric).collect();
        let outcomes = scenario.outcomes.iter().zip(solution.outcomes).enumerate();
        let (listed, unlisted): (Vec<_>, Vec<_>) =
            outcomes.partition(|(at, (_, p))| *at < scenario.sides || *p > 0.0);
        Ok(Odds {
            title: scenario.title.clone(),
            unlisted: unlisted.into_iter().map(|(_, (name, _))| name.clone()).collect(),
            outcomes: listed
                .into_iter()
                .map(|(_, (name, p))| ExactOutcome { name: name.clone(), p: p.min(1.0) })
                .collect(),
            mode: scenario.mode(),
            captions: scenario.metrics.captions.clone(),
            distributions,
            unresolved: solution.unresolved,
            states: graph.states() as u64,
            metrics,
        })
    }
}
