//! A fighter's stats, bonuses and flags.

use super::view::Fight;
use crate::amount::Amount;
use crate::engine::bout::{Body, Read};
use crate::engine::fighter::{
    Attribute, Counter, Flag, Health, MechanicId, NamedFlag, Source, Stats,
};
use crate::engine::rulebook::Formula;
use crate::engine::seat::{Seat, Seats, gather};
use crate::formula::Stat;
use crate::paper;
use crate::text::Name;

impl Fight<'_, '_> {
    /// Every change to a fighter's stats and flags goes through here.
    #[inline]
    pub(super) fn change_body(&mut self, seat: Seat, change: impl FnOnce(&mut Body)) {
        self.change_stats(seat, u64::MAX, change);
    }

    /// The same, for a change to no more than the stats with these bits.
    #[inline]
    fn change_stats(&mut self, seat: Seat, stats: u64, change: impl FnOnce(&mut Body)) {
        self.bout.note(Read::ToChange(seat, stats));
        let members = &mut self.bout.members;
        let Some(member) = members.get_mut(seat.index()).filter(|one| one.seat == seat) else {
            return;
        };
        member.body_changed = true;
        change(&mut member.body);
        if let Some(twin) = member.twin {
            let body = member.body.clone();
            (members[twin.index()].body, members[twin.index()].body_changed) = (body, true);
        }
    }

    /// A fighter's stats, of which this one is about to be read.
    #[inline]
    fn consult(&self, seat: Seat, stat: Stat) -> Option<&Stats> {
        self.bout.note(Read::Stat(seat, stat));
        let member = self.member(seat)?;
        member.consulted.note_stats(stat.bit());
        Some(&member.body.stats)
    }

    /// A fighter's stat, bonuses included. It is 0 where the fighter has none. A name that may be
    /// a formula needs [`value`](Self::value).
    #[inline]
    pub fn stat(&self, seat: Seat, stat: Stat) -> f64 {
        self.consult(seat, stat).map_or(0.0, |stats| stats.get(stat))
    }

    /// Sets a fighter's stat, bonuses aside.
    #[inline]
    pub fn set_stat(&mut self, seat: Seat, stat: Stat, value: f64) {
        if value.abs() <= Amount::LIMIT {
            return self.change_stats(seat, stat.bit(), |body| body.stats.set(stat, value));
        }
        let name = self.rulebook.stat_name(stat);
        self.fail(format!("`{}` went beyond the limit of ±10¹²", name.as_str()));
    }

    /// A fighter's stat or `max_health`, bonuses aside.
    pub fn attribute(&self, seat: Seat, attribute: Attribute) -> f64 {
        match attribute {
            Attribute::Stat(stat) => {
                self.bout.note(Read::Body(seat));
                self.consult(seat, stat).map_or(0.0, |stats| stats.base(stat))
            }
            Attribute::MaxHealth => self.max_health(seat).get(),
        }
    }

    /// Sets a fighter's stat or `max_health` for the rest of the run.
    pub fn set_attribute(&mut self, seat: Seat, attribute: Attribute, value: f64) {
        match attribute {
            Attribute::Stat(stat) => self.set_stat(seat, stat, value),
            Attribute::MaxHealth => {
                let max = self.signed_amount(value, Formula::constant(value));
                self.bout.note(Read::MaxHealth(seat));
                self.set_health(seat, Health { max, ..self.vitality(seat) });
            }
        }
    }

    /// Adds to a fighter's stat or `max_health` for the rest of the run.
    pub fn gain(&mut self, seat: Seat, attribute: Attribute, gain: f64) {
        self.set_attribute(seat, attribute, paper::add(self.attribute(seat, attribute), gain));
    }

    /// What a file calls an attribute, for an event.
    pub fn attribute_name(&self, attribute: Attribute) -> Name {
        match attribute {
            Attribute::Stat(stat) => self.rulebook.stat_name(stat),
            Attribute::MaxHealth => "max_health".into(),
        }
    }

    /// Adds to each count of this kind that a fighter keeps.
    #[inline(always)]
    pub(super) fn count_up(&mut self, seat: Seat, more: Amount, is_it: impl Fn(&Counter) -> bool) {
        if self.setting.reads.tallies {
            self.add_to_counters(seat, more.get(), &is_it);
        }
    }

