//! What a formula needs from the fight around it, and what can keep it from having a value.

use smallvec::SmallVec;

use super::Variable;
use crate::dice::{Dice, Effort, Vast};

/// What a formula needs from the fight around it.
pub(crate) trait Context {
    fn read(&mut self, variable: Variable) -> f64;

    fn dice(&mut self) -> &mut Dice;

    /// What a formula calls for each of its names. Where a name can stand for another formula, pass
    /// `work` on to [`value_within`](super::Expr::value_within); where reading can go wrong, return
    /// what [`Work::fail`] does.
    #[inline(always)]
    fn read_within(&mut self, variable: Variable, _work: &mut Work) -> f64 {
        self.read(variable)
    }

    /// Whether reading leaves everything as it was. Then exact odds may try out the part that a
    /// formula repeats, and branch on the total.
    fn is_repeatable(&self) -> bool {
        true
    }

    /// Those whom `total`, `most` and `least` go over.
    fn members(&mut self, _group: Variable) -> SmallVec<[u32; 8]> {
        SmallVec::new()
    }

    /// Sets whom `each` means, and returns whom it meant.
    fn visit(&mut self, member: u32) -> u32 {
        member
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
    pub(super) const FULL: Self =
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

    #[inline(always)]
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
