//! Runs of one scenario, one after another in one bout.

use smallvec::SmallVec;

use super::ledger::Ledger;
use super::start::Starts;
use super::survival::RollCall;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::dice::Dice;
use crate::engine::{Arena, Bout, Member, Position, Seat, Seats, Store, Tally, Verdict};
use crate::play::policy::{Hints, Planner};
use crate::scenario::{Actor, Given, Metrics, Mode, Plan, Scenario};

/// Who the runs are for, which decides what is kept of them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    /// Only endings.
    Nobody,
    /// Only endings, and its bout waits for it at the decisions of those who play their best.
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
    pub arena: Arena<'s>,
    pub ledger: Ledger,
    pub(super) roll_call: RollCall,
    pub(super) starts: Starts,
    /// Present if anyone's decisions come from outside the bout.
    planner: Option<Box<Planner<'s>>>,
}

impl<'s> Runner<'s> {
    pub fn new(scenario: &'s Scenario, audience: Audience) -> Result<Self> {
        Self::sharing(scenario, audience, Store::default())
    }

    /// A runner whose snapshots mean what those of some other arena do.
    pub fn sharing(scenario: &'s Scenario, audience: Audience, store: Store) -> Result<Self> {
        let member = |(seat, actor): (usize, &Actor)| Member {
            role: actor.role,
            twin: actor.twin,
            counters: actor.counters.as_slice().into(),
            policy: scenario.policy(seat),
            banned: actor.banned.clone(),
            ..Member::new(actor.template, actor.team)
        };
        let members = scenario.cast.iter().enumerate().map(member).collect();
        let mut bout = Bout::new(members, scenario.format, scenario.reserves.clone());
        bout.record.names = scenario.cast.iter().map(|actor| actor.name.clone()).collect();
        let mut arena = Arena::new(scenario.playbook()?, bout, audience == Audience::Reader);
        arena.adopt(store);
        let starts = Starts::rehearse(scenario, &mut arena);

        let (record, mut ledger) = (&mut arena.bout().record, Ledger::default());
        record.log = (audience == Audience::Reader).then(Vec::new);
        if matches!(audience, Audience::Counter | Audience::Reader) {
            record.tallies.resize(scenario.cast.len(), Tally::default());
        }
        if audience == Audience::Counter {
            ledger.appearances.resize(scenario.cast.len(), Default::default());
            ledger.rooms.resize(scenario.encounters().len(), Default::default());
        }
        let plans = (0..scenario.cast.len()).any(|seat| scenario.policy(seat).waits());
        let planner = plans.then(|| Box::new(Planner::new(scenario, audience == Audience::Solver)));
        Ok(Self { scenario, arena, ledger, roll_call: RollCall::default(), starts, planner })
    }

    /// Whether a run's draws decide all of it. One who plans has dice of its own.
    pub fn follows_from_its_dice(&self) -> bool {
        self.planner.is_none()
    }

    pub fn is_counting(&self) -> bool {
        !self.ledger.appearances.is_empty()
    }

    /// Counts the runs that `run` has it do so many `times` over.
    pub fn count_over(&mut self, times: u64, run: impl FnOnce(&mut Self)) {
        let (tallies, ledger) = (&mut self.arena.bout().record.tallies, self.ledger.blank());
        let mut tallies =
            std::mem::replace(tallies, vec![Tally::default(); self.scenario.cast.len()]);
        let mut ledger = std::mem::replace(&mut self.ledger, ledger);
        run(self);
        Tally::add_all(&mut tallies, &self.arena.bout().record.tallies, times);
        ledger.add(&self.ledger, times);
        (self.arena.bout().record.tallies, self.ledger) = (tallies, ledger);
    }

    /// Puts its run as that in another arena of the same scenario is.
    pub fn copy_from(&mut self, source: &Arena) {
        let present: Seats = self.scenario.present(&source.seen().position.lineup).collect();
        self.arena.copy(source, &present);
    }

    /// Resolves one step. If that comes to a decision of one who plans, it is answered.
    #[inline]
    pub fn step(&mut self) {
        self.arena.step();
        self.planner.iter_mut().for_each(|planner| planner.answer(&mut self.arena));
    }

    /// Steps until the fight is over, pauses, or waits for a player.
    #[inline]
    pub fn fight_on(&mut self) {
        while self.arena.bout().is_open() {
            self.arena.run();
            self.planner.iter_mut().for_each(|planner| planner.answer(&mut self.arena));
        }
    }

    /// Has its planning use the threads of a job, and stop with it.
    pub fn under(mut self, control: &Control) -> Self {
        self.planner.iter_mut().for_each(|planner| planner.control = control.clone());
        self
    }

