//! Saving and restoring fighters without knowing any rule.
//!
//! Each distinct value of each state component is kept once and numbered. A fighter's whole state
//! is then a short row of numbers, its card, and two fighters of one template are alike exactly
//! when their cards are equal.

use std::any::Any;
use std::hash::Hash;
use std::sync::Arc;

use bevy_ecs::component::{ComponentId, Mutable};
use bevy_ecs::prelude::*;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::member::Member;
use super::shelves::{Shelved, Shelves, Spot, WORTH_SLICING};

/// One number for each state component of a fighter and its items.
pub(crate) type Card = SmallVec<[u32; 6]>;

/// A type of state, as the registry knows it.
#[derive(Clone, Copy)]
pub(super) struct StateType {
    pub register: fn(&mut World) -> ComponentId,
    column: fn(&mut World) -> Box<dyn Column>,
}

impl StateType {
    pub const fn of<T: Component<Mutability = Mutable> + Clone + Eq + Hash>() -> Self {
        Self {
            register: World::register_component::<T>,
            column: |world| Box::new(Values::<T> { query: world.query(), values: Arc::default() }),
        }
    }
}

/// An entity, and the number of the value that it is to have.
type Load = (Spot, u32);

trait Column: Send {
    /// Takes note of newly spawned entities.
    fn update(&mut self, world: &World);
    /// Numbers the entity's value. It is most often the same as when last saved or loaded.
    fn save(&mut self, world: &World, entity: Entity, last: u32) -> u32;
    /// Gives each entity the value with that number.
    fn load(&mut self, world: &mut World, loads: &[Load], sliced: bool);
    fn bytes(&self) -> usize;
    fn share(&self) -> Arc<dyn Any + Send + Sync>;
    fn adopt(&mut self, values: Arc<dyn Any + Send + Sync>);
}

struct Values<T: Component<Mutability = Mutable>> {
    query: QueryState<Shelved<&'static mut T>>,
    values: Arc<IndexSet<T, foldhash::fast::RandomState>>,
}

impl<T: Component<Mutability = Mutable> + Clone + Eq + Hash> Column for Values<T> {
    fn update(&mut self, world: &World) {
        self.query.update_archetypes(world);
    }

    fn save(&mut self, world: &World, entity: Entity, last: u32) -> u32 {
        let Ok((_, value)) = self.query.get_manual(world, entity) else { return last };
        if self.values.get_index(last as usize) == Some(value) {
            return last;
        }
        let known = self.values.get_index_of(value);
        known.unwrap_or_else(|| Arc::make_mut(&mut self.values).insert_full(value.clone()).0) as u32
    }

    fn load(&mut self, world: &mut World, loads: &[Load], sliced: bool) {
        let mut shelves = Shelves::Query(self.query.query_mut(world));
        if sliced {
            shelves.slice();
        }
        let values = self.values.as_slice();
        for &(spot, number) in loads {
            if let Some(value) = shelves.get_mut(spot) {
                value.clone_from(&values[number as usize]);
            }
        }
    }

    fn bytes(&self) -> usize {
        // A hash and an index for each, and a guess at what a large value keeps on the heap.
        self.values.len() * (size_of::<T>() * if std::mem::needs_drop::<T>() { 4 } else { 1 } + 24)
    }

    fn share(&self) -> Arc<dyn Any + Send + Sync> {
        self.values.clone()
    }

    fn adopt(&mut self, values: Arc<dyn Any + Send + Sync>) {
        if let Ok(values) = values.downcast() {
            self.values = values;
        }
    }
}

/// The values that an engine's cards stand for, to hand to another engine of the same kit.
#[derive(Clone)]
pub(crate) struct Deck(Vec<Arc<dyn Any + Send + Sync>>);

/// Where a spawned fighter's state is.
#[derive(Clone, Debug)]
pub(crate) struct Fighter {
    pub entity: Entity,
    cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    spot: Spot,
    column: u32,
    /// The number last saved from or loaded into it.
    last: u32,
}

impl Fighter {
    /// It has been changed from outside, and is no longer as it was last saved or loaded.
    pub(super) fn forget(&mut self) {
        self.cells.iter_mut().for_each(|cell| cell.last = u32::MAX);
    }

    /// How many numbers its card has.
    pub fn card_len(&self) -> usize {
        self.cells.len()
    }
}

