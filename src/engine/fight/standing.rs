//! Who stands, who hides, and who is whose enemy.

use super::view::Fight;
use crate::engine::bout::{Cause, Interest, Moments, Progress, Step, Trigger};
use crate::engine::rulebook::{DamageType, Nature};
use crate::engine::seat::Seat;
use crate::narration::Out;

impl Fight<'_> {
    /// Whether a fighter is in this fight and has health left.
    #[inline(always)]
    pub fn is_standing(&self, seat: Seat) -> bool {
        self.bout.attendance.is_standing_now(seat)
            && (self.bout.position.falling.is_empty() || !self.is_falling(seat))
    }

    #[inline(never)]
    fn is_falling(&self, seat: Seat) -> bool {
        let twin = self.bout.members[seat.index()].twin;
        self.bout.position.falling.iter().any(|&falling| falling == seat || Some(falling) == twin)
    }

    /// Whether a fighter stands, or has fallen and is not yet out.
    #[inline(always)]
    pub(super) fn is_on_the_roll(&self, seat: Seat) -> bool {
        self.bout.attendance.is_standing(seat)
    }

    /// All who are, as listed.
    #[inline]
    pub(super) fn roll_call(&self) -> impl Iterator<Item = Seat> {
        self.bout.attendance.standing().iter().copied()
    }

    /// Everyone who stands, as listed.
    #[inline]
    pub fn standing(&self) -> impl Iterator<Item = Seat> {
        self.roll_call()
            .filter(|&seat| self.bout.position.falling.is_empty() || !self.is_falling(seat))
    }

    /// Whether a fighter stands, or is out but taking its simultaneous turn.
    #[inline]
    pub fn can_act(&self, seat: Seat) -> bool {
        let clock = &self.bout.position.clock;
        self.is_standing(seat) || clock.actor == Some(seat) && clock.outset(seat).is_some()
    }

    /// How many in this fight are listed before a fighter.
    #[inline]
    pub fn rank(&self, seat: Seat) -> usize {
        self.bout.attendance.count_before(&self.bout.position.lineup, seat)
    }

    /// Whether a standing fighter is hidden.
    #[inline]
    pub fn is_hidden(&self, seat: Seat) -> bool {
        self.bout.attendance.anyone_hides()
            && self.bout.attendance.entry(seat).hidden
            && self.member(seat).is_some()
    }

    /// Hides a fighter, or ends its hiding.
    #[inline]
    pub fn set_hidden(&mut self, seat: Seat, hidden: bool) {
        if let Some(member) = self.member(seat).filter(|member| member.hidden != hidden) {
            for seat in [Some(seat), member.twin].into_iter().flatten() {
                self.bout.attendance.set_hidden(seat, hidden);
                self.bout.members[seat.index()].hidden = hidden;
            }
        }
    }

    #[inline]
    fn team(&self, seat: Seat) -> Option<u32> {
        self.member(seat).map(|member| member.team)
    }

    /// Whether `seat` is an enemy of mine.
    #[inline]
    pub fn is_enemy(&self, seat: Seat) -> bool {
        self.are_enemies(self.me, seat)
    }

    /// Whether two seats have one fighter, as they do in its duel with itself.
    pub fn are_one(&self, one: Seat, other: Seat) -> bool {
        one == other || self.member(one).is_some_and(|it| it.twin == Some(other))
    }

    /// Whether two fighters are on different teams.
    #[inline]
    pub fn are_enemies(&self, one: Seat, other: Seat) -> bool {
        self.bout.format.brawl || self.team(one) != self.team(other)
    }

    /// How many of a fighter's team stand, itself included.
    #[inline]
    fn strength_of(&self, seat: Seat) -> usize {
        let team = self.team(seat).filter(|_| !self.bout.format.brawl);
        team.map_or(0, |team| self.bout.attendance.strength(team))
    }

    #[inline]
    pub(super) fn enemies_of(&self, seat: Seat) -> usize {
        self.bout.attendance.standing().len() - self.strength_of(seat)
    }

    #[inline(always)]
    pub(super) fn has_enemies(&self) -> bool {
        self.bout.attendance.teams_left() > 1 || self.enemies_of(self.me) > 0
    }

    #[inline]
    pub(super) fn allies_of(&self, seat: Seat) -> usize {
        self.strength_of(seat).saturating_sub(self.is_on_the_roll(seat).into())
    }

    /// My standing enemies, as listed.
    pub fn enemies(&self) -> impl Iterator<Item = Seat> {
        let team = self.team(self.me).filter(|_| !self.bout.format.brawl).unwrap_or(u32::MAX);
        self.roll_call().filter(move |seat| self.bout.members[seat.index()].team != team)
    }

    /// My team in this fight, standing or not, myself included, as listed.
    pub fn allies(&self) -> impl Iterator<Item = Seat> {
        let team = self.team(self.me);
        self.bout.position.lineup.iter().copied().filter(move |&seat| self.team(seat) == team)
    }

    /// A fighter's team-mates, standing or not: those listed before it and those listed after it,
    /// each with the nearest first.
    pub fn around(&self, seat: Seat) -> (impl Iterator<Item = Seat>, impl Iterator<Item = Seat>) {
        let lineup = &self.bout.position.lineup;
        let (before, after) = lineup.split_at(self.bout.place_in_lineup(seat).unwrap_or(0));
        let is_mate = move |&other: &Seat| {
            other != seat && self.team(other) == self.team(seat) && !self.is_benched(other)
        };
        (before.iter().copied().rev().filter(is_mate), after.iter().copied().filter(is_mate))
    }

    /// Whoever fell in this step and was not rescued is out.
    #[inline(never)]
    pub(super) fn eliminate(&mut self) {
        self.bout.now.newly_out.clear();
        for at in 0..self.bout.position.falling.len() {
            let seat = self.bout.position.falling[at];
            if self.is_on_the_roll(seat) {
                self.bout.attendance.strike_off(seat);
                let twin = self.bout.members[seat.index()].twin;
                twin.into_iter().for_each(|twin| self.bout.attendance.strike_off(twin));
                self.bout.now.newly_out.push(seat);
                self.log(|fight| Out { name: fight.who(seat) });
            }
        }
        self.bout.position.falling.clear();
        self.raise(Moments::OUT | Moments::JUDGE);
        let fatal_type = self.bout.now.fatal_type.take();
        if self.bout.interest.watches(Interest::THE_FALLEN) {
            self.queue_last_words(fatal_type);
        }
    }

    fn queue_last_words(&mut self, fatal_type: Option<DamageType>) {
        let (by_blow, step) = (self.bout.now.pending.has(Moments::HIT), &self.bout.now.step);
        let (cause, killer) =
            if by_blow { (Cause::Reaction, step.actor) } else { (step.cause, Seat::NOBODY) };
        let cause = if cause == Cause::Retaliation { Cause::Reaction } else { cause };
        let blow = Trigger::of_kind(self.damage_type(), self.bout.now.nature);
        let deferred = step.trigger.filter(|_| step.moments == Moments::FALL);
        let (struck, wound) =
            (step.target, Trigger::of_kind(fatal_type, Nature::default()).or(deferred));
        let fallen = self.bout.now.newly_out.clone().into_iter();
        let steps = fallen.map(|seat| Step {
            cause,
            target: killer,
            trigger: if by_blow && seat == struck { blow } else { wound },
            ..Step::new(Moments::LAST_WORDS, seat)
        });
        if self.bout.position.clock.is_simultaneous() {
            return self.bout.position.deferred.extend(steps);
        }
        self.moment = Moments::OUT;
        steps.rev().for_each(|step| self.queue_first(step));
        self.moment = Moments::NONE;
    }

    /// Gives a step of their own to those who fell too late in this one to be rescued or put out.
    pub(super) fn defer_falls(&mut self) {
        let trigger = Trigger::of_kind(self.bout.now.fatal_type.take(), Nature::default());
        let position = &mut self.bout.position;
        if !position.agenda.last().is_some_and(|top| top.moments.has(Moments::FALL)) {
            position.falling.sort_by_key(|&seat| self.bout.attendance.entry(seat).rank);
            position.agenda.push(Step { trigger, ..Step::new(Moments::FALL, Seat::NOBODY) });
        }
    }

    /// Catches up with what an app's own systems did to fighters since the last step.
    pub(in crate::engine) fn notice_changes(&mut self) {
        if self.bout.progress != Progress::Over && self.bout.position.clock.is_running() {
            let standing = self.bout.attendance.standing().iter().copied();
            self.bout.position.falling =
                standing.filter(|&seat| self.vitality(seat).is_out()).collect();
            if !self.bout.position.falling.is_empty() {
                // Whoever falls is settled first, even while a decision is awaited.
                self.bout.offer_again();
                self.defer_falls();
            }
            self.bout.take_attendance(false);
        }
    }
}
