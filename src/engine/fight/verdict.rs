//! How a fight ends.

use super::view::Fight;
use crate::engine::bout::{Effort, Moments, Progress, Step, Verdict};
use crate::engine::seat::Seat;
use crate::narration::{FightEnded, Narrate, Vitals};

impl Fight<'_> {
    /// Whether no two teams stand, or the fight has otherwise ended. Simultaneous turns are all
    /// taken first.
    #[inline]
    pub fn is_decided(&self) -> bool {
        let position = &self.bout.position;
        let is_won = self.bout.attendance.teams_left() <= u32::from(!self.bout.format.brawl);
        is_won && !position.clock.is_simultaneous() && !self.bout.has_relief()
            || position.verdict.is_some()
    }

    /// As a step ends: ends the fight if it is decided and has nothing more to resolve.
    #[inline(always)]
    pub(in crate::engine) fn judge(&mut self) {
        if !self.bout.now.pending.has(Moments::JUDGE) {
            return;
        }
        if !self.bout.position.falling.is_empty() {
            self.defer_falls();
        }
        self.await_answer();
        let clock = &self.bout.position.clock;
        if !self.bout.is_between_turns() {
        } else if self.bout.effort.blows > Effort::MOST_BLOWS {
            self.act_as_engine();
            self.overwork();
        } else if self.is_decided() {
            self.conclude(None);
        } else if clock.actor.is_some() && !clock.is_simultaneous() {
            self.ending_that_holds().into_iter().for_each(|verdict| self.conclude(Some(verdict)));
        }
    }

    #[inline(always)]
    pub(super) fn ending_that_holds(&mut self) -> Option<Verdict> {
        let has_any = !(self.rulebook.endings.is_empty() || self.bout.format.brawl);
        if has_any { self.find_ending() } else { None }
    }

    fn find_ending(&mut self) -> Option<Verdict> {
        let clock = &self.bout.position.clock;
        let given =
            [clock.rounds as f64, clock.turns as f64, clock.encounter.saturating_sub(1).into()];
        let mut endings = self.rulebook.endings.iter();
        let at = endings
            .position(|ending| crate::base::paper::is_true(self.eval_overall(ending.1, &given)));
        at.map(|at| Verdict::Ending(at as u32))
    }

    /// Gives the fight its verdict, by default from who stands, and lets rules answer that. Called
    /// again, it closes the bout.
    #[inline(never)]
    pub(super) fn conclude(&mut self, verdict: Option<Verdict>) {
        if self.bout.position.verdict.is_none() && self.bout.fault.is_none() {
            if !self.bout.position.bench.is_empty() {
                self.bout.position.bench.clear();
                self.bout.take_attendance(false);
            }
            let winner = self.bout.attendance.standing().first();
            let won = winner.map(|&seat| Verdict::Won(self.bout.attendance.entry(seat).team));
            let verdict = verdict.or(won).unwrap_or(Verdict::Nobody);
            if self.is_narrated() {
                self.bout.record.picture = self.picture();
            }
            self.bout.position.verdict = Some(verdict);
            self.log(|fight| fight.ending(verdict));
            if self.setting.closes_apart {
                self.bout.effort = Effort::default();
                self.raise(Moments::JUDGE);
                return self.bout.position.agenda.push(Step::new(Moments::FIGHT_END, Seat::NOBODY));
            }
        }
        (self.bout.now.pending, self.bout.progress) = (Moments::NONE, Progress::Over);
        self.bout.now.step.actor = Seat::NOBODY;
    }

    /// Ends the fight as a stalemate, for a reason that is logged. It goes on if it has other ways
    /// to end, or if any formula tells the time.
    pub fn call_off<E: Narrate>(&mut self, reason: impl FnOnce(&Fight) -> E) {
        let reads = self.setting.reads;
        if self.rulebook.endings.is_empty() && !(reads.round || reads.turn) {
            self.log(reason);
            self.conclude(Some(Verdict::Stalemate));
        }
    }

    /// Lets a fight that is over take whatever steps are queued next.
    pub(crate) fn go_on_afterwards(&mut self) {
        self.begin_step(Step::default());
        self.bout.reopen();
    }

    fn ending(&self, verdict: Verdict) -> FightEnded {
        let winners =
            self.bout.attendance.standing().iter().filter(|_| matches!(verdict, Verdict::Won(_)));
        let has_won = |seat: &&Seat| verdict == Verdict::Won(self.bout.members[seat.index()].team);
        FightEnded {
            leader: self.bout.position.lineup.iter().find(has_won).map(|&seat| self.who(seat)),
            winners: winners.map(|&seat| self.who(seat)).collect(),
            stalemate: verdict == Verdict::Stalemate,
            rounds: self.bout.position.clock.round,
            ending: match verdict {
                Verdict::Ending(at) => Some(self.rulebook.endings[at as usize].0.clone()),
                _ => None,
            },
            fighters: self.duellists(),
        }
    }

    pub(super) fn vitals(&self, seats: &[Seat]) -> Vec<Vitals> {
        let vitals = |&seat: &Seat| Vitals { name: self.who(seat), health: self.health(seat) };
        seats.iter().map(vitals).collect()
    }

    pub(super) fn duellists(&self) -> Vec<Vitals> {
        let shown = self.bout.format.voice.repeats_health();
        self.vitals(if shown { &self.bout.position.lineup } else { &[] })
    }
}
