//! Anger, which builds up to a retaliation, and the mechanics that change how it ends.

mod enrage;
mod tell;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// It gains anger from blows, and at its `threshold` retaliates. In survival it does nothing else.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(default)]
struct Anger {
    /// The anger at which it retaliates (4).
    threshold: Formula,
    /// Gained from each enemy blow that has damage (1).
    per_hit: Formula,
    /// Gained when the survival player defends (1).
    per_defend: Formula,
    /// Gained when the survival player inspects it (0).
    per_inspect: Formula,
    #[serde(skip)]
    level: Stat,
}

impl Default for Anger {
    fn default() -> Self {
        let [threshold, per_hit, per_defend, per_inspect] =
            [4.0, 1.0, 1.0, 0.0].map(Formula::constant);
        Self { threshold, per_hit, per_defend, per_inspect, level: Stat::default() }
    }
}

/// The task of growing angry, and what at.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Provocation {
    Blow,
    Defence,
    Inspection,
}

/// It is in a rage, and gains no anger.
const ENRAGED: NamedFlag = NamedFlag("enraged");

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Anger>("anger")
        .transparent()
        .fighters_only()
        .offers("anger")
        .link(|anger, linker| anger.level = linker.stat("anger"))
        .system(Phase::Resume, seethe)
        .system(Phase::Turn, lurk)
        .system(Phase::Provoke, take_offence);
    enrage::register(rules);
    tell::register(rules);
}

fn lurk(mut angry: Rule<&Anger>) {
    angry.on(Moment::TurnStart, |_, fight| {
        if fight.role(fight.me()) == Role::Monster {
            fight.skip_turn();
        }
    });
}

/// The anger itself waits until the actions that the blow triggered are over.
fn take_offence(mut angry: Rule<&Anger>) {
    angry.on(Moment::Hurt, |_, fight| {
        let by_enemy = fight.other().is_some_and(|attacker| fight.is_enemy(attacker));
        if by_enemy
            && (fight.cause() == Cause::Turn || fight.chains())
            && fight.is_standing(fight.me())
        {
            fight.queue(Provocation::Blow);
        }
    });
    angry.on_named(NamedMoment::WATCHED, |_, fight| {
        fight.queue(if fight.is_inspected() {
            Provocation::Inspection
        } else {
            Provocation::Defence
        });
    });
}

fn seethe(mut angry: Rule<&Anger>) {
    angry.take_up(|anger, fight, provocation| {
        let me = fight.me();
        if !fight.is_standing(me) || fight.is(me, ENRAGED) {
            return;
        }
        let gain = match provocation {
            Provocation::Blow => anger.per_hit,
            Provocation::Defence => anger.per_defend,
            Provocation::Inspection => anger.per_inspect,
        };
        let gain = fight.eval(gain);
        let level = fight.stat(me, anger.level) + gain;
        let snaps = (gain > 0.0 || provocation == Provocation::Blow)
            && Fight::reaches(level, fight.eval(anger.threshold))
            && !fight.is(me, Flag::Stunned);
        fight.set_stat(me, anger.level, if snaps { 0.0 } else { level.max(0.0) });
        if snaps {
            fight.log(|fight| Snapped { name: fight.who(me) });
            fight.retaliate();
        }
    });
}

#[derive(Serialize)]
struct Snapped {
    name: Who,
}

impl Narrate for Snapped {
    const TYPE: &'static str = "anger";

