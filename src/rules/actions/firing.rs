//! Going through the actions that answer an event. Each fires at most once for it.

use super::candidates::Setting;
use super::repertoire::{Entry, Repertoire};
use super::trigger::Event;
use super::{Actions, Pending, Readiness, take};
use crate::extend::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Firing {
    triggers: u64,
    /// Whom `target = "same"` means.
    same: Option<Seat>,
    /// The first entry that has not had its chance.
    from: u32,
    /// After a fight, one who is out waits in case it is raised. This is how many of its team stood
    /// when it last looked.
    standing: u32,
}

impl Firing {
    pub const fn new(triggers: u64, same: Option<Seat>) -> Self {
        Self { triggers, same, from: 0, standing: 0 }
    }

    /// Queues it, unless nothing could come of it.
    #[inline(always)]
    pub fn queue(self, repertoire: &Repertoire, readiness: &Readiness, fight: &mut Fight) {
        if repertoire.triggers & self.triggers != 0
            && repertoire
                .reactions(self.triggers, self.from)
                .any(|entry| entry.is_ready(readiness, fight))
        {
            fight.queue(Pending::Firing(self));
        }
    }

    /// Gives an action that has just fired another chance.
    pub fn go_back_to(entry: &Entry, fight: &mut Fight) {
        let firing =
            fight.queued(
                |pending| if let Pending::Firing(firing) = pending { Some(firing) } else { None },
            );
        firing.into_iter().for_each(|firing| firing.from = entry.index);
    }

    /// Takes the next action that can fire. Those after it are judged once it has taken effect.
    pub fn go_on(self, repertoire: &Repertoire, readiness: &mut Readiness, fight: &mut Fight) {
        let (me, party) = (fight.me(), fight.other());
        let mut entries = repertoire.reactions(self.triggers, self.from).peekable();
        let Some(trigger) = entries.peek().and_then(|entry| entry.trigger) else { return };
        let is_able = match trigger.event {
            Event::Out if trigger.is_for_the_fallen() => true,
            Event::FallenTurn => !fight.is_standing(me),
            Event::FightStart if fight.is_benched(me) => true,
            _ if fight.is(me, Flag::Stunned) && !trigger.needs_no_wits(fight.is_lent()) => false,
            _ => fight.can_act(me),
        };
        match trigger.event {
            Event::EncounterEnd | Event::Rest if !fight.is_standing(me) => return self.wait(fight),
            Event::Struck if fight.incoming().is_none() => return,
            Event::Acts if !fight.is_act_waiting() => return,
            _ if !is_able || !fight.is_working() => return,
            _ => {}
        }
        for entry in entries {
            let is_out_of_reach = trigger.event.is_a_step()
                && !self.same.is_some_and(|it| fight.is_crossing(&entry.offer, it));
            if is_out_of_reach || entry.is_barred_by_bench(fight) {
                continue;
            }
            let rest = Self { from: entry.index + 1, ..self };
            let setting = Setting { party, same: self.same.as_slice() };
            let has_gone_on = if entry.action.optional {
                rest.ask_about(entry, readiness, setting, fight)
            } else {
                take::attempt(
                    entry,
                    readiness,
                    setting,
                    fight,
                    rest.after(entry, party, repertoire),
                )
            };
            if has_gone_on {
                return;
            }
        }
    }

    /// What queues it behind an action that has fired.
    #[inline(always)]
    fn after(
        self,
        entry: &Entry,
        party: Option<Seat>,
        repertoire: &Repertoire,
    ) -> impl FnOnce(&mut Fight, &Readiness) {
        move |fight, readiness| {
            party.into_iter().for_each(|party| fight.face(party));
            match entry.action.again {
                Some(_) => fight.queue(Pending::Firing(self)),
                None => self.queue(repertoire, readiness, fight),
            }
        }
    }

    /// Has my policy say whether an `optional` action fires before it goes on. False if that cannot.
    #[inline(never)]
    fn ask_about(
        self,
        entry: &Entry,
        readiness: &Readiness,
        setting: Setting,
        fight: &mut Fight,
    ) -> bool {
        let Some((plan, targets, is_preferred)) = take::weigh(entry, readiness, setting, fight)
        else {
            return false;
        };
        let mut options =
            [Some((plan, targets)), None].map(|given| (Consent { given, rest: self }, None));
        options.rotate_left(usize::from(!is_preferred));
        match setting.party {
            Some(party) => fight.face(party),
            None => fight.face_nobody(),
        }
        fight.ask(options, |fight, consent| match consent.given {
            Some(_) => fight.name(entry.action.name),
            None => "pass".into(),
        });
        true
    }

    /// Looks again later, if there is anyone new who might raise me.
    fn wait(self, fight: &mut Fight) {
        let standing = fight.allies().filter(|&ally| fight.is_standing(ally)).count() as u32;
        if standing > self.standing {
            fight.queue_last(Pending::Firing(Self { standing, ..self }));
        }
    }
}

/// The answer to whether an `optional` action is to fire.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Consent {
    /// How it would go, and its targets.
    given: Option<(take::Plan, Vec<Seat>)>,
    rest: Firing,
}

pub(super) fn consent(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.take_up(|(Actions { repertoire, .. }, readiness), fight, Consent { given, rest }| {
        let Some((mut plan, targets)) = given else {
            return rest.go_on(repertoire, readiness, fight);
        };
        let entry = &repertoire.entries[plan.entry as usize];
        let afterwards = rest.after(entry, fight.other(), repertoire);
        fight.regard(&entry.attack);
        take::fire(entry, (&mut plan, &targets), readiness, fight, afterwards);
    });
}
