//! An attack out of hiding.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::extend::*;

/// The damage of the attack that it makes while hidden, which ends both sides' hiding.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(transparent)]
struct SneakAttack {
    damage: Formula,
    #[serde(skip)]
    speed: Stat,
}

const SNEAK_ATTACK: Attack = Attack::new("sneak attack", "sneak attacks");

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<SneakAttack>("sneak_attack")
        .link(|attack, linker| attack.speed = linker.stat("speed"))
        .system(Phase::Choose, sneak);
}

fn sneak(mut thieves: Rule<&SneakAttack>) {
    thieves.on(Moment::Choice, |attack, fight| {
        let me = fight.me();
        if !fight.is_hidden(me) {
            return;
        }
        let Some(target) = fight.aim() else { return };
        let eludes = fight.is_hidden(target)
            && fight.stat(target, attack.speed) > fight.stat(me, attack.speed);
        if !eludes {
            fight.set_hidden(me, false);
        }
        fight.strike(SNEAK_ATTACK.reveals(!eludes), attack.damage);
    });
}
