//! Armour that sometimes caps a blow.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// With some `chance`, cuts a blow taken to at most `limit`.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(default)]
struct Guard {
    /// The probability that it works on a blow (0.5).
    chance: Formula,
    /// The most damage that it then lets through (125).
    limit: Formula,
}

impl Default for Guard {
    fn default() -> Self {
        Self { chance: Formula::constant(0.5), limit: Formula::constant(125.0) }
    }
}

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Guard>("guard")
        .scope(Scope::FIGHT.with(Local::Blow))
        .system(Phase::Mitigate, cut);
}

fn cut(mut guards: Rule<&Guard>) {
    guards.on(Moment::Hurt, |guard, fight| {
        let chance = fight.eval(guard.chance);
        if fight.dice().chance(chance) {
            let (from, to) = (fight.damage(), fight.amount(guard.limit));
            if to < from {
                fight.set_damage(to);
                fight.log(|fight| Guarded {
                    name: fight.who(fight.me()),
                    item: fight.item(),
                    from,
                    to,
                });
            }
        }
    });
}

#[derive(Serialize)]
struct Guarded {
    name: Who,
    item: Option<Name>,
    from: Amount,
    to: Amount,
}

impl Event for Guarded {
    const TYPE: &'static str = "guard";

    fn narrate(&self, voice: Voice) -> String {
        let item = self.item.clone().unwrap_or_else(|| "guard".into());
        let (from, to) = (voice.amount(self.from), voice.amount(self.to));
        format!("  {} {item} cuts {from} to {to}", self.name.whose())
    }
}
