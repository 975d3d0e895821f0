//! A weapon that multiplies its carrier's first few blows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// Multiplies the first `hits` blows that have damage by `factor`.
#[derive(Component, Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(default)]
struct Boost {
    /// What each blow is multiplied by (2).
    factor: Formula,
    /// How many blows it lasts (5).
    hits: Count,
}

impl Default for Boost {
    fn default() -> Self {
        Self { factor: Formula::constant(2.0), hits: Count::new(5) }
    }
}

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Boost>("boost")
        .transparent()
        .mutable()
        .shows(|_, gauges| gauges.add("boost.hits", |it: &Boost| it.hits.left() as f64))
        .system(Phase::Enter, sharpen)
        .system(Phase::Empower, multiply);
}

fn sharpen(mut boosts: Rule<&mut Boost>) {
    boosts.on(Moment::Enter, |boost, fight| boost.hits.start(fight));
}

fn multiply(mut boosts: Rule<&mut Boost>) {
    boosts.on(Moment::Harm, |boost, fight| {
        if boost.hits.spend() {
            let from = fight.damage();
            fight.scale_damage(boost.factor);
            fight.log(|fight| Boosted {
                name: fight.who(fight.me()),
                item: fight.item(),
                from,
                to: fight.damage(),
                left: boost.hits.left(),
            });
        }
    });
}

#[derive(Serialize)]
struct Boosted {
    name: Who,
    item: Option<Name>,
    from: Amount,
    to: Amount,
    left: u64,
}

impl Narrate for Boosted {
    const TYPE: &'static str = "boost";

    fn narrate(&self, voice: Voice) -> String {
        let item = self.item.clone().unwrap_or_else(|| "boost".into());
        let (from, to) = (voice.amount(self.from), voice.amount(self.to));
        let wear = if self.left == 0 { "worn out".into() } else { format!("{} left", self.left) };
        format!("  {} {item} turns {from} into {to} ({wear})", self.name.whose())
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    #[test]
    fn a_sword_doubles_the_first_five_blows() {
        let story = duel(7, "melee = 3, inventory = ['sword']", "").told();
        assert_eq!(story.damage_by("A"), [6.0, 6.0, 6.0, 6.0, 6.0, 3.0, 3.0]);
    }

    #[test]
    fn two_boosts_multiply_and_wear_together() {
        let stage = duel(3, "melee = 1, inventory = ['axe', 'axe']", "");
        let story = stage.with("item.axe.boost = { factor = 3, hits = 2 }").told();
        assert_eq!(story.damage_by("A"), [9.0, 9.0, 1.0]);
    }

    #[test]
    fn only_blows_that_land_with_damage_wear_it() {
        let actions = "actions = [{ uses = 1, heal = 1 }, { chance = 0.5, damage = 'd2 * 5 - 5' }]";
        let stage = duel(5, &format!("boost = {{ hits = 2 }}, {actions}"), "");
        // A blow without damage, a miss, a blow of 0, and two of 5.
        assert_eq!(stage.rolls("0  1 1  1 2  1 2").damage_by("A"), [0.0, 10.0, 5.0]);
    }

    #[test]
    fn wear_carries_into_the_next_duel() {
        let stage = duel(2, "melee = 1, boost = { hits = 3 }", "");
        let story = stage.with("duels = [['A', 'B'], ['B', 'A']]").told();
        assert_eq!(story.damage_by("A"), [2.0, 2.0, 2.0, 1.0]);
    }
}
