//! What a formula needs from the fight around it, and what can keep it from having a value.

use smallvec::SmallVec;

use super::{Expr, Party, Scoped, Stat, Trait, Variable};
use crate::dice::{Dice, Effort, Vast};

/// The values that the function being worked out was called with.
pub(crate) type Arguments = SmallVec<[f64; 4]>;

/// What a formula needs from the fight around it.
pub(crate) trait Context {
    /// What a name comes to. Where reading goes wrong, it returns what [`Work::fail`] does.
    fn read(&mut self, variable: Variable) -> f64;

    fn dice(&mut self) -> &mut Dice;

    fn work(&mut self) -> &mut Work;

    fn arguments(&mut self) -> &mut Arguments;

    /// The commonest names, for a context that can read them with less.
    fn own(&mut self, stat: Stat) -> f64 {
        self.read(Variable::Of(Party::Own, Trait::Stat(stat)))
    }

    fn target(&mut self, stat: Stat) -> f64 {
        self.read(Variable::Of(Party::Target, Trait::Stat(stat)))
    }

    fn roll(&mut self) -> f64 {
        self.read(Variable::Scoped(Scoped::Roll))
    }

    /// Whether reading the names in a part leaves everything as it was. Then exact odds may try
    /// out that part where a formula repeats it, and branch on the total.
    fn is_repeatable(&self, _part: &Expr) -> bool {
        true
    }

    /// Those whom `total`, `most` and `least` go over.
    fn members(&mut self, group: Variable) -> SmallVec<[u32; 8]> {
        self.read(group);
        SmallVec::new()
    }

    /// Sets whom `each` means, and returns whom it meant.
    fn visit(&mut self, member: u32) -> u32 {
        member
    }
}

/// A context with no fight: some dice, and a function that gives each name.
pub(crate) struct Bare<F> {
    names: F,
    pub dice: Dice,
    work: Work,
    arguments: Arguments,
}

impl<F: FnMut(Variable) -> f64> Bare<F> {
    pub fn new(dice: Dice, names: F) -> Self {
        Self { names, dice, work: Work::FULL, arguments: Arguments::new() }
    }
}

impl<F: FnMut(Variable) -> f64> Context for Bare<F> {
    fn read(&mut self, variable: Variable) -> f64 {
        (self.names)(variable)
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

/// What one evaluation may still do, and the first trouble that it met.
///
/// A part in trouble counts as 0 and the rest goes on, so that no other part need look out for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Work {
    /// A step is one part of a formula worked out again, or one die of several.
    pub(super) steps: u32,
    /// How many formulas are being worked out for names in other formulas.
    pub(super) depth: u8,
    pub(super) trouble: Option<Trouble>,
    pub(super) effort: Effort,
}

impl Work {
    pub const FULL: Self =
        Self { steps: 10_000_000, depth: 0, trouble: None, effort: Effort::FULL };

    /// Ends the evaluation in `trouble`. Returns what stands in for the value meanwhile.
    #[cold]
    pub fn fail(&mut self, trouble: Trouble) -> f64 {
        self.trouble.get_or_insert(trouble);
        self.steps = 0;
        0.0
    }

    /// Takes so many steps. False, and in trouble, if there are not that many left.
    #[inline]
    pub(super) fn take(&mut self, steps: u32) -> bool {
        let Some(left) = self.steps.checked_sub(steps) else {
            self.fail(Trouble::TooMuchWork);
            return false;
        };
        self.steps = left;
        true
    }

    /// Makes all the work available for another evaluation.
    #[inline(always)]
    pub fn refresh(&mut self) {
        (self.steps, self.effort) = (Self::FULL.steps, Effort::FULL);
    }

    #[inline(always)]
    pub fn take_trouble(&mut self) -> Option<Trouble> {
        self.trouble.inspect(|_| self.trouble = None)
    }

    /// Begins on a formula that a name in another stands for. If true, [`rise`](Self::rise) follows.
    #[inline(always)]
    pub fn descend(&mut self) -> bool {
        const DEEPEST: u8 = 32;
        /// Stands for its parts, which would take as long to count as to work out.
        const STEPS: u32 = 50;
        if self.depth == DEEPEST {
            self.fail(Trouble::TooDeep);
        }
        let is_allowed = self.take(STEPS);
        self.depth += u8::from(is_allowed);
        is_allowed
    }

    #[inline(always)]
    pub fn rise(&mut self) {
        self.depth -= 1;
    }

    pub(super) fn result(&self, value: f64) -> Result<f64, Trouble> {
        self.trouble.map_or(Ok(value), Err)
    }
}

/// Why a formula has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Trouble {
    #[error("division by zero")]
    DivisionByZero,
    #[error("an amount beyond the limit of ±10¹²")]
    BeyondLimit,
    #[error("more than the limit of 10,000 dice in a term")]
    TooManyDice,
    #[error("a negative number of dice")]
    NegativeDice,
    #[error("a die with no sides")]
    NoSides,
    #[error("a range with nothing in it")]
    EmptyRange,
    #[error("a root of a negative number")]
    NegativeRoot,
    #[error("a logarithm of 0 or less")]
    NoLogarithm,
    #[error("more than the limit of 10,000,000 steps of work")]
    TooMuchWork,
    #[error("names that lead to other formulas beyond the limit of 32 deep")]
    TooDeep,
    #[error("more possibilities than can be counted within the limit of 1,500,000,000 steps")]
    Vast,
}

impl Trouble {
    pub fn remedy(self) -> &'static str {
        match self {
            Self::DivisionByZero => "guard the divisor, as in `a / max(1, b)`",
            Self::BeyondLimit => "use smaller numbers, or cap the result with `min`",
            Self::TooManyDice => "roll fewer dice",
            Self::NegativeDice => "guard the count, as in `dice(max(0, n), 6)`",
            Self::NoSides => "a die needs at least 1 side",
            Self::EmptyRange => "put the lower end first, as in `random(1, 6)`",
            Self::NegativeRoot => "guard the number, as in `sqrt(max(0, x))`",
            Self::NoLogarithm => "guard the number, as in `log(max(1, x))`",
            Self::TooMuchWork => {
                "repeat less: one `repeat` or `total` in another multiplies the work"
            }
            Self::TooDeep => "shorten the chain, and see that no formula leads back to itself",
            Self::Vast => "use fewer or smaller dice, or round each part with `floor`",
        }
    }
}

impl From<Vast> for Trouble {
    fn from(_: Vast) -> Self {
        Self::Vast
    }
}
