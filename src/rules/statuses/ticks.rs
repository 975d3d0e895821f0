//! Statuses as turns and rounds go by. One that ticks as a turn begins runs out as that turn ends;
//! any other, with its last tick.

use smallvec::SmallVec;

use super::bearing::{Bearing, Borne, CONCERNED, EVERY_TURN};
use super::events::Ticked;
use super::status::{Lasts, Status, Ticks};
use super::{Bearers, FIGHT_LONG, Known, ROUND_TICKS, Statuses, TURN_TICKS};
use crate::extend::*;

/// Statuses that are to tick, with their bearers.
type Due = SmallVec<[(Seat, StatusId); 4]>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Pending {
    /// Ticking on, once it is settled whether a bearer who fell is out.
    Ticks(Due),
    /// The ends of a turn, a round and a fight, once the actions that they fired are over.
    TurnEnd,
    RoundEnd,
    FightEnd,
}

#[inline(always)]
pub(super) fn begin_turn(mut actors: Rule<&Statuses>, mut bearers: Bearers, known: Known) {
    actors.on(Moment::TurnStart, |_, fight| {
        if may_tick(&known, fight) {
            tick_at_turn(&mut bearers, &known, fight);
        }
    });
}

/// Whether any status can have anything to do with my turn.
#[inline(always)]
fn may_tick(known: &[Status], fight: &Fight) -> bool {
    let is_borne = |status: &Status| fight.stat(fight.me(), status.stacks_name) != 0.0;
    known.iter().any(|status| status.is_timed && (status.ticks_for_others() || is_borne(status)))
}

#[inline(never)]
fn tick_at_turn(bearers: &mut Bearers, known: &[Status], fight: &mut Fight) {
    let (actor, mut due) = (fight.me(), Due::new());
    for_each_concerned(bearers, known, fight, |bearing, bearer, fight| {
        let is_own = bearer == actor;
        for borne in &bearing.0 {
            let ticks = match known[borne.id.index()].ticks {
                Ticks::OwnTurn => is_own,
                Ticks::EveryTurn => true,
                // With its applier gone, it would never tick again.
                Ticks::SourceTurn => borne
                    .applier
                    .filter(|&it| fight.is_standing(it) && !borne.is_orphaned)
                    .map_or(is_own, |it| it == actor),
                Ticks::TurnEnd | Ticks::RoundEnd => false,
            };
            if ticks {
                due.push((bearer, borne.id));
            }
        }
    });
    if !due.is_empty() {
        tick_all(&due, bearers, known, fight);
    }
}

#[inline(always)]
pub(super) fn end_turn(mut actors: Rule<&Statuses>, mut bearers: Bearers, known: Known) {
    actors.on(Moment::TurnEnd, |_, fight| {
        if must_wait(TURN_TICKS, fight) {
            fight.queue(Pending::TurnEnd)
        } else if may_tick(&known, fight) {
            run_out(&mut bearers, &known, fight)
        }
    });
}

pub(super) fn end_round(mut everyone: Rule<&Statuses>) {
    everyone.on(Moment::RoundEnd, |_, fight| {
        if fight.is(fight.me(), CONCERNED) || must_wait(ROUND_TICKS, fight) {
            fight.queue_last(Pending::RoundEnd);
        }
    });
}

pub(super) fn end_fight(mut everyone: Rule<&Bearing>, known: Known) {
    everyone.on(Moment::FightEnd, |bearing, fight| {
        if must_wait(FIGHT_LONG, fight)
            || bearing.0.iter().any(|borne| ends_with_fight(borne, &known))
        {
            fight.queue_last(Pending::FightEnd);
        }
    });
}

/// An applier's seat goes to a summons, or to an enemy of the next fight.
pub(super) fn outlive_appliers(mut bearers: Rule<&mut Bearing>) {
    let orphan = |bearing: &mut Bearing, has_gone: &dyn Fn(Seat) -> bool| {
        bearing.0.iter_mut().for_each(|it| it.is_orphaned |= it.applier.is_some_and(has_gone));
    };
    bearers.on_flagged(CONCERNED, Moment::AnySummoned, |bearing, fight| {
        orphan(bearing, &|applier| Some(applier) == fight.other());
    });
    bearers.on_flagged(CONCERNED, Moment::FightEnd, |bearing, fight| {
        orphan(bearing, &|applier| fight.is_enemy(applier) && !fight.is_standing(applier));
    });
}

/// Whether what has been queued could yet apply a status of some kind. The reference mode asks even where
/// there is none, and must take no more steps for it, since `lookahead` counts them.
#[inline(always)]
pub(super) fn must_wait(kind: Capability, fight: &Fight) -> bool {
    fight.has_queued() && fight.anyone_can(kind)
}

fn ends_with_fight(borne: &Borne, known: &[Status]) -> bool {
    known[borne.id.index()].lasts == Lasts::Fight
}

