//! Runs of one scenario, each in a lane of one engine.

use smallvec::SmallVec;

use super::ledger::Ledger;
use super::start::Starts;
use super::survival::RollCall;
use crate::amount::Amount;
use crate::dice::Dice;
use crate::engine::{Bout, Driver, Engine, Fighter, Member, Position, Seat, Tally, Verdict};
use crate::error::Result;
use crate::scenario::{Given, Mode, Plan, Scenario};

/// Who the runs are for, which decides what is kept of them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    /// Only endings.
    Nobody,
    /// Tallies and the ledger.
    Counter,
    /// Events.
    Reader,
    /// Events, and the player gives orders.
    Player,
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
        let mut metrics = SmallVec::from_slice(&[position.rounds as f64, position.turns as f64]);
        if let Some(more) = more {
            metrics.push(more.into());
        }
        Self { outcome, metrics }
    }
}

/// The outcome of a duel or a battle, where `side` gives a winning seat's.
pub(super) fn outcome(
    scenario: &Scenario,
    position: &Position,
    side: impl FnOnce(Seat) -> usize,
) -> usize {
    match position.verdict {
        Some(Verdict::Won(seat)) => side(seat),
        Some(Verdict::Nobody) | None => scenario.sides,
        Some(Verdict::Stalemate) => scenario.sides + 1,
    }
}

pub(crate) struct Runner<'s> {
    pub scenario: &'s Scenario,
    pub engine: Engine,
    /// By lane, and then by seat.
    pub casts: Vec<Vec<Fighter>>,
    pub ledger: Ledger,
    pub(super) roll_call: RollCall,
    pub(super) starts: Starts,
}

impl<'s> Runner<'s> {
    /// Up to `lanes` lanes: fewer if the cast is so large that more would not fit the cache.
    pub fn new(scenario: &'s Scenario, lanes: u64, audience: Audience) -> Result<Self> {
        const MOST_LANES: usize = 128;
        const ROOM: usize = 8_192;
        let entities: usize = scenario
            .cast
            .iter()
            .map(|actor| 1 + scenario.templates[actor.template].items.len())
            .sum();
        let lanes = (ROOM / entities.max(1))
            .min(MOST_LANES)
            .min(lanes.try_into().unwrap_or(MOST_LANES))
            .max(1);
        let driver = if audience == Audience::Player { Driver::Host } else { Driver::Headless };
        let mut runner = Self {
            scenario,
            engine: Engine::new(&scenario.kit, driver)?,
            casts: Vec::new(),
            ledger: Ledger::default(),
            roll_call: RollCall::default(),
            starts: Starts::default(),
        };
        (0..lanes).for_each(|_| runner.add_lane());
        runner.rehearse();
        for bout in runner.engine.bouts() {
            bout.log = matches!(audience, Audience::Reader | Audience::Player).then(Vec::new);
        }
        if audience != Audience::Nobody {
            runner.engine.tallies().resize(scenario.cast.len(), Tally::default());
        }
        if audience == Audience::Counter {
            runner.ledger.appearances.resize(scenario.cast.len(), Default::default());
            runner.ledger.rooms.resize(scenario.encounters().len(), Default::default());
        }
        Ok(runner)
    }

    fn add_lane(&mut self) {
        let scenario = self.scenario;
        let (mut members, mut cast): (Vec<Member>, Vec<Fighter>) = (Vec::new(), Vec::new());
        for actor in &scenario.cast {
            let (mut member, fighter) = match actor.twin.filter(|twin| twin.index() < cast.len()) {
                Some(twin) => (members[twin.index()].clone(), cast[twin.index()].clone()),
                None => self.engine.spawn(&scenario.templates[actor.template], &scenario.kit),
            };
            (member.team, member.role, member.twin) = (actor.team, actor.role, actor.twin);
            members.push(member);
            cast.push(fighter);
        }
        let mut bout = Bout::new(members, scenario.format);
        bout.names = scenario.cast.iter().map(|actor| actor.name.clone()).collect();
        self.engine.add_lane(bout);
        self.casts.push(cast);
    }

    pub fn lanes(&self) -> usize {
        self.casts.len()
    }

    /// Begins a run, in a lane whose characters are never saved.
    pub fn start(&mut self, lane: usize, mut dice: Dice) {
        let dealt = self.deal(lane, &mut dice);
        self.assemble(lane, |bout| bout.restart(dice));
        if !dealt {
            self.introduce_varied(lane);
        }
    }

    /// Begins a run that is one fight among `seats`, in a scenario that has no characters.
    pub fn start_among(&mut self, lane: usize, dice: Dice, seats: &[Seat]) {
        let bout = self.engine.bout(lane);
        bout.restart(dice);
        bout.open(seats.iter().copied());
        self.introduce(lane, seats.iter().copied());
    }

    /// Begins a run in any lane, with the dice that it has.
    pub fn begin(&mut self, lane: usize) {
        self.assemble(lane, Bout::rewind);
        self.introduce(lane, self.scenario.character_seats());
    }

    #[inline]
    fn assemble(&mut self, lane: usize, restart: impl FnOnce(&mut Bout)) {
        let (bout, characters) = (self.engine.bout(lane), self.scenario.character_seats());
        restart(bout);
        match &self.scenario.plan {
            Plan::Battle { encounters, .. } if encounters.is_empty() => bout.open(characters),
            Plan::Battle { .. } => self.open_battle(lane, characters),
            _ => bout.gather(characters),
        }
    }

    /// Goes on from a fight that is over: opens the next, or ends the run.
    pub fn proceed(&mut self, lane: usize) -> Result<Option<Ending>> {
        self.check(lane)?;
        let scenario = self.scenario;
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
                self.ledger.appear(seat, !self.engine.health(&self.casts[lane][seat]).is_out());
            }
        }
        Ok(Some(ending))
    }

    #[inline]
    pub(super) fn check(&mut self, lane: usize) -> Result<()> {
        let bout = self.engine.bout(lane);
        if bout.has_fault() { bout.fault().map_or(Ok(()), Err) } else { Ok(()) }
    }

    /// Adds the file's own metrics to an ending.
    fn measure(&mut self, lane: usize, ending: &mut Ending) -> Result<()> {
        let (metrics, characters) = (&self.scenario.metrics, self.scenario.characters);
        self.engine.with_fight(lane, |fight| {
            let mut given = ending.metrics.clone();
            for Given { seats, health } in &metrics.given {
                let present = seats
                    .iter()
                    .filter(|seat| seat.index() < characters || fight.is_standing(**seat));
                let standing =
                    present.map(|&seat| fight.health(seat)).filter(|health| *health > Amount::ZERO);
                given.push(if *health {
                    standing.fold(Amount::ZERO, |sum, one| sum + one).get()
                } else {
                    standing.count() as f64
                });
            }
            ending
                .metrics
                .extend(metrics.formulas.iter().map(|&formula| fight.eval_metric(formula, &given)));
        });
        self.check(lane)
    }
}
