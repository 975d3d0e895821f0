//! Spending a turn, and queuing what does not fit in this step.
//!
//! Steps run in the order queued, and before anything that was queued in an earlier step. What a
//! blow sets off goes before what was queued ahead of that blow.

use super::questions::Errand;
use super::view::Fight;
use crate::base::Amount;
use crate::engine::bout::{BoxedTask, Cause, Choosing, Moments, NamedMoment, Step, Task, Trigger};
use crate::engine::fighter::Policy;
use crate::engine::seat::Seat;

impl Fight<'_> {
    /// What set this step off.
    #[inline]
    pub fn cause(&self) -> Cause {
        self.bout.now.step.cause
    }

    /// Whether a blow that another set off can set off more, as `chain = true` asks.
    #[inline]
    pub fn chains(&self) -> bool {
        self.bout.format.chain
    }

    /// Uses up the turn or retaliation, so that no later rule is given the choice.
    #[inline]
    pub fn spend_turn(&mut self) {
        // Without the test, this writes one byte of the set, and the next to read all of it must wait.
        if self.bout.now.pending.has(Moments::ACTING) {
            self.bout.now.pending.take(Moments::ACTING);
        }
    }

    /// Drops all that is left of this turn but its end.
    pub fn skip_turn(&mut self) {
        self.spend_turn();
        let agenda = self.bout.position.agenda.iter_mut();
        for postponed in agenda.filter(|step| step.moments.has(Moments::TURN_END)) {
            postponed.moments.take(Moments::ACTING);
        }
    }

    /// Queues a task for this rule, on this fighter, item or status, to take up with
    /// [`Rule::take_up`](crate::extend::Rule::take_up).
    ///
    /// The task keeps the other party. Queued in answer to a blow, its cause is
    /// [`Cause::Reaction`]. What is left of the turn waits for it.
    #[inline]
    pub fn queue<T: Task>(&mut self, task: T) {
        let task = BoxedTask::reusing(&mut self.bout.now.spare, task);
        self.queue_task(task);
    }

    /// [Queues](Self::queue) a task that is more of what I am doing, and no reaction to its blow. It
    /// has the same [`cause`](Self::cause) as this step.
    pub fn queue_more<T: Task>(&mut self, task: T) {
        let Step { cause, trigger, .. } = self.bout.now.step;
        let task = BoxedTask::reusing(&mut self.bout.now.spare, task);
        self.queue_step(Step { cause, trigger, ..self.step_for(task) });
    }

    /// [Queues](Self::queue) a task behind everything that is queued now, in this step or before.
    pub fn queue_last<T: Task>(&mut self, task: T) {
        let task = BoxedTask::reusing(&mut self.bout.now.spare, task);
        let step = Step { closes_round: self.moment == Moments::ROUND_END, ..self.step_for(task) };
        // The bench is called on only when all else in the round is over.
        let agenda = &mut self.bout.position.agenda;
        let has_relief = agenda.first().is_some_and(|last| last.task() == Some(&Errand::Relieve));
        agenda.insert(has_relief.into(), step);
        self.bout.now.mark += 1;
    }

    #[inline(never)]
    fn queue_task(&mut self, task: BoxedTask) {
        self.queue_step(self.step_for(task));
    }

    #[inline(always)]
    pub(super) fn step_for(&self, task: BoxedTask) -> Step {
        Step {
            target: self.other,
            holder: Some(self.holder),
            task: Some(task),
            ..self.consequence(Moments::TASK, self.me)
        }
    }

    /// Brings about a [`NamedMoment`] for a fighter, with me as its other party. It has a step
    /// of its own, which is queued like a task. It comes even to one who is out or stunned.
    pub fn announce(&mut self, moment: NamedMoment, seat: Seat) {
        if self.member(seat).is_some() {
            let (target, task) =
                (self.me, Some(BoxedTask::reusing(&mut self.bout.now.spare, moment)));
            self.queue_step(Step { target, task, ..self.consequence(Moments::NAMED, seat) });
        }
    }

    /// Between two steps: has the next be a moment for someone, if it stands.
    pub(crate) fn announce_first(&mut self, moment: NamedMoment, seat: Seat) {
        if self.is_standing(seat) {
            let task = Some(BoxedTask::new(moment));
            self.bout.position.agenda.push(Step { task, ..Step::new(Moments::NAMED, seat) });
        }
    }

    pub(crate) fn is_announced(&self, moment: NamedMoment) -> bool {
        self.task() == Some(&moment)
    }

    /// The task that this step began as, if that is a `T`.
    #[inline]
    pub fn task<T: Task>(&self) -> Option<&T> {
        self.bout.now.step.task()
    }

    /// What `find` makes of the next task of mine for which it finds anything, to amend that task
    /// with what has happened since it was queued.
    pub fn queued<T: Task, U>(
        &mut self,
        mut find: impl FnMut(&mut T) -> Option<&mut U>,
    ) -> Option<&mut U> {
        let agenda = self.bout.position.agenda.iter_mut().rev();
        let mut mine = agenda.filter(|step| step.actor == self.me);
        mine.find_map(|step| find(step.task.as_mut()?.get_mut()?))
    }

    /// Whether anything has been queued in this step, or since its blow was swung.
    #[inline]
    pub fn has_queued(&self) -> bool {
        self.bout.position.agenda.len() > self.bout.now.mark
    }

    /// Queues another choice for me in the same turn or retaliation.
    pub fn choose_again(&mut self) {
        let (cause, provoker) = (self.cause(), self.bout.now.step.target);
        let target = if cause == Cause::Retaliation { provoker } else { Seat::NOBODY };
        self.queue_step(Step { cause, target, ..Step::new(Moments::CHOICE, self.me) });
    }

    /// Does as [`choose_again`](Self::choose_again) does, as the last thing in a task that has struck
    /// no blow. If nothing else is to come first, the choice takes no step of its own.
    #[inline]
    pub fn choose_next(&mut self) {
        let is_free =
            self.moment == Moments::TASK && !self.bout.now.blow.swung && !self.has_queued();
        if !is_free || self.cause() != Cause::Turn {
            self.choose_again();
        } else if self.can_act(self.me) && !self.is_decided() {
            let now = &mut self.bout.now;
            (now.step.target, now.step.trigger, now.aimed) = (Seat::NOBODY, None, Seat::NOBODY);
            now.locals.clear();
            self.raise(Moments::CHOICE);
        }
    }

    /// Turns the task under way into a retaliation: I get a
    /// [`Moment::Choice`](crate::extend::Moment::Choice) whose only target is the other party. Call it
    /// in [`Rule::take_up`](crate::extend::Rule::take_up).
    pub fn retaliate(&mut self) {
        if self.moment != Moments::TASK {
            self.refuse("called `retaliate` outside a task", "queue one with `queue`");
        } else if self.is_standing(self.me)
            && self.is_standing(self.other)
            && self.bout.fault.is_none()
        {
            let now = &mut self.bout.now;
            (now.step.cause, now.step.target) = (Cause::Retaliation, self.other);
            now.mark = self.bout.position.agenda.len();
            self.raise(Moments::CHOICE);
        }
    }

    /// A step that follows from the moment being answered.
    #[inline]
    pub(super) fn consequence(&self, moments: Moments, actor: Seat) -> Step {
        let Step { cause, trigger, .. } = self.bout.now.step;
        let is_reaction = self.moment.has(Moments::BLOW | Moments::ACTS | Moments::DAMAGED);
        let (cause, trigger) =
            if is_reaction { (Cause::Reaction, self.provocation(actor)) } else { (cause, trigger) };
        Step { cause, trigger, ..Step::new(moments, actor) }
    }

    /// What `actor` is to know of the blow, act or wound that is being answered.
    fn provocation(&self, actor: Seat) -> Option<Trigger> {
        let (now, is_wound) = (&self.bout.now, self.moment == Moments::DAMAGED);
        if !self.setting.reads.trigger {
            return is_wound.then(|| Trigger { is_wound, ..Trigger::default() });
        }
        let enemy = self.other().filter(|&other| actor == self.me && self.is_enemy(other));
        Some(match now.step.trigger {
            Some(wound) if is_wound && !now.blow.swung => Trigger { enemy, ..wound },
            _ => Trigger {
                roll_bits: self.blow_roll().to_bits(),
                incoming: (self.moment == Moments::STRUCK).then(|| self.damage()),
                dealt: if self.rulebook.reads_trigger_dealt { self.dealt() } else { Amount::ZERO },
                damage_type: self.damage_type(),
                nature: now.nature,
                is_wound,
                enemy,
            },
        })
    }

    #[inline(always)]
    pub(super) fn queue_step(&mut self, step: Step) {
        self.postpone_turn();
        let (agenda, mark) = (&mut self.bout.position.agenda, self.bout.now.mark);
        if mark == agenda.len() { agenda.push(step) } else { agenda.insert(mark, step) }
    }

    /// Queues a step ahead of all others.
    pub(super) fn queue_first(&mut self, step: Step) {
        self.postpone_turn();
        self.bout.position.agenda.push(step);
    }

    /// Moves the later moments of this turn into a step of their own, behind all that is queued.
    #[inline(always)]
    pub(super) fn postpone_turn(&mut self) {
        if self.bout.now.pending.has(Moments::TURN)
            && self.bout.now.step.moments.has(Moments::TURN_END)
        {
            self.postpone_rest_of_turn();
        }
    }

    #[inline(never)]
    fn postpone_rest_of_turn(&mut self) {
        let bout = &mut self.bout;
        let later = Moments::TURN.after(Moments::TURN_START).after(self.moment);
        let rest = bout.now.pending.take(later);
        // A seat is not free for a summons while a step of its fighter is queued.
        let is_idle = rest == Moments::TURN_END
            && !(self.setting.stations.heard.has(Moments::TURN_END) || bout.format.pace.summons);
        if rest != Moments::NONE && !is_idle {
            bout.position.agenda.insert(0, Step::new(rest, bout.now.step.actor));
            bout.now.mark += 1;
        }
    }

    /// Makes `step` the one under way, and me its actor.
    pub(super) fn begin_step(&mut self, step: Step) {
        self.begin_any_step(step, false);
        self.act_as_engine();
    }

    /// If it `is_judged`, the fight may end with it though nobody falls.
    #[inline(always)]
    pub(super) fn begin_any_step(&mut self, step: Step, is_judged: bool) {
        let (stations, bout) = (&self.setting.stations, &mut self.bout);
        let (now, actor) = (&mut bout.now, bout.members.get(step.actor.index()));
        let is_decided_on = step.moments.has(Moments::DECISION)
            || bout.format.pace.has_declarations()
            || actor.is_some_and(|actor| actor.policy != Policy::List);
        now.manned = actor.map_or(0, |actor| actor.awake) & stations.of_actors
            | bout.interest.stations & stations.of_others
            | if is_decided_on { stations.of_policies } else { 0 }
            | stations.of_engine;
        now.cued = stations.of_moments(step.moments);
        let judged = if is_judged { Moments::JUDGE } else { Moments::NONE };
        (now.pending, now.blow.swung) = (step.moments | judged, false);
        let done = std::mem::replace(&mut now.step, step).task;
        if let Some(task) = done.filter(|_| now.spare.len() < BoxedTask::MOST_SPARE) {
            now.spare.push(task);
        }
        if let Some(task) = &now.step.task {
            now.cued |= stations.of_task(task.id());
        }
        (now.aimed, now.mark) = (Seat::NOBODY, bout.position.agenda.len());
        now.locals.clear();
        (now.kept_roll, now.nature) = Default::default();
        if !matches!(now.choosing, Choosing::ByHabit) {
            now.choosing = Choosing::ByHabit;
        }
    }
}
