//! Duels, one after another, with everything carried over.

use super::runner::outcome;
use super::{Ending, Runner};
use crate::engine::Seat;

impl Runner<'_> {
    pub(super) fn next_duel(&mut self, lane: usize, duels: &[[Seat; 2]]) -> Option<Ending> {
        let bout = self.engine.bout(lane);
        if let Some(duel) = duels.get(bout.position.encounter as usize) {
            bout.open(*duel);
            return None;
        }
        let first = duels.last().map(|duel| duel[0]);
        let outcome =
            outcome(self.scenario, &bout.position, |winner| usize::from(Some(winner) != first));
        Some(Ending::of(&bout.position, outcome, None))
    }
}
