//! Losing and gaining health.

use super::view::Fight;
use crate::base::Amount;
use crate::engine::bout::{Cause, Deeds, Interest, Means, Moments, Potency, Step, Trigger};
use crate::engine::fighter::{Counter, Health};
use crate::engine::rulebook::{DamageType, Formula, Label};
use crate::engine::seat::Seat;

impl Fight<'_> {
    #[inline]
    pub(super) fn vitality(&self, seat: Seat) -> Health {
        self.member(seat).map(|member| member.health).unwrap_or_default()
    }

    /// Every change of health goes through here.
    #[inline(always)]
    pub(super) fn set_health(&mut self, seat: Seat, health: Health) {
        let bout = &mut self.bout;
        let Some(member) = bout.members.get_mut(seat.index()).filter(|one| one.seat == seat) else {
            return;
        };
        let before = std::mem::replace(&mut member.health, health).current;
        if member.twin.is_some() || bout.attendance.crowd.is_some() {
            self.pass_health_on(seat, before, health);
        }
    }

    /// Tells a fighter's twin, and the index of a large battle.
    #[inline(never)]
    fn pass_health_on(&mut self, seat: Seat, before: Amount, health: Health) {
        match self.bout.members[seat.index()].twin {
            Some(twin) => self.bout.members[twin.index()].health = health,
            None => self.index_health(seat, before, health.current),
        }
    }

    /// A fighter's health.
    #[inline]
    pub fn health(&self, seat: Seat) -> Amount {
        self.vitality(seat).current
    }

    /// Where a fighter's healing stops.
    #[inline]
    pub fn max_health(&self, seat: Seat) -> Amount {
        self.vitality(seat).max
    }

    /// Damage that is no blow: nothing cuts it, and it sets off only
    /// [`Moment::Damaged`](crate::extend::Moment::Damaged), but it can kill. Returns the health
    /// lost, overkill aside.
    pub fn hurt(&mut self, seat: Seat, damage: Amount) -> Amount {
        self.hurt_by(seat, damage, None)
    }

    /// The same, with a type for those who answer it to read.
    pub fn hurt_by(&mut self, seat: Seat, damage: Amount, kind: Option<DamageType>) -> Amount {
        let (by, means) = self.creditor();
        let damage = self.whole(damage).max(Amount::ZERO);
        let (dealt, overkill) = self.wound(seat, damage);
        if dealt > Amount::ZERO && self.vitality(seat).is_out() {
            self.bout.now.fatal_type = kind;
        }
        if by != seat {
            self.count_up(by, dealt, |counter| *counter == Counter::DamageDealt);
        }
        // What one does to itself, other than by a blow, is nobody's deed.
        if let Some(deeds) = self.deeds(by, &means).filter(|_| by != seat) {
            deeds.add_harm(dealt, overkill);
        }
        if self.is_wound_answered(seat, dealt) {
            self.queue_wound(seat, dealt, kind);
        }
        dealt
    }

    /// Whether a loss of health is a moment for anyone. What answers one brings about no more,
    /// unless reactions chain.
    #[inline(always)]
    pub(super) fn is_wound_answered(&self, seat: Seat, dealt: Amount) -> bool {
        self.bout.is_watched(seat, Interest::WOUNDS)
            && dealt > Amount::ZERO
            && (self.chains() || !self.bout.now.step.trigger.is_some_and(|it| it.is_wound))
    }

    #[inline(never)]
    fn queue_wound(&mut self, target: Seat, dealt: Amount, damage_type: Option<DamageType>) {
        // Whoever has the credit for a status is no part of the state, and so cannot be faced.
        let by = if self.me == target || self.credit.is_some() { Seat::NOBODY } else { self.me };
        let dealt = if self.rulebook.reads_trigger_dealt { dealt } else { Amount::ZERO };
        let trigger = Some(Trigger { dealt, damage_type, is_wound: true, ..Trigger::default() });
        let step = Step::new(Moments::DAMAGED, by);
        self.queue_step(Step { target, trigger, cause: Cause::Reaction, ..step });
    }

    /// Returns the health lost, and the overkill.
    #[inline(always)]
    pub(super) fn wound(&mut self, seat: Seat, damage: Amount) -> (Amount, Amount) {
        let before = self.vitality(seat);
        if before.is_out() {
            return Default::default();
        }
        let dealt = damage.min(before.current);
        let overkill = damage.less(dealt);
        self.bout.position.lull = 0;
        self.set_health(seat, Health { current: before.current.less(damage), ..before });
        self.count_up(seat, dealt, |counter| *counter == Counter::DamageTaken);
        if let Some(tally) = self.bout.record.tallies.get_mut(seat.index()) {
            tally.taken += i128::from(dealt.hundredths());
            tally.overkilled += i128::from(overkill.hundredths());
        }
        if dealt == before.current {
            self.bout.position.falling.push(seat);
            self.bout.attendance.strain(seat);
            self.raise(Moments::FALL | Moments::JUDGE);
            // If the actor has yet to act, that waits until whoever fell is out or rescued.
            if self.bout.now.pending.has(Moments::ACTING)
                && Moments::CHOICE.after(self.moment) != Moments::NONE
            {
                self.postpone_turn();
            }
        }
        (dealt, overkill)
    }

    /// Heals a standing fighter, up to its `max_health`. Returns the health gained.
    pub fn heal(&mut self, seat: Seat, healing: Amount) -> Amount {
        let health = self.health(seat);
        if health <= Amount::ZERO {
            return Amount::ZERO;
        }
        let healing = self.weaken(healing);
        self.give_health(seat, healing.min(self.max_health(seat) - health))
    }

    /// Raises a fighter's health to `health`, whatever its `max_health`. One that is out starts
    /// from 0, and comes back. Returns the health gained.
    pub fn heal_to(&mut self, seat: Seat, health: Amount) -> Amount {
        let healing = self.weaken(health - self.health(seat).max(Amount::ZERO));
        self.give_health(seat, healing)
    }

    fn weaken(&mut self, healing: Amount) -> Amount {
        match self.potency() {
            Potency::Half => self.scaled(healing, 0.5, Formula::constant(0.5)),
            _ => self.whole(healing),
        }
    }

    fn give_health(&mut self, seat: Seat, gain: Amount) -> Amount {
        let Some(member) = self.member(seat).filter(|_| gain > Amount::ZERO) else {
            return Amount::ZERO;
        };
        let (before, twin) = (member.health, member.twin);
        let current = before.current.max(Amount::ZERO) + gain;
        self.set_health(seat, Health { current, ..before });
        if before.is_out() {
            self.bout.position.falling.retain(|&falling| falling != seat && Some(falling) != twin);
            if !self.is_on_the_roll(seat) {
                self.bout.stand_up(seat);
            }
        }
        let (by, means) = self.creditor();
        self.count_up(by, gain, |counter| *counter == Counter::Healing);
        if let Some(deeds) = self.deeds(by, &means) {
            deeds.healing += i128::from(gain.hundredths());
        }
        gain
    }

    /// From here on, damage and healing are tallied as the work of `by` through the thing labelled
    /// `means`, and not as mine.
    #[inline]
    pub fn credit(&mut self, by: Seat, means: Label) {
        self.credit = Some((by, means));
    }

    /// Whether it must be part of the state of the fight whom [`credit`](Self::credit) will go to, as
    /// when a formula reads what someone has dealt or healed.
    pub fn credit_matters(&self) -> bool {
        self.setting.reads.tallies
    }

    /// Where a fighter's deeds by some means are tallied, if anyone is counting.
    #[inline(always)]
    pub(super) fn deeds(&mut self, seat: Seat, means: &Means) -> Option<&mut Deeds> {
        self.bout.record.tallies.get_mut(seat.index()).map(|tally| tally.deeds(means))
    }

    /// Those of the attack under way.
    #[inline(always)]
    pub(super) fn deeds_of_blow(&mut self) -> Option<&mut Deeds> {
        let (now, tallies) = (&self.bout.now, &mut self.bout.record.tallies);
        tallies.get_mut(now.step.actor.index())?.deeds.get_mut(now.blow_deeds)
    }

    fn creditor(&self) -> (Seat, Means) {
        match self.credit {
            Some((by, label)) => (by, Means::Action(label)),
            None if self.moment.has(Moments::LANDING) => {
                (self.me, *self.bout.now.blow.attack.tallied_as())
            }
            None => (self.me, Means::Other),
        }
    }
}
