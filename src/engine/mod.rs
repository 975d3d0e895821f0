//! The machinery of a fight, which knows no game and reads no file.
//!
//! Start with `bout/phase.rs`, which shows a whole step, and then `fight/blow.rs`. Each module here
//! uses only those above it.

mod capability;
mod numbering;
mod seat;

mod rulebook;

mod fighter;

mod attendance;
mod clock;

mod bout;

mod fight;

mod rule;

mod profile;

mod ruleset;

mod consulted;
mod schedule;
mod snapshot;

mod arena;
mod host;

pub(crate) use arena::Arena;
pub(crate) use bout::{Among, Answer, Format, Member, Position, Reserve, Rounding, Tally, Verdict};
pub use bout::{
    Attack, Bout, Cause, Circle, Combat, Moment, Move, NamedMoment, Offer, Phase, Potency,
    Presence, Task,
};
pub(crate) use capability::Capabilities;
pub use capability::Capability;
pub(crate) use clock::{Beat, Deadline, Limit, Pace, SharedClock, Term, TurnOrder};
pub use fight::{Count, Fight, Imprint, Locals, Space, Traits};
pub(crate) use fight::{CustomPolicy, Kind, Spaces, space_of};
pub use fighter::{Aim, Attribute, Combatant, Health, Hidden, Item, NamedFlag, Stats};
pub(crate) use fighter::{
    ComponentType, Counter, FighterTemplate, Grant, HolderTemplate, Holding, Part, Policy,
    Provision, Sheet, StateCell, States, Value,
};
pub use host::{CarriedBy, Inventory};
pub(crate) use host::{give_item, install, spawn_bout, spawn_fighter, update};
pub(crate) use numbering::Numbering;
pub use profile::Gauges;
pub(crate) use profile::{Gauge, Profile, Subject};
pub(crate) use rule::{Condition, Loaded, Lookup, SystemSpec};
pub use rule::{Offers, Others, Parts, Rule, RuleSystem};
pub use rulebook::{
    AttackKeys, ClassId, DamageType, Deck, Formula, Gift, Label, Lent, Lets, Nature, StatusId,
};
pub(crate) use rulebook::{CardFace, Derived, Makeup, Present, Program, Reads, Rulebook, Team};
pub(crate) use ruleset::{Playbook, Ruleset};
pub use seat::{Seat, Seats};
pub(crate) use snapshot::{Snapshot, Store};
