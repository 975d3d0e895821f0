//! Actions that fire by themselves, each at most once for an event.

use super::action::Trigger;
use super::{Actions, Readiness, take};
use crate::extend::*;

/// The task of going through the actions that answer an event. Its note is the set of triggers,
/// and the first action that has not had its chance.
struct Firing;

fn bit(trigger: Trigger) -> u32 {
    1 << trigger as u32
}

/// Queues the event, unless nothing could come of it.
fn queue(actions: &Actions, readiness: &Readiness, triggers: u32, from: u32, fight: &mut Fight) {
    let mut rest = actions.0.iter().zip(&readiness.0).skip(from as usize);
    if rest.any(|(action, ready)| {
        action.on.is_some_and(|on| bit(on) & triggers != 0) && ready.is_ready()
    }) {
        fight.later::<Firing>([triggers, from]);
    }
}

pub(super) fn on_turn(mut actors: Rule<(&Actions, &Readiness)>) {
    actors.on(Moment::Upkeep, |(actions, readiness), fight| {
        queue(actions, readiness, bit(Trigger::Turn), 0, fight);
    });
}

pub(super) fn on_blow(mut actors: Rule<(&Actions, &Readiness)>) {
    actors.on(Moment::Hit, |(actions, readiness), fight| {
        let Some(target) = fight.other().filter(|_| fight.cause() != Cause::Reaction) else {
            return;
        };
        let hit = u32::from(fight.is_enemy(target)) * bit(Trigger::Hit);
        let kill = u32::from(fight.is_harmful() && !fight.is_standing(target)) * bit(Trigger::Kill);
        queue(actions, readiness, hit | kill, 0, fight);
    });
    actors.on(Moment::Hurt, |(actions, readiness), fight| {
        if fight.cause() != Cause::Reaction
            && fight.other().is_some_and(|other| fight.is_enemy(other))
        {
            queue(actions, readiness, bit(Trigger::Hurt), 0, fight);
        }
    });
}

pub(super) fn on_encounter_end(mut actors: Rule<(&Actions, &Readiness)>) {
    actors.on(Moment::FightEnd, |(actions, readiness), fight| {
        queue(actions, readiness, bit(Trigger::EncounterEnd), 0, fight);
    });
}

/// Takes the next action that can fire. Those after it are judged once it has taken effect.
pub(super) fn fire(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.resume::<Firing>(|(actions, mut readiness), fight, [triggers, from]| {
        let (me, other) = (fight.me(), fight.other());
        if !fight.is_standing(me) || fight.is(me, Flag::Stunned) {
            return;
        }
        for (index, action) in (0..).zip(actions.0.iter()).skip(from as usize) {
            if action.on.is_some_and(|on| bit(on) & triggers != 0)
                && let Some(plan) = take::check(action, &readiness.0[index as usize], other, fight)
            {
                let mut ready = readiness.0[index as usize];
                take::commit(action, index, &mut ready, plan, fight, |fight| {
                    other.inspect(|&other| fight.face(other));
                    queue(actions, &readiness, triggers, index + 1, fight);
                });
                readiness.0[index as usize] = ready;
                return;
            }
        }
    });
}
