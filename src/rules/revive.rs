//! Coming back from the dead.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// That many times, what would kill it returns it to full health.
#[derive(Component, Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
struct Revive(Count);

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Revive>("revive")
        .mutable()
        .system(Phase::Enter, count_lives)
        .system(Phase::React, rise)
        // Recoil and thorns kill after the first chance has passed.
        .system(Phase::Eliminate, rise);
}

fn count_lives(mut undying: Rule<&mut Revive>) {
    undying.on(Moment::Enter, |mut revive, fight| revive.0.start(fight));
}

fn rise(mut undying: Rule<&mut Revive>) {
    undying.on(Moment::Fall, |mut revive, fight| {
        let me = fight.me();
        if !fight.is_standing(me) && revive.0.spend() {
            fight.heal_to(me, fight.max_health(me));
            fight.log(|fight| Revived { name: fight.who(me), health: fight.health(me) });
        }
    });
}

#[derive(Serialize)]
struct Revived {
    name: Who,
    health: Amount,
}

impl Event for Revived {
    const TYPE: &'static str = "revive";

    fn narrate(&self, _: Voice) -> String {
        format!("{} back to life!", self.name.does("die, but come", "dies, but comes"))
    }
}
