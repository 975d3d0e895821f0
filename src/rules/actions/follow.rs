//! Taking what comes after an action's blows.

use super::candidates::Setting;
use super::firing::Firing;
use super::repertoire::{Entry, Listed, Repertoire};
use super::sequel::Sequel;
use super::target::Target;
use super::{Actions, Readiness, take};
use crate::extend::*;

pub(super) fn go_on(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.take_up(|(actions, readiness), fight, sequel: Sequel| {
        sequel.go_on(&actions.repertoire, readiness, fight);
    });
}

pub(super) fn after_cancelling(mut actors: Rule<&Actions>) {
    actors.take_up(|actions, fight, plan: take::Plan| {
        repeat(&actions.repertoire.entries[plan.entry as usize], fight);
    });
}

impl Sequel {
    fn go_on(self, repertoire: &Repertoire, readiness: &mut Readiness, fight: &mut Fight) {
        let (entry, foremost) = (&repertoire.entries[self.entry as usize], fight.other());
        if !entry.can_go_on(fight) {
            return;
        }
        let (end, again) = match self.is_for_a_blow {
            true => (entry.riders.end, None),
            false => (entry.followers.end, entry.action.again),
        };
        let face_foremost =
            |fight: &mut Fight| foremost.into_iter().for_each(|seat| fight.face(seat));
        fight.recall(&self.locals);
        for follower in &repertoire.entries[self.next as usize..end as usize] {
            if follower.is_barred_by_bench(fight) {
                continue;
            }
            let next = follower.index + 1;
            let go_on = |fight: &mut Fight, _: &Readiness| {
                if next < end || again.or(follower.action.again).is_some() {
                    face_foremost(fight);
                    fight.queue(Self { next, ..self.clone() });
                }
            };
            let same = if follower.target == Target::Beside { &self.beside } else { &self.landed };
            if take::attempt(follower, readiness, Setting { party: self.party, same }, fight, go_on)
            {
                return;
            }
        }
        face_foremost(fight);
        fight.regard(&entry.attack);
        if again.is_some_and(|again| fight.holds(again)) {
            repeat(entry, fight);
        }
    }
}

/// Goes back to wherever an action was taken from.
pub(super) fn repeat(entry: &Entry, fight: &mut Fight) {
    if entry.listed != Listed::Actions {
        Sequel::queued(fight).into_iter().for_each(|leader| leader.next = entry.index);
    } else if entry.trigger.is_some() {
        Firing::go_back_to(entry, fight);
    } else if !fight.is(fight.me(), Flag::Stunned) {
        fight.choose_next();
    }
}
