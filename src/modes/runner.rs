//! Runs of one scenario, each in a lane of one engine.

use smallvec::SmallVec;

use super::ledger::Ledger;
use super::survival::RollCall;
use crate::amount::Amount;
use crate::dice::Dice;
use crate::engine::{Bout, Card, Driver, Engine, Fighter, Member, Reset, Seat, Tally, Verdict};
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
#[derive(Clone, Debug, Default)]
pub(crate) struct Ending {
    /// Its index among the scenario's outcomes.
    pub outcome: usize,
    /// In the order of the scenario's metrics.
    pub metrics: SmallVec<[f64; 6]>,
}

/// How the fighters of one template start a run.
struct Start {
    card: Card,
    /// The card already has the starting values, since they are the same every time.
    entered: bool,
}

pub(crate) struct Runner<'s> {
    pub scenario: &'s Scenario,
    pub engine: Engine,
    /// By lane, and then by seat.
    pub casts: Vec<Vec<Fighter>>,
    pub ledger: Ledger,
    pub(super) roll_call: RollCall,
    starts: Vec<Option<Start>>,
    /// By lane, what puts all the characters back as they start. And those who must then enter.
    resets: Vec<Reset>,
    newcomers: Vec<Seat>,
}

impl<'s> Runner<'s> {
    /// Up to `lanes` lanes: fewer if the cast is so large that more would not fit the cache.
    pub fn new(scenario: &'s Scenario, lanes: u64, audience: Audience) -> Result<Self> {
        const MOST_LANES: usize = 48;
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
            resets: Vec::new(),
            newcomers: Vec::new(),
            starts: scenario.templates.iter().map(|_| None).collect(),
        };
        (0..lanes).for_each(|_| runner.add_lane());
        for seat in 0..scenario.cast.len() as u32 {
            runner.rehearse(Seat(seat));
        }
        runner.plan_resets();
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

    /// Finds how a seat's template starts, by letting one of them enter.
    fn rehearse(&mut self, seat: Seat) {
        let template = self.scenario.cast[seat.index()].template;
        if self.starts[template].is_some() {
            return;
        }
        let fighter = &mut self.casts[0][seat.index()];
        let blank = self.engine.card(fighter);
        let bout = self.engine.bout(0);
        bout.restart(Dice::sampling(0));
        bout.gather([seat]);
        bout.enter([seat].into_iter());
        while !self.engine.bout(0).is_over() {
            self.engine.step(1);
        }
        let bout = self.engine.bout(0);
        let varies = bout.dice.take_drawn() || self.scenario.templates[template].reads.surroundings;
        let entered = !varies && bout.fault().is_none();
        let card = if entered { self.engine.card(fighter) } else { blank };
        self.starts[template] = Some(Start { card, entered });
    }

    fn plan_resets(&mut self) {
        let characters = &self.scenario.cast[..self.scenario.characters];
        let starts = || characters.iter().filter_map(|actor| self.starts[actor.template].as_ref());
        for cast in &mut self.casts {
            let cards = starts().map(|start| &start.card[..]);
            self.resets.push(self.engine.load_all(cast.iter_mut().zip(cards)));
        }
        let seats = self.scenario.character_seats().zip(starts());
        self.newcomers = seats.filter(|(_, start)| !start.entered).map(|(seat, _)| seat).collect();
    }

    pub fn lanes(&self) -> usize {
        self.casts.len()
    }

    /// Puts a fighter back as it is before a run.
    #[inline]
    pub(super) fn reset(&mut self, lane: usize, seat: Seat) {
        if let Some(start) = &self.starts[self.scenario.cast[seat.index()].template] {
            self.engine.load(&mut self.casts[lane][seat.index()], &start.card);
        }
    }

    /// Resets `seats`, and has those enter whose starting values vary. They go before any fighter
    /// that was introduced earlier.
    pub(super) fn introduce(
        &mut self,
        lane: usize,
        seats: impl DoubleEndedIterator<Item = Seat> + Clone,
    ) {
        seats.clone().for_each(|seat| self.reset(lane, seat));
        let start = |seat: &Seat| self.starts[self.scenario.cast[seat.index()].template].as_ref();
        self.engine
            .bout(lane)
            .enter(seats.filter(|seat| start(seat).is_some_and(|start| !start.entered)));
    }

    /// Begins a run, in a lane whose characters are never saved.
    pub fn start(&mut self, lane: usize, dice: Dice) {
        self.engine.bout(lane).restart(dice);
        self.assemble(lane);
        self.engine.reset(&self.resets[lane]);
        if !self.newcomers.is_empty() {
            self.engine.bout(lane).enter(self.newcomers.iter().copied());
        }
    }

    /// Begins a run in any lane, with the dice that it has.
    pub fn begin(&mut self, lane: usize) {
        self.assemble(lane);
        self.introduce(lane, self.scenario.character_seats());
    }

    #[inline]
    fn assemble(&mut self, lane: usize) {
        let characters = self.scenario.character_seats();
        match self.scenario.plan {
            Plan::Battle { .. } => self.open_battle(lane, characters),
            _ => self.engine.bout(lane).gather(characters),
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
        self.measure(lane, &mut ending);
        let bout = self.engine.bout(lane);
        if bout.has_fault() {
            self.check(lane)?;
        } else if scenario.mode() == Mode::Battle {
            // Every character of a battle is in its last fight, so the bout knows who stands.
            let seats = scenario.character_seats().take(self.ledger.appearances.len());
            seats
                .for_each(|seat| self.ledger.appear(seat.index(), bout.position.is_standing(seat)));
        } else {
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

    /// The ending of a run of fights, with `more` of the mode's metrics after rounds and turns.
    pub(super) fn ending(&mut self, lane: usize, outcome: usize, more: Option<u32>) -> Ending {
        let position = &self.engine.bout(lane).position;
        let metrics =
            [position.rounds as f64, position.turns as f64].into_iter().chain(more.map(f64::from));
        Ending { outcome, metrics: metrics.collect() }
    }

    /// The outcome of a duel or a battle, where `side` gives a winning seat's.
    pub(super) fn outcome(&mut self, lane: usize, side: impl FnOnce(Seat) -> usize) -> usize {
        match self.engine.bout(lane).position.verdict {
            Some(Verdict::Won(seat)) => side(seat),
            Some(Verdict::Nobody) | None => self.scenario.sides,
            Some(Verdict::Stalemate) => self.scenario.sides + 1,
        }
    }

    /// Adds the file's own metrics to an ending.
    fn measure(&mut self, lane: usize, ending: &mut Ending) {
        let (metrics, characters) = (&self.scenario.metrics, self.scenario.characters);
        if metrics.formulas.is_empty() {
            return;
        }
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
    }
}
