//! `turn_order = "random"`: each turn goes to a standing fighter, drawn evenly. A round has as many
//! turns as the fight began with fighters, and one more for each summons that stands.

use super::order::{Order, Queue, Scores, Turnout};
use crate::dice::Dice;
use crate::engine::attendance::Attendance;
use crate::engine::seat::{Seat, Seats};

pub(super) struct Random;

impl Order for Random {
    fn has_places(&self) -> bool {
        false
    }

    fn begin_round(&self, queue: &mut Queue, turnout: Turnout, _: &mut Scores, _: &mut Dice) {
        // Only the length of the queue counts, and only summonses change that.
        if !queue.newcomers.is_empty() || queue.seats.last() == Some(&Seat::NOBODY) {
            let (summonses, others): (Seats, Seats) =
                turnout.lineup.iter().copied().partition(|&seat| turnout.fighters.is_summons(seat));
            queue.line_up(&others);
            let standing =
                summonses.into_iter().filter(|&seat| turnout.attendance.is_standing(seat));
            queue.seats.extend(standing.map(|_| Seat::NOBODY));
        }
    }

    #[inline(always)]
    fn find_next(&self, queue: &Queue, turnout: Turnout) -> Option<usize> {
        // A fight goes on with nobody standing while others wait on a bench.
        let mut standing = turnout.attendance.standing().iter();
        let anyone = standing
            .any(|&seat| queue.newcomers.is_empty() || queue.is_ready(seat, turnout.attendance));
        (anyone && queue.cursor < queue.seats.len()).then_some(queue.cursor)
    }

    #[inline(always)]
    fn take(&self, queue: &mut Queue, _: usize, turnout: Turnout, dice: &mut Dice) -> Seat {
        let standing = turnout.attendance.standing();
        if queue.newcomers.is_empty() {
            standing[dice.pick(standing.len())]
        } else {
            draw_one_who_is_ready(queue, turnout.attendance, dice)
        }
    }
}

#[cold]
fn draw_one_who_is_ready(queue: &Queue, attendance: &Attendance, dice: &mut Dice) -> Seat {
    let standing = attendance.standing().iter().copied();
    let ready: Seats = standing.filter(|&one| queue.is_ready(one, attendance)).collect();
    ready[dice.pick(ready.len())]
}
