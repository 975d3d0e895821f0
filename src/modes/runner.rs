//! Runs of one scenario, each in a lane of one arena.

use smallvec::SmallVec;

use super::ledger::Ledger;
use super::start::Starts;
use super::survival::RollCall;
use crate::control::Control;
use crate::dice::Dice;
use crate::engine::{
    Arena, Bout, Lanes, Member, Position, Seat, Seats, SharedValues, Tally, Verdict,
};
use crate::error::Result;
use crate::policy::{Hints, Planner};
use crate::scenario::{Actor, Given, Metrics, Mode, Plan, Scenario};

/// Who the runs are for, which decides what is kept of them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    /// Only endings.
    Nobody,
    /// Only endings, and its bouts wait for it at the decisions of those who play their best.
    Solver,
    /// Tallies and the ledger.
    Counter,
    /// Events.
    Reader,
}

/// How a run ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ending {
    /// Its index among the scenario's outcomes.
    pub outcome: usize,
    /// In the order of the scenario's metrics.
    pub metrics: SmallVec<[f64; 6]>,
}

impl Ending {
    /// The ending of a run of fights, with `more` of the mode's metrics after rounds and turns.
    #[inline]
    pub(super) fn of(position: &Position, outcome: usize, more: Option<u32>) -> Self {
        let mut metrics =
            SmallVec::from_slice(&[position.clock.rounds as f64, position.clock.turns as f64]);
        if let Some(more) = more {
            metrics.push(more.into());
        }
        Self { outcome, metrics }
    }

    /// The numbers that the file's metrics and goals read of it, as far as it has been measured.
    pub fn given(&self, metrics: &Metrics) -> SmallVec<[f64; 8]> {
        let builtin = &self.metrics[..metrics.builtin];
        let more = metrics.given.iter().map(|&given| match given {
            Given::Outcome(outcome) => f64::from(outcome == self.outcome),
            Given::Metric(metric) => self.metrics.get(metric).copied().unwrap_or(0.0),
        });
        builtin.iter().copied().chain(more).collect()
    }
}

impl Scenario {
    /// What an ending with its [goals](Runner::add_goals) is worth to a team. Without a goal, a team
    /// plays to win; in survival, for kills or against them.
    pub(crate) fn worth(&self, ending: &Ending, team: u32) -> f64 {
        match self.metrics.goals.iter().position(|goal| goal.0 == team) {
            Some(goal) => ending.metrics[self.metrics.names.len() + goal],
            None if self.mode() == Mode::Survival => {
                ending.metrics[2] * if team == 0 { 1.0 } else { -1.0 }
            }
            None => f64::from(self.victory(team) == Some(ending.outcome)),
        }
    }
}

/// The outcome of a duel or a battle, where `side` gives a winning team's.
pub(super) fn outcome(
    scenario: &Scenario,
    position: &Position,
    side: impl FnOnce(u32) -> usize,
) -> usize {
    match position.verdict {
        Some(Verdict::Won(team)) => side(team),
        Some(Verdict::Nobody) | None => scenario.sides,
        Some(Verdict::Stalemate) => scenario.sides + 1,
        Some(Verdict::Ending(ending)) => scenario.endings[ending as usize],
    }
}

pub(crate) struct Runner<'s> {
    pub scenario: &'s Scenario,
    pub arena: Arena,
    pub ledger: Ledger,
    pub(super) roll_call: RollCall,
    pub(super) starts: Starts,
    /// Present if anyone's decisions come from outside the bout.
    planner: Option<Box<Planner<'s>>>,
}

impl<'s> Runner<'s> {
    /// Up to `lanes` lanes: fewer if the cast is so large that more would not fit the cache.
    pub fn new(scenario: &'s Scenario, lanes: u64, audience: Audience) -> Result<Self> {
        Self::sharing(scenario, lanes, audience, None)
    }

