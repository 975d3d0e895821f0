//! The best answer to each decision in a graph.
//!
//! Values are worked out backwards from the endings, and where states lead round in a circle, again
//! and again until they stop changing. That takes no account of the round limit, and is right
//! wherever the [`Risks`] show that the limit cannot matter. Elsewhere a [`Timetable`] answers;
//! or, if states know the round, the graph is explored to its end and solved again.

use indexmap::IndexSet;

use super::budget::Stop;
use super::components;
use super::equilibrium::Mix;
use super::explorer::Explorer;
use super::graph::{Graph, Node};
use super::prospects::Prospects;
use super::risk::Risks;
use super::timetable::Timetable;
use super::walker::{Time, Wait};
use crate::base::{Diagnostic, Error, Name, Result};
use crate::engine::Policy;
use crate::scenario::Scenario;

pub(crate) struct Strategy {
    /// With no limit on rounds, for all nodes that have been solved.
    prospects: Prospects,
    /// `None` once the graph itself has the whole limit in it.
    risks: Option<Risks>,
    timetable: Option<Timetable>,
    /// By node, how many were solved before it.
    heights: Vec<u32>,
    solved: u32,
    /// Whether what comes of habits is worked out too.
    has_habits: bool,
}

/// What a decision is worth to the team that has it. With two best teams that is its goal less the
/// other's.
pub(crate) struct Worths(Vec<f64>);

impl Worths {
    pub fn best(&self) -> f64 {
        self.0[0]
    }

    pub fn moves(&self) -> &[f64] {
        &self.0[1..self.0.len() - 1]
    }

    /// Only known [`with_habits`](Strategy::with_habits).
    pub fn habit(&self) -> f64 {
        self.0[self.0.len() - 1]
    }
}

/// The teams in which someone plays its best, or is played.
fn best_teams(scenario: &Scenario) -> IndexSet<u32> {
    let is_best = |seat: &usize| matches!(scenario.policy(*seat), Policy::Best | Policy::Played);
    (0..scenario.cast.len()).filter(is_best).map(|seat| scenario.cast[seat].team).collect()
}

impl Strategy {
    /// `None` if nobody plays its best.
    pub fn new(scenario: &Scenario) -> Result<Option<Self>> {
        let best = best_teams(scenario);
        if best.len() > 1
            && scenario
                .cast
                .iter()
                .any(|actor| best.get_index_of(&actor.team).is_none_or(|at| at > 1))
        {
            let problem =
                Diagnostic::error("two teams can play their `best` only if there is no third");
            return Err(problem
                .hint("give all teams but one another `policy`, such as \"lookahead\"")
                .into());
        }
        if let Some(name) = Self::unseen(scenario) {
            // The corners of a tournament's ring have no names.
            let who =
                if name.as_str().is_empty() { "an entrant".into() } else { format!("`{name}`") };
            let problem =
                format!("`best` would have to see the hand that {who} holds as its enemies choose");
            return Err(Diagnostic::error(problem)
                .hint("use `policy = \"lookahead\"`, which does not look")
                .into());
        }
        let teams = best.first().map(|&first| (first, best.get_index(1).copied()));
        Ok(teams.map(|teams| Self {
            prospects: Prospects::new(teams),
            risks: Some(Risks::new(scenario, teams)),
            timetable: None,
            heights: Vec::new(),
            solved: 0,
            has_habits: false,
        }))
    }

    /// The same, for a scenario in which someone must.
    pub fn required(scenario: &Scenario) -> Result<Self> {
        Self::new(scenario)?.ok_or_else(|| Error::new("nobody here has a choice to make"))
    }

    /// Someone who has a secret from a team that plays its best. The solver sees everything.
    pub fn unseen(scenario: &Scenario) -> Option<&Name> {
        let seat =
            best_teams(scenario).into_iter().find_map(|it| scenario.secretive_to(it).next())?;
        Some(&scenario.cast[seat.index()].name)
    }

    /// Has it value each decision's habit too, which is never chosen.
    pub fn with_habits(self) -> Self {
        Self { has_habits: true, ..self }
    }

    /// By node, a number that falls along every branch but those that close a circle.
    pub fn heights(&self) -> &[u32] {
        &self.heights
    }

    pub fn is_contested(&self) -> bool {
        self.prospects.teams.1.is_some()
    }

    /// The best play at a decision: of equal moves, that with the fewest turns to come, and then the first.
    pub fn mix(
        &mut self,
        explorer: &mut Explorer,
        graph: &mut Graph,
        (node, time): (Node, Time),
    ) -> Result<Mix, Stop> {
        self.prepare(explorer, graph, node)?;
        if let Some(choice) = self.risks.as_ref().and_then(|it| it.sure_choice(node, time.round()))
        {
            return Ok(smallvec::smallvec![(choice, 1.0)]);
        }
        if self.is_unhurried(node, time) || self.solve_late(explorer, graph)? {
            return Ok(self.prospects.mix(node, graph));
        }
        Ok(self.timetable(explorer, graph, node)?.mix(node, time))
    }

