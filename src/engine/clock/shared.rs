//! One clock for many states of a bout that do not know the time themselves.
//!
//! Exact odds leave the round out of a state, so that a fight which loops has few of them. They
//! then move all states on together, beat by beat, and this keeps the time for them all.

use super::rounds::Beat;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SharedClock {
    /// Fights that are over, rounds begun in this one, and turns begun in this round.
    pub fights: u32,
    round: u32,
    turn: u32,
    /// Steps since a turn or a round last began.
    steps: u32,
}

impl SharedClock {
    /// Every beat that [`resolve`](Self::resolve) gives. All states that wait for one must move on
    /// before any that waits for a later one.
    pub const BEATS: [Beat; 4] = [Beat::Step, Beat::Turn, Beat::Round, Beat::Fight];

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

    pub fn is_time_up(&self, round_limit: u32) -> bool {
        self.round >= round_limit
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
