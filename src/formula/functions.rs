//! What the functions in formulas do. The parser has checked how many arguments each has.

use smallvec::SmallVec;

use super::eval::{Compiler, Host, Operand, apply, between, bounded, place, roll};
use super::exact::Counting;
use super::{Context, Expr, Function, Gather, Operator, Trouble, Variable};
use crate::base::{Amount, paper};
use crate::dice::Pool;

impl<H: Host> Compiler<'_, H> {
    pub fn call(&self, function: Function, arguments: &[Expr]) -> Operand<H> {
        let all = |arguments: &[Expr]| -> Vec<_> {
            arguments.iter().map(|argument| self.number(argument)).collect()
        };
        match (function, arguments) {
            (Function::Floor, [x]) => self.of_one(x, |_, x| paper::floor(x)),
            (Function::Ceil, [x]) => self.of_one(x, |_, x| paper::ceil(x)),
            (Function::Round, [x]) => self.of_one(x, |_, x| paper::round(x)),
            (Function::Abs, [x]) => self.of_one(x, |_, x| x.abs()),
            (Function::Chance, [p]) => self.of_one(p, |it, p| it.dice().chance(p).into()),
            (Function::Sqrt, [x]) => self.of_one(x, |it, x| match x {
                ..0.0 => it.work().fail(Trouble::NegativeRoot),
                _ => x.sqrt(),
            }),
            (Function::Exp, [x]) => self.of_one(x, |it, x| bounded(it, libm::exp(x))),
            (Function::Log, [x]) => self.of_one(x, |it, x| log(it, x)),
            (Function::Log, [x, base]) => self.of_two([x, base], |it, x, base| {
                let (of_number, of_base) = (log(it, x), log(it, base));
                apply(it, Operator::Divide, of_number, of_base)
            }),
            (Function::Power, [x, y]) => self.of_two([x, y], |it, x, y| power(it, x, y)),
            (Function::Dice, [count, sides]) => {
                self.of_two([count, sides], |it, count, sides| match pool(count, sides) {
                    Ok(pool) => roll(it, pool),
                    Err(trouble) => it.work().fail(trouble),
                })
            }
            (Function::Random | Function::Uniform, [low, high]) => {
                self.of_two([low, high], move |it, low, high| match function.ends(low, high) {
                    Ok(ends) => between(it, ends),
                    Err(trouble) => it.work().fail(trouble),
                })
            }
            (Function::Clamp, [x, low, high]) => {
                let [x, low, high] = [x, low, high].map(|part| self.number(part));
                Operand::<H>::worked(move |it| x.of(it).max(low.of(it)).min(high.of(it)))
            }
            (Function::Nth, [nth, choices @ ..]) => {
                let choices = all(choices);
                self.of_one(nth, move |it, nth| choices[place(nth, choices.len())].of(it))
            }
            (Function::NthHighest, [nth, others @ ..]) => {
                let others = all(others);
                self.of_one(nth, move |it, nth| {
                    let mut all: SmallVec<[f64; 8]> = others.iter().map(|x| x.of(it)).collect();
                    all.sort_unstable_by(|a, b| b.total_cmp(a));
                    all[place(nth, all.len())]
                })
            }
            (Function::Pick, choices) => {
                let choices = all(choices);
                Operand::<H>::worked(move |it| choices[it.dice().pick(choices.len())].of(it))
            }
            (Function::Repeat, [count, each]) => self.repeat(count, each),
            (Function::Reroll, [roll, most]) => self.reroll(roll, most),
            (Function::Min, [first, others @ ..]) => {
                let others = all(others);
                self.of_one(first, move |it, x| others.iter().fold(x, |x, y| x.min(y.of(it))))
            }
            (Function::Max, [first, others @ ..]) => {
                let others = all(others);
                self.of_one(first, move |it, x| others.iter().fold(x, |x, y| x.max(y.of(it))))
            }
            _ => Operand::Number(0.0),
        }
    }

    /// One of a file's own.
    pub fn with(&self, arguments: &[Expr], body: &Expr) -> Operand<H> {
        let arguments: Vec<_> = arguments.iter().map(|argument| self.number(argument)).collect();
        let body = self.number(body);
        Operand::<H>::worked(move |context| {
            let values = arguments.iter().map(|argument| argument.of(context)).collect();
            let callers = std::mem::replace(context.arguments(), values);
            let value = body.of(context);
            *context.arguments() = callers;
            value
        })
    }

    fn of_one(
        &self,
        argument: &Expr,
        how: impl for<'a> Fn(&mut H::Context<'a>, f64) -> f64 + Send + Sync + 'static,
    ) -> Operand<H> {
        let argument = self.number(argument);
        Operand::<H>::worked(move |context| {
            let value = argument.of(context);
            how(context, value)
        })
    }

    fn of_two(
        &self,
        [first, second]: [&Expr; 2],
        how: impl for<'a> Fn(&mut H::Context<'a>, f64, f64) -> f64 + Send + Sync + 'static,
    ) -> Operand<H> {
        let second = self.number(second);
        self.of_one(first, move |context, first| {
            let second = second.of(context);
            how(context, first, second)
        })
    }

    fn reroll(&self, roll: &Expr, most: &Expr) -> Operand<H> {
        let (size, roll, most) = (roll.size(), self.number(roll).into_closure(), self.number(most));
        Operand::<H>::worked(move |context| match roll(context) {
            first if paper::is_less(most.of(context), first) => first,
            _ if context.work().take(size) => roll(context),
            _ => 0.0,
        })
    }

    fn repeat(&self, count: &Expr, each: &Expr) -> Operand<H> {
        let (part, size, each) = (each.clone(), each.size(), self.number(each).into_closure());
        self.of_one(count, move |context, count| {
            let count = paper::floor_to_whole(count).clamp(0, u32::MAX.into()) as u32;
            if count == 0 || !context.work().take(count.saturating_mul(size)) {
                0.0
            } else if context.dice().steer().is_some() && context.is_repeatable(&part) {
                Counting(H::loosely(context)).branch(|own| own.odds_repeated(&part, count))
            } else {
                (0..count).fold(0.0, |sum, _| paper::add(sum, each(context)))
            }
        })
    }

    /// `total`, `most` or `least`.
    pub fn over(&self, gather: Gather, group: Variable, each: &Expr) -> Operand<H> {
        let (size, is_chancy) = (each.size(), each.has(Expr::is_chance));
        let (part, each) = (each.clone(), self.number(each));
        let join = match gather {
            Gather::Total => paper::add,
            Gather::Most => f64::max,
            Gather::Least => f64::min,
        };
        Operand::<H>::worked(move |context| {
            let members = context.members(group);
            if members.is_empty() || !context.work().take(size.saturating_mul(members.len() as u32))
            {
                return 0.0;
            }
            if is_chancy && context.dice().steer().is_some() && context.is_repeatable(&part) {
                let mut counting = Counting(H::loosely(context));
                return counting.branch(|own| own.odds_over(gather, &members, &part));
            }
            let values = members.iter().map(|&member| {
                let before = context.visit(member);
                let value = each.of(context);
                context.visit(before);
                value
            });
            values.reduce(join).unwrap_or_default()
        })
    }
}

fn power(context: &mut (impl Context + ?Sized), base: f64, exponent: f64) -> f64 {
    let whole = paper::round(exponent);
    let exponent = if paper::is_equal(exponent, whole) { whole } else { exponent };
    if base == 0.0 && exponent < 0.0 {
        context.work().fail(Trouble::DivisionByZero)
    } else if base < 0.0 && exponent != whole {
        context.work().fail(Trouble::NegativeRoot)
    } else {
        bounded(context, libm::pow(base, exponent))
    }
}

fn log(context: &mut (impl Context + ?Sized), number: f64) -> f64 {
    match number {
        ..=0.0 => context.work().fail(Trouble::NoLogarithm),
        _ if paper::is_equal(number, 1.0) => 0.0,
        _ => libm::log(number),
    }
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
