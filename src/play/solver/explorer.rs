//! Finds where states lead, by having walkers take every path from each.
//!
//! Nodes are explored in waves. Threads only read the graph during one, and what they found is
//! added in the order of the nodes, so the graph is the same on any number of them.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::budget::{Budget, FEW, Stop};
use super::census;
use super::finds::{Fan, Finds};
use super::graph::{Begun, Graph, Node};
use super::walker::Walker;
use crate::base::control::in_parallel;
use crate::base::{Control, Error, Result};
use crate::scenario::Scenario;

/// The most nodes in a wave, and how much effort it takes for another thread to pay.
const WAVE: usize = 16_384;
const SHARE: u64 = 16 * 1_000;

/// Memory is counted only between waves, so one is shorter if each node may lead to a long menu.
const WAVE_OF_MOVES: usize = 200_000;

/// Effort is counted in sixteenths of a branch. No wave goes past this much before a census is taken.
const PATIENCE: u64 = 16 * 1_000_000;

/// After how much effort each census is taken, and how many fighters it looks at. Each takes about as
/// long as the effort before it, or less.
const CENSUSES: [(u64, usize); 3] =
    [(PATIENCE / 16, 100_000), (PATIENCE / 8, 500_000), (PATIENCE, 1_500_000)];

/// How many times the first census's estimate the second's can be, since it grows with the square of the size.
const MOST_GROWTH: u64 = 25;

/// A node whose paths seem to need this much effort, a thousand times the usual budget, is given up.
const HOPELESS: f64 = 16.0 * 160e9;

pub(crate) struct Explorer<'s> {
    pub scenario: &'s Scenario,
    walkers: Vec<Walker<'s>>,
    control: Control,
    pub(super) budget: Budget,
    pub(super) spent: Budget,
    effort: u64,
    /// How many nodes that effort went into.
    explored: u64,
    /// Those that are still to be taken.
    censuses: &'static [(u64, usize)],
}

/// One thread's part of a wave. Nodes go by their places in the wave.
#[derive(Default)]
struct Share {
    finds: Finds,
    fans: Vec<(usize, Fan)>,
    /// What stopped it.
    fault: Option<(usize, Error)>,
    /// What the other threads have yet to hear of.
    effort: u64,
}

/// What the threads of a wave share.
struct Wave<'w> {
    graph: &'w Graph,
    nodes: &'w [Node],
    next: AtomicUsize,
    effort: AtomicU64,
    is_hopeless: AtomicBool,
    most_effort: u64,
    most_paths: u64,
    step_effort: u64,
    /// Whether the turn under way has gone on for too long.
    is_overdue: bool,
    control: &'w Control,
}

impl<'s> Explorer<'s> {
    pub fn new(scenario: &'s Scenario, budget: Budget, control: &Control) -> Self {
        let control = control.taking(scenario.footprint());
        Self {
            scenario,
            walkers: Vec::new(),
            control,
            budget,
            spent: budget.scaled(0.0),
            effort: 0,
            explored: 0,
            censuses: &CENSUSES[..CENSUSES.partition_point(|it| it.0 / 16 < budget.branches)],
        }
    }

    /// Makes the whole budget of work available again.
    pub fn refresh(&mut self) {
        (self.spent, self.effort, self.explored) = (self.budget.scaled(0.0), 0, 0);
    }

