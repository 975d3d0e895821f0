//! Turns a formula that names entrants into one that looks for their badges on the two sides.
//!
//! The sides are the rulebook's teams 0 and 1.

use super::names::{BUILT_IN, EntrantNames, Outcome, Written};
use crate::compile::Linker;
use crate::formula::{Expr, Gather, Group, Operator, Party, Stat, Trait, Variable};
use crate::scenario::Given;

/// The most parts in a formula for a side. Each `total` inside another doubles them.
const MOST_PARTS: u32 = 1_000_000;

#[derive(Clone, Copy)]
pub(super) struct Side(u32);

impl Side {
    pub const BOTH: [Self; 2] = [Self(0), Self(1)];

    pub fn index(self) -> usize {
        self.0 as usize
    }

    fn other(self) -> Self {
        Self(1 - self.0)
    }

    fn total(self, each: Expr) -> Expr {
        Expr::Over(Gather::Total, Variable::Group(Group::Team(self.0)), each.into())
    }

    /// How many of it have a badge.
    pub fn has(self, badge: Stat) -> Expr {
        self.total(worn(badge))
    }

    /// A formula as this side reads it: a name that both sides have means its own. What it reads of
    /// a fight that is over is added to `given`.
    pub fn read(
        self,
        linker: &mut Linker,
        names: &EntrantNames,
        written: &Written,
        given: &mut Vec<Given>,
    ) -> Expr {
        let (mut expr, mut is_too_large) = (written.expr.clone(), false);
        expr.rewrite(&mut |part| {
            is_too_large |= matches!(part, Expr::Over(..)) && part.size() > MOST_PARTS;
            if let Some(placed) = self.place(part, names, given).filter(|_| !is_too_large) {
                *part = placed;
            }
        });
        if is_too_large {
            let problem = written.span.error("this formula goes over too many teams within teams");
            linker.problems.add(problem.hint("nest fewer of them"));
            return Expr::Number(0.0);
        }
        expr
    }

    /// What takes the place of one part, if that names anyone.
    fn place(self, part: &Expr, names: &EntrantNames, given: &mut Vec<Given>) -> Option<Expr> {
        let stat = |badge: u32| names.badges.stat(badge as usize);
        let either = |badge, on: &dyn Fn(Self) -> Expr| {
            Expr::If([self.has(stat(badge)), on(self), on(self.other())].into())
        };
        Some(match part.variable()? {
            Variable::Standing(badge) => either(badge, &|it| part.of(Variable::Standing(it.0))),
            Variable::TeamHealth(badge) => either(badge, &|it| part.of(Variable::TeamHealth(it.0))),
            Variable::Group(Group::Team(badge)) => {
                either(badge, &|it| part.of(Variable::Group(Group::Team(it.0))))
            }
            // Namesakes on one side count as their mean.
            Variable::Of(Party::Seat(badge), name) => either(badge, &|side| {
                let own = part.of(Variable::Of(Party::Each, name));
                let sum = side.total(Expr::If([worn(stat(badge)), own, Expr::Number(0.0)].into()));
                Expr::Chain(sum.into(), [(Operator::Divide, side.has(stat(badge)))].into())
            }),
            Variable::Given(at) => {
                let mut read = |number| part.of(give(given, number));
                match names.results[(at as usize).checked_sub(BUILT_IN.len())?] {
                    Outcome::Measured(at) => {
                        read(Given::Metric(BUILT_IN.len() + 2 * at + self.index()))
                    }
                    Outcome::Named { badge, draw } => {
                        let wins = [self, self.other()].map(|side| {
                            (side.has(names.badges.stat(badge)), read(Given::Outcome(side.index())))
                        });
                        first_of(wins.into(), read(Given::Outcome(draw.unwrap_or(usize::MAX))))
                    }
                }
            }
            _ => return None,
        })
    }
}

fn worn(badge: Stat) -> Expr {
    Expr::Variable(Variable::Of(Party::Each, Trait::Stat(badge)))
}

/// Whether all whom a formula reads are in the fight.
pub(super) fn all_present(names: &EntrantNames, written: &Written) -> Expr {
    let present = |&badge| Expr::Any(Side::BOTH.map(|it| it.has(names.badges.stat(badge))).into());
    Expr::All(written.about.iter().map(present).chain([Expr::Number(1.0)]).collect())
}

/// The value of the first of some cases whose condition holds. They are halved, and not chained, so
/// that many make no deep tree.
pub(super) fn first_of(mut cases: Vec<(Expr, Expr)>, otherwise: Expr) -> Expr {
    if cases.len() > 1 {
        let later = cases.split_off(cases.len() / 2);
        let any = Expr::Any(cases.iter().map(|case| case.0.clone()).collect());
        return Expr::If(
            [any, first_of(cases, Expr::Number(0.0)), first_of(later, otherwise)].into(),
        );
    }
    cases
        .into_iter()
        .fold(otherwise, |otherwise, (when, then)| Expr::If([when, then, otherwise].into()))
}

/// The name by which a goal or a metric reads a number of a fight that is over.
pub(super) fn give(given: &mut Vec<Given>, number: Given) -> Variable {
    given.push(number);
    Variable::Given((BUILT_IN.len() + given.len() - 1) as u32)
}
