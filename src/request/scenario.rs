//! The requests that measure a scenario as it is, and that for the odds of some dice.

use std::path::PathBuf;

use derive_more::AsMut;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Job;
use super::shared::{MOST_TRIALS, MaxStates, Method, Seed, TOLERANCE, Trials, check_trials};
use crate::base::{Error, Result};

/// The options of `run` and `play`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct RunRequest {
    /// Replay this trial of `sim` with the same seed
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "K", default_value_t, conflicts_with = "file")
    )]
    pub(crate) trial: u64,

    /// Take every draw from this file of numbers, in place of chance
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(long = "rolls", value_name = "FILE"))]
    pub(crate) file: Option<PathBuf>,

    /// Take every draw from this text of numbers, in place of chance
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(crate) rolls: Option<String>,

    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) seed: Seed,
}

/// The options of `sim`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, AsMut)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct SimRequest {
    /// How many runs; with --precision, the most [default: 100,000]
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    trials: Option<Trials>,

    /// Go on until every outcome's 95% interval is within this much of its share
    #[cfg_attr(feature = "cli", arg(long, value_name = "P"))]
    pub(crate) precision: Option<f64>,

    #[as_mut]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) spread: Spread,

    #[as_mut]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) seed: Seed,
}

impl SimRequest {
    pub(crate) fn most_trials(&self) -> Result<u64> {
        const FINEST: f64 = 1e-5;
        match self.precision {
            None => check_trials(Trials::or(self.trials, 100_000)),
            Some(FINEST..1.0) => check_trials(Trials::or(self.trials, MOST_TRIALS)),
            Some(precision) => Err(Error::new(format!(
                "a precision of {precision} is outside the limits: choose from 0.00001 to below 1"
            ))),
        }
    }
}

impl<On> Job<On, SimRequest> {
    /// Goes on until every outcome's interval reaches no further than this from its share. The
    /// [`trials`](Self::trials) are then the most.
    pub fn precision(self, precision: f64) -> Self {
        self.with(|request| request.precision = Some(precision))
    }
}

/// The options of `odds`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, AsMut)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct OddsRequest {
    /// Give up beyond this many states; above the default, the other limits grow with it
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t))]
    pub(crate) max_states: MaxStates,

    #[as_mut]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) spread: Spread,
}

/// The metrics of which more is wanted than the mean.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct Spread {
    /// Also give the chance of each value of this metric, and its percentiles (repeatable)
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRIC"))]
    pub(crate) distribution: Vec<String>,
}

impl<On, R: AsMut<Spread>> Job<On, R> {
    /// Also gives the chance of each value of this metric. For exact odds of `rounds`, `turns` and
    /// `kills` that takes more states.
    pub fn distribution(self, metric: &str) -> Self {
        self.with(|request| request.as_mut().distribution.push(metric.into()))
    }
}

/// The options of `roll`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct RollRequest {
    /// A formula without names. Quote one that has spaces or signs
    #[cfg_attr(feature = "cli", arg(value_name = "FORMULA", required = true))]
    #[cfg_attr(feature = "cli", arg(allow_negative_numbers = true))]
    pub(crate) formulas: Vec<String>,
}

/// The options of `tactics`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, AsMut)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct TacticsRequest {
    /// The team, or a character that is a team by itself [default: the first]
    #[cfg_attr(feature = "cli", arg(long, visible_alias = "as", value_name = "NAME"))]
    pub(crate) team: Option<String>,

    /// Where the game is too large to solve: how many runs for each chance under lookahead
    /// [default: 200, or fewer where they tell as much]
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    trials: Option<Trials>,

    /// The most states of a game that is solved
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t))]
    pub(crate) max_states: MaxStates,

    #[as_mut]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) seed: Seed,
}

impl TacticsRequest {
    pub(crate) fn trials(&self) -> u64 {
        Trials::or(self.trials, 200)
    }

    pub(crate) fn has_trials(&self) -> bool {
        self.trials.is_some()
    }
}

impl<On> Job<On, TacticsRequest> {
    /// The team, or a character that is a team by itself. The default is the first.
    pub fn team(self, team: &str) -> Self {
        self.with(|request| request.team = Some(team.into()))
    }
}

/// The options of `compare`.
#[derive(Clone, Debug, Deserialize, JsonSchema, AsMut)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct CompareRequest {
    /// Fail when an outcome's share has clearly moved by more than this
    #[cfg_attr(feature = "cli", arg(long, value_name = "P", default_value_t = TOLERANCE))]
    #[cfg_attr(feature = "cli", arg(allow_negative_numbers = true))]
    pub(crate) tolerance: f64,

    /// How many runs of each [default: 100,000]
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    trials: Option<Trials>,

    #[as_mut(Method, MaxStates, Seed)]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) method: Method,
}

impl Default for CompareRequest {
    fn default() -> Self {
        Self { tolerance: TOLERANCE, trials: None, method: Method::default() }
    }
}

impl CompareRequest {
    pub(crate) fn trials(&self) -> u64 {
        Trials::or(self.trials, 100_000)
    }
}

impl<On> Job<On, CompareRequest> {
    /// How far an outcome's share may move. The default is 0.01.
    pub fn tolerance(self, tolerance: f64) -> Self {
        self.with(|request| request.tolerance = tolerance)
    }
}

/// The options of `test`. Its seed is never drawn, so that the verdicts are the same every time.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, AsMut)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct TestRequest {
    /// The most runs of one file; a value still too near an end of its range is borderline
    /// [default: 1,000,000]
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    trials: Option<Trials>,

    #[as_mut(Method, MaxStates, Seed)]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) method: Method,
}

impl TestRequest {
    pub(crate) fn trials(&self) -> u64 {
        Trials::or(self.trials, 1_000_000)
    }
}
