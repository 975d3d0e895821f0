//! Whom each moment comes for.

use crate::engine::bout::{Bout, Location, Moment, Moments};
use crate::engine::fight::Fight;
use crate::engine::fighter::NamedFlag;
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
    Flagged(NamedFlag),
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
    /// `bit`, and calls `visit` with where that holder is. The system `writes` to it, or only reads.
    #[inline(always)]
    pub fn visit(
        self,
        fight: &mut Fight,
        moment: Moments,
        (bit, writes): (u64, bool),
        mut visit: impl FnMut(Location, &mut Fight),
    ) {
        let (actor, target) = (fight.bout.step.actor, fight.bout.step.target);
        let several;
        let (mut seat, rest, other) = match self {
            Self::Actor => (actor, &[][..], target),
            Self::Target => (target, &[][..], actor),
            _ => {
                several = self.several(fight, bit);
                let [first, rest @ ..] = &several[..] else { return };
                let faces_actor = matches!(self, Self::Everyone | Self::Flagged(_));
                (*first, rest, if faces_actor { actor } else { Seat::NOBODY })
            }
        };
        // With one call of `visit`, a rule's code is compiled into its system, and only once.
        let mut rest = rest.iter();
        loop {
            visit_holders(fight, moment, (bit, writes), (seat, other), &mut visit);
            let Some(&next) = rest.next() else { return };
            seat = next;
        }
    }

    fn several(self, fight: &mut Fight, bit: u64) -> Seats {
        match self {
            Self::Newcomers => fight.bout.step.newcomers().collect(),
            Self::Falling => Seats::from_slice(&fight.bout.position.falling),
            Self::NewlyOut => Seats::from_slice(&fight.bout.newly_out),
            Self::Flagged(flag) => fight.flagged(flag).collect(),
            _ => fight.bout.interested_in(bit),
        }
    }
}

/// The fighter itself, then its items, then its statuses.
#[inline(always)]
fn visit_holders(
    fight: &mut Fight,
    moment: Moments,
    (bit, writes): (u64, bool),
    (me, other): (Seat, Seat),
    visit: &mut impl FnMut(Location, &mut Fight),
) {
    let only = fight.bout.step.holder;
    let only = only.filter(|_| moment.has(Moments::TASK | Moments::RESET | Moments::ENTER));
    let mut index = only.unwrap_or(0);
    fight.attend(me, moment);
    while let Some(member) = fight.bout.members.get_mut(me.index()) {
        let (holder, is_last) = loop {
            let Some(holder) = member.holders.get(usize::from(index)) else { return };
            let is_last = only.is_some() || holder.later_systems & bit == 0;
            match holder.systems & bit {
                0 if is_last => return,
                0 => index += 1,
                _ => break (holder, is_last),
            }
        };
        let (location, is_always_on) = (holder.location, holder.switch.is_none());
        if writes {
            member.components_changed = true;
        }
        if is_always_on && fight.bout.position.weakened.is_empty() || fight.has_a_say(index) {
            fight.hold(index, other);
            visit(location, fight);
            if is_last || fight.is_done() {
                return;
            }
        } else if is_last {
            return;
        }
        index += 1;
    }
}
