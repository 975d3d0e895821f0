//! The best answer to each decision in a graph.
//!
//! A node's value is the expected payoff from there on. Values are worked out backwards from the
//! endings, and where states lead round in a circle, again and again until they stop changing. A
//! fight that never ends pays nothing.

use super::budget::Stop;
use super::components;
use super::explorer::Explorer;
use super::graph::{Graph, Node, Target, Wait};
use crate::engine::Policy;
use crate::error::{Diagnostic, Result};
use crate::scenario::Scenario;

/// Values and numbers of turns that differ by less than this share are equal.
const TOLERANCE: f64 = 1e-12;

/// The turns that a fight which never ends is taken to last.
const FOR_EVER: f64 = 1e6;

/// What a move costs in turns if it only leads round to another decision in the same turn.
const DITHERING: f64 = 1e-6;

pub(crate) struct Strategy {
    /// The team that makes the payoff as high as it can, and one that makes it as low.
    teams: (u32, Option<u32>),
    /// By ending.
    payoffs: Vec<f64>,
    /// By node, for all that have been solved: the value, and the expected turns to the end.
    values: Vec<f64>,
    turns: Vec<f64>,
    /// By node, how many were solved before it.
    heights: Vec<u32>,
    solved: u32,
    /// Whether what comes of habits is worked out too.
    has_habits: bool,
}

impl Strategy {
    /// `None` if nobody plays its best.
    pub fn new(scenario: &Scenario) -> Result<Option<Self>> {
        let is_best =
            |seat: &usize| matches!(scenario.policy(*seat), Policy::Best | Policy::Played);
        let teams = |seats: &mut dyn Iterator<Item = usize>| -> indexmap::IndexSet<u32> {
            seats.map(|seat| scenario.cast[seat].team).collect()
        };
        let (best, all) = (
            teams(&mut (0..scenario.cast.len()).filter(is_best)),
            teams(&mut (0..scenario.cast.len())),
        );
        if best.len() > 1 && all.len() > 2 {
            let problem =
                Diagnostic::error("two teams can play their `best` only if there is no third");
            return Err(problem
                .hint("give all teams but one another `policy`, such as \"lookahead\"")
                .into());
        }
        Ok(best.first().map(|&first| Self {
            teams: (first, best.get_index(1).copied()),
            payoffs: Vec::new(),
            values: Vec::new(),
            turns: Vec::new(),
            heights: Vec::new(),
            solved: 0,
            has_habits: false,
        }))
    }

    /// Has it value each decision's habit too, which is never chosen.
    pub fn with_habits(self) -> Self {
        Self { has_habits: true, ..self }
    }

    pub fn has_solved(&self, node: Node) -> bool {
        (node as usize) < self.values.len()
    }

    /// By node, a number that falls along every branch but those that close a circle.
    pub fn heights(&self) -> &[u32] {
        &self.heights
    }

    /// What the node is worth to a team. With two best teams that is its goal less the other's.
    pub fn value(&self, node: Node, team: u32) -> f64 {
        self.sign(team) * self.values[node as usize]
    }

    fn sign(&self, team: u32) -> f64 {
        if team == self.teams.0 { 1.0 } else { -1.0 }
    }

    pub fn is_contested(&self) -> bool {
        self.teams.1.is_some()
    }

    /// Solves all nodes that it has not yet, and all that they lead to. With `from_start`, that
    /// includes the start of a run.
    pub fn solve(
        &mut self,
        explorer: &mut Explorer,
        graph: &mut Graph,
        from_start: bool,
    ) -> Result<(), Stop> {
        let first = self.values.len() as Node;
        let mut next = first.max(u32::from(!from_start));
        while (next as usize) < graph.nodes() {
            let mut frontier = Vec::new();
            while (next as usize) < graph.nodes() {
                let node = next;
                next += 1;
                match graph.wait(node) {
                    Wait::Decision { moves, .. } => {
                        frontier.extend(next..next + moves + u32::from(self.has_habits));
                        next += moves + 1;
                    }
                    _ => frontier.push(node),
                }
            }
            explorer.explore(graph, &frontier, false)?;
        }

        let scenario = explorer.scenario;
        for ending in (self.payoffs.len()..graph.endings()).map(|number| graph.ending(number)) {
            let worth = |team| scenario.worth(&ending, team);
            self.payoffs.push(worth(self.teams.0) - self.teams.1.map_or(0.0, worth));
        }
        self.values.resize(graph.nodes(), 0.0);
        self.turns.resize(graph.nodes(), FOR_EVER);
        self.heights.resize(graph.nodes(), 0);
        let successor = |node: Node, at: usize| match graph.wait(node) {
            Wait::Decision { moves, .. } => (at < moves as usize).then(|| node + 1 + at as Node),
            _ => graph.branches(node).get(at).map(|branch| { branch.target }.0),
        };
        components::in_order((first, graph.nodes() as Node), successor, |nodes| {
            self.settle(nodes, explorer, graph)
        })
    }

