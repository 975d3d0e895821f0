//! Which of each kind's stats anything has read so far. A round-robin fights once for all who are
//! alike in those.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::fight::{Formulas, Kind};
use super::rulebook::Program;
use super::ruleset::Playbook;
use crate::formula::{Expr, Party, Trait, Variable};

impl Playbook {
    /// By kind, a bit for each stat. A formula is compiled when it is first worked out, so those that
    /// are compiled say what has been read. Only what a mechanic reads by itself has to be noted.
    pub fn consulted(&self) -> Vec<u64> {
        // The bits that some formulas read of their own fighter, and of others.
        let read_by = |formulas: &Formulas| {
            let programs = self.setting.rulebook.programs.iter().zip(formulas.iter());
            let compiled = programs.filter(|(_, code)| code.get().is_some());
            compiled.flat_map(|(program, _)| names(program)).fold([0; 2], |mut bits, name| {
                if let Variable::Of(party, Trait::Stat(stat)) = name {
                    bits[usize::from(party != Party::Own)] |= stat.bit();
                }
                bits
            })
        };
        let is_shared = |kind: &Kind| Arc::ptr_eq(&kind.formulas, &self.setting.formulas);
        let kinds =
            self.kinds.iter().map(|it| if is_shared(it) { [0; 2] } else { read_by(&it.formulas) });
        let (kinds, [shared, of_others]): (Vec<_>, _) =
            (kinds.collect(), read_by(&self.setting.formulas));
        let of_all = kinds.iter().fold(shared | of_others, |bits, kind| bits | kind[1]);
        let own = self.kinds.iter().zip(kinds);
        own.map(|(kind, [own, _])| of_all | own | kind.consulted.load(Relaxed)).collect()
    }
}

/// All that a program reads. That of a roster's column is a bare stat, which no text names.
fn names(program: &Program) -> impl Iterator<Item = Variable> {
    let column = if let Expr::Variable(name) = program.expr { Some(name) } else { None };
    program.reads.iter().map(|read| read.0).chain(column)
}
