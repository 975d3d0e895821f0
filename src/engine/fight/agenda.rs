//! Spending a turn, and queuing what does not fit in this step.
//!
//! Steps run in the order queued, and before anything that was queued in an earlier step. What a
//! blow sets off goes before what was queued ahead of that blow.

use std::any::TypeId;

use super::{Cause, Fight};
use crate::engine::bout::{Order, Role, Seat};
use crate::engine::fighter::Flag;
use crate::engine::narration::Defended;
use crate::engine::step::{ACTING, Moment, Step, TASK, Trigger, WHOLE_TURN};

impl Fight<'_, '_> {
    /// What set this step off.
    #[inline]
    pub fn cause(&self) -> Cause {
        self.bout.step.cause
    }

    /// Uses up the turn or retaliation, so that no later rule is given the choice.
    #[inline]
    pub fn spend_turn(&mut self) {
        self.bout.cue.moments &= !ACTING;
    }

    /// Drops all that is left of this turn but its end.
    pub fn skip_turn(&mut self) {
        self.spend_turn();
        let postponed =
            self.bout.position.agenda.iter_mut().filter(|step| step.has(Moment::TurnEnd));
        postponed.for_each(|step| step.moments &= !ACTING);
    }

    /// Spends my turn on defending.
    pub fn defend(&mut self) {
        self.set(self.me, Flag::Defending, true);
        self.log(|fight| Defended { name: fight.who(fight.me) });
        self.watch(Order::Defend);
    }

    /// Spends my turn without a blow. If I am the player, the monster takes notice.
    pub(super) fn watch(&mut self, order: Order) {
        self.spend_turn();
        if self.role(self.me) == Role::Player
            && let Some(monster) = self.aim()
        {
            self.bout.step.target = monster;
            self.bout.step.note = [order as u32, 0];
            self.bout.cue.target = self.bout.members[monster.index()].mask;
            self.bout.cue.moments |= Moment::Watch.bit();
        }
    }

    /// At [`Moment::Watch`], whether the player inspects me, as against defending.
    pub fn is_inspected(&self) -> bool {
        self.moment == Moment::Watch.bit() && self.bout.step.note[0] == Order::Inspect as u32
    }

    /// Whether a player gives my orders.
    pub fn is_played(&self) -> bool {
        self.bout.pilot.is_some_and(|(seat, _)| seat == self.me)
    }

    /// Queues a task for this rule, on this fighter or item, to take up with
    /// [`Rule::resume::<Task>`](crate::extend::Rule::resume). `Task` is any type that names it.
    ///
    /// The task keeps the other party and `note`. Queued in answer to a blow, its cause is
    /// [`Cause::Reaction`]. What is left of the turn waits for it.
    pub fn later<Task: 'static>(&mut self, note: [u32; 2]) {
        let blow = Moment::Attack.bit()..=Moment::Hurt.bit();
        let (cause, trigger) = if !blow.contains(&self.moment) {
            (self.cause(), self.bout.step.trigger)
        } else if self.bodies.stage.reads.trigger {
            (Cause::Reaction, Trigger { roll_bits: self.roll().to_bits(), dealt: self.dealt() })
        } else {
            (Cause::Reaction, Trigger::default())
        };
        let (target, holder, task) = (self.other, Some(self.holder), Some(TypeId::of::<Task>()));
        self.queue(Step { target, cause, holder, task, note, trigger, ..Step::new(TASK, self.me) });
    }

    /// The note of the `Task` that this step began as, if it began as one.
    pub fn note<Task: 'static>(&self) -> Option<[u32; 2]> {
        (self.bout.step.task == Some(TypeId::of::<Task>())).then_some(self.bout.step.note)
    }

    /// Turns the task under way into a retaliation: I get a [`Moment::Choice`] whose only target
    /// is the other party. Call it in [`Rule::resume`](crate::extend::Rule::resume).
    pub fn retaliate(&mut self) {
        if self.moment != TASK {
            self.fail("a rule called `retaliate` outside a task: queue one with `later`");
        } else if self.is_standing(self.me)
            && self.is_standing(self.other)
            && self.bout.fault.is_none()
        {
            let bout = &mut *self.bout;
            (bout.step.cause, bout.step.target) = (Cause::Retaliation, self.other);
            bout.cue.moments |= Moment::Choice.bit();
            bout.mark = bout.position.agenda.len();
        }
    }

    /// Queues a new [`Moment::Enter`] for the item that has this rule's component, which fills its
    /// counts again.
    pub fn renew_item(&mut self) {
        self.queue(Step { holder: Some(self.holder), ..Step::new(Moment::Enter.bit(), self.me) });
    }

    fn queue(&mut self, step: Step) {
        self.postpone();
        self.bout.position.agenda.insert(self.bout.mark, step);
    }

    /// Someone has fallen: if the actor has yet to act, that waits until they are out or rescued.
    #[inline(always)]
    pub(super) fn interrupt_turn(&mut self) {
        if self.bout.cue.moments & ACTING != 0 && self.moment < Moment::Choice.bit() {
            self.aside(|fight| fight.postpone());
        }
    }

    /// Moves the later moments of this turn into a step of their own.
    fn postpone(&mut self) {
        let bout = &mut *self.bout;
        let passed = (self.moment << 1).saturating_sub(1);
        let rest = bout.cue.moments & WHOLE_TURN & !(passed | Moment::TurnStart.bit());
        if rest != 0 && bout.step.has(Moment::TurnEnd) {
            bout.cue.moments &= !rest;
            let step = Step::new(rest, bout.step.actor);
            bout.position.agenda.insert(0, step);
            bout.mark += 1;
        }
    }

    /// Makes `step` the one under way.
    #[inline(always)]
    pub(super) fn take_up(&mut self, step: Step) {
        let bout = &mut *self.bout;
        let mask = |seat: Seat| bout.members.get(seat.index()).map_or(0, |member| member.mask);
        (bout.cue.moments, bout.cue.actor, bout.cue.target) = (step.moments, mask(step.actor), 0);
        (bout.step, bout.aimed, bout.mark) = (step, Seat::NOBODY, bout.position.agenda.len());
        bout.blow.swung = false;
        (self.me, self.other) = (step.actor, step.target);
    }
}
