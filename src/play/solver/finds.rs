//! What one thread has found in a wave, before any of it is in the graph.

use std::ops::Range;

use super::graph::{Begun, Branch, EndingKey, Graph, Node, Set, Target};
use super::rows::Rows;
use super::walker::{End, Wait};

/// Its states and endings have numbers of its own, so that each is looked for in the graph only once.
#[derive(Default)]
pub(super) struct Finds {
    states: Rows,
    /// By state: what it waits for, and its node once it has one.
    nodes: Vec<(Wait, Option<Node>)>,
    endings: Set<EndingKey>,
    branches: Vec<Branch>,
    /// Where those of the node under way begin.
    first: usize,
}

/// The paths from one node.
pub(super) struct Fan {
    branches: Range<usize>,
    begun: Begun,
}

impl Finds {
    /// Adds a path from the node under way.
    #[inline]
    pub fn add(&mut self, end: End, p: f64) {
        let target = match end {
            End::State(state, wait) => {
                let (number, is_new) = self.states.insert(state);
                if is_new {
                    self.nodes.push((wait, None));
                }
                Target(number)
            }
            End::Run(ending) => {
                let bits = ending.metrics.iter().map(|value| value.to_bits()).collect();
                Target::ending(self.endings.insert_full((ending.outcome, bits)).0)
            }
        };
        // Neighbouring paths often end alike, as all the rolls that miss do.
        match self.branches[self.first..].last_mut() {
            Some(last) if { last.target } == target => last.p += p,
            _ => self.branches.push(Branch { target, p }),
        }
    }

    /// Ends the node under way.
    pub fn close(&mut self, begun: Begun) -> Fan {
        let end = self.branches.len();
        Fan { branches: std::mem::replace(&mut self.first, end)..end, begun }
    }

    /// Gives a node of the graph its branches, and adds whatever new they lead to.
    pub fn connect(&mut self, node: Node, fan: Fan, graph: &mut Graph) {
        let branches = &mut self.branches[fan.branches];
        for branch in &mut *branches {
            branch.target = match branch.target.node() {
                Ok(state) => {
                    let (wait, node) = &mut self.nodes[state as usize];
                    Target(
                        *node.get_or_insert_with(|| graph.node_of(self.states.get(state), *wait)),
                    )
                }
                Err(ending) => graph.target_of(self.endings[ending].clone()),
            };
        }
        graph.connect(node, branches, fan.begun);
    }
}
