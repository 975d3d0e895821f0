//! A game that is small enough to search to its end is searched once, for all its runs.

use std::sync::{Mutex, PoisonError};

use crate::base::{Control, Result};
use crate::engine::{Arena, Policy};
use crate::play::solver::{Budget, Explorer, Graph, Mix, Numberings, Strategy, Walker};
use crate::scenario::Scenario;

pub(super) struct Almanac {
    /// The game, with all who look ahead playing their best.
    game: Scenario,
    graph: Graph,
    /// Those of the graph, which each reader takes a share in.
    numberings: Mutex<Numberings>,
    strategy: Strategy,
}

impl Almanac {
    /// How many states and branches a search may take for each future that a decision may.
    const STATES: u64 = 1_000;
    const BRANCHES: u64 = 5_000;

    /// `None` if the game is too large, or is one that cannot be solved.
    pub fn of(scenario: &Scenario, futures: u32, control: &Control) -> Option<Self> {
        let mut seats = 0..;
        let game = scenario.recast(|actor| {
            if let Some(Policy::Lookahead(_)) = seats.next().map(|seat| scenario.policy(seat)) {
                actor.policy = Some(Policy::Best);
            }
        });
        let (usual, futures) = (Budget::default().quick(), u64::from(futures));
        let budget = Budget {
            states: usual.states.min(futures * Self::STATES),
            branches: usual.branches.min(futures * Self::BRANCHES),
            ..usual.scaled(0.1)
        };
        let (mut strategy, mut graph) = (Strategy::new(&game).ok()??, Graph::new());
        strategy.solve(&mut Explorer::new(&game, budget, control), &mut graph, true).ok()?;
        let numberings = Mutex::new(std::mem::take(&mut graph.numberings));
        Some(Self { game, graph, numberings, strategy })
    }

    /// One that can look states up in it.
    pub fn reader(&self) -> Result<Walker<'_>> {
        Walker::new(&self.game, &mut self.numberings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The best play at the decision that a bout waits for, if it has that.
    pub fn mix(&self, reader: &mut Walker, arena: &Arena) -> Option<Mix> {
        let (state, ..) = reader.observe_in_time(arena);

        let mix = self.strategy.mix_at_leisure(self.graph.find(&state)?, &self.graph)?;
        Some(reader.share(arena).map(|share| share.mix(&mix)).unwrap_or(mix))
    }
}
