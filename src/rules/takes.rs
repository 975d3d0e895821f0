//! Resistance and weakness to types of damage.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// What damage of each type is multiplied by, before any other cut, as in `{ fire = 0.5 }`.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[schemars(with = "std::collections::BTreeMap<String, Formula>")]
struct Takes(IndexMap<DamageType, Formula>);

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Takes>("takes")
        .transparent()
        .scope(Scope::OWN)
        .link(|takes, linker| {
            takes.0.iter().for_each(|(&kind, &factor)| linker.provide_multiplier(kind, factor))
        })
        .system(Phase::Mitigate, multiply);
}

fn multiply(mut takers: Rule<&Takes>) {
    takers.on(Moment::Hurt, |_, fight| {
        // A fighter's multiplier is already that of all its items and statuses together.
        fight.skip_other_items();
        if !fight.damage_parts().is_empty() {
            multiply_parts(fight);
        } else if let Some(damage_type) = fight.damage_type() {
            let damage = take(fight.damage(), damage_type, fight);
            fight.set_damage(damage);
        }
    });
}

/// Whatever has changed the sum since it landed is shared out among the parts.
fn multiply_parts(fight: &mut Fight) {
    let parts = fight.damage_parts().to_vec();
    let mut landed = parts.iter().fold(Amount::ZERO, |sum, part| sum + part.1);
    let (mut left, mut total) = (fight.damage(), Amount::ZERO);
    for (at, &(damage_type, part)) in parts.iter().enumerate() {
        let share = match at + 1 == parts.len() {
            true => left,
            false if part == Amount::ZERO => part,
            false => fight.round(left.get() * part.get() / landed.get(), Formula::default()),
        };
        (left, landed) = (left - share, landed - part);
        total = total + take(share, damage_type, fight);
    }
    fight.set_damage(total);
}

#[inline]
fn take(from: Amount, damage_type: DamageType, fight: &mut Fight) -> Amount {
    let to = fight.suffered(fight.me(), from, damage_type);
    if to != from {
        fight.log(|fight| Taken {
            name: fight.who(fight.me()),
            kind: fight.type_name(damage_type),
            from,
            to,
        });
    }
    to
}

#[derive(Serialize)]
struct Taken {
    name: Who,
    kind: Name,
    from: Amount,
    to: Amount,
}

impl Narrate for Taken {
    const TYPE: &'static str = "takes";

    fn narrate(&self, voice: Voice) -> String {
        let nature = if self.to < self.from { "resistance" } else { "weakness" };
        let (from, to) = (voice.amount(self.from), voice.amount(self.to));
        format!("  {} {nature} to {} turns {from} into {to}", self.name.whose(), self.kind)
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    #[test]
    fn it_multiplies_damage_of_its_types_before_other_cuts() {
        let mage = "actions = [{ type = 'fire', damage = 10, uses = 1 }, { type = 'ice', damage = 10, uses = 1 }, { damage = 10 }]";
        let imp = "takes = { fire = 0.5, ice = 2 }, damage_taken = 'blow - 1 - type.ice'";
        assert_eq!(duel(3, mage, imp).told().damage_by("A"), [4.0, 18.0, 9.0]);
    }

    #[test]
    fn those_of_items_and_statuses_multiply_and_ticks_heed_them() {
        let story =
            duel(1, "takes.fire = 0.5, inventory = ['cloak'], statuses = ['oiled', 'burning']", "")
                .with("item.cloak.takes.fire = 0.5")
                .with("status.oiled.takes.fire = 3")
                .with("status.burning = { damage = 8, type = 'fire' }")
                .told();
        assert_eq!(story.health("A"), 94.0);
    }

    #[test]
    fn a_type_that_is_spelt_in_two_ways_is_a_warning() {
        let text = "mode = 'duel'
            character = [
                { name = 'A', health = 1, actions = [{ type = 'lightning', damage = 1 }] },
                { name = 'B', health = 1, takes = { lightening = 2, acid = 0 } },
            ]";
        let loader =
            crate::Loader::new(&crate::Rules::standard()).text("storm.toml", text).unwrap();
        let scenario = loader.scenario().unwrap();
        let warnings: Vec<_> =
            scenario.warnings().iter().map(|warning| warning.message()).collect();
        assert_eq!(warnings, ["no damage has the type `lightening`"]);
    }

    #[test]
    fn formulas_read_it_as_1_by_default() {
        let story =
            duel(1, "melee = '10 * target.takes.fire + target.takes.ice'", "takes.fire = 2").told();
        assert_eq!(story.damage_by("A"), [21.0]);
    }
}
