//! Pushes probability through the states, with all of it kept on one clock.
//!
//! Probability waits in front of each turn, each round and each fight. It moves on only when
//! nothing is left behind it, so all that passes is in the same round of the same fight. That is
//! how the limits on rounds and encounters apply, though no state knows the counts.

use std::collections::BinaryHeap;

use super::budget::Stop;
use super::equilibrium::Mix;
use super::explorer::Explorer;
use super::graph::{Graph, Node, Target};
use super::walker::{Counts, Time, Wait};

/// A fight that loops never quite ends. What is still in it is given up when it is this little.
const FAINT_FIGHT: f64 = 1e-16;

/// Probability that is too little to be worth exploring a new state for.
const FAINT_STATE: f64 = 1e-22;

pub(crate) struct Solution {
    pub outcomes: Vec<f64>,
    pub means: Vec<f64>,
    /// The probability of each of the graph's endings.
    pub endings: Vec<f64>,
    pub unresolved: f64,
}

/// Probability that has come to a decision.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    pub node: Node,
    pub time: Time,
    pub mass: f64,
}

/// Gives the answer to a decision. It may add to the graph.
type Decide<'p> = &'p mut dyn FnMut(&mut Explorer, &mut Graph, Visit) -> Result<Mix, Stop>;

struct Flow<'p> {
    decide: Decide<'p>,
    heights: &'p [u32],
    /// By node.
    mass: Vec<f64>,
    /// The nodes that have some, by the gate that they wait at.
    waiting: [Vec<Node>; Time::GATES],
    /// By ending.
    ended: Vec<f64>,
    unresolved: f64,
    time: Time,
    counts: Counts,
}

/// It is quicker with the nodes' [heights](super::Strategy::heights), where those are known.
pub(crate) fn solve<'p>(
    explorer: &mut Explorer,
    graph: &mut Graph,
    heights: &'p [u32],
    decide: Decide<'p>,
) -> Result<Solution, Stop> {
    let (mass, waiting, ended, unresolved, time, counts) = Default::default();
    let mut flow = Flow { decide, heights, mass, waiting, ended, unresolved, time, counts };
    let mut moving = vec![(Graph::START, 1.0)];
    loop {
        flow.push(&mut moving, explorer, graph)?;
        let Some(next) = flow.waiting.iter().position(|nodes| !nodes.is_empty()) else {
            return Ok(flow.solution(explorer, graph));
        };
        if next == Time::WITHIN_A_TURN && !heights.is_empty() {
            flow.run_downhill(next, &mut moving, explorer, graph)?;
        } else {
            flow.release(next, &mut moving, explorer, graph)?;
        }
    }
}

