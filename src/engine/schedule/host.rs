//! In an app's world, keeps fighters' components and their bouts in step with each other.
//!
//! Whichever of the two has changed since they were last alike is copied to the other. If both
//! have, the app's change wins.

use bevy_ecs::prelude::*;

use super::bouts::Bouts;
use crate::engine::bout::{Body, Bout, Moments};
use crate::engine::fighter::{Health, Hidden, Stats};
use crate::engine::seat::{Seat, Seats};

type Fighters<'w, 's> =
    Query<'w, 's, (&'static mut Health, &'static mut Stats, &'static mut Hidden)>;

/// Before a step: takes in what the app did to the fighters of open bouts.
pub(super) fn read_fighters(mut bouts: Query<&mut Bout>, mut fighters: Fighters) {
    for mut bout in &mut bouts {
        let bout = bout.bypass_change_detection();
        bout.is_stepping = !bout.is_over();
        if bout.is_stepping {
            reconcile_all(bout, &mut fighters);
        }
    }
}

pub(super) fn notice_changes(mut bouts: Bouts) {
    bouts.attend(|bout| bout.is_stepping, |fight| fight.notice_changes());
}

/// Between two phases, for the app's own systems in them: the two parties of the step.
pub(super) fn reconcile_parties(mut bouts: Query<&mut Bout>, mut fighters: Fighters) {
    for mut bout in bouts.iter_mut().filter(|bout| bout.pending != Moments::NONE) {
        let bout = bout.bypass_change_detection();
        for seat in [bout.step.actor, bout.step.target] {
            reconcile(bout, seat, &mut fighters);
        }
    }
}

/// After a step.
pub(super) fn write_fighters(mut bouts: Query<&mut Bout>, mut fighters: Fighters) {
    for mut bout in bouts.iter_mut().filter(|bout| bout.is_stepping) {
        reconcile_all(bout.bypass_change_detection(), &mut fighters);
        // A bout that only went on waiting has not changed.
        if bout.pending != Moments::NONE || bout.decision().is_none() {
            bout.set_changed();
        }
    }
}

fn reconcile_all(bout: &mut Bout, fighters: &mut Fighters) {
    if bout.mirrors.is_empty() {
        bout.mirrors =
            bout.members.iter().map(|member| (member.health, member.body.clone())).collect();
    }
    for seat in Seats::from_slice(&bout.position.lineup) {
        reconcile(bout, seat, fighters);
    }
}

fn reconcile(bout: &mut Bout, seat: Seat, fighters: &mut Fighters) {
    let Some((member, mirror)) =
        bout.members.get_mut(seat.index()).zip(bout.mirrors.get_mut(seat.index()))
    else {
        return;
    };
    let Ok((mut health, mut stats, mut hidden)) = fighters.get_mut(member.entity()) else {
        // It has been despawned, and so is out.
        member.health = Health::default();
        return;
    };
    let (Body { stats: own_stats, hidden: own_hidden }, seen) = (&mut member.body, &mut mirror.1);
    merge(&mut member.health, &mut mirror.0, health.reborrow());
    merge(own_stats, &mut seen.stats, stats.reborrow());
    merge(own_hidden, &mut seen.hidden, hidden.reborrow().map_unchanged(|hidden| &mut hidden.0));
}

fn merge<T: Clone + PartialEq>(own: &mut T, seen: &mut T, mut component: Mut<T>) {
    if *component != *seen {
        own.clone_from(&component);
    } else if *own != *seen {
        (*component).clone_from(own);
    } else {
        return;
    }
    seen.clone_from(own);
}
