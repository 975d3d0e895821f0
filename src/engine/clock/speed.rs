//! `turn_order = "speed"`: each round adds everyone's initiative to its gauge. While any gauge has
//! the cost of a turn, the fullest acts and loses that much.

use super::order::{Order, Queue, Rollers, Scores, Turnout};
use crate::base::paper;
use crate::dice::Dice;
use crate::engine::seat::Seat;

pub(super) struct Speed {
    pub turn_cost: f64,
}

impl Speed {
    /// The most turns' worth of initiative that one fighter may gain in a round.
    pub const MOST_TURNS: f64 = 1_000.0;
}

impl Order for Speed {
    fn rollers(&self) -> [Rollers; 2] {
        [Rollers::Nobody, Rollers::Standing]
    }

    fn has_places(&self) -> bool {
        false
    }

    /// Gauges only fall during a round, so all its turns can be set out at once: the last first,
    /// since each is removed when it is taken. Those of the fallen wait, in case they are raised.
    fn begin_round(&self, queue: &mut Queue, turnout: Turnout, scores: &mut Scores, _: &mut Dice) {
        for &mut (score, seat) in scores {
            queue.set_number(seat, paper::add(queue.number(seat), score));
        }
        let mut turns = smallvec::SmallVec::<[_; 16]>::new();
        for (listed, &seat) in turnout.lineup.iter().enumerate() {
            let mut gauge = queue.number(seat);
            while !paper::is_less(gauge, self.turn_cost) {
                turns.push((gauge, listed, seat));
                gauge = paper::add(gauge, -self.turn_cost);
            }
        }
        turns.sort_by(|a, b| b.0.total_cmp(&a.0));
        for tied in turns.chunk_by_mut(|a, b| paper::is_equal(a.0, b.0)) {
            tied.sort_by_key(|turn| turn.1);
        }
        queue.seats.clear();
        queue.seats.extend(turns.iter().rev().map(|turn| turn.2));
    }

    fn rounds_per_turn(&self, _: Turnout, scores: &Scores) -> f64 {
        let moving = scores.iter().filter(|score| score.0 > 0.0);
        moving.map(|score| self.turn_cost / score.0).fold(1.0, f64::max)
    }

    #[inline(always)]
    fn find_next(&self, queue: &Queue, turnout: Turnout) -> Option<usize> {
        queue.seats.iter().rposition(|&seat| turnout.attendance.is_standing(seat))
    }

    #[inline(always)]
    fn take(&self, queue: &mut Queue, at: usize, _: Turnout, _: &mut Dice) -> Seat {
        let is_last = at + 1 == queue.seats.len();
        let seat = if is_last { queue.seats.swap_remove(at) } else { queue.seats.remove(at) };
        queue.cursor = 0;
        queue.set_number(seat, paper::add(queue.number(seat), -self.turn_cost));
        seat
    }
}
