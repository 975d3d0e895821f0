//! Turn-based combat on [`bevy_ecs`]: narration, play, sampling and exact odds from one set of rules.
//!
//! ```
//! use tiltyard::prelude::*;
//!
//! let scenario = Loader::new(&Rules::standard()).text("duel.toml", r#"
//!     mode = "duel"
//!     character = [
//!         { name = "Knight", health = 8, melee = "d6" },
//!         { name = "Bandit", health = 6, melee = "d8" },
//!     ]
//! "#)?.scenario()?;
//!
//! println!("{}", scenario.run(1)?); // one fight, narrated
//! let sampled = scenario.sim().trials(10_000).run()?.probability("Knight")?;
//! let exact = scenario.odds().run()?.probability("Knight")?;
//! assert!((sampled - exact).abs() < 0.02);
//! # Ok::<(), tiltyard::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | narrate, play, sample or solve a file | [`Loader`] and [`Scenario`] |
//! | train an agent | [`Scenario::environments`] |
//! | see what good play is worth | [`Scenario::tactics`] |
//! | balance one | [`Loader::weights`], [`Loader::sweep`], [`Loader::tune`], [`Loader::patch`], [`Loader::balance`], [`Scenario::compare`], [`Scenario::test`] and [`Roster::matchups`] |
//! | show a result as text, JSON, CSV, HTML or SVG | `Report`, with the feature `report` |
//! | carry out a command whose options come as JSON | [`request`] and [`answer`] |
//! | see the odds of some dice | [`RollJob`] |
//! | hold a tournament | [`Roster`] |
//! | have fighters attack and duel by hand | [`Yard`] |
//! | add a mechanic | [`extend`], and [`Scenario::verify`] to test it |
//! | run fights in your own Bevy app | [`Catalog`] and [`Combat`]; `TiltyardPlugin`, with the feature `bevy` |

// Each module uses only those above it.
mod base;

mod dice;
mod input;

mod formula;
mod narration;

mod engine;

mod compile;

pub mod extend;

mod rules;

mod scenario;

mod play;

pub mod request;

mod analysis;
mod import;

mod tournament;

pub mod answer;

mod check;

#[cfg(feature = "cli")]
mod page;

#[cfg(feature = "report")]
// Some views, such as the examples in a page, are only for the command line.
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod report;

#[cfg(feature = "cli")]
pub mod cli;

pub use bevy_ecs;

pub use crate::analysis::RollJob;
pub use crate::analysis::{
    CompareJob, PatchJob, SweepJob, TacticsJob, TestJob, TuneJob, WeightsJob,
};
pub use crate::analysis::{OddsJob, Shard, SimJob};
pub use crate::base::amount::Amount;
pub use crate::base::control::Control;
pub use crate::base::error::{Diagnostic, Error, Result};
pub use crate::base::text::Name;
pub use crate::compile::Rules;
pub use crate::dice::Rolls;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use crate::dice::draw_seed;
pub use crate::engine::{Bout, CarriedBy, Combat, Health, Hidden, Inventory, Item, Stats};
pub use crate::narration::LoggedEvent;
pub use crate::play::modes::{Console, Environment, Game, Luck};
pub use crate::play::yard::Yard;
#[cfg(feature = "report")]
pub use crate::report::Report;
pub use crate::request::Job;
pub use crate::rules::fireballs::Fireballs;
#[cfg(feature = "bevy")]
pub use crate::scenario::plugin::{BoutEvent, CombatStep, TiltyardPlugin};
pub use crate::scenario::{Catalog, Character, Loader, Mode, Roster, Scenario};
pub use crate::tournament::{BalanceJob, MatchupSweepJob, MatchupsJob, RosterWeightsJob};
pub use crate::tournament::{TournamentFormat, TournamentJob};

/// What most programs need.
pub mod prelude {
    pub use crate::{
        Amount, Character, Fireballs, Health, Hidden, Inventory, Loader, Roster, Rules, Scenario,
        TournamentFormat, Yard,
    };
}

/// The engine's own events, for [`LoggedEvent::get`].
pub mod events {
    pub use crate::narration::{CannotSee, FightEnded, Missed, Out, Struck};
}

/// What runs, analyses and tournaments return. Each serializes as its command's `--json` does.
pub mod results {
    #[doc(no_inline)]
    pub use indexmap::IndexMap;

    pub use crate::analysis::{
        ActionSummary, CharacterSummary, EncounterSummary, ExactMetric, ExactOutcome, MapSummary,
        MetricSummary, Odds, OutcomeSummary, PlaceSummary, Simulation, TeamPlaces, Trial,
    };
    pub use crate::analysis::{ActionWorth, Mistake, MixedChoice, PolicyChance, Sampled, Tactics};
    pub use crate::analysis::{
        Change, Check, Comparison, Measure, Percentiles, PointMetric, PointOutcome, Probe,
        Selection, Setting, Sweep, SweepPoint, TestReport, TestSuite, TestedFile, Tuning, Verdict,
    };
    pub use crate::analysis::{Edit, Patch, Target, Weight, Weights};
    pub use crate::analysis::{FormulaOdds, RollOdds};
    pub use crate::check::verify::Verification;
    pub use crate::dice::{Distribution, Possibility};
    pub use crate::import::{Imported, ImportedClass};
    pub use crate::narration::{Figure, Ground, Picture};
    pub use crate::play::modes::{Choice, Contestant, Hand, HeldCard, Hints, Prompt, Score};
    pub use crate::play::modes::{FinalState, HealthBar, Scene, Transcript};
    pub use crate::play::yard::Exchange;
    pub use crate::scenario::LeftOut;
    pub use crate::scenario::{Caption, ColumnPreview, Index, IndexEntry, SheetPreview};
    pub use crate::tournament::{Champion, Standing, TitleChance, Tournament};
    pub use crate::tournament::{EntrantShare, Matchup, MatchupPoint, MatchupSweep, Matchups};
    pub use crate::tournament::{MemberShare, MixWeight, RosterWeights, StatWeight, TeamField};
}

impl Rules {
    /// Every built-in mechanic.
    pub fn standard() -> Self {
        let mut rules = Self::bare();
        rules::register(&mut rules);
        rules
    }
}

impl Scenario {
    /// Loads a file, or a built-in scenario by name, with the standard rules.
    pub fn open(scenario: impl AsRef<std::path::Path>) -> Result<Self> {
        Loader::new(&Rules::standard()).open(scenario)?.scenario()
    }
}
