//! A stronger attack at regular intervals.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// Every few attacks, retaliations and misses included, one is multiplied and heals the attacker.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(default)]
struct Special {
    /// Which attack is the special one (3).
    every: Formula,
    /// What its damage is multiplied by (2).
    factor: Formula,
    /// How much it heals the attacker, if it lands (0).
    heal: Formula,
}

impl Default for Special {
    fn default() -> Self {
        let [every, factor, heal] = [3.0, 2.0, 0.0].map(Formula::constant);
        Self { every, factor, heal }
    }
}

/// Attacks since the last special one.
#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
struct WindUp(u64);

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Special>("special")
        .transparent()
        .state::<WindUp>()
        .system(Phase::Empower, unleash)
        .system(Phase::React, mend);
}

fn unleash(mut attackers: Rule<(&Special, &mut WindUp)>) {
    attackers.on(Moment::Attack, |(special, wind_up), fight| {
        wind_up.0 += 1;
        if wind_up.0 >= fight.count(special.every) {
            wind_up.0 = 0;
            if fight.is_harmful() {
                let from = fight.damage();
                fight.scale_damage(special.factor);
                fight.log(|fight| Unleashed {
                    name: fight.who(fight.me()),
                    from,
                    to: fight.damage(),
                });
            }
        }
    });
}

fn mend(mut attackers: Rule<(&Special, &WindUp)>) {
    attackers.on(Moment::Attack, |(special, wind_up), fight| {
        if wind_up.0 == 0 && fight.is_harmful() {
            let healing = fight.amount(special.heal);
            let amount = fight.heal(fight.me(), healing);
            fight.log_healing(fight.me(), amount);
        }
    });
}

#[derive(Serialize)]
struct Unleashed {
    name: Who,
    from: Amount,
    to: Amount,
}

impl Narrate for Unleashed {
    const TYPE: &'static str = "special";

    fn narrate(&self, voice: Voice) -> String {
        let (from, to) = (voice.amount(self.from), voice.amount(self.to));
        format!("  {} special attack turns {from} into {to}", self.name.whose())
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    #[test]
    fn every_third_attack_is_doubled_and_heals() {
        let story = duel(6, "melee = 5, special = { heal = 3 }", "melee = 2").told();
        assert_eq!(story.damage_by("A"), [5.0, 5.0, 10.0, 5.0, 5.0, 10.0]);
        assert_eq!(story.health("A"), 100.0 - 12.0 + 6.0);
    }

    #[test]
    fn misses_count_and_can_waste_it() {
        let stage = duel(7, "special = {}, actions = [{ chance = 0.5, damage = 5 }]", "");
        assert_eq!(stage.rolls("0 0 1  1 1 0  1").damage_by("A"), [10.0, 5.0, 5.0, 5.0]);
    }

    #[test]
    fn retaliations_count() {
        let story =
            duel(2, "melee = 5, special = {}, anger = { threshold = 1 }", "melee = 1").told();
        assert_eq!(story.damage_by("A"), [5.0, 5.0, 10.0, 5.0]);
    }

    #[test]
    fn healing_itself_is_no_attack() {
        let rest = "actions = [{ target = 'self', heal = 1, when = 'turn == 2' }]";
        let story = duel(4, &format!("melee = 5, special = {{}}, {rest}"), "").told();
        assert_eq!(story.damage_by("A"), [5.0, 5.0, 10.0]);
    }
}
