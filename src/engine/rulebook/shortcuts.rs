//! What can be told of each formula at load, so that it can be worked out with less.

use std::sync::Arc;

use super::{Formula, Program, Rulebook};
use crate::formula::{Code, Expr, Party, Scoped, Trait, Variable};

/// A program that reads only the health and plain stats of its two parties, `roll`, `stacks` and
/// the names of a `let`.
#[derive(Clone, Debug)]
pub(crate) struct Simple {
    pub code: Code,
    pub reads_target: bool,
    pub reads_own_health: bool,
    /// The bits of the stats that it reads of its own fighter, and of its target.
    pub own_stats: u64,
    pub target_stats: u64,
}

/// What a program reads that a step may have changed. It reads nothing of the step that a
/// probe does not keep, and changes nothing but the dice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Needs {
    /// The bits of the stats, of anyone.
    pub stats: u64,
    pub health: bool,
    pub locals: bool,
}

impl Rulebook {
    /// `formula` is not a constant.
    #[inline]
    pub fn simple(&self, formula: Formula) -> Option<&Simple> {
        self.simple.get(formula.0 as u32 as usize)?.as_ref()
    }

    /// `None` for a program that cannot be probed, or that reads too little to be worth it.
    pub fn needs(&self, formula: Formula) -> Option<Needs> {
        *self.needs.get(formula.as_constant().err()?)?
    }

    pub(super) fn find_needs(&mut self) {
        let is_self_contained = |program: &Program| {
            program.reads.iter().all(|&(variable, _)| match variable {
                Variable::Of(Party::Enemy | Party::Source, _) => false,
                Variable::Scoped(name) => matches!(name, Scoped::Roll | Scoped::Stacks),
                Variable::Given(_) | Variable::Type(_) => false,
                _ => true,
            })
        };
        let mut provided = self.provided.iter().filter_map(|provided| self.program(provided.1));
        let can_derive = provided.all(is_self_contained) && !self.has_decks;
        let needs = |program: &Arc<Program>| {
            let (mut needs, mut is_worth_it) =
                (Needs { stats: 0, health: false, locals: false }, false);
            for &(variable, _) in &program.reads {
                match variable {
                    Variable::Of(party, Trait::Stat(stat)) if self.derivation(stat).is_some() => {
                        // One who is named by an ending has no target, and might have to aim.
                        let can_derive =
                            can_derive && !matches!(party, Party::Seat(_) | Party::Each);
                        (needs, is_worth_it) = (
                            can_derive.then_some(Needs {
                                stats: u64::MAX,
                                health: true,
                                locals: true,
                            })?,
                            true,
                        );
                    }
                    Variable::Of(_, Trait::Stat(stat)) => {
                        is_worth_it |= needs.stats != 0;
                        needs.stats |= stat.bit();
                    }
                    Variable::Local(_) => needs.locals = true,
                    Variable::Scoped(Scoped::Stacks) => {}
                    Variable::Scoped(_) => is_worth_it = true,
                    _ => (needs.health, is_worth_it) = (true, true),
                }
            }
            let is_worth_it = is_worth_it || program.expr.has(Expr::is_chance);
            (is_self_contained(program) && is_worth_it).then_some(needs)
        };
        self.needs = self.programs.iter().map(needs).collect();
    }

    /// The same, with no program taken for [`Simple`].
    pub fn without_shortcuts(&self) -> Self {
        Self { simple: Vec::new(), ..self.clone() }
    }

    pub(super) fn find_simple(&mut self) {
        let simplify = |program: &Arc<Program>| {
            let (mut reads_target, mut reads_own_health, mut stats) = (false, false, [0; 2]);
            for &(variable, _) in &program.reads {
                let (is_target, name) = match variable {
                    Variable::Scoped(Scoped::Roll | Scoped::Stacks) | Variable::Local(_) => {
                        continue;
                    }
                    Variable::Of(Party::Own, name) => (false, name),
                    Variable::Of(Party::Target, name) => (true, name),
                    _ => return None,
                };
                reads_target |= is_target;
                match name {
                    Trait::Stat(stat) if self.derivation(stat).is_none() => {
                        stats[usize::from(is_target)] |= stat.bit();
                    }
                    Trait::Health => reads_own_health |= !is_target,
                    Trait::MaxHealth => {}
                    _ => return None,
                }
            }
            let (code, [own_stats, target_stats]) = (Code::of(&program.expr)?, stats);
            Some(Simple { code, reads_target, reads_own_health, own_stats, target_stats })
        };
        self.simple = self.programs.iter().map(simplify).collect();
    }
}
