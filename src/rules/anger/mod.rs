//! Anger, which builds up to a retaliation, and the mechanics that change how it ends.

mod enrage;
mod tell;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// It gains anger from blows, and at its `threshold` retaliates. In survival it does nothing else.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(default)]
struct Anger {
    /// The anger at which it retaliates (4).
    threshold: Formula,
    /// Gained from each enemy blow that has damage (1).
    per_hit: Formula,
    /// Gained when the survival player defends (1).
    per_defend: Formula,
    /// Gained when the survival player inspects it (0).
    per_inspect: Formula,
    #[serde(skip)]
    level: Stat,
}

impl Default for Anger {
    fn default() -> Self {
        let [threshold, per_hit, per_defend, per_inspect] =
            [4.0, 1.0, 1.0, 0.0].map(Formula::constant);
        Self { threshold, per_hit, per_defend, per_inspect, level: Stat::default() }
    }
}

/// The notes of an anger task: what provoked it.
const BY_BLOW: [u32; 2] = [1, 0];
const BY_DEFENCE: [u32; 2] = [2, 0];
const BY_INSPECTION: [u32; 2] = [3, 0];

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Anger>("anger")
        .fighters_only()
        .offers("anger")
        .link(|anger, linker| anger.level = linker.stat("anger"))
        .system(Phase::Resume, seethe)
        .system(Phase::Turn, lurk)
        .system(Phase::Provoke, take_offence);
    enrage::register(rules);
    tell::register(rules);
}

fn lurk(mut angry: Rule<&Anger>) {
    angry.on(Moment::TurnStart, |_, fight| {
        if fight.role(fight.me()) == Role::Monster {
            fight.skip_turn();
        }
    });
}

/// The anger itself waits until the actions that the blow triggered are over.
fn take_offence(mut angry: Rule<&Anger>) {
    angry.on(Moment::Hurt, |_, fight| {
        let by_enemy = fight.other().is_some_and(|attacker| fight.is_enemy(attacker));
        if by_enemy && fight.cause() == Cause::Turn && fight.is_standing(fight.me()) {
            fight.later::<Anger>(BY_BLOW);
        }
    });
    angry.on(Moment::Watch, |_, fight| {
        fight.later::<Anger>(if fight.is_inspected() { BY_INSPECTION } else { BY_DEFENCE });
    });
}

fn seethe(mut angry: Rule<&Anger>) {
    angry.resume::<Anger>(|anger, fight, provocation| {
        let me = fight.me();
        if !fight.is_standing(me) || fight.is(me, Flag::Enraged) {
            return;
        }
        let gain = match provocation {
            BY_BLOW => anger.per_hit,
            BY_DEFENCE => anger.per_defend,
            _ => anger.per_inspect,
        };
        let gain = fight.eval(gain);
        let level = fight.stat(me, anger.level) + gain;
        let snaps = (gain > 0.0 || provocation == BY_BLOW)
            && reaches(level, fight.eval(anger.threshold))
            && !fight.is(me, Flag::Stunned);
        fight.set_stat(me, anger.level, if snaps { 0.0 } else { level.max(0.0) });
        if snaps {
            fight.log(|fight| Snapped { name: fight.who(me) });
            fight.retaliate();
        }
    });
}

/// Ten gains of 0.1 reach 1, though their sum in binary falls short.
fn reaches(level: f64, threshold: f64) -> bool {
    level >= threshold - 1e-9
}

#[derive(Serialize)]
struct Snapped {
    name: Who,
}

impl Event for Snapped {
    const TYPE: &'static str = "anger";

    fn narrate(&self, voice: Voice) -> String {
        // In survival the blow's own line says that it is a retaliation.
        if voice == Voice::Survival { String::new() } else { format!("{} is provoked!", self.name) }
    }
}
