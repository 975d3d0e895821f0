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

use std::sync::{Mutex, OnceLock};

use self::almanac::Almanac;
use self::best::{Best, Solved};
use self::judge::Judge;
use self::lookahead::Lookahead;
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::engine::{Arena, Policy};
use crate::play::solver::{Mix, Question, Stop, Strategy, Walker};
use crate::scenario::Scenario;

/// What has been worked out about a scenario, for all its runs on all threads.
#[derive(Default)]
struct Lore {
    solved: Mutex<Solved>,
    almanac: OnceLock<Option<Almanac>>,
    judge: OnceLock<Judge>,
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
}

/// What each move of a decision is worth to the team that has it: its chance, or else its goal.
pub(crate) struct Hints {
    pub chances: Vec<f64>,
    pub is_exact: bool,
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

    /// Hints for the decision that a bout waits for: exact ones for best play, if that is in reach.
    pub fn hints(&mut self, arena: &Arena) -> Result<Hints> {
        if !self.is_too_large && Strategy::unseen(self.scenario).is_none() {
            match self.best().chances(arena) {
                Ok(chances) => return Ok(Hints { chances, is_exact: true }),
                Err(Stop::Fault(error)) => return Err(error),
                Err(Stop::TooLarge(_)) => self.is_too_large = true,
            }
        }
        let question = Question::of(arena).ok_or_else(|| Error::new("nobody is choosing"))?;
        Ok(Hints { chances: self.lookahead()?.worths(arena, question)?, is_exact: false })
    }

    fn best(&mut self) -> &mut Best<'s> {
        self.best.get_or_insert_with(|| Best::new(self.scenario, &self.lore.solved, &self.control))
    }

    fn look_ahead(&mut self, arena: &Arena, question: Question, futures: u32) -> Result<Mix> {
        if let Some(almanac) = self.almanac() {
            let reader = self.reader.take().map_or_else(|| almanac.reader(), Ok)?;
            if let Some(mix) = almanac.mix(self.reader.insert(reader), arena) {
                return Ok(mix);
            }
        }
        self.lookahead()?.choose(arena, question, futures)
    }

    /// A tournament's duels have no start of their own, to search or to practise from.
    fn has_a_start(&self) -> bool {
        self.scenario.characters > 0
    }

    /// The one who looks ahead least decides whether there is one.
    fn almanac(&self) -> Option<&'s Almanac> {
        let futures = |seat| match self.scenario.policy(seat) {
            Policy::Lookahead(futures) => Some(futures),
            _ => None,
        };
        let search = || {
            let least = (0..self.scenario.cast.len()).filter_map(futures).min();
            Almanac::of(self.scenario, least.filter(|_| self.has_a_start())?)
        };
        self.lore.almanac.get_or_init(search).as_ref()
    }

    fn lookahead(&mut self) -> Result<&mut Lookahead<'s>> {
        let known = self.lookahead.take().and_then(|mut known| (!known.is_full()).then_some(known));
        // A fault in practice is for the run to report, if it comes to that.
        let learn = || self.has_a_start().then(|| audition::judge(self.scenario).ok()).flatten();
        let judge = self.lore.judge.get_or_init(|| learn().unwrap_or(Judge::NOVICE));
        Ok(self.lookahead.insert(known.map_or_else(|| Lookahead::new(self.scenario, judge), Ok)?))
    }
}