/// Loads that are made again and again, sorted by column beforehand.
pub(crate) struct Reset(Vec<Vec<Load>>);

pub(super) struct Cards {
    columns: Vec<Box<dyn Column>>,
    ids: Vec<ComponentId>,
    /// For each column, the loads that wait to be made together.
    pending: Vec<Vec<Load>>,
    any_pending: bool,
    /// Whether every entity has a [`Shelf`](super::shelves::Shelf) that is its table's alone.
    pub shelved: bool,
}

impl Cards {
    pub fn new<'a>(world: &mut World, types: impl Iterator<Item = &'a StateType>) -> Self {
        let mut cards = Self {
            columns: Vec::new(),
            ids: Vec::new(),
            pending: Vec::new(),
            any_pending: false,
            shelved: true,
        };
        for state in types {
            let id = (state.register)(world);
            if !cards.ids.contains(&id) {
                cards.ids.push(id);
                cards.pending.push(Vec::new());
                cards.columns.push((state.column)(world));
            }
        }
        cards
    }

    pub fn locate(&mut self, world: &World, member: &Member) -> Fighter {
        self.columns.iter_mut().for_each(|column| column.update(world));
        let mut cells = Vec::new();
        for holder in &member.holders {
            let entity = world.entity(holder.spot.entity);
            let held = (0..).zip(&self.ids).filter(|(_, id)| entity.contains_id(**id));
            cells.extend(held.map(|(column, _)| Cell {
                spot: holder.spot,
                column,
                last: u32::MAX,
            }));
        }
        Fighter { entity: member.spot.entity, cells }
    }

    /// Takes the columns that are `untouched`, as in [`load`](Self::load), on trust.
    pub fn save(
        &mut self,
        world: &mut World,
        fighter: &mut Fighter,
        card: &mut impl Extend<u32>,
        untouched: u64,
    ) {
        self.flush(world);
        card.extend(fighter.cells.iter_mut().map(|cell| {
            if cell.last == u32::MAX || untouched.unbounded_shr(cell.column) & 1 == 0 {
                cell.last =
                    self.columns[cell.column as usize].save(world, cell.spot.entity, cell.last);
            }
            cell.last
        }));
    }

    /// `untouched` has a bit for each of the first columns in which the fighter is known to be as it
    /// was last saved or loaded. The load takes effect at the next [`flush`](Self::flush).
    #[inline]
    pub fn load(&mut self, fighter: &mut Fighter, card: &[u32], untouched: u64) {
        self.any_pending = true;
        for (cell, &number) in fighter.cells.iter_mut().zip(card) {
            if cell.last != number || untouched.unbounded_shr(cell.column) & 1 == 0 {
                self.pending[cell.column as usize].push((cell.spot, number));
                cell.last = number;
            }
        }
    }

    /// Loads just these of a card's cells, after any loads that wait.
    #[inline]
    pub fn amend(&mut self, fighter: &Fighter, card: &[u32], cells: &[usize]) {
        self.any_pending = true;
        for &at in cells {
            let Cell { spot, column, .. } = fighter.cells[at];
            self.pending[column as usize].push((spot, card[at]));
        }
    }

    pub fn remember(&self) -> Reset {
        Reset(self.pending.clone())
    }

    #[inline]
    pub fn reset(&mut self, reset: &Reset, untouched: u64) {
        self.any_pending = true;
        for (column, (pending, loads)) in (0..).zip(self.pending.iter_mut().zip(&reset.0)) {
            if untouched.unbounded_shr(column) & 1 == 0 {
                pending.extend_from_slice(loads);
            }
        }
    }

    #[inline]
    pub fn flush(&mut self, world: &mut World) {
        if std::mem::take(&mut self.any_pending) {
            for (column, loads) in
                self.columns.iter_mut().zip(&mut self.pending).filter(|one| !one.1.is_empty())
            {
                column.load(world, loads, self.shelved && loads.len() >= WORTH_SLICING);
                loads.clear();
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.columns.iter().map(|column| column.bytes()).sum()
    }

    pub fn deck(&self) -> Deck {
        Deck(self.columns.iter().map(|column| column.share()).collect())
    }

    pub fn adopt(&mut self, deck: &Deck) {
        self.columns
            .iter_mut()
            .zip(&deck.0)
            .for_each(|(column, values)| column.adopt(values.clone()));
    }
}
