//! Losing and gaining health.

use std::hint::cold_path;

use super::{Fight, Means};
use crate::amount::Amount;
use crate::engine::book::Label;
use crate::engine::bout::Seat;
use crate::engine::fighter::Health;
use crate::engine::narration::Healed;
use crate::engine::step::Moment;
use crate::engine::tally::add;

/// How well an item works in this fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Potency {
    /// As written.
    #[default]
    Full,
    /// It gives half the health that it would.
    Half,
    /// It is not carried.
    Absent,
}

impl Fight<'_, '_> {
    #[inline(always)]
    fn vitality(&self, seat: Seat) -> Health {
        let member = self.bout.members.get(seat.index());
        member.and_then(|member| self.bodies.health.get(member.spot)).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn vitality_mut(&mut self, seat: Seat) -> Option<&mut Health> {
        self.bodies.health.get_mut(self.bout.members.get(seat.index())?.spot)
    }

    /// A fighter's health.
    #[inline(always)]
    pub fn health(&self, seat: Seat) -> Amount {
        self.vitality(seat).current
    }

    /// Where a fighter's healing stops.
    pub fn max_health(&self, seat: Seat) -> Amount {
        self.vitality(seat).max
    }

    /// Damage that is no blow: nothing cuts it and it sets nothing off, but it can kill. Returns
    /// the health lost, overkill aside.
    pub fn hurt(&mut self, seat: Seat, damage: Amount) -> Amount {
        let (by, means) = self.creditor();
        let (dealt, overkill) = self.wound(seat, damage.max(Amount::ZERO));
        if let Some(tally) = self.bodies.stage.tallies.get_mut(by.index()).filter(|_| by != seat) {
            tally.deeds(means).deal(dealt, overkill);
        }
        dealt
    }

    /// Returns the health lost, and the overkill.
    #[inline(always)]
    pub(super) fn wound(&mut self, seat: Seat, damage: Amount) -> (Amount, Amount) {
        let Some(health) = self.vitality_mut(seat).filter(|health| !health.is_out()) else {
            return Default::default();
        };
        let before = health.current;
        // Neither is negative, so plain subtraction cannot overflow.
        let less = |a: Amount, b: Amount| Amount::from_hundredths(a.hundredths() - b.hundredths());
        health.current = less(before, damage);
        let dealt = damage.min(before);
        if let Some(tally) = self.bodies.stage.tallies.get_mut(seat.index()) {
            add(&mut tally.taken, dealt);
            add(&mut tally.overkilled, less(damage, dealt));
        }
        if damage >= before {
            self.bout.falling.push(seat);
            self.bout.cue.moments |= Moment::Fall.bit();
            self.interrupt_turn();
        }
        (dealt, less(damage, dealt))
    }

    /// Heals a standing fighter, up to its `max_health`. Returns the health gained.
    pub fn heal(&mut self, seat: Seat, healing: Amount) -> Amount {
        let health = self.vitality(seat);
        if health.is_out() {
            return Amount::ZERO;
        }
        self.give_health(seat, self.weaken(healing).min(health.max - health.current))
    }

    /// Raises a fighter's health to `health`, whatever its `max_health`. One that is out starts
    /// from 0, and comes back. Returns the health gained.
    #[inline]
    pub fn heal_to(&mut self, seat: Seat, health: Amount) -> Amount {
        self.aside(move |fight| {
            fight.give_health(seat, fight.weaken(health - fight.health(seat).max(Amount::ZERO)))
        })
    }

    fn weaken(&self, healing: Amount) -> Amount {
        if self.potency() == Potency::Half {
            healing.scaled(0.5).unwrap_or(healing)
        } else {
            healing
        }
    }

    fn give_health(&mut self, seat: Seat, gain: Amount) -> Amount {
        let Some(health) = self.vitality_mut(seat).filter(|_| gain > Amount::ZERO) else {
            return Amount::ZERO;
        };
        let was_out = health.is_out();
        health.current = health.current.max(Amount::ZERO) + gain;
        if was_out {
            let (members, entity) = (&self.bout.members, self.entity(seat));
            self.bout.falling.retain(|falling| members[falling.index()].spot.entity != entity);
            if !self.bout.position.is_standing(seat) {
                self.take_attendance();
            }
        }
        let (by, means) = self.creditor();
        if let Some(tally) = self.bodies.stage.tallies.get_mut(by.index()) {
            add(&mut tally.deeds(means).healing, gain);
        }
        gain
    }

    /// From here on, damage and healing are tallied as the work of `by` through the
    /// thing labelled `means`, and not as mine.
    pub fn credit(&mut self, by: Seat, means: Label) {
        self.credit = Some((by, means));
    }

    fn creditor(&self) -> (Seat, Means) {
        match self.credit {
            Some((by, label)) => (by, Means::Action(label)),
            None if self.moment == Moment::Hit.bit() => (self.me, self.bout.blow.attack.means),
            None => (self.me, Means::Other),
        }
    }

    /// How well the item that has this rule's component works.
    #[inline(always)]
    pub(in crate::engine) fn potency(&self) -> Potency {
        if self.bout.position.weakened.is_empty() {
            return Potency::Full;
        }
        cold_path();
        let mine = |entry: &&(Seat, u16, Potency)| (entry.0, entry.1) == (self.me, self.holder);
        self.bout.position.weakened.iter().find(mine).map_or(Potency::Full, |entry| entry.2)
    }

    /// Sets how well the item that has this rule's component works, until the fight ends.
    pub fn set_potency(&mut self, potency: Potency) {
        let weakened = &mut self.bout.position.weakened;
        weakened.retain(|entry| (entry.0, entry.1) != (self.me, self.holder));
        if potency != Potency::Full {
            weakened.push((self.me, self.holder, potency));
        }
    }

    /// Logs what a [`heal`](Self::heal) gave in the usual words, unless that was nothing.
    pub fn log_healing(&mut self, seat: Seat, amount: Amount) {
        if amount > Amount::ZERO {
            self.log(|fight| Healed { name: fight.who(seat), amount, health: fight.health(seat) });
        }
    }
}
