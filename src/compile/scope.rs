//! Which names a formula may read, and who must have the stats among them.

use super::Linker;
use crate::engine::Reads;
use crate::error::Diagnostic;
use crate::formula::{Party, Scoped, Stat, Trait, Variable};
use crate::source::Span;

/// Whom a formula or a status is aimed at, as seen by the fighter that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side {
    /// The fighter itself.
    Own,
    /// Anyone on its team, itself included.
    Allies,
    /// Anyone on another team.
    Enemies,
}

/// The names that a formula may read. Anything else is an error at load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    pub(super) target: Option<Side>,
    scoped: u8,
    source: bool,
    starting: bool,
    health: bool,
    names: bool,
}

impl Scope {
    /// Numbers and dice, and no names at all.
    pub const NONE: Self = Self {
        target: None,
        scoped: 0,
        source: false,
        starting: false,
        health: true,
        names: false,
    };

    /// The fighter's own names, and the fight's, such as `round`.
    pub const OWN: Self = Self { names: true, ..Self::NONE };

    /// Those, and an enemy's after `target.`.
    pub const FIGHT: Self = Self::OWN.aimed_at(Side::Enemies);

    /// A status: its bearer's names, `stacks`, and its applier's after `source.`.
    pub const STATUS: Self = Self { source: true, ..Self::OWN.with(Scoped::Stacks) };

    /// A count, which is worked out as its fighter enters.
    pub(crate) const COUNT: Self = Self { starting: true, ..Self::OWN };

    /// A stat or the starting health, which come before there is any health to read.
    pub(crate) const BIRTH: Self = Self { health: false, ..Self::COUNT };

    /// The same, with `target` someone on `side`.
    pub const fn aimed_at(self, side: Side) -> Self {
        Self { target: Some(side), ..self }
    }

    /// The same, and `name` too.
    pub const fn with(self, name: Scoped) -> Self {
        Self { scoped: self.scoped | 1 << name as u8, ..self }
    }

    /// Why `variable`, written as `name`, cannot be read here.
    fn refuse(self, variable: Variable, name: &str) -> Option<Diagnostic> {
        let hint = match variable {
            _ if !self.names => "only numbers and dice can".into(),
            Variable::Of(Party::Target, _) if self.target.is_none() => {
                "there is no target here".into()
            }
            Variable::Of(Party::Source, _) if !self.source => "only a status has a source".into(),
            Variable::Of(_, Trait::Health | Trait::MaxHealth) if !self.health => {
                "health is worked out from the stats, after them".into()
            }
            Variable::Scoped(name) if self.scoped & 1 << name as u8 == 0 => {
                format!("it can be read in {}", name.habitat())
            }
            _ => return None,
        };
        Some(Diagnostic::error(format!("`{name}` cannot be read here")).hint(hint))
    }
}

/// A stat that someone must have.
#[derive(Clone, Debug)]
pub(crate) struct Need {
    pub side: Side,
    pub stat: Stat,
    pub span: Span,
}

/// What the components read so far ask of a scenario.
#[derive(Clone, Debug, Default)]
pub(crate) struct Demands {
    pub needs: Vec<Need>,
    /// What a definition's formulas read of whoever applies it.
    pub source_needs: Vec<Need>,
    pub sections: Vec<&'static str>,
    pub reads: Reads,
}

impl Demands {
    /// Takes on what a definition demands, when it is applied to someone on `side`.
    pub(super) fn apply(&mut self, section: &'static str, applied: &Self, side: Side) {
        self.needs.extend(applied.needs.iter().map(|need| Need { side, ..need.clone() }));
        self.needs.extend_from_slice(&applied.source_needs);
        self.sections.push(section);
        self.reads = self.reads.or(applied.reads);
    }
}

impl Linker {
    /// Checks one name of a formula against its scope, and notes what it demands.
    pub(super) fn admit(&mut self, variable: Variable, span: &Span, scope: Scope) {
        if let Some(problem) = scope.refuse(variable, span.text()) {
            return self.problems.add(problem.at(span));
        }
        self.lints.see_name(variable, span, scope);
        // A status counts as a starting value, since anyone may bear it from the start.
        let reads = &mut self.demands.reads;
        match variable {
            Variable::Of(party, Trait::Stat(stat)) => {
                self.read_stats.insert(stat);
                if !self.is_offered(stat) {
                    let side = scope.target.filter(|_| party == Party::Target).unwrap_or(Side::Own);
                    let need = Need { side, stat, span: span.clone() };
                    match party {
                        Party::Source => self.demands.source_needs.push(need),
                        _ => self.demands.needs.push(need),
                    }
                }
            }
            Variable::Of(_, Trait::Turn) => reads.turn = true,
            Variable::Round => reads.round = true,
            Variable::Encounter => {
                reads.encounter = true;
                reads.surroundings |= scope.starting || scope.source;
            }
            Variable::Of(_, Trait::Enemies | Trait::Allies) => {
                reads.surroundings |= scope.starting || scope.source
            }
            Variable::Scoped(Scoped::TriggerRoll | Scoped::TriggerDealt) => reads.trigger = true,
            _ => {}
        }
    }
}
