//! The component that is a bout, and how its driver opens fights in it.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use bevy_ecs::prelude::*;

use super::decision::{Answer, Move};
use super::format::Format;
use super::member::{Interest, Member, Reserve};
use super::moment::Moments;
use super::position::{Position, Verdict};
use super::step::{NewItem, Step};
use super::tally::Tally;
use super::task::BoxedTask;
use super::underway::Underway;
use crate::base::{Diagnostic, Error, Name, Result};
use crate::dice::Dice;
use crate::engine::attendance::{Attendance, Crowd};
use crate::engine::fighter::{Grant, Policy};
use crate::engine::seat::Seat;
use crate::formula::Stat;
use crate::narration::{LoggedEvent, Narrate, Picture};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Open,
    /// A decision needs an answer from outside.
    Waiting,
    /// Its driver has asked to see it between two rounds.
    Paused,
    /// The fight has a verdict, or the bout a fault.
    Over,
}

/// What the turn under way has taken so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub steps: u32,
    pub blows: u32,
}

impl Effort {
    /// The most blows in one turn.
    pub const MOST_BLOWS: u32 = 10_000;
    /// The most steps in one turn, which ends a rule that queues tasks for ever.
    pub const MOST_STEPS: u32 = 1_000_000;
}

/// Why a bout stopped short.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub problem: Diagnostic,
    pub seat: Seat,
}

/// A duel, a battle, a run of encounters or a brew. Each run of [`Combat`](crate::Combat) resolves
/// one step of every bout that is open.
#[derive(Component, Debug)]
pub struct Bout {
    // With its fighters' state components, these are all its state.
    pub(crate) position: Position,
    pub(crate) members: Vec<Member>,
    /// A row of stats for each seat.
    pub(crate) cells: Vec<f64>,
    pub(crate) width: usize,

    // These follow from that state.
    pub(crate) progress: Progress,
    pub(crate) attendance: Attendance,
    /// That of the whole lineup.
    pub(crate) interest: Interest,

    pub(crate) now: Underway,
    pub(crate) effort: Effort,
    pub(crate) fault: Option<Box<Fault>>,
    pub(crate) dice: Dice,

    pub(crate) format: Format,
    pub(crate) reserves: Vec<Reserve>,
    /// The round of this fight after which it pauses.
    pub(crate) pause: Option<u32>,

    pub(crate) record: Record,
}

/// What a bout keeps for whoever drives it. A rule can read only the names and the picture.
#[derive(Debug, Default)]
pub(crate) struct Record {
    pub log: Option<Vec<LoggedEvent>>,
    pub names: Vec<Name>,
    /// The last that was logged in this fight.
    pub picture: Option<Picture>,
    /// It is atomic only so that reading a name needs no `&mut`.
    pub has_read_name: AtomicBool,
    /// The sums over all its runs, by seat. Empty if nobody is counting.
    pub tallies: Vec<Tally>,
    /// The work that a count of steps does not show, since a driver last took it. An offer that is put to
    /// a policy counts for 1.
    pub bulk: u64,
    /// By reserve, how many have come in this run, for narration to number them.
    pub arrivals: Vec<u32>,
    /// What items have added to stats as they entered, and to whose, if those can be taken away.
    pub grants: Option<Vec<(Grant, Seat, f64)>>,
}

impl Bout {
    /// A bout with no fight open yet, and no rows.
    pub(crate) fn new(mut members: Vec<Member>, format: Format, reserves: Vec<Reserve>) -> Self {
        // The seats that wait for summonses come after all others.
        let founders = reserves.first().map_or(u32::MAX, |first| first.seats.start);
        for (seat, member) in (0..).zip(&mut members) {
            (member.seat, member.is_summons) = (Seat(seat), seat >= founders);
            member.home = member.twin.map_or(seat, |twin| twin.0.min(seat));
        }
        Self {
            position: Position::default(),
            attendance: Attendance::new(members.iter().map(|member| member.team)),
            members,
            cells: Vec::new(),
            width: 0,
            progress: Progress::Over,
            interest: Interest::default(),
            now: Underway::default(),
            effort: Effort::default(),
            fault: None,
            dice: Dice::sampling(0),
            format,
            record: Record { arrivals: vec![0; reserves.len()], ..Record::default() },
            reserves,
            pause: None,
        }
    }

