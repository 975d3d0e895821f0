//! Does at load what a formula would otherwise do every time. Its values and draws stay the same.

use smallvec::SmallVec;

use super::eval::Working;
use super::{Context, Expr, Function, Variable, Work};
use crate::amount::Amount;
use crate::dice::Dice;

impl Expr {
    /// The same formula, with a plain number for each part that reads no name and draws nothing.
    pub fn folded(mut self) -> Self {
        self.fold(&mut { Work::FULL });
        self
    }

    fn fold(&mut self, work: &mut Work) {
        self.parts_mut().for_each(|part| part.fold(work));
        if let Some(value) = self.constant(work) {
            *self = Self::Number(value);
        } else if let Self::Call(function @ (Function::Random | Function::Uniform), ends) = self
            && let [Self::Number(low), Self::Number(high)] = ends[..]
            && let Ok((low, high, parts)) = function.ends(low, high)
        {
            *self = Self::Between(low, high, parts);
        }
    }

    fn constant(&self, work: &mut Work) -> Option<f64> {
        let context = &mut Probe { dice: Dice::sampling(0), has_read: false };
        let mut working = Working { context, work: Work { trouble: None, ..*work } };
        let value = working.compound(self);
        // A part that is in trouble has no steps left. The others still get a few.
        work.steps =
            if working.work.trouble.is_some() { work.steps / 2 } else { working.work.steps };
        let value = working.work.result(value).ok()?;
        (value.abs() <= Amount::LIMIT && !context.has_read && !context.dice.take_drawn())
            .then_some(value)
    }
}

/// Notes whether a formula depends on anything.
struct Probe {
    dice: Dice,
    has_read: bool,
}

impl Context for Probe {
    fn read(&mut self, _: Variable) -> f64 {
        self.has_read = true;
        1.0
    }

    fn dice(&mut self) -> &mut Dice {
        &mut self.dice
    }

    fn members(&mut self, _: Variable) -> SmallVec<[u32; 8]> {
        self.has_read = true;
        SmallVec::new()
    }
}
