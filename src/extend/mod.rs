//! Everything for writing a mechanic of your own. The built-in ones use this and nothing else.
//!
//! A mechanic is a component, which a key in a file puts on fighters or items, and systems that
//! answer [`Moment`]s in the [`Phase`]s of the schedule:
//!
//! ```
//! use tiltyard::extend::*;
//!
//! /// Hurts whoever lands a blow on it.
//! #[derive(Component, Clone, serde::Deserialize, schemars::JsonSchema)]
//! struct Thorns(Formula);
//!
//! fn prick(mut thorny: Rule<&Thorns>) {
//!     thorny.on(Moment::Hurt, |thorns, fight| {
//!         let damage = fight.amount(thorns.0);
//!         if let Some(attacker) = fight.other() {
//!             fight.hurt(attacker, damage);
//!         }
//!     });
//! }
//!
//! let mut rules = Rules::standard();
//! rules.component::<Thorns>("thorns").system(Phase::React, prick);
//!
//! let scenario = tiltyard::Loader::new(&rules).text("hedge.toml", r#"
//!     mode = "duel"
//!     character = [
//!         { name = "Fox", health = 4, melee = 1 },
//!         { name = "Hedgehog", health = 2, thorns = "d2" },
//!     ]
//! "#)?.scenario()?;
//! assert_eq!(scenario.odds().run()?.probability("Fox")?, 0.75);
//! # Ok::<(), tiltyard::Error>(())
//! ```

// `#[derive(Component)]` writes paths into `bevy_ecs`, so this spares a user's crate the dependency.
#[doc(no_inline)]
pub use bevy_ecs;
pub use bevy_ecs::prelude::{Component, Entity};

pub use crate::base::amount::Amount;
pub use crate::base::text::Name;
pub use crate::compile::conventions::Flag;
pub use crate::compile::{
    Counted, Damage, Definition, Definitions, Lineup, Linker, Mechanic, Named, Rules, Scope, Side,
    Site,
};
pub use crate::dice::Dice;
pub use crate::engine::{
    Aim, Attack, AttackKeys, Attribute, Capability, Cause, Circle, ClassId, Combatant, Count,
    DamageType, Deck, Fight, Formula, Gauges, Gift, Imprint, Label, Lent, Lets, Locals, Moment,
    Move, NamedFlag, NamedMoment, Nature, Offer, Offers, Others, Parts, Phase, Potency, Presence,
    Rule, RuleSystem, Seat, Seats, Space, StatusId, Task, Traits,
};
pub use crate::formula::{Scoped, Stat};
pub use crate::narration::{Figure, Ground, Narrate, Picture, Role, Voice, Who};

#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../../docs/extending.md")]
struct Guide;
