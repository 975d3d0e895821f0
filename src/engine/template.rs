//! A checked description of a fighter, from which any number can be spawned.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::book::Label;
use super::fighter::{Birth, Health, Hidden, Inventory, Item, Stats};
use super::kit::Kit;
use super::shelves::Shelf;
use crate::compile::Need;
use crate::formula::Stat;
use crate::text::Name;

/// One key's components, ready to be put on an entity.
#[derive(Clone)]
pub(crate) struct Part {
    /// The mechanic's place in the registry.
    pub mechanic: usize,
    pub insert: Arc<dyn Fn(&mut EntityWorldMut) + Send + Sync>,
}

#[derive(Clone)]
pub(crate) struct ItemTemplate {
    pub name: Name,
    pub label: Label,
    pub parts: Vec<Part>,
}

#[derive(Clone)]
pub(crate) struct Template {
    pub class: Option<Name>,
    pub parts: Vec<Part>,
    pub items: Vec<ItemTemplate>,
    /// The stats that it has, and their values where those are plain numbers.
    pub has: Vec<Stat>,
    pub stats: Stats,
    pub birth: Birth,
    /// The stats that its rules read, of itself and of others.
    pub needs: Vec<Need>,
    /// The sections, such as `status`, whose definitions it can bring into a fight.
    pub sections: Vec<&'static str>,
    pub reads: super::Reads,
}

impl Template {
    /// The mechanics that it or its items have.
    pub fn mechanics(&self) -> impl Iterator<Item = usize> {
        let carried = self.items.iter().flat_map(|item| &item.parts);
        self.parts.iter().chain(carried).map(|part| part.mechanic)
    }

    /// Spawns a fighter and its items. Its starting values are worked out when it enters a bout.
    pub fn spawn(&self, world: &mut World, kit: &Kit) -> Entity {
        let equip = |mut entity: EntityWorldMut, parts: &mut dyn Iterator<Item = &Part>| {
            parts.for_each(|part| (part.insert)(&mut entity));
            entity.id()
        };
        let items = self.items.iter().map(|ItemTemplate { name, label, parts }| {
            equip(
                world.spawn((Item { name: name.clone(), label: *label }, Shelf::default())),
                &mut parts.iter(),
            )
        });
        let inventory = Inventory(items.collect());
        let mut stats = self.stats.clone();
        stats.widen(kit.book.stats.len());
        let body = (
            Health::default(),
            stats,
            Hidden(false),
            inventory,
            self.birth.clone(),
            Shelf::default(),
        );
        equip(world.spawn(body), &mut kit.common_parts.iter().chain(&self.parts))
    }
}