    /// The best play at a decision that is solved, were there no limit on rounds; if that is known.
    pub fn mix_at_leisure(&self, node: Node, graph: &Graph) -> Option<Mix> {
        self.risks
            .as_ref()
            .is_none_or(|risks| !risks.is_slow)
            .then(|| self.prospects.mix(node, graph))
    }

    /// What each of these decisions is worth at its time.
    pub fn worths(
        &mut self,
        explorer: &mut Explorer,
        graph: &mut Graph,
        decisions: &[(Node, Time)],
    ) -> Result<Vec<Worths>, Stop> {
        let last = decisions.iter().map(|decision| decision.0).max().unwrap_or(Graph::START);
        self.prepare(explorer, graph, last)?;
        let is_timeless = decisions.iter().all(|&decision| self.is_timeless(graph, decision));
        let worths = if is_timeless || self.solve_late(explorer, graph)? {
            decisions.iter().map(|decision| self.prospects.worths(decision.0, graph)).collect()
        } else {
            self.timetable(explorer, graph, last)?.worths(decisions, explorer, graph)?
        };
        Ok(worths.into_iter().map(Worths).collect())
    }

    /// Whether the limit makes no difference to the worth of any move at a decision that is solved.
    pub fn is_timeless(&self, graph: &Graph, (node, time): (Node, Time)) -> bool {
        let Wait::Decision { moves, columns, .. } = graph.wait(node) else { return true };
        (node..=node + moves + u32::from(self.has_habits && columns == 1))
            .all(|one| self.is_unhurried(one, time))
    }

    fn is_unhurried(&self, node: Node, time: Time) -> bool {
        self.risks.as_ref().is_none_or(|risks| risks.is_negligible(node, time.round()))
    }

    fn prepare(
        &mut self,
        explorer: &mut Explorer,
        graph: &mut Graph,
        node: Node,
    ) -> Result<(), Stop> {
        if (node as usize) < self.heights.len() {
            Ok(())
        } else {
            self.solve(explorer, graph, false)
        }
    }

    /// If states know the round: takes in the late ones, solves all again, and says so.
    fn solve_late(&mut self, explorer: &mut Explorer, graph: &mut Graph) -> Result<bool, Stop> {
        if self.risks.take_if(|risks| risks.states_keep_time).is_none() {
            return Ok(false);
        }
        self.heights.clear();
        self.solve(explorer, graph, false).map(|()| true)
    }

    /// One that has `node` in it.
    fn timetable(
        &mut self,
        explorer: &mut Explorer,
        graph: &mut Graph,
        node: Node,
    ) -> Result<&mut Timetable, Stop> {
        let timetable = match self.timetable.take().filter(|known| known.has(node)) {
            Some(known) => known,
            None => {
                self.explore(explorer, graph, Graph::START + 1, true)?;
                Timetable::new(Prospects::new(self.prospects.teams), explorer, graph)?
            }
        };
        Ok(self.timetable.insert(timetable))
    }

    /// Finds the branches of all nodes from `next` on, and of all that they lead to. With
    /// `to_deadlines`, that includes what comes of each state at its deadline.
    fn explore(
        &self,
        explorer: &mut Explorer,
        graph: &mut Graph,
        mut next: Node,
        to_deadlines: bool,
    ) -> Result<(), Stop> {
        let stops_early = self.risks.as_ref().is_some_and(|risks| risks.states_keep_time);
        while (next as usize) < graph.nodes() {
            let mut frontier = Vec::new();
            while (next as usize) < graph.nodes() {
                let node = next;
                next += 1;
                match graph.wait(node) {
                    Wait::Decision { moves, columns, .. } => {
                        frontier.extend(
                            next..next + moves + u32::from(self.has_habits && columns == 1),
                        );
                        next += moves + 1;
                    }
                    _ if stops_early && graph.wait(node).is_late() => {}
                    _ => frontier.push(node),
                }
                if to_deadlines && graph.tick(node).is_some() {
                    graph.at_limit(node);
                }
            }
            frontier.retain(|&node| graph.branches(node).is_empty());
            explorer.explore(graph, &frontier, false)?;
        }
        Ok(())
    }

    /// Solves all nodes that it has not yet, and all that they lead to. With `from_start`, that
    /// includes the start of a run.
    pub fn solve(
        &mut self,
        explorer: &mut Explorer,
        graph: &mut Graph,
        from_start: bool,
    ) -> Result<(), Stop> {
        let first = self.heights.len() as Node;
        self.explore(explorer, graph, first.max(u32::from(!from_start)), false)?;
        self.prospects.grow(graph, explorer.scenario);
        self.heights.resize(graph.nodes(), 0);
        let successor = |node, at| graph.successor(node, at);
        components::in_order((first, graph.nodes() as Node), successor, |nodes| {
            for &node in nodes {
                self.heights[node as usize] = self.solved;
                self.solved += 1;
            }
            match &mut self.risks {
                None => _ = self.prospects.settle(nodes, u64::MAX, explorer, graph)?,
                Some(risks) => risks.settle(nodes, &mut self.prospects, explorer, graph)?,
            }
            Ok(())
        })
    }
}
