//! The four games: which fights a run consists of, and how it ends.
//!
//! A [`Runner`] holds one run at a time. Narration, play, sampling and exact odds all drive it the
//! same way: start a run, step the engine, and have the mode proceed each time that a fight is over.

mod battle;
mod brew;
mod duel;
mod ending;
mod ledger;
mod narrate;
mod play;
mod run;
mod start;
mod survival;
mod watch;

pub(crate) use ending::{Ending, outcome};
pub(super) use ledger::Ledger;
pub use narrate::{FinalState, Luck, Transcript};
pub use play::{
    Choice, Console, Contestant, Environment, Game, Hand, HeldCard, Hints, Prompt, Score,
};
pub(super) use start::Starts;
pub(super) use survival::{RollCall, monster};
pub use watch::{HealthBar, Scene};

pub(crate) use super::{Audience, Runner};

#[cfg(test)]
mod tests;
