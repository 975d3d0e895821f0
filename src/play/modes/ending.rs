//! How a run ended, and what that is worth.

use smallvec::SmallVec;

use crate::engine::{Position, Verdict};
use crate::scenario::{Given, Metrics, Mode, Scenario};

/// How a run ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ending {
    /// Its index among the scenario's outcomes.
    pub outcome: usize,
    /// In the order of the scenario's metrics.
    pub metrics: SmallVec<[f64; 6]>,
}

impl Ending {
    /// The ending of a run of fights, with `more` of the mode's metrics after rounds and turns.
    #[inline]
    pub(super) fn of(position: &Position, outcome: usize, more: Option<u32>) -> Self {
        let mut metrics =
            SmallVec::from_slice(&[position.clock.rounds as f64, position.clock.turns as f64]);
        if let Some(more) = more {
            metrics.push(more.into());
        }
        Self { outcome, metrics }
    }

    /// The numbers that the file's metrics and goals read of it, as far as it has been measured.
    pub fn given(&self, metrics: &Metrics) -> SmallVec<[f64; 8]> {
        let builtin = &self.metrics[..metrics.builtin];
        let more = metrics.given.iter().map(|&given| match given {
            Given::Outcome(outcome) => f64::from(outcome == self.outcome),
            Given::Metric(metric) => self.metrics.get(metric).copied().unwrap_or(0.0),
        });
        builtin.iter().copied().chain(more).collect()
    }
}

impl Scenario {
    /// What an ending with its [goals](super::Runner::add_goals) is worth to a team. Without a goal, a team
    /// plays to win; in survival, for kills or against them.
    pub(crate) fn worth(&self, ending: &Ending, team: u32) -> f64 {
        match self.metrics.goals.iter().position(|goal| goal.0 == team) {
            Some(goal) => ending.metrics[self.metrics.names.len() + goal],
            None if self.mode() == Mode::Survival => {
                ending.metrics[2] * if team == 0 { 1.0 } else { -1.0 }
            }
            None => f64::from(self.victory(team) == Some(ending.outcome)),
        }
    }
}

/// The outcome of a duel or a battle, where `side` gives a winning team's.
pub(crate) fn outcome(
    scenario: &Scenario,
    position: &Position,
    side: impl FnOnce(u32) -> usize,
) -> usize {
    match position.verdict {
        Some(Verdict::Won(team)) => side(team),
        Some(Verdict::Nobody) | None => scenario.sides,
        Some(Verdict::Stalemate) => scenario.sides + 1,
        Some(Verdict::Ending(ending)) => scenario.endings[ending as usize],
    }
}
