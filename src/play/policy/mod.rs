//! The policies that think ahead. The engine itself has `list` and `random`, which need only the
//! decision at hand.
//!
//! A bout waits at such a decision. A [`Planner`] copies the run into an arena of its own, tries
//! things out there, and answers.

mod best;
mod lookahead;

use self::best::Best;

use self::lookahead::Lookahead;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::engine::{Arena, Policy};
use crate::play::solver::{Question, Stop, Strategy};
use crate::scenario::Scenario;

/// Answers the decisions of one scenario's bouts. What it needs for that is made when first needed.
pub(crate) struct Planner<'s> {
    scenario: &'s Scenario,
    /// Whether the decisions of those who play their best are left for a solver.
    leaves_best: bool,
    pub control: Control,
    best: Option<Best<'s>>,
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
            leaves_best,
            control: Control::new().threads(1),
            best: None,
            lookahead: None,
            is_too_large: false,
        }
    }

    /// Answers a bout, if it waits for a planner. If no answer can be found, that is its fault.
    pub fn answer(&mut self, arena: &mut Arena) {
        let Some(question) = Question::of(arena) else { return };
        let choice = match question.policy {
            Policy::Best if !self.leaves_best => {
                self.best().choose(arena).map_err(Stop::for_best_play)
            }
            Policy::Lookahead(futures) => self.lookahead().and_then(|it| it.choose(arena, futures)),
            _ => return,
        };
        question.answer(arena, choice);
    }

    /// Hints for the decision that a bout waits for, if its team plays as well as it can from there.
    pub fn hints(&mut self, arena: &Arena) -> Result<Hints> {
        if !self.is_too_large && Strategy::unseen(self.scenario).is_none() {
            match self.best().chances(arena) {
                Ok(chances) => return Ok(Hints { chances, is_exact: true }),
                Err(Stop::Fault(error)) => return Err(error),
                Err(Stop::TooLarge(_)) => self.is_too_large = true,
            }
        }
        Ok(Hints { chances: self.lookahead()?.chances(arena)?, is_exact: false })
    }

    fn best(&mut self) -> &mut Best<'s> {
        self.best.get_or_insert_with(|| Best::new(self.scenario, &self.control))
    }

    fn lookahead(&mut self) -> Result<&mut Lookahead<'s>> {
        let known = self.lookahead.take().and_then(|mut known| (!known.is_full()).then_some(known));
        Ok(self.lookahead.insert(known.map_or_else(|| Lookahead::new(self.scenario), Ok)?))
    }
}
