//! A shortcut: a short formula of the commonest parts, as a flat list of steps.
//!
//! It gives the same value and makes the same draws as the tree does, without a call for each part.
//! The steps work on one number, and set it aside while they work out a right-hand side.

use super::eval::{bounded, quotient};
use super::functions::pool;
use super::{Comparison, Expr, Function, Operator, Party, Scoped, Trait, Trouble, Variable};
use crate::dice::{Dice, Pool};
use crate::paper;

const MOST_STEPS: usize = 200;
const MOST_ASIDE: usize = 8;

/// A number that lies ready: its bank, and its place there.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Place(u8, u16);

impl Place {
    const CONSTANTS: u8 = 0;
    const OWN: u8 = 1;
    const TARGET: u8 = 2;
    const ROLL: u8 = 3;
    /// The number itself. As a right-hand side, it goes with the last that was set aside.
    const NUMBER: Self = Self(4, 0);
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
enum Step {
    Load(Place),
    Read(Variable),
    Between(i64, i64, i64),
    Die(i64),
    Dice(Pool),
    SetAside,
    Add(Place),
    Apply(Operator, Place),
    Test(Comparison, Place),
    /// A function of the number, or of it and a right-hand side.
    Call(Function, Option<Place>),
    /// Goes on from a step if it is as true as this that a number lies between two ends.
    JumpIf(bool, Place, u16, [f64; 2]),
    Jump(u16),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Code {
    steps: Vec<Step>,
    constants: Vec<f64>,
}

/// The stats of a formula's two parties, and its `roll`.
pub(crate) struct Ready<'r> {
    pub own: &'r [f64],
    pub target: &'r [f64],
    pub roll: f64,
}

impl Code {
    /// `None` if it is too long, or has a part that there is no step for. Stats must be plain ones.
    pub fn of(expr: &Expr) -> Option<Self> {
        let mut code = Self::default();
        code.value(expr, 0)?;
        Some(code)
    }

    /// `read` gives each name that is not ready.
    #[inline(always)]
    pub fn run(
        &self,
        ready: Ready,
        dice: &mut Dice,
        read: impl Fn(Variable) -> f64,
    ) -> Result<f64, Trouble> {
        let banks = [&self.constants[..], ready.own, ready.target, &[ready.roll]];
        let fetch = |Place(bank, at)| {
            banks[usize::from(bank) % 4].get(usize::from(at)).copied().unwrap_or(0.0)
        };
        let (mut number, mut aside, mut depth, mut at) = (0.0, [0.0; MOST_ASIDE], 0_usize, 0);
        macro_rules! sides {
            ($right:expr) => {
                if $right.0 == Place::NUMBER.0 {
                    depth -= 1;
                    (aside[depth % MOST_ASIDE], number)
                } else {
                    (number, fetch($right))
                }
            };
        }
        while let Some(step) = self.steps.get(at) {
            at += 1;
            match *step {
                Step::Load(place) => number = fetch(place),
                Step::Read(variable) => number = read(variable),
                Step::Between(low, high, parts) => {
                    number = dice.even(low, high, parts) as f64 / parts as f64
                }
                Step::Die(sides) => number = dice.even(1, sides, 1) as f64,
                Step::Dice(pool) => number = dice.total(pool),
                Step::SetAside => (aside[depth % MOST_ASIDE], depth) = (number, depth + 1),
                Step::Add(right) => {
                    let (left, right) = sides!(right);
                    number = paper::add(left, right);
                }
                Step::Apply(operator, right) => {
                    let (left, right) = sides!(right);
                    number = match operator {
                        Operator::Add => paper::add(left, right),
                        Operator::Subtract => paper::add(left, -right),
                        Operator::Multiply => bounded(left * right)?,
                        _ => quotient(operator, left, right)?,
                    };
                }
                Step::Test(comparison, right) => {
                    let (left, right) = sides!(right);
                    number = comparison.holds(left, right).into();
                }
                Step::Call(function, right) => {
                    let (left, right) =
                        if let Some(right) = right { sides!(right) } else { (number, 0.0) };
                    number = match function {
                        Function::Dice => dice.total(pool(left, right)?),
                        Function::Min => left.min(right),
                        Function::Max => left.max(right),
                        Function::Floor => paper::floor(left),
                        Function::Ceil => paper::ceil(left),
                        Function::Round => paper::round(left),
                        Function::Chance => dice.chance(left).into(),
                        _ => left.abs(),
                    };
                }
                Step::JumpIf(truth, place, to, [low, high]) => {
                    let value = if place.0 == Place::NUMBER.0 { number } else { fetch(place) };
                    if (low <= value && value <= high) == truth {
                        at = to.into();
                    }
                }
                Step::Jump(to) => at = to.into(),
            }
        }
        Ok(number)
    }

