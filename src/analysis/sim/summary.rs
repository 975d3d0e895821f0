//! What a simulation found.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::footfall::MapSummary;
use super::totals::{CharacterTotals, Totals};
use crate::analysis::interval::wilson;
use crate::analysis::named::{named, probability};
use crate::analysis::stats::Wide;
use crate::base::{Name, Result};
use crate::dice::Distribution;
use crate::scenario::{Caption, Mode};

/// The result of [`Scenario::sim`](crate::Scenario::sim). Intervals are 95% ones.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Simulation {
    /// The scenario's title.
    pub title: Name,
    /// The scenario's mode.
    pub mode: Mode,
    /// The seed.
    pub seed: u64,
    /// How many runs there were.
    pub trials: u64,
    /// Whether it was stopped before it had run all that was asked for.
    pub partial: bool,
    /// Each team, and each other outcome that happened, in the scenario's order.
    pub outcomes: Vec<OutcomeSummary>,
    /// The mode's metrics and the file's.
    pub metrics: IndexMap<Name, MetricSummary>,
    /// How to show each metric that has a label, is a headline or is a condition.
    pub captions: IndexMap<Name, Caption>,
    /// The distribution of each metric for which one was [asked](crate::SimJob::distribution).
    pub distributions: IndexMap<Name, Distribution>,
    /// How many runs had each length: in rounds, or in survival in kills. A brew has none.
    pub lengths: BTreeMap<u64, u64>,
    /// The characters, and then each kind of monster.
    pub characters: Vec<CharacterSummary>,
    /// Each encounter in a row, if there are any.
    pub encounters: Vec<EncounterSummary>,
    /// Where each team stood and fell, on each map that the scenario has.
    pub maps: Vec<MapSummary>,
    /// The outcomes that the mode has, and that never happened.
    pub(in crate::analysis) unlisted: Vec<Name>,
}

/// How often runs ended one way.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct OutcomeSummary {
    /// The outcome.
    pub name: Name,
    /// Its share of the runs.
    pub p: f64,
    /// The low end of Wilson's interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// How many runs ended so.
    pub count: u64,
    /// The first trial that did, for [`Luck::Trial`](crate::Luck::Trial) to replay.
    pub example: Option<u64>,
}

/// A number that each run ended with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MetricSummary {
    /// Its mean.
    pub mean: f64,
    /// The low end of the mean's interval. Where the metric never varied and its formula sets no
    /// bounds, nothing can be said: both ends are then the mean.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// The least in any run.
    pub min: f64,
    /// The most in any run.
    pub max: f64,
}

/// One character's work, in means per run.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CharacterSummary {
    /// Its name.
    pub name: Name,
    /// Its team, if the mode has teams.
    pub team: Option<Name>,
    /// The share of runs that it ended standing. For a monster, the share of the times it was met.
    pub survival: f64,
    /// The health that it took from others, overkill aside.
    pub damage_dealt: f64,
    /// The damage that it did beyond its targets' health.
    pub overkill: f64,
    /// The health that it lost, overkill aside.
    pub damage_taken: f64,
    /// The health that it gave, to itself or to others.
    pub healing: f64,
    /// Its attacks and actions, used or not, and the statuses that it applied, by name.
    pub actions: Vec<ActionSummary>,
}

/// What one attack, action or status did, in means per run.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ActionSummary {
    /// Its name.
    pub name: Name,
    /// The times that it was taken.
    pub uses: f64,
    /// Its blows that landed.
    pub hits: f64,
    /// The health that it took, overkill aside.
    pub damage: f64,
    /// The health that it gave.
    pub healing: f64,
}

/// How one encounter in a row went.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct EncounterSummary {
    /// Its title, if it has one.
    pub title: Option<Name>,
    /// The share of all runs that got as far.
    pub reached: f64,
    /// The share of all runs that won it.
    pub cleared: f64,
    /// The share of the runs that got as far which ended there, or 0 if none got as far.
    pub deadliness: f64,
    /// The party's mean total health after winning it, or 0 if it never did.
    pub health: f64,
    /// The same after the `rest` that follows it, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rested: Option<f64>,
}

