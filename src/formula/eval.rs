//! The one evaluator: compiles a formula to closures. Its operators are here, and its
//! [functions](super::functions) next door.
//!
//! An operator's closure is made for the kinds of operand that it has, so that a number, a stat or
//! a die costs no call of its own.

use super::{Comparison, Context, Expr, Operator, Stat, Trouble, Variable, Work};
use crate::base::paper;
use crate::dice::Pool;

/// No product may pass this. That leaves room for any sum of them, so sums need no check.
const LARGEST: f64 = 1e290;

/// A type of [`Context`], whatever its lifetime.
pub(crate) trait Host: 'static {
    type Context<'a>: Context + ?Sized;

    /// Whether formulas run often enough here to be worth a closure for each kind of operand.
    const IS_HOT: bool;

    fn loosely<'r>(context: &'r mut Self::Context<'_>) -> &'r mut dyn Context;
}

/// Any context at all.
pub(crate) struct Loose;

impl Host for Loose {
    type Context<'a> = dyn Context + 'a;

    const IS_HOT: bool = false;

    fn loosely<'r>(context: &'r mut Self::Context<'_>) -> &'r mut dyn Context {
        context
    }
}

pub(crate) type Closure<H, T> =
    Box<dyn for<'a> Fn(&mut <H as Host>::Context<'a>) -> T + Send + Sync>;

pub(crate) fn closure<H: Host, T>(
    run: impl for<'a> Fn(&mut H::Context<'a>) -> T + Send + Sync + 'static,
) -> Closure<H, T> {
    Box::new(run)
}

/// A compiled part of a formula.
pub(crate) enum Operand<H: Host> {
    Number(f64),
    /// A stat that takes no working out.
    Own(Stat),
    Target(Stat),
    Roll,
    Die(i64),
    Worked(Closure<H, f64>),
}

impl<H: Host> Operand<H> {
    pub fn worked(
        run: impl for<'a> Fn(&mut H::Context<'a>) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self::Worked(Box::new(run))
    }

    /// A name that the context is asked for each time.
    pub fn name(variable: Variable) -> Self {
        Self::worked(move |context| context.read(variable))
    }

    pub(super) fn into_closure(self) -> Closure<H, f64> {
        match self {
            Self::Number(number) => closure::<H, _>(move |_| number),
            Self::Own(stat) => closure::<H, _>(move |context| context.own(stat)),
            Self::Target(stat) => closure::<H, _>(move |context| context.target(stat)),
            Self::Roll => closure::<H, _>(|context| context.roll()),
            Self::Die(sides) => closure::<H, _>(move |context| die(context, sides)),
            Self::Worked(closure) => closure,
        }
    }

    /// Its value. Where it is worth sparing the test of its kind too, use `inlined!`.
    #[inline(always)]
    pub(super) fn of(&self, context: &mut H::Context<'_>) -> f64 {
        match *self {
            Self::Number(number) => number,
            Self::Worked(ref closure) => closure(context),
            _ => self.leaf(context),
        }
    }

    fn leaf(&self, context: &mut H::Context<'_>) -> f64 {
        match *self {
            Self::Own(stat) => context.own(stat),
            Self::Target(stat) => context.target(stat),
            Self::Die(sides) => die(context, sides),
            _ => context.roll(),
        }
    }
}

/// Binds `$name` to a closure whose type depends on which of some kinds an operand is, so that
/// `$body` is compiled once for each with the operand inside it.
macro_rules! inlined {
    ($name:ident = $operand:expr, [$($kind:ident)*] => $body:expr) => {
        if const { H::IS_HOT } {
            match $operand {
                $(Operand::$kind(leaf) => {
                    let $name = unboxed::<H>(move |_context| inlined!(@ $kind, _context, leaf));
                    $body
                })*
                Operand::Roll => {
                    let $name = unboxed::<H>(|context| context.roll());
                    $body
                }
                other => inlined!($name = other => $body),
            }
        } else {
            inlined!($name = $operand => $body)
        }
    };
    ($name:ident = $operand:expr => $body:expr) => {{
        let $name = $operand.into_closure();
        $body
    }};
    (@ Number, $context:ident, $number:ident) => { $number };
    (@ Own, $context:ident, $stat:ident) => { $context.own($stat) };
    (@ Target, $context:ident, $stat:ident) => { $context.target($stat) };
    (@ Die, $context:ident, $sides:ident) => { die($context, $sides) };
}

