//! One clock for many states of a bout that do not know the time themselves.
//!
//! Exact odds leave the round out of a state, so that a fight which loops has few of them. They
//! then move all states on together, beat by beat, and this keeps the time for them all.

use super::limit::{Deadline, Term};
use super::rounds::{Beat, Clock};

impl Term {
    /// How many ticks its first states have left.
    pub fn ticks(self) -> u64 {
        let rounds = self.stretch.rounds - u32::from(self.stretch.is_continuation());
        u64::from(rounds) * u64::from(self.per_round)
    }

    /// How many ticks are left at a time.
    pub fn ticks_left(self, time: SharedClock) -> u64 {
        let rounds = u64::from(self.stretch.deadline.rounds_left(time.round));
        let turns =
            if time.round == 0 { 0 } else { self.per_round.saturating_sub(time.turn.max(1)) };
        (rounds * u64::from(self.per_round) + u64::from(turns)).min(self.ticks())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SharedClock {
    /// Fights that are over, rounds begun in this one, and turns begun in this round.
    pub fights: u32,
    pub round: u32,
    turn: u32,
    /// Steps since a turn or a round last began.
    steps: u32,
}

impl SharedClock {
    /// Every beat that [`resolve`](Self::resolve) gives. All states that wait for one must move on
    /// before any that waits for a later one.
    pub const BEATS: [Beat; 4] = [Beat::Step, Beat::Turn, Beat::Round, Beat::Fight];

    /// The time on a bout's own clock, during a turn.
    pub fn of(clock: &Clock) -> Self {
        Self { round: clock.round, turn: clock.queue().1 as u32, ..Self::default() }
    }

    /// The place among [`BEATS`](Self::BEATS) of what a state waits for, at this time.
    #[inline]
    pub fn resolve(&self, beat: Beat) -> usize {
        match beat {
            Beat::Step => 0,
            Beat::Turn => 1,
            Beat::AnyTurn { per_round } if (1..per_round).contains(&self.turn) => 1,
            Beat::AnyTurn { .. } | Beat::Round => 2,
            Beat::Fight => 3,
        }
    }

    /// Whether a turn has paused more often than it may have blows, as when its dice loop for ever.
    pub fn is_turn_overdue(&self) -> bool {
        self.steps > 20_000
    }

    pub fn has_come_to(&self, deadline: Deadline) -> bool {
        deadline.rounds_left(self.round) == 0
    }

    pub fn advance(&mut self, beat: Beat) {
        *self = match beat {
            Beat::Step => Self { steps: self.steps + 1, ..*self },
            Beat::Turn | Beat::AnyTurn { .. } => Self { turn: self.turn + 1, steps: 0, ..*self },
            Beat::Round => Self { round: self.round + 1, turn: 1, steps: 0, ..*self },
            Beat::Fight => Self { fights: self.fights + 1, ..Self::default() },
        };
    }
}
