//! Whom each moment comes for.

use crate::engine::bout::{Bout, Location, Moment, Moments};
use crate::engine::fight::Fight;
use crate::engine::fighter::Flag;
use crate::engine::seat::{Seat, Seats};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    /// The step's actor, facing its target.
    Actor,
    /// The step's target, facing its actor.
    Target,
    Newcomers,
    Falling,
    NewlyOut,
    /// Everyone in the fight, as listed, facing the step's actor.
    Everyone,
    /// Those of them who have a flag.
    Flagged(Flag),
}

impl Audience {
    #[inline]
    pub const fn of(moment: Moment) -> Self {
        match moment {
            Moment::Enter => Self::Newcomers,
            Moment::Attacked | Moment::Struck | Moment::Hurt | Moment::Dodge => Self::Target,
            Moment::Fall => Self::Falling,
            Moment::Out => Self::NewlyOut,
            Moment::FightStart
            | Moment::RoundStart
            | Moment::AnySummoned
            | Moment::AnyOut
            | Moment::AnyTurnEnd
            | Moment::RoundEnd
            | Moment::FightEnd => Self::Everyone,
            _ => Self::Actor,
        }
    }

    /// The bits of the systems that any of them could be of interest to.
    #[inline]
    pub fn systems(self, bout: &Bout) -> u64 {
        if self == Self::Actor { bout.actor_systems } else { bout.interest.systems }
    }

    /// Turns `fight` to each holder of each of them that is of interest to the system with this
    /// `bit`, and calls `visit` with where that holder is.
    #[inline(always)]
    pub fn visit(
        self,
        fight: &mut Fight,
        moment: Moments,
        bit: u64,
        mut visit: impl FnMut(Location, &mut Fight),
    ) {
        let (actor, target) = (fight.bout.step.actor, fight.bout.step.target);
        let (seats, other) = match self {
            Self::Actor => return visit_holders(fight, moment, bit, (actor, target), &mut visit),
            Self::Target => return visit_holders(fight, moment, bit, (target, actor), &mut visit),
            Self::Newcomers => (fight.bout.step.newcomers().collect(), Seat::NOBODY),
            Self::Falling => (Seats::from_slice(&fight.bout.position.falling), Seat::NOBODY),
            Self::NewlyOut => (fight.bout.newly_out.clone(), Seat::NOBODY),
            Self::Everyone => (fight.bout.interested_in(bit), actor),
            Self::Flagged(flag) => (fight.flagged(flag).collect(), actor),
        };
        for &seat in &seats {
            visit_holders(fight, moment, bit, (seat, other), &mut visit);
        }
    }
}

/// The fighter itself, then its items, then its statuses.
#[inline(always)]
fn visit_holders(
    fight: &mut Fight,
    moment: Moments,
    bit: u64,
    (me, other): (Seat, Seat),
    visit: &mut impl FnMut(Location, &mut Fight),
) {
    let Some(member) =
        fight.bout.members.get(me.index()).filter(|it| it.interest.systems & bit != 0)
    else {
        return;
    };
    let only = fight
        .bout
        .step
        .holder
        .filter(|_| moment.has(Moments::TASK | Moments::RESET | Moments::ENTER));
    let mut left = only.map_or(0..member.holders.len(), |only| only.into()..usize::from(only) + 1);
    fight.attend(me, moment);
    loop {
        let holders = fight.bout.members[me.index()].holders.get(left.clone()).unwrap_or_default();
        let Some(at) = holders.iter().position(|holder| holder.interest.systems & bit != 0) else {
            return;
        };
        let (holder, index) = (&holders[at], (left.start + at) as u16);
        left.start += at + 1;
        if holder.switch.is_none() && fight.bout.position.weakened.is_empty()
            || fight.has_a_say(index)
        {
            let location = holder.location;
            fight.hold(index, other);
            visit(location, fight);
            if left.is_empty() || fight.is_done() {
                return;
            }
        }
    }
}
