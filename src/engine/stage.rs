//! What every system knows about the world that it runs in. None of it is part of a fight's state.

use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;

use super::book::{Book, Reads};
use super::gate::Present;
use super::step::Cue;
use super::tally::Tally;

/// A bit for each mechanic in use. Two may share a bit, which costs a lookup and nothing else.
pub(super) type Mask = u16;

/// One resource in two halves, so that a formula can be borrowed while it changes the stage.
#[derive(Resource)]
pub(super) struct Props {
    pub book: Arc<Book>,
    pub stage: Stage,
}

pub(super) struct Stage {
    pub reads: Reads,
    /// How many bouts, from the first, are in use. The rest are not even looked at.
    pub width: usize,
    /// All that any bout's cue can come to in this run, so that an idle rule need look at none.
    pub forecast: Cue,
    pub present: Present,
    /// Whether to take components as slices. See [`shelves`](super::shelves).
    pub sliced: bool,
    /// Whether any rule answers the start, or the end, of a fight. If none does, that takes no step.
    pub answers_open: bool,
    pub answers_close: bool,
    /// Whether anyone can start hidden, or has hidden since. If not, `Hidden` is left alone.
    pub hiding: bool,
    /// Whether any rule has changed anyone's `Stats`. If not, they need no resetting.
    pub stats_changed: bool,
    /// The sums over all bouts, by seat. Empty if nobody is counting.
    pub tallies: Vec<Tally>,
    pub bits: Vec<(ComponentId, Mask)>,
}

/// The bits of the mechanics that these components belong to.
pub(super) fn mask_of(world: &World, components: impl Iterator<Item = ComponentId>) -> Mask {
    let bits = world.get_resource::<Props>().map_or(&[][..], |props| &props.stage.bits);
    let bit = |id| bits.iter().find(|(known, _)| *known == id).map_or(0, |(_, bit)| *bit);
    components.fold(0, |mask, id| mask | bit(id))
}