    /// A walker that understands the graph's states.
    pub fn walker(&mut self, graph: &mut Graph) -> Result<&mut Walker<'s>> {
        self.hire(1, graph)?;
        Ok(&mut self.walkers[0])
    }

    fn hire(&mut self, count: usize, graph: &mut Graph) -> Result<()> {
        while self.walkers.len() < count {
            let walker = Walker::new(self.scenario, &mut graph.numberings)?;
            self.walkers.push(walker.under(&self.control.quiet()));
        }
        Ok(())
    }

    /// Counts moves along branches against the budget.
    pub(super) fn spend(&mut self, moves: u64) -> Result<(), Stop> {
        self.spent.moves += moves;
        self.budget.check(&self.spent)?;
        Ok(self.control.check()?)
    }

    fn check_budget(&mut self, graph: &mut Graph) -> Result<(), Stop> {
        self.control.check()?;
        (self.spent.states, self.spent.branches) = (graph.states() as u64, self.effort / 16);
        self.spent.bytes = (graph.bytes() + graph.numberings.bytes()) as u64;
        self.budget.check(&self.spent)
    }

    /// Takes the largest census that is due after so much effort, if one is. It fails if that shows
    /// more states than the budget has, or has branches for.
    fn take_census(&mut self, effort: u64, graph: &Graph) -> Result<(), Stop> {
        let (due, later) =
            self.censuses.split_at(self.censuses.partition_point(|it| it.0 <= effort));
        let Some(&(_, size)) = due.last() else { return Ok(()) };
        let states = census::estimate(self.scenario, size)?;
        // Only the last is taken where the others could not come near the budget.
        let is_far = states.saturating_mul(MOST_GROWTH) < self.budget.states;
        self.censuses =
            if is_far { &later[later.partition_point(|it| it.0 < PATIENCE)..] } else { later };
        // Later states often have fewer branches than the first, so only a quarter are counted.
        let met = graph.states().max(self.explored as usize).max(1_000) as u64;
        let branches = states.saturating_mul(self.effort / 16) / met / 4;
        self.budget.check(&Budget { states, branches, ..self.spent })
    }

    /// Finds all the branches of each of `nodes`.
    pub(super) fn explore(
        &mut self,
        graph: &mut Graph,
        nodes: &[Node],
        is_overdue: bool,
    ) -> Result<(), Stop> {
        let (effort, mut left) = (self.effort, nodes);
        while !left.is_empty() {
            let most = (WAVE_OF_MOVES / graph.most_moves().max(1)).clamp(1, WAVE);
            let (wave, rest) = left.split_at(left.len().min(most));
            if self.wave(graph, wave, is_overdue)? {
                left = rest;
            } else if self.awaits_census() {
                self.take_census(PATIENCE, graph)?;
            } else {
                self.effort = u64::MAX;
            }
            self.check_budget(graph)?;
            self.take_census(self.effort, graph)?;
            // Going by those that are done, the rest may be far beyond the budget.
            let each =
                (self.effort - effort).checked_div((nodes.len() - left.len()) as u64).unwrap_or(0);
            self.budget
                .check(&Budget { branches: each * left.len() as u64 / 16 / 2, ..self.spent })?;
            self.control.report(self.spent.states, self.budget.states);
        }
        Ok(())
    }

    /// Whether a wave that runs out of patience has a census to turn to.
    fn awaits_census(&self) -> bool {
        self.censuses.iter().any(|census| census.0 == PATIENCE)
    }

    /// False, with nothing added to the graph, if that would take too much effort.
    fn wave(&mut self, graph: &mut Graph, nodes: &[Node], is_overdue: bool) -> Result<bool, Stop> {
        let each = self.effort / self.explored.max(1);
        let workers = match each.saturating_mul(nodes.len() as u64) / SHARE {
            // Asking how many cores there are takes longer than a small wave.
            0 | 1 => 1,
            shares => self.control.workers(shares),
        };
        self.hire(workers, graph)?;
        let most_effort = self.budget.branches.saturating_mul(16);
        let wave = Wave {
            graph,
            nodes,
            next: AtomicUsize::new(0),
            effort: AtomicU64::new(self.effort),
            is_hopeless: AtomicBool::new(false),
            most_effort: if self.awaits_census() { PATIENCE } else { most_effort },
            most_paths: self.budget.paths(),
            step_effort: 8 + self.scenario.founders().min(self.scenario.characters + 4) as u64,
            is_overdue,
            control: &self.control,
        };
        let mut shares = in_parallel(&mut self.walkers[..workers], |walker| wave.work(walker))?;
        self.control.check()?;
        let faults = shares.iter_mut().filter_map(|share| share.fault.take());
        if let Some((_, fault)) = faults.min_by_key(|fault| fault.0) {
            return Err(fault.note("some runs come to this, so there are no exact odds").into());
        }
        // A census could then say nothing new, and might take long.
        if wave.is_hopeless.load(Relaxed) {
            self.censuses = &[];
        }
        if wave.effort.load(Relaxed) > wave.most_effort {
            return Ok(false);
        }
        self.effort = wave.effort.into_inner();
        self.explored += nodes.len() as u64;

        let mut fans = Vec::with_capacity(nodes.len());
        for (whose, share) in shares.iter_mut().enumerate() {
            fans.extend(share.fans.drain(..).map(|(at, fan)| (at, whose, fan)));
        }
        fans.sort_by_key(|fan| fan.0);
        for (at, whose, fan) in fans {
            shares[whose].finds.connect(nodes[at], fan, graph);
        }
        Ok(true)
    }
}

