//! A shortcut: most formulas read only numbers that lie ready in the two parties. Those are worked
//! out with both at hand, where a [`Reading`](super::reading::Reading) would find each name anew.

use super::view::Fight;
use crate::engine::bout::{Bout, Member};
use crate::engine::rulebook::Simple;
use crate::formula::{Party, Ready, Trait, Trouble, Variable};

impl Fight<'_, '_> {
    /// `None` if one of its parties has yet to be found, or does not know its own health.
    #[inline(always)]
    pub(super) fn glance(&mut self, simple: &Simple, stacks: u32) -> Option<Result<f64, Trouble>> {
        let Bout { members, position, locals, dice, blow, .. } = &mut *self.bout;
        let own = Member::seated(members, self.me)?;
        let mut target = own;
        if simple.reads_target {
            target = Member::seated(members, self.other)?;
            target.consulted.note_stats(simple.target_stats);
        }
        if simple.reads_own_health && position.clock.is_simultaneous() {
            return None;
        }
        own.consulted.note_stats(simple.own_stats);
        let roll = blow.roll().filter(|_| blow.swung).unwrap_or(0.0);
        let ready = Ready { own: own.body.stats.all(), target: target.body.stats.all(), roll };
        Some(simple.code.run(ready, dice, |variable| match variable {
            Variable::Of(party, name) => {
                let health = if party == Party::Own { own.health } else { target.health };
                if name == Trait::Health { health.current } else { health.max }.get()
            }
            Variable::Local(slot) => {
                locals.get(usize::from(slot)).map_or(0.0, |&bits| f64::from_bits(bits))
            }
            _ => stacks.into(),
        }))
    }
}
