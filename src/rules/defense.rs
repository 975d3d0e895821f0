//! A defence with diminishing returns.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::extend::*;

/// Multiplies the damage of blows taken by 100 / (100 + defense).
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Defense(Formula);

pub(super) fn register(rules: &mut Rules) {
    rules.component::<Defense>("defense").system(Phase::Mitigate, cut);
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
