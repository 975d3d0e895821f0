//! `turn_order = "teams"`: each team has one turn in a round, and cycles through its members.
//!
//! The queue has one seat for each team: that of the member who acted last.

use super::order::{Order, Queue, Rollers, Scores, Turnout, rank};
use crate::dice::Dice;
use crate::engine::seat::Seat;

pub(super) struct Teams;

/// A fighter's team, in a circle that starts behind it and ends with it.
fn circle<'f>(seat: Seat, turnout: Turnout<'f>) -> impl DoubleEndedIterator<Item = Seat> + use<'f> {
    let own = turnout.attendance.entry(seat);
    let behind = turnout.attendance.count_before(turnout.lineup, seat) + 1;
    let (before, after) = turnout.lineup.split_at(behind.min(turnout.lineup.len()));
    let everyone = after.iter().chain(before).copied();
    everyone.filter(move |&other| turnout.attendance.entry(other).team == own.team)
}

fn next_member(queue: &Queue, at: usize, turnout: Turnout) -> Option<Seat> {
    let last = queue.seats[at];
    (turnout.attendance.strength(turnout.attendance.entry(last).team) > 0).then_some(())?;
    circle(last, turnout).find(|&seat| queue.is_ready(seat, turnout.attendance))
}

impl Order for Teams {
    fn rollers(&self) -> [Rollers; 2] {
        [Rollers::Standing, Rollers::Nobody]
    }

    fn has_places(&self) -> bool {
        false
    }

    /// Each team has the highest initiative among its members.
    fn open(&self, queue: &mut Queue, turnout: Turnout, scores: &mut Scores, dice: &mut Dice) {
        let mut teams = indexmap::IndexMap::<u32, (f64, Seat)>::new();
        for &mut (score, seat) in scores {
            let team = teams.entry(turnout.attendance.entry(seat).team).or_insert((score, seat));
            *team = (team.0.max(score), seat);
        }
        let mut teams: Vec<_> = teams.into_values().collect();
        rank(&mut teams, dice);
        queue.seats.clear();
        queue.seats.extend(teams.into_iter().map(|team| team.1));
    }

    fn begin_round(&self, queue: &mut Queue, turnout: Turnout, _: &mut Scores, _: &mut Dice) {
        // A team that has yet to act starts from its first member, whoever has joined since.
        if queue.cursor == 0 && !queue.newcomers.is_empty() {
            for last in &mut queue.seats {
                let rank = |seat: &Seat| turnout.attendance.entry(*seat).rank;
                *last = circle(*last, turnout).max_by_key(rank).unwrap_or(*last);
            }
        }
    }

    fn rounds_per_turn(&self, Turnout { attendance, .. }: Turnout, _: &Scores) -> f64 {
        let size = |&seat: &Seat| attendance.strength(attendance.entry(seat).team);
        attendance.standing().iter().map(size).max().unwrap_or(1) as f64
    }

    fn find_next(&self, queue: &Queue, turnout: Turnout) -> Option<usize> {
        (queue.cursor..queue.seats.len()).find(|&at| next_member(queue, at, turnout).is_some())
    }

    fn take(&self, queue: &mut Queue, at: usize, turnout: Turnout, _: &mut Dice) -> Seat {
        queue.seats[at] = next_member(queue, at, turnout).unwrap_or(queue.seats[at]);
        queue.seats[at]
    }

    fn dismiss(&self, queue: &mut Queue, seat: Seat, turnout: Turnout) {
        for last in queue.seats.iter_mut().filter(|last| **last == seat) {
            *last = circle(seat, turnout).nth_back(1).unwrap_or(seat);
        }
    }
}
