//! A brew: a bout with dice and a log, and nobody in its seats.

use super::{Ending, Runner};
use crate::base::{Diagnostic, Result};
use crate::rules::cauldron::{Cauldron, Pot, Recipe};

impl Runner<'_> {
    pub(super) fn brew(&mut self, cauldron: &Cauldron, recipe: Option<&Recipe>) -> Result<Ending> {
        let recipe = recipe.ok_or_else(|| {
            Diagnostic::error("this brew has no `recipe`, so it can only be played")
                .hint("add `recipe = { ingredients = [\"Moonstone\", \"Fries\", \"Fries\"], stirs = 3, heat = 2 }`")
        })?;
        let mut pot = Pot::default();
        let outcome = cauldron.brew(recipe, &mut pot, self.arena.fight()) as usize;
        self.check()?;
        Ok(Ending { outcome, metrics: [pot.strength, pot.quality].into_iter().collect() })
    }
}
