//! A team's best play, worked out exactly.

use indexmap::IndexMap;

use super::Choice;
use super::guesses::{self, MixedChoice};
use super::mistakes::{self, Mistake};
use crate::base::Control;

use crate::play::solver::flow::{self, Visit};
use crate::play::solver::{Budget, Explorer, Graph, Mix, Stop, Strategy, Wait};
use crate::scenario::Scenario;

/// A decision that comes up less often than this has no lesson to teach.
const FAINT: f64 = 1e-15;

pub(super) struct Solved {
    pub outcomes: Vec<f64>,
    /// The mean uses of all that the team was ever offered.
    pub uses: IndexMap<Choice, f64>,
    pub mistakes: Vec<Mistake>,
    pub mixes: Vec<MixedChoice>,
}

impl Solved {
    /// A game with a hand that the team cannot see counts as too large.
    pub fn of(
        scenario: &Scenario,
        team: u32,
        budget: Budget,
        control: &Control,
    ) -> Result<Self, Stop> {
        if Strategy::unseen(scenario).is_some() {
            return Err(Stop::TooLarge("what a team can see".into()));
        }
        let mut strategy = Strategy::required(scenario)?.with_habits();
        let (explorer, graph) = (&mut Explorer::new(scenario, budget, control), &mut Graph::new());

        strategy.solve(explorer, graph, true)?;

        // How often each of the team's decisions comes up with each best move, if it plays its best or
        // keeps to its list. They are told apart by their time only where that matters.
        let heights = &strategy.heights().to_vec();
        let mut follow = |keeps_to_list: bool| {
            let mut visits = IndexMap::<_, (Visit, Mix)>::new();
            let mut decide = |explorer: &mut Explorer, graph: &mut Graph, visit: Visit| {
                let decision = (visit.node, visit.time);
                let mix = strategy.mix(explorer, graph, decision)?;
                let Wait::Decision { team: decider, moves, columns } = graph.wait(visit.node)
                else {
                    return Ok(mix);
                };
                // A list cannot guess, and nothing is learnt from its trying.
                let is_counted = if columns > 1 { !keeps_to_list } else { decider == team };
                if !is_counted {
                    return Ok(mix);
                }
                let is_timed = keeps_to_list && !strategy.is_timeless(graph, decision);
                let key = (visit.node, mix[0].0, is_timed.then_some(visit.time));
                let first = (Visit { mass: 0.0, ..visit }, mix.clone());
                visits.entry(key).or_insert(first).0.mass += visit.mass;
                Ok(if keeps_to_list { smallvec::smallvec![(moves, 1.0)] } else { mix })
            };
            explorer.refresh();
            let solution = flow::solve(explorer, graph, heights, &mut decide);
            solution.map(|solution| (solution.outcomes, Vec::from_iter(visits.into_values())))
        };
        let ((outcomes, best), (_, listed)) = (follow(false)?, follow(true)?);
        let listed = listed.into_iter().filter(|(visit, _)| visit.mass > FAINT);
        let listed: Vec<_> = listed.map(|(visit, mix)| (visit, mix[0].0)).collect();
        let decisions: Vec<_> = listed.iter().map(|(visit, _)| (visit.node, visit.time)).collect();
        let worths = strategy.worths(explorer, graph, &decisions)?;

        let (walker, mut uses, mut mixes) = (explorer.walker(graph)?, IndexMap::new(), Vec::new());
        for (Visit { node, mass: times, .. }, mix) in best {
            walker.load(graph.state_of(node));
            let position = &walker.arena().seen().position;
            for own in guesses::shares(walker, &mix) {
                let actor = &scenario.cast[own.0.index()];
                if actor.team == team {
                    let is_of_places = own.1.iter().any(|(one, _)| one.place.is_some());
                    // Nobody can do without the only answer to a question, such as who is to come on.
                    let is_forced = position.is_at_a_question()
                        && own.1.iter().all(|(one, _)| one.action == own.1[0].0.action)
                        && position.next_to_declare().is_none();
                    for (one, p) in own.1.iter().filter(|_| !(is_of_places || is_forced)) {
                        *uses.entry((actor.id.clone(), one.action.clone())).or_default() +=
                            times * p;
                    }
                    mixes.extend(guesses::describe(walker, &own, times));
                }
            }
        }
        Ok(Self {
            mixes: guesses::commonest(mixes),
            outcomes,
            uses,
            mistakes: mistakes::costliest((&listed, &worths), &strategy, graph, walker),
        })
    }
}
