//! Who wins and how often, by sampling and exactly; and what to change.

mod compare;
mod endings;
mod estimate;
mod expect;
mod interval;
mod json;
mod named;
mod odds;
mod paired;
mod patch;
mod points;
mod roll;

mod sim;
mod spread;
mod stats;
mod sweep;
mod tactics;
mod tune;
mod vary;
mod weights;

pub use compare::{Change, CompareJob, Comparison};
pub(crate) use estimate::Estimate;
pub use estimate::Measure;
pub use expect::{Check, TestJob, TestReport, TestSuite, TestedFile, Verdict};
pub(crate) use interval::{Sample, Z95, student, wilson};
pub use odds::{ExactMetric, ExactOutcome, Odds, OddsJob};
pub(crate) use patch::{Aim, Goal, Luck, Measurement, Problem, Sampling};
pub use patch::{Edit, Patch, PatchJob, Target};
pub use roll::{FormulaOdds, RollJob, RollOdds};
#[cfg(feature = "report")]
pub(crate) use sweep::Columns;

pub(crate) use sim::Stalemates;
pub use sim::{
    ActionSummary, CharacterSummary, EncounterSummary, MapSummary, MetricSummary, OutcomeSummary,
    PlaceSummary, Shard, SimJob, Simulation, TeamPlaces, Trial,
};
pub use spread::Percentiles;
#[cfg(feature = "report")]
pub(crate) use spread::{Distributions, PERCENTILES};
pub(crate) use stats::Sums;
pub use sweep::{PointMetric, PointOutcome, Selection, Sweep, SweepJob, SweepPoint};
pub use tactics::{ActionWorth, Mistake, MixedChoice, PolicyChance, Sampled, Tactics, TacticsJob};
pub use tune::{Probe, TuneJob, Tuning};
pub use vary::Setting;
pub(crate) use vary::{Grid, Loading, Point, at_point};
pub use weights::{Weight, Weights, WeightsJob};
