//! From a template to a fighter's entities.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::ruleset::Ruleset;
use super::template::{Enlisted, FighterTemplate, HolderTemplate};
use crate::engine::fighter::{Combatant, Health, Hidden, Inventory};

impl FighterTemplate {
    /// Spawns a fighter and its holders. Its starting values are worked out when it enters a bout.
    pub fn spawn(&self, world: &mut World, ruleset: &Ruleset, is_summons: bool) -> Entity {
        let restarted = if is_summons { &ruleset.states[..] } else { &[] };
        let items = self.items.iter().map(|item| item.spawn_item(world, restarted));
        let inventory = Inventory(items.collect());
        let lender =
            |lender: &HolderTemplate| lender.spawn(world.spawn(lender.basics()), &ruleset.states);
        let holders = inventory.0.iter().copied().chain(ruleset.lenders.iter().map(lender));
        let enlisted = Enlisted { sheet: Arc::clone(&self.sheet), holders: holders.collect() };
        let mut stats = self.sheet.stats.clone();
        stats.widen(ruleset.rulebook.stats.len());
        let body = (Health::default(), stats, Hidden(self.sheet.hidden));
        let mut entity = world.spawn((self.own.basics(), Combatant, body, inventory, enlisted));
        ruleset.common_parts.iter().for_each(|part| (part.insert)(&mut entity));
        self.own.spawn(entity, restarted)
    }
}
