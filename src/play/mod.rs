//! Carrying a scenario out: its modes, the solver, and the policies that think ahead.
//!
//! All three drive a [`Runner`]. Where a policy thinks ahead the runner has a [`Planner`], which tries
//! its moves out in runners of its own.

pub(crate) mod modes;
pub(crate) mod policy;
pub(crate) mod solver;
pub(crate) mod yard;

use self::modes::{Ledger, RollCall, Starts};
use self::policy::Planner;
use crate::base::{Control, Result};
use crate::engine::{Arena, Bout, Format, Member, Seats, Store, Tally};
use crate::scenario::{Actor, Scenario};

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

/// Runs of one scenario, one after another in one bout.
pub(crate) struct Runner<'s> {
    pub scenario: &'s Scenario,
    pub arena: Arena<'s>,
    pub ledger: Ledger,
    roll_call: RollCall,
    starts: Starts,
    /// Present if anyone's decisions come from outside the bout.
    planner: Option<Box<Planner<'s>>>,
}

impl<'s> Runner<'s> {
    pub fn new(scenario: &'s Scenario, audience: Audience) -> Result<Self> {
        Self::sharing(scenario, audience, Store::default())
    }

    /// One that rehearses nothing and has no planner, for a caller who seats its fighters and answers for them.
    pub fn bare(scenario: &'s Scenario, is_watched: bool) -> Result<Self> {
        let member = |(seat, actor): (usize, &Actor)| Member {
            role: actor.role,
            twin: actor.twin,
            counters: actor.counters.as_slice().into(),
            policy: scenario.policy(seat),
            banned: actor.banned.clone(),
            ..Member::new(actor.template, actor.team)
        };
        let members = scenario.cast.iter().enumerate().map(member).collect();
        let format = Format { longest_lull: policy::patience(scenario), ..scenario.format };
        let mut bout = Bout::new(members, format, scenario.reserves.clone());
        bout.record.names = scenario.cast.iter().map(|actor| actor.name.clone()).collect();
        let arena = Arena::new(scenario.playbook()?, bout, is_watched);
        let (ledger, roll_call, starts) = Default::default();
        Ok(Self { scenario, arena, ledger, roll_call, starts, planner: None })
    }

    /// A runner whose snapshots mean what those of some other arena do.
    pub fn sharing(scenario: &'s Scenario, audience: Audience, store: Store) -> Result<Self> {
        let mut runner = Self::bare(scenario, audience == Audience::Reader)?;
        runner.arena.adopt(store);
        runner.starts = Starts::rehearse(scenario, &mut runner.arena);

        let (record, ledger) = (&mut runner.arena.bout().record, &mut runner.ledger);
        record.log = (audience == Audience::Reader).then(Vec::new);
        if matches!(audience, Audience::Counter | Audience::Reader) {
            record.tallies.resize(scenario.cast.len(), Tally::default());
        }
        if audience == Audience::Counter {
            ledger.appearances.resize(scenario.cast.len(), Default::default());
            ledger.rooms.resize(scenario.encounters().len(), Default::default());
        }
        let plans = (0..scenario.cast.len()).any(|seat| scenario.policy(seat).waits());
        runner.planner =
            plans.then(|| Box::new(Planner::new(scenario, audience == Audience::Solver)));
        Ok(runner)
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

    /// How many futures its planning has been asked for since this was last called.
    #[inline]
    pub fn take_futures(&mut self) -> u64 {
        self.planner.as_mut().map_or(0, |planner| std::mem::take(&mut planner.futures))
    }

    /// The [hints](Planner::hints) for the decision that it waits for. The scenario must have been
    /// [recast](Scenario::recast) with the players' policies.
    pub fn hints(&mut self) -> Result<(Vec<f64>, bool)> {
        self.planner
            .get_or_insert_with(|| Box::new(Planner::new(self.scenario, false)))
            .hints(&self.arena)
    }
}
