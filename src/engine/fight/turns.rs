//! From one step to the next: turns and rounds.

use smallvec::SmallVec;

use super::entrance::Summoning;
use super::questions::Errand;
use super::view::Fight;
use crate::base::{Amount, Diagnostic};
use crate::dice::Dice;
use crate::engine::bout::{BoxedTask, Effort, Interest, Means, Moments, Progress, Step, Verdict};
use crate::engine::clock::{Beat, Clock, Limit, Pace, Rollers, Term, Tick, Turnout};
use crate::engine::fighter::States;
use crate::engine::rulebook::Reads;
use crate::engine::seat::{Seat, Seats, gather};
use crate::narration::{BattleBegan, RoundBegan};

/// A step that the clock gives: its moments, and its actor.
type Due = (Moments, Seat);

pub(super) type Scores = SmallVec<[(f64, Seat); 16]>;

/// The sum of those above 0.
fn hundredths(amounts: impl Iterator<Item = Amount>) -> u64 {
    amounts.fold(0_u64, |sum, it| sum.saturating_add(it.max(Amount::ZERO).hundredths() as u64))
}

impl Fight<'_> {
    /// Gives an open bout its next step: one that was queued, or else whatever the clock comes to.
    #[inline(always)]
    pub(in crate::engine) fn begin(&mut self, states: &States) {
        self.bout.now.pending = Moments::NONE;
        if self.bout.dice.fault().is_some() {
            self.bout.progress = Progress::Over;
        }
        while self.bout.progress == Progress::Open && self.bout.now.pending == Moments::NONE {
            if !self.bout.is_between_turns() {
                self.begin_queued(states);
            } else if let Some((moments, actor)) = self.follow_clock() {
                // Most steps are turns, and this way all that follows from their moments is constant.
                let may_end = !self.rulebook.endings.is_empty();
                match moments {
                    Moments::TURN => self.begin_any_step(Step::new(Moments::TURN, actor), may_end),
                    _ => self.begin_any_step(Step::new(moments, actor), may_end),
                }
            }
        }
        if self.bout.progress == Progress::Over {
            self.bout.now.pending = Moments::NONE;
        }
    }

    #[inline(always)]
    fn begin_queued(&mut self, states: &States) {
        if self.bout.position.is_at_a_question() {
            self.settle_question();
        }
        let Some(&Step { moments, actor, holder, .. }) = self.bout.position.agenda.last() else {
            return;
        };
        let is_prelude =
            moments.has(Moments::FIGHT_START) || moments == Moments::ENTER && holder.is_none();
        if is_prelude {
            return self.begin_prelude();
        }
        self.bout.effort.steps += 1;
        if self.bout.effort.blows > Effort::MOST_BLOWS
            || self.bout.effort.steps > Effort::MOST_STEPS
        {
            self.turn_to(actor);
            return self.overwork();
        }
        let Some(step) = self.bout.position.agenda.pop() else { return };
        self.begin_any_step(step, true);
        if moments.has(Moments::ACTING) && (self.is_decided() || !self.can_act(actor)) {
            self.bout.now.step.moments.take(Moments::ACTING);
            self.spend_turn();
        }
        if moments.has(Moments::RESET) {
            self.begin_reset(states);
        } else if moments.has(Moments::DAMAGED) {
            self.give_target_a_say();
        }
    }

    /// An entrance, or the start of a fight.
    #[inline(never)]
    fn begin_prelude(&mut self) {
        let Some(step) = self.bout.position.agenda.pop() else { return };
        if step.moments.has(Moments::FIGHT_START) {
            (self.bout.now.step, self.bout.now.blow.swung) = (step.clone(), false);
            self.open();
            if !(self.setting.opens_apart || self.bout.format.opens_apart) {
                return;
            }
        } else if self.setting.reads.surroundings && self.bout.attendance.standing().is_empty() {
            // Starting values can count enemies and allies before anyone has health.
            self.bout.take_attendance(true);
        }
        self.begin_any_step(step, true);
    }

    /// Fills a seat with a summons, or switches a holder on.
    #[inline(never)]
    fn begin_reset(&mut self, states: &States) {
        self.act_as_engine();
        let summoning = self.bout.now.step.task.take_if(|task| task.get::<Summoning>().is_some());
        if let Some(summoning) = summoning.and_then(BoxedTask::into_inner) {
            self.seat_summons(summoning);
        } else if self.bout.now.step.holder.is_some_and(|holder| !self.switch_on(self.me, holder)) {
            self.bout.now.pending = Moments::NONE;
        }
        if self.bout.now.pending.has(Moments::RESET) {
            self.reset_states(states);
        }
        self.raise(Moments::JUDGE);
    }

    #[cold]
    pub(super) fn overwork(&mut self) {
        let (blows, latest) = (self.bout.effort.blows, self.bout.now.blow.attack.means);
        let limit = if blows > Effort::MOST_BLOWS { "10,000 blows" } else { "1,000,000 steps" };
        let hint = if blows > Effort::MOST_BLOWS {
            "lower its `times` or `targets`, or have its `again`, its chain or its free cards end"
        } else {
            "look for an `again` that never ends, or a rule that keeps queuing tasks"
        };
        let name = latest.name(self.rulebook);
        let culprit = if blows == 0 || name.as_str().is_empty() {
            String::new()
        } else {
            format!(", the last by `{name}`")
        };
        let problem =
            Diagnostic::error(format!("more than the limit of {limit} in one turn{culprit}"));
        let written = match latest {
            Means::Action(label) if blows > 0 => self.rulebook.label_spans.get(&label),
            _ => None,
        };
        self.stop(written.into_iter().fold(problem.hint(hint), Diagnostic::at));
    }

    #[inline(always)]
    pub(super) fn with_clock<T>(
        &mut self,
        act: impl FnOnce(&mut Clock, &Pace, Turnout, &mut Dice) -> T,
    ) -> T {
        let bout = &mut self.bout;
        let (lineup, attendance) = (&bout.position.lineup, &bout.attendance);
        let turnout = Turnout { lineup, attendance, fighters: &bout.members };
        act(&mut bout.position.clock, &bout.format.pace, turnout, &mut bout.dice)
    }

    fn open(&mut self) {
        if self.is_narrated() {
            self.bout.record.picture = None;
        }
        self.bout.take_attendance(false);
        let lineup = self.bout.position.lineup.iter();
        let health = hundredths(lineup.map(|seat| self.bout.members[seat.index()].health.max));
        if self.bout.format.voice.lists_entrants() && !self.bout.format.brawl {
            self.log(|fight| BattleBegan {
                fighters: fight.vitals(fight.bout.attendance.standing()),
            });
        }
        if let Some(active) = self.bout.format.active {
            self.fill_bench(active);
        }
        let mut scores = Scores::new();
        if self.bout.attendance.teams_left() > u32::from(!self.bout.format.brawl) {
            self.roll_initiative(self.bout.format.pace.rollers()[0], &mut scores);
        }
        self.with_clock(|clock, pace, turnout, dice| {
            clock.open(pace, turnout, health / 100, &mut scores, dice)
        });
    }

    #[inline(always)]
    fn roll_initiative(&mut self, rollers: Rollers, scores: &mut Scores) {
        let is_nobody = rollers == Rollers::Nobody
            || rollers == Rollers::Newcomers && self.bout.reserves.is_empty();
        if !is_nobody {
            self.roll_each(rollers, scores);
        }
    }

    pub(super) fn roll_each(&mut self, rollers: Rollers, scores: &mut Scores) {
        for at in 0..self.bout.position.lineup.len() {
            let seat = self.bout.position.lineup[at];
            let rolls = match rollers {
                Rollers::Standing => self.bout.attendance.is_standing(seat),
                Rollers::Newcomers => self.bout.position.clock.is_newcomer(seat),
                _ => true,
            };
            if rolls && let Some(kind) = self.turn_to(seat) {
                self.other = Seat::NOBODY;
                let score = self.eval(kind.sheet.initiative) + 0.0;
                if score > self.bout.format.pace.most_initiative() {
                    let problem =
                        Diagnostic::error("more than the limit of 1,000 turns each in a round");
                    return self
                        .stop(problem.hint("lower the `initiative`, or raise the `turn_cost`"));
                }
                scores.push((score, seat));
            }
        }
    }

    /// With nothing queued: ends the fight, or moves the clock on. Returns the step that is then due,
    /// if one is.
    #[inline(always)]
    fn follow_clock(&mut self) -> Option<Due> {
        if self.is_decided() {
            self.conclude(None);
            return None;
        }
        let tick = self.with_clock(
            #[inline(always)]
            |clock, pace, turnout, dice| clock.tick(pace, turnout, dice),
        );
        let due = match tick {
            Tick::Turn(actor) => {
                if self.setting.reads.turn {
                    self.bout.position.clock.count_turn(actor);
                }
                (Moments::TURN, actor)
            }
            tick => self.follow_rounds(tick)?,
        };
        self.bout.effort = Effort::default();
        Some(due)
    }

    /// Goes through all that the clock comes to between two turns.
    #[inline(never)]
    fn follow_rounds(&mut self, mut tick: Tick) -> Option<Due> {
        loop {
            match tick {
                Tick::TurnsOver => {
                    if !self.bout.position.deferred.is_empty() || self.is_decided() {
                        let position = &mut self.bout.position;
                        position.agenda.extend(position.deferred.drain(..).rev());
                        return None;
                    }
                }
                Tick::RoundOver if self.marks_rounds() => {
                    self.bout.position.declared.clear();
                    if !self.bout.position.bench.is_empty() {
                        self.bout.position.agenda.push(Errand::Relieve.step());
                    }
                    return Some((Moments::ROUND_END, Seat::NOBODY));
                }
                Tick::RoundOver => {}
                Tick::RoundDue if self.bout.pause == Some(self.bout.position.clock.round) => {
                    self.pause();
                    return None;
                }
                Tick::RoundDue if self.has_time() => return self.begin_round(),
                Tick::RoundDue => {
                    let verdict = self.ending_that_holds().unwrap_or(Verdict::Stalemate);
                    self.conclude(Some(verdict));
                    return None;
                }
                Tick::Turn(actor) | Tick::FallenTurn(actor) => {
                    return (!self.is_benched(actor)).then_some((Moments::FALLEN_TURN, actor));
                }
            }
            tick = self.bout.position.clock.tick_between_turns();
        }
    }

    /// Between two rounds: whether the limit allows another.
    #[inline]
    fn has_time(&mut self) -> bool {
        let Clock { limit, round, .. } = &self.bout.position.clock;
        !limit.is_watching() && limit.rounds_left(*round) > 0 || self.ask_limit()
    }

    #[cold]
    fn ask_limit(&mut self) -> bool {
        let bout = &mut self.bout;
        let left = bout.attendance.standing().iter().chain(&bout.position.bench);
        let health = hundredths(left.map(|seat| bout.members[seat.index()].health.current));
        let Clock { limit, round, .. } = &mut bout.position.clock;
        let is_overlong = *round >= Limit::MOST_ROUNDS && limit.rounds_left(*round) == 0;
        let goes_on = limit.allows_another(*round, health);
        if goes_on && is_overlong {
            let problem =
                Diagnostic::error("this fight is still getting somewhere after 1,000,000 rounds");
            self.stop(problem.hint("write a `round_limit`, to say how long it may last"));
            return false;
        }
        goes_on
    }

    /// The part of the run that the bout is in. A rest belongs to the fight after it.
    pub(crate) fn term(&self, kept: Reads) -> Term {
        let position = &self.bout.position;
        let pace = &self.bout.format.pace;
        let mut term = position.clock.term(pace, self.setting.reads.or(kept), self.marks_rounds());
        term.fight += u32::from(position.verdict.is_some() && !position.clock.is_running());
        term
    }

    /// Stops between two rounds, with nothing left of the order of the last.
    #[cold]
    fn pause(&mut self) {
        let reads = self.setting.reads;
        self.with_clock(|clock, pace, turnout, _| clock.settle(pace, turnout, reads, true));
        self.bout.progress = Progress::Paused;
    }

    /// Whether anything may happen as a round begins or ends, each of which then has a step.
    #[inline]
    fn marks_rounds(&self) -> bool {
        let interest = self.bout.interest;
        interest.watches(Interest::ROUNDS)
            || !self.rulebook.endings.is_empty()
            || self.bout.format.pace.may_idle()
            || self.bout.format.active.is_some()
            || interest.watches(Interest::THE_FALLEN) && !self.bout.format.pace.has_places()
    }

    #[inline]
    fn begin_round(&mut self) -> Option<Due> {
        // No formula may find whom the last step aimed at.
        self.bout.now.step.actor = Seat::NOBODY;
        self.bout.position.clock.begin_round();
        self.bout.position.lull = self.bout.format.longest_lull.min(self.bout.position.lull + 1);
        if let Some(verdict) = self.ending_that_holds() {
            self.bout.position.clock.call_off_round();
            self.conclude(Some(verdict));
            return None;
        }
        self.log(|fight| RoundBegan {
            round: fight.bout.position.clock.round,
            fighters: fight.duellists(),
        });
        if self.is_narrated() && self.has_space() {
            self.draw_picture();
        }
        let mut scores = Scores::new();
        self.roll_initiative(self.bout.format.pace.rollers()[1], &mut scores);
        self.with_clock(|clock, pace, turnout, dice| {
            clock.set_out_round(pace, turnout, &mut scores, dice)
        });
        if self.bout.format.pace.has_declarations() {
            self.call_for_declarations();
        }
        if !self.marks_rounds() {
            return None;
        }
        if self.bout.interest.watches(Interest::THE_FALLEN) && !self.bout.format.pace.has_places() {
            let bout = &self.bout;
            let is_restless = |&seat: &Seat| {
                !(bout.attendance.is_standing(seat) || bout.position.is_benched(seat))
                    && bout.members[seat.index()].interest.watches(Interest::THE_FALLEN)
            };
            let fallen = gather(bout.position.lineup.iter().rev().copied().filter(is_restless));
            let turns = fallen.into_iter().map(|seat| Step::new(Moments::FALLEN_TURN, seat));
            self.bout.position.agenda.extend(turns);
        }
        Some((Moments::ROUND_START, Seat::NOBODY))
    }

    /// Drops from the position what cannot matter any more, so that bouts which will go on alike
    /// are equal, and says what the next step will begin.
    ///
    /// It also returns those of the fallen for whom `is_gone` holds, and whom nothing needs any more.
    pub(crate) fn settle(&mut self, kept: Reads, is_gone: impl Fn(Seat) -> bool) -> (Beat, Seats) {
        let (reads, mut gone) = (self.setting.reads.or(kept), Seats::new());
        self.bout.now.step = Step::new(Moments::NONE, Seat::NOBODY);
        let is_calm = self.bout.is_between_turns() && self.bout.position.clock.is_running();
        if is_calm || self.bout.is_waiting() {
            let lineup = self.bout.position.lineup.iter().copied();
            gone = gather(lineup.filter(|&seat| {
                !self.bout.attendance.is_standing(seat) && is_gone(seat) && self.has_left(seat)
            }));
            let (clock, pace) = (&mut self.bout.position.clock, &self.bout.format.pace);
            gone.iter().for_each(|&seat| clock.forget_fighter(pace, seat));
            for at in (0..gone.len()).rev() {
                if self.bout.is_summons(gone[at]) {
                    self.dismiss(gone.remove(at));
                }
            }
        }
        let beat = if self.bout.is_over() {
            Beat::Fight
        } else if !is_calm
            || self.is_decided()
            || self.bout.attendance.teams_left() < 2 && !self.bout.has_relief()
        {
            Beat::Step
        } else {
            let marks_rounds = self.marks_rounds() || !self.bout.position.deferred.is_empty();
            self.with_clock(|clock, pace, turnout, _| {
                clock.settle(pace, turnout, reads, marks_rounds)
            })
        };
        if matches!(beat, Beat::Round | Beat::Fight) {
            self.bout.position.declared.clear();
        }
        self.bout.position.clock.forget_counts(reads);
        self.bout.position.lull = self.bout.format.longest_lull.min(self.bout.position.lull);
        (beat, gone)
    }
}
