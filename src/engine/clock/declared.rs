//! `turn_order = "declared"`: a round's order is settled once everyone has chosen what to do in it.

use super::order::{Order, Queue, Scores, Turnout, rank};
use crate::dice::Dice;
use crate::engine::seat::Seat;

pub(super) struct Declared;

impl Order for Declared {
    fn begin_round(&self, queue: &mut Queue, turnout: Turnout, _: &mut Scores, _: &mut Dice) {
        queue.line_up(turnout.lineup);
    }
}

/// Sorts the standing among the places that they have: by `priority`, and then by their scores.
pub(super) fn sort(
    queue: &mut Queue,
    scores: &mut Scores,
    priority: impl Fn(Seat) -> f64,
    dice: &mut Dice,
) {
    scores.sort_by(|a, b| priority(b.1).total_cmp(&priority(a.1)));
    scores.chunk_by_mut(|a, b| priority(a.1) == priority(b.1)).for_each(|tier| rank(tier, dice));
    let mut sorted: smallvec::SmallVec<[Seat; 16]> = scores.iter().map(|score| score.1).collect();
    sorted.sort_unstable();
    let places = queue.seats.iter_mut().filter(|seat| sorted.binary_search(seat).is_ok());
    places.zip(scores).for_each(|(place, score)| *place = score.1);
}
