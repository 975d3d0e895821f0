//! Mechanics' components, for an engine that knows none of their types.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;

/// A component as it was loaded.
pub trait Value: Any + Send + Sync {
    fn insert_into(&self, entity: &mut EntityWorldMut);
}

impl<T: Component + Clone> Value for T {
    fn insert_into(&self, entity: &mut EntityWorldMut) {
        entity.insert(self.clone());
    }
}

impl dyn Value {
    pub(crate) fn id(&self) -> TypeId {
        (self as &dyn Any).type_id()
    }
}

/// A component that changes during a fight, and so must be reset, saved and compared.
pub trait State: Any + Send + Sync {
    fn boxed(&self) -> Box<dyn State>;
    fn copy_to(&self, other: &mut Box<dyn State>);
    fn equals(&self, other: &dyn State) -> bool;
    fn hash_into(&self, hasher: &mut dyn Hasher);
    fn read(&mut self, entity: EntityRef);
    /// Touches the entity's component only if it differs.
    fn write(&self, entity: &mut EntityWorldMut);
}

impl<T: Component<Mutability = Mutable> + Clone + Eq + Hash> State for T {
    fn boxed(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn copy_to(&self, other: &mut Box<dyn State>) {
        match (&mut **other as &mut dyn Any).downcast_mut::<T>() {
            Some(other) => other.clone_from(self),
            None => *other = self.boxed(),
        }
    }

    fn equals(&self, other: &dyn State) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn hash_into(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }

    fn read(&mut self, entity: EntityRef) {
        if let Some(own) = entity.get::<T>() {
            self.clone_from(own);
        }
    }

    fn write(&self, entity: &mut EntityWorldMut) {
        if let Some(mut own) = entity.get_mut::<T>().filter(|own| **own != *self) {
            (*own).clone_from(self);
        }
    }
}

/// A bout's copy of one state. Several parameters of a system can each borrow their own.
pub type StateCell = RefCell<Box<dyn State>>;

/// By seat, the states of all a fighter's holders. They lie beside the bout and not in it, since a
/// rule has its own and the whole fight in hand at once.
pub(crate) type States = Vec<Vec<StateCell>>;

/// A type of component that some mechanic has registered.
#[derive(Clone, Copy)]
pub(crate) struct ComponentType {
    pub id: TypeId,
    pub read: fn(EntityRef) -> Option<Arc<dyn Value>>,
    pub has_changed: fn(EntityRef) -> bool,
    /// Present if it is state.
    pub as_state: Option<AsState>,
}

type AsState = fn(&dyn Any) -> Option<Box<dyn State>>;

impl ComponentType {
    pub fn fixed<T: Component + Clone>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            read: |entity| Some(Arc::new(entity.get::<T>()?.clone())),
            has_changed: |entity| entity.get_ref::<T>().is_some_and(|it| it.is_changed()),
            as_state: None,
        }
    }

    pub fn state<T: Component<Mutability = Mutable> + Clone + Eq + Hash>() -> Self {
        let as_state: AsState = |value| value.downcast_ref::<T>().map(State::boxed);
        Self { as_state: Some(as_state), ..Self::fixed::<T>() }
    }
}
