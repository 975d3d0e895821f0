//! The JSON of `sim` and `odds`, which gathers under each metric what Rust keeps beside it.
//!
//! A metric's summary is `Copy`, so it cannot hold a label or a distribution itself.

use std::borrow::Cow;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

use super::spread::{Distributions, Percentiles};
use super::{
    CharacterSummary, EncounterSummary, ExactMetric, ExactOutcome, MapSummary, MetricSummary, Odds,
    OutcomeSummary, Simulation,
};
use crate::base::Name;
use crate::dice::Distribution;
use crate::scenario::{Caption, Captions, Mode};

/// A number that each run ends with.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{M}")]
struct Detailed<'r, M> {
    #[serde(flatten)]
    summary: &'r M,
    #[serde(flatten)]
    caption: Option<&'r Caption>,
    #[serde(skip_serializing_if = "Option::is_none")]
    percentiles: Option<BTreeMap<u8, f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distribution: Option<&'r Distribution>,
}

fn detailed<'r, M>(
    metrics: &'r IndexMap<Name, M>,
    captions: &'r Captions,
    distributions: &'r Distributions,
) -> IndexMap<&'r Name, Detailed<'r, M>> {
    let detail = |(name, summary): (&'r Name, _)| {
        let (caption, distribution) = (captions.get(name), distributions.get(name));
        let percentiles = distribution.map(|all| Percentiles::of(all).into());
        (name, Detailed { summary, caption, percentiles, distribution })
    };
    metrics.iter().map(detail).collect()
}

/// The result of `sim`. Intervals are 95% ones.
#[derive(Serialize, JsonSchema)]
struct SimulationJson<'r> {
    title: &'r Name,
    mode: Mode,
    seed: u64,
    trials: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
    outcomes: &'r [OutcomeSummary],
    metrics: IndexMap<&'r Name, Detailed<'r, MetricSummary>>,
    lengths: &'r BTreeMap<u64, u64>,
    characters: &'r [CharacterSummary],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    encounters: &'r [EncounterSummary],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    maps: &'r [MapSummary],
}

impl Serialize for Simulation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { mode, seed, trials, partial, .. } = *self;
        let Self { title, outcomes, lengths, characters, encounters, maps, .. } = self;
        let metrics = detailed(&self.metrics, &self.captions, &self.distributions);
        SimulationJson {
            title,
            mode,
            seed,
            trials,
            partial,
            outcomes,
            metrics,
            lengths,
            characters,
            encounters,
            maps,
        }
        .serialize(serializer)
    }
}

impl JsonSchema for Simulation {
    fn schema_name() -> Cow<'static, str> {
        "Simulation".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        SimulationJson::json_schema(generator)
    }
}

/// The result of `odds`.
#[derive(Serialize, JsonSchema)]
struct OddsJson<'r> {
    title: &'r Name,
    outcomes: &'r [ExactOutcome],
    unresolved: f64,
    states: u64,
    metrics: IndexMap<&'r Name, Detailed<'r, ExactMetric>>,
}

impl Serialize for Odds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { ref title, ref outcomes, unresolved, states, .. } = *self;
        let metrics = detailed(&self.metrics, &self.captions, &self.distributions);
        OddsJson { title, outcomes, unresolved, states, metrics }.serialize(serializer)
    }
}

impl JsonSchema for Odds {
    fn schema_name() -> Cow<'static, str> {
        "Odds".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        OddsJson::json_schema(generator)
    }
}
