//! Statuses that last only while their applier stands and keeps another status up.

use super::bearing::{Borne, Review};
use super::status::Status;
use super::ticks::must_wait;
use super::{Bearers, Known, LINKS, Statuses};
use crate::extend::*;

/// What a link is judged by.
#[derive(Clone, Copy)]
pub(super) enum Proof {
    /// A link may be applied before what it depends on, so until that turn ends, its applier is enough.
    Applier,
    /// This fighter has just lost this status, so links to it end now. Others are judged by their applier.
    Loss(Seat, StatusId),
    /// Every link needs the status that it depends on.
    Anchor,
}

/// The task of judging links, once all else that ends a turn is over.
#[derive(Clone, PartialEq, Eq, Hash)]
struct TurnEnd;

pub(super) fn go_on(mut everyone: Rule<&Statuses>, mut bearers: Bearers, known: Known) {
    everyone.take_up(|_, fight, Review(seat, status)| {
        end_broken(Proof::Loss(seat, status), &mut bearers, &known, fight);
    });
    everyone.take_up(|_, fight, TurnEnd| end_broken(Proof::Anchor, &mut bearers, &known, fight));
}

/// The summonses of the last fight have left.
pub(super) fn open_fight(mut everyone: Rule<&Statuses>, mut bearers: Bearers, known: Known) {
    everyone.on(Moment::FightStart, |_, fight| {
        if fight.rank(fight.me()) == 0 {
            end_broken(Proof::Applier, &mut bearers, &known, fight);
        }
    });
}

#[inline(always)]
pub(super) fn review(mut everyone: Rule<&Statuses>, mut bearers: Bearers, known: Known) {
    everyone.on(Moment::Out, |_, fight| end_broken(Proof::Applier, &mut bearers, &known, fight));
    everyone.on(Moment::TurnEnd, |_, fight| match must_wait(LINKS, fight) {
        true => fight.queue(TurnEnd),
        false => end_broken(Proof::Anchor, &mut bearers, &known, fight),
    });
}

#[inline(always)]
pub(super) fn end_broken(proof: Proof, bearers: &mut Bearers, known: &[Status], fight: &mut Fight) {
    let mut last = None;
    while let Some(bearer) = fight.next_strained(last) {
        last = Some(bearer);
        end_broken_on(bearer, proof, bearers, known, fight);
    }
}

#[inline(never)]
fn end_broken_on(
    bearer: Seat,
    proof: Proof,
    bearers: &mut Bearers,
    known: &[Status],
    fight: &mut Fight,
) {
    let Some(bearing) = bearers.get(fight, bearer) else { return };
    let (mut broken, mut is_in_doubt) = (Vec::new(), false);
    for &Borne { id, applier, .. } in &bearing.0 {
        let (applier, Some(anchor)) = (applier.unwrap_or(bearer), known[id.index()].linked) else {
            continue;
        };
        let is_loose = fight.stat(applier, known[anchor.index()].stacks_name) == 0.0;
        let needs_anchor = match proof {
            Proof::Applier => false,
            Proof::Loss(loser, lost) => lost == anchor && fight.are_one(loser, applier),
            Proof::Anchor => true,
        };
        if !(fight.is_standing(applier) || fight.is_benched(applier)) || is_loose && needs_anchor {
            broken.push(id);
        } else {
            is_in_doubt |= is_loose;
        }
    }
    bearing.end(|borne| broken.contains(&borne.id), bearer, known, fight);
    if is_in_doubt {
        // So that it is looked at again.
        bearing.tie(bearer, known, fight);
    }
}
