//! What was compiled at load, and the small handles by which components point into it.

use std::sync::Arc;

use indexmap::IndexSet;

use super::fight::Fight;
use crate::formula::{Expr, Stat, Variable};
use crate::source::Span;
use crate::text::Name;

/// A number or a formula from a file, compiled once. Work it out with [`Fight::eval`].
///
/// As a field of a component it reads either `5` or `"2d6 + level"`. It needs tiltyard's own
/// reader, so it cannot stand under serde's `flatten` or in an untagged enum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Formula(pub(crate) u64);

impl Formula {
    /// A constant is its own bits. A program's number hides among the bits of a NaN.
    const PROGRAM: u64 = 0x7ffc << 48;

    /// A formula that is always `value`, for a key's default.
    pub const fn constant(value: f64) -> Self {
        Self(if value.is_finite() { value.to_bits() } else { 0 })
    }

    /// Its value, if it is a plain number.
    #[inline]
    pub fn number(self) -> Option<f64> {
        self.as_constant().ok()
    }

    pub(crate) fn from_program(index: usize) -> Self {
        Self(Self::PROGRAM | index as u64)
    }

    /// The constant that this is, or else the index of its program.
    #[inline]
    pub(crate) fn as_constant(self) -> Result<f64, usize> {
        let value = f64::from_bits(self.0);
        if value.is_nan() { Err(self.0 as u32 as usize) } else { Ok(value) }
    }
}

/// A supply that is worked out once per run and then spent, such as `uses = "d4"`.
///
/// A component that holds one is state, and calls [`start`](Self::start) at
/// [`Moment::Enter`](super::Moment::Enter).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Count {
    pub(super) formula: Formula,
    left: u64,
}

impl Count {
    /// A supply that starts at `count`, for a key's default.
    pub const fn new(count: u32) -> Self {
        Self::of(Formula::constant(count as f64))
    }

    pub(crate) const fn of(formula: Formula) -> Self {
        Self { formula, left: 0 }
    }

    /// Fills the supply.
    #[inline]
    pub fn start(&mut self, fight: &mut Fight) {
        self.left = fight.count(self.formula);
    }

    /// How many are left.
    pub fn left(&self) -> u64 {
        self.left
    }

    /// Sets how many are left.
    pub fn set(&mut self, left: u64) {
        self.left = left;
    }

    /// Takes one. False if there is none.
    #[inline]
    pub fn spend(&mut self) -> bool {
        let any = self.left > 0;
        self.left -= u64::from(any);
        any
    }
}

/// A name from a file, as a number. [`Fight::name`] gives the text back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label(pub(crate) u32);

#[derive(Debug)]
pub(crate) struct Program {
    pub expr: Expr,
    pub text: Name,
    pub span: Span,
    /// Each name that it reads, and where.
    pub reads: Vec<(Variable, Span)>,
    pub reads_target: bool,
    /// The bits of the stats that it reads, if it reads nothing but its own fighter's stats.
    pub own_stats: Option<u64>,
}

/// Which of the things that are not usually part of a fight's state some formula reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reads {
    pub turn: bool,
    pub round: bool,
    pub encounter: bool,
    /// The run's totals of rounds and turns.
    pub totals: bool,
    pub trigger: bool,
    /// A starting value depends on the fight that its fighter enters.
    pub surroundings: bool,
}

impl Reads {
    pub fn or(self, other: Self) -> Self {
        Self {
            turn: self.turn | other.turn,
            round: self.round | other.round,
            encounter: self.encounter | other.encounter,
            totals: self.totals | other.totals,
            trigger: self.trigger | other.trigger,
            surroundings: self.surroundings | other.surroundings,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Book {
    pub programs: Vec<Arc<Program>>,
    /// The name of each [`Stat`], in lower case.
    pub stats: IndexSet<Name>,
    pub labels: IndexSet<Name>,
}

impl Book {
    pub fn program(&self, formula: Formula) -> Option<&Program> {
        self.programs.get(formula.as_constant().err()?).map(|program| &**program)
    }

    pub fn stat(&self, name: &str) -> Option<Stat> {
        self.stats
            .get_index_of(&Name::from(crate::text::fold(name)))
            .map(|index| Stat(index as u16))
    }

    pub fn stat_name(&self, stat: Stat) -> Name {
        self.stats.get_index(stat.0.into()).cloned().unwrap_or_default()
    }

    pub fn label(&self, label: Label) -> Name {
        self.labels.get_index(label.0 as usize).cloned().unwrap_or_default()
    }
}
