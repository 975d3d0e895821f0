//! Bouts in an app's world, where fighters, items and statuses are entities.
//!
//! Between steps their components are the truth. A step works on its bout's compact copy, which is
//! prepared from them and written back.

mod enlisted;

mod inventory;

mod copies;
mod spawn;

use std::sync::Arc;

use bevy_ecs::prelude::*;

pub(crate) use self::copies::spawn_bout;
use self::copies::{Installed, notice_changes, prepare_bouts, write_back};
pub use self::inventory::{CarriedBy, Inventory};
pub(crate) use self::spawn::{give_item, spawn_fighter};
use super::bout::Phase;
use super::fight::Setting;
use super::ruleset::Ruleset;
use super::schedule::{self, Common};
use crate::base::Result;

/// Gives a world the rules and their schedule.
pub(crate) fn install(world: &mut World, ruleset: &Ruleset) -> Result<()> {
    update(world, ruleset)?;
    let mut schedule = schedule::combat(ruleset, &world.resource::<Common>().0);
    schedule.add_systems((
        (prepare_bouts, notice_changes).chain().before(Phase::Begin),
        write_back.after(Phase::Judge),
    ));
    world.add_schedule(schedule);

    #[cfg(feature = "reflect")]
    {
        use super::fighter::{Combatant, Health, Hidden, Item, Stats};
        let registry = world.get_resource_or_init::<AppTypeRegistry>();
        registry
            .write()
            .register::<(CarriedBy, Combatant, Health, Hidden, Inventory, Item, Stats)>();
    }
    Ok(())
}

/// Passes on what has been compiled since the rules were installed.
pub(crate) fn update(world: &mut World, ruleset: &Ruleset) -> Result<()> {
    // An app sees the start and the end of each fight as steps of their own.
    let setting = Setting { opens_apart: true, closes_apart: true, ..ruleset.setting()? };
    world.insert_resource(Common(Arc::new(setting)));
    world.insert_resource(Installed(ruleset.clone()));
    Ok(())
}
