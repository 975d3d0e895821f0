//! What each node is worth under the best play, and how many turns are still to come there.

use smallvec::smallvec;

use super::budget::Stop;
use super::equilibrium::{Matrix, Mix, Mixes};
use super::explorer::Explorer;
use super::graph::{Graph, Node, Target};
use super::walker::Wait;
use crate::scenario::Scenario;

/// Values and numbers of turns that differ by less than this share are equal.
const TOLERANCE: f64 = 1e-12;

/// The turns that a fight which never ends is taken to last.
pub(super) const FOR_EVER: f64 = 1e6;

/// What a move costs in turns if it only leads round to another decision in the same turn.
const DITHERING: f64 = 1e-6;

#[derive(Clone)]
pub(super) struct Prospects {
    /// The team that makes the payoff as high as it can, and one that makes it as low.
    pub teams: (u32, Option<u32>),
    /// By ending.
    payoffs: Vec<f64>,
    /// By node: the expected payoff, and the expected turns to the end.
    pub values: Vec<f64>,
    pub turns: Vec<f64>,
}

/// Whether a value, or a number of turns, has changed by more than rounding.
pub(super) fn has_moved(old: f64, new: f64, is_turns: bool) -> bool {
    (new - old).abs() > new.abs() * if is_turns { 1e-13 } else { 4e-16 }
}

impl Prospects {
    pub fn new(teams: (u32, Option<u32>)) -> Self {
        Self { teams, payoffs: Vec::new(), values: Vec::new(), turns: Vec::new() }
    }

    /// Makes room for all that the graph has. A new node is as a fight that never ends.
    pub fn grow(&mut self, graph: &Graph, scenario: &Scenario) {
        for ending in (self.payoffs.len()..graph.endings()).map(|number| graph.ending(number)) {
            let worth = |team| scenario.worth(&ending, team);
            self.payoffs.push(worth(self.teams.0) - self.teams.1.map_or(0.0, worth));
        }
        self.values.resize(graph.nodes(), 0.0);
        self.turns.resize(graph.nodes(), FOR_EVER);
    }

    /// What the node is worth to a team. With two best teams that is its goal less the other's.
    pub fn value(&self, node: Node, team: u32) -> f64 {
        self.sign(team) * self.values[node as usize]
    }

    fn sign(&self, team: u32) -> f64 {
        if team == self.teams.0 { 1.0 } else { -1.0 }
    }

    /// What a decision is worth to its team, then each of its moves, and then its habit.
    pub fn worths(&self, node: Node, graph: &Graph) -> Vec<f64> {
        let Wait::Decision { team, moves, .. } = graph.wait(node) else { return Vec::new() };
        (node..=node + moves + 1).map(|one| self.value(one, team)).collect()
    }

    /// Works out a component, all of whose exits are known. False if it is a circle that has not
    /// settled after so many laps.
    pub fn settle(
        &mut self,
        nodes: &[Node],
        most_laps: u64,
        explorer: &mut Explorer,
        graph: &Graph,
    ) -> Result<bool, Stop> {
        if !graph.is_circle(nodes) {
            self.values[nodes[0] as usize] = self.value_of(nodes[0], graph);
            self.turns[nodes[0] as usize] = self.turns_of(nodes[0], graph);
            return Ok(true);
        }
        let work: u64 = nodes.iter().map(|&node| graph.branches(node).len() as u64 + 1).sum();
        for &node in nodes {
            (self.values[node as usize], self.turns[node as usize]) = (0.0, FOR_EVER);
        }
        for counts_turns in [false, true] {
            for lap in 1.. {
                let mut has_changed = false;
                for &node in nodes {
                    let new = if counts_turns {
                        self.turns_of(node, graph)
                    } else {
                        self.value_of(node, graph)
                    };
                    let known = if counts_turns { &mut self.turns } else { &mut self.values };
                    let old = std::mem::replace(&mut known[node as usize], new);
                    has_changed |= has_moved(old, new, counts_turns);
                }
                if !has_changed {
                    break;
                } else if lap == most_laps {
                    return Ok(false);
                }
                explorer.spend(work / 2)?;
            }
        }
        Ok(true)
    }

