//! A bout: its seats, its dice and its queue of steps.

use std::ops::Range;

use bevy_ecs::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::SmallVec;

use super::book::Formula;
use super::event::{LoggedEvent, Narrate, Voice};
use super::fight::{Aim, Blow};
use super::member::Member;
use super::position::{Place, Position, Verdict};
use super::step::{Cue, Moment, Step};
use crate::dice::Dice;
use crate::error::{Diagnostic, Error};
use crate::text::Name;

/// A fighter's place in a bout. State names fighters by seat, never by `Entity`, so that it means
/// the same in any other bout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(pub(crate) u32);

impl Seat {
    pub(crate) const NOBODY: Self = Self(u32::MAX);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The part that a fighter has in its bout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Anyone in a duel or a battle.
    #[default]
    Fighter,
    /// The one who meets the monsters in survival.
    Player,
    /// A monster in survival.
    Monster,
}

/// What a player does with a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// An ordinary turn.
    Attack,
    /// No blow; blows taken are halved until the next turn.
    Defend,
    /// No blow; shows the monster's health.
    Inspect,
}

/// Who acts when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TurnOrder {
    /// As in the file, round after round.
    #[default]
    Listed,
    /// Each turn goes to a living character drawn evenly.
    Random,
    /// By `initiative`, worked out once a fight.
    Initiative,
    /// By `initiative`, worked out as each round begins.
    #[serde(rename = "initiative each round")]
    InitiativeEachRound,
}

/// How a bout's fights are held.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Format {
    pub voice: Voice,
    pub order: TurnOrder,
    pub round_limit: Option<u32>,
    /// Everyone is everyone's enemy, their own too, until nobody stands.
    pub brawl: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Open,
    /// The player has a turn and has given no order.
    Waiting,
    /// The fight has a verdict, or the bout a fault.
    Over,
}

/// What the turn under way has taken so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effort {
    pub steps: u32,
    pub blows: u32,
}

/// Why a bout stopped short.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub problem: Diagnostic,
    pub seat: Seat,
}

/// A duel, a battle, a run of encounters or a brew. Each run of [`Combat`](super::Combat) resolves
/// one step of every bout that is open.
// In the order written, which keeps what every step touches in the first few cache lines.
#[derive(Component, Debug)]
#[repr(C, align(64))]
pub struct Bout {
    pub(super) cue: Cue,
    pub(crate) members: Vec<Member>,
    pub(super) fault: Option<Box<Fault>>,
    pub(crate) log: Option<Vec<LoggedEvent>>,
    /// The step under way. What is left of its moments is in the cue.
    pub(super) step: Step,
    pub(super) blow: Blow,
    pub(crate) dice: Dice,
    pub(crate) format: Format,
    pub(crate) progress: Progress,
    /// Whom the actor aimed at in this step.
    pub(super) aimed: Seat,
    /// Where in the agenda newly queued steps go.
    pub(super) mark: usize,
    pub(super) effort: Effort,
    /// The last formula that each of two seats worked out from its own stats alone, with its value.
    pub(super) memos: [Option<(Seat, Formula, f64)>; 2],
    /// Those whose health has run out in this step, and who have not been rescued.
    pub(super) falling: Vec<Seat>,
    pub(crate) position: Position,
    /// Each team's seats, as stretches of neighbours.
    pub(super) teams: Vec<SmallVec<[Range<u32>; 1]>>,
    pub(crate) names: Vec<Name>,
    /// The seat that a player has, and the order that they have given.
    pub(crate) pilot: Option<(Seat, Option<Order>)>,
}

impl Bout {
    /// A bout with no fight open yet.
    pub(crate) fn new(members: Vec<Member>, format: Format) -> Self {
        let mut bout = Self {
            cue: Cue::default(),
            progress: Progress::Over,
            step: Step::new(0, Seat::NOBODY),
            blow: Blow::default(),
            aimed: Seat::NOBODY,
            mark: 0,
            effort: Effort::default(),
            memos: [None; 2],
            falling: Vec::new(),
            format,
            dice: Dice::sampling(0),
            members,
            teams: Vec::new(),
            position: Position::default(),
            names: Vec::new(),
            log: None,
            pilot: None,
            fault: None,
        };
        bout.form_teams();
        bout
    }

    fn form_teams(&mut self) {
        let count = self.members.iter().map(|member| member.team as usize + 1).max().unwrap_or(0);
        self.teams = vec![SmallVec::new(); count];
        for (seat, member) in (0..).zip(&self.members) {
            let stretches = &mut self.teams[member.team as usize];
            match stretches.last_mut() {
                Some(stretch) if stretch.end == seat => stretch.end += 1,
                _ => stretches.push(seat..seat + 1),
            }
        }
        for member in &mut self.members {
            member.bench = match &self.teams[member.team as usize][..] {
                [stretch] if member.aim == Aim::Random => Some(Seat(stretch.start)),
                _ => None,
            };
        }
        self.position.places = vec![Place::default(); self.members.len()].into();
        self.position.strengths = vec![0; count].into();
    }

