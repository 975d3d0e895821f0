//! What an action's blow does besides its damage.

use serde::Serialize;

use super::Actions;
use super::repertoire::Entry;
use super::take::Sequel;
use crate::extend::*;

/// `heal`, then `gain`, and then `set`.
pub(super) fn on_target(mut actors: Rule<&Actions>) {
    actors.on(Moment::Hit, |actions, fight| {
        let entry =
            actions.repertoire.under_way(fight).filter(|it| it.has_effects || it.marks_targets);
        if let Some((entry, target)) = entry.zip(fight.other()) {
            affect(entry, target, fight);
        }
    });
}

#[inline(never)]
fn affect(entry: &Entry, target: Seat, fight: &mut Fight) {
    if entry.marks_targets
        && let Some(sequel) =
            Sequel::queued(fight).filter(|sequel| !sequel.landed.contains(&target))
    {
        sequel.landed.push(target);
    }
    if let Some(heal) = entry.action.heal {
        let healing = fight.amount(heal);
        if !entry.raises || fight.is_standing(target) {
            let gained = fight.heal(target, healing);
            fight.log_healing(target, gained);
        } else if fight.heal_to(target, healing.min(fight.max_health(target))) > Amount::ZERO {
            fight.log(|fight| Raised { name: fight.who(target), health: fight.health(target) });
        }
    }
    for (&attribute, &gain) in &entry.action.gain {
        let gain = fight.eval(gain);
        fight.gain(target, attribute, gain);
        fight.log_gain(target, attribute, gain);
    }
    for (&attribute, &value) in &entry.action.set {
        let value = fight.eval(value);
        if value != fight.attribute(target, attribute) {
            fight.set_attribute(target, attribute, value);
            fight.log(|fight| Set {
                name: fight.who(target),
                stat: fight.attribute_name(attribute),
                value: value + 0.0,
            });
        }
    }
}

/// `drain`, then `recoil`, and then `summon`.
pub(super) fn on_actor(mut actors: Rule<&Actions>) {
    actors.on(Moment::Hit, |actions, fight| {
        let Some(action) = actions.repertoire.under_way(fight).map(|entry| &entry.action) else {
            return;
        };
        let me = fight.me();
        if let Some(drain) = action.drain {
            let healing = fight.amount(drain);
            let gained = fight.heal(me, healing);
            fight.log_healing(me, gained);
        }
        if let Some(recoil) = action.recoil {
            let damage = fight.amount(recoil);
            if fight.hurt(me, damage) > Amount::ZERO {
                fight.log(|fight| Recoiled { name: fight.who(me), damage });
            }
        }
        fight.summon(&action.summon);
    });
}

#[derive(Serialize)]
struct Set {
    name: Who,
    stat: Name,
    value: f64,
}

impl Narrate for Set {
    const TYPE: &'static str = "set";

    fn narrate(&self, _: Voice) -> String {
        format!("  {} {} is now {}", self.name.whose(), self.stat, self.value)
    }
}

#[derive(Serialize)]
struct Raised {
    name: Who,
    health: Amount,
}

impl Narrate for Raised {
    const TYPE: &'static str = "raise";

    fn narrate(&self, voice: Voice) -> String {
        format!("  {} back up with {} HP", self.name.does("get", "gets"), voice.amount(self.health))
    }
}

#[derive(Serialize)]
struct Recoiled {
    name: Who,
    damage: Amount,
}

impl Narrate for Recoiled {
    const TYPE: &'static str = "recoil";

    fn narrate(&self, voice: Voice) -> String {
        format!("  {} {} recoil damage", self.name.does("take", "takes"), voice.amount(self.damage))
    }
}
