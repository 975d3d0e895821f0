//! Who wins, and how often: by sampling, and exactly.

mod odds;
mod sim;
mod stats;

pub use odds::{ExactMetric, ExactOutcome, Odds, OddsJob};
pub use sim::{
    ActionSummary, CharacterSummary, EncounterSummary, MetricSummary, OutcomeSummary, SimJob,
    Simulation,
};
pub(crate) use stats::wilson;
