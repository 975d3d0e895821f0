//! Formulas: parsed into a tree whose names are already numbers, compiled, and worked out many times.

mod bounds;

mod context;
mod doubts;
mod eval;
mod exact;
mod fold;
mod foreign;
mod functions;
mod lex;
mod mistake;
mod notation;
mod parse;
mod variable;
mod words;

pub(crate) use bounds::Bounds;
pub(crate) use context::{Arguments, Bare, Context, Trouble, Work};
pub(crate) use doubts::{certainty, doubts};
pub(crate) use eval::{Code, Host, Operand};
pub(crate) use mistake::Mistake;
pub(crate) use notation::dice_hint;
pub(crate) use parse::{Names, Nesting, parse, parse_header, parse_within};
pub(crate) use variable::{Group, Party, Trait, Variable};
pub use variable::{Scoped, Stat};

use smallvec::SmallVec;

use crate::dice::Pool;

/// A parsed formula.
#[derive(Clone, Debug)]

pub(crate) enum Expr {
    Number(f64),
    Variable(Variable),
    /// One plain die, of so many sides.
    Die(i64),
    Dice(Pool),
    /// `random` or `uniform` between two plain numbers: its ends, and how many parts make 1.
    Between(i64, i64, i64),
    Not(Box<Expr>),
    Sum(Box<[Expr; 2]>),
    /// Operators of one precedence, left to right. A list keeps a long sum from being a deep tree.
    Chain(Box<Expr>, Box<[(Operator, Expr)]>),
    /// One comparison.
    Test(Comparison, Box<[Expr; 2]>),
    /// A name compared with a plain number: whether it lies between two ends, which are included.
    Within(Variable, [f64; 2]),
    /// `a < b <= c` holds when every link does, as in Python.
    Compare(Box<Expr>, Box<[(Comparison, Expr)]>),
    All(Box<[Expr]>),
    Any(Box<[Expr]>),
    If(Box<[Expr; 3]>),
    Call(Function, Box<[Expr]>),
    /// A formula for each member of a group.
    Over(Gather, Variable, Box<Expr>),
    /// A call of one of a file's own functions: its arguments, and its formula.
    With(Box<[Expr]>, Box<Expr>),
    /// In such a formula, the value of the argument at this place.
    Argument(usize),
}

/// The parts directly inside a formula, borrowed as it is.
macro_rules! parts {
    ($expr:expr, $($borrow:tt)+) => {{
        let mut parts = SmallVec::<[_; 4]>::new();
        match $expr {
            Expr::Number(_) | Expr::Variable(_) | Expr::Die(_) | Expr::Dice(_) | Expr::Between(..) | Expr::Within(..) | Expr::Argument(_) => {}
            Expr::Not(inner) | Expr::Over(_, _, inner) => parts.push($($borrow)+ **inner),
            Expr::Sum(two) | Expr::Test(_, two) => parts.extend($($borrow)+ **two),
            Expr::If(three) => parts.extend($($borrow)+ **three),
            Expr::All(all) | Expr::Any(all) | Expr::Call(_, all) => parts.extend(all),
            Expr::With(arguments, body) => {
                parts.extend(arguments);
                parts.push($($borrow)+ **body);
            }
            Expr::Chain(first, rest) => {
                parts.push($($borrow)+ **first);
                parts.extend(rest.into_iter().map(|(_, part)| part));
            }
            Expr::Compare(first, rest) => {
                parts.push($($borrow)+ **first);
                parts.extend(rest.into_iter().map(|(_, part)| part));
            }
        }
        parts.into_iter()
    }};
}

impl Expr {
    fn parts_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        parts!(self, &mut)
    }

    /// Visits the formula and every part of it.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        parts!(self, &).for_each(|part| part.walk(visit));
    }

    /// Lets `change` replace every part of the formula, the innermost first.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        self.parts_mut().for_each(|part| part.rewrite(change));
        change(self);
    }

    /// The name that this part itself reads.
    pub fn variable(&self) -> Option<Variable> {
        match self {
            Self::Variable(name) | Self::Within(name, _) | Self::Over(_, name, _) => Some(*name),
            _ => None,
        }
    }

    /// This part, reading another name in place of its own.
    pub fn of(&self, variable: Variable) -> Self {
        let mut part = self.clone();
        if let Self::Variable(name) | Self::Within(name, _) | Self::Over(_, name, _) = &mut part {
            *name = variable;
        }
        part
    }

    /// Whether any part of it passes `test`.
    pub fn has(&self, test: fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= test(part));
        found
    }

    /// The arguments of its `chance` calls, in the order written. Those in the formulas of a file's
    /// own functions are not written in it.
    pub fn chances(&self) -> Vec<&Self> {
        match self {
            Self::With(arguments, _) => arguments.iter().flat_map(Self::chances).collect(),
            Self::Call(Function::Chance, own) => {
                own.iter().chain(own.iter().flat_map(Self::chances)).collect()
            }
            _ => parts!(self, &).flat_map(Self::chances).collect(),
        }
    }

    /// Whether it has a division, or a number that is not whole.
    pub fn has_fractions(&self) -> bool {
        self.has(|part| match part {
            Self::Number(number) => number.fract() != 0.0,
            Self::Between(_, _, parts) => *parts != 1,
            Self::Chain(_, rest) => rest.iter().any(|link| link.0 == Operator::Divide),
            _ => false,
        })
    }

    /// Whether it takes a name's value as it comes, and not only to test it or to cap it.
    pub fn passes_on(&self, name: Variable) -> bool {
        match self {
            Self::Variable(variable) => *variable == name,
            Self::Call(Function::Min, two) if matches!(**two, [_, Self::Number(_)]) => false,
            _ => !self.is_condition() && parts!(self, &).any(|part| part.passes_on(name)),
        }
    }

    /// How many parts it has.
    pub fn size(&self) -> u32 {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }

    /// Whether this part itself rolls dice.
    pub fn is_dice(&self) -> bool {
        matches!(self, Self::Die(_) | Self::Dice(_) | Self::Call(Function::Dice, _))
    }

    /// Whether this part itself draws a number.
    pub fn is_roll(&self) -> bool {
        use Function::{Pick, Random, Uniform};
        self.is_dice() || matches!(self, Self::Between(..) | Self::Call(Pick | Random | Uniform, _))
    }

    /// Whether this part itself leaves anything to chance.
    pub fn is_chance(&self) -> bool {
        self.is_roll() || matches!(self, Self::Call(Function::Chance, _))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Each has a bit for every order of two numbers in which it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comparison {
    Less = 0b001,
    Equal = 0b010,
    Greater = 0b100,
    AtMost = 0b011,
    AtLeast = 0b110,
    Unequal = 0b101,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Min,
    Max,
    Floor,
    Ceil,
    Round,
    Abs,
    Clamp,
    /// `**`.
    Power,
    Sqrt,
    Log,
    Exp,
    Nth,
    NthHighest,
    Dice,
    Chance,
    Random,
    Uniform,
    Pick,
    Repeat,
    Reroll,
}

/// What is made of a formula's values for the members of a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gather {
    Total,
    Most,
    Least,
}

#[cfg(test)]
mod tests;
