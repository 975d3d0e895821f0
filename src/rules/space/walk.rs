//! Going along a path. Where anyone answers steps, each is announced and waits for the answers.

use super::board::{Board, hundredths};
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
    /// What it can still spend. Answers can lower that, and the ground that it crosses cannot.
    left: u32,
    /// The bits of its `move` when last looked at, to tell what an answer has taken.
    speed: u64,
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
        let speed = board.speed(fight).to_bits();
        return Walk { from, path, stage: Stage::Arrived, left, speed }.go_on(board, fight);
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
            let speed = board.speed(fight);
            let lost = f64::from_bits(std::mem::replace(&mut self.speed, speed.to_bits())) - speed;
            if self.stage != Stage::Stepped {
                self.left = self.left.saturating_sub(hundredths(lost));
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