    fn push(&mut self, step: Step) -> Option<usize> {
        self.steps.push(step);
        (self.steps.len() <= MOST_STEPS).then(|| self.steps.len() - 1)
    }

    /// Has some jumps go to the next step that is added.
    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.steps.len() as u16;
        for jump in jumps {
            if let Step::JumpIf(_, _, to, _) | Step::Jump(to) = &mut self.steps[jump] {
                *to = here;
            }
        }
    }

    fn place(&mut self, expr: &Expr) -> Option<Place> {
        Some(match *expr {
            Expr::Number(number) => {
                self.constants.push(number);
                Place(Place::CONSTANTS, self.constants.len() as u16 - 1)
            }
            Expr::Variable(Variable::Of(Party::Own, Trait::Stat(stat))) => {
                Place(Place::OWN, stat.0)
            }
            Expr::Variable(Variable::Of(Party::Target, Trait::Stat(stat))) => {
                Place(Place::TARGET, stat.0)
            }
            Expr::Variable(Variable::Scoped(Scoped::Roll)) => Place(Place::ROLL, 0),
            _ => return None,
        })
    }

    /// Adds the steps that make the number a formula's value, with so many set `aside` already.
    fn value(&mut self, expr: &Expr, aside: usize) -> Option<()> {
        use Function::{Abs, Ceil, Chance, Dice, Floor, Max, Min, Round};
        let last = match expr {
            _ if let Some(place) = self.place(expr) => Step::Load(place),
            Expr::Variable(variable) => Step::Read(*variable),
            Expr::Die(sides) => Step::Die(*sides),
            Expr::Dice(pool) => Step::Dice(*pool),
            Expr::Between(low, high, parts) => Step::Between(*low, *high, *parts),
            Expr::Sum(terms) => {
                self.value(&terms[0], aside)?;
                Step::Add(self.right(&terms[1], aside)?)
            }
            Expr::Test(comparison, sides) => {
                self.value(&sides[0], aside)?;
                Step::Test(*comparison, self.right(&sides[1], aside)?)
            }
            Expr::Chain(first, rest) => {
                self.value(first, aside)?;
                return rest.iter().try_for_each(|(operator, operand)| {
                    let right = self.right(operand, aside)?;
                    let step = if *operator == Operator::Add {
                        Step::Add(right)
                    } else {
                        Step::Apply(*operator, right)
                    };
                    self.push(step).map(drop)
                });
            }
            Expr::Call(function @ (Floor | Ceil | Round | Abs | Chance), arguments) => {
                self.value(&arguments[0], aside)?;
                Step::Call(*function, None)
            }
            Expr::Call(function @ (Dice | Min | Max), arguments) => {
                self.value(&arguments[0], aside)?;
                return arguments[1..].iter().try_for_each(|next| {
                    let right = self.right(next, aside)?;
                    self.push(Step::Call(*function, Some(right))).map(drop)
                });
            }
            Expr::If(parts) => return self.choose(&parts[0], [&parts[1], &parts[2]], aside),
            Expr::Not(_) | Expr::Within(..) | Expr::All(_) | Expr::Any(_) => {
                return self.choose(expr, [&Expr::Number(1.0), &Expr::Number(0.0)], aside);
            }
            _ => return None,
        };
        self.push(last).map(drop)
    }

    /// Makes a right-hand side ready to go with the number.
    fn right(&mut self, expr: &Expr, aside: usize) -> Option<Place> {
        self.place(expr).or_else(|| {
            self.push(Step::SetAside).filter(|_| aside < MOST_ASIDE)?;
            self.value(expr, aside + 1).map(|()| Place::NUMBER)
        })
    }

    fn choose(
        &mut self,
        condition: &Expr,
        [then, otherwise]: [&Expr; 2],
        aside: usize,
    ) -> Option<()> {
        let fails = self.jump_if(false, condition, aside)?;
        self.value(then, aside)?;
        let done = self.push(Step::Jump(0))?;
        self.land(fails);
        self.value(otherwise, aside)?;
        self.land([done]);
        Some(())
    }