    /// What each move is worth at the decision that it waits for. The scenario must have been
    /// [recast](Scenario::recast) with the players' policies.
    pub fn hints(&mut self) -> Result<Hints> {
        self.planner
            .get_or_insert_with(|| Box::new(Planner::new(self.scenario, false)))
            .hints(&self.arena)
    }

    #[inline]
    pub fn start(&mut self, dice: Dice) {
        self.arena.bout().restart(dice);
        let is_dealt = self.starts.deal(self.scenario, &mut self.arena);
        self.assemble();
        if !is_dealt {
            self.starts.introduce(
                self.scenario,
                &mut self.arena,
                self.scenario.character_seats(),
                true,
            );
        }
    }

    /// Brings the characters together as a run begins.
    #[inline]
    fn assemble(&mut self) {
        match &self.scenario.plan {
            Plan::Battle { .. } => self.open_battle(self.scenario.character_seats()),
            _ => self.arena.bout().gather(self.scenario.character_seats()),
        }
    }

    /// Resets `seats`, and has them enter before any fighter that was introduced earlier.
    pub(super) fn introduce(&mut self, seats: impl DoubleEndedIterator<Item = Seat> + Clone) {
        self.starts.introduce(self.scenario, &mut self.arena, seats, false);
    }

    /// Begins a run that is one fight among `seats`, in a scenario that has no characters.
    pub fn start_among(&mut self, dice: Dice, seats: &[Seat]) {
        let bout = self.arena.bout();
        bout.restart(dice);
        bout.open(seats.iter().copied());
        self.introduce(seats.iter().copied());
    }

    /// Begins a run with the dice that it has.
    pub fn begin(&mut self) {
        self.arena.bout().rewind();
        self.assemble();
        self.introduce(self.scenario.character_seats());
    }

    /// Goes on from a fight that is over: opens the next, or ends the run.
    pub fn proceed(&mut self) -> Result<Option<Ending>> {
        self.check()?;
        let scenario = self.scenario;
        if !scenario.reserves.is_empty() {
            self.ledger.count_summonses(self.arena.bout());
        }
        let ending = match &scenario.plan {
            Plan::Duel { duels } => self.next_duel(duels),
            Plan::Battle { encounters, .. } => self.next_encounter(encounters),
            Plan::Survival { encounter_limit } => self.next_monster(*encounter_limit),
            Plan::Brew { cauldron, recipe, .. } => Some(self.brew(cauldron, recipe.as_ref())?),
        };
        let Some(mut ending) = ending else { return Ok(None) };
        if !scenario.metrics.formulas.is_empty() {
            self.measure(&mut ending)?;
        }
        // A battle counts its own survivors, since all its characters are in its last fight.
        if scenario.mode() != Mode::Battle {
            for seat in 0..scenario.characters.min(self.ledger.appearances.len()) {
                self.ledger.appear(seat, !self.arena.bout().members[seat].health.is_out());
            }
        }
        Ok(Some(ending))
    }

    #[inline]
    pub(super) fn check(&mut self) -> Result<()> {
        let bout = self.arena.bout();
        if bout.has_fault() { bout.fault().map_or(Ok(()), Err) } else { Ok(()) }
    }

    /// Adds the value of each `[goal]` to the ending of its run, after its metrics.
    pub fn add_goals(&mut self, ending: &mut Ending) -> Result<()> {
        let metrics = &self.scenario.metrics;
        if !metrics.goals.is_empty() {
            let given = ending.given(metrics);
            let fight = self.arena.fight();
            ending
                .metrics
                .extend(metrics.goals.iter().map(|goal| fight.eval_overall(goal.1, &given)));
        }
        self.check()
    }

    /// What its run is worth to a team. One that has no `ending` yet counts as a stalemate.
    pub fn worth(&mut self, ending: Option<Ending>, team: u32) -> Result<f64> {
        let scenario = self.scenario;
        let mut ending = match ending {
            Some(ending) => ending,
            None => {
                let position = &self.arena.bout().position;
                let stalemate = scenario
                    .outcomes
                    .iter()
                    .position(|outcome| *outcome == "stalemate")
                    .unwrap_or(0);
                let cleared = (scenario.metrics.builtin > 2)
                    .then(|| position.clock.encounter.saturating_sub(1));
                let mut ending = Ending::of(position, stalemate, cleared);
                self.measure(&mut ending)?;
                ending
            }
        };
        self.add_goals(&mut ending)?;
        Ok(scenario.worth(&ending, team))
    }

    /// Adds the file's own metrics to an ending.
    fn measure(&mut self, ending: &mut Ending) -> Result<()> {
        let metrics = &self.scenario.metrics;
        for &formula in &metrics.formulas {
            let value = self.arena.fight().eval_overall(formula, &ending.given(metrics));
            ending.metrics.push(value);
        }
        self.check()
    }
}
