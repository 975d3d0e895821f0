//! The systems of a fight: their order, their parameters, and how they are put in a world.

pub mod phase;

mod bouts;
mod chores;
mod host;

mod audience;
mod others;
mod rule;

mod offers;
mod signature;

mod spec;

mod state;

mod template;

mod items;

mod ruleset;

mod spawn;

pub(super) use bouts::{Bouts, Common};
pub(crate) use items::{give_item, place_items};
pub use offers::Offers;
pub use others::Others;
pub use phase::{Combat, Phase};
pub use rule::Rule;
pub(crate) use ruleset::{Driver, Installer, Ruleset};
pub use signature::RuleParams;
pub(crate) use signature::sealed::Lookup;
pub(crate) use spec::{Condition, SystemSpec};
pub(crate) use state::StateType;
pub(crate) use template::{FighterTemplate, HolderTemplate, Part};
