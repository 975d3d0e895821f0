//! Statuses as turns go by: they tick at the start of one, and run out at its end.

use smallvec::{SmallVec, smallvec};

use super::Statuses;
use super::bearing::{Bearing, Borne};
use super::events::{Stunned, Ticked};
use super::status::{Status, Ticks};
use crate::extend::*;

/// The task of ticking on after someone has fallen. Its note is the next bearer and status.
struct Ticking;

/// Whose statuses a turn can concern. Looking at everyone is worth avoiding in a large battle.
fn bearers(known: &[Status], fight: &Fight) -> SmallVec<[Seat; 8]> {
    if known.iter().any(|status| status.ticks == Ticks::EveryTurn) {
        fight.fighters().collect()
    } else {
        smallvec![fight.me()]
    }
}

pub(super) fn begin(
    mut actors: Rule<&Statuses>,
    mut all: Query<&mut Bearing>,
    known: Res<Definitions<Status>>,
) {
    actors.on(Moment::TurnStart, |_, fight| tick_from([0, 0], &mut all, &known, fight));
}

pub(super) fn go_on(
    mut actors: Rule<&Statuses>,
    mut all: Query<&mut Bearing>,
    known: Res<Definitions<Status>>,
) {
    actors.resume::<Ticking>(|_, fight, next| tick_from(next, &mut all, &known, fight));
}

fn tick_from(
    [first, mut from]: [u32; 2],
    all: &mut Query<&mut Bearing>,
    known: &[Status],
    fight: &mut Fight,
) {
    let actor = fight.me();
    for (place, bearer) in (0..).zip(bearers(known, fight)).skip(first as usize) {
        let (entity, skipped) = (fight.entity(bearer), std::mem::take(&mut from));
        let Some(mut bearing) = all.get_mut(entity).ok().filter(|_| fight.is_standing(bearer))
        else {
            continue;
        };
        for (index, borne) in (0..).zip(&mut bearing.0).skip(skipped as usize) {
            let status = &known[borne.id.index()];
            if status.ticks == Ticks::EveryTurn || entity == fight.entity(actor) {
                tick(borne, status, bearer, fight);
                // Whether the bearer is out or revives is settled before anything else ticks.
                if !fight.is_standing(bearer) {
                    return fight.later::<Ticking>([place, index + 1]);
                }
            }
        }
    }
    if fight.is(actor, Flag::Stunned) && fight.is_standing(actor) && !fight.is_decided() {
        fight.skip_turn();
        fight.log(|fight| Stunned { name: fight.who(actor) });
    }
}

fn tick(borne: &mut Borne, status: &Status, bearer: Seat, fight: &mut Fight) {
    if let Some(left) = &mut borne.ticks_left {
        *left = left.saturating_sub(1);
        borne.publish(status, bearer, fight);
    }
    fight.credit(borne.applier.unwrap_or(bearer), status.name);
    let damage = status.damage.map_or(Amount::ZERO, |damage| borne.amount(damage, bearer, fight));
    fight.hurt(bearer, damage);
    let healing = status.heal.map_or(Amount::ZERO, |heal| borne.amount(heal, bearer, fight));
    let healing = fight.heal(bearer, healing);
    if damage > Amount::ZERO || healing > Amount::ZERO {
        fight.log(|fight| Ticked {
            name: fight.who(bearer),
            status: fight.name(status.name),
            damage,
            healing,
            health: fight.health(bearer),
        });
    }
    for (&attribute, &gain) in &status.gain {
        let gain = borne.eval(gain, bearer, fight);
        fight.gain(bearer, attribute, gain);
        fight.log_gain(bearer, attribute, gain);
    }
}

pub(super) fn run_out(
    mut actors: Rule<&Statuses>,
    mut all: Query<&mut Bearing>,
    known: Res<Definitions<Status>>,
) {
    actors.on(Moment::TurnEnd, |_, fight| {
        for bearer in bearers(&known, fight) {
            if let Ok(mut bearing) = all.get_mut(fight.entity(bearer)) {
                bearing.end(|borne| borne.ticks_left == Some(0), bearer, &known, fight);
            }
        }
    });
}
