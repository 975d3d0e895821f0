//! A world of bouts in lockstep, for one thread. Each bout has a numbered lane.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use indexmap::IndexSet;

use super::bout::Bout;
use super::cards::{Card, Cards, Deck, Fighter, Reset};
use super::fight::{Fight, Fights};
use super::fighter::{Health, Inventory, Stats};
use super::kit::{Driver, Kit};
use super::member::Member;
use super::registry::Rules;
use super::shelves::{CROWD, SHELVES, Shelf, WORTH_SLICING};
use super::stage::{Props, Stage};
use super::tally::Tally;
use super::template::Template;
use crate::error::Result;

pub(crate) struct Engine {
    world: World,
    schedule: Schedule,
    cards: Cards,
    /// Bouts are never despawned and never change archetype, so a lane is also a row of their table.
    lanes: Vec<Entity>,
    /// The ids of the tables that fighters and items are in, by [`Shelf`].
    tables: IndexSet<u32>,
    bouts: QueryState<&'static mut Bout>,
    health: QueryState<&'static Health>,
    fights: SystemState<Fights<'static, 'static>>,
    width: usize,
    /// What [`untouched`](Self::untouched) last found, and whether there has been a step since.
    untouched: u64,
    stepped: bool,
}

impl Engine {
    pub fn new(kit: &Kit, driver: Driver) -> Result<Self> {
        let mut world = World::new();
        let mut schedule = kit.install(&mut world, driver)?;
        // No rule can take `Commands`, so there is never anything to apply.
        schedule.set_apply_final_deferred(false);
        let states = Rules::CORE_STATE.iter().chain(kit.mechanics().flat_map(|one| &one.states));
        Ok(Self {
            cards: Cards::new(&mut world, states),
            lanes: Vec::new(),
            tables: IndexSet::new(),
            bouts: world.query(),
            health: world.query(),
            fights: SystemState::new(&mut world),
            width: usize::MAX,
            stepped: true,
            untouched: Rules::STATS | Rules::HIDDEN,
            world,
            schedule,
        })
    }

    pub fn spawn(&mut self, template: &Template, kit: &Kit) -> (Member, Fighter) {
        let entity = template.spawn(&mut self.world, kit);
        self.shelve(entity);
        let member = Member::of(&self.world, entity);
        let fighter = self.cards.locate(&self.world, &member);
        (member, fighter)
    }

    /// Numbers the tables of a fighter and its items.
    fn shelve(&mut self, fighter: Entity) {
        let inventory = self.world.get::<Inventory>(fighter).cloned().unwrap_or_default();
        for &entity in inventory.items().iter().chain([&fighter]) {
            let mut entity = self.world.entity_mut(entity);
            let (shelf, _) = self.tables.insert_full(entity.location().table_id.as_u32());
            if let Some(mut own) = entity.get_mut() {
                *own = Shelf(shelf as u8);
            }
        }
        self.health.update_archetypes(&self.world);
        self.cards.shelved = self.tables.len() <= SHELVES;
        if !self.cards.shelved {
            self.stage().sliced = false;
        }
    }

    pub fn add_lane(&mut self, bout: Bout) {
        self.lanes.push(self.world.spawn(bout).id());
    }

    /// Every lane's bout, in order.
    #[inline]
    pub fn bouts(&mut self) -> &mut [Bout] {
        let tables = self.bouts.query_mut(&mut self.world).contiguous_iter_inner();
        let table = tables.ok().and_then(|mut tables| tables.next());
        table.map_or(&mut [], |table| {
            bevy_ecs::change_detection::ContiguousMut::bypass_change_detection_split(table).0
        })
    }

    #[inline]
    pub fn bout(&mut self, lane: usize) -> &mut Bout {
        &mut self.bouts()[lane]
    }

    /// Resolves one step in each open bout among the first `width` lanes.
    #[inline]
    pub fn step(&mut self, width: usize) {
        self.cards.flush(&mut self.world);
        if self.width != width {
            self.width = width;
            let pays = width >= WORTH_SLICING || self.world.entities().len() >= CROWD;
            let sliced = self.cards.shelved && pays;
            let stage = self.stage();
            (stage.width, stage.sliced) = (width, sliced);
        }
        self.schedule.run(&mut self.world);
        self.stepped = true;
    }

    /// The state columns that no rule has changed yet.
    #[inline]
    fn untouched(&mut self) -> u64 {
        if std::mem::take(&mut self.stepped) && self.untouched != 0 {
            let &mut Stage { stats_changed, hiding, .. } = self.stage();
            self.untouched =
                (u64::from(!stats_changed) * Rules::STATS) | (u64::from(!hiding) * Rules::HIDDEN);
        }
        self.untouched
    }

