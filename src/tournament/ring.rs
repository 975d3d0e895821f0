//! Where one thread's duels are fought: a runner, with entrants loaded into its two corners as snapshots.

use foldhash::HashMap;

use crate::base::{Amount, Result};

use crate::dice::Dice;
use crate::engine::{Capability, Seat, Snapshot};
use crate::play::Runner;
use crate::play::modes::outcome;
use crate::play::policy::Planner;
use crate::scenario::Roster;

pub(super) const CORNERS: [Seat; 2] = [Seat(0), Seat(1)];

/// An entrant as it stands: its mould, and a snapshot of a fighter of that mould.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Entrant {
    pub mould: u32,
    pub state: Snapshot,
}

/// How a duel ended.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Decision {
    /// Of the first striker, and of the second. A loser's counts as 0.
    pub health: [Amount; 2],
    /// The corner that won.
    pub winner: Option<usize>,
    /// Whether anything in it was left to chance.
    pub drawn: bool,
}

impl Decision {
    /// The corner that goes on where a duel must be settled: after a stalemate, the one with more
    /// health, and the second striker if they are equal or both out.
    pub fn survivor(&self) -> usize {
        let [first, second] = self.health;
        self.winner.unwrap_or(usize::from(first <= second || first <= Amount::ZERO))
    }
}

pub(super) struct Ring<'r> {
    pub roster: &'r Roster,
    pub runner: Runner<'r>,
    /// Whether a rule may read an entrant's name.
    needs_names: bool,
    /// By the moulds in the corners, for entrants who plan.
    planners: HashMap<[u32; 2], Planner<'r>>,
}

impl<'r> Ring<'r> {
    pub fn new(roster: &'r Roster, narrates: bool) -> Result<Self> {
        let (mut runner, ruleset) = (Runner::bare(roster.ring(), narrates)?, &roster.ruleset);
        runner.arena.bout().record.log = narrates.then(Vec::new);
        let reads_names = ruleset.is_reference || ruleset.capabilities.has(Capability::READ_NAMES);
        Ok(Self {
            roster,
            runner,
            needs_names: narrates || reads_names,
            planners: HashMap::default(),
        })
    }

    /// Whether a fighter can remember the seat of another from one duel to the next.
    pub fn tells_seats_apart(&self) -> bool {
        let ruleset = &self.roster.ruleset;
        ruleset.is_reference || ruleset.capabilities.has(Capability::TELL_APART)
    }

    #[inline]
    pub fn load(&mut self, corner: usize, entrant: &Entrant) {
        self.runner.arena.set_kind(CORNERS[corner], entrant.mould);
        self.runner.arena.load(CORNERS[corner], &entrant.state);
    }

    /// The one in a corner, as it now stands.
    #[inline]
    pub fn entrant(&mut self, corner: usize) -> Entrant {
        let mould = self.runner.arena.bout().members[corner].kind;
        Entrant { mould, state: self.runner.arena.snapshot(CORNERS[corner]) }
    }

    /// Opens a duel. Any seat that a fighter remembers from a lower `generation` names nobody in it.
    #[inline]
    pub fn open(&mut self, entrants: [&Entrant; 2], generation: u32, dice: Dice) {
        self.load(0, entrants[0]);
        self.load(1, entrants[1]);
        let (bout, seats) =
            (self.runner.arena.bout(), CORNERS.map(|it| it.in_generation(generation)));
        bout.renumber(generation);
        bout.restart(dice);
        bout.open(seats);
        // An ending counts what is done in this duel, and not what a ladder's winner did before.
        for &(_, stat) in &self.runner.scenario.cast[0].counters {
            seats.into_iter().for_each(|seat| self.runner.arena.fight().set_stat(seat, stat, 0.0));
        }
    }

    /// Fights what has been opened to its end. `entrants` gives the roster's number for each corner.
    #[inline]
    pub fn fight(&mut self, entrants: impl Fn(usize) -> usize) -> Result<Decision> {
        self.fight_on(&entrants, usize::MAX);
        self.decision(entrants)
    }

    /// Fights on until its log has a `page` of events, and says whether the duel is over by then.
    #[inline]
    pub fn fight_on(&mut self, entrants: &dyn Fn(usize) -> usize, page: usize) -> bool {
        if self.needs_names {
            self.name(entrants);
        }
        while !self.runner.arena.bout().is_over() {
            match &self.runner.arena.bout().record.log {
                None => self.runner.fight_on(),
                Some(log) if log.len() < page => self.runner.step(),
                Some(_) => return false,
            }
            if self.runner.arena.bout().is_waiting() {
                self.plan();
            }
        }
        true
    }

    #[cold]
    fn name(&mut self, entrants: &dyn Fn(usize) -> usize) {
        let record = &mut self.runner.arena.bout().record;
        (0..2).for_each(|corner| record.names[corner] = self.roster.name(entrants(corner)));
    }

    #[cold]
    fn plan(&mut self) {
        const MOST_PLANNERS: usize = 100;
        if self.planners.len() > MOST_PLANNERS {
            self.planners.clear();
        }
        let moulds = [0, 1].map(|corner| self.runner.arena.bout().members[corner].kind);
        let planner = self.planners.entry(moulds);
        planner
            .or_insert_with(|| Planner::new(self.roster.duel(moulds), false))
            .answer(&mut self.runner.arena);
    }

    /// How the duel ended. `entrants` are named if it had a fault.
    #[inline]
    pub fn decision(&mut self, entrants: impl Fn(usize) -> usize) -> Result<Decision> {
        let (scenario, bout) = (self.runner.scenario, self.runner.arena.bout());
        if bout.has_fault()
            && let Some(fault) =
                bout.fault_naming(|corner| (corner < 2).then(|| self.roster.name(entrants(corner))))
        {
            return Err(fault);
        }
        let winner =
            Some(outcome(scenario, &bout.position, |team| team as usize)).filter(|&it| it < 2);
        let health = [0, 1].map(|corner| match winner {
            Some(winner) if winner != corner => Amount::ZERO,
            _ => bout.members[corner].health.current(),
        });
        // What a name decided is no more alike for two entrants than what the dice did.
        let is_named = std::mem::take(bout.record.has_read_name.get_mut()) && self.needs_names;
        let drawn = bout.dice.take_drawn() || is_named && bout.record.log.is_none();
        Ok(Decision { health, winner, drawn })
    }
}
