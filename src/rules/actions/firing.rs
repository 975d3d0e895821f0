//! Going through the actions that answer an event. Each fires at most once for it.

use super::candidates::Setting;
use super::repertoire::{Entry, Repertoire};
use super::trigger::Event;
use super::{Pending, Readiness, take};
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
            if trigger.event.is_a_step()
                && !self.same.is_some_and(|it| fight.is_crossing(&entry.offer, it))
            {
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
        let consent = Pending::Consent(Box::new(Consent { plan, targets, rest: self }));
        let mut options = [
            (fight.name(entry.action.name), None, consent),
            ("pass".into(), None, Pending::Firing(self)),
        ];
        options.rotate_left(usize::from(!is_preferred));
        match setting.party {
            Some(party) => fight.face(party),
            None => fight.face_nobody(),
        }
        fight.ask(options);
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

/// An `optional` action that is to fire.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Consent {
    plan: take::Plan,
    targets: Vec<Seat>,
    rest: Firing,
}

impl Consent {
    pub fn go_on(mut self, repertoire: &Repertoire, readiness: &mut Readiness, fight: &mut Fight) {
        let entry = &repertoire.entries[self.plan.entry as usize];
        let afterwards = self.rest.after(entry, fight.other(), repertoire);
        fight.regard(&entry.attack);
        take::fire(entry, (&mut self.plan, &self.targets), readiness, fight, afterwards);
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::{battle, duel};

    #[test]
    fn a_bonus_action_spends_no_turn_and_its_blows_trigger_and_anger() {
        let rogue = "melee = 1, actions = [{ name = 'dart', on = 'turn', damage = 1 }]";
        let story =
            duel(1, rogue, "anger = {}, actions = [{ name = 'flinch', on = 'hurt' }]").told();
        assert_eq!(story.blows(), ["A dart B", "B flinch A", "A melee B", "B flinch A"]);
        assert_eq!(story.stat("B", "anger"), 2.0);
    }

    #[test]
    fn hit_fires_on_landing_on_an_enemy_and_hurt_only_with_damage() {
        let actor = "actions = [
        { name = 'rest', target = 'self', uses = 1, damage = 1 },
        { name = 'poke', chance = 0.5 },
        { name = 'cheer', on = 'hit', target = 'self' },
        { name = 'ouch', on = 'hurt', target = 'self' },
    ]";
        let story = duel(3, actor, "actions = [{ name = 'ouch', on = 'hurt' }]").rolls("0 1");
        assert_eq!(story.blows(), ["A rest A", "A poke B", "A cheer A"]);
    }

    #[test]
    fn the_only_enemy_is_the_other_party() {
        let actor = "melee = 1, actions = [{ name = 'echo', on = 'hit', targets = 'all' }]";
        let thorny = "actions = [{ name = 'thorns', on = 'hurt', targets = 'all' }]";
        let story = battle(1, &["", actor], &["", thorny]).rolls("2");
        assert_eq!(story.blows(), ["B melee Y", "B echo Y", "Y thorns B"]);
    }

    #[test]
    fn formulas_read_the_blow_that_triggered_them() {
        let actor = "actions = [
        { roll = 'd20', damage = 8 },
        { on = 'hit', times = 2, roll = 1, damage = 'trigger.roll' },
    ]";
        let mirror = "actions = [{ on = 'hurt', damage = 'trigger.dealt / 2 + trigger.roll' }]";
        let story = duel(1, actor, mirror).rolls("17");
        assert_eq!(
            (story.damage_by("A"), story.damage_by("B")),
            (vec![8.0, 17.0, 17.0], vec![21.0])
        );
    }

    #[test]
    fn a_killing_blow_fires_hit_and_kill_in_listed_order_even_as_it_decides_the_fight() {
        let actor = "melee = 100, actions = [
        { name = 'gloat', on = 'kill', target = 'self' },
        { name = 'echo', on = 'hit' },
        { name = 'cheer', on = 'hit', target = 'self' },
        { name = 'bow', on = 'kill', target = 'self' },
    ]";
        let story =
            duel(1, actor, "actions = [{ name = 'wail', on = 'hurt', target = 'self' }]").told();
        assert_eq!(story.blows(), ["A melee B", "A gloat A", "A cheer A", "A bow A"]);
    }

    #[test]
    fn a_kill_can_strike_any_enemy_but_that_blow_triggers_nothing() {
        let actor = "aim = 'first', melee = 100, actions = [{ name = 'cleave', on = 'kill', damage = 100 }]";
        assert_eq!(battle(1, &[actor], &["", "", ""]).told().blows(), ["A melee X", "A cleave Y"]);
    }

    #[test]
    fn thorns_against_thorns_end_and_anger_nobody() {
        let thorny = "anger = {}, actions = [{ name = 'thorns', on = 'hurt', damage = 1 }]";
        let story = duel(1, &format!("melee = 1, {thorny}"), thorny).told();
        assert_eq!(story.blows(), ["A melee B", "B thorns A"]);
        assert_eq!((story.stat("A", "anger"), story.stat("B", "anger")), (0.0, 1.0));
    }

    #[test]
    fn each_is_judged_after_those_before_it_have_taken_effect() {
        let actor = "melee = 40, actions = [
        { name = 'early', on = 'hit', when = 'target.health < 50' },
        { name = 'cut', on = 'hit', damage = 40 },
        { name = 'finish', on = 'hit', when = 'target.health < 50', damage = 40 },
    ]";
        let story = duel(1, actor, "actions = [{ name = 'thorns', on = 'hurt' }]").told();
        assert_eq!(story.blows(), ["A melee B", "A cut B", "A finish B"]);
    }

    #[test]
    fn a_retaliation_triggers_actions() {
        let touchy = "anger = { threshold = 1 }, melee = 1, defend_when = 1";
        let story =
            duel(1, "melee = 1, actions = [{ name = 'thorns', on = 'hurt' }]", touchy).told();
        assert_eq!(story.blows(), ["A melee B", "B melee A", "A thorns B"]);
    }

    #[test]
    fn the_stunned_fire_none() {
        let victim = "actions = [{ on = 'hurt' }, { on = 'turn' }, { on = 'encounter end', target = 'self' }]";
        let stage = duel(1, "actions = [{ name = 'bash', damage = 1, apply = 'daze' }]", victim);
        assert_eq!(stage.with("status.daze.stun = true").told().blows(), ["A bash B"]);
    }

    #[test]
    fn the_end_of_an_encounter_fires_for_those_who_stand_and_is_still_that_encounter() {
        let learner = |health| {
            format!(
            "health = {health}, melee = 100, stats = {{ lore = 0 }},
             actions = [{{ on = 'encounter end', target = 'self', gain = {{ lore = 'encounter' }} }}]"
        )
        };
        let stage = battle(1, &[&learner(1), &learner(0)], &[]);
        let story =
            stage.with("encounter = [{ enemies = ['extra'] }, { enemies = ['extra'] }]").told();
        assert_eq!((story.stat("A", "lore"), story.stat("B", "lore")), (1.0 + 2.0, 0.0));
    }
}
