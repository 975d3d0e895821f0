//! Pushes probability through the states, with all of it kept on one clock.
//!
//! Probability waits in front of each turn, each round and each fight. A gate opens only when
//! nothing is left behind it, so all that passes is in the same round of the same fight. That is
//! how the limits on rounds and encounters apply, though no state knows the counts.

use super::budget::Stop;
use super::explorer::Explorer;
use super::graph::{Origin, Target, Wait};
use crate::engine::Beat;
use crate::scenario::Plan;

/// A fight that loops never quite ends. What is still in it is given up when it is this little.
const FAINT_FIGHT: f64 = 1e-16;

/// Probability that is too little to be worth exploring a new state for.
const FAINT_STATE: f64 = 1e-22;

pub(super) struct Solution {
    pub outcomes: Vec<f64>,
    pub means: Vec<f64>,
    /// The probability of each of the graph's endings.
    pub endings: Vec<f64>,
    pub unresolved: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Gate {
    Step,
    Turn,
    Round,
    Fight,
}

#[derive(Default)]
struct Flow {
    /// By state.
    mass: Vec<f64>,
    /// The states that have some, by gate.
    waiting: [Vec<u32>; 4],
    /// By ending.
    ended: Vec<f64>,
    unresolved: f64,
    /// The clock: fights that are over, rounds begun in this one, and turns begun in this round.
    fights: u32,
    round: u32,
    turn: u32,
    /// The expected numbers of rounds, turns and kills.
    counts: [f64; 3],
}

pub(super) fn solve(explorer: &mut Explorer) -> Result<Solution, Stop> {
    let mut flow = Flow::default();
    let mut moving = vec![(Origin::Start, 1.0)];
    loop {
        flow.push(&mut moving, explorer)?;
        let gates = [Gate::Step, Gate::Turn, Gate::Round, Gate::Fight];
        let Some(gate) = gates.into_iter().find(|&gate| !flow.waiting[gate as usize].is_empty())
        else {
            return Ok(flow.solution(explorer));
        };
        flow.open(gate, &mut moving, explorer);
    }
}

impl Flow {
    /// Ticks the clock, and sets all that waits at a gate moving.
    fn open(&mut self, gate: Gate, moving: &mut Vec<(Origin, f64)>, explorer: &Explorer) {
        let waiting = &mut self.waiting[gate as usize];
        let total: f64 = waiting.iter().map(|&state| self.mass[state as usize]).sum();
        let encounter_limit = match explorer.runner.scenario.plan {
            Plan::Survival { encounter_limit } => Some(encounter_limit),
            _ => None,
        };
        for state in waiting.drain(..) {
            let mass = std::mem::take(&mut self.mass[state as usize]);
            if matches!(gate, Gate::Round | Gate::Fight) && total < FAINT_FIGHT {
                self.unresolved += mass;
                continue;
            }
            let (at_limit, counted) = match (gate, explorer.graph.wait(state)) {
                (Gate::Round, Wait::Step { round_limit, .. }) if self.round >= round_limit => {
                    (true, 0..0)
                }
                (Gate::Round, _) => (false, 0..2),
                (Gate::Turn, _) => (false, 1..2),
                (_, Wait::Fight { kill }) => {
                    (Some(self.fights) == encounter_limit, 2..2 + usize::from(kill))
                }
                _ => (false, 0..0),
            };
            self.counts[counted].iter_mut().for_each(|count| *count += mass);
            moving
                .push((if at_limit { Origin::AtLimit(state) } else { Origin::State(state) }, mass));
        }
        match gate {
            Gate::Step => {}
            Gate::Turn => self.turn += 1,
            Gate::Round => (self.round, self.turn) = (self.round + 1, 1),
            Gate::Fight => (self.fights, self.round, self.turn) = (self.fights + 1, 0, 0),
        }
    }

    /// Moves probability along the branches, exploring those that are not known yet.
    fn push(
        &mut self,
        moving: &mut Vec<(Origin, f64)>,
        explorer: &mut Explorer,
    ) -> Result<(), Stop> {
        let unknown = moving
            .iter()
            .filter(|(origin, mass)| *mass >= FAINT_STATE && !explorer.graph.is_explored(*origin));
        explorer.explore(&unknown.map(|(origin, _)| *origin).collect::<Vec<_>>())?;
        self.mass.resize(explorer.graph.len(), 0.0);
        for (origin, mass) in moving.drain(..) {
            let branches = explorer.graph.branches(origin);
            explorer.spent.moves += branches.len() as u64 + 8;
            if branches.len() == 0 || mass < FAINT_STATE {
                self.unresolved += mass;
                continue;
            }
            branches.for_each(|(target, share)| self.arrive(target, mass * share, explorer));
        }
        explorer.check_budget()
    }

    #[inline]
    fn arrive(&mut self, target: Target, mass: f64, explorer: &Explorer) {
        match target.state() {
            Ok(state) => {
                if self.mass[state as usize] == 0.0 && mass > 0.0 {
                    self.waiting[self.gate(explorer.graph.wait(state)) as usize].push(state);
                }
                self.mass[state as usize] += mass;
            }
            Err(ending) => {
                self.ended.resize(self.ended.len().max(ending + 1), 0.0);
                self.ended[ending] += mass;
            }
        }
    }

    fn gate(&self, wait: Wait) -> Gate {
        match wait {
            Wait::Fight { .. } => Gate::Fight,
            Wait::Step { beat: Beat::Step, .. } => Gate::Step,
            Wait::Step { beat: Beat::Turn, .. } => Gate::Turn,
            Wait::Step { beat: Beat::AnyTurn { per_round }, .. }
                if (1..per_round).contains(&self.turn) =>
            {
                Gate::Turn
            }
            Wait::Step { .. } => Gate::Round,
        }
    }

    fn solution(self, explorer: &Explorer) -> Solution {
        let scenario = explorer.runner.scenario;
        let (mut outcomes, mut means) =
            (vec![0.0; scenario.outcomes.len()], vec![0.0; scenario.metrics.names.len()]);
        for (ending, mass) in self.ended.iter().enumerate() {
            let (outcome, metrics) = explorer.graph.ending(ending);
            outcomes[outcome] += mass;
            means.iter_mut().zip(metrics).for_each(|(mean, value)| *mean += mass * value);
        }
        let travelling = match scenario.plan {
            Plan::Brew { .. } => 0,
            Plan::Survival { .. } => 3,
            _ => 2,
        };
        means[..travelling].copy_from_slice(&self.counts[..travelling]);
        Solution { outcomes, means, endings: self.ended, unresolved: self.unresolved }
    }
}
