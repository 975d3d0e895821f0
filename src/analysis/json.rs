//! The JSON of `sim` and `odds`, which gathers under each metric what Rust keeps beside it.
//!
//! A metric's summary is `Copy`, so it cannot hold a label or a distribution itself.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::spread::{Distributions, PERCENTILES};
use super::{Odds, Simulation};
use crate::base::text::Name;
use crate::dice::Distribution;
use crate::scenario::{Caption, Captions};

#[derive(Serialize)]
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
        let percentiles =
            distribution.map(|all| PERCENTILES.map(|at| (at, all.percentile(at.into()))).into());
        (name, Detailed { summary, caption, percentiles, distribution })
    };
    metrics.iter().map(detail).collect()
}

impl Serialize for Simulation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            title,
            mode,
            seed,
            trials,
            partial,
            outcomes,
            metrics,
            captions,
            distributions,
            lengths,
            characters,
            encounters,
            unlisted: _,
        } = self;
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("title", title)?;
        fields.serialize_entry("mode", mode)?;
        fields.serialize_entry("seed", seed)?;
        fields.serialize_entry("trials", trials)?;
        if *partial {
            fields.serialize_entry("partial", partial)?;
        }
        fields.serialize_entry("outcomes", outcomes)?;
        fields.serialize_entry("metrics", &detailed(metrics, captions, distributions))?;
        fields.serialize_entry("lengths", lengths)?;
        fields.serialize_entry("characters", characters)?;
        if !encounters.is_empty() {
            fields.serialize_entry("encounters", encounters)?;
        }
        fields.end()
    }
}

impl Serialize for Odds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            title,
            outcomes,
            unresolved,
            states,
            metrics,
            captions,
            distributions,
            unlisted: _,
            mode: _,
        } = self;
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("title", title)?;
        fields.serialize_entry("outcomes", outcomes)?;
        fields.serialize_entry("unresolved", unresolved)?;
        fields.serialize_entry("states", states)?;
        fields.serialize_entry("metrics", &detailed(metrics, captions, distributions))?;
        fields.end()
    }
}
