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
        .scope(Scope::FIGHT.with(Local::Blow))
        .system(Phase::Mitigate, cut);
}

fn cut(mut armoured: Rule<&DamageTaken>) {
    armoured.on(Moment::Hurt, |taken, fight| {
        let damage = fight.amount(taken.0);
        fight.set_damage(damage);
    });
}
