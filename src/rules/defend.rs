//! Spending a turn to halve the blows taken until the next.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::extend::*;

/// A condition on which it spends its turn defending, which halves blows until its next turn.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct DefendWhen(Formula);

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<DefendWhen>("defend_when")
        .fighters_only()
        .system(Phase::Turn, lower_guard)
        .system(Phase::Choose, raise_guard)
        .system(Phase::Mitigate, halve);
}

fn lower_guard(mut defenders: Rule<&DefendWhen>) {
    defenders.on(Moment::TurnStart, |_, fight| fight.set(fight.me(), Flag::Defending, false));
}

fn raise_guard(mut defenders: Rule<&DefendWhen>) {
    defenders.on(Moment::Choice, |when, fight| {
        if fight.cause() == Cause::Turn && !fight.is_played() && fight.holds(when.0) {
            fight.defend();
        }
    });
}

fn halve(mut defenders: Rule<&DefendWhen>) {
    defenders.on(Moment::Hurt, |_, fight| {
        if fight.is(fight.me(), Flag::Defending) {
            fight.scale_damage(Formula::constant(0.5));
        }
    });
}
