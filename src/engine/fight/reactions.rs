//! A blow that waits for its target's reactions.

use smallvec::SmallVec;

use super::view::Fight;
use crate::amount::Amount;
use crate::engine::bout::{Blow, BoxedTask, Moments, Read, Step};
use crate::text::Name;

/// The task of a blow that waits for its target's reactions.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Suspended {
    blow: Blow,
    locals: SmallVec<[u64; 4]>,
    /// The moment at which it stopped, and those that are still to come.
    at: Moments,
    moments: Moments,
}

impl Fight<'_, '_> {
    fn suspended(&mut self) -> Option<&mut Suspended> {
        let agenda = self.bout.position.agenda.iter_mut().rev();
        agenda.filter(|step| step.target == self.me).find_map(|step| step.task.as_mut()?.get_mut())
    }

    /// The name of the blow at me that is waiting for this task. From here on, formulas read its
    /// damage as `blow`.
    pub fn incoming(&mut self) -> Option<Name> {
        let &mut Suspended { blow: Blow { attack, damage, .. }, .. } = self.suspended()?;
        self.bout.step.trigger.iter_mut().for_each(|trigger| trigger.incoming = Some(damage));
        Some(attack.means.name(self.rulebook))
    }

    /// Changes the damage with which the [`incoming`](Self::incoming) blow will go on.
    /// Returns what it was before, if the blow has any.
    pub fn set_incoming_damage(&mut self, damage: Amount) -> Option<Amount> {
        let damage = self.whole(damage).max(Amount::ZERO);
        let waiting = self.suspended().filter(|waiting| waiting.moments.has(Moments::HARM))?;
        Some(std::mem::replace(&mut waiting.blow.damage, damage))
    }

    /// If the target has queued reactions at `moment`, the blow waits behind them. When its step
    /// comes again, it goes on from here.
    pub(in crate::engine) fn await_reactions(&mut self, moment: Moments) {
        if self.bout.pending.has(Moments::RESUMPTION) {
            if self.task::<Suspended>().is_some_and(|waiting| waiting.at == moment) {
                self.resume_blow();
            }
        } else if self.has_queued() {
            self.bout.note(Read::Blow);
            let bout = &mut *self.bout;
            let moments = bout.pending.take(Moments::BLOW);
            let waiting = Suspended {
                blow: bout.blow.clone(),
                locals: bout.locals.clone(),
                at: moment,
                moments,
            };
            let Step { actor, target, cause, trigger, .. } = bout.step;
            let (task, step) =
                (Some(BoxedTask::new(waiting)), Step::new(Moments::RESUMPTION, actor));
            bout.blow.swung = false;
            return self.queue_step(Step { target, cause, trigger, task, ..step });
        }
        if let Some(judgement) = self.bout.blow.judgement.take().filter(|_| self.bout.blow.swung) {
            self.holder = self.bout.blow.holder;
            self.judge_blow(judgement);
        }
    }

    fn resume_blow(&mut self) {
        self.bout.pending.take(Moments::RESUMPTION);
        let Some(waiting) = self.bout.step.task.take().and_then(BoxedTask::into_inner::<Suspended>)
        else {
            return;
        };
        // A blow that has landed needs no attacker.
        if self.is_standing(self.other) && (waiting.at == Moments::STRUCK || self.can_act(self.me))
        {
            let bout = &mut *self.bout;
            (bout.blow, bout.locals) = (waiting.blow, waiting.locals);
            bout.blow_line = bout.log.as_ref().map_or(0, Vec::len);
            bout.pending.add(waiting.moments);
            bout.pending.take(waiting.at);
        }
    }
}