    /// Swaps a member that is a team by itself for another.
    #[inline]
    pub(crate) fn exchange(&mut self, seat: Seat, other: &mut Member) {
        let member = &mut self.members[seat.index()];
        (other.team, other.bench) = (member.team, (other.aim == Aim::Random).then_some(seat));
        std::mem::swap(member, other);
    }

    /// Starts a run afresh. Its fighters are the caller's to reset.
    pub(crate) fn restart(&mut self, dice: Dice) {
        self.dice = dice;
        self.rewind();
    }

    /// Starts a run afresh with the same dice.
    pub(crate) fn rewind(&mut self) {
        self.fault = None;
        (self.position.encounter, self.position.rounds, self.position.turns) = (0, 0, 0);
    }

    /// Opens the run's next fight, among `lineup`. Newcomers then [`enter`](Self::enter).
    pub(crate) fn open(&mut self, lineup: impl IntoIterator<Item = Seat>) {
        self.gather(lineup);
        self.position.verdict = None;
        self.position.encounter += 1;
        self.position.agenda.push(Step::new(Moment::FightStart.bit(), Seat::NOBODY));
    }

    /// Brings `lineup` together for no fight: the bout is over as soon as nothing is queued.
    pub(crate) fn gather(&mut self, lineup: impl IntoIterator<Item = Seat>) {
        let position = &mut self.position;
        for seat in position.lineup.drain(..) {
            position.places[seat.index()] = Place::default();
        }
        position.lineup.extend(lineup);
        position.standing.clear();
        position.order.clear();
        position.strengths.fill(0);
        position.agenda.clear();
        position.weakened.clear();
        (position.cursor, position.teams_left, position.hiders) = (0, 0, 0);
        (position.round, position.round_limit) = (0, 0);
        position.verdict = Some(Verdict::Nobody);
        self.resume();
    }

    /// Has starting values worked out for `newcomers`, in order, before anything else.
    ///
    /// A script is written fighter by fighter, and exact odds must branch on one at a time. When
    /// sampling, nobody minds the order of the draws, and neighbours enter in one step.
    pub(crate) fn enter(&mut self, newcomers: impl DoubleEndedIterator<Item = Seat>) {
        let (together, agenda) = (self.dice.is_sampling(), &mut self.position.agenda);
        for seat in newcomers.rev() {
            match agenda.last_mut() {
                Some(step) if together && step.has(Moment::Enter) && step.actor.0 == seat.0 + 1 => {
                    (step.actor, step.note[0]) = (seat, step.note[0] + 1);
                }
                _ => agenda.push(Step::new(Moment::Enter.bit(), seat)),
            }
        }
    }

    /// Makes the bout open at its position, which may have come from another bout.
    pub(crate) fn resume(&mut self) {
        let masks = self.position.lineup.iter().map(|seat| self.members[seat.index()].mask);
        self.cue = Cue { anyone: masks.fold(0, |all, mask| all | mask), ..Cue::default() };
        (self.effort, self.memos) = Default::default();
        self.falling.clear();
        self.progress = if self.fault.is_some() { Progress::Over } else { Progress::Open };
    }

    /// Whether a turn is over and nothing that it set off is still to come.
    pub(crate) fn is_between_turns(&self) -> bool {
        self.position.agenda.is_empty()
    }

    pub(crate) fn record(&mut self, event: impl Narrate) {
        if let Some(log) = &mut self.log {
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

    /// Whether the fight has ended, one way or another.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.progress == Progress::Over
    }

    /// What stopped the bout short, such as a division by zero in a formula.
    pub fn fault(&self) -> Option<Error> {
        self.fault_naming(|seat| self.names.get(seat).cloned())
    }

    /// The fighters that still stand on the winning team. None do before the end, after a
    /// stalemate, or when everyone is out.
    pub fn winners(&self) -> impl Iterator<Item = Entity> {
        let won = matches!(self.position.verdict, Some(Verdict::Won(_)));
        let seats = self.position.standing.iter().filter(move |_| won);
        seats.map(|seat| self.members[seat.index()].spot.entity)
    }

    /// Takes the events logged since the last call, in order.
    pub fn take_events(&mut self) -> Vec<LoggedEvent> {
        self.log.as_mut().map(std::mem::take).unwrap_or_default()
    }
}
