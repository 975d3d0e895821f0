//! Health, stats and hiding: reading them, changing them, and keeping count of who stands.

use bevy_ecs::prelude::*;

use super::{Fight, Fights, Means};
use crate::amount::Amount;
use crate::engine::book::{Formula, Label};
use crate::engine::bout::{Progress, Seat};
use crate::engine::fighter::{Attribute, Birth, Flag, Health, Stats};
use crate::engine::narration::{Gained, Healed, Out};
use crate::engine::step::{JUDGE, Moment};
use crate::engine::tally::add;
use crate::formula::Stat;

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
    #[inline]
    fn vitality(&self, seat: Seat) -> Health {
        self.bodies.health.get(self.entity(seat)).copied().unwrap_or_default()
    }

    /// A fighter's health.
    #[inline]
    pub fn health(&self, seat: Seat) -> Amount {
        self.vitality(seat).current
    }

    /// Where a fighter's healing stops.
    pub fn max_health(&self, seat: Seat) -> Amount {
        self.vitality(seat).max
    }

    /// Whether a fighter is in this fight and has health left.
    #[inline]
    pub fn is_standing(&self, seat: Seat) -> bool {
        self.bout.position.is_standing(seat)
            && (self.bout.falling.is_empty() || self.health(seat) > Amount::ZERO)
    }

    /// Damage that is no blow: nothing cuts it and it sets nothing off, but it can kill. Returns
    /// the health lost, overkill aside.
    pub fn hurt(&mut self, seat: Seat, damage: Amount) -> Amount {
        let (by, means) = self.creditor();
        let dealt = self.wound(seat, damage, if by == seat { Seat::NOBODY } else { by });
        if let Some((tally, means)) = self.bout.tallies.get_mut(by.index()).zip(means)
            && by != seat
        {
            add(&mut tally.deeds(means).damage, dealt);
        }
        dealt
    }

    #[inline]
    pub(super) fn wound(&mut self, seat: Seat, damage: Amount, by: Seat) -> Amount {
        let Ok(mut health) = self.bodies.health.get_mut(self.entity(seat)) else {
            return Amount::ZERO;
        };
        let (before, damage) = (health.current, damage.max(Amount::ZERO));
        if before <= Amount::ZERO {
            return Amount::ZERO;
        }
        health.current = before - damage;
        let dealt = damage.min(before);
        if let Some(tally) = self.bout.tallies.get_mut(seat.index()) {
            add(&mut tally.taken, dealt);
            add(&mut tally.overkilled, damage - dealt);
        }
        if let Some(tally) = self.bout.tallies.get_mut(by.index()) {
            add(&mut tally.dealt, dealt);
            add(&mut tally.overkill, damage - dealt);
        }
        if damage >= before {
            self.fall(seat);
        }
        dealt
    }

    #[inline]
    fn fall(&mut self, seat: Seat) {
        self.bout.falling.push(seat);
        self.bout.cue.moments |= Moment::Fall.bit();
        self.interrupt_turn();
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
    pub fn heal_to(&mut self, seat: Seat, health: Amount) -> Amount {
        self.give_health(seat, self.weaken(health - self.health(seat).max(Amount::ZERO)))
    }

    fn weaken(&self, healing: Amount) -> Amount {
        if self.potency() == Potency::Half {
            healing.scaled(0.5).unwrap_or(healing)
        } else {
            healing
        }
    }

    fn give_health(&mut self, seat: Seat, gain: Amount) -> Amount {
        let Ok(mut health) = self.bodies.health.get_mut(self.entity(seat)) else {
            return Amount::ZERO;
        };
        if gain <= Amount::ZERO {
            return Amount::ZERO;
        }
        health.current = health.current.max(Amount::ZERO) + gain;
        if !self.bout.position.is_standing(seat) {
            self.take_attendance();
        }
        let (by, means) = self.creditor();
        if let Some(tally) = self.bout.tallies.get_mut(by.index()) {
            add(&mut tally.healing, gain);
            if let Some(means) = means {
                add(&mut tally.deeds(means).healing, gain);
            }
        }
        gain
    }

    /// From here on, damage and healing are tallied as the work of `by` through the
    /// thing labelled `means`, and not as mine.
    pub fn credit(&mut self, by: Seat, means: Label) {
        self.credit = Some((by, means));
    }

    fn creditor(&self) -> (Seat, Option<Means>) {
        match self.credit {
            Some((by, label)) => (by, Some(Means::Action(label))),
            None => {
                (self.me, (self.moment == Moment::Hit.bit()).then_some(self.bout.blow.attack.means))
            }
        }
    }

    /// How well the item that has this rule's component works.
    #[inline]
    pub fn potency(&self) -> Potency {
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

    fn change_stats(&mut self, seat: Seat, change: impl FnOnce(&mut Stats)) {
        if let Ok(mut stats) = self.bodies.stats.get_mut(self.entity(seat)) {
            change(&mut stats);
        }
    }

    /// A fighter's stat, bonuses included. It is 0 where the fighter has none.
    #[inline]
    pub fn stat(&self, seat: Seat, stat: Stat) -> f64 {
        self.bodies.stats.get(self.entity(seat)).map_or(0.0, |stats| stats.get(stat))
    }

    /// Sets a fighter's stat, bonuses aside.
    pub fn set_stat(&mut self, seat: Seat, stat: Stat, value: f64) {
        if value.abs() <= Amount::LIMIT {
            return self.change_stats(seat, |stats| stats.set(stat, value));
        }
        let name = self.bodies.stage.book.stat_name(stat);
        self.fail(format!("`{}` went beyond the limit of ±10¹²", name.as_str()));
    }

    /// Adds to a fighter's stat or `max_health` for the rest of the run.
    pub fn gain(&mut self, seat: Seat, attribute: Attribute, gain: f64) {
        match attribute {
            Attribute::Stat(stat) => {
                let base =
                    self.bodies.stats.get(self.entity(seat)).map_or(0.0, |all| all.base(stat));
                self.set_stat(seat, stat, base + gain);
            }
            Attribute::MaxHealth => {
                let max = Amount::new(self.max_health(seat).get() + gain);
                let max = self.checked(max, Formula::constant(gain));
                if let Ok(mut health) = self.bodies.health.get_mut(self.entity(seat)) {
                    health.max = max;
                }
            }
        }
    }

    /// Logs a [`gain`](Self::gain) in the usual words, unless it was nothing.
    pub fn log_gain(&mut self, seat: Seat, attribute: Attribute, amount: f64) {
        if amount == 0.0 {
            return;
        }
        self.log(|fight| {
            let stat = match attribute {
                Attribute::Stat(stat) => fight.bodies.stage.book.stat_name(stat),
                Attribute::MaxHealth => "max_health".into(),
            };
            Gained { name: fight.who(seat), stat, amount }
        });
    }

    /// Logs what a [`heal`](Self::heal) gave in the usual words, unless that was nothing.
    pub fn log_healing(&mut self, seat: Seat, amount: Amount) {
        if amount > Amount::ZERO {
            self.log(|fight| Healed { name: fight.who(seat), amount, health: fight.health(seat) });
        }
    }

    /// Replaces all the passing additions to a fighter's stats.
    pub fn set_bonuses(&mut self, seat: Seat, bonuses: impl IntoIterator<Item = (Stat, f64)>) {
        self.change_stats(seat, |stats| stats.set_bonuses(bonuses));
    }

    /// Whether a fighter is in a condition.
    #[inline]
    pub fn is(&self, seat: Seat, flag: Flag) -> bool {
        self.bodies.stats.get(self.entity(seat)).is_ok_and(|stats| stats.flag(flag))
    }

    /// Puts a fighter in a condition, or takes it out.
    pub fn set(&mut self, seat: Seat, flag: Flag, on: bool) {
        self.change_stats(seat, |stats| stats.set_flag(flag, on));
    }

    /// Whether a standing fighter is hidden.
    #[inline]
    pub fn is_hidden(&self, seat: Seat) -> bool {
        self.bout.position.places.get(seat.index()).is_some_and(|place| place.hidden)
    }

    /// Hides a fighter, or ends its hiding.
    #[inline]
    pub fn set_hidden(&mut self, seat: Seat, hidden: bool) {
        if self.bout.position.is_standing(seat) && self.is_hidden(seat) == hidden {
            return;
        }
        let Ok(mut component) = self.bodies.hidden.get_mut(self.entity(seat)) else { return };
        component.0 = hidden;
        let position = &mut self.bout.position;
        for seat in [Some(seat), self.bout.members[seat.index()].twin].into_iter().flatten() {
            if position.is_standing(seat) {
                position.places[seat.index()].hidden = hidden;
                position.hiders = if hidden { position.hiders + 1 } else { position.hiders - 1 };
            }
        }
    }

    /// Counts who stands and who hides, from their components. Returns their total `max_health`.
    pub(super) fn take_attendance(&mut self) -> Amount {
        let mut total = Amount::ZERO;
        self.count_standing(|fight, seat| {
            let health = fight.vitality(seat);
            total = total + health.max.max(Amount::ZERO);
            !health.is_out() || fight.bout.falling.contains(&seat)
        });
        total
    }

    #[inline]
    pub(super) fn count_standing(&mut self, mut stands: impl FnMut(&Self, Seat) -> bool) {
        let position = &mut self.bout.position;
        position.standing.clear();
        position.strengths.fill(0);
        (position.teams_left, position.hiders) = (0, 0);
        for at in 0..position.lineup.len() {
            let seat = self.bout.position.lineup[at];
            let standing = stands(self, seat);
            let member = &self.bout.members[seat.index()];
            let hidden =
                standing && self.bodies.hidden.get(member.entity).is_ok_and(|hidden| hidden.0);
            let position = &mut self.bout.position;
            let place = &mut position.places[seat.index()];
            (place.standing, place.hidden) = (standing, hidden);
            if standing {
                let strength = &mut position.strengths[member.team as usize];
                *strength += 1;
                position.teams_left += u32::from(*strength == 1);
                position.hiders += u32::from(hidden);
                position.standing.push(seat);
            }
        }
        self.bout.position.standing.sort_unstable();
    }

    #[inline]
    fn strike_off(&mut self, seat: Seat) {
        let position = &mut self.bout.position;
        let Ok(at) = position.standing.binary_search(&seat) else { return };
        position.standing.remove(at);
        let place = &mut position.places[seat.index()];
        position.hiders -= u32::from(place.hidden);
        (place.standing, place.hidden) = (false, false);
        let strength = &mut position.strengths[self.bout.members[seat.index()].team as usize];
        *strength -= 1;
        position.teams_left -= u32::from(*strength == 0);
    }
}

/// Works out a newcomer's stats, and then its health.
pub(in crate::engine) fn enter(mut fights: Fights, births: Query<&Birth>) {
    fights.at(Moment::Enter.bit(), |fight| {
        let me = fight.me;
        let (Ok(birth), None) = (births.get(fight.entity(me)), fight.bout.step.holder) else {
            return;
        };
        for grant in birth.grants.iter() {
            fight.holder = grant.holder;
            if fight.potency() != Potency::Absent {
                let value = fight.eval_to_keep(grant.formula);
                fight.gain(me, Attribute::Stat(grant.stat), value);
            }
        }
        let max = Amount::new(fight.eval(birth.health));
        let max = fight.checked(max, birth.health);
        if let Ok(mut health) = fight.bodies.health.get_mut(fight.entity(me)) {
            *health = Health { current: max, max };
        }
    });
}

/// Whoever fell in this step and was not rescued is out.
pub(in crate::engine) fn eliminate(mut fights: Fights) {
    fights.at(Moment::Fall.bit(), |fight| {
        for at in 0..fight.bout.falling.len() {
            let seat = fight.bout.falling[at];
            if fight.bout.position.is_standing(seat) && fight.health(seat) <= Amount::ZERO {
                fight.strike_off(seat);
                if let Some(twin) = fight.bout.members[seat.index()].twin {
                    fight.strike_off(twin);
                }
                fight.log(|fight| Out { name: fight.who(seat) });
            }
        }
        fight.bout.falling.clear();
        if fight.is_decided() {
            fight.bout.cue.moments |= JUDGE;
        }
    });
}

/// Catches up with what an app's own systems did to fighters since the last step.
pub(in crate::engine) fn notice_changes(mut fights: Fights) {
    fights.each(
        |_| true,
        |fight| {
            if fight.bout.progress == Progress::Open && !fight.bout.position.order.is_empty() {
                fight.take_attendance();
            }
        },
    );
}
