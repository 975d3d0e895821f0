//! The policies that think ahead. The engine itself has `list` and `random`, which need only the
//! decision at hand.
//!
//! A bout waits at such a decision. A [`Planner`] copies the run into an arena of its own, tries
//! things out there, and answers.

mod almanac;
mod audition;
mod best;
mod judge;
mod lookahead;

mod tree;

use std::sync::{Mutex, OnceLock, PoisonError};

use self::almanac::Almanac;
use self::best::{Best, Solved};
use self::judge::{Judge, NOVICE};
use self::lookahead::Lookahead;
pub(super) use self::lookahead::patience;
use crate::base::{Control, Error, Result};
use crate::engine::{Arena, Policy};
use crate::play::solver::{Mix, Question, Stop, Strategy, Walker};
use crate::scenario::Scenario;

/// What has been worked out about a scenario, for all its runs on all threads.
#[derive(Default)]
struct Lore {
    solved: Mutex<Solved>,
    almanac: OnceLock<Option<Almanac>>,
    /// A judge that knows the teams' styles, which is all that hints need, and one that has fits too.
    styles: OnceLock<Option<Judge>>,
    judge: OnceLock<Option<Judge>>,
    /// Held while any of those three is being learnt, so that only one thread does the work.
    learning: Mutex<()>,
}

/// Answers the decisions of one scenario's bouts. What it needs for that is made when first needed.
pub(crate) struct Planner<'s> {
    scenario: &'s Scenario,
    lore: &'s Lore,
    /// Whether the decisions of those who play their best are left for a solver.
    leaves_best: bool,
    pub control: Control,
    best: Option<Best<'s>>,
    /// For the almanac.
    reader: Option<Walker<'s>>,
    lookahead: Option<Lookahead<'s>>,
    /// Whether best play has been found to be out of reach, for hints.
    is_too_large: bool,
    /// How many futures its searches have been asked for.
    pub futures: u64,
}

impl<'s> Planner<'s> {
    pub fn new(scenario: &'s Scenario, leaves_best: bool) -> Self {
        Self {
            scenario,
            lore: scenario.strategy.get(),
            leaves_best,
            control: Control::new().threads(1),
            best: None,
            reader: None,
            lookahead: None,
            is_too_large: false,
            futures: 0,
        }
    }

    /// Answers a bout for as long as it waits for a planner. If no answer can be found, that is its fault.
    pub fn answer(&mut self, arena: &mut Arena) {
        while let Some(question) = Question::of(arena) {
            let mix = match question.policy {
                Policy::Best if !self.leaves_best => {
                    self.best().choose(arena).map_err(Stop::for_best_play)
                }
                Policy::Lookahead(futures) => self.look_ahead(arena, question, futures),
                _ => return,
            };
            question.answer(arena, mix);
        }
    }

    /// What each move is worth at the decision that a bout waits for, and whether that is exact. It is
    /// if best play is in reach.
    pub fn hints(&mut self, arena: &Arena) -> Result<(Vec<f64>, bool)> {
        if !self.is_too_large
            && Strategy::unseen(self.scenario).is_none()
            && let Some(chances) = Stop::unless_too_large(self.best().chances(arena))?
        {
            return Ok((chances, true));
        }
        self.is_too_large = true;
        let question = Question::of(arena).ok_or_else(|| Error::new("nobody is choosing"))?;
        let judge = self.styles()?.unwrap_or(&NOVICE);
        Ok((Lookahead::new(self.scenario, judge)?.worths(arena, question)?, false))
    }

    fn best(&mut self) -> &mut Best<'s> {
        self.best.get_or_insert_with(|| Best::new(self.scenario, &self.lore.solved, &self.control))
    }

    fn look_ahead(&mut self, arena: &Arena, question: Question, futures: u32) -> Result<Mix> {
        if let Some(almanac) = self.almanac()? {
            let reader = self.reader.take().map_or_else(|| almanac.reader(), Ok)?;
            if let Some(mix) = almanac.mix(self.reader.insert(reader), arena) {
                return Ok(mix);
            }
        }
        self.futures += u64::from(futures);
        self.lookahead()?.choose(arena, question, futures)
    }

    /// What `work` finds, unless that is known. It is not kept if the job was stopped meanwhile.
    fn learn<T>(
        &self,
        known: &'s OnceLock<Option<T>>,
        work: impl FnOnce(&Control) -> Option<T>,
    ) -> Result<Option<&'s T>> {
        if known.get().is_none() {
            let _learning = self.lore.learning.lock().unwrap_or_else(PoisonError::into_inner);
            // A tournament's duels have no start of their own, to search or to practise from.
            let is_due = known.get().is_none() && self.scenario.characters > 0;
            let found = is_due.then(|| work(&self.control.quiet())).flatten();
            self.control.check()?;
            known.get_or_init(|| found);
        }
        Ok(known.get().and_then(Option::as_ref))
    }

    /// The one who looks ahead least decides whether there is one.
    fn almanac(&self) -> Result<Option<&'s Almanac>> {
        let futures = |seat| match self.scenario.policy(seat) {
            Policy::Lookahead(futures) => Some(futures),
            _ => None,
        };
        self.learn(&self.lore.almanac, |control| {
            let least = (0..self.scenario.cast.len()).filter_map(futures).min()?;
            Almanac::of(self.scenario, least, control)
        })
    }

    /// A fault in practice is for the run to report, if it comes to that.
    fn styles(&self) -> Result<Option<&'s Judge>> {
        self.learn(&self.lore.styles, |control| Judge::of(self.scenario, control).ok())
    }

    fn lookahead(&mut self) -> Result<&mut Lookahead<'s>> {
        let known = self.lookahead.take().and_then(|mut known| (!known.is_full()).then_some(known));
        let styles = self.styles()?;
        let fitted = |control: &_| audition::fitted(styles?, self.scenario, control).ok();
        let judge = self.learn(&self.lore.judge, fitted)?.unwrap_or(&NOVICE);
        Ok(self.lookahead.insert(known.map_or_else(|| Lookahead::new(self.scenario, judge), Ok)?))
    }
}
