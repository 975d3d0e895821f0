//! What was compiled at load, and the small handles by which components point into it.

use std::any::Any;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::seat::Seat;
use crate::base::{Name, Span};
use crate::formula::{Expr, Party, Scoped, Stat, Trait, Variable};

/// A number or a formula from a file, compiled once. Work it out with
/// [`Fight::eval`](crate::extend::Fight::eval).
///
/// As a field of a component it reads either `5` or `"2d6 + level"`. It needs tiltyard's own
/// reader, so it cannot stand under serde's `flatten` or in an untagged enum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Formula(pub(crate) u64);

impl Formula {
    /// A constant is its own bits. A program's number hides among the bits of a NaN.
    const PROGRAM: u64 = 0x7ffc << 48;

    pub(crate) const ONE: Self = Self::constant(1.0);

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

/// A name from a file, as a number. [`Fight::name`](crate::extend::Fight::name) gives the text back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label(pub(crate) u32);

/// A field that names a `[status.NAME]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StatusId(pub(crate) u32);

impl StatusId {
    /// The section that it points into.
    pub const SECTION: &'static str = "status";

    /// Its place among the section's [`Definitions`](crate::extend::Definitions).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A field that names a `[class.NAME]`, for [`Fight::summon`](crate::extend::Fight::summon).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassId(pub(crate) u32);

/// A field that names a type of damage, such as `fire`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DamageType(pub(crate) Stat);

impl DamageType {
    /// What formulas read as `takes.fire`: a fighter's multiplier for this type.
    pub fn multiplier(self) -> Stat {
        self.0
    }
}

/// A field that names one of a fighter's `decks`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Deck(pub(crate) Stat);

/// What sort of thing an attack is: its tags, the types and parts of its damage, and other mechanics' keys.
/// It comes from [`Linker::nature`](crate::extend::Linker::nature).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Nature(pub(crate) u32);

/// A field with the keys that other mechanics have on an attack. See
/// [`Definition::ATTACK_KEYS`](crate::extend::Definition::ATTACK_KEYS).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttackKeys(pub(crate) u32);

/// What a [`Nature`] stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Makeup {
    /// Those that formulas read as 1, after `tag.` and after `type.`.
    pub tags: Vec<Stat>,
    pub types: Vec<Stat>,
    pub parts: Vec<(DamageType, Formula)>,
    pub keys: AttackKeys,
}

/// A definition's table of named values, from [`Definition::LETS`](crate::extend::Definition::LETS).
/// [`Fight::bind`](crate::extend::Fight::bind) works them out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lets(pub(crate) u32);

/// The keys that a definition lends to whoever bears it, from
/// [`Linker::lent`](crate::extend::Linker::lent).
#[derive(Clone, Debug)]
pub struct Lent {
    /// The stat that switches their holder on.
    pub(crate) switch: Stat,
    /// What their formulas read after `source.`, and the stat in which the bearer keeps each.
    pub(crate) imprint: Vec<(Trait, Stat)>,
}

/// A field that names an item, for [`Fight::give`](crate::extend::Fight::give).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gift(pub(crate) u32);

/// What a [`Gift`] stands for: an item, a card or an action.
#[derive(Clone, Debug, Default)]
pub(crate) struct Present {
    pub name: Name,
    pub stats: Vec<(Stat, Formula)>,
    /// A holder of its other keys, for each time that one fighter can be given it.
    pub copies: Vec<Lent>,
    /// If it can be a card: the stats that count all of a deck, and those of this kind in it.
    pub card: Option<[Stat; 2]>,
}

/// What a player is shown of a card.
#[derive(Clone, Debug)]
pub(crate) struct CardFace {
    pub name: Name,
    /// By stat, the number or the formula as it is written.
    pub cost: IndexMap<Name, Name>,
}

#[derive(Debug)]
pub(crate) struct Program {
    pub expr: Expr,
    pub text: Name,
    pub span: Span,
    /// Each name that it reads, and where.
    pub reads: Vec<(Variable, Span)>,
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
    /// What someone has dealt or healed in the run.
    pub tallies: bool,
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
            tallies: self.tallies | other.tallies,
        }
    }
}

