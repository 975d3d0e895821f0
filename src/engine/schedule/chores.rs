//! What the engine itself does in each run of the schedule, between the rules.

use super::bouts::Bouts;
use super::phase::Phase;
use crate::engine::bout::Moments;
use crate::engine::fight::Fight;

/// One piece of the engine's own work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Chore {
    Enter,
    OpenChoice,
    CloseChoice,
    JudgeBlow,
    AwaitParries,
    DealDamage,
    Eliminate,
    Judge,
}

/// Whether a chore comes before the rules of its phase, or after them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    First,
    Last,
}

impl Chore {
    /// Each chore, when it is done, and the moments that call for it.
    pub const ALL: [(Self, Phase, Turn, Moments); 8] = [
        (Self::Enter, Phase::Enter, Turn::First, Moments::ENTER),
        (
            Self::OpenChoice,
            Phase::Choose,
            Turn::First,
            Moments(Moments::DECISION.0 | Moments::CHOICE.0),
        ),
        (Self::CloseChoice, Phase::Melee, Turn::Last, Moments::CHOICE),
        (
            Self::JudgeBlow,
            Phase::Brace,
            Turn::Last,
            Moments(Moments::ATTACKED.0 | Moments::RESUMPTION.0),
        ),
        (
            Self::AwaitParries,
            Phase::Parry,
            Turn::Last,
            Moments(Moments::STRUCK.0 | Moments::RESUMPTION.0),
        ),
        (Self::DealDamage, Phase::Damage, Turn::First, Moments::HIT),
        (Self::Eliminate, Phase::Eliminate, Turn::Last, Moments::FALL),
        (Self::Judge, Phase::Judge, Turn::Last, Moments::JUDGE),
    ];
}

/// Chores with no rule between them. They share a system, since running one costs more than most
/// chores do.
#[derive(Clone, Copy, Default)]
pub(super) struct Chores {
    /// By chore, the moments that call for it; none if it is not among these.
    calls: [Moments; Chore::ALL.len()],
    before_damage: Moments,
    pub moments: Moments,
}

impl Chores {
    pub fn add(&mut self, chore: Chore) {
        let moments = Chore::ALL[chore as usize].3;
        self.calls[chore as usize] = moments;
        self.moments.add(moments);
        if (chore as usize) < Chore::DealDamage as usize {
            self.before_damage.add(moments);
        }
    }

    pub fn perform(&self, bouts: &mut Bouts) {
        bouts.attend(
            |bout| bout.pending.has(self.moments),
            #[inline(always)]
            |fight| self.perform_in(fight),
        );
    }

    #[inline(always)]
    fn perform_in(&self, fight: &mut Fight) {
        let is_due =
            |chore: Chore, fight: &Fight| fight.bout.pending.has(self.calls[chore as usize]);
        if fight.bout.pending.has(self.before_damage) {
            self.perform_before_damage(fight);
        }
        if is_due(Chore::DealDamage, fight) {
            fight.deal_damage();
        }
        if is_due(Chore::Eliminate, fight) {
            fight.eliminate();
        }
        if is_due(Chore::Judge, fight) {
            fight.judge();
        }
    }

    #[inline(never)]
    fn perform_before_damage(&self, fight: &mut Fight) {
        let is_due =
            |chore: Chore, fight: &Fight| fight.bout.pending.has(self.calls[chore as usize]);
        if is_due(Chore::Enter, fight) {
            fight.enter();
        }
        if is_due(Chore::OpenChoice, fight) {
            fight.open_choice();
        }
        if is_due(Chore::CloseChoice, fight) {
            fight.close_choice();
        }
        if is_due(Chore::JudgeBlow, fight) {
            fight.await_reactions(Moments::ATTACKED);
        }
        if is_due(Chore::AwaitParries, fight) {
            fight.await_reactions(Moments::STRUCK);
        }
    }
}

/// The first system of every run.
pub(super) fn begin(mut bouts: Bouts) {
    let (mut moments, mut systems) = (Moments::NONE, 0);
    bouts.attend(
        |_| true,
        #[inline(always)]
        |fight| {
            fight.begin();
            moments.add(fight.bout.pending);
            systems |= fight.bout.interest.systems;
        },
    );
    bouts.common().activity.begin(moments, systems | ENGINE_BIT);
}

/// The bit, among those of systems, that stands for the engine's own.
pub(super) const ENGINE_BIT: u64 = 1 << 63;
