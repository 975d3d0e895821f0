//! `turn_order = "simultaneous"`: as listed, but everyone who stood as the turns began has one, and
//! takes it as things were for it then.

use super::order::{Order, Outset, Queue, Turnout};

pub(super) struct Simultaneous;

impl Order for Simultaneous {
    fn begin_turns(&self, queue: &mut Queue, turnout: Turnout) {
        let attendance = turnout.attendance;
        let seats = turnout.lineup.iter().map(|seat| seat.index() + 1).max();
        queue.outsets.resize(seats.unwrap_or(0), None);
        let mut places = smallvec::SmallVec::<[u32; 8]>::from_elem(0, attendance.teams());
        for &seat in attendance.standing() {
            let team = attendance.entry(seat).team;
            let (place, team) = (&mut places[team as usize], attendance.strength(team));
            *place += 1;
            queue.outsets[seat.index()] = (!queue.is_newcomer(seat)).then(|| Outset {
                health: turnout.fighters.health(seat),
                place: *place,
                allies: team as u32 - 1,
                enemies: (attendance.standing().len() - team) as u32,
            });
        }
    }

    fn find_next(&self, queue: &Queue, turnout: Turnout) -> Option<usize> {
        (queue.cursor..queue.seats.len()).find(|&at| {
            let seat = queue.seats[at];
            matches!(queue.outsets.get(seat.index()), Some(Some(_)))
                || turnout.attendance.is_standing(seat)
                || turnout.fighters.is_restless(seat)
        })
    }
}
