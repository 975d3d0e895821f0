//! What can be asked: one type for each command, with its options, their defaults and their limits.
//!
//! An option is one field. Its comment is its help, and it is at once a flag, an argument in Python and
//! a key in the playground's messages. A Rust program sets it through a [`Job`].

mod format;
mod import;
mod job;
mod json;
#[cfg(feature = "cli")]
mod page;
mod roster;
mod scenario;
mod shared;
mod varied;
#[cfg(feature = "cli")]
pub(crate) mod words;
mod workbench;

pub use self::format::TournamentFormat;
pub(crate) use self::import::ImportFormat;
pub use self::import::ImportRequest;
pub use self::job::Job;
pub use self::json::read;
#[cfg(feature = "cli")]
pub use self::page::PageRequest;
pub(crate) use self::roster::Meeting;
pub use self::roster::{BalanceRequest, MatchupsRequest, TournamentRequest};
pub use self::scenario::{
    CompareRequest, OddsRequest, RollRequest, RunRequest, SimRequest, TacticsRequest, TestRequest,
};
pub(crate) use self::shared::{MOST_TRIALS, MaxStates, Method, Seed, check_trials};
pub(crate) use self::varied::Varied;
pub use self::workbench::{SweepRequest, TuneRequest, WeightsRequest};
