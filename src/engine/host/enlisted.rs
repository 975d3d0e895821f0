//! What the engine keeps on the entities of fighters and their holders.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use crate::engine::fighter::{Grant, Sheet};
use crate::engine::ruleset::Contents;
use crate::formula::Stat;

/// On each fighter.
#[derive(Component)]
pub(super) struct Enlisted {
    pub sheet: Arc<Sheet>,
    /// The fighter itself, its items, and the statuses that could lend it something. Queued steps and
    /// bonuses name a holder by its place here, so none ever moves: an item that goes leaves its
    /// place empty, and one that comes takes an empty place or a new one.
    pub holders: Vec<Option<Entity>>,
    /// What its items added to its stats as they entered.
    pub granted: Vec<(Entity, Stat, f64)>,
}

/// On a bout's spare fighter until it is summoned. It is `Disabled` too, so that no query finds it.
#[derive(Component)]
pub(super) struct Unsummoned;

/// On each holder.
#[derive(Component)]
pub(super) struct Holds(pub Contents);

/// On each item.
#[derive(Component)]
pub(super) struct Kit {
    pub grants: Vec<Grant>,
    /// Whether it came to a fighter that had entered, and so has yet to enter by itself.
    pub is_new: bool,
}

/// On what lasts only as long as another entity does: a status's holder, or a bout's summons.
#[derive(Component)]
#[relationship(relationship_target = Dependants)]
pub(super) struct DependsOn(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = DependsOn, linked_spawn)]
pub(super) struct Dependants(Vec<Entity>);
