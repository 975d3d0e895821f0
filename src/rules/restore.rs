//! A potion, drunk when health runs low.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// At the start of its turn, with less health than `below`, it goes to `to` and still attacks.
#[derive(Component, Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(default)]
struct Restore {
    /// It is drunk at less health than this (200).
    below: Formula,
    /// The health that it gives, even above `max_health` (500).
    to: Formula,
    /// How many times in a run (1).
    uses: Count,
}

impl Default for Restore {
    fn default() -> Self {
        Self { below: Formula::constant(200.0), to: Formula::constant(500.0), uses: Count::new(1) }
    }
}

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Restore>("restore")
        .transparent()
        .mutable()
        .shows(|_, gauges| gauges.add("restore.uses", |it: &Restore| it.uses.left() as f64))
        .scope(Scope::OWN)
        .system(Phase::Enter, fill)
        .system(Phase::Upkeep, drink);
}

fn fill(mut potions: Rule<&mut Restore>) {
    potions.on(Moment::Enter, |potion, fight| potion.uses.start(fight));
}

fn drink(mut potions: Rule<&mut Restore>) {
    potions.on(Moment::Upkeep, |potion, fight| {
        if potion.uses.left() == 0 {
            return;
        }
        let (me, below) = (fight.me(), fight.amount(potion.below));
        let from = fight.health(me);
        if from < below && from > Amount::ZERO {
            potion.uses.spend();
            let to = fight.amount(potion.to);
            fight.heal_to(me, to);
            fight.log(|fight| Drank {
                name: fight.who(me),
                item: fight.item(),
                from,
                to: fight.health(me),
            });
            fight.skip_other_items();
        }
    });
}

#[derive(Serialize)]
struct Drank {
    name: Who,
    item: Option<Name>,
    from: Amount,
    to: Amount,
}

impl Narrate for Drank {
    const TYPE: &'static str = "restore";

    fn narrate(&self, voice: Voice) -> String {
        let item = self.item.clone().unwrap_or_else(|| "potion".into());
        let (from, to) = (voice.amount(self.from), voice.amount(self.to));
        format!("{} the {item}, going from {from} to {to} HP", self.name.does("drink", "drinks"))
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    #[test]
    fn a_potion_is_drunk_once_below_its_mark_and_costs_no_turn() {
        let hero = "health = 300, melee = 1, inventory = ['potion']";
        assert_eq!(
            duel(4, hero, "melee = 'd400'").rolls("100 1 400 1").lines(),
            [
                "A attacks B for 1 damage",
                "B attacks A for 100 damage",
                "A attacks B for 1 damage",
                "B attacks A for 1 damage",
                "A drinks the potion, going from 199 to 500 HP",
                "A attacks B for 1 damage",
                "B attacks A for 400 damage",
                "A attacks B for 1 damage",
                "B attacks A for 1 damage",
            ]
        );
    }

    #[test]
    fn at_most_one_is_drunk_in_a_turn() {
        let health = |rounds| {
            let stage = duel(rounds, "inventory = ['sip', 'gulp']", "")
                .with("item.sip.restore = { to = 150 }")
                .with("item.gulp.restore = { to = 180 }");
            stage.told().health("A")
        };
        assert_eq!([health(1), health(2)], [150.0, 180.0]);
    }

    #[test]
    fn neither_the_stunned_nor_the_poisoned_to_death_drink() {
        for (curse, health) in [("stun = true", 100.0), ("damage = 101", -1.0)] {
            let stage = duel(1, "inventory = ['potion'], statuses = ['curse']", "");
            let story = stage.with(&format!("status.curse = {{ {curse} }}")).told();
            assert_eq!(story.health("A"), health, "{curse}");
        }
    }
}
