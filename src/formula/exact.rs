//! The exact odds of each value of a formula.
//!
//! Each mention of chance is a roll of its own, so the parts of a formula are independent, and its
//! odds follow from theirs. What a part does with its operands is not said again here: it is worked
//! out as in any fight, with dice that are steered through every combination of them.

use std::sync::Arc;

use super::eval::{Code, Loose, place};
use super::{Arguments, Context, Expr, Function, Gather, Operator, Trouble, Variable, Work};
use crate::dice::{Dice, Distribution, Effort, Vast};

type Odds = Result<Distribution, Trouble>;

impl Expr {
    /// Every value that it can have. It is in trouble if any way to work it out is.
    pub fn distribution(&self, context: &mut dyn Context) -> Odds {
        *context.work() = Work::FULL;
        Counting(context).odds(self)
    }
}

/// Stands in for the operands of one part: its names are their numbers, and draw from their odds.
struct Operands {
    odds: Vec<Result<Arc<Distribution>, Trouble>>,
    dice: Dice,
    work: Work,
    arguments: Arguments,
}

impl Operands {
    fn name(index: usize) -> Expr {
        Expr::Variable(Variable::Given(index as u32))
    }
}

impl Context for Operands {
    /// An operand's trouble counts only if it is reached: `if(true, 1, 1 / 0)` has none.
    fn read(&mut self, variable: Variable) -> f64 {
        let Variable::Given(index) = variable else { return 0.0 };
        match &self.odds[index as usize] {
            Ok(odds) => self.dice.branch(Ok(Arc::clone(odds))).unwrap_or_default(),
            Err(trouble) => self.work.fail(*trouble),
        }
    }

    fn dice(&mut self) -> &mut Dice {
        &mut self.dice
    }

    fn work(&mut self) -> &mut Work {
        &mut self.work
    }

    fn arguments(&mut self) -> &mut Arguments {
        &mut self.arguments
    }
}

/// Counts up odds in a context.
pub(super) struct Counting<'c>(pub &'c mut dyn Context);

