//! A fighter's stats and conditions, from its starting values on.

use bevy_ecs::prelude::*;

use super::{Fight, Potency};
use crate::amount::Amount;
use crate::engine::book::Formula;
use crate::engine::bout::Seat;
use crate::engine::fighter::{Attribute, Flag, Health, Hidden, Stats};
use crate::engine::narration::Gained;
use crate::formula::Stat;

impl Fight<'_, '_> {
    #[inline(always)]
    pub(super) fn body(&self, seat: Seat) -> Option<(&Stats, &Hidden)> {
        self.bodies.fighters.get(self.bout.members.get(seat.index())?.spot.entity).ok()
    }

    #[inline(always)]
    pub(super) fn body_mut(&mut self, seat: Seat) -> Option<(Mut<'_, Stats>, Mut<'_, Hidden>)> {
        self.bodies.fighters.get_mut(self.bout.members.get(seat.index())?.spot.entity).ok()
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
                if let Some(health) = self.vitality_mut(seat) {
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

    /// Works out each newcomer's stats, and then its health.
    pub(super) fn enter(&mut self) {
        if self.bout.step.holder.is_some() {
            return;
        }
        for me in self.bout.step.newcomers() {
            (self.me, self.other) = (me, Seat::NOBODY);
            for at in 0..self.bout.members[me.index()].birth.grants.len() {
                let grant = self.bout.members[me.index()].birth.grants[at];
                self.holder = grant.holder;
                if self.potency() != Potency::Absent {
                    let value = self.eval_to_keep(grant.formula);
                    self.gain(me, Attribute::Stat(grant.stat), value);
                }
            }
            let health = self.bout.members[me.index()].birth.health;
            let max = Amount::new(self.eval(health));
            let max = self.checked(max, health);
            if let Some(health) = self.vitality_mut(me) {
                *health = Health { current: max, max };
            }
        }
    }
}