/// How a name that looks like a stat is worked out instead, each time that it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Derived {
    /// The stat, plus each formula that the fighter's holders provide for it.
    Sum,
    /// The product of those formulas, and so 1 without any.
    Product,
    /// A card from the deck that a holder provides.
    Draw,
    /// 1, plus the standing team-mates that are listed before the fighter.
    Place,
    /// A Fudge die, written `dF`.
    Fudge,
}

impl Derived {
    /// The names that have a built-in sense, unless a file or a mechanic has a stat of that name.
    pub const BUILT_IN: [(&str, Self); 2] = [("place", Self::Place), ("df", Self::Fudge)];

    pub fn is_built_in(self) -> bool {
        matches!(self, Self::Place | Self::Fudge)
    }
}

/// The fighters that a metric or an ending means by a team.
#[derive(Clone, Debug, Default)]
pub(crate) struct Team {
    /// Those who are always counted, and those who count only while they are in the fight.
    pub members: Vec<Seat>,
    pub visitors: Vec<Seat>,
}

/// Every formula and name of a scenario.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rulebook {
    pub programs: Vec<Arc<Program>>,
    /// The name of each [`Stat`], in lower case.
    pub stats: IndexSet<Name>,
    pub labels: IndexSet<Name>,
    /// Where each label was last written.
    pub label_spans: IndexMap<Label, Span>,
    /// By [`Gift`].
    pub gifts: Vec<Present>,
    /// By the name that follows `hand.` in a formula.
    pub cards: IndexMap<String, CardFace>,
    /// For each [`Lets`], its slots and their formulas, each after those that it reads.
    pub lets: Vec<Vec<(u16, Formula)>>,
    /// The name that each of those formulas has there.
    pub let_names: IndexMap<Formula, Name>,
    /// For each [`Nature`] but the first, which is that of nothing in particular.
    pub natures: IndexSet<Makeup>,
    /// Likewise, the components of each [`AttackKeys`].
    pub attack_keys: Vec<Vec<Arc<dyn Any + Send + Sync>>>,
    pub teams: Vec<Team>,
    /// The conditions that end a run, with the outcome of each.
    pub endings: Vec<(Name, Formula)>,
    /// By stat, and no longer than it need be.
    pub derived: Vec<Option<Derived>>,
    /// Each formula that any holder provides.
    pub provided: Vec<(Stat, Formula)>,
    /// The name that is above 0 for a fighter whom single attacks must go for.
    pub taunt: Option<Stat>,
    /// The stats that a mechanic has been handed, and so may read or change by itself.
    pub handed: IndexSet<Stat>,
    /// Whether any program reads `trigger.dealt`, which is otherwise no part of a state.
    pub reads_trigger_dealt: bool,
    /// By program: whether it reads `target`, itself or through a provided formula.
    aimed: Vec<bool>,
    /// By program: whether it has neither a target nor anything left to chance.
    certain: Vec<bool>,
    /// By stat: whether reading it may leave something to chance.
    chancy: Vec<bool>,
}

impl Rulebook {
    #[inline]
    pub fn program(&self, formula: Formula) -> Option<&Program> {
        self.programs.get(formula.as_constant().err()?).map(|program| &**program)
    }

    /// It only ever grows, so this changes whenever it does.
    pub fn size(&self) -> usize {
        let derived = self.derived.iter().flatten().count() + usize::from(self.taunt.is_some());
        let handles = self.labels.len() + self.lets.len() + self.natures.len();
        self.programs.len() + self.stats.len() + handles + derived
    }

    #[inline]
    pub fn makeup(&self, nature: Nature) -> Option<&Makeup> {
        self.natures.get_index(nature.0.checked_sub(1)? as usize)
    }

    pub fn stat(&self, name: &str) -> Option<Stat> {
        let index = self.stats.get_index_of(&Name::from(crate::base::text::fold(name)));
        index.map(|index| Stat(index as u16))
    }

    pub fn stat_name(&self, stat: Stat) -> Name {
        self.stats.get_index(stat.0.into()).cloned().unwrap_or_default()
    }

