//! What a fighter does with its turns, and how it takes to a player.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use tiltyard::extend::*;

use super::remark;

pub fn register(rules: &mut Rules) {
    rules.component::<Doze>("doze").fighters_only().system(Phase::Turn, doze);
    rules
        .component::<Cower>("cower")
        .fighters_only()
        .implies("defend_when", "0")
        .system(Phase::Choose, cower);
    rules.component::<Poise>("poise").fighters_only().system(Phase::End, poise);
    rules.component::<Shy>("shy").fighters_only().system(Phase::Provoke, blush);
}

/// When it sleeps through its turn: `"always"`, `"never"` or a condition.
#[derive(Component, Clone, JsonSchema)]
struct Doze(Formula);

impl<'de> Deserialize<'de> for Doze {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = |index| Self(Formula::constant(index as f64));
        Formula::or_word(deserializer, &["never", "always"], word, Self)
    }
}

fn doze(mut sleepers: Rule<&Doze>) {
    sleepers.on(Moment::TurnStart, |doze, fight| {
        if fight.role(fight.me()) != Role::Player && fight.holds(doze.0) {
            fight.skip_turn();
            remark(fight, "no interest", Amount::ZERO);
        }
    });
}

/// A condition on which it defends, unless it already was.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Cower(Formula);

fn cower(mut cowards: Rule<&Cower>) {
    cowards.on(Moment::Choice, |cower, fight| {
        if !fight.is_played() && !fight.is(fight.me(), Flag::Defending) && fight.holds(cower.0) {
            fight.defend();
        }
    });
}

/// A bonus to a stat, from the end of an enemy's turn to the end of anyone else's.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Poise {
    stat: Stat,
    bonus: f64,
}

fn poise(mut poised: Rule<&Poise>) {
    poised.on(Moment::AnyTurnEnd, |poise, fight| {
        let after_enemy = fight.other().is_some_and(|other| fight.is_enemy(other));
        fight.set_bonuses(fight.me(), after_enemy.then_some((poise.stat, poise.bonus)));
    });
}

/// Being inspected keeps it from anger, until the player defends.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Shy(bool);

fn blush(mut shy: Rule<&Shy>) {
    shy.on(Moment::Watch, |shy, fight| {
        let me = fight.me();
        if shy.0 && fight.role(me) == Role::Monster {
            fight.set(me, Flag::Enraged, fight.is_inspected());
            remark(fight, "a blush", fight.health(me));
        }
    });
}
