//! Finds where states lead, by steering the real systems through every branch.

use super::budget::{Budget, Stop};
use super::graph::{Graph, Origin, Target, Wait};
use crate::control::Control;
use crate::dice::Dice;
use crate::engine::{Beat, Numbering, Progress, Seats, Snapshot};
use crate::error::Result;
use crate::modes::{Audience, Runner};
use crate::scenario::{Plan, Scenario};

/// Fewer than `sim` has: each step here is saved and looked up, and more would crowd the cache.
const LANES: u64 = 64;

/// What one lane is exploring.
#[derive(Default)]
struct Lane {
    origin: Option<Origin>,
    branches: Vec<(Target, f64)>,
}

pub(super) struct Explorer<'s> {
    pub graph: Graph,
    pub runner: Runner<'s>,
    lanes: Vec<Lane>,
    budget: Budget,
    pub spent: Budget,
    /// What a step and its saving cost, in sixteenths of a branch, and how many have been spent.
    step_cost: u64,
    effort: u64,
    control: &'s Control,
    scratch: Vec<u32>,
    fighters: Numbering<Snapshot>,
}

impl<'s> Explorer<'s> {
    pub fn new(scenario: &'s Scenario, budget: Budget, control: &'s Control) -> Result<Self> {
        let mut runner = Runner::new(scenario, LANES, Audience::Nobody)?;
        runner.arena.bouts().iter_mut().for_each(|bout| bout.restart(Dice::steered()));
        runner.arena.open_apart();
        let cells: usize = runner.arena.bout(0).members[..scenario.characters]
            .iter()
            .map(|member| 3 + member.saved.cells.len())
            .sum();
        Ok(Self {
            graph: Graph::default(),
            lanes: (0..runner.lanes()).map(|_| Lane::default()).collect(),
            runner,
            budget,
            spent: budget.scaled(0.0),
            step_cost: 8 + cells as u64 / 2,
            effort: 0,
            control,
            scratch: Vec::new(),
            fighters: Numbering::default(),
        })
    }

    pub fn check_budget(&mut self) -> Result<(), Stop> {
        self.control.check()?;
        self.spent.states = self.graph.len() as u64;
        self.spent.branches = self.effort / 16;
        self.spent.bytes = (self.graph.bytes() + self.runner.arena.saved_bytes()) as u64;
        self.budget.check(&self.spent)
    }

    /// Finds all the branches of each origin.
    pub fn explore(&mut self, origins: &[Origin]) -> Result<(), Stop> {
        let (count, effort) = (origins.len(), self.effort);
        let mut origins = origins.iter().copied();
        let mut width = self.lanes.len().min(origins.len());
        for lane in 0..width {
            self.lanes[lane].origin = origins.next();
            self.launch(lane);
        }
        while width > 0 {
            self.runner.arena.step(width);
            // The systems of a step cost the same for one lane as for several.
            self.effort += 16;
            for lane in 0..width {
                if self.lanes[lane].origin.is_some() {
                    self.effort += self.step_cost;
                    self.land(lane, &mut origins)?;
                }
            }
            width = self.lanes[..width]
                .iter()
                .rposition(|lane| lane.origin.is_some())
                .map_or(0, |last| last + 1);
            self.check_budget()?;
            self.forecast(self.effort - effort, count - origins.len(), origins.len())?;
            self.control.report(self.spent.states, self.budget.states);
        }
        Ok(())
    }

    /// Refuses at once when, going by the `effort` that `begun` origins took, those that are `left`
    /// would use up the budget several times over.
    fn forecast(&self, effort: u64, begun: usize, left: usize) -> Result<(), Stop> {
        const SAMPLE: usize = 1_000;
        const MARGIN: u64 = 3;
        let expected = if begun < SAMPLE { 0 } else { effort / begun as u64 * left as u64 / 16 };
        self.budget.check(&Budget { branches: expected / MARGIN, ..self.spent })
    }