    #[inline(never)]
    fn add_to_counters(&mut self, seat: Seat, more: f64, is_it: &dyn Fn(&Counter) -> bool) {
        for at in 0..self.member(seat).map_or(0, |member| member.counters.len()) {
            self.bout.note(Read::Dealt);
            let (counter, stat) = &self.bout.members[seat.index()].counters[at];
            if let Some(&stat) = is_it(counter).then_some(stat) {
                // As an amount, so that the same total is the same state however it came about.
                let total = Amount::new(self.stat(seat, stat) + more).map_or(f64::MAX, Amount::get);
                self.set_stat(seat, stat, total);
            }
        }
    }

    /// Replaces the passing additions that this rule, on this fighter, item or status, gives a
    /// fighter's stats. Those from anywhere else add to them.
    ///
    /// A fighter that clears its own when it has none sheds those that others gave it through another
    /// system of this mechanic, as one does who shakes off a curse.
    pub fn set_bonuses(&mut self, seat: Seat, bonuses: impl IntoIterator<Item = (Stat, f64)>) {
        let giver = Some(self.me).filter(|_| self.entity(self.me) != self.entity(seat));
        let source = Source { mechanic: self.caller.mechanic, giver, holder: self.holder };
        let mut bonuses = bonuses.into_iter().peekable();
        let Some(member) = self.member(seat) else { return };
        self.bout.note(Read::Body(seat));
        let stats = &member.body.stats;
        let sheds = giver.is_none()
            && bonuses.peek().is_none()
            && !stats.has_bonus(|from, _| from == source);
        let system = self.caller.system;
        let is_replaced = |from: Source, by: Option<u16>| {
            from == source
                || sheds && from.mechanic == source.mechanic && by.is_some_and(|by| by != system)
        };
        if bonuses.peek().is_some() || stats.has_bonus(is_replaced) {
            self.change_body(seat, |body| {
                body.stats.remove_bonuses(is_replaced);
                bonuses
                    .for_each(|(stat, amount)| body.stats.add_bonus(source, system, stat, amount));
            });
        }
    }

    pub(super) fn take_back_bonuses(&mut self, giver: Seat, holder: u16) {
        for seat in self.fighters() {
            self.bout.note(Read::Body(seat));
            let is_given =
                |from: Source, _| (from.giver.unwrap_or(seat), from.holder) == (giver, holder);
            if self.bout.members[seat.index()].body.stats.has_bonus(is_given) {
                self.change_body(seat, |body| body.stats.remove_bonuses(is_given));
            }
        }
    }

    /// Whether a fighter is in a condition.
    #[inline]
    pub fn is(&self, seat: Seat, flag: impl Into<NamedFlag>) -> bool {
        let flag = flag.into();
        self.bout.note(Read::Flag(seat, flag));
        self.member(seat).is_some_and(|member| member.body.stats.has_flag(flag))
    }

    /// Everyone in this fight who is in a condition, standing or not, as listed.
    pub fn flagged<F: Into<NamedFlag>>(&mut self, flag: F) -> impl Iterator<Item = Seat> + use<F> {
        let (flag, bout) = (flag.into(), &mut *self.bout);
        bout.note(Read::Flagged(flag));
        let (lineup, members) = (&bout.position.lineup, &bout.members);
        let has_flag = |seat: &Seat| {
            let member = &members[seat.index()];
            member.body.stats.has_flag(flag) && member.twin.is_none_or(|twin| twin > *seat)
        };
        let seats: Seats = match &mut bout.attendance.crowd {
            None => gather(lineup.iter().copied().filter(has_flag)),
            Some(crowd) => {
                let ranks = crowd.flagged(flag, |rank| has_flag(&lineup[rank as usize]));
                ranks.iter().map(|&rank| lineup[rank as usize]).collect()
            }
        };
        seats.into_iter()
    }

    /// Puts a fighter in a condition, or takes it out. It stays in it for as long as any other
    /// mechanic has it so.
    #[inline]
    pub fn set(&mut self, seat: Seat, flag: impl Into<NamedFlag>, on: bool) {
        let flag = flag.into();
        // Defending ends with the next turn, whichever mechanic began it.
        let holder =
            if flag == Flag::Defending.into() { MechanicId::ANY } else { self.caller.mechanic };
        self.hold_flag(seat, flag, holder, on);
    }

    #[inline]
    fn hold_flag(&mut self, seat: Seat, flag: NamedFlag, holder: MechanicId, on: bool) {
        if on || self.is(seat, flag) {
            self.change_stats(seat, 0, |body| body.stats.hold_flag(flag, holder, on));
            let (rank, is_up) = (self.bout.attendance.entry(seat).rank, self.is(seat, flag));
            if let Some(crowd) = &mut self.bout.attendance.crowd
                && self.bout.position.lineup.get(rank as usize) == Some(&seat)
            {
                crowd.set_flag(rank, flag, is_up);
            }
        }
    }
}
