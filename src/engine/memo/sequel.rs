//! What came of a step: the difference between the bout before it and after.

use smallvec::SmallVec;

use crate::amount::Amount;
use crate::engine::bout::{Bout, Mark, Question, Saved, Tally};
use crate::engine::seat::Seat;
use crate::engine::snapshot::Store;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sequel {
    changes: SmallVec<[Change; 2]>,
    /// The number of the situation that it leaves, unless nothing is queued.
    pub situation: Option<u32>,
    blows: u32,
    /// Whom its blow felled without a look at how much health that took. The marks then have all the
    /// damage as dealt, and none as overkill.
    felled: Option<Seat>,
    /// Whom its blow wounded without a look at the damage, which is then in no change and no mark.
    wounded: Option<Seat>,
    marks: Box<[Mark]>,
}

/// What became of one fighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Change {
    seat: Seat,
    /// What was added to its health, and to where its healing stops.
    health: i64,
    max_health: i64,
    /// The numbers of its new stats and of its new components, or [`Saved::NONE`] for no change.
    body: u32,
    row: u32,
    hidden: Option<bool>,
    goes_out: bool,
}

/// How often a sequel has come about since the tallies were brought up to date.
#[derive(Clone, Copy, Default)]
pub(super) struct Repeats {
    times: u64,
    /// What its blow's mark leaves out.
    damage: i128,
    overkill: i128,
}

impl Sequel {
    /// That of a traced step, whose fighters have been saved again. The turn had so many `blows`
    /// before it.
    pub fn of(bout: &mut Bout, blows: u32, situation: Option<u32>) -> Self {
        let roll = bout.attendance.roll();
        let (members, blows) =
            (std::mem::take(&mut bout.members), bout.effort.blows.saturating_sub(blows));
        let (trace, mut changes) = (bout.trace(), SmallVec::new());
        let wounded = trace.wounded;
        let secret = |seat, damage: Option<Amount>| {
            damage.filter(|_| wounded == Some(seat)).unwrap_or_default()
        };
        for (at, member) in (0..).zip(&members) {
            let start = trace.starts[usize::from(at)];
            let new = |number, old| if number == old { Saved::NONE } else { number };
            let change = Change {
                seat: member.seat,
                health: (member.health.current + secret(member.seat, trace.secret_damage)
                    - start.health.current)
                    .hundredths(),
                max_health: (member.health.max - start.health.max).hundredths(),
                body: new(member.saved.body, start.body),
                row: new(member.saved.row, start.row),
                hidden: Some(member.body.hidden).filter(|&hidden| hidden != start.hidden),
                goes_out: (trace.roll.standing & !roll.standing) >> at & 1 == 1,
            };
            // A row also changes when a holder is switched off, which reads no component.
            if change.row != Saved::NONE {
                trace.ask(Question::Components(at, start.row), 0);
            }
            if change.health | change.max_health != 0
                || change.body & change.row != Saved::NONE
                || change.hidden.is_some()
                || change.goes_out
            {
                changes.push(change);
            }
        }
        let (mut marks, mut felled) = (Box::<[Mark]>::from(&trace.marks[..]), None);
        for mark in &mut marks {
            let Mark::Harm { target, dealt, overkill, is_blow: true, .. } = mark else { continue };
            let is_exact = trace.exact >> target.index() & 1 == 1;
            if members[target.index()].health.is_out() && *dealt > Amount::ZERO && !is_exact {
                (*dealt, *overkill, felled) = (*dealt + *overkill, Amount::ZERO, Some(*target));
            }
            *dealt = *dealt - secret(*target, trace.secret_damage);
        }
        bout.members = members;
        Self { changes, situation, blows, felled, wounded, marks }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of::<Repeats>() + size_of_val(&*self.marks) + 32
    }

    /// Brings it about again. Components are left to catch up with it.
    #[inline(always)]
    pub fn repeat(&self, bout: &mut Bout, store: &mut Store, repeats: &mut Repeats) {
        for change in &self.changes {
            let member = &mut bout.members[change.seat.index()];
            let (current, max) =
                (member.health.current.hundredths(), member.health.max.hundredths());
            member.health.current = Amount::from_hundredths(current + change.health);
            member.health.max = Amount::from_hundredths(max + change.max_health);
            if change.body != Saved::NONE {
                store.load_body(member, change.body);
            }
            if change.row != Saved::NONE {
                member.owe(change.row);
            }
            if let Some(hidden) = change.hidden {
                member.body.hidden = hidden;
                bout.attendance.set_hidden(change.seat, hidden);
            }
            if change.goes_out {
                bout.attendance.strike_off(change.seat);
            }
        }
        bout.effort.steps += 1;
        bout.effort.blows += self.blows;
        repeats.times += 1;
        if let Some(wounded) = self.wounded {
            let health = &mut bout.members[wounded.index()].health.current;
            *health = health.less(bout.blow.damage);
            repeats.damage += i128::from(bout.blow.damage.hundredths());
        }
        if let Some(felled) = self.felled {
            repeats.overkill -=
                i128::from(bout.members[felled.index()].health.current.hundredths());
        }
    }

    /// Adds its repeats to the tallies.
    pub fn tally(&self, repeats: Repeats, tallies: &mut [Tally]) {
        for mark in &self.marks {
            let is_blow = matches!(mark, Mark::Harm { is_blow: true, .. });
            let more = if is_blow {
                [repeats.damage - repeats.overkill, repeats.overkill]
            } else {
                [0; 2]
            };
            mark.add_to(tallies, repeats.times, more);
        }
    }
}
