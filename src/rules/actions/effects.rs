//! What an action's blow does besides its damage.

use serde::Serialize;

use super::Actions;
use super::action::Target;
use crate::extend::*;

/// `heal`, and then `gain`.
pub(super) fn on_target(mut actors: Rule<&Actions>) {
    actors.on(Moment::Hit, |actions, fight| {
        let Some((index, target)) = fight.my_blow().zip(fight.other()) else { return };
        let Some(action) = actions.0.get(index as usize) else { return };
        if let Some(heal) = action.heal {
            let healing = fight.amount(heal);
            if action.target != Target::FallenAlly || fight.is_standing(target) {
                let gained = fight.heal(target, healing);
                fight.log_healing(target, gained);
            } else if fight.heal_to(target, healing.min(fight.max_health(target))) > Amount::ZERO {
                fight.log(|fight| Raised { name: fight.who(target), health: fight.health(target) });
            }
        }
        for (&attribute, &gain) in &action.gain {
            let gain = fight.eval(gain);
            fight.gain(target, attribute, gain);
            fight.log_gain(target, attribute, gain);
        }
    });
}

/// `drain`, and then `recoil`.
pub(super) fn on_actor(mut actors: Rule<&Actions>) {
    actors.on(Moment::Hit, |actions, fight| {
        let Some(action) = fight.my_blow().and_then(|index| actions.0.get(index as usize)) else {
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
    });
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
