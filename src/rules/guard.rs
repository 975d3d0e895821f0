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
        .transparent()
        .scope(Scope::FIGHT.with(Scoped::Blow))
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

impl Narrate for Guarded {
    const TYPE: &'static str = "guard";

    fn narrate(&self, voice: Voice) -> String {
        let item = self.item.clone().unwrap_or_else(|| "guard".into());
        let (from, to) = (voice.amount(self.from), voice.amount(self.to));
        format!("  {} {item} cuts {from} to {to}", self.name.whose())
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    #[test]
    fn armour_caps_the_blows_that_it_catches() {
        let stage = duel(3, "melee = 'd300'", "health = 1000, inventory = ['armour']");
        assert_eq!(stage.rolls("250 1  250 0  100 1").damage_by("A"), [125.0, 250.0, 100.0]);
    }

    #[test]
    fn each_guard_rolls_by_itself() {
        let stage = duel(4, "melee = 20", "inventory = ['helm', 'plate']")
            .with("item.helm.guard = { limit = 10 }")
            .with("item.plate.guard = { limit = 5 }");
        assert_eq!(stage.rolls("0 0  1 0  0 1  1 1").damage_by("A"), [20.0, 10.0, 5.0, 5.0]);
    }
}
