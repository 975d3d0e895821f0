//! Does at load what a formula would otherwise do every time. Its values and draws stay the same.

use smallvec::SmallVec;

use super::eval::Working;
use super::{Comparison, Context, Expr, Function, Variable, Work};
use crate::amount::Amount;
use crate::dice::Dice;
use crate::paper;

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
        } else if let Self::Test(comparison, sides) = self
            && let [Self::Variable(name), Self::Number(number)] = **sides
            && let Some(ends) = comparison.ends(number)
        {
            *self = Self::Within(name, ends);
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

impl Comparison {
    /// The least and the greatest number that compare so with `number`, if all between them do.
    fn ends(self, number: f64) -> Option<[f64; 2]> {
        let (low, high) = paper::equals_of(number);
        Some(match self {
            Self::Less => [f64::MIN, low.next_down()],
            Self::AtMost => [f64::MIN, high],
            Self::Equal => [low, high],
            Self::AtLeast => [low, f64::MAX],
            Self::Greater => [high.next_up(), f64::MAX],
            Self::Unequal => return None,
        })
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