    /// One with no seats.
    pub(crate) fn empty() -> Self {
        Self::new(Vec::new(), Format::default(), Vec::new())
    }

    /// Gives each seat a row for so many stats, which the caller then fills.
    pub(crate) fn make_rows(&mut self, width: usize) {
        self.width = width;
        self.cells.resize(self.members.len() * width, 0.0);
        self.members.iter_mut().for_each(|member| member.row = member.home as usize * width);
    }

    /// Where among the cells a fighter's stats are.
    #[inline(always)]
    pub(crate) fn row(&self, member: &Member) -> Range<usize> {
        member.row..member.row + self.width
    }

    #[inline(always)]
    pub(crate) fn stat(&self, member: &Member, stat: Stat) -> f64 {
        self.cells.get(member.row + stat.index()).copied().unwrap_or(0.0)
    }

    /// Whoever has a seat, unless it is nobody's or left from an earlier duel.
    #[inline]
    pub(crate) fn member(&self, seat: Seat) -> Option<&Member> {
        self.members.get(seat.index()).filter(|member| member.seat == seat)
    }

    /// Whether a fighter or an onlooker watches for its [attacks](Interest::ATTACKS), or the like.
    #[inline(always)]
    pub(crate) fn is_watched(&self, seat: Seat, what: u8) -> bool {
        self.interest.watches(what | what << 1)
            && (self.interest.watches(what << 1)
                || self.member(seat).is_some_and(|member| member.interest.watches(what)))
    }

    #[inline]
    pub(crate) fn is_summons(&self, seat: Seat) -> bool {
        self.members.get(seat.index()).is_some_and(|member| member.is_summons)
    }

    pub(crate) fn is_in_lineup(&self, seat: Seat) -> bool {
        self.attendance.is_standing(seat) || self.place_in_lineup(seat).is_some()
    }

    /// Whether a large battle's index must hear of a fighter's flags and ties.
    #[inline]
    pub(crate) fn is_indexed(&self, seat: Seat) -> bool {
        self.attendance.crowd.is_some() && self.is_in_lineup(seat)
    }

    pub(crate) fn place_in_lineup(&self, seat: Seat) -> Option<usize> {
        let lineup = &self.position.lineup;
        // Once a fight has opened, the roll has everyone's rank.
        if self.position.clock.is_running() {
            Some(self.attendance.count_before(lineup, seat))
                .filter(|&at| lineup.get(at) == Some(&seat))
        } else {
            lineup.iter().position(|&other| other == seat)
        }
    }

    /// Puts a summons, which has no health yet, in the lineup behind `ahead`, or else last.
    pub(crate) fn list_behind(&mut self, seat: Seat, ahead: Seat) {
        let at = self.place_in_lineup(ahead).map_or(self.position.lineup.len(), |at| at + 1);
        self.position.lineup.insert(at, seat);
        self.position.clock.admit(seat);
        self.interest = self.interest.or(self.members[seat.index()].interest);
        let is_running = self.position.clock.is_running();
        if !(is_running && self.attendance.rank_newcomer(&self.position.lineup, at)) {
            self.take_attendance(false);
        }
    }

    /// Puts one who was not standing on the roll, if it now has health.
    pub(crate) fn stand_up(&mut self, seat: Seat) {
        let Member { health, hidden, .. } = self.members[seat.index()];
        if self.attendance.crowd.is_none()
            || !self.position.clock.is_running()
            || self.format.active.is_some()
        {
            self.take_attendance(false);
        } else if !(health.is_out() || self.attendance.is_standing(seat)) && self.is_in_lineup(seat)
        {
            self.attendance.put_back(seat, hidden);
        }
    }

