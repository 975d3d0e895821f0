//! How a bout keeps its [`Trace`]: the questions that each [`Read`] comes to.

use std::sync::PoisonError;

use super::question::{Question, Time, as_answer};
use super::state::Bout;
use super::trace::{Read, Start, Trace};
use crate::amount::Amount;
use crate::engine::fighter::NamedFlag;
use crate::engine::seat::Seat;

impl Bout {
    /// Says what a step is about to read.
    #[inline(always)]
    pub(crate) fn note(&self, read: Read) {
        if self.is_traced {
            self.trace_read(read);
        }
    }

    #[cold]
    #[inline(never)]
    fn trace_read(&self, read: Read) {
        let mut trace = self.trace.lock().unwrap_or_else(PoisonError::into_inner);
        trace.take_draws(self);
        trace.read(read, self);
    }

    pub(crate) fn trace(&mut self) -> &mut Trace {
        self.trace.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls `act` with the trace, once that has all the draws so far.
    pub(crate) fn with_trace<T>(&self, act: impl FnOnce(&mut Trace) -> T) -> T {
        let mut trace = self.trace.lock().unwrap_or_else(PoisonError::into_inner);
        trace.take_draws(self);
        act(&mut trace)
    }

    /// Traces the next step, whose dice must keep a log. `actor` is known to stand.
    pub(crate) fn start_trace(&mut self, actor: Option<Seat>) {
        let trace = self.trace.get_mut().unwrap_or_else(PoisonError::into_inner);
        trace.answers.clear();
        trace.marks.clear();
        trace.probes.clear();
        trace.flags.clear();
        trace.starts.clear();
        trace.starts.extend(self.members.iter().map(|member| {
            let (health, hidden) = (member.health, member.body.hidden);
            Start { health, body: member.saved.body, row: member.saved.row, hidden }
        }));
        (trace.secret_damage, trace.wounded) = (None, None);
        (trace.has_secret_roll, trace.bodies, trace.changed) = (false, 0, 0);
        (trace.roll, trace.teams_left) = (self.attendance.roll(), self.attendance.teams_left());
        (trace.is_void, trace.standings, trace.exact, trace.draws) = (false, 0, 0, 0);
        actor.into_iter().for_each(|actor| trace.know_to_stand(actor));
        self.is_traced = true;
    }

    /// A bit for each in the lineup who has a flag.
    #[inline]
    pub(crate) fn flagged(&self, flag: NamedFlag) -> u64 {
        let has_flag = |seat: &Seat| self.members[seat.index()].body.stats.has_flag(flag);
        self.position.lineup.iter().fold(0, |bits, seat| bits << 1 | u64::from(has_flag(seat)))
    }

    #[inline]
    pub(crate) fn time(&self, time: Time) -> u64 {
        let clock = &self.position.clock;
        match time {
            Time::Round => clock.round.into(),
            Time::Encounter => clock.encounter.into(),
            Time::Rounds => clock.rounds,
            Time::Turns => clock.turns,
            Time::TurnsOf(seat) => clock.turns_of(seat).into(),
        }
    }
}

impl Trace {
    fn take_draws(&mut self, bout: &Bout) {
        for draw in bout.dice.draws().get(self.draws..).unwrap_or_default() {
            self.answers.extend(draw.map(|(draw, result)| (draw.into(), result)));
            self.is_void |= draw.is_none();
            self.draws += 1;
        }
    }

    /// Whether the roll, the stats with these bits, and if asked, all healths are as the step began.
    pub fn is_untouched(&self, stats: u64, health: bool, bout: &Bout) -> bool {
        let mut fighters = self.starts.iter().zip(&bout.members);
        self.changed & stats == 0
            && self.roll == bout.attendance.roll()
            && !(health && self.wounded.is_some())
            && (!health || fighters.all(|(start, member)| start.health == member.health))
    }

    /// Leaves out the dice's draws, up to so many in all.
    pub fn skip_draws(&mut self, draws: usize) {
        self.draws = draws;
    }

    pub fn aimed(&mut self, question: Question, enemy: Option<Seat>) {
        self.answers.push((question, enemy.map_or(0, |enemy| enemy.index() as u64 + 1)));
        enemy.into_iter().for_each(|enemy| self.know_to_stand(enemy));
    }

    fn know_to_stand(&mut self, seat: Seat) {
        if self.roll.hidden == 0 {
            self.standings |= 1 << seat.index();
        }
    }

    fn number_of(&mut self, flag: NamedFlag) -> u32 {
        let at = self.flags.iter().position(|&other| other == flag).unwrap_or(self.flags.len());
        self.flags.extend((at == self.flags.len()).then_some(flag));
        at as u32
    }

    pub fn ask(&mut self, question: Question, answer: u64) {
        if !self.answers.iter().any(|asked| asked.0 == question) {
            self.answers.push((question, answer));
        }
    }

