//! A defence with diminishing returns.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::extend::*;

/// Multiplies the damage of blows taken by 100 / (100 + defense).
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Defense(Formula);

pub(super) fn register(rules: &mut Rules) {
    rules.component::<Defense>("defense").transparent().system(Phase::Mitigate, cut);
}

fn cut(mut defended: Rule<&Defense>) {
    defended.on(Moment::Hurt, |defense, fight| {
        let value = fight.eval(defense.0);
        if value <= -100.0 {
            return fight
                .fail(format!("a `defense` of {value} has no meaning: keep it above -100"));
        }
        let damage = fight.round(fight.damage().get() * 100.0 / (100.0 + value), defense.0);
        fight.set_damage(damage);
    });
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    #[test]
    fn each_point_is_worth_less_than_the_last() {
        for (defense, taken) in [(0, 10.0), (25, 8.0), (50, 6.67), (100, 5.0), (-50, 20.0)] {
            let story = duel(1, "melee = 10", &format!("defense = {defense}")).told();
            assert_eq!(story.damage_by("A"), [taken], "{defense}");
        }
    }

    #[test]
    fn a_defense_that_would_divide_by_zero_is_an_error() {
        assert!(duel(1, "melee = 10", "defense = -100").error().contains("keep it above -100"));
    }
}
