//! The clock of one bout.

use std::num::Saturating;

use schemars::JsonSchema;
use serde::Deserialize;

use super::declared::{self, Declared};
use super::initiative::{EachRound, Once};
use super::limit::{Limit, Term};
use super::listed::Listed;
use super::order::{Order, Outset, Queue, Rollers, Scores, Turnout};
use super::random::Random;
use super::simultaneous::Simultaneous;
use super::speed::Speed;
use super::teams::Teams;
use crate::dice::Dice;
use crate::engine::rulebook::Reads;
use crate::engine::seat::Seat;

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
    /// As in the file, but whoever is put out during a round still has that round's turn.
    Simultaneous,
    /// Everyone chooses as the round begins, unseen, and acts by `priority` and then `initiative`.
    Declared,
    /// Each round adds `initiative` to a gauge, and each turn takes `turn_cost` from it.
    Speed,
    /// Teams take one turn each in a round, each cycling through its members.
    Teams,
}

/// How a bout's clock runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub order: TurnOrder,
    pub turn_cost: f64,
    pub round_limit: Option<u32>,
    /// Whether anyone can be summoned.
    pub summons: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self { order: TurnOrder::Listed, turn_cost: 100.0, round_limit: None, summons: false }
    }
}

/// Evaluates `$body` with `$order` as the [`Order`] that a [`Pace`] stands for.
macro_rules! with_order {
    ($pace:expr, |$order:ident| $body:expr) => {
        match $pace.order {
            TurnOrder::Listed => with_order!(@ Listed, $order, $body),
            TurnOrder::Random => with_order!(@ Random, $order, $body),
            TurnOrder::Initiative => with_order!(@ Once { keeps_scores: $pace.summons }, $order, $body),
            TurnOrder::InitiativeEachRound => with_order!(@ EachRound, $order, $body),
            TurnOrder::Simultaneous => with_order!(@ Simultaneous, $order, $body),
            TurnOrder::Declared => with_order!(@ Declared, $order, $body),
            TurnOrder::Speed => with_order!(@ Speed { turn_cost: $pace.turn_cost }, $order, $body),
            TurnOrder::Teams => with_order!(@ Teams, $order, $body),
        }
    };
    (@ $value:expr, $order:ident, $body:expr) => {{
        let $order = $value;
        $body
    }};
}

impl Pace {
    /// Who rolls initiative as a fight opens, and who as each round begins.
    #[inline]
    pub fn rollers(&self) -> [Rollers; 2] {
        with_order!(self, |order| order.rollers())
    }

    /// Whether the fallen keep a place in each round.
    pub fn has_places(&self) -> bool {
        with_order!(self, |order| order.has_places())
    }

    /// Whether anyone may choose as a round begins, and not on its turn.
    #[inline]
    pub fn has_declarations(&self) -> bool {
        matches!(self.order, TurnOrder::Simultaneous | TurnOrder::Declared)
    }

    /// Whether a round may pass without a turn.
    #[inline]
    pub fn may_idle(&self) -> bool {
        self.order == TurnOrder::Speed || self.summons
    }

    /// The highest initiative that the order can take.
    pub fn most_initiative(&self) -> f64 {
        if self.order == TurnOrder::Speed { self.turn_cost * Speed::MOST_TURNS } else { f64::MAX }
    }
}

/// How far a round has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Stage {
    /// No fight has opened.
    #[default]
    Stopped,
    BetweenRounds,
    RoundBegun,
    Turns,
    TurnsOver,
}

/// What the clock has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tick {
    /// The next round is due. If the [`Limit`] allows it, go on with [`Clock::begin_round`].
    RoundDue,
    Turn(Seat),
    /// The place of one who is out.
    FallenTurn(Seat),
    /// The round has no turn left, and so whatever waited for that can happen.
    TurnsOver,
    RoundOver,
}