    /// Adds the steps that jump if a condition is as true as `truth`, and returns those jumps.
    fn jump_if(&mut self, truth: bool, condition: &Expr, aside: usize) -> Option<Vec<usize>> {
        let mut jump = |truth, expr: &Expr, ends| {
            let place =
                self.place(expr).or_else(|| self.value(expr, aside).map(|()| Place::NUMBER))?;
            Some(vec![self.push(Step::JumpIf(truth, place, 0, ends))?])
        };
        match condition {
            Expr::Not(inner) => self.jump_if(!truth, inner, aside),
            Expr::Within(name, ends) => jump(truth, &Expr::Variable(*name), *ends),
            Expr::All(operands) | Expr::Any(operands) => {
                // The truth of one operand that settles the whole.
                let settles = matches!(condition, Expr::Any(_));
                let (last, others) = operands.split_last()?;
                let mut settled = Vec::new();
                for operand in others {
                    settled.extend(self.jump_if(settles, operand, aside)?);
                }
                let mut jumps = self.jump_if(truth, last, aside)?;
                if settles == truth {
                    jumps.extend(settled)
                } else {
                    self.land(settled)
                }
                Some(jumps)
            }
            _ => jump(!truth, condition, [0.0; 2]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::{Context, Stat, parse};

    const OWN: [f64; 3] = [0.0, 3.0, -0.7];
    const TARGET: [f64; 2] = [12.0, 0.1];

    struct Tree(Dice);

    fn read(variable: Variable) -> f64 {
        match variable {
            Variable::Of(party, Trait::Stat(Stat(at))) => {
                let stats = if party == Party::Own { &OWN[..] } else { &TARGET };
                stats.get(usize::from(at)).copied().unwrap_or(0.0)
            }
            Variable::Scoped(_) => 20.0,
            _ => 2.5,
        }
    }

    impl Context for Tree {
        fn read(&mut self, variable: Variable) -> f64 {
            read(variable)
        }

        fn dice(&mut self) -> &mut Dice {
            &mut self.0
        }
    }

    fn invented(rng: &mut fastrand::Rng, depth: u32) -> String {
        const LEAVES: &str =
            "0 1 2 0.3 a b c x y z roll other d6 2d4 3d6kh2 random(1,9) uniform(0,1)";
        const FORMS: [&str; 22] = [
            "(_ + _)",
            "(_ - _ + _)",
            "(_ * _)",
            "(_ / _)",
            "(_ % _)",
            "(_ < _)",
            "(_ == _)",
            "(_ != _)",
            "(b >= 3)",
            "(other < 2)",
            "(not _)",
            "(_ and _)",
            "(_ or _ or _)",
            "if(_, _, _)",
            "min(_, _, _)",
            "max(_, _)",
            "floor(_)",
            "ceil(_)",
            "round(_)",
            "abs(_)",
            "chance(_)",
            "dice(_, _)",
        ];
        if depth == 0 || rng.u8(..5) == 0 {
            return rng.choice(Vec::from_iter(LEAVES.split(' '))).unwrap().into();
        }
        let form = FORMS[rng.usize(..FORMS.len())];
        form.chars().map(|c| if c == '_' { invented(rng, depth - 1) } else { c.into() }).collect()
    }

    #[test]
    fn steps_give_the_value_and_make_the_draws_that_the_tree_does() {
        let (mut rng, mut compared) = (fastrand::Rng::with_seed(1), 0);
        for seed in 0..3_000 {
            let text = invented(&mut rng, 4);
            let expr = parse(&text, &mut |path, _| {
                let stat = |party, names: &str| {
                    let at = names.find(path[0])?;
                    Some(Variable::Of(party, Trait::Stat(Stat(at as u16))))
                };
                let other = if path[0] == "roll" {
                    Variable::Scoped(Scoped::Roll)
                } else {
                    Variable::Round
                };
                Ok(stat(Party::Own, "abc").or(stat(Party::Target, "xyz")).unwrap_or(other))
            });
            let expr = expr.unwrap_or_else(|_| panic!("{text}")).folded();
            let Some(code) = Code::of(&expr) else { continue };
            let (mut tree, mut dice) = (Tree(Dice::sampling(seed)), Dice::sampling(seed));
            let value = code.run(Ready { own: &OWN, target: &TARGET, roll: 20.0 }, &mut dice, read);
            assert_eq!(value, expr.value(&mut tree), "{text}");
            assert!(value.is_err() || dice.bookmark() == tree.0.bookmark(), "{text}");
            compared += u32::from(value.is_ok());
        }
        assert!(compared > 1_000, "only {compared} had a value");
    }
}
