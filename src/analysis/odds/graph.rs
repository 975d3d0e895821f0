//! The states that have been met, and the branches between them.

use std::ops::Range;

use foldhash::HashMap;
use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::engine::{Beat, Position};
use crate::modes::Ending;

type Set<T> = IndexSet<T, foldhash::fast::RandomState>;

/// Where a branch leads: a state, or with the top bit set, an ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Target(u32);

impl Target {
    const ENDING: u32 = 1 << 31;

    /// The state's number, or else the ending's.
    #[inline]
    pub fn state(self) -> Result<u32, usize> {
        if self.0 & Self::ENDING == 0 { Ok(self.0) } else { Err((self.0 ^ Self::ENDING) as usize) }
    }
}

/// What a state waits for, which says what going on from it adds to the counts.
#[derive(Clone, Copy, Debug)]
pub(super) enum Wait {
    Step {
        beat: Beat,
        round_limit: u32,
    },
    /// The fight is over, and the mode has yet to proceed.
    Fight {
        kill: bool,
    },
}

/// Something to find the branches of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Start,
    State(u32),
    /// The state, when the count that travels with the probability has reached its limit.
    AtLimit(u32),
}

#[derive(Default)]
pub(super) struct Graph {
    /// Each state: the number of its position, and then its fighters' cards.
    states: Set<Box<[u32]>>,
    positions: Set<Position>,
    /// By position.
    waits: Vec<Wait>,
    /// By state. Empty until it has been explored.
    branches: Vec<Range<usize>>,
    rare_branches: HashMap<Origin, Range<usize>>,
    targets: Vec<Target>,
    probabilities: Vec<f64>,
    /// An outcome, and the bits of each metric.
    endings: Set<(usize, SmallVec<[u64; 6]>)>,
    bytes: usize,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Roughly the memory that it takes, with room for its tables to double.
    pub fn bytes(&self) -> usize {
        self.bytes + self.targets.len() * 18 + self.endings.len() * 150
    }

    pub fn number_position(&mut self, position: &Position, wait: impl FnOnce() -> Wait) -> u32 {
        self.positions.get_index_of(position).unwrap_or_else(|| {
            self.bytes += position.bytes();
            self.waits.push(wait());
            self.positions.insert_full(position.clone()).0
        }) as u32
    }

    pub fn number_state(&mut self, state: &[u32]) -> Target {
        Target(self.states.get_index_of(state).unwrap_or_else(|| {
            self.bytes += size_of_val(state) + 120;
            self.branches.push(0..0);
            self.states.insert_full(state.into()).0
        }) as u32)
    }

    pub fn number_ending(&mut self, ending: &Ending) -> Target {
        let bits = ending.metrics.iter().map(|value| value.to_bits()).collect();
        Target(self.endings.insert_full((ending.outcome, bits)).0 as u32 | Target::ENDING)
    }

    /// A state's position, and its fighters' cards.
    pub fn state(&self, state: u32) -> (&Position, &[u32]) {
        let state = &self.states[state as usize];
        (&self.positions[state[0] as usize], &state[1..])
    }

    pub fn wait(&self, state: u32) -> Wait {
        self.waits[self.states[state as usize][0] as usize]
    }

    pub fn ending(&self, ending: usize) -> (usize, impl Iterator<Item = f64>) {
        let (outcome, bits) = &self.endings[ending];
        (*outcome, bits.iter().copied().map(f64::from_bits))
    }

    #[inline]
    fn range(&self, origin: Origin) -> Range<usize> {
        match origin {
            Origin::State(state) => self.branches[state as usize].clone(),
            _ => self.rare_branches.get(&origin).cloned().unwrap_or_default(),
        }
    }

    #[inline]
    pub fn is_explored(&self, origin: Origin) -> bool {
        !self.range(origin).is_empty()
    }

    #[inline]
    pub fn branches(&self, origin: Origin) -> impl ExactSizeIterator<Item = (Target, f64)> {
        let range = self.range(origin);
        self.targets[range.clone()].iter().copied().zip(self.probabilities[range].iter().copied())
    }

    /// Takes all of an origin's branches, joining those that lead to the same place.
    pub fn connect(&mut self, origin: Origin, branches: &mut Vec<(Target, f64)>) {
        let start = self.targets.len();
        branches.sort_by_key(|branch| branch.0);
        // Scaled to add up to 1, or rounding would leak probability on every lap of a loop.
        let whole: f64 = branches.iter().map(|branch| branch.1).sum();
        for alike in branches.chunk_by(|a, b| a.0 == b.0) {
            self.targets.push(alike[0].0);
            self.probabilities.push(alike.iter().map(|branch| branch.1).sum::<f64>() / whole);
        }
        branches.clear();
        match origin {
            Origin::State(state) => self.branches[state as usize] = start..self.targets.len(),
            _ => _ = self.rare_branches.insert(origin, start..self.targets.len()),
        }
    }
}