    fn narrate(&self, voice: Voice) -> String {
        // In survival the blow's own line says that it is a retaliation.
        if voice == Voice::Survival { String::new() } else { format!("{} is provoked!", self.name) }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::{battle, duel, survival};

    const BITE: &str = "The Beast retaliates for 7.00 damage!";

    #[test]
    fn a_monster_only_retaliates_at_every_fourth_blow() {
        let stage = survival("melee = 1", "melee = 7, anger = {}");
        assert_eq!(stage.answers("aaaaaaaa", ""), ["", "", "", BITE, "", "", "", BITE]);
    }

    #[test]
    fn defending_angers_a_monster_and_inspecting_does_not() {
        let stage = survival("melee = 1", "melee = 14, anger = { threshold = 2 }");
        assert_eq!(stage.answers("iiidd", ""), ["", "", "", "", BITE]);
    }

    #[test]
    fn each_gain_is_a_formula_and_what_is_over_is_lost() {
        let anger = "anger = { per_hit = 'd3', per_inspect = 2, per_defend = 0 }";
        let stage = survival("melee = 1", &format!("melee = 7, {anger}"));
        assert_eq!(stage.answers("aadiai", "3 3 1"), ["", BITE, "", "", "", BITE]);
    }

    #[test]
    fn a_monster_that_passes_its_turns_still_has_its_statuses_tick() {
        let stage = survival("", "health = 3, melee = 7, anger = {}, statuses = ['rot']");
        let story = stage.with("status.rot.damage = 1").with("encounter_limit = 2").told();
        assert_eq!((story.outcome(), story.health("A")), ("survived", 100.0));
    }

    #[test]
    fn in_a_duel_it_both_retaliates_and_takes_turns() {
        let story = duel(2, "melee = 1", "melee = 7, anger = { threshold = 2 }").told();
        assert_eq!(
            story.blows(),
            ["A melee B", "B melee A", "A melee B", "B melee A", "B melee A"]
        );
    }

    #[test]
    fn in_a_duel_defending_angers_nobody() {
        assert_eq!(duel(3, "defend_when = 1", "anger = {}").told().stat("B", "anger"), 0.0);
    }

    #[test]
    fn only_a_blow_that_lands_with_damage_angers() {
        let actions = "actions = [{ uses = 1, heal = 1 }, { chance = 0.5, damage = 0 }]";
        assert_eq!(duel(3, actions, "anger = {}").rolls("0 1").stat("B", "anger"), 1.0);
    }

    #[test]
    fn an_ally_angers_nobody() {
        let clumsy = "actions = [{ target = 'ally', targets = 'all', damage = 1 }]";
        let story = battle(1, &[clumsy, "anger = {}"], &[""]).told();
        assert_eq!((story.health("B"), story.stat("B", "anger")), (99.0, 0.0));
    }

    #[test]
    fn a_retaliation_angers_nobody() {
        let touchy = "melee = 1, anger = { threshold = 1 }";
        let story = duel(1, touchy, touchy).told();
        assert_eq!(story.blows(), ["A melee B", "B melee A", "B melee A", "A melee B"]);
    }

    #[test]
    fn the_fallen_do_not_retaliate() {
        let story = duel(1, "melee = 100", "melee = 1, anger = { threshold = 1 }").told();
        assert_eq!(story.blows(), ["A melee B"]);
    }

    #[test]
    fn a_retaliation_is_the_first_attack_that_it_could_use_and_goes_to_the_provoker() {
        let monk = "aim = 'first', melee = 1, anger = { threshold = 1 }, actions = [
        { name = 'rest', target = 'self', heal = 1 },
        { name = 'whirl', targets = 'all', damage = 1, uses = 1 },
    ]";
        assert_eq!(
            battle(2, &["", "melee = 1"], &[monk]).told().blows(),
            ["B melee X", "X whirl B", "X rest X", "B melee X", "X melee B", "X rest X"]
        );
    }

    #[test]
    fn the_stunned_keep_their_anger_for_the_next_blow() {
        let bully =
            "melee = 1, actions = [{ name = 'bash', uses = 1, damage = 1, apply = 'daze' }]";
        let stage =
            duel(2, bully, "melee = 1, anger = { threshold = 1, per_hit = 'health == 99' }");
        let story = stage.with("status.daze = { turns = 1, stun = true }").told();
        assert_eq!(story.blows(), ["A bash B", "A melee B", "B melee A", "B melee A"]);
    }

    #[test]
    fn a_retaliation_comes_between_the_blows_of_an_action_and_can_end_it() {
        let flurry = "health = 2, actions = [{ name = 'jab', times = 5, damage = 1 }]";
        let story = duel(1, flurry, "melee = 1, anger = { threshold = 1 }").told();
        assert_eq!(story.blows(), ["A jab B", "B melee A", "A jab B", "B melee A"]);
    }
}
