//! Spending a turn to halve the blows taken until the next.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::extend::*;

/// A condition on which it spends its turn defending, which halves blows until its next turn.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct DefendWhen(Formula);

impl DefendWhen {
    fn can_hold(&self) -> bool {
        self.0.number() != Some(0.0)
    }
}

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<DefendWhen>("defend_when")
        .transparent()
        .fighters_only()
        .link(|when, linker| {
            if when.can_hold() {
                linker.can(Capability::DEFEND);
            }
        })
        .may_offer(|when| when.can_hold().then(|| Offer::named("defend")).into_iter().collect())
        .shows::<()>(|when, gauges| {
            if when.can_hold() {
                gauges.add_flag(Flag::Defending);
            }
        })
        .system_if(Capability::DEFEND, Phase::Choose, raise_guard);
    // Any mechanic can have a fighter defend.
    rules
        .for_everyone("defending")
        .transparent()
        .system_if(Capability::DEFEND, Phase::Turn, lower_guard)
        .system_if(Capability::DEFEND, Phase::Mitigate, halve);
}

fn lower_guard(mut defenders: Rule<&Combatant>) {
    defenders.on(Moment::TurnStart, |_, fight| fight.set(fight.me(), Flag::Defending, false));
}

fn raise_guard(mut defenders: Rule<&DefendWhen>) {
    defenders.offer(
        |when, offers| {
            let (defend, is_survivor) =
                (Offer::named("defend"), offers.role(offers.me()) == Role::Player);
            if offers.cause() != Cause::Turn || is_survivor && offers.is_played() {
            } else if is_survivor {
                // Survival's player can always defend, so its condition is only a habit.
                offers.add(defend.prefer(when.0), ());
            } else if offers.holds(when.0) {
                offers.add(defend, ());
            }
        },
        |_, fight, (), _| fight.defend(),
    );
}

fn halve(mut defenders: Rule<&Combatant>) {
    defenders.on(Moment::Hurt, |_, fight| {
        if fight.is(fight.me(), Flag::Defending) {
            fight.scale_damage(Formula::constant(0.5));
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::rules::story::{battle, duel};

    #[test]
    fn defending_spends_the_turn_and_halves_blows_until_the_next() {
        let story = duel(3, "melee = 5.05", "melee = 1, defend_when = 'turn == 1'").told();
        assert_eq!(story.damage_by("A"), [5.05, 2.53, 5.05]);
        assert_eq!(story.damage_by("B"), [1.0, 1.0]);
    }

    #[test]
    fn the_condition_reads_the_enemy_that_is_then_attacked() {
        let wary = "melee = 1, defend_when = 'target.health > 50'";
        let story = battle(2, &[wary], &["", "health = 10"]).rolls("1 2");
        assert_eq!(story.lines(), ["A defends", "A attacks Y for 1 damage"]);
    }

    #[test]
    fn a_defender_retaliates_and_goes_on_defending() {
        let defender = "melee = 3, defend_when = 1, anger = { threshold = 1 }";
        let story = battle(1, &[defender], &["melee = 10", "melee = 20"]).told();
        assert_eq!(story.blows(), ["X melee A", "A melee X", "Y melee A", "A melee Y"]);
        assert_eq!(story.health("A"), 85.0);
    }

    #[test]
    fn it_ends_as_a_stunned_turn_begins() {
        let bully = "actions = [{ damage = 10, apply = 'daze' }]";
        let stage =
            duel(2, "defend_when = 1", bully).with("status.daze = { turns = 1, stun = true }");
        assert_eq!(stage.told().damage_by("B"), [5.0, 10.0]);
    }
}