/// Tells the compiler that a closure takes a context of any lifetime.
fn unboxed<H: Host>(
    run: impl for<'a> Fn(&mut H::Context<'a>) -> f64 + Send + Sync + 'static,
) -> impl for<'a> Fn(&mut H::Context<'a>) -> f64 + Send + Sync + 'static {
    run
}

/// Works out two operands, left to right, and then what `how` makes of them.
fn join<H: Host, T>(
    left: Operand<H>,
    right: Operand<H>,
    how: impl for<'a> Fn(&mut H::Context<'a>, f64, f64) -> T + Send + Sync + 'static,
) -> Closure<H, T> {
    inlined!(left = left, [Own Die] => inlined!(right = right, [Number Own Target] => {
        closure::<H, T>(move |context| {
            let (left, right) = (left(context), right(context));
            how(context, left, right)
        })
    }))
}

/// A whole compiled formula.
pub(crate) enum Code<H: Host> {
    Number(Closure<H, f64>),
    Condition(Closure<H, bool>),
}

impl<H: Host> Code<H> {
    /// `names` says how each name is read.
    pub fn new(expr: &Expr, names: &dyn Fn(Variable) -> Operand<H>) -> Self {
        let compiler = Compiler { names };
        if expr.is_test() {
            Self::Condition(compiler.condition(expr))
        } else {
            Self::Number(compiler.number(expr).into_closure())
        }
    }

    /// Its value, which is a finite number. Any trouble is left in the context's [`Work`].
    #[inline(always)]
    pub fn value(&self, context: &mut H::Context<'_>) -> f64 {
        match self {
            Self::Number(number) => number(context),
            Self::Condition(holds) => holds(context).into(),
        }
    }

    #[inline(always)]
    pub fn holds(&self, context: &mut H::Context<'_>) -> bool {
        match self {
            Self::Number(number) => paper::is_true(number(context)),
            Self::Condition(holds) => holds(context),
        }
    }
}

impl Expr {
    pub(super) fn loosely(&self) -> Code<Loose> {
        Code::new(self, &Operand::name)
    }

    /// Compiles it and works it out once.
    pub fn value(&self, context: &mut dyn Context) -> Result<f64, Trouble> {
        *context.work() = Work::FULL;
        let value = self.loosely().value(context);
        context.work().result(value)
    }

    fn is_test(&self) -> bool {
        use Expr::{All, Any, Compare, Not, Test, Within};
        matches!(self, Not(_) | Test(..) | Within(..) | Compare(..) | All(_) | Any(_))
    }
}

pub(super) struct Compiler<'c, H: Host> {
    names: &'c dyn Fn(Variable) -> Operand<H>,
}

