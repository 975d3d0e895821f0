//! The four games: which fights a run consists of, and how it ends.
//!
//! A [`Runner`] holds one run at a time. Narration, play, sampling and exact odds all drive it the
//! same way: start a run, step the engine, and have the mode proceed each time that a fight is over.

mod battle;
mod brew;
mod duel;
mod ledger;
mod narrate;
mod play;
mod runner;
mod start;
mod survival;
mod watch;

pub use narrate::{FinalState, Luck, Transcript};
pub use play::{Choice, Console, Contestant, Game, Hints, Outline, Prompt};
pub(crate) use runner::{Audience, Ending, Runner};
pub(crate) use survival::monster;
pub use watch::{HealthBar, Scene};

#[cfg(test)]
mod tests;
