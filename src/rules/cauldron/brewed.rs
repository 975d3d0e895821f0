//! Items that come out of the cauldron before each fight.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Cauldron, Pot, Potion, Recipe};
use crate::extend::*;

/// A recipe, brewed before each fight: perfect works in full, unstable heals half, else it is not carried.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Brewed(Recipe);

/// The brew that is waiting for the next fight.
#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
struct Flask {
    potion: Option<Potion>,
    /// The item has been in a fight, so a new brew must refill it.
    opened: bool,
}

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Brewed>("brewed")
        .transparent()
        .items_only()
        .scope(Scope::OWN)
        .state::<Flask>()
        .shows::<Flask>(|_, gauges| gauges.add_potency())
        .system(Phase::Equip, brew)
        .system(Phase::Open, bring);
}

/// The first brew comes before the carrier's stats, since an item that is not carried adds none.
fn brew(mut items: Rule<(&Brewed, &mut Flask)>, cauldron: Definitions<Cauldron>) {
    items.on(Moment::Enter, |(brewed, flask), fight| {
        let Some(cauldron) = cauldron.first() else { return };
        let potion = cauldron.brew(&brewed.0, &mut Pot { quiet: true, ..Pot::default() }, fight);
        if flask.opened {
            carry(potion, fight);
        } else {
            flask.potion = Some(potion);
            fight.set_potency(potency(potion));
        }
    });
}

fn bring(mut items: Rule<&mut Flask>) {
    items.on(Moment::FightStart, |flask, fight| {
        flask.opened = true;
        match flask.potion.take() {
            Some(potion) => carry(potion, fight),
            None => fight.renew_item(),
        }
    });
}

fn potency(potion: Potion) -> Potency {
    match potion {
        Potion::Perfect => Potency::Full,
        Potion::Unstable => Potency::Half,
        Potion::Failed | Potion::Exploded => Potency::Absent,
    }
}

fn carry(potion: Potion, fight: &mut Fight) {
    fight.set_potency(potency(potion));
    fight.log(|fight| Carried {
        name: fight.who(fight.me()),
        item: fight.item().unwrap_or_default(),
        potion,
    });
}

#[derive(Serialize)]
struct Carried {
    name: Who,
    item: Name,
    potion: Potion,
}

impl Narrate for Carried {
    const TYPE: &'static str = "brewed";

    fn narrate(&self, _: Voice) -> String {
        let result = match self.potion {
            Potion::Perfect => "it is perfect",
            Potion::Unstable => "it is unstable, and will heal half as much",
            Potion::Failed => "it failed, and is left behind",
            Potion::Exploded => "it exploded",
        };
        format!("{} the {}: {result}", self.name.does("brew", "brews"), self.item)
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::{Stage, duel};

    /// Its strength is 15 and one stir, and its quality one heating.
    fn drinker(item: &str) -> Stage {
        let recipe =
            "ingredients = ['Armadillo Bile', 'Bicorn Horn', 'Fries'], stirs = 1, heat = 1";
        duel(1, "inventory = ['tonic'], melee = 'might', stats = { might = 1 }", "")
            .with(&format!("item.tonic = {{ brewed = {{ {recipe} }}, {item} }}"))
    }

    #[test]
    fn a_perfect_potion_works_in_full_and_a_spoiled_one_not_at_all() {
        let stage = drinker("restore = {}, stats = { might = 2 }");
        for (rolls, health, might) in
            [("1 4 4", 500.0, 3.0), ("1 3 4", 100.0, 1.0), ("1 4 1", 100.0, 1.0)]
        {
            let story = stage.rolls(rolls);
            assert_eq!((story.health("A"), story.stat("A", "might")), (health, might), "{rolls}");
        }
    }

    #[test]
    fn an_unstable_potion_gives_half_the_health_that_it_would() {
        let stage = drinker("restore = {}").with("ingredient.Fries.strength = -2");
        assert_eq!(stage.rolls("1 4 4").health("A"), 300.0);
    }

    #[test]
    fn it_is_brewed_again_before_each_fight() {
        let stage =
            drinker("boost = { hits = 1 }").with("duels = [['A', 'B'], ['A', 'B'], ['A', 'B']]");
        assert_eq!(stage.rolls("1 4 4  1 4 1  1 4 4").damage_by("A"), [2.0, 1.0, 2.0]);
    }

    #[test]
    fn brewing_for_a_fight_in_which_all_are_out_raises_nobody() {
        let stage = drinker("stats.might = 'allies', actions = [{ damage = 100, recoil = 100 }]");
        let story = stage.with("duels = [['A', 'B'], ['A', 'B']]").rolls("1 4 4  1 4 4");
        assert_eq!((story.outcome(), story.blows().len()), ("nobody", 1));
    }
}
