//! The unit of work in a bout, and the moments within it that rules answer.

use std::any::TypeId;

use super::bout::Seat;
use super::fight::Cause;
use super::stage::Mask;
use crate::amount::Amount;

/// Something that happens to a fighter, for a [`Rule`](super::Rule) to answer.
///
/// In the answer, [`Fight::me`](super::Fight::me) is the fighter that has the rule's component, or
/// that carries the item that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// My starting values are being worked out, once for the whole run. Fighters that start alike
    /// share the result, so read and change only me, and keep no [`Seat`] from this moment.
    Enter,
    /// A fight that I am in begins. Answer it in [`Phase::Open`](super::Phase::Open).
    FightStart,
    /// My turn begins, even if I am stunned.
    TurnStart,
    /// My turn goes ahead, before I choose what to do.
    Upkeep,
    /// I have a turn or a retaliation to spend, and no rule has spent it yet.
    Choice,
    /// I aim a blow at an enemy, whether or not it lands.
    Attack,
    /// My blow lands, on anyone, with or without damage.
    Hit,
    /// My blow lands and has damage, even of 0.
    Harm,
    /// A blow that has damage, even of 0, lands on me.
    Hurt,
    /// The player spends a turn on defending against me or inspecting me.
    Watch,
    /// My health has run out, and I will be out unless some is given back now.
    Fall,
    /// My turn ends, even if I am out.
    TurnEnd,
    /// Anyone's turn ends. [`Fight::other`](super::Fight::other) says whose.
    AnyTurnEnd,
    /// A fight that I am in has been decided. Answer it in [`Phase::Close`](super::Phase::Close).
    FightEnd,
}

/// A set of moments. The bits are in the order of time.
pub(crate) type Moments = u16;

impl Moment {
    #[inline]
    pub(crate) const fn bit(self) -> Moments {
        match self {
            Self::AnyTurnEnd => Self::TurnEnd.bit(),
            _ => 2 << self as u16,
        }
    }
}

/// A rule takes up a task that it queued.
pub(crate) const TASK: Moments = 1;
/// The fight may be over.
pub(crate) const JUDGE: Moments = 1 << 15;
/// What a stunned fighter skips.
pub(crate) const ACTING: Moments = Moment::Upkeep.bit() | Moment::Choice.bit();
pub(crate) const WHOLE_TURN: Moments = Moment::TurnStart.bit() | ACTING | Moment::TurnEnd.bit();

/// What one run of the schedule resolves in a bout: an entrance, a turn, what is left of a turn, a
/// rule's task, a late fall, or the start or end of a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub moments: Moments,
    pub actor: Seat,
    pub target: Seat,
    pub cause: Cause,
    /// The one holder that the step is for: 0 is the actor itself, and its items follow.
    pub holder: Option<u16>,
    pub task: Option<TypeId>,
    pub note: [u32; 2],
    pub trigger: Trigger,
}

/// What `trigger.roll` and `trigger.dealt` read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Trigger {
    pub roll_bits: u64,
    pub dealt: Amount,
}

impl Step {
    #[inline]
    pub fn new(moments: Moments, actor: Seat) -> Self {
        Self {
            moments,
            actor,
            target: Seat::NOBODY,
            cause: Cause::Turn,
            holder: None,
            task: None,
            note: [0; 2],
            trigger: Trigger::default(),
        }
    }

    /// Who enters in this step: the actor, and as many of the next seats as its note says.
    #[inline]
    pub fn newcomers(&self) -> impl Iterator<Item = Seat> + use<> {
        (self.actor.0..self.actor.0 + self.note[0] + 1).map(Seat)
    }

    #[inline]
    pub fn has(&self, moment: Moment) -> bool {
        self.moments & moment.bit() != 0
    }
}

/// All that a rule reads to skip a bout in which it has no part.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub(super) struct Cue {
    pub moments: Moments,
    /// The mechanics that the actor has, that the target has, and that anyone in the fight has.
    pub actor: Mask,
    pub target: Mask,
    pub anyone: Mask,
}

impl Cue {
    /// What either has.
    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self {
            moments: self.moments | other.moments,
            actor: self.actor | other.actor,
            target: self.target | other.target,
            anyone: self.anyone | other.anyone,
        }
    }

    /// All that a cue can come to, if it is this as its step begins.
    pub fn forecast(self) -> Self {
        use Moment::{Attack, Choice, Fall, Harm, Hit, Hurt, Watch};
        let later = [Attack, Hit, Harm, Hurt, Watch, Fall].into_iter();
        // A task can turn into a retaliation.
        let later = later.chain((self.moments & TASK != 0).then_some(Choice));
        let moments = later.fold(self.moments | JUDGE, |all, moment| all | moment.bit());
        Self { moments, target: Mask::MAX, ..self }
    }

    /// Whether it has all that `wanted` has. Laid out as one word, this is one comparison.
    #[inline(always)]
    pub fn covers(self, wanted: Self) -> bool {
        let word = |cue: Self| {
            u64::from(cue.moments)
                | u64::from(cue.actor) << 16
                | u64::from(cue.target) << 32
                | u64::from(cue.anyone) << 48
        };
        word(wanted) & !word(self) == 0
    }
}
