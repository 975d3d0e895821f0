//! Components that change during a fight, and so must be reset, saved and compared.

use std::any::TypeId;
use std::hash::Hash;

use bevy_ecs::component::{ComponentId, Mutable};
use bevy_ecs::prelude::*;

use super::audience::Audience;
use super::phase::Phase;
use super::rule::Rule;
use super::spec::{Condition, SystemSpec};
use crate::engine::bout::Moments;
use crate::engine::snapshot::{Column, column_of};

/// A type of state, as a ruleset knows it.
#[derive(Clone, Copy)]
pub(crate) struct StateType {
    pub id: TypeId,
    pub(in crate::engine) register: fn(&mut World) -> ComponentId,
    pub(in crate::engine) column: fn(&mut World) -> Box<dyn Column>,
    /// Has an entity remember its value, and makes the system that gives that back.
    pub(super) remember: fn(&mut EntityWorldMut),
    pub(super) reset: fn() -> SystemSpec,
}

/// A state as it was spawned, on a holder that can start afresh in the middle of a fight.
#[derive(Component)]
struct Pristine<T: Component>(T);

impl StateType {
    pub fn of<T: Component<Mutability = Mutable> + Clone + Eq + Hash>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            register: World::register_component::<T>,
            column: column_of::<T>,
            remember: |entity| {
                if let Some(state) = entity.get::<T>().cloned() {
                    entity.insert(Pristine(state));
                }
            },
            reset: || SystemSpec::new("", Phase::Begin, Condition::Always, reset::<T>),
        }
    }
}

fn reset<T: Component<Mutability = Mutable> + Clone>(
    mut holders: Rule<(&'static Pristine<T>, &'static mut T)>,
) {
    holders.visit(
        Moments::RESET,
        Audience::Actor,
        |_| true,
        |tables, at, _| {
            if let Some((pristine, state)) = tables.get(at) {
                state.clone_from(&pristine.0);
            }
        },
    );
}