impl Counting<'_> {
    /// Has steered dice branch on some totals, which only the first path to come here must `count`.
    #[cold]
    pub fn branch(&mut self, count: impl FnOnce(&mut Self) -> Odds) -> f64 {
        if let Some(total) = self.0.dice().branch_again() {
            return total;
        }
        let totals = match count(self) {
            Ok(totals) => Ok(Arc::new(totals)),
            Err(Trouble::Vast) => Err(Vast),
            Err(trouble) => {
                self.0.dice().steer().into_iter().for_each(|steer| steer.pass());
                return self.0.work().fail(trouble);
            }
        };
        self.0.dice().branch(totals).unwrap_or_default()
    }

    pub fn odds(&mut self, expr: &Expr) -> Odds {
        let pair = || [Operands::name(0), Operands::name(1)];
        match expr {
            Expr::Number(number) => Ok(Distribution::certain(*number)),
            Expr::Dice(pool) => Ok(pool.totals(&mut self.0.work().effort)?),
            Expr::Variable(_)
            | Expr::Within(..)
            | Expr::Die(_)
            | Expr::Between(..)
            | Expr::Over(..)
            | Expr::Argument(_) => self.by_every_path(expr),
            // An argument may be read twice, so the parts of a function are not independent.
            Expr::With(..) => self.by_every_path(expr),
            Expr::Sum(terms) => self.odds(&terms[0]).and_then(|first| {
                let second = self.odds(&terms[1])?;
                self.operated(Operator::Add, first, second)
            }),
            // Long lists are joined two at a time, since all their combinations would be too many.
            Expr::Chain(first, rest) => {
                rest.iter().try_fold(self.odds(first)?, |left, (operator, right)| {
                    let right = self.odds(right)?;
                    self.operated(*operator, left, right)
                })
            }
            Expr::Call(function @ (Function::Min | Function::Max), all) => {
                all[1..].iter().try_fold(self.odds(&all[0])?, |left, right| {
                    let right = self.odds(right)?;
                    self.ranked(usize::from(*function == Function::Min), &[left, right])
                })
            }
            Expr::Call(Function::NthHighest, all)
                if let [Expr::Number(nth), all @ ..] = &all[..] =>
            {
                let all = all.iter().map(|one| self.odds(one)).collect::<Result<Vec<_>, _>>()?;
                self.ranked(place(*nth, all.len()), &all)
            }
            Expr::All(all) | Expr::Any(all) => {
                let join = if let Expr::All(_) = expr { Expr::All } else { Expr::Any };
                all[1..].iter().try_fold(self.odds(&all[0])?, |left, right| {
                    let right = self.odds(right);
                    self.joined(&join(pair().into()), vec![Ok(left), right])
                })
            }
            _ => {
                let (mut outline, mut operands) = (expr.clone(), Vec::new());
                for part in outline.parts_mut().filter(|part| !matches!(part, Expr::Number(_))) {
                    let part = std::mem::replace(part, Operands::name(operands.len()));
                    operands.push(self.odds(&part));
                }
                if let Expr::Test(..) = expr {
                    self.allow_every_combination(operands.iter().flatten())?;
                }
                self.joined(&outline, operands)
            }
        }
    }

    pub fn odds_repeated(&mut self, each: &Expr, count: u32) -> Odds {
        Ok(self.odds(each)?.times(count.into(), &mut self.0.work().effort)?)
    }

    /// The odds of `total`, `most` or `least`.
    pub fn odds_over(&mut self, gather: Gather, members: &[u32], each: &Expr) -> Odds {
        let of = |own: &mut Self, member| {
            let before = own.0.visit(member);
            let odds = own.odds(each);
            own.0.visit(before);
            odds
        };
        members[1..].iter().try_fold(of(self, members[0])?, |left, &member| {
            let right = of(self, member)?;
            match gather {
                Gather::Total => self.operated(Operator::Add, left, right),
                Gather::Most => self.ranked(0, &[left, right]),
                Gather::Least => self.ranked(1, &[left, right]),
            }
        })
    }

    fn ranked(&mut self, higher: usize, all: &[Distribution]) -> Odds {
        Ok(Distribution::ranked(higher, all, &mut self.0.work().effort)?)
    }

    fn operated(&mut self, operator: Operator, left: Distribution, right: Distribution) -> Odds {
        match operator {
            Operator::Add => Ok(left.plus(&right, &mut self.0.work().effort)?),
            Operator::Subtract => Ok(left.plus(&right.negated(), &mut self.0.work().effort)?),
            _ => {
                self.allow_every_combination([&left, &right])?;
                let rest = [(operator, Operands::name(1))];
                let outline = Expr::Chain(Operands::name(0).into(), rest.into());
                self.joined(&outline, vec![Ok(left), Ok(right)])
            }
        }
    }

    fn allow_every_combination<'d>(
        &mut self,
        of: impl IntoIterator<Item = &'d Distribution>,
    ) -> Result<(), Vast> {
        let ways: f64 = of.into_iter().map(|one| one.possibilities().len() as f64).product();
        self.0.work().effort.allows(ways * Effort::POSSIBILITY)
    }

    /// The odds of an `outline` whose names are these `operands`.
    fn joined(&mut self, outline: &Expr, operands: Vec<Odds>) -> Odds {
        let odds = operands.into_iter().map(|odds| odds.map(Arc::new)).collect();
        let mut operands = Operands {
            odds,
            dice: Dice::sampling(0),
            work: *self.0.work(),
            arguments: Arguments::new(),
        };
        let odds = Counting(&mut operands).by_every_path(outline);
        *self.0.work() = operands.work;
        odds
    }

    /// Works a formula out once for each way that its dice can fall.
    fn by_every_path(&mut self, expr: &Expr) -> Odds {
        let own_dice = std::mem::replace(self.0.dice(), Dice::steered());
        let (code, mut values) = (expr.loosely(), Vec::new());
        let done = loop {
            match self.next_path(&code, &mut values) {
                Ok(true) => {}
                done => break done,
            }
        };
        *self.0.dice() = own_dice;
        done.map(|_| Distribution::new(values))
    }

    /// Adds the value of one path. False if that was the last.
    fn next_path(
        &mut self,
        code: &Code<Loose>,
        values: &mut Vec<(f64, f64)>,
    ) -> Result<bool, Trouble> {
        let before = *self.0.work();
        self.0.work().trouble = None;
        let value = code.value(self.0);
        let after = *self.0.work();
        // Each path is an evaluation of its own, with all the steps that this one has left.
        *self.0.work() = Work { effort: after.effort, ..before };
        let Some(steer) = self.0.dice().steer() else { return Ok(false) };
        let (counted, paths, p) = (steer.take_effort(), steer.least_paths(), steer.probability());
        let (goes_on, effort) = (steer.advance(), &mut self.0.work().effort);
        effort.spend(counted + Effort::POSSIBILITY)?;
        effort.allows(paths.saturating_sub(values.len() as u64) as f64 * Effort::POSSIBILITY)?;
        values.push((after.result(value)?, p));
        effort.spend(f64::from(before.steps.saturating_sub(after.steps)))?;
        Ok(goes_on)
    }
}
