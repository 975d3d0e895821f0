//! Which names a formula may read, and who must have the stats among them.

use super::Linker;
use crate::base::{Diagnostic, Span};
use crate::engine::{Capability, Derived, Program};
use crate::formula::{Group, Party, Scoped, Stat, Trait, Variable};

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
    /// Anyone else on its team.
    OtherAllies,
    /// Anyone at all.
    Anyone,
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
    /// Whose side `target` is on depends on where the formula is read from.
    is_loose: bool,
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
        is_loose: false,
    };

    /// The fighter's own names, and the fight's, such as `round`.
    pub const OWN: Self = Self { names: true, ..Self::NONE };

    /// Those, and an enemy's after `target.`.
    pub const FIGHT: Self = Self::OWN.aimed_at(Side::Enemies);

    /// A status: its bearer's names, `stacks`, and its applier's after `source.`.
    pub const STATUS: Self = Self { source: true, ..Self::OWN.with(Scoped::Stacks) };

    /// A formula that is [provided](Linker::provide) under a name. Its `target`, `roll`, `blow` and
    /// `dealt` are those of whichever formula reads that name.
    pub const PROVIDED: Self = Self {
        is_loose: true,
        ..Self::FIGHT.with(Scoped::Roll).with(Scoped::Blow).with(Scoped::Dealt)
    };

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

    pub(super) fn is_of_status(self) -> bool {
        self.source
    }

    fn has(self, name: Scoped) -> bool {
        self.scoped & 1 << name as u8 != 0
    }

    /// Why `variable`, written as `name`, cannot be read here.
    fn refuse(self, variable: Variable, name: &str) -> Option<Diagnostic> {
        let hint = match variable {
            _ if !self.names => "only numbers and dice can".into(),
            Variable::Of(Party::Target, _) if self.target.is_none() => {
                "there is no target here".into()
            }
            Variable::Of(Party::Source, _) if !self.source && !self.starting => {
                "only a status, and the starting values of a summons, have a source".into()
            }
            Variable::Distance(_, Party::Target) if self.target == Some(Side::Own) => {
                "its target is itself; for the nearest enemy, write `least(enemies, each.distance)`"
                    .into()
            }
            Variable::Distance(..) if self.starting => {
                "nobody has a place yet as starting values are worked out".into()
            }
            Variable::Of(Party::Enemy, _) if self.starting => {
                "nobody has aimed yet as starting values are worked out".into()
            }
            Variable::Of(Party::Own, Trait::Health | Trait::MaxHealth) if !self.health => {
                "health is worked out from the stats, after them".into()
            }
            Variable::Scoped(name) if !self.has(name) => {
                format!("it can be read in {}", name.habitat())
            }
            _ => return None,
        };
        Some(Diagnostic::error(format!("`{name}` cannot be read here")).hint(hint))
    }
}

impl Linker {
    /// Checks the names of a formula against its scope, and notes what they demand.
    pub(super) fn admit_all(&mut self, program: &Program, scope: Scope) {
        let groups = program.reads.iter().filter_map(|read| match read.0 {
            Variable::Group(Group::Allies) => Some(Side::OtherAllies),
            Variable::Group(Group::Enemies) => Some(Side::Enemies),
            _ => None,
        });
        let each = groups.clone().next().filter(|&first| groups.clone().all(|side| side == first));
        program.reads.iter().for_each(|(variable, span)| self.admit(*variable, span, scope, each));
    }

    /// `each` is whom `each.` reads, if that is known.
    pub(super) fn admit(
        &mut self,
        variable: Variable,
        span: &Span,
        scope: Scope,
        each: Option<Side>,
    ) {
        if let Some(problem) = scope.refuse(variable, span.text()) {
            return self.problems.add(problem.at(span));
        }
        self.see_name(variable, span, scope);
        let demands = &mut self.demands;
        // A status counts as a starting value, since anyone may bear it from the start.
        let is_starting = scope.starting || scope.source;
        match variable {
            Variable::Of(_, Trait::Turn) => demands.reads.turn = true,
            Variable::Round => demands.reads.round = true,
            Variable::Encounter => demands.reads.encounter = true,
            Variable::Type(_) | Variable::Scoped(Scoped::TriggerRoll | Scoped::TriggerDealt) => {
                demands.reads.trigger = true
            }
            Variable::Scoped(Scoped::Blow) => {
                demands.reads.trigger |= scope.has(Scoped::TriggerRoll)
            }
            Variable::Of(Party::Own, Trait::Stat(stat)) if is_starting => {
                demands.starting_stats.push(stat)
            }
            _ => {}
        }
        demands.reads.trigger |=
            matches!(variable, Variable::Of(Party::Enemy, _)) && scope.has(Scoped::TriggerRoll);
        let looks_around = matches!(
            variable,
            Variable::Encounter
                | Variable::Group(_)
                | Variable::Of(Party::Enemy, _)
                | Variable::Of(_, Trait::Enemies | Trait::Allies)
        );
        demands.reads.surroundings |= is_starting && looks_around;
        if scope.starting && matches!(variable, Variable::Of(Party::Source, _)) {
            demands.reads_source.get_or_insert_with(|| span.clone());
        }

        let Variable::Of(party, Trait::Stat(stat)) = variable else { return };
        self.read_stats.insert(stat);
        if self.built_in(stat) == Some(Derived::Place) {
            self.can(Capability::TELL_APART);
        }
        let side = match party {
            Party::Target => scope.target.filter(|_| !scope.is_loose),
            Party::Enemy => Some(Side::Enemies),
            Party::Each => each,
            _ => Some(Side::Own),
        };
        if !self.is_offered(stat) {
            let (side, is_loose) = (side.unwrap_or(Side::Anyone), side.is_none());
            let need = Need { side, stat, span: span.clone(), is_loose };
            match party {
                Party::Source => self.demands.source_needs.push(need),
                _ => self.demands.needs.push(need),
            }
        }
    }
}

/// A stat that someone must have.
#[derive(Clone, Debug)]
pub(crate) struct Need {
    pub side: Side,
    pub stat: Stat,
    pub span: Span,
    /// Whether there is no telling whose stat is read. Then it is enough that anybody has it.
    pub is_loose: bool,
}