/// What the next step of a bout will begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Beat {
    /// Nothing: it is a step that was queued, or the verdict.
    Step,
    /// Something within this round.
    Turn,
    /// A turn in random order, where only a count of turns says when this many make a round.
    AnyTurn { per_round: u32 },
    /// A new round, or the stalemate.
    Round,
    /// Whatever follows a fight that is over.
    Fight,
}

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Clock {
    stage: Stage,
    queue: Queue,
    /// Whose turn is under way.
    pub actor: Option<Seat>,
    pub round: u32,
    pub limit: Limit,
    /// Which fight of the run this is, from 1.
    pub encounter: u32,
    /// Rounds and turns begun over the whole run.
    pub rounds: u64,
    pub turns: u64,
    /// By seat, the turns begun in this fight. Empty if no formula reads them.
    own_turns: Vec<Saturating<u32>>,
}

crate::base::reuse::clone_in_place!(Clock { stage queue actor round limit encounter rounds turns own_turns });

impl Clock {
    /// Back to before the first fight of a run.
    pub fn rewind(&mut self) {
        (self.encounter, self.rounds, self.turns) = (0, 0, 0);
    }

    /// Forgets the last fight.
    #[inline]
    pub fn stop(&mut self) {
        (self.stage, self.actor, self.round) = (Stage::Stopped, None, 0);
        self.limit = Limit::default();
        self.queue.reset();
        self.own_turns.clear();
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.stage != Stage::Stopped
    }

    /// Starts a fight among fighters with this much health between them.
    #[inline]
    pub fn open(
        &mut self,
        pace: &Pace,
        turnout: Turnout,
        health: u64,
        scores: &mut Scores,
        dice: &mut Dice,
    ) {
        self.stage = Stage::BetweenRounds;
        self.limit = pace.round_limit.map_or_else(|| Limit::usual(health), Limit::written);
        self.queue.line_up(turnout.lineup);
        with_order!(pace, |order| order.open(&mut self.queue, turnout, scores, dice));
    }

    /// Moves on to the next thing that happens.
    #[inline(always)]
    pub fn tick(&mut self, pace: &Pace, turnout: Turnout, dice: &mut Dice) -> Tick {
        // A copy for each call, so that only those which are not inlined need one in memory.
        let copy = || Turnout { ..turnout };
        self.actor = None;
        match self.stage {
            Stage::Turns => {}
            Stage::RoundBegun => {
                with_order!(pace, |order| order.begin_turns(&mut self.queue, copy()));
                self.stage = Stage::Turns;
            }
            _ => return self.tick_between_turns(),
        }
        let queue = &mut self.queue;
        self.actor = with_order!(pace, |order| match order.find_next(queue, copy()) {
            Some(at) => {
                queue.cursor = at + 1;
                Some(order.take(queue, at, copy(), dice))
            }
            None => None,
        });
        match self.actor {
            Some(seat) if turnout.attendance.is_standing(seat) || self.outset(seat).is_some() => {
                self.turns += 1;
                Tick::Turn(seat)
            }
            Some(seat) => Tick::FallenTurn(seat),
            None => {
                self.stage = Stage::TurnsOver;
                self.queue.outsets.clear();
                Tick::TurnsOver
            }
        }
    }

    /// A [`tick`](Self::tick), once the round's turns are over.
    #[inline]
    pub fn tick_between_turns(&mut self) -> Tick {
        match std::mem::replace(&mut self.stage, Stage::BetweenRounds) {
            Stage::TurnsOver => Tick::RoundOver,
            _ => Tick::RoundDue,
        }
    }

    /// Counts the round that is due. Its order is then [set out](Self::set_out_round).
    #[inline]
    pub fn begin_round(&mut self) {
        self.stage = Stage::RoundBegun;
        self.round += 1;
        self.rounds += 1;
    }

    /// Takes back the count of a round that is stopped as it begins.
    pub fn call_off_round(&mut self) {
        self.round -= 1;
        self.rounds -= 1;
    }

