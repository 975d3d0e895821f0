//! The options that several commands have.

use derive_more::{AsMut, Display};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::{Error, Result, grouped};
use crate::play::solver::Budget;

/// The most trials, so that any JSON reader keeps their numbers whole.
pub(crate) const MOST_TRIALS: u64 = 1 << 53;

/// How near a share must be to another to count as the same, unless the user says.
pub(super) const TOLERANCE: f64 = 0.01;

/// The range of a path that a search is given without one.
pub(super) const EITHER_WAY: &str = "-50%..+50%";

/// Where chance comes from.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Seed {
    /// The same seed gives the same result [default: drawn afresh, and shown]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub(crate) seed: Option<u64>,
}

impl Seed {
    /// Whoever wants a fresh one has drawn it by now.
    pub(crate) fn get(self) -> u64 {
        self.seed.unwrap_or(0)
    }
}

/// How often to sample.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Trials(pub(crate) u64);

impl Trials {
    /// The number that was given, or else the `usual` one.
    pub(super) fn or(given: Option<Self>, usual: u64) -> u64 {
        given.map_or(usual, |trials| trials.0)
    }
}

pub(crate) fn check_trials(trials: u64) -> Result<u64> {
    match trials {
        1..=MOST_TRIALS => Ok(trials),
        _ => {
            Err(Error::new(format!("{trials} trials is outside the limits: choose from 1 to 2⁵³")))
        }
    }
}

/// The most states in solving one scenario.
#[derive(Clone, Copy, Debug, Display, PartialEq, Deserialize, JsonSchema)]
#[display("{}", grouped(*_0))]
#[schemars(inline)]
pub struct MaxStates(pub(crate) u64);

impl Default for MaxStates {
    fn default() -> Self {
        Self(Budget::default().states)
    }
}

impl MaxStates {
    pub(crate) fn budget(self) -> Budget {
        Budget::of_states(self.0)
    }
}

/// Whether a scenario is solved or sampled.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, AsMut)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct Method {
    /// Work out exact probabilities, as `odds` does, in place of sampling
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) exact: bool,

    /// With --exact, give up beyond this many states
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t, requires = "exact"))]
    pub(crate) max_states: MaxStates,

    #[as_mut]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) seed: Seed,

    /// Whether even a test that would be cheap to solve is sampled.
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(crate) always_samples: bool,
}

impl Method {
    /// `value`, if it samples.
    pub(crate) fn if_sampled<T>(self, value: T) -> Option<T> {
        (!self.exact).then_some(value)
    }

    /// The seed, if it samples.
    pub(crate) fn used_seed(self) -> Option<u64> {
        self.if_sampled(self.seed.get())
    }
}

/// The least and the most that a share should be.
#[derive(Clone, Copy, Debug, Display, Deserialize, JsonSchema)]
#[display("{_0},{_1}")]
#[schemars(inline)]
pub(crate) struct Between(pub f64, pub f64);

/// About even.
impl Default for Between {
    fn default() -> Self {
        Self(0.45, 0.55)
    }
}
