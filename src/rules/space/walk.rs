//! Going along a path. Where anyone answers steps, each is announced and waits for the answers.

use super::board::Board;
use super::grid::Place;
use super::index::is_taken;
use super::placing::step_aside;
use super::survey::Path;
use crate::extend::*;

/// The task of the rest of a walk.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Walk {
    /// Where the walker should be. If it has been forced elsewhere, the walk is over.
    from: Place,
    path: Path,
    /// Whether its next step has been announced.
    is_leaving: bool,
}

pub(super) fn walk(board: &Board, path: Path, fight: &mut Fight) {
    let Some(&(end, _)) = path.last() else { return };
    if fight.anyone_can(Capability::HEED_LEAVING) || fight.anyone_can(Capability::HEED_ARRIVING) {
        return Walk { from: board.place(fight.me(), fight), path, is_leaving: false }
            .go_on(board, fight);
    }
    board.spend(path.iter().map(|step| step.1).sum(), path.len(), fight);
    board.put(end, fight);
    board.tell(false, fight);
}

pub(super) fn go_on(mut everyone: Rule<&Combatant>) {
    everyone.take_up(|_, fight, walk: Walk| {
        _ = fight.with_space(|board, fight| walk.go_on(board, fight))
    });
}

impl Walk {
    fn go_on(mut self, board: &Board, fight: &mut Fight) {
        let me = fight.me();
        while let Some((next, cost)) = self.next(board, fight) {
            if !self.is_leaving && fight.anyone_can(Capability::HEED_LEAVING) {
                board.set_beyond(Some(next), fight);
                fight.announce(NamedMoment::LEAVING, me);
                return fight.queue(Self { is_leaving: true, ..self });
            }
            board.set_beyond(Some(self.from), fight);
            board.spend(cost, 1, fight);
            board.put(next, fight);
            board.tell(false, fight);
            (self.from, self.is_leaving) = (self.path.remove(0).0, false);
            if fight.anyone_can(Capability::HEED_ARRIVING) {
                fight.announce(NamedMoment::ARRIVED, me);
                return fight.queue(self);
            }
        }
        board.set_beyond(None, fight);
        if fight.is_standing(me) {
            step_aside(board, fight);
        }
    }

    /// The next step, unless an answer has put an end to the walk.
    fn next(&self, board: &Board, fight: &mut Fight) -> Option<(Place, u32)> {
        let (me, &(next, cost)) = (fight.me(), self.path.first()?);
        let is_blocked = is_taken(board, next, fight, |fight, seat| fight.is_enemy(seat));
        let can_go_on = fight.can_act(me) && !fight.is(me, Flag::Stunned) && !fight.is_decided();
        let is_on_its_way = board.place(me, fight) == self.from && cost <= board.unspent(fight);
        (can_go_on && is_on_its_way && !is_blocked).then_some((next, cost))
    }
}
