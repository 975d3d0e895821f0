//! Healing, growing, and items that may not work.

use schemars::JsonSchema;
use serde::Deserialize;
use tiltyard::extend::*;

use super::remark;

pub fn register(rules: &mut Rules) {
    rules
        .component::<Nurse>("nurse")
        .mutable()
        .scope(Scope::OWN.aimed_at(Side::Allies))
        .system(Phase::Enter, pack)
        .system(Phase::Upkeep, tend);
    rules
        .component::<Trophy>("trophy")
        .scope(Scope::OWN)
        .link(|trophy, linker| {
            if let Attribute::Stat(stat) = trophy.of {
                linker.require(stat);
            }
        })
        .system(Phase::Close, claim);
    rules
        .component::<Flimsy>("flimsy")
        .items_only()
        .state::<Used>()
        .scope(Scope::NONE)
        .system(Phase::Open, inspect);
}

/// Heals the ally with the least health, or raises a fallen one.
#[derive(Component, Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(default)]
struct Nurse {
    heal: Formula,
    uses: Count,
}

impl Default for Nurse {
    fn default() -> Self {
        Self { heal: Formula::constant(2.0), uses: Count::new(2) }
    }
}

fn pack(mut nurses: Rule<&mut Nurse>) {
    nurses.on(Moment::Enter, |nurse, fight| nurse.uses.start(fight));
}

fn tend(mut nurses: Rule<&mut Nurse>) {
    nurses.on(Moment::Upkeep, |nurse, fight| {
        let wounded = fight.allies().filter(|&ally| fight.health(ally) < fight.max_health(ally));
        let Some(patient) = wounded.min_by_key(|&ally| fight.health(ally)) else { return };
        if !nurse.uses.spend() {
            return;
        }
        if fight.reads_target(nurse.heal) {
            fight.face(patient);
        }
        let healing = fight.amount(nurse.heal);
        let gained = match fight.is_standing(patient) {
            true => fight.heal(patient, healing),
            false => fight.heal_to(patient, healing),
        };
        remark(fight, "care", gained);
    });
}

/// What it gains from each fight that it ends standing.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Trophy {
    #[schemars(with = "String")]
    of: Attribute,
    worth: Formula,
}

fn claim(mut victors: Rule<&Trophy>) {
    victors.on(Moment::FightEnd, |trophy, fight| {
        let me = fight.me();
        if fight.is_standing(me) {
            let fallen = fight.fighters().filter(|&seat| !fight.is_standing(seat)).count();
            let gain = fight.extremes(trophy.worth).1 + fallen as f64;
            fight.gain(me, trophy.of, gain);
            fight.log_gain(me, trophy.of, gain);
        }
    });
}

/// Rolled for each fight, which refills the item: at 1 it is lost, and at 2 it is half as good.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Flimsy(Formula);

#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
struct Used(bool);

fn inspect(mut items: Rule<(&Flimsy, &mut Used)>) {
    items.on(Moment::FightStart, |(flimsy, used), fight| {
        let roll = fight.count(flimsy.0);
        fight.set_potency(match roll {
            1 => Potency::Absent,
            2 => Potency::Half,
            _ => Potency::Full,
        });
        remark(fight, "wear", Amount::from(roll as i32));
        if std::mem::replace(&mut used.0, true) {
            fight.renew_item();
        }
    });
}
