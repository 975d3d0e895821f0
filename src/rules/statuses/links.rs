//! Statuses that last only while their applier stands and keeps another status up.

use super::bearing::{Borne, Review};
use super::status::Status;
use super::{Bearers, Known, Statuses};
use crate::extend::*;

pub(super) fn go_on(mut everyone: Rule<&Statuses>, mut bearers: Bearers, known: Known) {
    everyone.take_up(|_, fight, Review| end_broken(&mut bearers, &known, fight));
}

/// A link may be applied before what it depends on, so it is first judged as that turn ends.
#[inline(always)]
pub(super) fn review(mut everyone: Rule<&Statuses>, mut bearers: Bearers, known: Known) {
    everyone.on(Moment::Out, |_, fight| end_broken(&mut bearers, &known, fight));
    everyone.on(Moment::TurnEnd, |_, fight| end_broken(&mut bearers, &known, fight));
}

#[inline(always)]
fn end_broken(bearers: &mut Bearers, known: &[Status], fight: &mut Fight) {
    let mut last = None;
    while let Some(bearer) = fight.next_strained(last) {
        last = Some(bearer);
        end_broken_on(bearer, bearers, known, fight);
    }
}

#[inline(never)]
fn end_broken_on(bearer: Seat, bearers: &mut Bearers, known: &[Status], fight: &mut Fight) {
    let Some(bearing) = bearers.get(fight, bearer) else { return };
    let is_broken = |borne: &&Borne| {
        let applier = borne.applier.unwrap_or(bearer);
        known[borne.id.index()].linked.is_some_and(|anchor| {
            !fight.is_standing(applier)
                || fight.stat(applier, known[anchor.index()].stacks_name) == 0.0
        })
    };
    if bearing.0.iter().any(|borne| is_broken(&borne)) {
        let broken: Vec<StatusId> =
            bearing.0.iter().filter(is_broken).map(|borne| borne.id).collect();
        bearing.end(|borne| broken.contains(&borne.id), bearer, known, fight);
    }
}
