//! The round under way, and the system that fights it.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::field::StartingField;
use super::pairs::Pair;
use super::ring::Decision;
use super::venue::Venue;
use crate::base::{Error, Result};
use crate::scenario::Roster;

self_cell::self_cell!(
    /// A venue together with the roster that it borrows, so that a world can own it.
    pub(super) struct Grounds {
        owner: Arc<Roster>,
        #[not_covariant]
        dependent: Venue,
    }
);

#[derive(Resource, Default)]
pub(super) struct Round {
    pub pairs: Vec<Pair>,
    /// Those of the pairs that have fought, in the same order.
    pub decisions: Vec<Decision>,
    pub is_last: bool,
    /// Whether the fighting has stopped for a narrator to catch up. The next run goes on with it.
    is_paused: bool,
    failure: Option<Error>,
}

impl Round {
    pub fn duels(&self) -> impl DoubleEndedIterator<Item = (Pair, Decision)> {
        self.pairs.iter().copied().zip(self.decisions.iter().copied())
    }

    /// Makes it a round with nobody paired yet.
    pub fn reset(&mut self) {
        self.pairs.clear();
        self.decisions.clear();
        (self.is_last, self.is_paused) = (false, false);
    }

    /// Has duels fought, and notes whether they failed or paused.
    pub fn fight_with(
        &mut self,
        grounds: &mut Grounds,
        fight: impl FnOnce(&mut Self, &mut Venue) -> Result<()>,
    ) {
        grounds.with_dependent_mut(|_, venue| {
            self.failure = fight(self, venue).err();
            self.is_paused = venue.is_paused;
        });
    }

    /// Whether there is nothing more to run. It fails if a duel did.
    pub fn ends_tournament(&mut self) -> Result<bool> {
        self.failure.take().map_or(Ok(self.is_last && !self.is_paused), Err)
    }
}

pub(super) fn is_fought(round: Res<Round>) -> bool {
    !round.is_paused && round.failure.is_none()
}

pub(super) fn is_last(round: Res<Round>) -> bool {
    round.is_last
}

/// Every pair duels, fresh.
pub(super) fn fight(
    mut round: ResMut<Round>,
    field: Res<StartingField>,
    mut grounds: NonSendMut<Grounds>,
) {
    round.fight_with(&mut grounds, |round, venue| {
        venue.hold_round(&field, &round.pairs, &mut round.decisions)
    });
}
