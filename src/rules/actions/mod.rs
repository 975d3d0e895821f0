//! Actions: attacks, spells and reactions written in data.

mod action;
mod candidates;
mod effects;
mod events;
mod firing;
mod follow;
mod listeners;
mod profile;
mod repertoire;
mod sequel;
mod take;
mod target;
#[cfg(test)]
mod tests;
mod trigger;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use self::action::Action;
use self::candidates::Setting;
pub(super) use self::listeners::register_endings;
use self::repertoire::Repertoire;
use self::target::Target;
use crate::extend::*;

/// What it can do, in order of preference: tables, or the names of `[action.NAME]` tables.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(transparent)]
struct Actions {
    written: Arc<[Named<Action>]>,
    #[serde(skip)]
    repertoire: Arc<Repertoire>,
}

/// What is left of each action that has `uses` or a `cooldown`.
#[derive(Component, Default, PartialEq, Eq, Hash)]
struct Readiness(Vec<Ready>, listeners::Early);

/// Each trial restores it, which the derived `clone_from` would do with new memory.
impl Clone for Readiness {
    fn clone(&self) -> Self {
        Self(self.0.clone(), self.1)
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
        self.1 = source.1;
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Ready {
    uses: Option<Count>,
    /// How many of the actor's turns must begin before it can be taken again.
    wait: u64,
}

/// Has an action that is chosen, one that is limited, one with a cooldown, and one that does more
/// than its damage.
const CHOICES: Capability = Capability::new("actions to choose");
const LIMITS: Capability = Capability::new("limited actions");
const COOLDOWNS: Capability = Capability::new("cooldowns");
const TARGET_EFFECTS: Capability = Capability::new("effects on targets");
const ACTOR_EFFECTS: Capability = Capability::new("effects on actors");

/// Has an action that is one of several in a turn.
const SEVERAL: Capability = Capability::new("several actions in a turn");

/// Has an `optional` trigger.
const OPTIONS: Capability = Capability::new("optional triggers");

/// Has an action that a status lends, and that fires on its bearer's turn.
const LENT_TURN: Capability = Capability::new("on turn, lent by a status");

pub(super) fn register(rules: &mut Rules) {
    let actions = rules
        .section::<Action>()
        .component::<Actions>("actions")
        .transparent()
        .state::<Readiness>()
        .shows(profile::gauges)
        .may_offer(profile::offers)
        .link(|actions, linker| {
            actions.repertoire = Arc::new(Repertoire::new(&actions.written, linker))
        })
        .system_for(LIMITS, Phase::Enter, count_uses)
        .system(Phase::Resume, go_on)
        .system(Phase::Resume, follow::go_on)
        .system_for(SEVERAL, Phase::Resume, follow::after_cancelling)
        .system_for(OPTIONS, Phase::Resume, firing::consent)
        .system_for(COOLDOWNS, Phase::Turn, cool_down)
        .system_for(CHOICES, Phase::Choose, choose)
        .system_for(TARGET_EFFECTS, Phase::React, effects::on_target)
        .system_for(ACTOR_EFFECTS, Phase::Effect, effects::on_actor);
    listeners::register(actions);
}

fn count_uses(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.on(Moment::Enter, |(actions, readiness), fight| {
        let limited = actions.repertoire.entries.iter().filter(|entry| entry.limit.is_some());
        readiness.0.clear();
        readiness.0.extend(limited.map(|entry| Ready { uses: entry.action.uses, wait: 0 }));
        let counts = readiness.0.iter_mut().filter_map(|ready| ready.uses.as_mut());
        counts.for_each(|uses| uses.start(fight));
    });
}

fn cool_down(mut actors: Rule<&mut Readiness>) {
    actors.on(Moment::TurnStart, |readiness, _| {
        readiness.0.iter_mut().for_each(|ready| ready.wait = ready.wait.saturating_sub(1));
    });
}

#[inline(always)]
fn choose(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.offer_at_a_price(
        |(actions, readiness), offers| {
            let is_retaliating = offers.cause() == Cause::Retaliation;
            for entry in actions.repertoire.choices() {
                if !is_retaliating || entry.target == Target::Enemy {
                    take::consider(
                        entry,
                        readiness,
                        Setting::default(),
                        offers,
                        |offers, offer, plan| offers.add(offer, plan),
                    );
                    if offers.is_settled() {
                        return;
                    }
                }
            }
        },
        |(actions, readiness), fight, plan| {
            let entry = &actions.repertoire.entries[plan.entry as usize];
            let is_ready = entry.is_ready(readiness, fight);
            if is_ready {
                take::pay(entry, plan, readiness, fight);
            }
            is_ready
        },
        |(actions, _), fight, plan, targets| {
            let entry = &actions.repertoire.entries[plan.entry as usize];
            take::carry_out(entry, &plan, targets, fight, |_| {});
        },
    );
}

/// What an action leaves for a later step, besides its sequel.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Pending {
    Volley(take::Volley),

    Firing(firing::Firing),

    /// The entry of an action that is always taken `again`, and has nothing else to follow it.
    Again(u32),
}

#[inline(always)]
fn go_on(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.take_up(|(actions, readiness), fight, pending| match pending {
        Pending::Volley(volley) => volley.go_on(&actions.repertoire, fight),

        Pending::Again(entry) => {
            let entry = &actions.repertoire.entries[entry as usize];
            if entry.can_go_on(fight) {
                follow::repeat(entry, fight);
            }
        }

        Pending::Firing(firing) => firing.go_on(&actions.repertoire, readiness, fight),
    });
}
