//! Health, stats and hiding: reading them, changing them, and keeping count of who stands.

use bevy_ecs::prelude::*;

use super::{Fight, Means};
use crate::amount::Amount;
use crate::engine::book::{Formula, Label};
use crate::engine::bout::{Bout, Progress, Seat};
use crate::engine::fighter::{Attribute, Birth, Flag, Health, Hidden, Stats};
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
    #[inline(always)]
    pub(super) fn body(&self, seat: Seat) -> Option<(&Stats, &Hidden, &Birth)> {
        self.bodies.fighters.get(self.bout.members.get(seat.index())?.entity).ok()
    }

    #[inline(always)]
    fn body_mut(&mut self, seat: Seat) -> Option<(Mut<'_, Stats>, Mut<'_, Hidden>, &Birth)> {
        self.bodies.fighters.get_mut(self.bout.members.get(seat.index())?.entity).ok()
    }

    #[inline(always)]
    fn vitality(&self, seat: Seat) -> Health {
        self.bodies.health.get(self.entity(seat)).copied().unwrap_or_default()
    }

    #[inline(always)]
    fn vitality_mut(&mut self, seat: Seat) -> Option<Mut<'_, Health>> {
        self.bodies.health.get_mut(self.bout.members.get(seat.index())?.entity).ok()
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
        self.bout.position.is_standing(seat) && !self.is_falling(seat)
    }

    #[inline]
    fn is_falling(&self, seat: Seat) -> bool {
        // By entity, since a fighter that duels itself falls in both its seats.
        self.bout.falling.iter().any(|&falling| self.entity(falling) == self.entity(seat))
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
        let Some(mut health) = self.vitality_mut(seat).filter(|health| !health.is_out()) else {
            return Default::default();
        };
        let before = health.current;
        health.current = before - damage;
        let dealt = damage.min(before);
        if let Some(tally) = self.bodies.stage.tallies.get_mut(seat.index()) {
            add(&mut tally.taken, dealt);
            add(&mut tally.overkilled, damage - dealt);
        }
        if damage >= before {
            self.bout.falling.push(seat);
            self.bout.cue.moments |= Moment::Fall.bit();
            self.interrupt_turn();
        }
        (dealt, damage - dealt)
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
        let Some(mut health) = self.vitality_mut(seat).filter(|_| gain > Amount::ZERO) else {
            return Amount::ZERO;
        };
        let was_out = health.is_out();
        health.current = health.current.max(Amount::ZERO) + gain;
        if was_out {
            let (members, entity) = (&self.bout.members, self.entity(seat));
            self.bout.falling.retain(|falling| members[falling.index()].entity != entity);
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
        (self.bodies.stage.stats_changed, self.bout.memos) = (true, [None; 2]);
        if let Some((mut stats, ..)) = self.body_mut(seat) {
            change(&mut stats);
        }
    }

    /// A fighter's stats, of which those with these bits are about to be read.
    #[inline(always)]
    pub(super) fn consult(&self, seat: Seat, bits: u64) -> Option<&Stats> {
        self.bout.members.get(seat.index())?.consulted.add(bits);
        self.body(seat).map(|body| body.0)
    }

    /// A fighter's stat, bonuses included. It is 0 where the fighter has none.
    #[inline]
    pub fn stat(&self, seat: Seat, stat: Stat) -> f64 {
        self.consult(seat, stat.bit()).map_or(0.0, |stats| stats.get(stat))
    }

    /// Sets a fighter's stat, bonuses aside.
    pub fn set_stat(&mut self, seat: Seat, stat: Stat, value: f64) {
        if value.abs() <= Amount::LIMIT {
            return self.change_stats(seat, |stats| stats.set(stat, value));
        }
        let name = self.bodies.book.stat_name(stat);
        self.fail(format!("`{}` went beyond the limit of ±10¹²", name.as_str()));
    }

    /// Adds to a fighter's stat or `max_health` for the rest of the run.
    pub fn gain(&mut self, seat: Seat, attribute: Attribute, gain: f64) {
        match attribute {
            Attribute::Stat(stat) => {
                let base = self.consult(seat, stat.bit()).map_or(0.0, |all| all.base(stat));
                self.set_stat(seat, stat, base + gain);
            }
            Attribute::MaxHealth => {
                let max = Amount::new(self.max_health(seat).get() + gain);
                let max = self.checked(max, Formula::constant(gain));
                if let Some(mut health) = self.vitality_mut(seat) {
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
                Attribute::Stat(stat) => fight.bodies.book.stat_name(stat),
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
        self.body(seat).is_some_and(|body| body.0.flag(flag))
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
        let Some((_, mut component, _)) = self.body_mut(seat) else { return };
        component.0 = hidden;
        self.bodies.stage.hiding = true;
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
        self.count_standing(false)
    }

    /// With `all`, even those stand who have no health, as they do before they have entered.
    #[inline]
    pub(super) fn count_standing(&mut self, all: bool) -> Amount {
        let Bout { position, members, falling, .. } = &mut *self.bout;
        let (places, strengths) = (&mut position.places[..], &mut position.strengths[..]);
        let (mut teams_left, mut hiders, mut total) = (0, 0, Amount::ZERO);
        strengths.fill(0);
        for &seat in &position.lineup {
            let member = &members[seat.index()];
            let health = self.bodies.health.get(member.entity).copied().unwrap_or_default();
            let hidden = self.bodies.stage.hiding
                && self.bodies.fighters.get(member.entity).is_ok_and(|body| body.1.0);
            let standing = all || !health.is_out() || falling.contains(&seat);
            (places[seat.index()].standing, places[seat.index()].hidden) =
                (standing, standing & hidden);
            let strength = &mut strengths[member.team as usize];
            teams_left += u32::from(standing & (*strength == 0));
            *strength += u32::from(standing);
            hiders += u32::from(standing & hidden);
            total = total + health.max.max(Amount::ZERO);
        }
        (position.teams_left, position.hiders) = (teams_left, hiders);
        position.standing.clone_from(&position.lineup);
        if strengths.iter().sum::<u32>() as usize != position.lineup.len() {
            position.standing.retain(|seat| places[seat.index()].standing);
        }
        if !position.standing.is_sorted() {
            position.standing.sort_unstable();
        }
        total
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

    /// Works out a newcomer's stats, and then its health.
    pub(super) fn enter(&mut self) {
        for me in self.bout.step.newcomers() {
            let Some((.., birth)) = self.body(me).filter(|_| self.bout.step.holder.is_none())
            else {
                return;
            };
            let (health, grants) =
                (birth.health, (!birth.grants.is_empty()).then(|| birth.grants.clone()));
            (self.me, self.other) = (me, Seat::NOBODY);
            for grant in grants.as_deref().unwrap_or_default() {
                self.holder = grant.holder;
                if self.potency() != Potency::Absent {
                    let value = self.eval_to_keep(grant.formula);
                    self.gain(me, Attribute::Stat(grant.stat), value);
                }
            }
            let max = Amount::new(self.eval(health));
            let max = self.checked(max, health);
            if let Some(mut health) = self.vitality_mut(me) {
                *health = Health { current: max, max };
            }
        }
    }

    /// Whoever fell in this step and was not rescued is out.
    #[inline(always)]
    pub(super) fn eliminate(&mut self) {
        for at in 0..self.bout.falling.len() {
            let seat = self.bout.falling[at];
            if self.bout.position.is_standing(seat) {
                self.strike_off(seat);
                if let Some(twin) = self.bout.members[seat.index()].twin {
                    self.strike_off(twin);
                }
                self.log(|fight| Out { name: fight.who(seat) });
            }
        }
        self.bout.falling.clear();
        if self.is_decided() {
            self.bout.cue.moments |= JUDGE;
        }
    }

    /// Catches up with what an app's own systems did to fighters since the last step.
    pub(super) fn notice_changes(&mut self) {
        self.bout.memos = [None; 2];
        if self.bout.progress == Progress::Open && !self.bout.position.order.is_empty() {
            self.take_attendance();
        }
    }
}
