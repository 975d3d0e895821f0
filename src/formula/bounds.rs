//! What a formula can come to, judging by its text alone.

use super::{Expr, Function, Operator, Variable};
use crate::base::paper;

/// The least and the most.
pub(crate) type Bounds = [f64; 2];

impl Expr {
    /// Whether it asks a question, whose answer is 1 or 0.
    pub fn is_condition(&self) -> bool {
        match self {
            Self::Test(..) | Self::Within(..) | Self::Compare(..) => true,
            Self::Not(_) | Self::All(_) | Self::Any(_) => true,
            Self::Call(function, _) => *function == Function::Chance,
            Self::Number(_) | Self::Variable(_) | Self::Die(_) | Self::Dice(_) => false,
            Self::Between(..) | Self::Sum(_) | Self::Chain(..) => false,
            Self::If(_) | Self::Over(..) | Self::Argument(_) => false,
            Self::With(_, body) => body.is_condition(),
        }
    }

    /// Bounds that its value never passes, whatever its names stand for: 0 and 1 for a condition,
    /// 0 and 50 for `50 * chance(0.1)`. `None` if the text sets none.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds_given(&|_| None)
    }

    /// The same, where some names have bounds of their own.
    pub fn bounds_given(&self, names: &dyn Fn(Variable) -> Option<Bounds>) -> Option<Bounds> {
        let of = |part: &Self| part.bounds_given(names);
        // The `low` of all their lower bounds, and the `high` of all their upper ones.
        let join = |all: &[Self], low: fn(f64, f64) -> f64, high: fn(f64, f64) -> f64| {
            all.iter().map(of).reduce(|a, b| Some([low(a?[0], b?[0]), high(a?[1], b?[1])]))?
        };
        let [least, most] = match self {
            Self::Variable(name) => names(*name)?,
            Self::Number(number) => [*number; 2],
            _ if self.is_condition() => [0.0, 1.0],
            Self::Die(sides) => [1.0, *sides as f64],
            Self::Dice(pool) => pool.bounds(),
            &Self::Between(low, high, parts) => [low, high].map(|end| end as f64 / parts as f64),
            Self::Sum(two) => Operator::Add.bounds(of(&two[0])?, of(&two[1])?)?,
            Self::Chain(first, rest) => {
                rest.iter().try_fold(of(first)?, |left, (operator, right)| {
                    operator.bounds(left, of(right)?)
                })?
            }
            Self::With(_, body) => of(body)?,
            Self::If(three) => join(&three[1..], f64::min, f64::max)?,
            Self::Call(Function::Clamp, three) => join(&three[1..], f64::min, f64::max)?,
            Self::Call(Function::Floor, one) => of(&one[0])?.map(paper::floor),
            Self::Call(Function::Ceil, one) => of(&one[0])?.map(paper::ceil),
            Self::Call(Function::Round, one) => of(&one[0])?.map(paper::round),
            Self::Call(Function::Pick, choices) => join(choices, f64::min, f64::max)?,
            Self::Call(Function::Dice, two) => {
                Operator::Multiply.bounds([0.0, of(&two[0])?[1]], of(&two[1])?)?
            }
            Self::Call(Function::Min, arguments) => join(arguments, f64::min, f64::min)?,
            Self::Call(Function::Max, arguments) => join(arguments, f64::max, f64::max)?,
            _ => return None,
        };
        (most - least).is_finite().then_some([least, most])
    }
}

impl Operator {
    fn bounds(self, [a, b]: Bounds, [c, d]: Bounds) -> Option<Bounds> {
        let corners = match self {
            Self::Add => return Some([a + c, b + d]),
            Self::Subtract => return Some([a - d, b - c]),
            Self::Multiply => [a * c, a * d, b * c, b * d],
            Self::Divide if c * d > 0.0 => [a / c, a / d, b / c, b / d],
            _ => return None,
        };
        Some([corners.into_iter().reduce(f64::min)?, corners.into_iter().reduce(f64::max)?])
    }
}
