//! A shortcut for games with little luck: a trial that draws as an earlier one did is not run.
//!
//! A run follows from its draws. Those of each trial go into a tree, with its ending at the end of
//! their path. A later trial makes the tree's draws with its own dice, and if they lead to an ending,
//! that is its ending too.

use foldhash::HashMap;

use crate::dice::{Dice, Draw, Log};
use crate::play::modes::{Ending, Runner};

/// Fewer trials than this would be over before it paid.
const FEWEST_TRIALS: u64 = 500;

/// It pays while there seem to be at least this many trials to come for each path that is new.
const TRIALS_FOR_A_PATH: f64 = 16.0;

/// How many paths that will not recur it takes to give up at the start.
const FIRST_CREDIT: f64 = 8.0;
const MOST_NODES: usize = 1 << 16;

/// A longer job counts as this many trials, so that it hopes for no more paths than there is room for.
const MOST_TRIALS: u64 = 1 << 18;

#[derive(Clone, Copy, PartialEq)]
enum Node {
    Draw(Draw),
    /// The number of a [`Path`].
    End(usize),
}

struct Path {
    /// The trial that took it first, and how many have since been spared.
    trial: u64,
    repeats: u64,
    ending: Ending,
}

pub(super) struct Recurring {
    /// The first is the root.
    nodes: Vec<Node>,
    /// By a node and the result of its draw.
    children: HashMap<(usize, u64), usize>,
    paths: Vec<Path>,
    /// How many trials are to come.
    trials: f64,
    /// Each trial adds `gain` to it, and each new path takes from it: up to 1, for one that will not recur.
    credit: f64,
    gain: f64,
}

impl Recurring {
    /// For about so many trials. Where shortcuts are forced, it takes a good part of them whether or
    /// not that pays, and leaves the rest to check the others.
    pub fn new(runner: &Runner, trials: u64) -> Self {
        let ruleset = &runner.scenario.ruleset;
        let (credit, gain) = match trials {
            _ if ruleset.is_reference || !runner.follows_from_its_dice() => (0.0, 0.0),
            _ if ruleset.forces_shortcuts => (trials as f64 / 2.0, -1.0),
            FEWEST_TRIALS.. => (FIRST_CREDIT, 1.0 / TRIALS_FOR_A_PATH),
            _ => (0.0, 0.0),
        };
        Self::with_credit(trials, credit, gain)
    }

    fn with_credit(trials: u64, credit: f64, gain: f64) -> Self {
        let trials = trials.min(MOST_TRIALS) as f64;
        Self {
            nodes: Vec::new(),
            children: HashMap::default(),
            paths: Vec::new(),
            trials,
            credit,
            gain,
        }
    }

    pub fn pays(&self) -> bool {
        self.credit > 0.0
    }

    /// The ending of a trial with these dice, if it is known.
    #[inline]
    pub fn repeat(&mut self, mut dice: Dice) -> Option<&Ending> {
        self.credit += self.gain;
        let mut at = 0;
        loop {
            match *self.nodes.get(at)? {
                Node::Draw(draw) => at = *self.children.get(&(at, dice.make(draw)))?,
                Node::End(path) => {
                    self.paths[path].repeats += 1;
                    return Some(&self.paths[path].ending);
                }
            }
        }
    }

    /// Takes note of a trial that has been run with `dice` that kept a log.
    pub fn learn(&mut self, trial: u64, dice: &Dice, ending: Ending) {
        let has_room = self.nodes.len() < MOST_NODES && dice.draws().len() < Log::MOST;
        let draws: Option<Vec<_>> = dice.draws().iter().copied().collect();
        let Some(draws) = draws.filter(|_| has_room) else { return self.credit -= 1.0 };
        let chance: f64 = draws.iter().map(|(draw, result)| draw.rough_chance(*result)).product();
        self.credit -= 1.0 / (chance * self.trials).max(1.0);

        let mut at = 0;
        for (draw, result) in draws {
            // A stalemate's draws stop wherever it was found out, which can differ.
            if !self.put(at, Node::Draw(draw)) {
                return;
            }
            at = *self.children.entry((at, result)).or_insert(self.nodes.len());
        }
        if self.put(at, Node::End(self.paths.len())) {
            self.paths.push(Path { trial, repeats: 0, ending });
        }
    }

    /// Adds a node, if `at` is one past the last. Returns whether it is the one that is there.
    fn put(&mut self, at: usize, node: Node) -> bool {
        self.nodes.extend((at == self.nodes.len()).then_some(node));
        self.nodes[at] == node
    }

    /// Trials that stand for all that were spared, in groups: each of a group counts so many times.
    /// Those are the powers of two, so that there are few groups however many trials there were.
    pub fn stand_ins(&self) -> impl Iterator<Item = (u64, Vec<u64>)> {
        let groups = (0..u64::BITS).map(|bit| 1 << bit).map(|times| {
            let paths = self.paths.iter().filter(|path| path.repeats & times != 0);
            (times, paths.map(|path| path.trial).collect::<Vec<_>>())
        });
        groups.filter(|(_, trials)| !trials.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays a game of so many d6, whose outcome is the last. Returns how many of 10,000 trials were
    /// run and how many were spared, before it stopped paying.
    fn run_and_spared(rolls: usize) -> (u64, u64) {
        let play = |dice: &mut Dice| Ending {
            outcome: (0..rolls).fold(0, |_, _| dice.pick(6)),
            ..Ending::default()
        };
        let (mut recurring, mut run) =
            (Recurring::with_credit(10_000, FIRST_CREDIT, 1.0 / TRIALS_FOR_A_PATH), 0);
        for trial in 0..10_000 {
            let mut dice = Dice::sampling(trial);
            dice.start_log();
            let ending = play(&mut dice);
            if !recurring.pays() {
                break;
            } else if let Some(known) = recurring.repeat(Dice::sampling(trial)) {
                assert_eq!(*known, ending);
            } else {
                recurring.learn(trial, &dice, ending);
                run += 1;
            }
        }
        (run, recurring.stand_ins().map(|(times, trials)| times * trials.len() as u64).sum())
    }

    #[test]
    fn with_little_luck_each_path_is_run_once() {
        assert_eq!(run_and_spared(3), (216, 10_000 - 216));
    }

    #[test]
    fn with_much_luck_it_gives_up_at_once() {
        assert_eq!(run_and_spared(20), (9, 0));
    }
}