impl<H: Host> Compiler<'_, H> {
    pub fn number(&self, expr: &Expr) -> Operand<H> {
        /// Each link of a chain is a call within the next, so a longer one is a loop.
        const MOST_LINKS: usize = 8;
        match *expr {
            Expr::Number(number) => Operand::Number(number),
            Expr::Variable(variable) => (self.names)(variable),
            Expr::Die(sides) => Operand::Die(sides),
            Expr::Dice(pool) => Operand::<H>::worked(move |context| roll(context, pool)),
            Expr::Between(low, high, 1) => {
                Operand::<H>::worked(move |context| context.dice().even(low, high, 1) as f64)
            }
            Expr::Between(low, high, parts) => {
                Operand::<H>::worked(move |context| between(context, (low, high, parts)))
            }
            Expr::Sum(ref terms) => self.operate(self.number(&terms[0]), Operator::Add, &terms[1]),
            Expr::Chain(ref first, ref rest) if rest.len() <= MOST_LINKS => {
                let link = |left, link: &(Operator, Expr)| self.operate(left, link.0, &link.1);
                rest.iter().fold(self.number(first), link)
            }
            Expr::Chain(ref first, ref rest) => {
                let (first, rest) = (self.number(first), self.links(rest));
                Operand::<H>::worked(move |context| {
                    rest.iter().fold(first.of(context), |left, (operator, right)| {
                        let right = right.of(context);
                        apply(context, *operator, left, right)
                    })
                })
            }
            Expr::If(ref parts) => {
                let [then, otherwise] = [&parts[1], &parts[2]].map(|part| self.number(part));
                let holds = self.condition(&parts[0]);
                Operand::<H>::worked(move |context| {
                    if holds(context) { then.of(context) } else { otherwise.of(context) }
                })
            }
            Expr::Call(function, ref arguments) => self.call(function, arguments),
            Expr::Over(gather, group, ref each) => self.over(gather, group, each),
            Expr::With(ref arguments, ref body) => self.with(arguments, body),
            Expr::Argument(at) => {
                Operand::<H>::worked(move |it| it.arguments().get(at).copied().unwrap_or_default())
            }
            _ => {
                let holds = self.condition(expr);
                Operand::<H>::worked(move |context| holds(context).into())
            }
        }
    }

    fn condition(&self, expr: &Expr) -> Closure<H, bool> {
        match *expr {
            Expr::Not(ref inner) => {
                let holds = self.condition(inner);
                closure::<H, _>(move |context| !holds(context))
            }
            Expr::Within(name, [low, high]) => inlined!(name = (self.names)(name), [Own] => {
                closure::<H, _>(move |context| (low..=high).contains(&name(context)))
            }),
            Expr::Test(comparison, ref sides) => {
                let [left, right] = sides.each_ref().map(|side| self.number(side));
                join(left, right, move |_, left, right| comparison.holds(left, right))
            }
            Expr::Compare(ref first, ref rest) => {
                let (first, rest) = (self.number(first), self.links(rest));
                closure::<H, _>(move |context| {
                    let mut left = first.of(context);
                    rest.iter().all(|(comparison, right)| {
                        let right = right.of(context);
                        comparison.holds(std::mem::replace(&mut left, right), right)
                    })
                })
            }
            Expr::All(ref operands) => self.first_that_is::<false>(operands),
            Expr::Any(ref operands) => self.first_that_is::<true>(operands),
            _ => inlined!(number = self.number(expr), [Own] => {
                closure::<H, _>(move |context| paper::is_true(number(context)))
            }),
        }
    }

    fn links<T: Copy>(&self, links: &[(T, Expr)]) -> Vec<(T, Operand<H>)> {
        links.iter().map(|(link, operand)| (*link, self.number(operand))).collect()
    }

    fn operate(&self, left: Operand<H>, operator: Operator, right: &Expr) -> Operand<H> {
        let right = self.number(right);
        Operand::Worked(match operator {
            Operator::Add => join(left, right, |_, left, right| paper::add(left, right)),
            Operator::Multiply => join(left, right, |it, left, right| bounded(it, left * right)),
            _ => join(left, right, move |it, left, right| apply(it, operator, left, right)),
        })
    }

    /// `TRUTH` at the first operand that is so, and the rest roll no dice. Else its opposite.
    fn first_that_is<const TRUTH: bool>(&self, operands: &[Expr]) -> Closure<H, bool> {
        if let [first, second] = operands {
            let (first, second) = (self.condition(first), self.condition(second));
            return closure::<H, _>(move |it| if first(it) == TRUTH { TRUTH } else { second(it) });
        }
        let operands: Vec<_> = operands.iter().map(|operand| self.condition(operand)).collect();
        closure::<H, _>(move |it| operands.iter().any(|holds| holds(it) == TRUTH) == TRUTH)
    }
}

#[inline(always)]
fn die(context: &mut (impl Context + ?Sized), sides: i64) -> f64 {
    context.dice().even(1, sides, 1) as f64
}

#[inline(always)]
pub(super) fn roll(context: &mut (impl Context + ?Sized), pool: Pool) -> f64 {
    if context.work().take(pool.count) { context.dice().total(pool) } else { 0.0 }
}

pub(super) fn between(
    context: &mut (impl Context + ?Sized),
    (low, high, parts): (i64, i64, i64),
) -> f64 {
    context.dice().even(low, high, parts) as f64 / parts as f64
}

#[inline(always)]
pub(super) fn apply(
    context: &mut (impl Context + ?Sized),
    operator: Operator,
    left: f64,
    right: f64,
) -> f64 {
    match operator {
        Operator::Add => paper::add(left, right),
        Operator::Subtract => paper::add(left, -right),
        Operator::Multiply => bounded(context, left * right),
        _ if right == 0.0 => context.work().fail(Trouble::DivisionByZero),
        Operator::Divide => bounded(context, left / right),
        Operator::Remainder => paper::remainder(left, right),
    }
}

#[inline(always)]
pub(super) fn bounded(context: &mut (impl Context + ?Sized), value: f64) -> f64 {
    if value.abs() <= LARGEST { value } else { context.work().fail(Trouble::BeyondLimit) }
}

impl Comparison {
    #[inline(always)]
    pub(super) fn holds(self, left: f64, right: f64) -> bool {
        self as u8 >> (paper::compare(left, right) as i8 + 1) & 1 == 1
    }
}

/// The index of the `nth` of `count` things, counted from 1, or of the nearer end.
pub(super) fn place(nth: f64, count: usize) -> usize {
    (paper::floor(nth) as usize).clamp(1, count) - 1
}