impl Wave<'_> {
    fn work(&self, walker: &mut Walker) -> Share {
        let mut share = Share::default();
        for at in std::iter::from_fn(|| self.take()).flatten() {
            match self.follow(self.nodes[at], walker, &mut share) {
                Ok(Some(fan)) => share.fans.push((at, fan)),
                // The nodes before it are still finished, in case one of those has a fault too.
                unfinished => {
                    share.fault = unfinished.err().map(|error| (at, error));
                    self.next.store(self.nodes.len(), Relaxed);
                    walker.forget_paths();
                    break;
                }
            }
        }
        self.effort.fetch_add(share.effort, Relaxed);
        share
    }

    /// The places of the next few nodes. Neighbours often leave the same state.
    fn take(&self) -> Option<Range<usize>> {
        let count = (self.nodes.len() / 512).max(1);
        let first = self.next.fetch_add(count, Relaxed);
        (first < self.nodes.len()).then(|| first..self.nodes.len().min(first + count))
    }

    /// Takes every path from a node. `None` if the wave has had too much effort, or has been stopped.
    fn follow(&self, node: Node, walker: &mut Walker, share: &mut Share) -> Result<Option<Fan>> {
        /// The threads hear of each other's effort in lots of this much.
        const LOT: u64 = 4_096;
        let from = self.graph.departure(node, self.is_overdue);
        let (mut begun, mut count, mut effort) = (Begun::default(), 0, 0);
        loop {
            let path = walker.take_path(&from)?;
            share.finds.add(path.end, path.p);
            begun.rounds += path.p * path.rounds as f64;
            begun.turns += path.p * path.turns as f64;
            count += 1;
            // A node with many paths has a thread to itself, so each costs more time.
            let extra = path.draws / 4 + if count > 10_000 { 64 } else { 0 };
            // So do many moves or many enemies, which must be listed, saved and loaded.
            let extra = extra + 8 * (from.wait.moves() + path.bulk).saturating_sub(FEW);
            share.effort += path.steps * self.step_effort + extra;
            let is_last = path.is_last;
            if path.least_paths.max(count) > self.most_paths {
                share.effort += self.most_effort;
            }
            if share.effort > LOT {
                let mut own = std::mem::take(&mut share.effort);
                effort += own;
                // So long at one node, it has shown whether it could ever be done.
                if effort > PATIENCE / 2 && !is_last && effort as f64 > HOPELESS * walker.progress()
                {
                    self.is_hopeless.store(true, Relaxed);
                    own += self.most_effort;
                }
                let all = self.effort.fetch_add(own, Relaxed) + own;
                if all > self.most_effort || self.control.is_stopped() {
                    return Ok(None);
                }
            }
            if is_last {
                return Ok(Some(share.finds.close(begun)));
            }
        }
    }
}
