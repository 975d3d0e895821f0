//! What came of a step: the difference between the bout before it and after.

use smallvec::SmallVec;

use crate::amount::Amount;
use crate::engine::bout::{Bout, Mark, Tally};
use crate::engine::seat::Seat;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sequel {
    changes: SmallVec<[Change; 2]>,
    /// The number of the situation that it leaves, unless nothing is queued.
    pub situation: Option<u32>,
    blows: u32,
    /// Whom its blow felled without a look at how much health that took. The marks then have all the
    /// damage as dealt, and none as overkill.
    felled: Option<Seat>,
    marks: Box<[Mark]>,
}

/// What became of one fighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Change {
    seat: Seat,
    /// What was added to its health, and to where its healing stops.
    health: i64,
    max_health: i64,
    /// The number of its new state, and whether it is then hidden.
    state: Option<(u32, bool)>,
    goes_out: bool,
}

/// How often a sequel has come about since the tallies were brought up to date.
#[derive(Clone, Copy, Default)]
pub(super) struct Repeats {
    times: u64,
    overkill: i128,
}

impl Sequel {
    /// That of a traced step, whose fighters have been saved again. `states` were their numbers
    /// before it, and `blows` the turn's.
    pub fn of(bout: &mut Bout, states: &[u32], blows: u32, situation: Option<u32>) -> Self {
        let roll = bout.attendance.roll();
        let (members, blows) = (std::mem::take(&mut bout.members), bout.effort.blows - blows);
        let trace = bout.trace();
        let mut changes = SmallVec::new();
        for ((member, start), &state) in members.iter().zip(&trace.healths).zip(states) {
            let goes_out = (trace.roll.standing & !roll.standing) >> member.seat.index() & 1 == 1;
            let state = (member.saved.state != state).then_some((member.saved.state, member.body.hidden));
            if member.health != *start || state.is_some() || goes_out {
                let health = (member.health.current - start.current).hundredths();
                let max_health = (member.health.max - start.max).hundredths();
                changes.push(Change { seat: member.seat, health, max_health, state, goes_out });
            }
        }
        let (mut marks, mut felled) = (Box::<[Mark]>::from(&trace.marks[..]), None);
        for mark in &mut marks {
            if let Mark::Harm { target, dealt, overkill, is_blow: true, .. } = mark
                && members[target.index()].health.is_out()
                && *dealt > Amount::ZERO
                && trace.exact >> target.index() & 1 == 0
            {
                (*dealt, *overkill, felled) = (*dealt + *overkill, Amount::ZERO, Some(*target));
            }
        }
        bout.members = members;
        Self { changes, situation, blows, felled, marks }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of::<Repeats>() + size_of_val(&*self.marks) + 32
    }

    /// Brings it about again. Fighters whose state changes are left to catch up with it.
    #[inline(always)]
    pub fn repeat(&self, bout: &mut Bout, repeats: &mut Repeats) {
        for change in &self.changes {
            let member = &mut bout.members[change.seat.index()];
            let (current, max) = (member.health.current.hundredths(), member.health.max.hundredths());
            member.health.current = Amount::from_hundredths(current + change.health);
            member.health.max = Amount::from_hundredths(max + change.max_health);
            if let Some((state, hidden)) = change.state {
                let has_changed = member.body.hidden != hidden;
                member.owe(state, hidden);
                if has_changed {
                    bout.attendance.set_hidden(change.seat, hidden);
                }
            }
            if change.goes_out {
                bout.attendance.strike_off(change.seat);
            }
        }
        bout.effort.steps += 1;
        bout.effort.blows += self.blows;
        repeats.times += 1;
        if let Some(felled) = self.felled {
            repeats.overkill -= i128::from(bout.members[felled.index()].health.current.hundredths());
        }
    }

    /// Adds its repeats to the tallies.
    pub fn tally(&self, repeats: Repeats, tallies: &mut [Tally]) {
        for mark in &self.marks {
            let is_felling = matches!(mark, Mark::Harm { is_blow: true, .. }) && self.felled.is_some();
            mark.add_to(tallies, repeats.times, if is_felling { repeats.overkill } else { 0 });
        }
    }
}
