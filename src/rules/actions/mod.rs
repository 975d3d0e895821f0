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
use smallvec::SmallVec;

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
#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
struct Readiness(SmallVec<[Ready; 2]>, listeners::Early);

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
        .system_for(COOLDOWNS, Phase::Turn, cool_down)
        .system_for(CHOICES, Phase::Choose, choose)
        .system_for(TARGET_EFFECTS, Phase::React, effects::on_target)
        .system_for(ACTOR_EFFECTS, Phase::Effect, effects::on_actor);
    listeners::register(actions);
}

fn count_uses(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.on(Moment::Enter, |(actions, readiness), fight| {
        let limited = actions.repertoire.entries.iter().filter(|entry| entry.limit.is_some());
        readiness.0 = limited.map(|entry| Ready { uses: entry.action.uses, wait: 0 }).collect();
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
            take::pay(&actions.repertoire.entries[plan.entry as usize], plan, readiness, fight);
        },
        |(actions, _), fight, plan, targets| {
            let entry = &actions.repertoire.entries[plan.entry as usize];
            take::carry_out(entry, &plan, targets, fight, |_| {});
        },
    );
}

/// All that an action leaves for later steps.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Pending {
    Volley(take::Volley),
    Sequel(sequel::Sequel),
    Firing(firing::Firing),
    Consent(Box<firing::Consent>),
    /// The entry of an action that is always taken `again`, and has nothing else to follow it.
    Again(u32),
}

fn go_on(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.take_up(|(actions, readiness), fight, pending| match pending {
        Pending::Volley(volley) => volley.go_on(&actions.repertoire, fight),
        Pending::Sequel(sequel) => sequel.go_on(&actions.repertoire, readiness, fight),
        Pending::Again(entry) => {
            let entry = &actions.repertoire.entries[entry as usize];
            if entry.can_go_on(fight) {
                follow::repeat(entry, fight);
            }
        }
        Pending::Consent(consent) => consent.go_on(&actions.repertoire, readiness, fight),
        Pending::Firing(firing) => firing.go_on(&actions.repertoire, readiness, fight),
    });
}
