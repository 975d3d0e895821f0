//! Actions: attacks, spells and reactions written in data.

mod action;
mod effects;
mod take;
#[cfg(test)]
mod tests;
mod triggers;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::SmallVec;

use self::action::{Action, Target};
use crate::extend::*;

/// What it can do, in order of preference: tables, or the names of `[action.NAME]` tables.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Actions(Arc<[Named<Action>]>);

/// What each of the actions has left, in the same order.
#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
struct Readiness(SmallVec<[Ready; 3]>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Ready {
    uses: Option<Count>,
    /// How many of the actor's turns must begin before it can be taken again.
    wait: u64,
}

impl Ready {
    fn is_ready(&self) -> bool {
        self.wait == 0 && self.uses.is_none_or(|uses| uses.left() > 0)
    }
}

pub(super) fn register(rules: &mut Rules) {
    rules
        .section::<Action>()
        .component::<Actions>("actions")
        .state::<Readiness>()
        .link(|actions, linker| actions.0.iter().for_each(|action| action.assign_scopes(linker)))
        .system(Phase::Enter, count_uses)
        .system(Phase::Resume, take::strike_again)
        .system(Phase::Resume, triggers::fire)
        .system(Phase::Turn, cool_down)
        .system(Phase::Upkeep, triggers::on_turn)
        .system(Phase::Choose, choose)
        .system(Phase::React, effects::on_target)
        .system(Phase::Effect, effects::on_actor)
        .system(Phase::Provoke, triggers::on_blow)
        .system(Phase::Close, triggers::on_encounter_end);
}

fn count_uses(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.on(Moment::Enter, |(actions, readiness), fight| {
        readiness.0 = actions.0.iter().map(|action| Ready { uses: action.uses, wait: 0 }).collect();
        let counts = readiness.0.iter_mut().filter_map(|ready| ready.uses.as_mut());
        counts.for_each(|uses| uses.start(fight));
    });
}

fn cool_down(mut actors: Rule<&mut Readiness>) {
    actors.on(Moment::TurnStart, |readiness, _| {
        readiness.0.iter_mut().for_each(|ready| ready.wait = ready.wait.saturating_sub(1));
    });
}

fn choose(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.on(Moment::Choice, |(actions, readiness), fight| {
        let retaliating = fight.cause() == Cause::Retaliation;
        let other = fight.other();
        for (index, (action, ready)) in (0..).zip(actions.0.iter().zip(&mut readiness.0)) {
            if action.on.is_none()
                && (!retaliating || action.target == Target::Enemy)
                && let Some(plan) = take::check(action, ready, other, fight)
            {
                return take::commit(action, index, ready, plan, fight, |_| {});
            }
        }
    });
}
