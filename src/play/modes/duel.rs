//! Duels, one after another, with everything carried over.

use super::{Ending, Runner, outcome};
use crate::engine::{Seat, Verdict};

impl Runner<'_> {
    pub(super) fn next_duel(&mut self, duels: &[[Seat; 2]]) -> Option<Ending> {
        let bout = self.arena.bout();
        let has_ended = matches!(bout.position.verdict, Some(Verdict::Ending(_)));
        if let Some(duel) = duels.get(bout.position.clock.encounter as usize).filter(|_| !has_ended)
        {
            bout.open(*duel);
            return None;
        }
        let first = duels.last().map(|duel| self.scenario.cast[duel[0].index()].team);
        let outcome =
            outcome(self.scenario, &bout.position, |winner| usize::from(Some(winner) != first));
        Some(Ending::of(&bout.position, outcome, None))
    }
}
