//! Works out a formula: its operators here, and its [functions](super::functions) next door.
//!
//! Most operands are numbers and names, which are read in place. Any other costs one jump to a
//! function for its kind. The commonest condition, a name compared with a number, is tested in place.

use super::{Comparison, Context, Expr, Function, Operator, Trouble, Work};
use crate::dice::Pool;
use crate::paper;

/// No product may pass this. That leaves room for any sum of them, so sums need no check.
const LARGEST: f64 = 1e290;

impl Expr {
    /// The formula's value, which is always a finite number.
    #[inline(always)]
    pub fn value(&self, context: &mut impl Context) -> Result<f64, Trouble> {
        let mut working = Working { context, work: Work::FULL };
        let value = working.number(self);
        working.work.result(value)
    }

    /// Its value for a name in another formula, whose `work` it shares.
    pub fn value_within(&self, context: &mut impl Context, work: &mut Work) -> f64 {
        const DEEPEST: u8 = 32;
        /// Stands for its parts, which would take as long to count as to work out.
        const STEPS: u32 = 50;
        if work.depth == DEEPEST {
            return work.fail(Trouble::TooDeep);
        }
        let mut working = Working { context, work: Work { depth: work.depth + 1, ..*work } };
        let value = if working.work.take(STEPS) { working.number(self) } else { 0.0 };
        *work = Work { depth: work.depth, ..working.work };
        value
    }
}

/// One evaluation under way.
pub(super) struct Working<'c, C> {
    pub context: &'c mut C,
    pub work: Work,
}

impl<C: Context> Working<'_, C> {
    #[inline(always)]
    pub fn number(&mut self, expr: &Expr) -> f64 {
        match expr {
            Expr::Number(number) => *number,
            Expr::Variable(variable) => self.context.read_within(*variable, &mut self.work),
            _ => self.compound(expr),
        }
    }

    #[inline(always)]
    pub fn holds(&mut self, expr: &Expr) -> bool {
        match expr {
            Expr::Within(name, [low, high]) => {
                let value = self.context.read_within(*name, &mut self.work);
                *low <= value && value <= *high
            }
            _ => paper::is_true(self.number(expr)),
        }
    }

    #[inline(never)]
    pub fn compound(&mut self, expr: &Expr) -> f64 {
        match expr {
            Expr::Number(_) | Expr::Variable(_) => self.leaf(expr),
            Expr::Die(sides) => self.die(*sides),
            Expr::Dice(pool) => self.dice(pool),
            &Expr::Between(low, high, parts) => self.between(low, high, parts),
            Expr::Not(inner) => self.not(inner),
            Expr::Sum(terms) => self.sum(terms),
            Expr::Chain(first, rest) => self.chain(first, rest),
            Expr::Test(comparison, sides) => self.test(*comparison, sides),
            Expr::Within(..) => self.truth(expr),
            Expr::Compare(first, rest) => self.compare(first, rest),
            Expr::All(operands) => self.first_that_is::<false>(operands),
            Expr::Any(operands) => self.first_that_is::<true>(operands),
            Expr::If(parts) => self.choose(parts),
            Expr::Call(Function::Dice, arguments) => self.some_dice(arguments),
            Expr::Call(function, arguments) => self.call(*function, arguments),
            Expr::Over(gather, group, each) => self.over(*gather, group, each),
        }
    }

    #[inline(never)]
    fn leaf(&mut self, expr: &Expr) -> f64 {
        self.number(expr)
    }

    #[inline(never)]
    fn die(&mut self, sides: i64) -> f64 {
        self.context.dice().even(1, sides, 1) as f64
    }

    #[inline(never)]
    fn dice(&mut self, pool: &Pool) -> f64 {
        self.roll(*pool)
    }

    #[inline(always)]
    pub fn roll(&mut self, pool: Pool) -> f64 {
        if self.work.take(pool.count) { self.context.dice().total(pool) } else { 0.0 }
    }

    #[inline(never)]
    pub fn between(&mut self, low: i64, high: i64, parts: i64) -> f64 {
        self.context.dice().even(low, high, parts) as f64 / parts as f64
    }

    #[inline(never)]
    fn truth(&mut self, condition: &Expr) -> f64 {
        f64::from(self.holds(condition))
    }

    #[inline(never)]
    fn not(&mut self, inner: &Expr) -> f64 {
        f64::from(!self.holds(inner))
    }

    #[inline(never)]
    fn sum(&mut self, [left, right]: &[Expr; 2]) -> f64 {
        paper::add(self.number(left), self.number(right))
    }

    #[inline(never)]
    fn chain(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> f64 {
        let mut value = self.number(first);
        for (operator, operand) in rest {
            let operand = self.number(operand);
            value = self.apply(*operator, value, operand);
        }
        value
    }

    #[inline(always)]
    fn apply(&mut self, operator: Operator, left: f64, right: f64) -> f64 {
        match operator {
            Operator::Add => paper::add(left, right),
            Operator::Multiply => self.bounded(left * right),
            Operator::Subtract => paper::add(left, -right),
            _ => self.divide(operator, left, right),
        }
    }

    #[inline(never)]
    pub fn divide(&mut self, operator: Operator, left: f64, right: f64) -> f64 {
        quotient(operator, left, right).unwrap_or_else(|trouble| self.work.fail(trouble))
    }

    #[inline(always)]
    pub fn bounded(&mut self, value: f64) -> f64 {
        bounded(value).unwrap_or_else(|trouble| self.work.fail(trouble))
    }

    #[inline(never)]
    fn test(&mut self, comparison: Comparison, [left, right]: &[Expr; 2]) -> f64 {
        f64::from(comparison.holds(self.number(left), self.number(right)))
    }

    #[inline(never)]
    fn compare(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> f64 {
        let mut left = self.number(first);
        for (comparison, operand) in rest {
            let right = self.number(operand);
            if !comparison.holds(left, right) {
                return 0.0;
            }
            left = right;
        }
        1.0
    }

    /// `TRUTH` at the first operand that is so, and the rest roll no dice. Else its opposite.
    #[inline(never)]
    fn first_that_is<const TRUTH: bool>(&mut self, operands: &[Expr]) -> f64 {
        for operand in operands {
            if self.holds(operand) == TRUTH {
                return f64::from(TRUTH);
            }
        }
        f64::from(!TRUTH)
    }

    #[inline(never)]
    fn choose(&mut self, [condition, then, otherwise]: &[Expr; 3]) -> f64 {
        let chosen = if self.holds(condition) { then } else { otherwise };
        self.number(chosen)
    }
}

#[inline(always)]
pub(super) fn bounded(value: f64) -> Result<f64, Trouble> {
    if value.abs() <= LARGEST { Ok(value) } else { Err(Trouble::BeyondLimit) }
}

/// `/` or `%`.
#[inline]
pub(super) fn quotient(operator: Operator, left: f64, right: f64) -> Result<f64, Trouble> {
    match operator {
        _ if right == 0.0 => Err(Trouble::DivisionByZero),
        Operator::Remainder => Ok(paper::remainder(left, right)),
        _ => bounded(left / right),
    }
}

impl Comparison {
    #[inline(always)]
    pub(super) fn holds(self, left: f64, right: f64) -> bool {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let order = match paper::compare(left, right) {
            Less => Self::Less,
            Equal => Self::Equal,
            Greater => Self::Greater,
        };
        self as u8 & order as u8 != 0
    }
}
