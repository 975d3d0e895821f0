//! The states that have been met, and the branches between them.

use foldhash::HashMap;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::rows::Rows;
use super::walker::{Departure, Ending, Numberings, Wait, Way};

pub(super) type Set<T> = IndexSet<T, foldhash::fast::RandomState>;

/// The number of something that has branches.
pub(crate) type Node = u32;

/// Where a branch leads: a node, or with the top bit set, an ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Target(pub(super) u32);

impl Target {
    const ENDING: u32 = 1 << 31;

    pub(super) fn ending(number: usize) -> Self {
        Self(number as u32 | Self::ENDING)
    }

    /// The node, or else the ending's number.
    #[inline]
    pub fn node(self) -> Result<Node, usize> {
        if self.0 & Self::ENDING == 0 { Ok(self.0) } else { Err((self.0 ^ Self::ENDING) as usize) }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(crate) struct Branch {
    pub target: Target,
    pub p: f64,
}

/// What a node stands for: a way of leaving the state with this number.
#[derive(Clone, Copy)]
struct Origin {
    state: u32,
    way: Way,
}

/// The expected numbers of rounds and turns that begin along a node's branches.
#[derive(Clone, Copy, Default)]
pub(super) struct Begun {
    pub rounds: f64,
    pub turns: f64,
}

/// Where a node's branches are among those of all nodes. It has none until it has been explored.
#[derive(Clone, Copy, Default)]
struct Span {
    start: usize,
    end: usize,
    begun: Begun,
}

/// An outcome, and the bits of each metric and then of each goal.
pub(super) type EndingKey = (usize, SmallVec<[u64; 6]>);

pub(crate) struct Graph {
    pub numberings: Numberings,
    states: Rows,
    /// By state.
    state_nodes: Vec<Node>,
    /// By node. Each list is apart, since most passes over the graph read only one or two.
    origins: Vec<Origin>,
    spans: Vec<Span>,
    waits: Vec<u32>,
    /// What the numbers in `waits` stand for.
    distinct_waits: Set<Wait>,
    branches: Vec<Branch>,
    at_limit: HashMap<Node, Node>,
    endings: Set<EndingKey>,
    most_moves: usize,
    bytes: usize,
}

impl Graph {
    pub const START: Node = 0;

    /// The number of what a node that is no state waits for.
    const READY: u32 = 0;

    pub fn new() -> Self {
        let mut graph = Self {
            numberings: Numberings::default(),
            states: Rows::default(),
            state_nodes: Vec::new(),
            origins: Vec::new(),
            spans: Vec::new(),
            waits: Vec::new(),
            distinct_waits: Set::from_iter([Wait::NOTHING]),
            branches: Vec::new(),
            at_limit: HashMap::default(),
            endings: Set::default(),
            most_moves: 0,
            bytes: 0,
        };
        graph.add(0, Way::Start, Self::READY);
        graph
    }

    pub fn states(&self) -> usize {
        self.states.len()
    }

    pub fn nodes(&self) -> usize {
        self.waits.len()
    }

    /// Those of its longest decision.
    pub(super) fn most_moves(&self) -> usize {
        self.most_moves
    }

    /// Roughly the memory that it takes, with room for its tables to double.
    pub(super) fn bytes(&self) -> usize {
        self.bytes + self.waits.len() * 160 + self.endings.len() * 150
    }

    fn add(&mut self, state: u32, way: Way, wait: u32) -> Node {
        self.origins.push(Origin { state, way });
        self.spans.push(Span::default());
        self.waits.push(wait);
        self.waits.len() as Node - 1
    }

    /// The node of a state, which is added if it is new.
    pub fn node_of(&mut self, state: &[u32], wait: Wait) -> Node {
        let (number, is_new) = self.states.insert(state);
        if is_new {
            // Long states take nearly all the memory, and the one list that has them must be able to double.
            self.bytes += size_of_val(state) + 90 + 2 * size_of_val(state).saturating_sub(256);
            let waits_for = self.distinct_waits.insert_full(wait).0 as u32;
            let node = self.add(number, Way::AsItIs, waits_for);
            self.state_nodes.push(node);
            self.most_moves = self.most_moves.max(wait.moves() as usize);
            if let Wait::Decision { moves, .. } = wait {
                for answer in 0..=moves {
                    self.add(number, Way::Answered(answer), Self::READY);
                }
            }
        }
        self.state_nodes[number as usize]
    }

    /// The node of a state, if it has been met.
    pub fn find(&self, state: &[u32]) -> Option<Node> {
        self.states.find(state).map(|number| self.state_nodes[number as usize])
    }

    /// The node for what comes of a state's node at the limit of rounds or encounters.
    pub(super) fn at_limit(&mut self, node: Node) -> Node {
        let Origin { state, way: Way::AsItIs } = self.origins[node as usize] else { return node };
        if !self.at_limit.contains_key(&node) {
            let twin = self.add(state, Way::AtLimit, self.waits[node as usize]);
            self.at_limit.insert(node, twin);
        }
        self.at_limit[&node]
    }

    pub(super) fn target_of(&mut self, ending: EndingKey) -> Target {
        Target::ending(self.endings.insert_full(ending).0)
    }

    #[inline]
    pub fn wait(&self, node: Node) -> Wait {
        self.distinct_waits[self.waits[node as usize] as usize]
    }

    /// The state that a node is, or goes on from.
    pub fn state_of(&self, node: Node) -> &[u32] {
        if node == Self::START { &[] } else { self.states.get(self.origins[node as usize].state) }
    }

    /// Where a node's paths begin.
    pub(super) fn departure(&self, node: Node, is_overdue: bool) -> Departure<'_> {
        let Origin { state, way } = self.origins[node as usize];
        let own = if node == Self::START { node } else { self.state_nodes[state as usize] };
        Departure { state: self.state_of(node), wait: self.wait(own), way, is_overdue }
    }

    /// An ending, with its goals after its metrics.
    pub fn ending(&self, number: usize) -> Ending {
        let (outcome, bits) = &self.endings[number];
        Ending { outcome: *outcome, metrics: bits.iter().copied().map(f64::from_bits).collect() }
    }

    pub(super) fn endings(&self) -> usize {
        self.endings.len()
    }

    #[inline]
    pub(super) fn branches(&self, node: Node) -> &[Branch] {
        let span = &self.spans[node as usize];
        &self.branches[span.start..span.end]
    }

    #[inline]
    pub(super) fn begun(&self, node: Node) -> Begun {
        self.spans[node as usize].begun
    }

    /// What part of a round begins with a state, if it waits for a tick of the clock.
    #[inline]
    pub(super) fn tick(&self, node: Node) -> Option<f64> {
        self.wait(node).tick().filter(|_| matches!(self.origins[node as usize].way, Way::AsItIs))
    }

    /// Whether a node has a branch to itself, or else is not alone in its component.
    pub(super) fn is_circle(&self, component: &[Node]) -> bool {
        let to_itself = |branch: &Branch| { branch.target }.0 == component[0];
        component.len() > 1 || self.branches(component[0]).iter().any(to_itself)
    }

    /// A node's successor at an index: a decision's moves, or else where its branches lead.
    #[inline]
    pub(super) fn successor(&self, node: Node, at: usize) -> Option<Node> {
        match self.wait(node) {
            Wait::Decision { moves, .. } => (at < moves as usize).then(|| node + 1 + at as Node),
            _ => self.branches(node).get(at).map(|branch| { branch.target }.0),
        }
    }

    /// Takes all of a node's branches, joining those that lead to the same place.
    pub(super) fn connect(&mut self, node: Node, branches: &mut [Branch], begun: Begun) {
        branches.sort_by_key(|branch| branch.target);
        let start = self.branches.len();
        let alike = branches.chunk_by(|one, other| { one.target } == { other.target });
        self.branches.extend(
            alike.map(|alike| Branch { p: alike.iter().map(|branch| branch.p).sum(), ..alike[0] }),
        );
        // Scaled to add up to 1, or rounding would leak probability on every lap of a loop.
        let joined = &mut self.branches[start..];
        let whole: f64 = joined.iter().map(|branch| branch.p).sum();
        joined.iter_mut().for_each(|branch| branch.p /= whole);
        self.bytes += size_of_val(joined) + 16;
        let begun = Begun { rounds: begun.rounds / whole, turns: begun.turns / whole };
        self.spans[node as usize] = Span { start, end: self.branches.len(), begun };
    }
}
