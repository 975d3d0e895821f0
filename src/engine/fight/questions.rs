//! A decision that is not the choice of a turn, such as which card to discard.

use super::view::Fight;
use crate::base::Name;
use crate::engine::bout::{
    Answer, BoxedTask, Decision, Deed, Member, Moments, Move, Offer, Step, Task,
};
use crate::engine::seat::Seat;

/// Business of the engine's own, which is queued as a question is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Errand {
    /// Waits for the declarations so far, and seals them.
    Seal,
    /// Seals the rest, and puts the round's turns in order.
    Sort,
    /// Replaces the fallen from the bench.
    Relieve,
    BringOn(Seat),
}

impl Errand {
    pub fn step(self) -> Step {
        let (holder, task) = (Some(0), Some(BoxedTask::new(self)));
        Step { holder, task, ..Step::new(Moments::DECISION, Seat::NOBODY) }
    }
}

impl Fight<'_> {
    /// Has my policy choose one of some tasks, and [queues](Self::queue) that. Each comes with whom
    /// it is for, and `name` says what a menu calls it. The policy `list` takes the first. It can be
    /// asked even when a fight is over.
    pub fn ask<T: Task>(
        &mut self,
        options: impl IntoIterator<Item = (T, Option<Seat>)>,
        name: impl Fn(&Fight, &T) -> Name,
    ) {
        if self.has_a_policy(self.me) {
            self.put_question(options.into_iter(), name);
        } else if let Some((first, _)) = options.into_iter().next() {
            self.queue(first);
        }
    }

    pub(super) fn put_question<T: Task>(
        &mut self,
        options: impl Iterator<Item = (T, Option<Seat>)>,
        name: impl Fn(&Fight, &T) -> Name,
    ) {
        let Member { policy, ref banned, .. } = self.bout.members[self.me.index()];
        let mut options: Vec<_> =
            options.map(|(task, target)| (name(self, &task), target, task)).collect();
        if options.iter().any(|option| Some(&option.0) != banned.as_ref()) {
            options.retain(|option| Some(&option.0) != banned.as_ref());
        }
        let (system, holder) = (self.caller.system, self.holder);
        let each = options.into_iter().enumerate().map(|(deed, (action, target, task))| {
            let (offer, plan) = (Offer::named(""), Some(BoxedTask::new(task)));
            (Move { action, target, place: None, deed }, Deed { system, holder, offer, plan })
        });
        let (moves, deeds): (Vec<_>, Vec<_>) = each.unzip();
        let answer = match moves.len() {
            0 => return,
            1 => Some(Answer::Move(0)),
            _ => self.decide(policy, &moves),
        };
        let question =
            Decision { deeds: deeds.into(), moves: moves.into(), answer, ..Decision::default() };
        let step = self.step_for(BoxedTask::new(question));
        self.queue_step(Step { moments: Moments::DECISION, ..step });
        self.raise(Moments::JUDGE);
    }

    /// Turns the next step, which is a question, into that of the task that was chosen. An errand is run at once.
    #[inline(never)]
    pub(super) fn settle_question(&mut self) {
        let Some(mut step) = self.bout.position.agenda.pop() else { return };
        if let Some(question) = step.task::<Decision>() {
            let at = match question.answer {
                Some(Answer::Move(at)) => at,
                Some(Answer::Chance) => self.dice().pick(question.deeds.len()),
                _ => 0,
            };
            step.task = question.deeds.get(at).and_then(|deed| deed.plan.clone());
        }
        match step.task::<Errand>() {
            None => return self.bout.position.agenda.push(Step { moments: Moments::TASK, ..step }),
            Some(Errand::Seal) => self.seal_declarations(),
            Some(Errand::Sort) => {
                self.seal_declarations();
                self.sort_turns();
            }
            Some(Errand::Relieve) => self.relieve(),
            Some(&Errand::BringOn(seat)) => self.bring_on(seat, None),
        }
        self.bout.position.agenda.push(Step::default());
    }
}
