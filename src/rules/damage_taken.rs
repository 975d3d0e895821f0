//! Any defence that a formula can describe.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::extend::*;

/// A formula for the damage taken from a `blow`, such as `max(1, blow - armour)`.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct DamageTaken(Formula);

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<DamageTaken>("damage_taken")
        .transparent()
        .scope(Scope::FIGHT.with(Scoped::Blow))
        .system(Phase::Mitigate, cut);
}

fn cut(mut armoured: Rule<&DamageTaken>) {
    armoured.on(Moment::Hurt, |taken, fight| {
        let damage = fight.amount(taken.0);
        fight.set_damage(damage);
    });
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    #[test]
    fn the_formula_reads_the_blow_and_the_stats_of_whoever_takes_it() {
        let knight = "stats = { armour = 4 }, damage_taken = 'max(1, blow - armour)'";
        assert_eq!(duel(2, "melee = 'd10'", knight).rolls("9 2").damage_by("A"), [5.0, 1.0]);
    }

    #[test]
    fn it_cannot_turn_a_blow_into_healing() {
        let story = duel(2, "melee = 'd10'", "damage_taken = 'blow - 5'").rolls("9 2");
        assert_eq!((story.damage_by("A"), story.health("B")), (vec![4.0, 0.0], 96.0));
    }
}