    /// Puts a lane at its origin, ready for the next path of draws.
    fn launch(&mut self, lane: usize) {
        self.runner.arena.bout(lane).dice.take_drawn();
        let (state, at_limit) = match self.lanes[lane].origin {
            // Left open, it would fight on beside the busy lanes, and its draws would spoil its next path.
            None => return self.runner.arena.bout(lane).progress = Progress::Over,
            Some(Origin::Start) => return self.runner.begin(lane),
            Some(Origin::State(state)) => (state, false),
            Some(Origin::AtLimit(state)) => (state, true),
        };
        let Runner { arena, scenario, .. } = &mut self.runner;
        let (position, fighters) = self.graph.state(state);
        for (seat, &number) in scenario.present(&position.lineup).zip(fighters) {
            arena.load(lane, seat, self.fighters.get(number));
        }
        let bout = arena.bout(lane);
        bout.position.clone_from(position);
        bout.resume();
        match (self.graph.wait(state), &scenario.plan) {
            (Wait::Fight { .. }, Plan::Survival { encounter_limit }) if at_limit => {
                bout.position.clock.encounter = *encounter_limit
            }
            (Wait::Step { .. }, _) if at_limit => bout.position.clock.run_out(),
            _ => {}
        }
    }

    /// After a step: if the lane's path has come to rest, notes where, and sets out on the next.
    fn land(
        &mut self,
        lane: usize,
        origins: &mut impl Iterator<Item = Origin>,
    ) -> Result<(), Stop> {
        let Some(target) = self.rest(lane)? else { return Ok(()) };
        let Lane { origin, branches, .. } = &mut self.lanes[lane];
        let Some(steer) = self.runner.arena.bout(lane).dice.steer() else { return Ok(()) };
        self.budget.check(&Budget { branches: steer.least_paths(), ..self.spent })?;
        branches.push((target, steer.probability()));
        if !steer.advance()
            && let Some(done) = std::mem::replace(origin, origins.next())
        {
            self.graph.connect(done, branches);
        }
        self.launch(lane);
        Ok(())
    }

    fn rest(&mut self, lane: usize) -> Result<Option<Target>> {
        let scenario = self.runner.scenario;
        let bout = self.runner.arena.bout(lane);
        // A step that drew nothing had one way to go, so stopping after it could join no paths.
        if !bout.is_over() && !bout.is_between_turns() && !bout.dice.take_drawn() {
            return Ok(None);
        }
        let from_fight = |origin| matches!(origin, Origin::State(state) | Origin::AtLimit(state) if matches!(self.graph.wait(state), Wait::Fight { .. }));
        let proceeds = scenario.is_one_fight(&bout.position)
            || self.lanes[lane].origin.is_some_and(from_fight);
        if bout.is_over() && (proceeds || bout.fault().is_some()) {
            let ending = self.runner.proceed(lane).map_err(|error| {
                error.note("some runs come to this, so there are no exact odds")
            })?;
            if let Some(ending) = ending {
                return Ok(Some(self.graph.number_ending(&ending)));
            }
        }
        Ok(Some(self.save(lane)))
    }

    fn save(&mut self, lane: usize) -> Target {
        let Runner { arena, scenario, .. } = &mut self.runner;
        let beat =
            arena.with_fight(lane, |fight| Some(fight.settle(|_| false).0)).unwrap_or(Beat::Step);
        let bout = arena.bout(lane);
        let survival = matches!(scenario.plan, Plan::Survival { .. });
        if survival && !scenario.ruleset.reads.encounter {
            bout.position.clock.encounter = bout.position.clock.encounter.min(1);
        }
        let wait = || match beat {
            Beat::Fight => Wait::Fight {
                kill: survival
                    && crate::modes::monster(bout)
                        .is_some_and(|seat| !bout.attendance.is_standing(seat)),
            },
            beat => Wait::Step { beat, round_limit: bout.position.clock.round_limit },
        };
        let number = self.graph.number_position(&bout.position, wait);
        let present: Seats = scenario.present(&bout.position.lineup).collect();
        self.scratch.clear();
        self.scratch.push(number);
        arena.save(lane, &present, |_, snapshot| self.scratch.push(self.fighters.number(snapshot)));
        self.graph.number_state(&self.scratch)
    }
}
