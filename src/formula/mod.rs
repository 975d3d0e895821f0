//! Formulas: parsed once into a tree whose names are already numbers, then worked out many times.

mod doubts;
mod eval;
mod lex;
mod parse;
mod variable;

pub(crate) use doubts::{certainty, doubts};
pub(crate) use eval::{Context, Trouble};
pub(crate) use parse::parse;
pub(crate) use variable::{Party, Trait, Variable};
pub use variable::{Scoped, Stat};

use crate::dice::Pool;

/// A parsed formula.
#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Number(f64),
    Variable(Variable),
    Dice(Pool),
    /// `random` or `uniform` between two plain numbers: its ends, and how many parts make 1.
    Between(i64, i64, i64),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Operators of one precedence, left to right. A list keeps a long sum from being a deep tree.
    Chain(Box<Expr>, Box<[(Operator, Expr)]>),
    /// `a < b <= c` holds when every link does, as in Python.
    Compare(Box<Expr>, Box<[(Comparison, Expr)]>),
    All(Box<[Expr]>),
    Any(Box<[Expr]>),
    Call(Function, Box<[Expr]>),
}

impl Expr {
    /// Visits the formula and every part of it.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        match self {
            Self::Number(_) | Self::Variable(_) | Self::Dice(_) | Self::Between(..) => {}
            Self::Negate(inner) | Self::Not(inner) => inner.walk(visit),
            Self::Chain(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|(_, part)| part.walk(visit));
            }
            Self::Compare(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|(_, part)| part.walk(visit));
            }
            Self::All(parts) | Self::Any(parts) | Self::Call(_, parts) => {
                parts.iter().for_each(|part| part.walk(visit));
            }
        }
    }

    /// Whether any part of it passes `test`.
    pub fn has(&self, test: fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= test(part));
        found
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Min,
    Max,
    Floor,
    Ceil,
    Round,
    Abs,
    If,
    Dice,
    Chance,
    Random,
    Uniform,
}

#[cfg(test)]
mod tests;