    #[inline]
    pub fn set_out_round(
        &mut self,
        pace: &Pace,
        turnout: Turnout,
        scores: &mut Scores,
        dice: &mut Dice,
    ) {
        self.limit.allow_for(|| with_order!(pace, |order| order.rounds_per_turn(turnout, scores)));
        with_order!(pace, |order| order.begin_round(&mut self.queue, turnout, scores, dice));
        self.queue.forget_newcomers();
        self.queue.cursor = 0;
    }

    /// Settles the order of a round whose choices have been declared.
    pub fn sort_turns(
        &mut self,
        scores: &mut Scores,
        priority: impl Fn(Seat) -> f64,
        dice: &mut Dice,
    ) {
        declared::sort(&mut self.queue, scores, priority, dice);
    }

    /// Has two fighters take each other's places in the order.
    pub fn exchange(&mut self, leaver: Seat, newcomer: Seat) {
        // A summons that has yet to get a place leaves that to the one who comes on.
        if self.queue.is_newcomer(leaver) {
            self.queue.forget_newcomer(leaver);
            self.queue.admit(newcomer);
        }
        for seat in self.queue.seats.iter_mut().filter(|seat| [leaver, newcomer].contains(seat)) {
            *seat = if *seat == leaver { newcomer } else { leaver };
        }
        let [own, others] = [leaver, newcomer].map(|seat| self.queue.number(seat));
        self.queue.set_number(leaver, others);
        self.queue.set_number(newcomer, own);
        self.queue.outsets.get_mut(leaver.index()).into_iter().for_each(|outset| *outset = None);
    }

    /// Counts a turn for formulas to read as `turn`.
    pub fn count_turn(&mut self, seat: Seat) {
        if seat.index() >= self.own_turns.len() {
            self.own_turns.resize(seat.index() + 1, Saturating(0));
        }
        self.own_turns[seat.index()] += 1;
    }

    pub fn turns_of(&self, seat: Seat) -> u32 {
        self.own_turns.get(seat.index()).map_or(0, |turns| turns.0)
    }

    /// The seats of this round's turns, and how far it has come through them.
    pub fn queue(&self) -> (&[Seat], usize) {
        (&self.queue.seats, self.queue.cursor)
    }

    /// The number that the order keeps for a seat, such as its gauge under `speed`.
    pub fn number_of(&self, seat: Seat) -> f64 {
        self.queue.number(seat)
    }

    /// A number for how far the run has come. It is the same in two copies of a bout, even where
    /// someone has fallen in only one.
    pub fn progress(&self) -> u64 {
        u64::from(self.encounter) << 52 ^ u64::from(self.round) << 20 ^ self.queue.cursor as u64
    }

    /// Whether turns are being taken at once, so that what comes of a fall must wait.
    #[inline]
    pub fn is_simultaneous(&self) -> bool {
        !self.queue.outsets.is_empty()
    }

    /// How a fighter stood as this round's simultaneous turns began, if it stood.
    #[inline]
    pub fn outset(&self, seat: Seat) -> Option<Outset> {
        self.queue.outsets.get(seat.index()).copied().flatten()
    }

    /// Takes note of a summons, which has its first turn in the next round.
    pub fn admit(&mut self, seat: Seat) {
        self.queue.admit(seat);
    }

    pub fn is_newcomer(&self, seat: Seat) -> bool {
        self.queue.is_newcomer(seat)
    }

    /// Forgets a fighter that is about to leave the lineup.
    pub fn dismiss(&mut self, pace: &Pace, turnout: Turnout, seat: Seat) {
        with_order!(pace, |order| order.dismiss(&mut self.queue, seat, turnout));
        self.queue.forget_newcomer(seat);
        self.queue.set_number(seat, 0.0);
        self.forget_fighter(pace, seat);
    }

    /// Whether a fighter who is out still has a turn to take, or marks how far its team has come.
    pub fn needs(&self, pace: &Pace, seat: Seat) -> bool {
        self.outset(seat).is_some()
            || pace.order == TurnOrder::Teams && self.queue.seats.contains(&seat)
    }

