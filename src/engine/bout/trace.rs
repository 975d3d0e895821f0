//! What a step has found out about the state that it began in, for the [memo](crate::engine::memo).
//!
//! A step is a pure function of that state and of its draws. Whatever looks at the state
//! [notes](Bout::note) what it reads, which is nothing but a test of one flag unless the step is being
//! traced. Each read becomes questions about the start of the step, with their answers. Any bout that
//! gives the same answers would take the same step.
//!
//! Asking more than was needed is safe, and only makes the step rarer. Asking less is a wrong result.

use std::sync::{Mutex, PoisonError};

use super::state::Bout;
use super::tally::Mark;
use crate::amount::Amount;
use crate::dice::Draw;
use crate::engine::attendance::Roll;
use crate::engine::fighter::{Aim, Health};
use crate::engine::seat::Seat;

/// What is about to be read.
#[derive(Clone, Copy)]
pub(crate) enum Read {
    /// A fighter's stats, flags or state components; and those of all in the fight.
    State(Seat),
    States,
    Health(Seat),
    MaxHealth(Seat),
    /// Only whether its health is below this.
    Below(Seat, Amount),
    /// The health that any blow or wound of this step has taken.
    Dealt,
    /// Whether it is on the roll of those who stand, and whether it hides; and the whole roll.
    Standing(Seat),
    Hidden(Seat),
    Roll,
    /// How many stand on its team, how many on others, and only whether any does.
    Allies(Seat),
    Enemies(Seat),
    AnyEnemy(Seat),
    /// It is about to be struck off the roll, which may decide the fight.
    Leaving(Seat),
    Time(Time),
    /// Anything else, after which the step cannot be remembered.
    Anything,
}

/// One of the clock's counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Time {
    Round,
    Encounter,
    Rounds,
    Turns,
    TurnsOf(Seat),
}

/// Something about the start of a step, or a draw in it. Its answer is a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Question {
    /// The number of a fighter's state, exclusive-or this one: 0 for the likeliest.
    State(Seat, u32),
    Health(Seat),
    MaxHealth(Seat),
    Below(Seat, i32),
    /// 0 if it is out, 1 if it stands, and 2 if it hides too.
    Standing(Seat),
    Roll,
    /// How many stand on a team, how many on others, and whether more than so many on it.
    Strength(u32),
    Others(u32),
    Outlasts(u32, u32),
    TeamsLeft,
    Time(Time),
    /// 1 more than the seat of the enemy that a fighter picks by one of [`AIMS`], or 0 for none.
    Aim(Seat, u8),
    Draw(Draw),
}

/// The aims that go by nothing but health, the roll and the dice.
pub(crate) const AIMS: [Aim; 4] = [Aim::Random, Aim::First, Aim::Weakest, Aim::Strongest];

#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub answers: Vec<(Question, u64)>,
    /// What it added to the tallies.
    pub marks: Vec<Mark>,
    /// Whether it read something that no question covers.
    pub is_void: bool,

    /// How the step began.
    pub healths: Vec<Health>,
    pub roll: Roll,
    teams_left: u32,

    /// A bit for each seat of which it is known how it stood, and exactly what health it had.
    standings: u32,
    pub exact: u32,
    /// How many of the dice's draws are among the answers.
    draws: usize,
}

/// It has a lock only so that reading needs no `&mut`.
pub(crate) type SharedTrace = Mutex<Trace>;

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
        trace.healths.clear();
        trace.healths.extend(self.members.iter().map(|member| member.health));
        (trace.roll, trace.teams_left) = (self.attendance.roll(), self.attendance.teams_left());
        (trace.is_void, trace.standings, trace.exact, trace.draws) = (false, 0, 0, 0);
        actor.into_iter().for_each(|actor| trace.know_to_stand(actor));
        self.is_traced = true;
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
            self.answers.extend(draw.map(|(draw, result)| (Question::Draw(draw), result)));
            self.is_void |= draw.is_none();
            self.draws += 1;
        }
    }

    /// Whether all that an aim goes by is still as the step began.
    pub fn can_aim(&self, aim: Aim, bout: &Bout) -> bool {
        let mut healths = self.healths.iter().zip(&bout.members);
        self.roll == bout.attendance.roll()
            && (matches!(aim, Aim::Random | Aim::First)
                || healths.all(|(start, member)| start.current == member.health.current))
    }

    /// Has one question stand for all that was read and drawn in picking an enemy.
    pub fn aimed(&mut self, (seat, aim): (Seat, u8), enemy: Option<Seat>, draws: usize) {
        let answer = enemy.map_or(0, |enemy| enemy.index() as u64 + 1);
        self.answers.push((Question::Aim(seat, aim), answer));
        self.draws = draws;
        enemy.into_iter().for_each(|enemy| self.know_to_stand(enemy));
    }

    fn know_to_stand(&mut self, seat: Seat) {
        if self.roll.hidden == 0 {
            self.standings |= 1 << seat.index();
        }
    }

    fn ask(&mut self, question: Question, answer: u64) {
        if !self.answers.iter().any(|asked| asked.0 == question) {
            self.answers.push((question, answer));
        }
    }

    fn read(&mut self, read: Read, bout: &Bout) {
        match read {
            Read::States => {
                bout.position.lineup.iter().for_each(|&seat| self.read(Read::State(seat), bout))
            }
            // A wound takes all its damage, unless that is more than there was.
            Read::Dealt => {
                for (member, at) in bout.members.iter().zip(0..) {
                    if member.health.is_out() && member.health != self.healths[at] {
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
            Read::State(seat)
            | Read::Health(seat)
            | Read::MaxHealth(seat)
            | Read::Below(seat, _)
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
        let (start, roll, team) = (self.healths[seat.index()], self.roll, member.team);
        let strength = || {
            let stood = |at: &usize| roll.standing >> at & 1 == 1 && bout.members[*at].team == team;
            (0..bout.members.len()).filter(stood).count() as u32
        };
        match read {
            Read::State(_) => self.ask(Question::State(seat, member.saved.state), 0),
            Read::Health(_) if self.exact & bit == 0 => {
                self.exact |= bit;
                self.answers.push((Question::Health(seat), start.current.hundredths() as u64));
            }
            Read::MaxHealth(_) => self.ask(Question::MaxHealth(seat), start.max.hundredths() as u64),
            Read::Below(_, mark) if self.exact & bit == 0 => {
                let mark = mark + (start.current - member.health.current);
                match i32::try_from(mark.hundredths()) {
                    Ok(small) => self.ask(Question::Below(seat, small), (start.current < mark).into()),
                    Err(_) => self.read_of(seat, Read::Health(seat), bout),
                }
            }
            Read::Hidden(_) if roll.hidden == 0 => {}
            Read::Standing(_) | Read::Hidden(_) if self.standings & bit == 0 => {
                self.standings |= bit;
                let answer = u64::from(roll.standing & bit != 0) + u64::from(roll.hidden & bit != 0);
                self.answers.push((Question::Standing(seat), answer));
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
