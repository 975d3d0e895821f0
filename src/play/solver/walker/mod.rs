//! A bout as the solver and the policies see it. Only this module knows the clock and the modes.
//!
//! | to | call |
//! |---|---|
//! | see whose decision a bout waits for, and answer it | [`Question`] |
//! | turn a bout into a [`State`], and learn what that [waits](Wait) for | [`Walker::observe`] |
//! | take the next branch from a state | [`Walker::take_path`] |
//! | sample a future of a move, or a run from the start | [`Walker::imagine`], [`Walker::wander`] |
//! | keep the time for states that do not know it | [`Time`], [`Term`] |
//! | treat what two teams declare at once as one decision | [`Guess`] |

mod guess;
mod merging;
mod paths;
mod question;
mod samples;
mod share;
mod states;
mod time;

pub(crate) use self::guess::Guess;
use self::merging::Merging;
pub(super) use self::paths::{Departure, End, Way};
pub(crate) use self::question::Question;
pub(crate) use self::samples::Future;
pub(super) use self::samples::Sighting;
pub(crate) use self::share::Share;
use self::states::Codec;
pub(crate) use self::states::{Numberings, State};
pub(super) use self::time::Counts;
pub(crate) use self::time::{Time, Wait};
use crate::base::{Control, Result};
use crate::dice::Dice;
pub(super) use crate::engine::Term;
use crate::engine::{Arena, Policy};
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

    /// Has those in it who look ahead stop with a job.
    pub(super) fn under(self, control: &Control) -> Self {
        Self { runner: self.runner.under(control), ..self }
    }

    /// The state of the run in another arena of the same scenario, but for what the enemies of a
    /// team are declaring.
    pub fn observe(&mut self, source: &Arena, team: u32) -> State {
        self.runner.copy_from(source);
        let bout = self.runner.arena.bout();
        if bout.position.next_to_declare().is_some() {
            for one in &mut bout.position.declared {
                let is_unseen =
                    bout.members[one.seat.index()].team != team && one.decision.moves.len() > 1;
                one.decision.answer = one.decision.answer.filter(|_| !is_unseen);
                one.is_asked_late = false;
            }
        }
        self.save().0
    }

    /// The state of a run that waits for a decision, as the graph has it, and the time there.
    pub fn observe_in_time(&mut self, source: &Arena) -> (State, Wait, Time) {
        self.runner.copy_from(source);
        let term = self.runner.arena.fight().term(self.codec.merging.kept);
        let bout = self.runner.arena.bout();
        let time = Time::of(&bout.position);
        bout.position.clock.forget_turn(term);
        // Here, others may play their best than there.
        for one in &mut bout.position.declared {
            one.is_asked_late &= bout.members[one.seat.index()].policy != Policy::Best;
        }
        Guess::as_solved(bout).into_iter().for_each(|(_, guess)| guess.reopen(bout));
        let (state, wait) = self.save();
        (state, wait, time)
    }

    /// Having observed another arena in time: the part that whoever is asked there has in a guess.
    pub fn share(&self, source: &Arena) -> Option<Share> {
        Share::of(self.arena().seen(), source.seen())
    }

    /// Having observed another arena: what a team's enemies choose at the same time.
    pub fn guess(&self, team: u32) -> Option<Guess> {
        Guess::of(self.arena().seen(), team)
    }

    pub fn arena(&self) -> &Arena<'s> {
        &self.runner.arena
    }

    /// The term that a state is in.
    pub(super) fn term(&mut self, state: &[u32]) -> Term {
        self.load(state);
        let term = self.runner.arena.fight().term(self.codec.merging.kept);
        self.forget_paths();
        term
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