    /// Works out a component, all of whose exits are known.
    fn settle(
        &mut self,
        nodes: &[Node],
        explorer: &mut Explorer,
        graph: &Graph,
    ) -> Result<(), Stop> {
        let loops = nodes.len() > 1
            || graph.branches(nodes[0]).iter().any(|branch| { branch.target }.0 == nodes[0]);
        let work: u64 = nodes.iter().map(|&node| graph.branches(node).len() as u64 + 1).sum();
        for &node in nodes {
            self.heights[node as usize] = self.solved;
            self.solved += 1;
        }
        for counts_turns in [false, true] {
            loop {
                let mut has_changed = false;
                for &node in nodes {
                    let new = if counts_turns {
                        self.turns_of(node, graph)
                    } else {
                        self.value_of(node, graph)
                    };
                    let known = if counts_turns { &mut self.turns } else { &mut self.values };
                    let old = std::mem::replace(&mut known[node as usize], new);
                    has_changed |=
                        (new - old).abs() > new.abs() * if counts_turns { 1e-13 } else { 4e-16 };
                }
                if !(loops && has_changed) {
                    break;
                }
                explorer.spent.moves += work / 2;
                explorer.budget.check(&explorer.spent)?;
                explorer.check_stop()?;
            }
        }
        Ok(())
    }

    #[inline]
    fn value_of(&self, node: Node, graph: &Graph) -> f64 {
        if let Wait::Decision { team, moves } = graph.wait(node) {
            let best =
                (node + 1..=node + moves).map(|one| self.value(one, team)).fold(f64::MIN, f64::max);
            return self.sign(team) * best;
        }
        let value = |target: Target| {
            target
                .node()
                .map_or_else(|ending| self.payoffs[ending], |node| self.values[node as usize])
        };
        graph.branches(node).iter().map(|branch| branch.p * value(branch.target)).sum()
    }

    #[inline]
    fn turns_of(&self, node: Node, graph: &Graph) -> f64 {
        if let Wait::Decision { .. } = graph.wait(node) {
            return self
                .best_moves(node, graph)
                .map(|one| self.turns[one as usize])
                .fold(FOR_EVER, f64::min);
        }
        let (branches, turns) = (graph.branches(node), |target: Target| {
            target.node().map_or(0.0, |node| self.turns[node as usize])
        });
        let is_decision = |target: Target| {
            target.node().is_ok_and(|node| matches!(graph.wait(node), Wait::Decision { .. }))
        };
        let is_dithering =
            graph.turns(node) == 0.0 && branches.iter().all(|branch| is_decision(branch.target));
        let ahead: f64 = branches.iter().map(|branch| branch.p * turns(branch.target)).sum();
        (graph.turns(node) + ahead + if is_dithering { DITHERING } else { 0.0 }).min(FOR_EVER)
    }

    /// The nodes of a decision's moves that are worth the most.
    #[inline]
    fn best_moves(&self, node: Node, graph: &Graph) -> impl Iterator<Item = Node> + Clone {
        let (team, moves) = if let Wait::Decision { team, moves } = graph.wait(node) {
            (team, moves)
        } else {
            (0, 0)
        };
        let best = self.value(node, team);
        (node + 1..=node + moves)
            .filter(move |&one| self.value(one, team) >= best - best.abs() * TOLERANCE - 1e-300)
    }

    /// The best move at a decision: of equals, that with the fewest turns to come, and then the first.
    pub fn choice(&self, node: Node, graph: &Graph) -> u32 {
        let mut moves = self.best_moves(node, graph);
        let fewest = moves.clone().map(|one| self.turns[one as usize]).fold(FOR_EVER, f64::min);
        moves
            .find(|&one| self.turns[one as usize] <= fewest * (1.0 + 1e-10))
            .map_or(0, |one| one - node - 1)
    }
}
