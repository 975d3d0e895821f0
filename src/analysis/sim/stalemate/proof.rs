//! Proves that a fight's dice can change nothing any more, by taking every branch of a few rounds.

use std::rc::Rc;

use foldhash::HashMap;

use crate::base::Result;
use crate::dice::Dice;
use crate::engine::{Limit, Position, Snapshot, Tally};
use crate::play::modes::{Audience, Runner};
use crate::scenario::Scenario;

/// The most rounds of a circle.
const MOST_ROUNDS: u32 = 64;

/// The most steps of one round, which is too few to reach any limit on a turn.
const LONGEST_ROUND: u32 = 5_000;

/// The most states that its branches may be in at once.
const MOST_STATES: usize = 256;

/// About the most bytes that proofs are kept in.
const ROOM: usize = 4 << 20;

/// Rounds that leave a fight as they found it, and count the same, however the dice fall. If time
/// runs out after any of them, the run ends without another draw.
pub(super) struct Circle {
    pub rounds: u32,
    pub turns: u64,
    pub tallies: Vec<Tally>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    position: Position,
    /// Of those who are [present](Scenario::present).
    fighters: Vec<Snapshot>,
    /// Since the proof began.
    tallies: Vec<Tally>,
}

impl State {
    /// The same, as if nothing had been counted yet and time never ran out.
    fn afresh(mut self) -> Self {
        let clock = &mut self.position.clock;
        (clock.round, clock.rounds, clock.turns, clock.limit) = (0, 0, 0, clock.limit.lifted());
        self.tallies.fill(Tally::default());
        self
    }
}

pub(super) struct Prover<'s> {
    runner: Runner<'s>,
    known: HashMap<State, Option<Rc<Circle>>>,
}

impl<'s> Prover<'s> {
    /// One that keeps so many `tallies`.
    pub fn new(scenario: &'s Scenario, tallies: usize) -> Result<Self> {
        let mut runner = Runner::new(scenario, Audience::Nobody)?;
        runner.arena.bout().record.tallies.resize(tallies, Tally::default());
        Ok(Self { runner, known: HashMap::default() })
    }

    pub fn is_full(&mut self) -> bool {
        let each = 1_000 + 500 * self.runner.scenario.cast.len();
        self.known.len() * each + self.runner.arena.store.bytes() > ROOM
    }

    /// What came of an earlier proof for a bout in this state, if there was one.
    pub fn recall(&mut self, source: &mut Runner) -> Option<Option<Rc<Circle>>> {
        let state = self.observe(source);
        self.known.get(&state).cloned()
    }

    /// The circle that a paused bout is in, if one can be found within the `steps` that are left.
    pub fn prove(&mut self, source: &mut Runner, steps: &mut u64) -> Option<Rc<Circle>> {
        let start = self.observe(source);
        self.runner.arena.bout().restart(Dice::steered());
        let circle = self.circle_from(&start, steps).map(Rc::new);
        if *steps > 0 {
            self.known.insert(start, circle.clone());
        }
        circle
    }

    fn circle_from(&mut self, start: &State, steps: &mut u64) -> Option<Circle> {
        let mut state = start.clone();
        for rounds in 1..=MOST_ROUNDS {
            state = self.round_after(state, steps)?;
            self.ends_for_certain(&state)?;
            if state.clone().afresh() == *start {
                let turns = state.position.clock.turns;
                return Some(Circle { rounds, turns, tallies: state.tallies });
            }
        }
        None
    }

    /// The state a round later, if all branches come to the same. They may part on the way.
    fn round_after(&mut self, state: State, steps: &mut u64) -> Option<State> {
        let round = state.position.clock.round + 1;
        let (mut states, mut end) = (indexmap::indexset![state], None);
        for _ in 0..LONGEST_ROUND {
            for state in std::mem::take(&mut states) {
                self.each_branch(&state, round, steps, |next, is_paused| {
                    if states.len() > MOST_STATES {
                        false
                    } else if is_paused {
                        *end.get_or_insert_with(|| next.clone()) == next
                    } else {
                        states.insert(next);
                        true
                    }
                })?;
            }
            if states.is_empty() {
                return end;
            }
        }
        None
    }

    /// Takes one step from a state with every sequence of draws. `accept` gets where each leads, and
    /// whether that is the pause after `round`. `None` once it refuses one, or one ends the fight.
    fn each_branch(
        &mut self,
        state: &State,
        round: u32,
        steps: &mut u64,
        mut accept: impl FnMut(State, bool) -> bool,
    ) -> Option<()> {
        loop {
            *steps = steps.checked_sub(1)?;
            self.load(state);
            self.runner.arena.bout().pause_after(round);
            self.runner.step();
            let (next, bout) = (self.save(), self.runner.arena.bout());
            if bout.has_fault()
                || next.position.verdict.is_some()
                || !accept(next, bout.is_paused())
            {
                return None;
            }
            let steer = bout.dice.steer()?;
            // Counting up a pool of dice takes as long as a step for every few thousand sums.
            *steps = steps.saturating_sub(steer.take_effort() as u64 / 4_000);
            if !steer.advance() {
                return Some(());
            }
        }
    }

    /// `None` if, with time up, the run would go on or draw. It would then miss the skipped draws.
    fn ends_for_certain(&mut self, state: &State) -> Option<()> {
        self.load(state);
        let bout = self.runner.arena.bout();
        bout.position.clock.limit = Limit::written(0);
        bout.pause_after(u32::MAX);
        bout.dice.take_drawn();
        (0..LONGEST_ROUND).find(|_| {
            self.runner.step();
            self.runner.arena.bout().is_over()
        })?;
        self.runner.proceed().ok()??;
        (!self.runner.arena.bout().dice.take_drawn()).then_some(())
    }

    fn observe(&mut self, source: &mut Runner) -> State {
        self.runner.copy_from(&source.arena);
        self.save().afresh()
    }

    fn save(&mut self) -> State {
        let Runner { scenario, arena, .. } = &mut self.runner;
        let position = arena.bout().position.clone();
        let fighters =
            scenario.present(&position.lineup).map(|seat| arena.snapshot(seat)).collect();
        State { position, fighters, tallies: arena.bout().record.tallies.clone() }
    }

    fn load(&mut self, state: &State) {
        let Runner { scenario, arena, .. } = &mut self.runner;
        for (seat, fighter) in scenario.present(&state.position.lineup).zip(&state.fighters) {
            arena.load(seat, fighter);
        }
        arena.bout().record.tallies.clone_from(&state.tallies);
        let bout = arena.bout();
        bout.position.clone_from(&state.position);
        bout.resume();
    }
}
