//! What comes after an action's blows: its `on_hit`, its `then` and its `again`.

use smallvec::SmallVec;

use super::firing::Firing;
use super::repertoire::{Entry, Listed, Repertoire};
use super::targets::{self, Setting, Target};
use super::{Pending, Readiness, take};
use crate::extend::*;

/// The task of going through an action's `then`, or its `on_hit` for one blow.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Sequel {
    entry: u32,
    /// The first of that list that has not had its chance.
    next: u32,
    is_for_a_blow: bool,
    pub landed: SmallVec<[Seat; 2]>,
    beside: SmallVec<[Seat; 2]>,
    party: Option<Seat>,
    locals: Locals,
}

impl Sequel {
    /// For an action that begins now, on the other party.
    #[inline]
    pub fn new(entry: &Entry, party: Option<Seat>, locals: Locals, fight: &Fight) -> Self {
        let beside = match entry.looks_beside.zip(fight.other()) {
            Some((with_the_fallen, target)) => {
                targets::beside(target, with_the_fallen, fight).into()
            }
            None => SmallVec::new(),
        };
        let (next, landed) = (entry.followers.start, SmallVec::new());
        Self { entry: entry.index, next, is_for_a_blow: false, landed, beside, party, locals }
    }

    /// That of the action of mine that was the last to begin.
    pub fn queued<'f>(fight: &'f mut Fight) -> Option<&'f mut Self> {
        fight.queued(
            |pending| if let Pending::Sequel(sequel) = pending { Some(sequel) } else { None },
        )
    }

    /// Queues the `on_hit` of the blow that has just landed.
    pub fn queue_riders(entry: &Entry, fight: &mut Fight) {
        let (locals, landed) = (fight.bind_roll(), fight.other().into_iter().collect());
        let Some(whole) = Self::queued(fight).cloned() else { return };
        let riders =
            Self { next: entry.riders.start, is_for_a_blow: true, landed, locals, ..whole };
        fight.queue_more(Pending::Sequel(riders));
    }

    pub fn go_on(self, repertoire: &Repertoire, readiness: &mut Readiness, fight: &mut Fight) {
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
            let next = follower.index + 1;
            let go_on = |fight: &mut Fight, _: &Readiness| {
                if next < end || again.or(follower.action.again).is_some() {
                    face_foremost(fight);
                    fight.queue(Pending::Sequel(Self { next, ..self.clone() }));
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
fn repeat(entry: &Entry, fight: &mut Fight) {
    if entry.listed != Listed::Actions {
        Sequel::queued(fight).into_iter().for_each(|leader| leader.next = entry.index);
    } else if entry.trigger.is_some() {
        Firing::go_back_to(entry, fight);
    } else if !fight.is(fight.me(), Flag::Stunned) {
        fight.choose_again();
    }
}
