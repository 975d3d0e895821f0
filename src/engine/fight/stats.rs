//! A fighter's stats, bonuses and flags.

use super::view::Fight;
use crate::base::{Amount, Name, paper};
use crate::engine::bout::{Bout, Member};
use crate::engine::fighter::{Attribute, Counter, Health, Marks, MechanicId, NamedFlag, Source};
use crate::engine::rulebook::Formula;
use crate::engine::seat::{Seat, gather};
use crate::formula::Stat;

impl Fight<'_> {
    /// Every change to a fighter's row and marks goes through here.
    #[inline(always)]
    pub(super) fn change(&mut self, seat: Seat, change: impl FnOnce(&mut [f64], &mut Marks)) {
        let Bout { members, cells, width, attendance, .. } = &mut self.bout;
        let Some(member) = members.get_mut(seat.index()).filter(|it| it.seat == seat) else {
            return;
        };
        let is_known_elsewhere = member.twin.is_some() || attendance.crowd.is_some();
        change(&mut cells[member.row..][..*width], &mut member.marks);
        member.has_changed = true;
        attendance.strain(seat);
        if is_known_elsewhere {
            self.pass_change_on(seat);
        }
    }

    /// Tells a fighter's twin, and the index of a large battle.
    #[inline(never)]
    fn pass_change_on(&mut self, seat: Seat) {
        let Bout { members, attendance, .. } = &mut self.bout;
        if let Some(twin) = members[seat.index()].twin {
            members[twin.index()].marks = members[seat.index()].marks.clone();
        }
        attendance.crowd.iter_mut().for_each(|crowd| crowd.note_change(seat));
    }

    #[inline(always)]
    pub(super) fn own_stat(&self, stat: Stat) -> f64 {
        self.bout.cells.get(self.row + stat.index()).copied().unwrap_or(0.0)
    }

    /// A fighter, one of whose stats is about to be read.
    #[inline(always)]
    fn consult(&self, seat: Seat, stat: Stat) -> Option<&Member> {
        let member = self.member(seat)?;
        if self.bout.format.notes_reads {
            self.kinds[member.kind as usize].note_read(stat);
        }
        Some(member)
    }

    /// A fighter's stat, bonuses included. It is 0 where the fighter has none. A name that may be
    /// a formula needs [`value`](Self::value).
    #[inline(always)]
    pub fn stat(&self, seat: Seat, stat: Stat) -> f64 {
        if seat == self.me && !self.bout.format.notes_reads {
            self.own_stat(stat)
        } else {
            self.stat_of(seat, stat)
        }
    }

    fn stat_of(&self, seat: Seat, stat: Stat) -> f64 {
        self.consult(seat, stat).map_or(0.0, |member| self.bout.stat(member, stat))
    }

    /// Sets a fighter's stat, bonuses aside.
    #[inline]
    pub fn set_stat(&mut self, seat: Seat, stat: Stat, value: f64) {
        if value.abs() <= Amount::LIMIT {
            self.change(seat, |row, marks| marks.set(row, stat, value));
        } else {
            self.refuse_stat(stat);
        }
    }

    #[cold]
    fn refuse_stat(&mut self, stat: Stat) {
        let name = self.rulebook.stat_name(stat);
        self.fail(format!("`{}` went beyond the limit of ±10¹²", name.as_str()));
    }

    /// A fighter's stat or `max_health`, bonuses aside.
    #[inline]
    pub fn attribute(&self, seat: Seat, attribute: Attribute) -> f64 {
        match attribute {
            Attribute::Stat(stat) => self
                .consult(seat, stat)
                .map_or(0.0, |it| it.marks.base(&self.bout.cells[self.bout.row(it)], stat)),
            Attribute::MaxHealth | Attribute::Health => self.max_health(seat).get(),
        }
    }

    /// Sets a fighter's stat or `max_health` for the rest of the run.
    #[inline(always)]
    pub fn set_attribute(&mut self, seat: Seat, attribute: Attribute, value: f64) {
        match attribute {
            Attribute::Stat(stat) => self.set_stat(seat, stat, value),
            Attribute::MaxHealth => self.set_max_health(seat, value),
            Attribute::Health => self.move_health(seat, value),
        }
    }

    /// Gives a fighter a new `max_health`, and changes its health by as much.
    #[inline(never)]
    fn move_health(&mut self, seat: Seat, max: f64) {
        let before = self.vitality(seat);
        self.set_max_health(seat, max);
        let Health { current, max } = self.vitality(seat);
        if max < before.max {
            self.hurt(seat, before.max - max);
        } else if !before.is_out() {
            self.set_health(seat, Health { current: current + (max - before.max), max });
        }
    }

    #[inline(never)]
    fn set_max_health(&mut self, seat: Seat, value: f64) {
        let max = self.signed_amount(value, Formula::constant(value));
        self.set_health(seat, Health { max, ..self.vitality(seat) });
    }

    /// Adds to a fighter's stat or `max_health` for the rest of the run.
    #[inline]
    pub fn gain(&mut self, seat: Seat, attribute: Attribute, gain: f64) {
        self.set_attribute(seat, attribute, paper::add(self.attribute(seat, attribute), gain));
    }

    /// What a file calls an attribute, for an event.
    pub fn attribute_name(&self, attribute: Attribute) -> Name {
        match attribute {
            Attribute::Stat(stat) => self.rulebook.stat_name(stat),
            Attribute::MaxHealth => "max_health".into(),
            Attribute::Health => "health".into(),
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
    pub fn set_bonuses(&mut self, seat: Seat, bonuses: impl IntoIterator<Item = (Stat, f64)>) {
        let giver = Some(self.me).filter(|_| self.entity(self.me) != self.entity(seat));
        let source = Source { mechanic: self.caller.mechanic, giver, holder: self.holder };
        let (mut bonuses, is_replaced) = (bonuses.into_iter().peekable(), |from| from == source);
        if bonuses.peek().is_some()
            || self.member(seat).is_some_and(|it| it.marks.has_bonus(is_replaced))
        {
            self.change(seat, |row, marks| {
                marks.remove_bonuses(row, is_replaced);
                bonuses.for_each(|(stat, amount)| marks.add_bonus(row, source, stat, amount));
            });
        }
    }

    pub(super) fn take_back_bonuses(&mut self, giver: Seat, holder: u16) {
        for at in 0..self.bout.position.lineup.len() {
            let seat = self.bout.position.lineup[at];
            let is_given =
                |from: Source| (from.giver.unwrap_or(seat), from.holder) == (giver, holder);
            let member = &self.bout.members[seat.index()];
            if member.marks.has_bonus(is_given) && member.is_first_seat() {
                self.change(seat, |row, marks| marks.remove_bonuses(row, is_given));
            }
        }
    }

    /// Whether a fighter is in a condition.
    #[inline]
    pub fn is(&self, seat: Seat, flag: impl Into<NamedFlag>) -> bool {
        let flag = flag.into();
        self.member(seat).is_some_and(|member| member.marks.has_flag(flag))
    }

    /// Everyone in this fight who is in a condition, standing or not, as listed.
    pub fn flagged<F: Into<NamedFlag>>(&mut self, flag: F) -> impl Iterator<Item = Seat> + use<F> {
        let (flag, bout) = (flag.into(), &mut self.bout);
        let (lineup, members) = (&bout.position.lineup, &bout.members);
        let has_flag = |seat: &Seat| {
            let member = &members[seat.index()];
            member.marks.has_flag(flag) && member.is_first_seat()
        };
        let all = lineup.iter().copied().filter(has_flag);
        match &mut bout.attendance.crowd {
            None => gather(all).into_iter(),
            Some(crowd) => gather(crowd.flagged(flag, all)).into_iter(),
        }
    }

    /// Raises or lowers a flag for this mechanic. One that `is_shared` any mechanic can lower.
    #[inline]
    pub(crate) fn hold_flag(&mut self, seat: Seat, flag: NamedFlag, on: bool, is_shared: bool) {
        if on || self.is(seat, flag) {
            let holder = if is_shared { MechanicId::ANY } else { self.caller.mechanic };
            self.change(seat, |_, marks| marks.hold_flag(flag, holder, on));
            let is_up = self.is(seat, flag);
            if self.bout.is_indexed(seat)
                && let Some(crowd) = &mut self.bout.attendance.crowd
            {
                crowd.set_flag(seat, flag, is_up);
            }
        }
    }
}
