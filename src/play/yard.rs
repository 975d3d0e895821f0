//! A world of its own, for trying fighters out by hand.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;

use crate::base::{Error, Result};
use crate::dice::{Purpose, Streams};
use crate::engine::{Bout, Combat};
use crate::narration::LoggedEvent;
use crate::scenario::{Catalog, Character};

/// A world with fighters in it, which attack and duel when told to. All that happens to them stays.
///
/// ```
/// use tiltyard::prelude::*;
///
/// let mut yard = Yard::new(Loader::new(&Rules::standard()).catalog()?)?;
/// let squire = yard.spawn(Character::new("Squire", "adventurer").stat("level", 3).stat("strength", 5))?;
/// let master = yard.spawn(Character::new("Master", "adventurer").stat("level", 20).stat("strength", 1))?;
///
/// assert_eq!(yard.attack(squire, master)?.to_string(), "Squire attacks Master for 9 damage\n");
/// assert_eq!(yard.get::<Health>(master).unwrap().current(), Amount::from(111));
///
/// yard.get_mut::<Hidden>(master).unwrap().0 = true;
/// assert_eq!(yard.attack(squire, master)?.to_string(), "Squire can't see Master\n");
/// assert_eq!(yard.duel(squire, master)?.winner, Some(master));
/// # Ok::<(), tiltyard::Error>(())
/// ```
pub struct Yard {
    world: World,
    catalog: Catalog,
    streams: Streams,
    bouts: u64,
}

/// What came of an attack or a duel in a [`Yard`]. It prints as its narration.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exchange {
    /// The one left standing, if just one is.
    pub winner: Option<Entity>,
    /// What happened, in order.
    pub events: Vec<LoggedEvent>,
}

impl std::fmt::Display for Exchange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.events.iter().try_for_each(|event| event.fmt(f))
    }
}

impl Yard {
    /// An empty yard for the classes and items of a catalog, with seed 0.
    pub fn new(catalog: Catalog) -> Result<Self> {
        let mut world = World::new();
        catalog.install(&mut world)?;
        Ok(Self { world, catalog, streams: Streams::new(0, Purpose::Duel), bouts: 0 })
    }

    /// Takes its chance from another seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { streams: Streams::new(seed, Purpose::Duel), ..self }
    }

    /// Spawns a fighter, and works out its starting values.
    pub fn spawn(&mut self, character: Character) -> Result<Entity> {
        let (fighter, seed) = (self.catalog.spawn(&mut self.world, &character)?, self.next_seed());
        let bout = self.catalog.muster(&mut self.world, fighter, seed)?;
        self.hold(bout, |_| false).map(|_| fighter)
    }

    /// Gives a fighter one of the catalog's items, as [`Catalog::give`] does, and has the item enter.
    pub fn give(&mut self, fighter: Entity, item: &str) -> Result<Entity> {
        let (item, seed) = (self.catalog.give(&mut self.world, fighter, item)?, self.next_seed());
        let bout = self.catalog.muster(&mut self.world, fighter, seed)?;
        self.hold(bout, |_| false).map(|_| item)
    }

    /// Takes an item away from its carrier, or removes a fighter and its items. False if it is gone.
    pub fn despawn(&mut self, entity: Entity) -> bool {
        self.world.try_despawn(entity).is_ok()
    }

    /// Gives `attacker` one turn against `target`.
    pub fn attack(&mut self, attacker: Entity, target: Entity) -> Result<Exchange> {
        let seed = self.next_seed();
        let bout = self.catalog.duel(&mut self.world, attacker, target, seed)?;
        let mut exchange =
            self.hold(bout, |bout| bout.position.clock.turns > 0 && bout.is_between_turns())?;
        exchange.events.retain(|event| !matches!(event.kind(), "round" | "fight_ended"));
        Ok(exchange)
    }

    /// Has the two duel to the end, `first` striking first.
    pub fn duel(&mut self, first: Entity, second: Entity) -> Result<Exchange> {
        let seed = self.next_seed();
        let bout = self.catalog.duel(&mut self.world, first, second, seed)?;
        self.hold(bout, |_| false)
    }

    /// A component of a fighter or an item.
    pub fn get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.world.get(entity)
    }

    /// A component of a fighter or an item, to change.
    pub fn get_mut<C: Component<Mutability = Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Option<&mut C> {
        self.world.get_mut(entity).map(Mut::into_inner)
    }

    /// Its catalog, which knows where each stat is.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn next_seed(&mut self) -> u64 {
        self.bouts += 1;
        self.streams.seed(self.bouts)
    }

    /// Steps a bout until it is over or has gone far enough, and removes it.
    fn hold(&mut self, entity: Entity, enough: impl Fn(&Bout) -> bool) -> Result<Exchange> {
        while self.world.get::<Bout>(entity).is_some_and(|bout| !bout.is_over() && !enough(bout)) {
            self.world.run_schedule(Combat);
        }
        let mut bout = self
            .world
            .entity_mut(entity)
            .take::<Bout>()
            .ok_or_else(|| Error::new("the bout is gone"))?;
        self.world.despawn(entity);
        let winner = bout.winners().next();
        bout.fault().map_or_else(|| Ok(Exchange { winner, events: bout.take_events() }), Err)
    }
}
