//! How a bout stands between two steps. With its fighters' state, this is all there is to save.

use smallvec::SmallVec;

use super::book::Reads;
use super::bout::{Seat, TurnOrder};
use super::fight::Potency;
use super::step::Step;

pub(crate) type Seats = SmallVec<[Seat; 8]>;

// In the order written, which keeps what every turn touches together.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub(crate) struct Position {
    /// Items that do not work in full in this fight, by seat and holder.
    pub(super) weakened: Vec<(Seat, u16, Potency)>,
    pub(super) places: Box<[Place]>,
    /// Queued steps, the next one last.
    pub(super) agenda: Vec<Step>,
    /// Those of the lineup who are not out, by seat.
    pub(super) standing: Vec<Seat>,
    /// How many of each team stand, how many teams do, and how many of the standing are hidden.
    pub(super) strengths: Box<[u32]>,
    pub(super) teams_left: u32,
    pub(super) hiders: u32,
    pub verdict: Option<Verdict>,
    /// The lineup in order of turns, and how far the round has come through it.
    pub(super) order: Vec<Seat>,
    pub(super) cursor: u32,
    pub round_limit: u32,
    pub round: u32,
    /// Which fight of the run this is, from 1.
    pub encounter: u32,
    /// Rounds and turns begun over the whole run.
    pub rounds: u64,
    pub turns: u64,
    /// Who is in this fight, as listed.
    pub lineup: Vec<Seat>,
}

/// By hand, so that restoring a bout reuses its memory.
impl Clone for Position {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        macro_rules! each_field {
            ($($field:ident)*) => {
                let Self { $($field),* } = source;
                $(self.$field.clone_from($field);)*
            };
        }
        each_field!(weakened places agenda standing strengths teams_left hiders verdict order cursor round_limit round encounter rounds turns lineup);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub standing: bool,
    /// A copy of the fighter's `Hidden`, which aiming would otherwise look up for every candidate.
    pub hidden: bool,
    pub turn: u32,
}

/// How a fight ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Verdict {
    /// The team of this seat stands alone.
    Won(Seat),
    Nobody,
    Stalemate,
}

/// What comes next in a bout that is between two steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    /// A queued step, which begins no turn.
    Queued,
    /// The next turn of this round.
    Turn,
    /// A new round, or the stalemate.
    Round,
    /// A turn in random order, where only a count of turns says when this many make a round.
    AnyTurn { per_round: u32 },
}

impl Position {
    #[inline]
    pub fn is_standing(&self, seat: Seat) -> bool {
        self.places.get(seat.index()).is_some_and(|place| place.standing)
    }

    /// Takes a seat out of `standing`.
    #[inline(always)]
    pub(super) fn unstand(&mut self, seat: Seat) {
        let standing = &mut self.standing;
        if standing.len() > 16 {
            return standing.binary_search(&seat).map_or((), |at| _ = standing.remove(at));
        }
        // For a few, one pass without a branch beats a search and a call to move the rest.
        let (seats, mut kept) = (&mut standing[..], 0);
        for at in 0..seats.len() {
            let other = seats[at];
            seats[kept] = other;
            kept += usize::from(other != seat);
        }
        standing.truncate(kept);
    }

    /// The place in the order of whoever acts next in this round.
    #[inline]
    pub(super) fn next_in_order(&self) -> Option<usize> {
        (self.cursor as usize..self.order.len()).find(|&at| self.is_standing(self.order[at]))
    }

    pub fn pause(&self, order: TurnOrder) -> Pause {
        if !self.agenda.is_empty() || self.verdict.is_some() || self.teams_left < 2 {
            Pause::Queued
        } else if order == TurnOrder::Random {
            Pause::AnyTurn { per_round: self.order.len() as u32 }
        } else if self.next_in_order().is_some() {
            Pause::Turn
        } else {
            Pause::Round
        }
    }

    /// Drops the counts that no formula reads, so that bouts which will go on alike are equal.
    pub fn forget(&mut self, reads: Reads, order: TurnOrder) {
        if !reads.turn {
            self.places.iter_mut().for_each(|place| place.turn = 0);
        }
        if !reads.totals {
            (self.rounds, self.turns) = (0, 0);
        }
        if !reads.round && !reads.totals {
            self.round = 0;
            if order == TurnOrder::Random {
                self.cursor = 0;
            }
        }
        if self.pause(order) == Pause::Round {
            self.cursor = self.order.len() as u32;
            if order == TurnOrder::InitiativeEachRound && self.standing.len() == self.lineup.len() {
                self.order.clone_from(&self.lineup);
            }
        }
    }

    /// Roughly the memory that a copy takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 256 + self.agenda.len() * size_of::<Step>() + self.places.len() * 24
    }

    /// Makes the round that has just been played the last one allowed.
    pub fn run_out_of_rounds(&mut self) {
        self.round = self.round_limit;
        self.cursor = self.order.len() as u32;
    }
}
