//! A decision that is not the choice of a turn, such as which card to discard.

use super::view::Fight;
use crate::base::text::Name;
use crate::engine::bout::{Answer, BoxedTask, Decision, Deed, Moments, Move, Offer, Step, Task};
use crate::engine::fighter::Policy;
use crate::engine::seat::Seat;

impl Fight<'_> {
    /// Has my policy choose one of some tasks, and [queues](Self::queue) that. Each has what a menu
    /// calls it, and whom it is for. The policy `list` takes the first. It can be asked even when a
    /// fight is over.
    pub fn ask<T: Task>(&mut self, options: impl IntoIterator<Item = (Name, Option<Seat>, T)>) {
        let (policy, mut options) =
            (self.bout.members[self.me.index()].policy, options.into_iter());
        if policy == Policy::List {
            return options.next().into_iter().for_each(|first| self.queue(first.2));
        }
        let (system, holder) = (self.caller.system, self.holder);
        let each = options.enumerate().map(|(deed, (action, target, task))| {
            let (offer, plan) = (Offer::named(""), Some(BoxedTask::new(task)));
            (Move { action, target, place: None, deed }, Deed { system, holder, offer, plan })
        });
        let (moves, deeds): (Vec<_>, Vec<_>) = each.unzip();
        let answer = match moves.len() {
            0 => return,
            1 => Some(Answer::Move(0)),
            _ => self.decide(policy, &moves),
        };
        let question = Decision { deeds, moves, aimed: Seat::NOBODY, answer, aimed_at: Vec::new() };
        self.queue_step(Step {
            moments: Moments::DECISION,
            ..self.step_for(BoxedTask::new(question))
        });
        self.raise(Moments::JUDGE);
    }

    /// Turns the step of a question into that of the task that was chosen.
    #[inline(never)]
    pub(super) fn answered(&mut self, mut step: Step) -> Step {
        let question = step.task.take().and_then(BoxedTask::into_inner::<Decision>);
        let task = question.and_then(|mut question| {
            let at = match question.answer {
                Some(Answer::Move(at)) => at,
                Some(Answer::Chance) => self.dice().pick(question.deeds.len()),
                _ => 0,
            };
            question.deeds.get_mut(at)?.plan.take()
        });
        Step { moments: Moments::TASK, task, ..step }
    }
}
