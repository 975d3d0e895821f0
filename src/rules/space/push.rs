//! Forcing the target of a blow away, or nearer. That is no step, and provokes nothing.

use super::board::Board;
use super::index::is_taken;
use super::keys::Push;
use crate::extend::*;

pub(super) fn push(mut everyone: Rule<&Combatant>) {
    everyone.on(Moment::Hit, |_, fight| {
        let (me, key) = (fight.me(), fight.attack_key::<Push>(fight.nature()));
        let target = fight.other().filter(|&target| target != me && fight.is_standing(target));
        let Some((Push(steps), target)) = key.zip(target) else { return };
        let steps = fight.eval(*steps);
        fight.as_fighter(target, |fight| {
            fight.with_space(|board, fight| force(board, me, steps, fight))
        });
    });
}

fn force(board: &Board, by: Seat, steps: f64, fight: &mut Fight) {
    let line @ [_, start] = [by, fight.me()].map(|seat| board.place(seat, fight));
    let next = |&now: &_| {
        let next = board.layout.step_along(line, now, steps > 0.0);
        next.filter(|&next| !is_taken(board, next, fight, |_, _| true))
    };
    let way = std::iter::successors(Some(start), next).skip(1);
    if let Some(end) = way.take(Fight::as_count(steps.abs()) as usize).last() {
        board.put(end, fight);
        board.tell(true, fight);
    }
}
