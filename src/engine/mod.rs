//! Bouts, phases, blows and events, and the registry through which rules join them.
//!
//! Start with [`phase`], which shows the whole schedule.

mod book;
mod bout;
mod cards;
mod event;
mod fight;
mod fighter;
mod gate;
mod kit;
mod lanes;
mod member;
mod narration;
mod phase;
mod position;
mod registry;
mod rule;
mod shelves;
mod signature;
mod stage;
mod step;
mod tally;
mod template;

pub(crate) use crate::compile::Need;
pub use crate::compile::{Definition, Definitions, Linker, Named, Scope, Side, StatusId};
pub(crate) use book::{Book, Program, Reads};
pub use book::{Count, Formula, Label};
pub use bout::{Bout, Role, Seat};
pub(crate) use bout::{Format, Order, Progress, TurnOrder};
pub(crate) use cards::{Card, Fighter, Reset};
pub use event::{LoggedEvent, Narrate, Voice, Who};
pub use fight::{Aim, Attack, Cause, Fight, Imprint, Potency, Traits};
pub use fighter::{Attribute, Flag, Health, Hidden, Inventory, Item, Stats};
pub(crate) use fighter::{Birth, Grant};
pub(crate) use kit::{Driver, Kit};
pub(crate) use lanes::Engine;
pub(crate) use member::Member;
pub use narration::{CannotSee, FightEnded, Missed, Out, Struck};
pub use phase::{Combat, Phase};
pub(crate) use position::{Pause, Position, Verdict};
pub use registry::{Mechanic, Rules};
pub use rule::Rule;
pub use shelves::Parts;
pub use signature::RuleParams;
pub use step::Moment;
pub(crate) use tally::Tally;
pub(crate) use template::{ItemTemplate, Part, Template};
