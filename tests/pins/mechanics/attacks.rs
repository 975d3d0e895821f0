//! Ways to spend a turn on blows.

use schemars::JsonSchema;
use serde::Deserialize;
use tiltyard::extend::*;

use super::remark;

pub fn register(rules: &mut Rules) {
    rules
        .component::<Wager>("wager")
        .state::<Losses>()
        .scope(Scope::FIGHT.with(Scoped::Roll))
        .system(Phase::Choose, toss);
    rules
        .component::<Barrage>("barrage")
        .mutable()
        .link(|barrage, linker| {
            linker.scope(barrage.leech, Scope::FIGHT.with(Scoped::Dealt));
            if let Some(status) = barrage.inflicts {
                linker.bearer(status, Side::Enemies);
            }
        })
        .system(Phase::Enter, load)
        .system(Phase::Resume, fire_again)
        .system(Phase::Choose, open_fire)
        .system(Phase::Effect, leech);
    rules.component::<Lunge>("lunge").state::<Overshot>().system(Phase::Choose, lunge);
    rules
        .component::<Zeal>("zeal")
        .offers("fervour")
        .link(|zeal, linker| zeal.fervour = linker.stat("fervour"))
        .system(Phase::Empower, burn);
}

/// An attack whose stake doubles with each miss in a row, up to twice.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Wager(Formula);

#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
struct Losses(u8);

fn toss(mut gamblers: Rule<(&Wager, &mut Losses)>) {
    gamblers.on(Moment::Choice, |(wager, losses), fight| {
        if fight.aim().is_none() || !fight.swing(Attack::new("wager", "collects from")) {
            return;
        }
        let roll = fight.dice().range(1, 3);
        fight.set_roll(roll.into());
        if roll > 1 {
            let stake = fight.eval(wager.0) * f64::from(1 << losses.0);
            let damage = fight.round(stake, wager.0);
            fight.land(Some(damage));
            losses.0 = 0;
        } else {
            fight.miss();
            losses.0 = (losses.0 + 1).min(2);
        }
    });
}

/// Several shots in a turn, each aimed anew.
#[derive(Component, Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
struct Barrage {
    name: Label,
    rounds: Count,
    shots: Formula,
    damage: Formula,
    #[serde(default)]
    leech: Formula,
    inflicts: Option<StatusId>,
}

const SHOT: u32 = 7;

fn load(mut gunners: Rule<&mut Barrage>) {
    gunners.on(Moment::Enter, |barrage, fight| barrage.rounds.start(fight));
}

fn open_fire(mut gunners: Rule<&mut Barrage>) {
    gunners.on(Moment::Choice, |barrage, fight| {
        if fight.cause() == Cause::Turn && barrage.rounds.spend() {
            let shots = fight.count(barrage.shots);
            shoot(barrage, fight, shots as u32, false);
        }
    });
}

fn fire_again(mut gunners: Rule<&Barrage>) {
    gunners.resume::<Barrage>(|barrage, fight, note| {
        if fight.note::<Barrage>() != Some(note) {
            fight.fail("a task lost its note");
        } else if fight.is_standing(fight.me()) && !fight.is_decided() {
            shoot(barrage, fight, note[0], true);
        }
    });
}

fn shoot(barrage: &Barrage, fight: &mut Fight, shots: u32, repeat: bool) {
    let enemies: Vec<Seat> = fight.enemies().collect();
    let aim = if repeat { Aim::Weakest } else { fight.own_aim() };
    let Some(at) = fight.choose(aim, &enemies) else { return };
    fight.face(enemies[at]);
    if shots > 1 {
        fight.later::<Barrage>([shots - 1, 0]);
    }
    if fight.swing(Attack::action(barrage.name, SHOT).reveals(repeat).repeats(repeat)) {
        let damage = fight.amount(barrage.damage);
        if let Some(status) = barrage.inflicts {
            fight.inflict(status);
        }
        fight.land(Some(damage));
    }
}

fn leech(mut gunners: Rule<&Barrage>) {
    gunners.on(Moment::Hit, |barrage, fight| {
        if fight.my_blow() == Some(SHOT) && fight.is_harmful() && fight.inflicted().count() < 2 {
            let healing = fight.amount(barrage.leech);
            let healed = fight.heal(fight.me(), healing);
            fight.log_healing(fight.me(), healed);
        }
    });
}

/// An attack that finds the hidden, and costs the next turn.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Lunge(Formula);

#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
#[component(storage = "SparseSet")]
struct Overshot(bool);

fn lunge(mut fencers: Rule<(&Lunge, &mut Overshot, Option<&Wager>)>) {
    const LUNGE: Attack = Attack::new("lunge", "lunges at").reveals(true);
    fencers.on(Moment::Choice, |(lunge, overshot, wager), fight| {
        if overshot.0 && wager.is_none() {
            fight.spend_turn();
            remark(fight, "its back", Amount::ZERO);
        } else {
            fight.strike(LUNGE, lunge.0);
        }
        overshot.0 = !overshot.0;
    });
}

/// Counts its attacks, up to two, as `fervour`, and multiplies those that land.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Zeal {
    factor: Formula,
    #[serde(skip)]
    fervour: Stat,
}

fn burn(mut zealots: Rule<&Zeal>) {
    zealots.on(Moment::Attack, |zeal, fight| {
        let fervour = fight.stat(fight.me(), zeal.fervour);
        fight.set_stat(fight.me(), zeal.fervour, (fervour + 1.0) % 3.0);
    });
    zealots.on(Moment::Harm, |zeal, fight| fight.scale_damage(zeal.factor));
}
