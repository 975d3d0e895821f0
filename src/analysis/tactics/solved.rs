//! A team's best play, worked out exactly.

use indexmap::IndexMap;

use super::Choice;
use super::mistakes::{self, Mistake};
use crate::control::Control;
use crate::error::Result;
use crate::scenario::Scenario;
use crate::solver::{Budget, Explorer, Graph, Node, Stop, Strategy, Wait, flow};

pub(super) struct Solved {
    pub outcomes: Vec<f64>,
    /// The mean uses of all that the team was ever offered.
    pub uses: IndexMap<Choice, f64>,
    pub mistakes: Vec<Mistake>,
}

impl Solved {
    /// `None` if the game is beyond the budget.
    pub fn of(
        scenario: &Scenario,
        team: u32,
        budget: Budget,
        control: &Control,
    ) -> Result<Option<Self>> {
        match Self::solve(scenario, team, budget, control) {
            Ok(solved) => Ok(solved),
            Err(Stop::TooLarge(_)) => Ok(None),
            Err(Stop::Fault(error)) => Err(error),
        }
    }

    fn solve(
        scenario: &Scenario,
        team: u32,
        budget: Budget,
        control: &Control,
    ) -> Result<Option<Self>, Stop> {
        let Some(mut strategy) = Strategy::new(scenario)?.map(Strategy::with_habits) else {
            return Ok(None);
        };
        let (explorer, graph) =
            (&mut Explorer::new(scenario, budget, control), &mut Graph::new(scenario)?);
        strategy.solve(explorer, graph, true)?;

        // How often each of the team's decisions comes up, if it plays its best or keeps to its list.
        let mut follow = |keeps_to_list: bool| {
            let mut visits = IndexMap::<Node, f64>::new();
            let mut decide = |graph: &Graph, node, mass| match graph.wait(node) {
                Wait::Decision { team: decider, moves } if decider == team => {
                    *visits.entry(node).or_default() += mass;
                    if keeps_to_list { moves } else { strategy.choice(node, graph) }
                }
                _ => strategy.choice(node, graph),
            };
            explorer.refresh();
            let play = flow::Play { decide: &mut decide, heights: strategy.heights() };
            flow::solve(explorer, graph, play).map(|solution| (solution.outcomes, visits))
        };
        let ((outcomes, best), (_, listed)) = (follow(false)?, follow(true)?);

        let (walker, mut uses) = (explorer.walker(graph)?, IndexMap::new());
        for (node, visits) in best {
            let Some((seat, decision)) = walker.position(graph.state_of(node)).decision() else {
                continue;
            };
            let chosen = strategy.choice(node, graph) as usize;
            for (at, one) in decision.moves.iter().enumerate() {
                let choice = (scenario.cast[seat.index()].id.clone(), one.action.clone());
                *uses.entry(choice).or_default() += if at == chosen { visits } else { 0.0 };
            }
        }
        Ok(Some(Self {
            outcomes,
            uses,
            mistakes: mistakes::costliest(&listed, &strategy, graph, walker),
        }))
    }
}