    /// A runner whose snapshots mean what those of some other arena do.
    pub fn sharing(
        scenario: &'s Scenario,
        lanes: u64,
        audience: Audience,
        values: Option<SharedValues>,
    ) -> Result<Self> {
        const MOST_LANES: usize = 128;
        const ROOM: usize = 8_192;
        let ruleset = &scenario.ruleset;
        let (mut arena, ledger) = (Arena::new(ruleset)?, Ledger::default());
        values.into_iter().for_each(|values| arena.adopt(values));
        let plans = (0..scenario.cast.len()).any(|seat| scenario.policy(seat).waits());
        let planner = plans.then(|| Box::new(Planner::new(scenario, audience == Audience::Solver)));
        let holders = |actor: &Actor| {
            1 + scenario.templates[actor.template].items.len() + ruleset.lenders.len()
        };
        let most = if arena.allows_lockstep() {
            ROOM / scenario.cast.iter().map(holders).sum::<usize>().max(1)
        } else {
            1
        };
        let lanes = most.min(MOST_LANES).min(lanes.try_into().unwrap_or(MOST_LANES)).max(1);
        let mut runner = Self {
            scenario,
            arena,
            ledger,
            roll_call: RollCall::default(),
            starts: Starts::default(),
            planner,
        };
        (0..lanes).for_each(|_| runner.add_lane());
        runner.rehearse();
        for bout in runner.arena.bouts() {
            bout.log = (audience == Audience::Reader).then(Vec::new);
        }
        if !matches!(audience, Audience::Nobody | Audience::Solver) {
            runner.arena.tallies().resize(scenario.cast.len(), Tally::default());
        }
        if audience == Audience::Counter {
            runner.ledger.appearances.resize(scenario.cast.len(), Default::default());
            runner.ledger.rooms.resize(scenario.encounters().len(), Default::default());
        }
        Ok(runner)
    }

    fn add_lane(&mut self) {
        let (scenario, mut members) =
            (self.scenario, Vec::<Member>::with_capacity(self.scenario.cast.len()));
        for (seat, actor) in scenario.cast.iter().enumerate() {
            let member = match actor.twin.filter(|twin| twin.index() < seat) {
                Some(twin) => members[twin.index()].clone(),
                None => self.arena.spawn(
                    &scenario.templates[actor.template],
                    &scenario.ruleset,
                    seat >= scenario.founders(),
                ),
            };
            let counters = actor.counters.as_slice().into();
            members.push(Member {
                team: actor.team,
                role: actor.role,
                twin: actor.twin,
                counters,
                policy: scenario.policy(seat),
                banned: actor.banned.clone(),
                ..member
            });
        }
        let mut bout = Bout::new(members, scenario.format, scenario.reserves.clone());
        bout.names = scenario.cast.iter().map(|actor| actor.name.clone()).collect();
        self.arena.add_lane(bout);
    }

    pub fn lanes(&self) -> usize {
        self.arena.len()
    }

    /// Whether a run's draws decide all of it. One who plans has dice of its own.
    pub fn follows_from_its_dice(&self) -> bool {
        self.planner.is_none()
    }

    pub fn is_counting(&self) -> bool {
        !self.ledger.appearances.is_empty()
    }

    /// Counts the runs that `run` has it do so many `times` over. Its arena must remember no steps,
    /// since those point into its tallies.
    pub fn count_over(&mut self, times: u64, run: impl FnOnce(&mut Self)) {
        let blank = (vec![Tally::default(); self.arena.tallies().len()], self.ledger.blank());
        let mut tallies = std::mem::replace(self.arena.tallies(), blank.0);
        let mut ledger = std::mem::replace(&mut self.ledger, blank.1);
        run(self);
        Tally::add_all(&mut tallies, self.arena.tallies(), times);
        ledger.add(&self.ledger, times);
        (*self.arena.tallies(), self.ledger) = (tallies, ledger);
    }

    /// Puts its first lane as a lane of another arena of the same scenario is.
    pub fn copy_from(&mut self, source: &mut Arena, lane: usize) {
        let present: Seats = self.scenario.present(&source.bout(lane).position.lineup).collect();
        self.arena.copy(0, source, lane, &present);
    }

    /// Resolves one step in each open bout among the first `width` lanes.
    #[inline]
    pub fn step(&mut self, width: usize) {
        self.arena.step(width);
        if let Some(planner) = &mut self.planner {
            planner.answer_all(&mut self.arena, width);
        }
    }

    /// Has its planning use the threads of a job, and stop with it.
    pub fn under(mut self, control: &Control) -> Self {
        self.planner.iter_mut().for_each(|planner| planner.control = control.clone());
        self
    }

    /// What each move is worth at the decision that a lane waits for. The scenario must have been
    /// [recast](Scenario::recast) with the players' policies.
    pub fn hints(&mut self, lane: usize) -> Result<Hints> {
        self.planner
            .get_or_insert_with(|| Box::new(Planner::new(self.scenario, false)))
            .hints(&mut self.arena, lane)
    }

    #[inline]
    pub fn start(&mut self, lane: usize, dice: Dice) {
        let (scenario, lanes) = (self.scenario, &mut self.arena.lanes());
        lanes.bouts[lane].restart(dice);
        let is_dealt = self.starts.deal(scenario, lanes, lane);
        assemble(scenario, &self.starts, lanes, lane);
        if !is_dealt {
            self.starts.introduce(scenario, lanes, lane, scenario.character_seats(), true);
        }
    }