impl Simulation {
    /// The share of runs that ended in `outcome`, in any letter case. A name that is no outcome is
    /// an error.
    pub fn probability(&self, outcome: &str) -> Result<f64> {
        probability(outcome, self.outcomes.iter().map(|one| (&one.name, one.p)), &self.unlisted)
    }

    /// A metric, by its name in any letter case.
    pub fn metric(&self, name: &str) -> Result<&MetricSummary> {
        named("metric", name, self.metrics.iter())
    }
}

/// A quotient that is 0 where there is nothing to divide by.
fn share(part: Wide, whole: f64) -> f64 {
    if whole > 0.0 { part.0 as f64 / whole } else { 0.0 }
}

impl Totals {
    pub fn summarize(&self, seed: u64, partial: bool) -> Simulation {
        let runs = self.trials as f64;
        let (listed, unlisted): (Vec<_>, Vec<_>) = self
            .outcomes
            .iter()
            .enumerate()
            .partition(|(at, outcome)| *at < self.sides || outcome.count > 0);
        let outcomes = listed.into_iter().map(|(_, outcome)| {
            let (low, high) = wilson(outcome.count as f64, self.trials);
            let p = share(Wide(outcome.count.into()), runs);
            OutcomeSummary {
                name: outcome.name.clone(),
                p,
                low,
                high,
                count: outcome.count,
                example: outcome.example,
            }
        });
        let metrics =
            self.metrics.iter().filter(|(_, sums)| !sums.is_blank()).map(|(name, sums)| {
                let ((low, high), (min, max)) = (sums.interval(), sums.range());
                (name.clone(), MetricSummary { mean: sums.mean(), low, high, min, max })
            });
        let distributions = self.histograms.iter().filter_map(|histogram| {
            let (name, sums) = &self.metrics[histogram.metric];
            (!sums.is_blank()).then(|| (name.clone(), histogram.distribution(sums.count())))
        });
        let encounters = self.encounters.iter().map(|encounter| {
            let per_win = |hundredths| share(hundredths, encounter.cleared.0 as f64 * 100.0);
            let (reached, cleared) =
                (share(encounter.reached, runs), share(encounter.cleared, runs));
            EncounterSummary {
                title: encounter.title.clone(),
                reached,
                cleared,
                deadliness: if reached > 0.0 { (reached - cleared) / reached } else { 0.0 },
                health: per_win(encounter.health),
                rested: encounter.rested.map(per_win),
            }
        });
        Simulation {
            title: self.title.clone(),
            mode: self.mode,
            seed,
            trials: self.trials,
            partial,
            outcomes: outcomes.collect(),
            metrics: metrics.collect(),
            captions: self.captions.clone(),
            distributions: distributions.collect(),
            lengths: self.lengths.clone(),
            characters: self.characters.iter().map(|character| character.summarize(runs)).collect(),
            encounters: encounters.collect(),
            maps: self.maps.iter().map(|map| map.summarize(self.trials)).collect(),
            unlisted: unlisted.into_iter().map(|(_, outcome)| outcome.name.clone()).collect(),
        }
    }
}

impl CharacterTotals {
    fn summarize(&self, runs: f64) -> CharacterSummary {
        let amount = |hundredths| share(hundredths, runs * 100.0);
        let actions = self.actions.iter().map(|(name, sums)| {
            let [uses, hits, damage, healing] = **sums;
            ActionSummary {
                name: name.as_str().into(),
                uses: share(uses, runs),
                hits: share(hits, runs),
                damage: amount(damage),
                healing: amount(healing),
            }
        });
        CharacterSummary {
            name: self.name.clone(),
            team: self.team.clone(),
            survival: share(self.survived, self.met.0 as f64),
            damage_dealt: amount(self.dealt),
            overkill: amount(self.overkill),
            damage_taken: amount(self.taken),
            healing: amount(self.healing),
            actions: actions.collect(),
        }
    }
}
