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
    stage: Stage,
    /// What it has left of the movement that it set out with, and what its `move` allowed after its last step.
    /// Only what answers take off the second comes off the first: where it has got to does not count.
    left: u32,
    allowed: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    /// It has taken a step, and waits for what the terrain there lends it.
    Stepped,
    Arrived,
    /// Its next step has been announced.
    Leaving,
}

pub(super) fn walk(board: &Board, path: Path, fight: &mut Fight) {
    let Some(&(end, _)) = path.last() else { return };
    if fight.anyone_can(Capability::HEED_LEAVING) || fight.anyone_can(Capability::HEED_ARRIVING) {
        let (from, left) = (board.place(fight.me(), fight), board.unspent(fight));
        return Walk { from, path, stage: Stage::Arrived, left, allowed: left }.go_on(board, fight);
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
        loop {
            let allowed = board.unspent(fight);
            let lost = std::mem::replace(&mut self.allowed, allowed).saturating_sub(allowed);
            if self.stage != Stage::Stepped {
                self.left = self.left.saturating_sub(lost);
            } else if fight.anyone_can(Capability::HEED_ARRIVING) {
                fight.announce(NamedMoment::ARRIVED, me);
                return fight.queue(Self { stage: Stage::Arrived, ..self });
            }
            let Some((next, cost)) = self.next(board, fight) else { break };
            if self.stage != Stage::Leaving && fight.anyone_can(Capability::HEED_LEAVING) {
                board.set_beyond(Some(next), fight);
                fight.announce(NamedMoment::LEAVING, me);
                return fight.queue(Self { stage: Stage::Leaving, ..self });
            }
            board.set_beyond(Some(self.from), fight);
            board.spend(cost, 1, fight);
            board.put(next, fight);
            board.tell(false, fight);
            (self.from, self.left, self.stage) =
                (self.path.remove(0).0, self.left - cost, Stage::Stepped);
            if fight.has_queued() {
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
        let is_on_its_way = board.place(me, fight) == self.from && cost <= self.left;
        (can_go_on && is_on_its_way && !is_blocked).then_some((next, cost))
    }
}