    #[inline]
    pub fn value_of(&self, node: Node, graph: &Graph) -> f64 {
        if let Wait::Decision { team, moves, columns } = graph.wait(node) {
            if columns > 1 {
                return self.value_of_guess(node, team, graph);
            }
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
    pub fn turns_of(&self, node: Node, graph: &Graph) -> f64 {
        if let Wait::Decision { columns, .. } = graph.wait(node) {
            if columns > 1 {
                return matrix(node, graph, |one| self.turns[one as usize])
                    .value(&self.mixes(node, graph))
                    .min(FOR_EVER);
            }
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
        let is_dithering = graph.begun(node).turns == 0.0
            && branches.iter().all(|branch| is_decision(branch.target));
        let ahead: f64 = branches.iter().map(|branch| branch.p * turns(branch.target)).sum();
        (graph.begun(node).turns + ahead + if is_dithering { DITHERING } else { 0.0 }).min(FOR_EVER)
    }

    /// The nodes of a decision's moves that are worth the most.
    #[inline]
    fn best_moves(&self, node: Node, graph: &Graph) -> impl Iterator<Item = Node> + Clone {
        let (team, moves) = if let Wait::Decision { team, moves, .. } = graph.wait(node) {
            (team, moves)
        } else {
            (0, 0)
        };
        let best = self.value(node, team);
        (node + 1..=node + moves)
            .filter(move |&one| self.value(one, team) >= best - best.abs() * TOLERANCE - 1e-300)
    }

    #[inline(never)]
    fn value_of_guess(&self, node: Node, team: u32, graph: &Graph) -> f64 {
        let payoffs = matrix(node, graph, |one| self.value(one, team));
        let (old, new) = (self.value(node, team), payoffs.value(&payoffs.equilibrium()));
        // Or the rounding of its pivots could keep a circle from ever settling.
        let scale = payoffs.cells.iter().fold(0.0, |most, cell| cell.abs().max(most));
        self.sign(team) * if (new - old).abs() <= scale * 1e-14 { old } else { new }
    }

    /// The equilibrium of a guess. Where single choices are as good as mixes, it has those with the
    /// fewest turns to come.
    pub fn mixes(&self, node: Node, graph: &Graph) -> Mixes {
        let team = if let Wait::Decision { team, .. } = graph.wait(node) { team } else { 0 };
        let payoffs = matrix(node, graph, |one| self.value(one, team));
        let (mixes, turns) =
            (payoffs.equilibrium(), matrix(node, graph, |one| self.turns[one as usize]));
        let [rows, columns] = [0, 1].map(|side| payoffs.sure_mixes(side, &mixes));
        let mut best = (f64::MAX, mixes);
        for column in columns {
            let ahead = turns.replies(0, &[Vec::new(), column.clone()]);
            for row in &rows {
                let turns: f64 = row.iter().zip(&ahead).map(|(p, turns)| p * turns).sum();
                if turns < best.0 * (1.0 - 1e-10) {
                    best = (turns, [row.clone(), column.clone()]);
                }
            }
        }
        best.1
    }

    /// The best play at any decision.
    pub fn mix(&self, node: Node, graph: &Graph) -> Mix {
        if !matches!(graph.wait(node), Wait::Decision { columns: 2.., .. }) {
            return smallvec![(self.choice(node, graph), 1.0)];
        }
        let [rows, columns] = self.mixes(node, graph);
        let pairs = rows.iter().flat_map(|row| columns.iter().map(move |column| row * column));
        (0..).zip(pairs).filter(|pair| pair.1 > 0.0).collect()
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

/// What `read` gives for each pair of choices at a guess.
pub(super) fn matrix(node: Node, graph: &Graph, read: impl Fn(Node) -> f64) -> Matrix {
    let (moves, columns) = match graph.wait(node) {
        Wait::Decision { moves, columns, .. } => (moves, columns as usize),
        Wait::Time(_) => (0, 1),
    };
    Matrix { cells: (node + 1..=node + moves).map(read).collect(), columns }
}
