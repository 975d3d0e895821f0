//! A checked description of a fighter, from which any number can be spawned.

use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;

use super::ruleset::{Condition, Ruleset};
use crate::engine::bout::{Body, Consulted, Holder, Interest, Member};
use crate::engine::fighter::{Combatant, Health, Hidden, Holding, Inventory, Item, Sheet, Stats};
use crate::engine::seat::Seat;
use crate::engine::shortcuts::{TableNumber, locate};
use crate::narration::Role;
use crate::text::Name;

/// One key's components, ready to be put on an entity.
#[derive(Clone)]
pub(crate) struct Part {
    /// The mechanic's place in the registry.
    pub mechanic: usize,
    pub insert: Arc<dyn Fn(&mut EntityWorldMut) + Send + Sync>,
}

/// The fighter itself, an item or a status.
#[derive(Clone, Default)]
pub(crate) struct HolderTemplate {
    pub name: Name,
    pub parts: Vec<Part>,
    pub holding: Arc<Holding>,
}

#[derive(Clone)]
pub(crate) struct FighterTemplate {
    pub own: HolderTemplate,
    pub items: Vec<HolderTemplate>,
    pub sheet: Arc<Sheet>,
}

/// On each holder.
#[derive(Component)]
struct Holds(Arc<Holding>);

/// On each fighter: its sheet, and the entities of the statuses that could lend it something.
#[derive(Component)]
struct Enlisted {
    sheet: Arc<Sheet>,
    lenders: Box<[Entity]>,
}

impl HolderTemplate {
    /// With `restarts`, it can start afresh in the middle of a fight.
    fn spawn(&self, mut entity: EntityWorldMut, ruleset: &Ruleset, restarts: bool) -> Entity {
        self.parts.iter().for_each(|part| (part.insert)(&mut entity));
        if restarts {
            ruleset.states.iter().for_each(|state| (state.remember)(&mut entity));
        }
        entity.id()
    }

    fn basics(&self) -> impl Bundle {
        (Holds(Arc::clone(&self.holding)), TableNumber::default())
    }
}

impl FighterTemplate {
    /// The mechanics that it or its items have.
    pub fn mechanics(&self) -> impl Iterator<Item = usize> {
        self.items
            .iter()
            .chain([&self.own])
            .flat_map(|holder| &holder.parts)
            .map(|part| part.mechanic)
    }

    /// Spawns a fighter and its holders. Its starting values are worked out when it enters a bout.
    pub fn spawn(&self, world: &mut World, ruleset: &Ruleset, is_summons: bool) -> Entity {
        let item = |item: &HolderTemplate| {
            item.spawn(
                world.spawn((item.basics(), Item { name: item.name.clone() })),
                ruleset,
                is_summons,
            )
        };
        let inventory = Inventory(self.items.iter().map(item).collect());
        let lender =
            |lender: &HolderTemplate| lender.spawn(world.spawn(lender.basics()), ruleset, true);
        let enlisted = Enlisted {
            sheet: Arc::clone(&self.sheet),
            lenders: ruleset.lenders.iter().map(lender).collect(),
        };
        let mut stats = self.sheet.stats.clone();
        stats.widen(ruleset.rulebook.stats.len());
        let body = (Health::default(), stats, Hidden(self.sheet.hidden));
        let mut entity = world.spawn((self.own.basics(), Combatant, body, inventory, enlisted));
        ruleset.common_parts.iter().for_each(|part| (part.insert)(&mut entity));
        self.own.spawn(entity, ruleset, is_summons)
    }
}

/// What each of a world's systems needs a holder to have.
#[derive(Resource)]
pub(super) struct Interests {
    systems: Vec<(Vec<ComponentId>, Condition, Interest)>,
    /// What every holder is taken to be of interest to: in the reference mode, all systems.
    least: Interest,
}

impl Interests {
    pub fn new(is_reference: bool) -> Self {
        Self {
            systems: Vec::new(),
            least: Interest { systems: if is_reference { u64::MAX } else { 0 }, phases: 0 },
        }
    }

    pub fn add(&mut self, required: Vec<ComponentId>, condition: Condition, interest: Interest) {
        self.systems.push((required, condition, interest));
    }

    fn of(&self, entity: EntityRef, holding: &Holding) -> Interest {
        let concerns = |(required, condition, _): &&(Vec<ComponentId>, Condition, Interest)| {
            required.iter().all(|&id| entity.contains_id(id))
                && !matches!(condition, Condition::Holder(needed) if !holding.capabilities.has(*needed))
        };
        self.systems.iter().filter(concerns).fold(self.least, |sum, one| sum.or(one.2))
    }
}

impl Member {
    /// The entities of a fighter that a template spawned: its own, its items' and its statuses'.
    pub fn entities(world: &World, fighter: Entity) -> impl Iterator<Item = Entity> {
        let items = world.get::<Inventory>(fighter).map_or(&[][..], Inventory::items);
        let lenders = world.get::<Enlisted>(fighter).map_or(&[][..], |enlisted| &enlisted.lenders);
        std::iter::once(fighter).chain(items.iter().chain(lenders).copied())
    }

    /// A fighter that a template spawned, as it is now.
    pub fn of(world: &World, fighter: Entity) -> Self {
        let interests = world.resource::<Interests>();
        let holder = |entity: Entity| {
            let entity = world.get_entity(entity).ok()?;
            let holding = Arc::clone(&entity.get::<Holds>()?.0);
            let interest = interests.of(entity, &holding);
            Some(Holder { location: locate(entity), interest, switch: holding.switch, holding })
        };
        let holders: Box<[Holder]> = Self::entities(world, fighter).filter_map(holder).collect();
        let sheet = world
            .get::<Enlisted>(fighter)
            .map(|enlisted| Arc::clone(&enlisted.sheet))
            .unwrap_or_default();
        Self {
            health: world.get(fighter).copied().unwrap_or_default(),
            body: Body {
                stats: world.get::<Stats>(fighter).cloned().unwrap_or_default(),
                hidden: world.get(fighter).is_some_and(|Hidden(hidden)| *hidden),
            },
            interest: holders
                .iter()
                .fold(Interest::default(), |sum, holder| sum.or(holder.interest)),
            holders,
            seat: Seat::NOBODY,
            team: 0,
            twin: None,
            body_changed: true,
            components_changed: true,
            saved: Default::default(),
            role: Role::Fighter,
            aim: world.get(fighter).copied().unwrap_or_default(),
            policy: sheet.policy,
            consulted: Consulted::default(),
            counters: Box::default(),
            sheet,
        }
    }
}
