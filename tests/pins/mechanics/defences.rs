//! Answers to a blow, and to a fall.

use schemars::JsonSchema;
use serde::Deserialize;
use tiltyard::extend::*;

use super::remark;

pub fn register(rules: &mut Rules) {
    rules
        .component::<Deflect>("deflect")
        .state::<OffBalance>()
        .scope(Scope::FIGHT.with(Scoped::Blow))
        .system(Phase::Mitigate, deflect);
    rules.component::<Barbs>("barbs").system(Phase::React, prick);
    rules
        .component::<Riposte>("riposte")
        .fighters_only()
        .implies("melee", "1")
        .system(Phase::Resume, strike_back)
        .system(Phase::Provoke, see_opening);
    rules
        .component::<Ember>("ember")
        .mutable()
        .system(Phase::Enter, kindle)
        .system(Phase::Eliminate, flare);
    rules.component::<Spite>("spite").system(Phase::End, spite);
}

/// The chance of turning a blow aside, though never twice running.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Deflect(Formula);

#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
struct OffBalance(bool);

fn deflect(mut fencers: Rule<(&Deflect, &mut OffBalance)>) {
    fencers.on(Moment::Hurt, |(deflect, off_balance), fight| {
        let chance = fight.eval(deflect.0);
        off_balance.0 = !off_balance.0 && fight.dice().chance(chance);
        if off_balance.0 {
            remark(fight, "a parry", fight.damage());
            fight.set_damage(Amount::ZERO);
            fight.skip_other_items();
        }
    });
}

/// Gives back a share of the health that an enemy's blow took.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Barbs {
    name: Label,
    share: f64,
}

fn prick(mut barbed: Rule<&Barbs>) {
    barbed.on(Moment::Hurt, |barbs, fight| {
        let Some(attacker) = fight.other().filter(|&other| fight.is_enemy(other)) else { return };
        let damage = fight.dealt().scaled(barbs.share).unwrap_or_default();
        fight.credit(fight.me(), barbs.name);
        let lost = fight.hurt(attacker, damage);
        remark(fight, "barbs", lost);
    });
}

/// A condition on which it retaliates.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Riposte(Formula);

fn see_opening(mut fencers: Rule<&Riposte>) {
    fencers.on(Moment::Hurt, |riposte, fight| {
        let ready = fight.cause() == Cause::Turn && !fight.is(fight.me(), Flag::Stunned);
        if ready && fight.holds(riposte.0) {
            fight.later::<Riposte>([0, 0]);
        }
    });
}

fn strike_back(mut fencers: Rule<&Riposte>) {
    fencers.resume::<Riposte>(|_, fight, _| {
        if fight.cause() == Cause::Reaction {
            fight.retaliate();
        }
    });
}

/// So many times, it rises hidden with half its health.
#[derive(Component, Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
struct Ember(Count);

fn kindle(mut embers: Rule<&mut Ember>) {
    embers.on(Moment::Enter, |ember, fight| ember.0.start(fight));
}

fn flare(mut embers: Rule<&mut Ember>) {
    embers.on(Moment::Fall, |ember, fight| {
        let me = fight.me();
        if !fight.is_standing(me) && ember.0.left() > 0 {
            ember.0.set(ember.0.left() - 1);
            let half = Amount::new(fight.max_health(me).get() / 2.0).unwrap_or_default();
            let gained = fight.heal_to(me, half);
            fight.set_hidden(me, true);
            remark(fight, "a spark", gained);
        }
    });
}

/// As its turn ends, hurts any one enemy that is not hidden.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Spite(Formula);

fn spite(mut spiteful: Rule<&Spite>) {
    spiteful.on(Moment::TurnEnd, |spite, fight| {
        let seen: Vec<Seat> = fight.enemies().filter(|&seat| !fight.is_hidden(seat)).collect();
        if !seen.is_empty() {
            let victim = seen[fight.dice().pick(seen.len())];
            fight.face(victim);
            let damage = fight.amount(spite.0);
            let lost = fight.hurt(victim, damage);
            remark(fight, "spite", lost);
        }
    });
}
