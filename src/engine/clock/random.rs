//! `turn_order = "random"`: each turn goes to a standing fighter, drawn evenly. A round has as many
//! turns as the fight began with fighters, and one more for each summons that stands.

use super::order::{Field, Order, Queue, Scores};
use crate::dice::Dice;
use crate::engine::seat::{Seat, Seats};

pub(super) struct Random;

impl Order for Random {
    fn has_places(&self) -> bool {
        false
    }

    fn begin_round(&self, queue: &mut Queue, field: Field, _: &mut Scores, _: &mut Dice) {
        // Only the length of the queue counts, and only summonses change that.
        if !queue.newcomers.is_empty() || queue.seats.last() == Some(&Seat::NOBODY) {
            let (summonses, others): (Seats, Seats) =
                field.lineup.iter().copied().partition(|&seat| field.fighters.is_summons(seat));
            queue.line_up(&others);
            let standing = summonses.into_iter().filter(|&seat| field.attendance.is_standing(seat));
            queue.seats.extend(standing.map(|_| Seat::NOBODY));
        }
    }

    #[inline(always)]
    fn find_next(&self, queue: &Queue, field: Field) -> Option<usize> {
        let mut standing = field.attendance.standing().iter();
        let anyone =
            queue.newcomers.is_empty() || standing.any(|&seat| queue.is_ready(seat, field));
        (anyone && queue.cursor < queue.seats.len()).then_some(queue.cursor)
    }

    #[inline(always)]
    fn take(&self, queue: &mut Queue, _: usize, field: Field, dice: &mut Dice) -> Seat {
        let standing = field.attendance.standing();
        if queue.newcomers.is_empty() {
            standing[dice.pick(standing.len())]
        } else {
            draw_one_who_is_ready(queue, field, dice)
        }
    }
}

#[cold]
fn draw_one_who_is_ready(queue: &Queue, field: Field, dice: &mut Dice) -> Seat {
    let standing = field.attendance.standing().iter().copied();
    let ready: Seats = standing.filter(|&one| queue.is_ready(one, field)).collect();
    ready[dice.pick(ready.len())]
}