    /// Drops what is kept about a fighter that will never act again.
    pub fn forget_fighter(&mut self, pace: &Pace, seat: Seat) {
        // Newcomers are fitted in by the scores of initiative, which must stay in order.
        if pace.order != TurnOrder::Initiative {
            self.queue.set_number(seat, 0.0);
        }
        self.own_turns.get_mut(seat.index()).into_iter().for_each(|turns| turns.0 = 0);
        while self.own_turns.pop_if(|turns| turns.0 == 0).is_some() {}
    }

    /// Drops the counts that no formula reads, so that bouts which will go on alike are equal, and
    /// says what the next step will begin. Nothing may be queued.
    ///
    /// With `marks_rounds`, something happens as rounds begin or end.
    pub fn settle(
        &mut self,
        pace: &Pace,
        turnout: Turnout,
        reads: Reads,
        marks_rounds: bool,
    ) -> Beat {
        self.actor = None;
        if self.counts_turns(pace, reads, marks_rounds) {
            (self.stage, self.queue.cursor) = (Stage::Turns, 0);
            return Beat::AnyTurn { per_round: self.queue.seats.len() as u32 };
        }
        let no_turn = || with_order!(pace, |order| order.find_next(&self.queue, turnout).is_none());
        let is_over = match self.stage {
            Stage::Stopped | Stage::BetweenRounds => true,
            Stage::TurnsOver => !marks_rounds,
            Stage::Turns => !marks_rounds && no_turn(),
            Stage::RoundBegun => false,
        };
        if !is_over {
            return Beat::Turn;
        }
        self.stage = Stage::BetweenRounds;
        self.queue.outsets.clear();
        let all_stand = turnout.attendance.standing().len() == turnout.lineup.len();
        match pace.order {
            TurnOrder::Speed => self.queue.seats.clear(),
            TurnOrder::Declared => self.queue.line_up(turnout.lineup),
            TurnOrder::InitiativeEachRound if all_stand && self.queue.newcomers.is_empty() => {
                self.queue.line_up(turnout.lineup)
            }
            _ => {}
        }
        if self.round > 0 || self.queue.cursor > 0 {
            self.queue.cursor = self.queue.seats.len();
        }
        Beat::Round
    }

    /// Whether rounds are no more than a count of turns.
    fn counts_turns(&self, pace: &Pace, reads: Reads, marks_rounds: bool) -> bool {
        pace.order == TurnOrder::Random
            && !(marks_rounds || reads.round || reads.totals || self.limit.is_watching())
    }

    /// The term that a fight is in. The arguments are those of [`settle`](Self::settle).
    pub fn term(&self, pace: &Pace, reads: Reads, marks_rounds: bool) -> Term {
        let counts_turns = self.is_running() && self.counts_turns(pace, reads, marks_rounds);
        let per_round = if counts_turns { self.queue.seats.len() as u32 } else { 1 };
        Term { fight: self.encounter, stretch: self.limit.stretch, per_round }
    }

    /// During a turn of this term: forgets which of its round it is, if only a count says so.
    pub fn forget_turn(&mut self, term: Term) {
        if term.per_round > 1 {
            self.queue.cursor = self.queue.cursor.min(1);
        }
    }

    /// Drops the totals and the round, where no formula reads them.
    pub fn forget_counts(&mut self, reads: Reads) {
        if !reads.totals {
            (self.rounds, self.turns) = (0, 0);
            self.round *= u32::from(reads.round);
        }
    }

    /// Makes the round that has just been played the last before the deadline.
    pub fn run_out(&mut self) {
        self.stage = Stage::BetweenRounds;
        self.round += self.limit.rounds_left(self.round);
    }

    /// Counts so many rounds and turns as often as fit before the deadline, and says how often that is.
    pub fn skip(&mut self, rounds: u32, turns: u64) -> u32 {
        let times = self.limit.rounds_left(self.round) / rounds;
        self.round += times * rounds;
        self.rounds += u64::from(times * rounds);
        self.turns += u64::from(times) * turns;
        times
    }

    /// Roughly the memory that its lists take.
    pub fn bytes(&self) -> usize {
        128 + self.queue.seats.len() * 16 + self.queue.outsets.len() * 32
    }
}
