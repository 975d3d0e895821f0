//! A shortcut: most formulas read only numbers that lie ready in the two parties. Those are worked
//! out with both at hand, where a [`Reading`](super::reading::Reading) would find each name anew.

use super::view::Fight;
use crate::dice::Dice;
use crate::engine::bout::{Bout, Member};
use crate::engine::rulebook::Simple;
use crate::formula::{Context, Party, Scoped, Trait, Trouble, Variable};

struct Glance<'g> {
    own: &'g Member,
    target: &'g Member,
    roll: f64,
    stacks: u32,
    locals: &'g smallvec::SmallVec<[u64; 4]>,
    dice: &'g mut Dice,
}

impl Fight<'_, '_> {
    /// `None` if one of its parties has yet to be found, or does not know its own health.
    #[inline(always)]
    pub(super) fn glance(&mut self, simple: &Simple, stacks: u32) -> Option<Result<f64, Trouble>> {
        let roll = self.roll();
        let Bout { members, position, locals, dice, .. } = &mut *self.bout;
        let own = Member::seated(members, self.me)?;
        let target = if simple.reads_target { Member::seated(members, self.other)? } else { own };
        if simple.reads_own_health && position.clock.is_simultaneous() {
            return None;
        }
        own.consulted.note_stats(simple.program.own_stats);
        target.consulted.note_stats(simple.target_stats);
        Some(simple.program.expr.value(&mut Glance { own, target, roll, stacks, locals, dice }))
    }
}

impl Context for Glance<'_> {
    #[inline(always)]
    fn read(&mut self, variable: Variable) -> f64 {
        match variable {
            Variable::Of(Party::Own, Trait::Stat(stat)) => self.own.body.stats.get(stat),
            Variable::Scoped(Scoped::Roll) => self.roll,
            Variable::Of(party, name) => {
                let member = if party == Party::Own { self.own } else { self.target };
                match name {
                    Trait::Stat(stat) => member.body.stats.get(stat),
                    Trait::Health => member.health.current.get(),
                    _ => member.health.max.get(),
                }
            }
            Variable::Local(slot) => {
                self.locals.get(usize::from(slot)).map_or(0.0, |&bits| f64::from_bits(bits))
            }
            _ => self.stacks.into(),
        }
    }

    #[inline(always)]
    fn dice(&mut self) -> &mut Dice {
        self.dice
    }
}
