//! A checked description of a fighter, from which any number can be made.

use std::any::TypeId;
use std::ops::Range;
use std::sync::Arc;

use super::component::{ComponentType, State, Value};
use super::sheet::{Holding, Sheet};
use crate::base::Name;
use crate::formula::Stat;

/// One key's components.
#[derive(Clone)]
pub(crate) struct Part {
    /// The mechanic's place in the registry.
    pub mechanic: usize,
    pub values: Arc<[Arc<dyn Value>]>,
}

/// The fighter itself, an item or a status.
#[derive(Clone, Default)]
pub(crate) struct HolderTemplate {
    pub name: Name,
    pub parts: Vec<Part>,
    pub holding: Arc<Holding>,
}

impl HolderTemplate {
    pub fn values(&self) -> impl Iterator<Item = Arc<dyn Value>> {
        self.parts.iter().flat_map(|part| part.values.iter().cloned())
    }
}

#[derive(Clone)]
pub(crate) struct FighterTemplate {
    pub own: HolderTemplate,
    pub items: Vec<HolderTemplate>,
    pub sheet: Arc<Sheet>,
}

impl FighterTemplate {
    /// The mechanics that it or its items have.
    pub fn mechanics(&self) -> impl Iterator<Item = usize> {
        let holders = self.items.iter().chain([&self.own]);
        holders.flat_map(|holder| &holder.parts).map(|part| part.mechanic)
    }
}

/// Where a bout finds one of a holder's components.
pub enum Slot {
    Fixed(Arc<dyn Value>),
    /// Its place among the fighter's states.
    State(usize),
}

/// A fighter itself, an item or a status, as a bout knows it.
pub struct Holder {
    pub(crate) holding: Arc<Holding>,
    /// A copy of the holding's.
    pub(crate) switch: Option<Stat>,
    pub(crate) slots: Vec<(TypeId, Slot)>,
    pub(crate) states: Range<usize>,
}

impl Holder {
    /// Those of its `values` that are state join the fighter's `states`. Of two with one type the
    /// later counts, as on an entity.
    pub(crate) fn new(
        holding: Arc<Holding>,
        values: &[Arc<dyn Value>],
        types: &[ComponentType],
        states: &mut Vec<Box<dyn State>>,
    ) -> Self {
        let (first, mut slots) = (states.len(), Vec::<(TypeId, Slot)>::new());
        for value in values.iter().rev() {
            let id = value.id();
            if slots.iter().all(|slot| slot.0 != id) {
                let as_state = types.iter().filter(|it| it.id == id).find_map(|it| it.as_state);
                slots.push(match as_state.and_then(|as_state| as_state(&**value)) {
                    Some(state) => {
                        states.push(state);
                        (id, Slot::State(states.len() - 1))
                    }
                    None => (id, Slot::Fixed(Arc::clone(value))),
                });
            }
        }
        // States are what is looked for during a fight.
        slots.sort_by_key(|slot| matches!(slot.1, Slot::Fixed(_)));
        Self { switch: holding.switch, holding, slots, states: first..states.len() }
    }

    #[inline]
    pub(crate) fn slot<T: 'static>(&self) -> Option<&Slot> {
        self.slot_of(TypeId::of::<T>())
    }

    #[inline]
    pub(crate) fn slot_of(&self, id: TypeId) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.0 == id).map(|slot| &slot.1)
    }
}