    /// Starts a run afresh. Its fighters are the caller's to reset.
    #[inline]
    pub(crate) fn restart(&mut self, dice: Dice) {
        self.dice = dice;
        self.rewind();
    }

    /// Starts a run afresh with the same dice.
    #[inline]
    pub(crate) fn rewind(&mut self) {
        self.fault = None;
        self.position.clock.rewind();
        // With AVX-512, filling an empty list takes as long as a turn does.
        if !self.record.arrivals.is_empty() {
            self.record.arrivals.fill(0);
        }
    }

    /// Opens the run's next fight, among `lineup`. Newcomers then [`enter`](Self::enter).
    #[inline]
    pub(crate) fn open(&mut self, lineup: impl IntoIterator<Item = Seat>) {
        self.gather(lineup);
        self.position.verdict = None;
        self.position.clock.encounter += 1;
        self.position.agenda.push(Step::new(Moments::FIGHT_START, Seat::NOBODY));
    }

    /// Brings `lineup` together for no fight: the bout is over as soon as nothing is queued.
    #[inline]
    pub(crate) fn gather(&mut self, lineup: impl IntoIterator<Item = Seat>) {
        let position = &mut self.position;
        position.lineup.clear();
        position.lineup.extend(lineup);
        position.agenda.clear();
        position.deferred.clear();
        position.declared.clear();
        position.bench.clear();
        position.weakened.clear();
        position.falling.clear();
        position.clock.stop();
        position.lull = 0;
        position.verdict = Some(Verdict::Nobody);
        self.pause = None;
        self.attendance.clear();
        self.reopen();
    }

    /// Has starting values worked out for `newcomers`, in order, before anything else. Neighbours
    /// who both enter `in_company` do so in one step: first all their stats and health, and then
    /// their counts.
    pub(crate) fn enter(
        &mut self,
        newcomers: impl DoubleEndedIterator<Item = Seat>,
        in_company: impl Fn(Seat) -> bool,
    ) {
        let agenda = &mut self.position.agenda;
        for seat in newcomers.rev() {
            let is_next =
                |step: &Step| step.moments == Moments::ENTER && step.actor.0 == seat.0 + 1;
            match agenda.last_mut() {
                Some(step) if is_next(step) && in_company(seat) && in_company(step.actor) => {
                    (step.actor, step.followers) = (seat, step.followers + 1);
                }
                _ => agenda.push(Step::new(Moments::ENTER, seat)),
            }
        }
    }

    /// Makes the bout go on from its position, which may have come from another bout.
    pub(crate) fn resume(&mut self) {
        if let Some(&first) =
            self.position.lineup.first().filter(|first| self.member(**first).is_none())
        {
            self.renumber(first.generation());
        }
        self.reopen();
        if self.position.clock.is_running() {
            self.take_attendance(false);
        } else {
            self.attendance.clear();
        }
        let clock = &self.position.clock;
        let is_undecided =
            self.attendance.teams_left() > 1 || clock.is_simultaneous() || self.has_relief();
        let can_act = |seat| self.attendance.is_standing(seat) || clock.outset(seat).is_some();
        let is_due = |seat| is_undecided && can_act(seat) || self.position.is_at_a_question();
        if self.position.decision().is_some_and(|(seat, _)| is_due(seat)) {
            self.progress = Progress::Waiting;
        }
    }

    /// Makes its seats those of a generation, so that any others name nobody.
    #[inline]
    pub(crate) fn renumber(&mut self, generation: u32) {
        (0..)
            .zip(&mut self.members)
            .for_each(|(seat, member)| member.seat = Seat(seat).in_generation(generation));
    }

