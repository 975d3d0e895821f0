//! `turn_order = "initiative"` and `"initiative each round"`: the highest goes first.

use super::order::{Order, Queue, Rollers, Scores, Turnout, rank};
use crate::dice::Dice;

/// Rolled once a fight.
pub(super) struct Once {
    /// Whether a summons may have to be fitted in later, for which the scores must be kept.
    pub keeps_scores: bool,
}

impl Order for Once {
    fn rollers(&self) -> [Rollers; 2] {
        [Rollers::Everyone, Rollers::Newcomers]
    }

    fn open(&self, queue: &mut Queue, _: Turnout, scores: &mut Scores, dice: &mut Dice) {
        rank(scores, dice);
        for (at, &(score, seat)) in scores.iter().enumerate() {
            queue.seats[at] = seat;
            if self.keeps_scores {
                queue.set_number(seat, score);
            }
        }
    }

    /// A newcomer goes behind all who rolled as much as it does.
    fn begin_round(&self, queue: &mut Queue, _: Turnout, scores: &mut Scores, _: &mut Dice) {
        for &mut (score, seat) in scores {
            let is_ahead =
                |&other: &_| crate::base::paper::compare(queue.number(other), score).is_ge();
            queue.seats.insert(queue.seats.partition_point(is_ahead), seat);
            queue.set_number(seat, score);
        }
    }
}

/// Rolled as each round begins.
pub(super) struct EachRound;

impl Order for EachRound {
    fn rollers(&self) -> [Rollers; 2] {
        [Rollers::Nobody, Rollers::Standing]
    }

    /// The standing are sorted among the places that they have. The fallen keep theirs.
    fn begin_round(
        &self,
        queue: &mut Queue,
        turnout: Turnout,
        scores: &mut Scores,
        dice: &mut Dice,
    ) {
        queue.seats.extend_from_slice(&queue.newcomers);
        rank(scores, dice);
        let places = queue.seats.iter_mut().filter(|seat| turnout.attendance.is_standing(**seat));
        places.zip(scores).for_each(|(place, score)| *place = score.1);
    }
}