pub(super) fn go_on(mut actors: Rule<&Statuses>, mut bearers: Bearers, known: Known) {
    actors.take_up(|_, fight, pending| match pending {
        Pending::Ticks(due) => tick_all(&due, &mut bearers, &known, fight),
        Pending::TurnEnd => run_out(&mut bearers, &known, fight),
        Pending::RoundEnd => tick_own(Ticks::RoundEnd, &mut bearers, &known, fight),
        Pending::FightEnd => {
            let me = fight.me();
            let Some(bearing) = bearers.get(fight, me) else { return };
            bearing.end(|borne| ends_with_fight(borne, &known), me, &known, fight);
        }
    });
}

/// Visits me, and whoever else has statuses that can tick in my turn, as listed.
#[inline(always)]
fn for_each_concerned(
    bearers: &mut Bearers,
    known: &[Status],
    fight: &mut Fight,
    mut visit: impl FnMut(&mut Bearing, Seat, &mut Fight),
) {
    let (me, all) =
        ([fight.me()], known.iter().any(Status::ticks_for_others).then(|| concerned(fight)));
    for &bearer in all.as_deref().unwrap_or(&me) {
        if let Some(bearing) = bearers.get(fight, bearer).filter(|it| !it.0.is_empty()) {
            visit(bearing, bearer, fight);
        }
    }
}

#[inline(never)]
fn concerned(fight: &mut Fight) -> SmallVec<[Seat; 8]> {
    let me = fight.me();
    let others = fight.flagged(EVERY_TURN).chain(fight.tied_to(me));
    let others = others.filter(|&seat| !fight.are_one(seat, me));
    let mut seats: SmallVec<_> = others.chain([me]).collect();
    seats.sort_by_key(|&seat| fight.rank(seat));
    seats.dedup();
    seats
}

#[inline(never)]
fn run_out(bearers: &mut Bearers, known: &[Status], fight: &mut Fight) {
    let (me, mut ticks_now) = (fight.me(), false);
    for_each_concerned(bearers, known, fight, |bearing, bearer, fight| {
        bearing.end(|borne| borne.ticks_left == Some(0), bearer, known, fight);
        for at in 0..bearing.0.len() {
            bearing.shed(at, bearer, known, fight);
        }
        ticks_now |=
            bearer == me && bearing.0.iter().any(|it| known[it.id.index()].ticks == Ticks::TurnEnd);
    });
    if ticks_now {
        tick_own(Ticks::TurnEnd, bearers, known, fight);
    }
}

fn tick_own(ticks: Ticks, bearers: &mut Bearers, known: &[Status], fight: &mut Fight) {
    let me = fight.me();
    let mut due = Due::new();
    for borne in bearers.get(fight, me).map_or(&[][..], |bearing| &bearing.0) {
        if known[borne.id.index()].ticks == ticks {
            due.push((me, borne.id));
        }
    }
    tick_all(&due, bearers, known, fight);
}

fn tick_all(
    mut due: &[(Seat, StatusId)],
    bearers: &mut Bearers,
    known: &[Status],
    fight: &mut Fight,
) {
    while let [(bearer, id), rest @ ..] = due {
        due = rest;
        if fight.is_standing(*bearer)
            && let Some(bearing) = bearers.get(fight, *bearer)
            && let Some(at) = bearing.find(*id)
        {
            tick(bearing, at, *bearer, known, fight);
            if !fight.is_standing(*bearer) {
                return fight.queue(Pending::Ticks(rest.into()));
            }
        }
    }
}

fn tick(bearing: &mut Bearing, at: usize, bearer: Seat, known: &[Status], fight: &mut Fight) {
    let borne = &mut bearing.0[at];
    let (id, status) = (borne.id, &known[borne.id.index()]);
    if let Some(left) = &mut borne.ticks_left {
        *left = left.saturating_sub(1);
        borne
            .batches
            .iter_mut()
            .for_each(|batch| batch.ticks_left = batch.ticks_left.saturating_sub(1));
        fight.set_stat(bearer, status.ticks_name, *left as f64);
    }
    if status.has_effects {
        take_toll(borne, status, bearer, fight);
    }
    let is_at_an_end = matches!(status.ticks, Ticks::TurnEnd | Ticks::RoundEnd);
    let has_run_out = is_at_an_end && borne.ticks_left == Some(0);
    if has_run_out || status.until.is_some_and(|until| borne.eval(until, bearer, fight) != 0.0) {
        return bearing.end(|borne| borne.id == id, bearer, known, fight);
    }
    let lost = status.decay.map(|decay| borne.count(decay, bearer, fight));
    if is_at_an_end {
        bearing.shed(at, bearer, known, fight);
    }
    if let Some(lost @ 1..) = lost {
        bearing.decay(at, lost, bearer, known, fight);
    }
}

/// `damage`, then `heal`, and then `gain`.
fn take_toll(borne: &Borne, status: &Status, bearer: Seat, fight: &mut Fight) {
    fight.credit(borne.credit.0.unwrap_or(bearer), status.name);
    let mut damage =
        status.damage.map_or(Amount::ZERO, |damage| borne.amount(damage, bearer, fight));
    if let Some(damage_type) = status.damage_type {
        damage = fight.suffered(bearer, damage, damage_type);
    }
    fight.hurt_by(bearer, damage, status.damage_type);
    let healing = status.heal.map_or(Amount::ZERO, |heal| {
        let healing = borne.amount(heal, bearer, fight);
        fight.heal(bearer, healing)
    });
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