    /// Lets a bout that is over take whatever steps are queued for it next.
    #[inline]
    pub(crate) fn reopen(&mut self) {
        self.gauge_interest();
        (self.now.pending, self.effort) = (Moments::NONE, Effort::default());
        self.progress = if self.fault.is_some() { Progress::Over } else { Progress::Open };
    }

    #[inline]
    pub(crate) fn gauge_interest(&mut self) {
        let interests = self.position.lineup.iter().map(|seat| self.members[seat.index()].interest);
        self.interest = interests.fold(Interest::default(), Interest::or);
    }

    /// Counts who stands and who hides. With `newcomers`, those stand too who have no health because
    /// they have yet to enter.
    pub(crate) fn take_attendance(&mut self, newcomers: bool) {
        let Self { attendance, members, position, .. } = self;
        attendance.call(&position.lineup, |seat| {
            let Member { health, hidden, twin, .. } = &members[seat.index()];
            let is_falling = |one: &Seat| *one == seat || Some(*one) == *twin;
            let standing = !health.is_out()
                || newcomers && !health.has_entered()
                || position.falling.iter().any(is_falling);
            (standing && !position.is_benched(seat), *hidden)
        });
        if self.format.takes_shortcuts
            && position.lineup.len() >= Crowd::WORTHWHILE
            && !self.format.brawl
        {
            attendance.index(members.iter().map(|member| member.health.current));
            self.record.bulk += members.len() as u64 / 64;
        }
    }