    fn stage(&mut self) -> &mut Stage {
        &mut self.world.resource_mut::<Props>().into_inner().stage
    }

    /// The sums over all lanes, by seat. Nothing is counted until it has been given a length.
    pub fn tallies(&mut self) -> &mut Vec<Tally> {
        &mut self.stage().tallies
    }

    /// Appends the lanes among the first `width` whose fights are over.
    #[inline]
    pub fn finished(&mut self, width: usize, lanes: &mut Vec<usize>) {
        let bouts = self.bouts()[..width].iter().enumerate();
        lanes.extend(bouts.filter(|(_, bout)| bout.is_over()).map(|(lane, _)| lane));
    }

    /// Looks into a bout as a rule would, between two steps.
    pub fn with_fight<T: Default>(&mut self, lane: usize, act: impl FnOnce(&mut Fight) -> T) -> T {
        self.cards.flush(&mut self.world);
        let fights = self.fights.get_mut(&mut self.world).ok();
        fights.and_then(|mut fights| fights.with(self.lanes[lane], act)).unwrap_or_default()
    }

    #[inline]
    pub fn health(&mut self, fighter: &Fighter) -> Health {
        self.cards.flush(&mut self.world);
        self.health.get_manual(&self.world, fighter.entity).copied().unwrap_or_default()
    }

    pub fn stats(&mut self, fighter: &Fighter) -> Option<&Stats> {
        self.cards.flush(&mut self.world);
        self.world.get(fighter.entity)
    }

    /// Changes a fighter's stats between steps.
    pub fn change_stats(&mut self, fighter: &mut Fighter, change: impl FnOnce(&mut Stats)) {
        self.cards.flush(&mut self.world);
        fighter.forget();
        if let Some(mut stats) = self.world.get_mut(fighter.entity) {
            change(&mut stats);
        }
    }

    pub fn card(&mut self, fighter: &mut Fighter) -> Card {
        let mut card = Card::new();
        self.save(fighter, &mut card);
        card
    }

    /// Appends a fighter's card to `cards`.
    pub fn save(&mut self, fighter: &mut Fighter, cards: &mut impl Extend<u32>) {
        let untouched = self.untouched();
        self.cards.save(&mut self.world, fighter, cards, untouched);
    }

    /// Gives a fighter the state on a card of the same template.
    #[inline]
    pub fn load(&mut self, fighter: &mut Fighter, card: &[u32]) {
        let untouched = self.untouched();
        self.cards.load(fighter, card, untouched);
    }

    /// A [`load`](Self::load) that is quicker if the fighter is `untouched` since it was saved.
    pub fn reload(&mut self, fighter: &mut Fighter, card: &[u32], untouched: bool) {
        let untouched = if untouched { u64::MAX } else { self.untouched() };
        self.cards.load(fighter, card, untouched);
    }

    /// Loads the same cards that were loaded when `reset` was made.
    #[inline]
    pub fn reset(&mut self, reset: &Reset) {
        let untouched = self.untouched();
        self.cards.reset(reset, untouched);
    }

    /// After a [`reset`](Self::reset), gives a fighter just these cells of another card.
    #[inline]
    pub fn amend(&mut self, fighter: &Fighter, card: &[u32], cells: &[usize]) {
        self.cards.amend(fighter, card, cells);
    }

    /// Loads each card, and remembers them for fighters that will never be saved or given others.
    pub fn load_all<'f>(
        &mut self,
        loads: impl Iterator<Item = (&'f mut Fighter, &'f [u32])>,
    ) -> Reset {
        self.cards.flush(&mut self.world);
        loads.for_each(|(fighter, card)| self.cards.load(fighter, card, 0));
        self.cards.remember()
    }

    /// Roughly the memory that saved values take.
    pub fn card_bytes(&self) -> usize {
        self.cards.bytes()
    }

    pub fn deck(&self) -> Deck {
        self.cards.deck()
    }

    /// Makes another engine's cards good here, in place of this one's own.
    pub fn adopt(&mut self, deck: &Deck) {
        self.cards.flush(&mut self.world);
        self.cards.adopt(deck);
        // What the fighters were last given is numbered by the old deck.
        self.untouched = 0;
        // A rule may have hidden someone as they entered, in the other engine.
        self.stage().hiding = true;
    }
}
