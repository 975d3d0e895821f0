//! What the functions in formulas do. The parser has checked how many arguments each has.

use smallvec::SmallVec;

use super::eval::Working;
use super::{Context, Expr, Function, Gather, Operator, Trouble, Variable};
use crate::amount::Amount;
use crate::dice::Pool;
use crate::paper;

impl<C: Context> Working<'_, C> {
    #[inline(never)]
    pub fn call(&mut self, function: Function, arguments: &[Expr]) -> f64 {
        let first = match function {
            Function::Pick => return self.pick(arguments),
            _ => self.number(&arguments[0]),
        };
        match function {
            Function::Floor => paper::floor(first),
            Function::Ceil => paper::ceil(first),
            Function::Round => paper::round(first),
            Function::Abs => first.abs(),
            Function::Min => arguments[1..].iter().fold(first, |x, next| x.min(self.number(next))),
            Function::Max => arguments[1..].iter().fold(first, |x, next| x.max(self.number(next))),
            _ => self.call_rarer(function, first, arguments),
        }
    }

    #[inline(never)]
    fn call_rarer(&mut self, function: Function, first: f64, arguments: &[Expr]) -> f64 {
        match (function, &arguments[1..]) {
            (Function::Chance, _) => f64::from(self.context.dice().chance(first)),
            (Function::Random | Function::Uniform, [high]) => {
                match function.ends(first, self.compound(high)) {
                    Ok((low, high, parts)) => self.between(low, high, parts),
                    Err(trouble) => self.work.fail(trouble),
                }
            }
            (Function::Clamp, [low, high]) => first.max(self.number(low)).min(self.number(high)),
            (Function::Power, [exponent]) => {
                let exponent = self.number(exponent);
                self.power(first, exponent)
            }
            (Function::Sqrt, _) if first < 0.0 => self.work.fail(Trouble::NegativeRoot),
            (Function::Sqrt, _) => first.sqrt(),
            (Function::Exp, _) => self.bounded(libm::exp(first)),
            (Function::Log, []) => self.log(first),
            (Function::Log, [base]) => {
                let base = self.compound(base);
                let (of_number, of_base) = (self.log(first), self.log(base));
                self.divide(Operator::Divide, of_number, of_base)
            }
            (Function::Nth, choices) => self.number(&choices[place(first, choices.len())]),
            (Function::NthHighest, all) => {
                let mut all: SmallVec<[f64; 8]> = all.iter().map(|one| self.number(one)).collect();
                all.sort_unstable_by(|a, b| b.total_cmp(a));
                all[place(first, all.len())]
            }
            (Function::Repeat, [each]) => self.repeat(paper::floor(first) as u32, each),
            (Function::Reroll, [most]) => {
                let stands = paper::is_less(self.number(most), first);
                if stands { first } else { self.again(&arguments[0]) }
            }
            _ => first,
        }
    }

    /// `dice(count, sides)`.
    #[inline(never)]
    pub fn some_dice(&mut self, arguments: &[Expr]) -> f64 {
        let [count, sides] = arguments else { return 0.0 };
        match pool(self.number(count), self.number(sides)) {
            Ok(pool) => self.roll(pool),
            Err(trouble) => self.work.fail(trouble),
        }
    }

    #[inline(never)]
    fn pick(&mut self, choices: &[Expr]) -> f64 {
        let chosen = self.context.dice().pick(choices.len());
        self.number(&choices[chosen])
    }

    fn power(&mut self, base: f64, exponent: f64) -> f64 {
        let whole = paper::round(exponent);
        let exponent = if paper::is_equal(exponent, whole) { whole } else { exponent };
        if base == 0.0 && exponent < 0.0 {
            self.work.fail(Trouble::DivisionByZero)
        } else if base < 0.0 && exponent != whole {
            self.work.fail(Trouble::NegativeRoot)
        } else {
            self.bounded(libm::pow(base, exponent))
        }
    }

    fn log(&mut self, number: f64) -> f64 {
        match number {
            ..=0.0 => self.work.fail(Trouble::NoLogarithm),
            _ if paper::is_equal(number, 1.0) => 0.0,
            _ => libm::log(number),
        }
    }

    fn again(&mut self, expr: &Expr) -> f64 {
        if self.work.take(expr.size()) { self.compound(expr) } else { 0.0 }
    }

    fn repeat(&mut self, count: u32, each: &Expr) -> f64 {
        if count == 0 || !self.work.take(count.saturating_mul(each.size())) {
            return 0.0;
        }
        if self.may_branch_on_totals() {
            return self
                .branch(|own| Ok(own.odds(each)?.times(count.into(), &mut own.work.effort)?));
        }
        (0..count).fold(0.0, |sum, _| paper::add(sum, self.number(each)))
    }

    /// `total`, `most` or `least`.
    #[inline(never)]
    pub fn over(&mut self, gather: Gather, group: &Variable, each: &Expr) -> f64 {
        let members = self.context.members(*group);
        if members.is_empty() || !self.work.take(each.size().saturating_mul(members.len() as u32)) {
            return 0.0;
        }
        if self.may_branch_on_totals() && each.has(Expr::is_chance) {
            return self.branch(|own| own.odds_over(gather, &members, each));
        }
        let values = members.iter().map(|&one| self.visiting(one, |own| own.number(each)));
        let joined = values.reduce(match gather {
            Gather::Total => paper::add,
            Gather::Most => f64::max,
            Gather::Least => f64::min,
        });
        joined.unwrap_or_default()
    }

    pub fn visiting<T>(&mut self, member: u32, visit: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.context.visit(member);
        let found = visit(self);
        self.context.visit(before);
        found
    }
}

/// The index of the `nth` of `count` things, counted from 1, or of the nearer end.
pub(super) fn place(nth: f64, count: usize) -> usize {
    (paper::floor(nth) as usize).clamp(1, count) - 1
}

impl Function {
    /// The ends of `random` or `uniform`, and how many of the parts that they are counted in make 1.
    pub(super) fn ends(self, low: f64, high: f64) -> Result<(i64, i64, i64), Trouble> {
        let (low, high, parts) = if self == Self::Random {
            (paper::ceil(low), paper::floor(high), 1)
        } else {
            (low, high, 100)
        };
        let (low, high) = Amount::new(low).zip(Amount::new(high)).ok_or(Trouble::BeyondLimit)?;
        let [low, high] = [low, high].map(|end| end.hundredths() / (100 / parts));
        if low <= high { Ok((low, high, parts)) } else { Err(Trouble::EmptyRange) }
    }
}

#[inline(always)]
pub(super) fn pool(count: f64, sides: f64) -> Result<Pool, Trouble> {
    match (paper::floor_to_whole(count), paper::floor_to_whole(sides)) {
        (..0, _) => Err(Trouble::NegativeDice),
        (count, _) if count > Pool::LIMIT.into() => Err(Trouble::TooManyDice),
        (_, ..1) => Err(Trouble::NoSides),
        (_, sides) if sides > Amount::LIMIT as i64 => Err(Trouble::BeyondLimit),
        (count, sides) => Ok(Pool::plain(count as u32, sides)),
    }
}
