//! What an action's blow does besides its damage.

use super::Actions;
use super::events::{Cancelled, Raised, Recoiled, Set};
use super::repertoire::Entry;
use super::sequel::Sequel;
use crate::extend::*;

/// `heal`, then `gain`, and then `set`.
pub(super) fn on_target(mut actors: Rule<&Actions>) {
    actors.on(Moment::Affect, |actions, fight| {
        if let Some((entry, target)) = actions.repertoire.under_way(fight).zip(fight.other()) {
            affect(entry, target, fight);
        }
    });
}

fn affect(entry: &Entry, target: Seat, fight: &mut Fight) {
    if entry.marks_targets
        && let Some(sequel) =
            Sequel::queued(fight).filter(|sequel| !sequel.landed.contains(&target))
    {
        sequel.landed.push(target);
    }
    if let Some(heal) = entry.action.heal {
        let healing = fight.amount(heal);
        if !entry.raises || fight.is_standing(target) || fight.is_benched(target) {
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

/// `drain`, `recoil`, `shuffle`, `cancel`, `summon`, `swap`, and then `on_hit`.
pub(super) fn on_actor(mut actors: Rule<&Actions>) {
    actors.on(Moment::Affect, |actions, fight| {
        let Some(entry) = actions.repertoire.under_way(fight) else { return };
        let (action, me) = (&entry.action, fight.me());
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
        action.shuffle.iter().for_each(|&deck| fight.shuffle(me, deck));
        if let Some((actor, action)) = action.cancel.then(|| fight.cancel_act()).flatten() {
            fight.log(|fight| Cancelled { name: fight.who(actor), action });
        }
        fight.summon(&action.summon);
        if let Some(newcomer) = fight.other().filter(|_| action.swap) {
            fight.swap_with(newcomer);
        }
        if !entry.riders.is_empty() {
            Sequel::queue_riders(entry, fight);
        }
    });
}
