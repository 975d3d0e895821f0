//! Counting where fighters stand and fall, for a simulation's heat map.

use super::board::Board;
use crate::extend::*;

pub(super) fn count_footfall(mut everyone: Rule<&Combatant>) {
    everyone.on(Moment::TurnEnd, |_, fight| {
        if fight.is_standing(fight.me()) {
            count(Presence::Turn, fight);
        }
    });
    everyone.on(Moment::Out, |_, fight| count(Presence::Fall, fight));
}

fn count(presence: Presence, fight: &mut Fight) {
    fight.with_space(|board: &Board, fight| {
        if let Some(place) = board.placed(fight.me(), fight) {
            fight.count_presence(presence, place.into());
        }
    });
}