    /// Whether it would take a step.
    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        self.progress == Progress::Open
    }

    #[inline]
    pub(crate) fn is_waiting(&self) -> bool {
        self.progress == Progress::Waiting
    }

    #[inline]
    pub(crate) fn is_paused(&self) -> bool {
        self.progress == Progress::Paused
    }

    /// Has it pause once this fight has had so many rounds, and go on until then.
    #[inline]
    pub(crate) fn pause_after(&mut self, round: u32) {
        self.pause = Some(round);
        if self.is_paused() {
            self.progress = Progress::Open;
        }
    }

    /// Makes the next blow of this turn one too many.
    pub(crate) fn exhaust_turn(&mut self) {
        self.effort.blows = Effort::MOST_BLOWS;
    }

    /// Stops it, for a reason that comes from outside.
    pub(crate) fn stop_with(&mut self, error: &Error, seat: Seat) {
        let problem = error.diagnostics().first().cloned();
        self.fault = problem.map(|problem| Box::new(Fault { problem, seat }));
        self.progress = Progress::Over;
    }

    /// Whether a turn is over and nothing that it set off is still to come.
    #[inline]
    pub(crate) fn is_between_turns(&self) -> bool {
        self.position.agenda.is_empty()
    }

    pub(crate) fn tell(&mut self, event: impl Narrate) {
        if let Some(log) = &mut self.record.log {
            log.push(LoggedEvent::new(event, self.format.voice));
        }
    }

    /// The fault that stopped the bout, with the seat at fault named by `name`.
    pub(crate) fn fault_naming(&self, name: impl Fn(usize) -> Option<Name>) -> Option<Error> {
        if let Some(problem) = self.dice.fault() {
            return Some(problem.clone().into());
        }
        let Fault { problem, seat } = *self.fault.clone()?;
        Some(match name(seat.index()) {
            Some(name) => problem.note(format!("this happened to `{}`", name.as_str())).into(),
            None => problem.into(),
        })
    }

    #[inline]
    pub(crate) fn has_fault(&self) -> bool {
        self.fault.is_some() || self.dice.fault().is_some()
    }

    /// Answers the decision that the bout is waiting for.
    pub(crate) fn answer(&mut self, answer: Answer) {
        if let Some(decision) = self.position.decision_mut() {
            decision.answer = Some(answer);
            self.heed_answers();
        }
    }

    /// Goes on, unless more have yet to declare.
    pub(crate) fn heed_answers(&mut self) {
        let is_waiting = self.position.next_to_declare().is_some();
        self.progress = if is_waiting { Progress::Waiting } else { Progress::Open };
    }

    /// Those on the bench who could come on.
    pub(crate) fn substitutes(&self) -> impl Iterator<Item = Seat> {
        let bench = self.position.bench.iter().copied();
        bench.filter(|seat| !self.members[seat.index()].health.is_out())
    }

    /// Whether two teams are left, counting the bench.
    #[inline]
    pub(crate) fn has_relief(&self) -> bool {
        !self.position.bench.is_empty() && {
            let left = self.attendance.standing().iter().copied().chain(self.substitutes());
            let mut teams = left.map(|seat| self.members[seat.index()].team);
            teams.next().is_some_and(|first| teams.any(|team| team != first))
        }
    }

    /// Drops the decision that the bout is waiting for, whose options may be out of date, and has
    /// the rules make their offers again.
    pub(crate) fn offer_again(&mut self) {
        if let Some((chooser, _)) =
            self.position.decision().filter(|_| !self.position.is_at_a_question())
        {
            self.position.agenda.pop();
            self.position.agenda.push(Step::new(Moments::CHOICE, chooser));
            self.progress = Progress::Open;
        }
    }

    /// Has an item that a fighter was given enter, before anything else.
    pub(crate) fn admit_item(&mut self, seat: Seat, holder: u16) {
        self.offer_again();
        let (holder, task) = (Some(holder), Some(BoxedTask::new(NewItem)));
        self.position.agenda.push(Step { holder, task, ..Step::new(Moments::ENTER, seat) });
    }

    /// A fighter has two seats if it duels itself.
    pub(crate) fn seats_of(&self, fighter: Entity) -> impl Iterator<Item = Seat> {
        self.members.iter().filter(move |member| member.entity == fighter).map(|member| member.seat)
    }

    /// Whether the fight has ended, one way or another.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.progress == Progress::Over
    }

    /// What stopped the bout short, such as a division by zero in a formula.
    pub fn fault(&self) -> Option<Error> {
        self.fault_naming(|seat| self.record.names.get(seat).cloned())
    }

    /// The fighters that still stand on the winning team. None do before the end, after a
    /// stalemate, or when everyone is out.
    pub fn winners(&self) -> impl Iterator<Item = Entity> {
        let won = |seat: &&Seat| {
            self.position.verdict == Some(Verdict::Won(self.members[seat.index()].team))
        };
        let seats = self.attendance.standing().iter().filter(won);
        seats.map(|seat| self.members[seat.index()].entity)
    }

    /// Takes the events logged since the last call, in order.
    pub fn take_events(&mut self) -> Vec<LoggedEvent> {
        self.record.log.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The fighter in a seat.
    pub fn fighter(&self, seat: Seat) -> Option<Entity> {
        self.member(seat).map(|member| member.entity)
    }

    /// Has the bout wait at each of a fighter's decisions, until you [`choose`](Self::choose).
    pub fn hand_over(&mut self, fighter: Entity) {
        let seats = self.members.iter_mut().filter(|member| member.entity == fighter);
        seats.for_each(|member| member.policy = Policy::Played);
    }

    /// If the bout is waiting for a decision: whose it is, and the options.
    pub fn decision(&self) -> Option<(Entity, &[Move])> {
        let (seat, decision) = self.position.decision().filter(|_| !self.is_over())?;
        Some((self.fighter(seat)?, &decision.moves))
    }

    /// Answers the [`decision`](Self::decision) with the option at `index`.
    pub fn choose(&mut self, index: usize) -> Result<()> {
        match self.decision().map(|(_, moves)| moves.len()) {
            None => Err(Error::new("this bout is not waiting for a decision")),
            Some(count) if index >= count => Err(Error::new(format!(
                "there is no option {index}: choose from 0 to {}",
                count - 1
            ))),
            Some(_) => {
                self.answer(Answer::Move(index));
                Ok(())
            }
        }
    }
}
