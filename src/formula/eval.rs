//! Works out a formula.

use super::{Comparison, Expr, Function, Operator, Variable};
use crate::amount::Amount;
use crate::dice::{Dice, Keep, Pool};
use crate::paper;

/// What a formula needs from the fight around it.
pub(crate) trait Context {
    fn read(&mut self, variable: Variable) -> f64;
    fn dice(&mut self) -> &mut Dice;
}

/// Why a formula has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Trouble {
    #[error("division by zero")]
    DivisionByZero,
    #[error("an amount beyond the limit of ±10¹²")]
    BeyondLimit,
    #[error("more than the limit of 10,000 dice in a term")]
    TooManyDice,
    #[error("a negative number of dice")]
    NegativeDice,
    #[error("a die with no sides")]
    NoSides,
    #[error("a range with nothing in it")]
    EmptyRange,
}

impl Trouble {
    pub fn remedy(self) -> &'static str {
        match self {
            Self::DivisionByZero => "guard the divisor, as in `a / max(1, b)`",
            Self::BeyondLimit => "use smaller numbers, or cap the result with `min`",
            Self::TooManyDice => "roll fewer dice",
            Self::NegativeDice => "guard the count, as in `dice(max(0, n), 6)`",
            Self::NoSides => "a die needs at least 1 side",
            Self::EmptyRange => "put the lower end first, as in `random(1, 6)`",
        }
    }
}

type Value = Result<f64, Trouble>;

impl Expr {
    /// The formula's value, which is always a finite number.
    #[inline(always)]
    pub fn value(&self, context: &mut impl Context) -> Value {
        // Most operands are leaves, which are not worth a call.
        match self {
            Self::Number(number) => Ok(*number),
            Self::Variable(variable) => Ok(context.read(*variable)),
            _ => self.compound(context),
        }
    }

    /// The same formula, as a plain number if it has no names and leaves nothing to chance.
    pub fn folded(self) -> Self {
        struct Probe(Dice, bool);

        impl Context for Probe {
            fn read(&mut self, _: Variable) -> f64 {
                self.1 = true;
                1.0
            }

            fn dice(&mut self) -> &mut Dice {
                &mut self.0
            }
        }

        let mut probe = Probe(Dice::sampling(0), false);
        match self.value(&mut probe) {
            Ok(value) if value.abs() <= Amount::LIMIT && !probe.1 && !probe.0.take_drawn() => {
                Self::Number(value)
            }
            _ => self,
        }
    }

    fn holds(&self, context: &mut impl Context) -> Result<bool, Trouble> {
        self.value(context).map(paper::is_true)
    }

    #[inline(never)]
    fn compound(&self, context: &mut impl Context) -> Value {
        Ok(match self {
            Self::Number(number) => *number,
            Self::Variable(variable) => context.read(*variable),
            Self::Dice(pool) => context.dice().total(*pool) as f64,
            &Self::Between(low, high, parts) => {
                context.dice().even(low, high, parts) as f64 / parts as f64
            }
            Self::Negate(inner) => 0.0 - inner.value(context)?,
            Self::Not(inner) => f64::from(!inner.holds(context)?),
            Self::Chain(first, rest) => {
                let mut value = first.value(context)?;
                for (operator, operand) in rest {
                    value = operator.apply(value, operand.value(context)?)?;
                }
                return if value.is_finite() { Ok(value) } else { Err(Trouble::BeyondLimit) };
            }
            Self::Compare(first, rest) => {
                let mut left = first.value(context)?;
                for (comparison, operand) in rest {
                    let right = operand.value(context)?;
                    if !comparison.holds(left, right) {
                        return Ok(0.0);
                    }
                    left = right;
                }
                1.0
            }
            Self::All(operands) => f64::from(!any_is(false, operands, context)?),
            Self::Any(operands) => f64::from(any_is(true, operands, context)?),
            Self::Call(function, arguments) => function.call(arguments, context)?,
        })
    }
}

/// Stops at the first operand that is `truth`, so the rest roll no dice.
fn any_is(truth: bool, operands: &[Expr], context: &mut impl Context) -> Result<bool, Trouble> {
    for operand in operands {
        if operand.holds(context)? == truth {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Operator {
    #[inline]
    fn apply(self, left: f64, right: f64) -> Value {
        Ok(match self {
            Self::Add => paper::add(left, right),
            Self::Subtract => paper::add(left, -right),
            Self::Multiply => left * right,
            Self::Divide | Self::Remainder if right == 0.0 => return Err(Trouble::DivisionByZero),
            Self::Divide => left / right,
            Self::Remainder => paper::remainder(left, right),
        })
    }
}

impl Comparison {
    #[inline]
    fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::Equal => paper::is_equal(left, right),
            Self::Unequal => !paper::is_equal(left, right),
            Self::Less => paper::is_less(left, right),
            Self::AtMost => paper::compare(left, right).is_le(),
            Self::Greater => paper::is_less(right, left),
            Self::AtLeast => paper::compare(left, right).is_ge(),
        }
    }
}

impl Function {
    /// The parser has checked the number of arguments.
    #[inline(never)]
    fn call(self, arguments: &[Expr], context: &mut impl Context) -> Value {
        let first = arguments[0].value(context)?;
        let mut rest = arguments[1..].iter();
        Ok(match self {
            Self::Min => rest.try_fold(first, |least, next| Ok(least.min(next.value(context)?)))?,
            Self::Max => rest.try_fold(first, |most, next| Ok(most.max(next.value(context)?)))?,
            Self::Floor => paper::floor(first),
            Self::Ceil => paper::ceil(first),
            Self::Round => paper::round(first),
            Self::Abs => first.abs(),
            Self::If => arguments[if paper::is_true(first) { 1 } else { 2 }].value(context)?,
            Self::Chance => f64::from(context.dice().chance(first)),
            Self::Dice => {
                let pool = pool(first, arguments[1].value(context)?)?;
                context.dice().total(pool) as f64
            }
            Self::Random | Self::Uniform => {
                self.between(first, arguments[1].value(context)?)?.value(context)?
            }
        })
    }

    /// `random` or `uniform`, once its ends are known.
    pub(super) fn between(self, low: f64, high: f64) -> Result<Expr, Trouble> {
        let (low, high, parts) = if self == Self::Random {
            (paper::ceil(low), paper::floor(high), 1)
        } else {
            (low, high, 100)
        };
        let (low, high) = Amount::new(low).zip(Amount::new(high)).ok_or(Trouble::BeyondLimit)?;
        let [low, high] = [low, high].map(|end| end.hundredths() / (100 / parts));
        if low <= high { Ok(Expr::Between(low, high, parts)) } else { Err(Trouble::EmptyRange) }
    }
}

pub(super) fn pool(count: f64, sides: f64) -> Result<Pool, Trouble> {
    let (count, sides) = (paper::floor(count), paper::floor(sides));
    if count < 0.0 {
        Err(Trouble::NegativeDice)
    } else if count as u32 > Pool::LIMIT {
        Err(Trouble::TooManyDice)
    } else if sides < 1.0 {
        Err(Trouble::NoSides)
    } else if sides > Amount::LIMIT {
        Err(Trouble::BeyondLimit)
    } else {
        Ok(Pool { count: count as u32, sides: sides as i64, keep: Keep::All })
    }
}
