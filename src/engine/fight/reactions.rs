//! A blow that waits while its target braces or parries, and then goes on in a step of its own.

use super::eval::Locals;
use super::view::Fight;
use crate::base::{Amount, Name};
use crate::engine::bout::{Blow, BoxedTask, Moments, Step};
use crate::engine::seat::Seat;

/// The task of a blow that waits for its target's reactions.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Suspended {
    blow: Blow,
    locals: Locals,
    /// Whether its attacker, and its target, were out already.
    were_out: [bool; 2],
    aimed: Seat,
    /// The moment at which it stopped, and those that are still to come.
    at: Moments,
    moments: Moments,
}

impl Fight<'_> {
    /// Whether a blow has come to `moment` and goes on. If its target has queued reactions, it waits
    /// behind them, and goes on from here when its own step comes.
    #[inline(always)]
    pub(super) fn goes_on_from(&mut self, moment: Moments) -> bool {
        if self.bout.now.pending.has(Moments::RESUMPTION) {
            self.resume_blow(moment);
        } else if !self.bout.now.pending.has(moment) {
            return false;
        } else if self.has_queued() {
            self.suspend_blow(moment);
        }
        self.bout.now.blow.swung
    }

    #[inline(never)]
    fn suspend_blow(&mut self, at: Moments) {
        let (blow, locals) = (self.bout.now.blow.clone(), self.bind(None));
        let Step { actor, target, cause, trigger, .. } = self.bout.now.step;
        let were_out = [actor, target].map(|seat| !self.is_on_the_roll(seat));
        let now = &mut self.bout.now;
        let moments = now.pending.take(Moments::BLOW);
        let waiting = Suspended { blow, locals, were_out, aimed: now.aimed, at, moments };
        let (task, step) = (Some(BoxedTask::new(waiting)), Step::new(Moments::RESUMPTION, actor));
        now.blow.swung = false;
        self.queue_step(Step { target, cause, trigger, task, ..step });
    }

    #[inline(never)]
    fn resume_blow(&mut self, at: Moments) {
        let Step { actor, target, task, .. } = &mut self.bout.now.step;
        let (actor, target) = (*actor, *target);
        let task = task.take_if(|task| task.get::<Suspended>().is_some_and(|it| it.at == at));
        let Some(waiting) = task.and_then(BoxedTask::into_inner::<Suspended>) else { return };
        self.bout.now.pending.take(Moments::RESUMPTION);
        // A blow that has landed needs no attacker.
        let has_attacker = waiting.were_out[0] || at == Moments::STRUCK || self.can_act(actor);
        if has_attacker && (waiting.were_out[1] || self.is_standing(target)) {
            self.bout.now.aimed = waiting.aimed;
            self.bout.now.nature = waiting.blow.attack.nature;
            self.bout.now.blow = waiting.blow;
            self.recall(&waiting.locals);
            self.open_blow();
            self.raise(waiting.moments);
            self.bout.now.pending.take(at);
        }
    }

    fn suspended(&mut self) -> Option<&mut Suspended> {
        self.bout.position.agenda.iter_mut().rev().find_map(|step| step.task.as_mut()?.get_mut())
    }

    /// The name of the blow that is waiting for this task. From here on, formulas read its
    /// damage as `blow`.
    pub fn incoming(&mut self) -> Option<Name> {
        let &mut Suspended { blow: Blow { attack, damage, .. }, .. } = self.suspended()?;
        self.bout.now.step.trigger.iter_mut().for_each(|trigger| trigger.incoming = Some(damage));
        Some(attack.means.name(self.rulebook))
    }

    /// Changes the damage with which the [`incoming`](Self::incoming) blow will go on.
    /// Returns what it was before, if the blow has any.
    pub fn set_incoming_damage(&mut self, damage: Amount) -> Option<Amount> {
        let damage = self.whole(damage).max(Amount::ZERO);
        let waiting = self.suspended().filter(|waiting| waiting.moments.has(Moments::HARM))?;
        Some(std::mem::replace(&mut waiting.blow.damage, damage))
    }
}