    fn read(&mut self, read: Read, bout: &Bout) {
        match read {
            Read::Flagged(flag) if self.bodies == 0 => {
                let question = Question::Flagged(self.number_of(flag));
                self.ask(question, bout.flagged(flag));
            }
            Read::Flagged(flag) => bout
                .position
                .lineup
                .iter()
                .for_each(|&seat| self.read(Read::Flag(seat, flag), bout)),
            Read::Rolled if std::mem::take(&mut self.has_secret_roll) => {
                self.answers
                    .push((Question::RollRevealed, as_answer(bout.blow.roll().unwrap_or(0.0))));
            }
            Read::Damage if let Some(damage) = self.secret_damage.take() => {
                self.wounded = None;
                self.answers.push((Question::DamageRevealed, as_answer(damage.get())));
            }
            Read::Rolled | Read::Damage => {}
            Read::Blow => {
                [Read::Rolled, Read::Damage].into_iter().for_each(|it| self.read(it, bout))
            }
            // A wound takes all its damage, unless that is more than there was.
            Read::Dealt => {
                self.read(Read::Damage, bout);
                for (member, at) in bout.members.iter().zip(0..) {
                    if member.health.is_out() && member.health != self.starts[at].health {
                        self.read(Read::Health(member.seat), bout);
                    }
                }
            }
            Read::Roll if self.standings != u32::MAX => {
                self.standings = u32::MAX;
                self.answers.push((Question::Roll, self.roll.as_number()));
            }
            Read::Roll => {}
            Read::Time(time) => self.ask(Question::Time(time), bout.time(time)),
            Read::Anything => self.is_void = true,
            Read::Body(seat)
            | Read::ToChange(seat, _)
            | Read::Stat(seat, _)
            | Read::Flag(seat, _)
            | Read::Components(seat)
            | Read::Health(seat)
            | Read::MaxHealth(seat)
            | Read::Below(seat, _)
            | Read::Wound(seat)
            | Read::Standing(seat)
            | Read::Hidden(seat)
            | Read::Allies(seat)
            | Read::Enemies(seat)
            | Read::AnyEnemy(seat)
            | Read::Leaving(seat) => match bout.member(seat) {
                Some(_) => self.read_of(seat, read, bout),
                None if matches!(read, Read::Enemies(_) | Read::AnyEnemy(_)) => {
                    self.read(Read::Roll, bout)
                }
                None => {}
            },
        }
    }

    fn read_of(&mut self, seat: Seat, read: Read, bout: &Bout) {
        let (member, bit) = (&bout.members[seat.index()], 1 << seat.index());
        let Start { health: start, body, row, .. } = self.starts[seat.index()];
        let (at, roll, team) = (seat.index() as u8, self.roll, member.team);
        let strength = || {
            let stood = |at: &usize| roll.standing >> at & 1 == 1 && bout.members[*at].team == team;
            (0..bout.members.len()).filter(stood).count() as u32
        };
        if self.wounded == Some(seat) && matches!(read, Read::Health(_) | Read::Below(..)) {
            self.read(Read::Damage, bout);
        }
        match read {
            Read::Wound(_) => {
                let (damage, health) = (bout.blow.damage, member.health.current);
                let is_secret = self.secret_damage.is_some()
                    && self.exact & bit == 0
                    && health == start.current;
                if is_secret {
                    self.answers.push((Question::Fells(at), (health <= damage).into()));
                } else {
                    self.read(Read::Damage, bout);
                    self.read_of(seat, Read::Below(seat, damage + Amount::LEAST), bout);
                }
                if health <= damage {
                    self.read_of(seat, Read::Below(seat, Amount::LEAST), bout);
                }
                self.wounded = Some(seat).filter(|_| is_secret && health > Amount::ZERO);
            }
            Read::Body(_) => {
                self.bodies |= bit;
                self.ask(Question::Body(at, body), 0);
            }
            Read::ToChange(_, stats) => {
                self.changed |= stats;
                self.read_of(seat, Read::Body(seat), bout);
            }
            Read::Stat(_, stat) if self.bodies & bit == 0 => {
                self.ask(Question::Stat(at, stat), as_answer(member.body.stats.get(stat)));
            }
            Read::Flag(_, flag) if self.bodies & bit == 0 => {
                let question = Question::Flag(at, self.number_of(flag));
                self.ask(question, member.body.stats.has_flag(flag).into());
            }
            Read::Components(_) => self.ask(Question::Components(at, row), 0),
            Read::Health(_) if self.exact & bit == 0 => {
                self.exact |= bit;
                self.answers.push((Question::Health(at), start.current.hundredths() as u64));
            }
            Read::MaxHealth(_) => self.ask(Question::MaxHealth(at), start.max.hundredths() as u64),
            Read::Below(_, mark) if self.exact & bit == 0 => {
                let mark = mark + (start.current - member.health.current);
                match i32::try_from(mark.hundredths()) {
                    Ok(small) => {
                        self.ask(Question::Below(at, small), (start.current < mark).into())
                    }
                    Err(_) => self.read_of(seat, Read::Health(seat), bout),
                }
            }
            Read::Hidden(_) if roll.hidden == 0 => {}
            Read::Standing(_) | Read::Hidden(_) if self.standings & bit == 0 => {
                self.standings |= bit;
                let answer =
                    u64::from(roll.standing & bit != 0) + u64::from(roll.hidden & bit != 0);
                self.answers.push((Question::Standing(at), answer));
            }
            Read::Allies(_) => self.ask(Question::Strength(team), strength().into()),
            Read::Enemies(_) => {
                self.ask(Question::Others(team), (roll.standing.count_ones() - strength()).into());
            }
            // One who stands has enemies until the fight is decided, and that is always known.
            Read::AnyEnemy(_) => {
                self.read_of(seat, Read::Standing(seat), bout);
                if !bout.attendance.is_standing(seat) {
                    self.read_of(seat, Read::Enemies(seat), bout);
                }
            }
            Read::Leaving(_) => {
                let left = bout.attendance.strength(team) as u32 - 1;
                self.ask(Question::Outlasts(team, strength() - left), (left > 0).into());
                if left == 0 {
                    self.ask(Question::TeamsLeft, self.teams_left.into());
                }
            }
            _ => {}
        }
    }
}
