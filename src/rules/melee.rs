//! The plain attack.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::extend::*;

/// The damage of the plain attack, used when there is nothing better to do.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Melee(Formula);

const MELEE: Attack = Attack::new("melee", "attacks");

pub(super) fn register(rules: &mut Rules) {
    rules.component::<Melee>("melee").system(Phase::Melee, attack);
}

fn attack(mut fighters: Rule<&Melee>) {
    fighters.on(Moment::Choice, |melee, fight| fight.strike(MELEE, melee.0));
}
