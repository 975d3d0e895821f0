//! The unit of work in a bout.

use super::moment::Moments;
use super::task::{BoxedTask, Task};
use crate::base::Amount;
use crate::engine::rulebook::{DamageType, Nature};
use crate::engine::seat::Seat;

/// What set a step off, which decides what its blows set off in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The actor's own turn, or the start or end of a round or a fight.
    Turn,
    /// A retaliation, whose blows anger nobody.
    Retaliation,
    /// Another blow. Unless reactions [chain](crate::extend::Fight::chains), these blows trigger
    /// nothing and anger nobody.
    Reaction,
}

/// What a bout resolves in going once through the phases: an entrance, a turn, what is left of a turn, a
/// rule's task, a late fall, or the start or end of a round or a fight.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub moments: Moments,
    pub actor: Seat,
    pub target: Seat,
    /// In an entrance, how many of the next seats enter with the actor.
    pub followers: u32,
    pub cause: Cause,
    /// Whether it was queued last as a round ended.
    pub closes_round: bool,
    /// The one holder that the step is for: 0 is the actor itself.
    pub holder: Option<u16>,
    pub task: Option<BoxedTask>,
    pub trigger: Option<Trigger>,
}

/// The task of an entrance for an item that was given to a fighter after its own.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct NewItem;

/// The task of a step in which a choice is made for later.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Declaring;

/// The blow, act or wound that set a step off, as formulas read it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Trigger {
    pub roll_bits: u64,
    /// Its damage, if it has landed and is waiting to be cut.
    pub incoming: Option<Amount>,
    pub dealt: Amount,
    pub damage_type: Option<DamageType>,
    pub nature: Nature,
    /// Whether it is a loss of health that is being answered.
    pub is_wound: bool,
    /// The other party, if the step's actor is one of the two and they are enemies.
    pub enemy: Option<Seat>,
}

impl Trigger {
    /// One that tells only of types and tags, if there are any.
    pub fn of_kind(damage_type: Option<DamageType>, nature: Nature) -> Option<Self> {
        Some(Self { damage_type, nature, ..Self::default() }).filter(|it| *it != Self::default())
    }
}

impl Default for Step {
    fn default() -> Self {
        Self::new(Moments::NONE, Seat::NOBODY)
    }
}

impl Step {
    #[inline]
    pub fn new(moments: Moments, actor: Seat) -> Self {
        Self {
            moments,
            actor,
            target: Seat::NOBODY,
            followers: 0,
            cause: Cause::Turn,
            closes_round: false,
            holder: None,
            task: None,
            trigger: None,
        }
    }

    /// Whether it is a decision among tasks, and no choice of a turn.
    #[inline]
    pub fn is_question(&self) -> bool {
        self.moments.has(Moments::DECISION) && self.holder.is_some()
    }

    /// Whether it is one of those that a round begins or ends by queuing, even for the fallen.
    pub fn is_routine(&self) -> bool {
        self.closes_round
            || self.moments == Moments::FALLEN_TURN
            || self.task::<Declaring>().is_some()
    }

    pub fn concerns(&self, seat: Seat) -> bool {
        [self.actor, self.target].contains(&seat)
            || self.trigger.is_some_and(|it| it.enemy == Some(seat))
    }

    /// Who enters in this step.
    #[inline]
    pub fn newcomers(&self) -> impl Iterator<Item = Seat> + use<> {
        (self.actor.0..self.actor.0 + self.followers + 1).map(Seat)
    }

    #[inline]
    pub fn task<T: Task>(&self) -> Option<&T> {
        self.task.as_ref()?.get()
    }
}