impl Flow<'_> {
    /// Sets all that waits at a gate moving, and moves the clock on.
    fn release(
        &mut self,
        gate: usize,
        moving: &mut Vec<(Node, f64)>,
        explorer: &mut Explorer,
        graph: &mut Graph,
    ) -> Result<(), Stop> {
        let waiting = std::mem::take(&mut self.waiting[gate]);
        let is_faint = Time::ends_a_lap(gate)
            && waiting.iter().map(|&node| self.mass[node as usize]).sum::<f64>() < FAINT_FIGHT;
        for node in waiting {
            let mass = std::mem::take(&mut self.mass[node as usize]);
            if is_faint {
                self.unresolved += mass;
                continue;
            }
            match graph.wait(node) {
                Wait::Decision { .. } => moving.extend(self.decide(node, mass, explorer, graph)?),
                wait if self.time.admit(gate, wait, mass, &mut self.counts) => {
                    moving.push((graph.at_limit(node), mass))
                }
                _ => moving.push((node, mass)),
            }
        }
        self.time.pass(gate);
        Ok(())
    }

    /// The nodes of the answers to a decision, each with its share of the probability.
    fn decide(
        &mut self,
        node: Node,
        mass: f64,
        explorer: &mut Explorer,
        graph: &mut Graph,
    ) -> Result<Mix, Stop> {
        let mut mix = (self.decide)(explorer, graph, Visit { node, time: self.time, mass })?;
        self.mass.resize(graph.nodes(), 0.0);
        mix.iter_mut().for_each(|(answer, p)| (*answer, *p) = (node + 1 + *answer, mass * *p));
        Ok(mix)
    }

    /// Moves all that waits for a step, from the highest node down. A state that a turn can reach in
    /// many numbers of steps then passes its probability on once, and not once for each.
    fn run_downhill(
        &mut self,
        gate: usize,
        moving: &mut Vec<(Node, f64)>,
        explorer: &mut Explorer,
        graph: &mut Graph,
    ) -> Result<(), Stop> {
        let heights = self.heights;
        let ranked = |node: Node| (heights.get(node as usize).copied().unwrap_or(0), node);
        let mut due: BinaryHeap<_> = self.waiting[gate].drain(..).map(ranked).collect();
        self.time.pass(gate);
        while let Some((height, node)) = due.pop() {
            let mass = std::mem::take(&mut self.mass[node as usize]);
            let onward = match graph.wait(node) {
                Wait::Decision { .. } => self.decide(node, mass, explorer, graph)?,
                _ => smallvec::smallvec![(node, mass)],
            };
            let earlier = self.waiting[gate].len();
            for (node, mass) in onward {
                if graph.branches(node).is_empty() || self.time.is_turn_overdue() {
                    moving.push((node, mass));
                } else {
                    explorer.spent.moves += self.spread(node, mass, graph);
                }
            }
            let lower = self.waiting[gate].extract_if(earlier.., |node| ranked(*node).0 < height);
            due.extend(lower.map(ranked));
        }
        Ok(())
    }

    /// Moves probability along the branches, exploring those that are not known yet.
    fn push(
        &mut self,
        moving: &mut Vec<(Node, f64)>,
        explorer: &mut Explorer,
        graph: &mut Graph,
    ) -> Result<(), Stop> {
        let is_overdue = self.time.is_turn_overdue();
        let is_wanted = |&&(node, mass): &&(Node, f64)| {
            mass >= FAINT_STATE && (is_overdue || graph.branches(node).is_empty())
        };
        let unknown: Vec<Node> = moving.iter().filter(is_wanted).map(|one| one.0).collect();
        explorer.explore(graph, &unknown, is_overdue)?;
        self.mass.resize(graph.nodes(), 0.0);
        for (node, mass) in moving.drain(..) {
            explorer.spent.moves += self.spread(node, mass, graph);
        }
        explorer.spend(0)
    }

    /// Moves probability along one node's branches, and says how many moves that counts as.
    #[inline]
    fn spread(&mut self, node: Node, mass: f64, graph: &Graph) -> u64 {
        let branches = graph.branches(node);
        if branches.is_empty() || mass < FAINT_STATE {
            self.unresolved += mass;
        } else {
            self.counts.rounds += mass * graph.begun(node).rounds;
            self.counts.turns += mass * graph.begun(node).turns;
            branches.iter().for_each(|branch| self.arrive(branch.target, mass * branch.p, graph));
        }
        branches.len() as u64 + 8
    }

    #[inline]
    fn arrive(&mut self, target: Target, mass: f64, graph: &Graph) {
        match target.node() {
            Ok(node) => {
                if self.mass[node as usize] == 0.0 && mass > 0.0 {
                    self.waiting[self.time.gate(graph.wait(node))].push(node);
                }
                self.mass[node as usize] += mass;
            }
            Err(ending) => {
                self.ended.resize(self.ended.len().max(ending + 1), 0.0);
                self.ended[ending] += mass;
            }
        }
    }

    fn solution(self, explorer: &Explorer, graph: &Graph) -> Solution {
        let scenario = explorer.scenario;
        let (mut outcomes, mut means) =
            (vec![0.0; scenario.outcomes.len()], vec![0.0; scenario.metrics.names.len()]);
        for (number, mass) in self.ended.iter().enumerate() {
            let ending = graph.ending(number);
            outcomes[ending.outcome] += mass;
            means.iter_mut().zip(ending.metrics).for_each(|(mean, value)| *mean += mass * value);
        }
        self.counts.fill_in(&mut means, scenario);
        Solution { outcomes, means, endings: self.ended, unresolved: self.unresolved }
    }
}
