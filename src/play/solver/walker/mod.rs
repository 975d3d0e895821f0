//! A bout as the solver and the policies see it. Only this module knows the clock and the modes.
//!
//! | to | call |
//! |---|---|
//! | see whose decision a bout waits for, and answer it | [`Question`] |
//! | turn a bout into a [`State`], and learn what that [waits](Wait) for | [`Walker::observe`] |
//! | take the next branch from a state | [`Walker::take_path`] |
//! | sample a future of a move, or a run from the start | [`Walker::play_out`], [`Walker::wander`] |
//! | keep the time for states that do not know it | [`Time`], [`Term`] |
//!
//! A decision is one fighter's. One that several make at once would be another kind of [`Wait`],
//! and another [`Way`] to leave a state.

mod merging;
mod paths;
mod question;
mod samples;
mod states;
mod time;

use self::merging::Merging;
pub(super) use self::paths::{Departure, End, Way};
pub(crate) use self::question::Question;
pub(super) use self::samples::Sighting;
use self::states::Codec;
pub(crate) use self::states::{Numberings, State};
pub(super) use self::time::{Counts, Term};
pub(crate) use self::time::{Time, Wait};
use crate::base::error::Result;
use crate::dice::Dice;
use crate::engine::{Arena, Position};
pub(super) use crate::play::modes::Ending;
use crate::play::modes::{Audience, Runner};
use crate::scenario::{Plan, Scenario};

/// A run of its own, which can be put in any state.
pub(crate) struct Walker<'s> {
    /// For those who put a state that is [loaded](Self::load) into words.
    pub runner: Runner<'s>,
    codec: Codec,
}

impl<'s> Walker<'s> {
    /// Its bouts wait at the decisions of those who play their best.
    pub fn new(scenario: &'s Scenario, numberings: &mut Numberings) -> Result<Self> {
        let mut runner = Runner::sharing(scenario, Audience::Solver, numberings.store.share())?;
        // So that no step is two beats.
        runner.arena.bout().format.opens_apart = true;
        let mut walker = Self { codec: Codec::new(&mut runner, numberings), runner };
        walker.forget_paths();
        Ok(walker)
    }

    /// The state of the run in another arena of the same scenario.
    pub fn observe(&mut self, source: &Arena) -> (State, Wait) {
        self.runner.copy_from(source);
        self.save()
    }

    /// The state of a run that waits for a decision, as the graph has it, and the time there.
    pub fn observe_in_time(&mut self, source: &Arena) -> (State, Wait, Time) {
        self.runner.copy_from(source);
        let term = self.runner.arena.fight().term(self.codec.merging.kept);
        let position = &mut self.runner.arena.bout().position;
        let time = Time::of(position);
        position.clock.forget_turn(term);
        let (state, wait) = self.save();
        (state, wait, time)
    }

    /// The term that a state is in.
    pub(super) fn term(&mut self, state: &[u32]) -> Term {
        self.load(state);
        let term = self.runner.arena.fight().term(self.codec.merging.kept);
        self.forget_paths();
        Term::of(term)
    }

    pub fn position(&mut self, state: &[u32]) -> &Position {
        self.codec.position(state)
    }

    /// Puts its run in a state. The dice stay as they are.
    pub fn load(&mut self, state: &[u32]) {
        self.codec.load(state, &mut self.runner);
    }

    fn save(&mut self) -> (State, Wait) {
        let wait = self.codec.save(&mut self.runner);
        (State::from_slice(self.codec.saved()), wait)
    }

    /// Has the next path be the first from its state.
    pub(super) fn forget_paths(&mut self) {
        self.runner.arena.bout().restart(Dice::steered());
    }
}

/// Whether states know the round, so that their own branches lead to the limit.
pub(super) fn states_keep_time(scenario: &Scenario) -> bool {
    let reads = scenario.ruleset.reads.or(Merging::of(scenario).kept);
    reads.round || reads.totals
}

/// Whether a win is all that any team plays for.
pub(super) fn only_wins_count(scenario: &Scenario) -> bool {
    scenario.metrics.goals.is_empty() && !matches!(scenario.plan, Plan::Survival { .. })
}
