//! The least change of several numbers that puts several shares or means in range: the search that
//! `tune` and `balance` share, and its result.

mod descent;
mod goal;
mod ground;
mod model;
mod problem;
mod search;
mod targets;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use self::goal::Goal;
pub(crate) use self::ground::Measurement;
pub(crate) use self::problem::{Luck, Problem, Sampling};
pub use self::targets::PatchJob;
use super::estimate::Measure;
use super::vary::Setting;
use crate::base::Name;
use crate::scenario::{Caption, LeftOut};

/// The result of [`Loader::patch`](crate::Loader::patch) and of
/// [`Loader::balance`](crate::Loader::balance).
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Patch {
    /// The scenario's title, or what to call the roster.
    pub title: Name,
    #[serde(skip)]
    pub(crate) aim: Aim,
    /// Whether every target is in its range, on trials that the search never saw.
    pub reached: bool,
    /// Every varied path and its value, changed or not.
    pub values: IndexMap<Name, Setting>,
    /// What must be set to get those values.
    pub changes: Vec<Edit>,
    /// The paths whose values are at an end of the range that they were given.
    pub at_limit: Vec<Name>,
    /// Each target, or each entrant or member of a roster.
    pub targets: Vec<Target>,
    /// The classes that did not enter, if one of each did.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
    /// Whether patches were solved, and not sampled.
    pub exact: bool,
    /// The seed of the search, if it sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The seed with which `sim` or `matchups` gives the targets' figures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmation_seed: Option<u64>,
    /// The trials with which it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<u64>,
    /// How many fights each of them is.
    #[serde(skip)]
    pub(crate) fights_in_a_trial: u64,
    /// How many times the search measured a patch.
    pub tried: u64,
    /// How many fights that took in all, if it sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fights: Option<u64>,
}

/// What the targets of a [`Patch`] are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    Targets,
    Duels,
    Teams,
    TeamsOf(usize),
}

/// One value that a [`Patch`] sets.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Edit {
    /// The path.
    pub path: Name,
    /// Its value today, if it has one.
    pub old: Option<Setting>,
    /// Its new value. That is the old one where it would otherwise inherit another change.
    pub new: Setting,
}

/// One share or mean that a [`Patch`] aimed at.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Target {
    /// The outcome, metric, entrant or member.
    pub name: Name,
    /// Whether it is a share or a mean.
    pub kind: Measure,
    /// How to show it, if it is a metric.
    #[serde(flatten)]
    pub caption: Caption,
    /// The ends of the range that was wanted, where it has them.
    pub between: [Option<f64>; 2],
    /// Its share or mean today, if the files load as they are.
    pub before: Option<f64>,
    /// Its share or mean with the patch, on trials that the search never saw.
    pub p: f64,
    /// The low end of its 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// Whether `p` is in the range.
    pub reached: bool,
}

impl Patch {
    /// Each path to set and its value, as [`Loader::set`](crate::Loader::set) and
    /// [`Loader::rewritten`](crate::Loader::rewritten) take them.
    pub fn sets(&self) -> impl Iterator<Item = (&str, &str)> {
        self.changes.iter().map(|edit| (edit.path.as_str(), edit.new.as_str()))
    }
}
