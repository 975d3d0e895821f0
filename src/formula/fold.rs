//! Does at load what a formula would otherwise do every time. Its values and draws stay the same.

use super::{Bare, Comparison, Context, Expr, Function, Variable, Work};
use crate::base::{Amount, paper};
use crate::dice::Dice;

impl Expr {
    /// The same formula, with a plain number for each part that reads no name and draws nothing.
    pub fn folded(mut self) -> Self {
        self.fold(&mut { Work::FULL });
        self
    }

    /// The same, once each name that is `known` has been replaced by its value.
    pub fn knowing(&self, known: &impl Fn(Variable) -> Option<f64>) -> Self {
        let mut expr = self.clone();
        if expr.substitute(known) { expr.folded() } else { expr }
    }

    fn substitute(&mut self, known: &impl Fn(Variable) -> Option<f64>) -> bool {
        let value = match *self {
            Self::Variable(name) => known(name),
            Self::Within(name, [low, high]) => {
                known(name).map(|it| (low..=high).contains(&it).into())
            }
            _ => return self.parts_mut().fold(false, |any, part| part.substitute(known) | any),
        };
        value.map(|value| *self = Self::Number(value)).is_some()
    }

    fn fold(&mut self, work: &mut Work) {
        if let Self::With(arguments, body) = self {
            arguments.iter_mut().for_each(|argument| argument.fold(work));
            body.fill_in(arguments);
            body.fold(work);
            if arguments.iter().all(|argument| matches!(argument, Self::Number(_))) {
                *self = std::mem::replace(body, Self::Number(0.0));
            }
            return;
        }
        self.parts_mut().for_each(|part| part.fold(work));
        let starts_known = self.parts_mut().next().is_none_or(|it| matches!(it, Self::Number(_)));
        if starts_known && let Some(value) = self.constant(work) {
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

    /// Writes into a function's formula those of its arguments that are plain numbers.
    fn fill_in(&mut self, arguments: &[Self]) {
        match self {
            Self::Argument(at) if let Self::Number(number) = arguments[*at] => {
                *self = Self::Number(number)
            }
            Self::With(inner, _) => inner.iter_mut().for_each(|part| part.fill_in(arguments)),
            _ => self.parts_mut().for_each(|part| part.fill_in(arguments)),
        }
    }

    fn constant(&self, work: &mut Work) -> Option<f64> {
        if matches!(self, Self::Number(_) | Self::Variable(_) | Self::Within(..))
            || self.has(|part| matches!(part, Self::Argument(_)))
        {
            return None;
        }
        let mut has_read = false;
        let mut context = Bare::new(Dice::sampling(0), |_| {
            has_read = true;
            1.0
        });
        *context.work() = Work { trouble: None, ..*work };
        let value = self.loosely().value(&mut context);
        let (left, has_drawn) = (*context.work(), context.dice.take_drawn());
        // A part that is in trouble has no steps left. The others still get a few.
        work.steps = if left.trouble.is_some() { work.steps / 2 } else { left.steps };
        left.result(value).ok().filter(|it| it.abs() <= Amount::LIMIT && !has_read && !has_drawn)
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