    pub fn label(&self, label: Label) -> Name {
        self.labels.get_index(label.0 as usize).cloned().unwrap_or_default()
    }

    #[inline]
    pub fn derivation(&self, stat: Stat) -> Option<Derived> {
        self.derived.get(usize::from(stat.0)).copied().flatten()
    }

    pub fn derive(&mut self, stat: Stat, how: impl Into<Option<Derived>>) {
        self.derived.resize(self.derived.len().max(usize::from(stat.0) + 1), None);
        self.derived[usize::from(stat.0)] = how.into();
    }

    #[inline]
    pub fn reads_target(&self, formula: Formula) -> bool {
        formula.as_constant().is_err_and(|index| self.aimed.get(index) == Some(&true))
    }

    #[inline]
    pub fn is_certain(&self, formula: Formula) -> bool {
        formula.as_constant().err().is_none_or(|index| self.certain.get(index) == Some(&true))
    }

    /// Whether a formula rolls dice or draws a card, itself or by a name.
    pub fn is_left_to_chance(&self, formula: Formula) -> bool {
        let is_chancy = |read: &(Variable, Span)| matches!(read.0, Variable::Of(_, Trait::Stat(stat)) if self.is_chancy(stat));
        let program = self.program(formula);
        program.is_some_and(|it| it.expr.has(Expr::is_chance) || it.reads.iter().any(is_chancy))
    }

    /// Whether reading a stat may roll dice or draw a card.
    pub fn is_chancy(&self, stat: Stat) -> bool {
        self.chancy.get(usize::from(stat.0)) == Some(&true)
    }

    /// Works out what follows from the formulas together. Call it when all are compiled.
    pub fn seal(&mut self) {
        let mut reads = self.programs.iter().flat_map(|program| &program.reads);
        self.reads_trigger_dealt =
            reads.any(|read| read.0 == Variable::Scoped(Scoped::TriggerDealt));

        let is_aimed = |program: &Program, stats: &[bool]| {
            program.reads.iter().any(|(variable, _)| match *variable {
                Variable::Of(Party::Own, Trait::Stat(stat)) => stats[usize::from(stat.0)],
                Variable::Distance(one, other) => [one, other].contains(&Party::Target),
                variable => matches!(variable, Variable::Of(Party::Target, _)),
            })
        };
        let aimed_stats = self.spread(|_| false, is_aimed);
        self.aimed = self.programs.iter().map(|program| is_aimed(program, &aimed_stats)).collect();

        let is_chancy = |program: &Program, stats: &[bool]| {
            program.expr.has(Expr::is_chance)
                || program.reads.iter().any(|(variable, _)| match *variable {
                    // Whom these mean may have to be drawn.
                    Variable::Of(Party::Enemy, _) => true,
                    Variable::Distance(one, other) => [one, other].contains(&Party::Enemy),
                    Variable::Of(_, Trait::Stat(stat)) => stats[usize::from(stat.0)],
                    _ => false,
                })
        };
        let draws = |stat| matches!(self.derivation(stat), Some(Derived::Draw | Derived::Fudge));
        self.chancy = self.spread(draws, is_chancy);
        let programs = self.programs.iter().zip(&self.aimed);
        self.certain =
            programs.map(|(program, aimed)| !aimed && !is_chancy(program, &self.chancy)).collect();
    }

    /// By stat: whether it `starts` with some property, or has a provided formula that `has` it,
    /// given the stats that do.
    fn spread(
        &self,
        starts: impl Fn(Stat) -> bool,
        has: impl Fn(&Program, &[bool]) -> bool,
    ) -> Vec<bool> {
        let mut stats: Vec<bool> = (0..self.stats.len() as u16).map(Stat).map(starts).collect();
        loop {
            let mut is_settled = true;
            for &(stat, formula) in &self.provided {
                if self.program(formula).is_some_and(|program| has(program, &stats)) {
                    is_settled &= std::mem::replace(&mut stats[usize::from(stat.0)], true);
                }
            }
            if is_settled {
                return stats;
            }
        }
    }
}
