//! A choice that has been made, and that waits while its fighter walks or others answer it.

use super::view::Fight;
use crate::base::Name;
use crate::engine::bout::{
    Among, Answer, BoxedTask, Cause, Decision, Deed, Interest, Moments, Offer, Step,
};
use crate::engine::seat::{Seat, Seats, gather};

fn is_act(step: &Step) -> bool {
    step.task::<Decision>().is_some_and(|decision| decision.answer == Some(Answer::Paid))
}

impl Fight<'_> {
    /// Whether a choice must wait for answers to [`Moment::Acts`](crate::extend::Moment::Acts).
    #[inline(always)]
    pub(in crate::engine) fn is_act_watched(&self) -> bool {
        self.bout.interest.watches(Interest::ACTS) && self.cause() == Cause::Turn
    }

    /// The offer that this rule has taken, where it may have to wait.
    pub(super) fn taken_offer(&self) -> Option<&Offer> {
        self.chosen().map(|(deed, _)| &deed.offer).or(self.bout.now.intended.as_ref())
    }

    /// Whether that offer is one that others can answer.
    pub(in crate::engine) fn is_act(&self) -> bool {
        self.taken_offer().is_some_and(|offer| !offer.is_aside)
    }

    #[inline(never)]
    pub(in crate::engine) fn intend(&mut self, offer: &Offer) {
        if !self.has_space() {
            self.bout.now.intended = Some(offer.clone());
        }
    }

    /// Queues the offer that this rule has taken, behind all that is queued so far.
    #[inline(never)]
    pub(in crate::engine) fn put_off(&mut self, answer: Answer, plan: BoxedTask, targets: &[Seat]) {
        let Some(offer) = self.taken_offer().cloned() else { return };
        self.bout.now.nature = offer.nature;
        let (system, holder, plan) = (self.caller.system, self.holder, Some(plan));
        let act = Decision {
            deeds: [Deed { system, holder, offer, plan }].into(),
            answer: Some(answer),
            aimed_at: targets.iter().map(|&seat| (seat, self.is_standing(seat))).collect(),
            ..Decision::default()
        };
        let task = Some(BoxedTask::new(act));
        self.queue_step(Step { task, ..Step::new(Moments::DECISION, self.me) });
        self.raise(Moments::JUDGE);
    }

    /// Queues it behind whatever answers it.
    pub(in crate::engine) fn await_answers(&mut self, plan: BoxedTask, targets: &[Seat]) {
        self.put_off(Answer::Paid, plan, targets);
        self.bout.now.mark = self.bout.position.agenda.len();
        self.bout.now.step.target = targets.first().copied().unwrap_or(Seat::NOBODY);
        self.raise(Moments::ACTS);
    }

    /// The targets of an act that it can still be taken on, after its wait. If none is left, it aims again.
    pub(super) fn remaining_targets(&mut self, act: &Decision) -> Option<Seats> {
        let is_there = |&&(seat, stood): &&(Seat, bool)| !stood || self.is_standing(seat);
        let left = gather(act.aimed_at.iter().filter(is_there).map(|target| target.0));
        let (offer, is_declared) =
            (&act.deeds.first()?.offer, act.answer == Some(Answer::Declared));
        if offer.among == Among::Nobody || !(left.is_empty() || is_declared) {
            return Some(left);
        }
        let mut offer = offer.clone();
        if let Among::These(seats, _) = &mut offer.among {
            seats.retain(|&mut seat| match offer.circle {
                Some(circle) => self.is_in(circle, seat),
                None => self.is_standing(seat) || offer.takes_the_fallen || left.contains(&seat),
            });
        }
        self.bout.now.nature = offer.nature;
        if is_declared {
            return self.declared_targets(offer, left);
        }
        let targets = self.has_candidates(&offer).then(|| self.pick_targets(&offer));
        targets.filter(|targets| !targets.is_empty())
    }

    /// Those who are `left` of a declaration's targets that it may be taken on now, or else new ones.
    fn declared_targets(&mut self, offer: Offer, mut left: Seats) -> Option<Seats> {
        let offer = if self.has_space() { self.confined(&offer, true) } else { offer };
        if !self.has_candidates(&offer) {
            return None;
        }
        if !left.is_empty() {
            let mut allowed = self.candidates(&offer);
            // In a list, `prefer` goes before taunts.
            if self.has_a_policy(self.me) || !self.reads_target(offer.prefer) {
                self.heed_taunts(&mut allowed);
            }
            left.retain(|seat| allowed.contains(seat));
        }
        Some(if left.is_empty() { self.targets_of(&offer) } else { left })
    }

    /// Whether someone's act is waiting for this task.
    pub fn is_act_waiting(&self) -> bool {
        self.bout.position.agenda.iter().any(is_act)
    }

    /// Has the act that is waiting do nothing. Returns whose it was, and its name.
    pub fn cancel_act(&mut self) -> Option<(Seat, Name)> {
        let step = self.bout.position.agenda.iter_mut().rfind(|step| is_act(step))?;
        let Deed { holder, offer, plan, .. } =
            step.task.take()?.into_inner::<Decision>()?.deeds.first()?.clone();
        if offer.outlasts_cancelling {
            *step =
                Step { holder: Some(holder), task: plan, ..Step::new(Moments::TASK, step.actor) };
        }
        Some((step.actor, offer.means.name(self.rulebook)))
    }
}
