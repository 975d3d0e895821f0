//! A checked description of a fighter, from which any number can be spawned.

use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use super::spec::Condition;
use super::state::StateType;
use crate::engine::bout::{Body, Consulted, Holder, Interest, Member};
use crate::engine::fighter::{Hidden, Holding, Inventory, Item, Sheet, Stats};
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

/// On each fighter.
#[derive(Component)]
#[component(on_despawn = despawn_holders)]
pub(super) struct Enlisted {
    pub sheet: Arc<Sheet>,
    /// Its items, and then the statuses that could lend it something. In an app's world, items can
    /// follow those, and a place can be left empty.
    pub holders: Vec<Entity>,
}

impl Enlisted {
    /// The fighter itself has place 0.
    pub fn place_of(&self, holder: Entity) -> Option<u16> {
        (1..).zip(&self.holders).find(|(_, other)| **other == holder).map(|(place, _)| place)
    }
}

/// A fighter's items and statuses go with it.
fn despawn_holders(mut world: DeferredWorld, HookContext { entity: fighter, .. }: HookContext) {
    let items = world.get::<Inventory>(fighter).map_or(&[][..], Inventory::items);
    let others = Member::entities(&world, fighter).skip(1);
    let statuses = others.filter(|&holder| world.get::<Item>(holder).is_none());
    for holder in statuses.chain(items.iter().copied()).collect::<Vec<_>>() {
        if let Ok(mut holder) = world.commands().get_entity(holder) {
            holder.try_despawn();
        }
    }
}

impl HolderTemplate {
    /// The `restarted` types of state can start afresh in the middle of a fight.
    pub(super) fn spawn(&self, mut entity: EntityWorldMut, restarted: &[StateType]) -> Entity {
        self.parts.iter().for_each(|part| (part.insert)(&mut entity));
        restarted.iter().for_each(|state| (state.remember)(&mut entity));
        entity.id()
    }

    pub(super) fn spawn_item(&self, world: &mut World, restarted: &[StateType]) -> Entity {
        self.spawn(world.spawn((self.basics(), Item { name: self.name.clone() })), restarted)
    }

    pub(super) fn basics(&self) -> impl Bundle {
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
            least: Interest { systems: if is_reference { u64::MAX } else { 0 }, watched: 0 },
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
        let holders = world.get::<Enlisted>(fighter).map_or(&[][..], |enlisted| &enlisted.holders);
        std::iter::once(fighter).chain(holders.iter().copied())
    }

    /// A fighter that a template spawned, as it is now.
    pub fn of(world: &World, fighter: Entity) -> Self {
        let interests = world.resource::<Interests>();
        let mut interest = Interest::default();
        let mut holder = |entity: Entity| {
            let entity = world.get_entity(entity).ok()?;
            let holding = Arc::clone(&entity.get::<Holds>()?.0);
            let own = interests.of(entity, &holding);
            interest = interest.or(own);
            let (location, switch) = (locate(entity), holding.switch);
            Some(Holder { location, systems: own.systems, later_systems: 0, switch, holding })
        };
        let holders = Self::entities(world, fighter)
            .map(|entity| holder(entity).unwrap_or_else(Holder::absent));
        let mut holders: Box<[Holder]> = holders.collect();
        holders.iter_mut().rev().fold(0, |later, holder| {
            holder.later_systems = later;
            later | holder.systems
        });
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
            interest,
            is_summons: false,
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
            banned: None,
            consulted: Consulted::default(),
            counters: Box::default(),
            sheet,
        }
    }
}
