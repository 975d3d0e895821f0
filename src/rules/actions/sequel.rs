//! What an action remembers for its `on_hit`, its `then` and its `again`.

use super::candidates::beside;
use super::repertoire::Entry;
use crate::extend::*;

/// The task of going through an action's `then`, or its `on_hit` for one blow.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Sequel {
    pub entry: u32,
    /// The first of that list that has not had its chance.
    pub next: u32,
    pub is_for_a_blow: bool,
    pub landed: Vec<Seat>,
    pub beside: Vec<Seat>,
    pub party: Option<Seat>,
    pub locals: Locals,
}

impl Sequel {
    /// For an action that begins now, on the other party.
    #[inline]
    pub fn new(entry: &Entry, party: Option<Seat>, locals: Locals, fight: &Fight) -> Self {
        let beside = match entry.looks_beside.zip(fight.other()) {
            Some((with_the_fallen, target)) => beside(target, with_the_fallen, fight),
            None => Vec::new(),
        };
        let (next, landed) = (entry.followers.start, Vec::new());
        Self { entry: entry.index, next, is_for_a_blow: false, landed, beside, party, locals }
    }

    /// That of the action of mine that was the last to begin.
    pub fn queued<'f>(fight: &'f mut Fight) -> Option<&'f mut Self> {
        fight.queued(|sequel| Some(sequel))
    }

    /// Queues the `on_hit` of the blow that has just landed.
    pub fn queue_riders(entry: &Entry, fight: &mut Fight) {
        let (locals, landed) = (fight.bind_roll(), fight.other().into_iter().collect());
        let Some(whole) = Self::queued(fight).cloned() else { return };
        let riders =
            Self { next: entry.riders.start, is_for_a_blow: true, landed, locals, ..whole };
        fight.queue_more(riders);
    }
}
