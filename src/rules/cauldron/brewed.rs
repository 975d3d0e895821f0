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
        .items_only()
        .scope(Scope::OWN)
        .state::<Flask>()
        .system(Phase::Equip, brew)
        .system(Phase::Open, bring);
}

/// The first brew comes before the carrier's stats, since an item that is not carried adds none.
fn brew(mut items: Rule<(&Brewed, &mut Flask)>, cauldron: Res<Definitions<Cauldron>>) {
    items.on(Moment::Enter, |(brewed, mut flask), fight| {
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
    items.on(Moment::FightStart, |mut flask, fight| {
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

impl Event for Carried {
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
