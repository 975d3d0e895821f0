//! Actions that fire by themselves, each at most once for an event.

use super::action::Trigger;
use super::{Actions, Readiness, take};
use crate::extend::*;

/// The task of going through the actions that answer an event. Its note is the set of triggers,
/// and the first action that has not had its chance.
struct Firing;

fn bit(trigger: Trigger) -> u32 {
    1 << trigger as u32
}

/// Queues the event, unless nothing could come of it.
fn queue(actions: &Actions, readiness: &Readiness, triggers: u32, from: u32, fight: &mut Fight) {
    let mut rest = actions.0.iter().zip(&readiness.0).skip(from as usize);
    if rest.any(|(action, ready)| {
        action.on.is_some_and(|on| bit(on) & triggers != 0) && ready.is_ready()
    }) {
        fight.later::<Firing>([triggers, from]);
    }
}

pub(super) fn on_turn(mut actors: Rule<(&Actions, &Readiness)>) {
    actors.on(Moment::Upkeep, |(actions, readiness), fight| {
        queue(actions, readiness, bit(Trigger::Turn), 0, fight);
    });
}

pub(super) fn on_blow(mut actors: Rule<(&Actions, &Readiness)>) {
    actors.on(Moment::Hit, |(actions, readiness), fight| {
        let Some(target) = fight.other().filter(|_| fight.cause() != Cause::Reaction) else {
            return;
        };
        let hit = u32::from(fight.is_enemy(target)) * bit(Trigger::Hit);
        let kill = u32::from(fight.is_harmful() && !fight.is_standing(target)) * bit(Trigger::Kill);
        queue(actions, readiness, hit | kill, 0, fight);
    });
    actors.on(Moment::Hurt, |(actions, readiness), fight| {
        if fight.cause() != Cause::Reaction
            && fight.other().is_some_and(|other| fight.is_enemy(other))
        {
            queue(actions, readiness, bit(Trigger::Hurt), 0, fight);
        }
    });
}

pub(super) fn on_encounter_end(mut actors: Rule<(&Actions, &Readiness)>) {
    actors.on(Moment::FightEnd, |(actions, readiness), fight| {
        queue(actions, readiness, bit(Trigger::EncounterEnd), 0, fight);
    });
}

/// Takes the next action that can fire. Those after it are judged once it has taken effect.
pub(super) fn fire(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.resume::<Firing>(|(actions, readiness), fight, [triggers, from]| {
        let (me, other) = (fight.me(), fight.other());
        if !fight.is_standing(me) || fight.is(me, Flag::Stunned) {
            return;
        }
        for (index, action) in (0..).zip(actions.0.iter()).skip(from as usize) {
            if action.on.is_some_and(|on| bit(on) & triggers != 0)
                && let Some(plan) = take::check(action, &readiness.0[index as usize], other, fight)
            {
                let mut ready = readiness.0[index as usize];
                take::commit(action, index, &mut ready, plan, fight, |fight| {
                    other.inspect(|&other| fight.face(other));
                    queue(actions, readiness, triggers, index + 1, fight);
                });
                readiness.0[index as usize] = ready;
                return;
            }
        }
    });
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
