//! Coming back from the dead.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// That many times, what would kill it returns it to full health.
#[derive(Component, Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
struct Revive(Count);

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Revive>("revive")
        .transparent()
        .mutable()
        .shows(|_, gauges| gauges.add("revive", |it: &Revive| it.0.left() as f64))
        .system(Phase::Enter, count_lives)
        .system(Phase::React, rise)
        // Recoil and thorns kill after the first chance has passed.
        .system(Phase::Eliminate, rise);
}

fn count_lives(mut undying: Rule<&mut Revive>) {
    undying.on(Moment::Enter, |revive, fight| revive.0.start(fight));
}

fn rise(mut undying: Rule<&mut Revive>) {
    undying.on(Moment::Fall, |revive, fight| {
        let me = fight.me();
        if !fight.is_standing(me)
            && revive.0.spend()
            && fight.heal_to(me, fight.max_health(me)) > Amount::ZERO
        {
            fight.log(|fight| Revived { name: fight.who(me), health: fight.health(me) });
        }
    });
}

#[derive(Serialize)]
struct Revived {
    name: Who,
    health: Amount,
}

impl Narrate for Revived {
    const TYPE: &'static str = "revive";

    fn narrate(&self, _: Voice) -> String {
        format!("{} back to life!", self.name.does("die, but come", "dies, but comes"))
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    #[test]
    fn it_comes_back_at_full_health_that_many_times() {
        let story = duel(9, "melee = 60", "revive = 2").told();
        assert_eq!((story.damage_by("A").len(), story.health("B")), (6, -20.0));
    }

    #[test]
    fn it_keeps_its_anger_and_the_blow_adds_to_it() {
        let vampire = "revive = 1, melee = 1, defend_when = 1, anger = { threshold = 2 }";
        assert_eq!(
            duel(2, "melee = 80", vampire).told().lines()[2..6],
            [
                "A attacks B for 40 damage",
                "B dies, but comes back to life!",
                "B is provoked!",
                "B attacks A for 1 damage"
            ]
        );
    }

    #[test]
    fn it_comes_back_from_poison_in_time_for_its_turn() {
        let stage = duel(5, "revive = 1, melee = 1, statuses = ['rot']", "");
        let story = stage.with("status.rot.damage = 100").told();
        assert_eq!((story.outcome(), story.health("B")), ("B", 99.0));
    }

    #[test]
    fn with_no_max_health_left_it_is_not_said_to_come_back() {
        let story =
            duel(9, "actions = [{ damage = 40, gain.max_health = -60 }]", "revive = 1").told();
        assert!(story.outcome() == "A" && !story.lines().concat().contains("back to life"));
    }

    #[test]
    fn it_comes_back_from_recoil() {
        let story = duel(5, "revive = 1, actions = [{ damage = 1, recoil = 100 }]", "").told();
        assert_eq!((story.outcome(), story.health("B")), ("B", 98.0));
    }

    #[test]
    fn a_blow_that_it_comes_back_from_is_no_kill() {
        let reaper = "melee = 100, actions = [{ name = 'gloat', on = 'kill', target = 'self' }]";
        let story = duel(2, reaper, "revive = 1").told();
        assert_eq!(story.blows(), ["A melee B", "A melee B", "A gloat A"]);
    }
}
