//! How much an exact calculation may take. It is counted and not timed, so that a scenario is
//! solved or refused alike on every machine.

use crate::base::{Diagnostic, Error, grouped};

/// A branch with so many options or enemies is an ordinary one. Each further one counts.
pub(super) const FEW: u64 = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub states: u64,
    /// For a cast of a few. A branch of a larger one counts for more.
    pub branches: u64,
    pub bytes: u64,
    /// How often probability may be moved along a branch.
    pub moves: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { states: 5_000_000, branches: 160_000_000, bytes: 3 << 29, moves: 1_500_000_000 }
    }
}

/// Why a calculation ended without an answer.
pub(crate) enum Stop {
    Fault(Error),
    /// Which limit it reached.
    TooLarge(String),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Fault(error) => error,
            Stop::TooLarge(limit) => Diagnostic::error(format!("this scenario is too large for exact odds: it needs more than the limit of {limit}"))
                .hint("use `sim`, which samples any scenario; or raise `--max-states`, and the other limits grow with it")
                .into(),
        }
    }
}

impl Stop {
    /// What a calculation came to, or `None` if it reached a limit.
    pub fn unless_too_large<T>(result: Result<T, Self>) -> Result<Option<T>, Error> {
        match result {
            Ok(found) => Ok(Some(found)),
            Err(Self::TooLarge(_)) => Ok(None),
            Err(Self::Fault(error)) => Err(error),
        }
    }

    /// As an error of the policy `best`.
    pub fn for_best_play(self) -> Error {
        match self {
            Self::Fault(error) => error,
            Self::TooLarge(limit) => Diagnostic::error(format!("this game is too large for `policy = \"best\"`: it needs more than the limit of {limit}"))
                .hint("use `policy = \"lookahead\"`, which plays well in a game of any size")
                .into(),
        }
    }
}

impl Budget {
    const QUICK_BRANCHES: u64 = 10_000_000;

    pub fn of_states(states: u64) -> Self {
        let usual = Self::default();
        // The states must fit the 31 bits that number them.
        Self {
            states: states.min(1 << 30),
            ..usual.scaled((states as f64 / usual.states as f64).max(1.0))
        }
    }

    /// The most branches from one state. Those are walked one at a time, and so cost more.
    pub fn paths(&self) -> u64 {
        self.branches.min(Self::QUICK_BRANCHES).max(self.branches / 16)
    }

    /// What can be done in a few seconds.
    pub fn quick(self) -> Self {
        Self { branches: self.branches.min(Self::QUICK_BRANCHES), ..self }
    }

    /// What can be done in about the time of a sample.
    pub fn cheap(self) -> Self {
        self.quick().scaled(0.05)
    }

    /// For each of so many calculations that are one job. What is quick is always allowed.
    pub fn shared_by(self, count: u64) -> Self {
        Self { branches: (self.branches / count).max(self.quick().branches), ..self }
    }

    pub fn scaled(self, factor: f64) -> Self {
        let scale = |limit: u64| (limit as f64 * factor) as u64;
        Self {
            states: scale(self.states),
            branches: scale(self.branches),
            bytes: scale(self.bytes),
            moves: scale(self.moves),
        }
    }

    /// Fails if `spent` is over the budget in any way.
    pub fn check(&self, spent: &Self) -> Result<(), Stop> {
        let limit = if spent.states > self.states {
            format!("{} states", grouped(self.states))
        } else if spent.branches > self.branches {
            format!("{} branches between its states", grouped(self.branches))
        } else if spent.bytes > self.bytes {
            format!("{} MiB for its states", grouped(self.bytes >> 20))
        } else if spent.moves > self.moves {
            format!("{} moves between its states", grouped(self.moves))
        } else {
            return Ok(());
        };
        Err(Stop::TooLarge(limit))
    }
}