    /// Begins a run that is one fight among `seats`, in a scenario that has no characters.
    pub fn start_among(&mut self, lane: usize, dice: Dice, seats: &[Seat]) {
        let bout = self.arena.bout(lane);
        bout.restart(dice);
        bout.open(seats.iter().copied());
        self.introduce(lane, seats.iter().copied());
    }

    /// Begins a run with the dice that the lane has.
    pub fn begin(&mut self, lane: usize) {
        self.arena.bout(lane).rewind();
        assemble(self.scenario, &self.starts, &mut self.arena.lanes(), lane);
        self.introduce(lane, self.scenario.character_seats());
    }

    /// Goes on from a fight that is over: opens the next, or ends the run.
    pub fn proceed(&mut self, lane: usize) -> Result<Option<Ending>> {
        self.check(lane)?;
        let scenario = self.scenario;
        if !scenario.reserves.is_empty() {
            self.ledger.count_summonses(self.arena.bout(lane));
        }
        let ending = match &scenario.plan {
            Plan::Duel { duels } => self.next_duel(lane, duels),
            Plan::Battle { encounters, .. } => self.next_encounter(lane, encounters),
            Plan::Survival { encounter_limit } => self.next_monster(lane, *encounter_limit),
            Plan::Brew { cauldron, recipe, .. } => {
                Some(self.brew(lane, cauldron, recipe.as_ref())?)
            }
        };
        let Some(mut ending) = ending else { return Ok(None) };
        if !scenario.metrics.formulas.is_empty() {
            self.measure(lane, &mut ending)?;
        }
        // A battle counts its own survivors, since all its characters are in its last fight.
        if scenario.mode() != Mode::Battle {
            for seat in 0..scenario.characters.min(self.ledger.appearances.len()) {
                self.ledger.appear(seat, !self.arena.bout(lane).members[seat].health.is_out());
            }
        }
        Ok(Some(ending))
    }

    #[inline]
    pub(super) fn check(&mut self, lane: usize) -> Result<()> {
        let bout = self.arena.bout(lane);
        if bout.has_fault() { bout.fault().map_or(Ok(()), Err) } else { Ok(()) }
    }

    /// Adds the value of each `[goal]` to the ending of a lane's run, after its metrics.
    pub fn add_goals(&mut self, lane: usize, ending: &mut Ending) -> Result<()> {
        let metrics = &self.scenario.metrics;
        if !metrics.goals.is_empty() {
            let given = ending.given(metrics);
            self.arena.with_fight(lane, |fight| {
                ending
                    .metrics
                    .extend(metrics.goals.iter().map(|goal| fight.eval_overall(goal.1, &given)))
            });
        }
        self.check(lane)
    }

    /// What a lane's run is worth to a team. One that has no `ending` yet counts as a stalemate.
    pub fn worth(&mut self, lane: usize, ending: Option<Ending>, team: u32) -> Result<f64> {
        let scenario = self.scenario;
        let mut ending = match ending {
            Some(ending) => ending,
            None => {
                let position = &self.arena.bout(lane).position;
                let stalemate = scenario
                    .outcomes
                    .iter()
                    .position(|outcome| *outcome == "stalemate")
                    .unwrap_or(0);
                let cleared = (scenario.metrics.builtin > 2)
                    .then(|| position.clock.encounter.saturating_sub(1));
                let mut ending = Ending::of(position, stalemate, cleared);
                self.measure(lane, &mut ending)?;
                ending
            }
        };
        self.add_goals(lane, &mut ending)?;
        Ok(scenario.worth(&ending, team))
    }

    /// Adds the file's own metrics to an ending.
    fn measure(&mut self, lane: usize, ending: &mut Ending) -> Result<()> {
        let metrics = &self.scenario.metrics;
        self.arena.with_fight(lane, |fight| {
            for &formula in &metrics.formulas {
                let value = fight.eval_overall(formula, &ending.given(metrics));
                ending.metrics.push(value);
            }
        });
        self.check(lane)
    }
}

/// Brings the characters together as a run begins.
#[inline]
fn assemble(scenario: &Scenario, starts: &Starts, lanes: &mut Lanes, lane: usize) {
    match &scenario.plan {
        Plan::Battle { .. } => {
            super::battle::open(scenario, starts, lanes, lane, scenario.character_seats())
        }
        _ => lanes.bouts[lane].gather(scenario.character_seats()),
    }
}
