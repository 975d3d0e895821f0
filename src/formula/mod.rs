//! Formulas: parsed once into a tree whose names are already numbers, then worked out many times.

mod eval;
mod lex;
mod parse;
mod variable;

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
