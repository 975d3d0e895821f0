//! A team's best play, worked out exactly.

use indexmap::IndexMap;

use super::Choice;
use super::mistakes::{self, Mistake};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::play::solver::flow::{self, Visit};
use crate::play::solver::{Budget, Explorer, Graph, Stop, Strategy, Wait};
use crate::scenario::Scenario;

/// A decision that comes up less often than this has no lesson to teach.
const FAINT: f64 = 1e-15;

pub(super) struct Solved {
    pub outcomes: Vec<f64>,
    /// The mean uses of all that the team was ever offered.
    pub uses: IndexMap<Choice, f64>,
    pub mistakes: Vec<Mistake>,
}

impl Solved {
    /// `None` if the game is beyond the budget, or has a hand that the team cannot see.
    pub fn of(
        scenario: &Scenario,
        team: u32,
        budget: Budget,
        control: &Control,
    ) -> Result<Option<Self>> {
        if Strategy::unseen(scenario).is_some() {
            return Ok(None);
        }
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
        let (explorer, graph) = (&mut Explorer::new(scenario, budget, control), &mut Graph::new());
        strategy.solve(explorer, graph, true)?;

        // How often each of the team's decisions comes up with each best move, if it plays its best or
        // keeps to its list. They are told apart by their time only where that matters.
        let heights = &strategy.heights().to_vec();
        let mut follow = |keeps_to_list: bool| {
            let mut visits = IndexMap::<_, (Visit, u32)>::new();
            let mut decide = |explorer: &mut Explorer, graph: &mut Graph, visit: Visit| {
                let decision = (visit.node, visit.time);
                let choice = strategy.choice(explorer, graph, decision)?;
                match graph.wait(visit.node) {
                    Wait::Decision { team: decider, moves } if decider == team => {
                        let is_timed = keeps_to_list && !strategy.is_timeless(graph, decision);
                        let key = (visit.node, choice, is_timed.then_some(visit.time));
                        let first = (Visit { mass: 0.0, ..visit }, choice);
                        visits.entry(key).or_insert(first).0.mass += visit.mass;
                        Ok(if keeps_to_list { moves } else { choice })
                    }
                    _ => Ok(choice),
                }
            };
            explorer.refresh();
            let solution =
                flow::solve(explorer, graph, flow::Play { decide: &mut decide, heights });
            solution.map(|solution| (solution.outcomes, Vec::from_iter(visits.into_values())))
        };
        let ((outcomes, best), (_, mut listed)) = (follow(false)?, follow(true)?);
        listed.retain(|(visit, _)| visit.mass > FAINT);
        let decisions: Vec<_> = listed.iter().map(|(visit, _)| (visit.node, visit.time)).collect();
        let worths = strategy.worths(explorer, graph, &decisions)?;

        let (walker, mut uses) = (explorer.walker(graph)?, IndexMap::new());
        for (Visit { node, mass: visits, .. }, chosen) in best {
            let Some((seat, decision)) = walker.position(graph.state_of(node)).decision() else {
                continue;
            };
            for (at, one) in decision.moves.iter().enumerate() {
                let choice = (scenario.cast[seat.index()].id.clone(), one.action.clone());
                *uses.entry(choice).or_default() +=
                    if at == chosen as usize { visits } else { 0.0 };
            }
        }
        Ok(Some(Self {
            outcomes,
            uses,
            mistakes: mistakes::costliest((&listed, &worths), &strategy, graph, walker),
        }))
    }
}
