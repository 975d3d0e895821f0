//! An attack out of hiding.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::extend::*;

/// The damage of the attack that it makes while hidden, which ends both sides' hiding.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(transparent)]
struct SneakAttack {
    damage: Formula,
    #[serde(skip)]
    speed: Stat,
}

const SNEAK_ATTACK: Attack = Attack::new("sneak attack", "sneak attacks");

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<SneakAttack>("sneak_attack")
        .transparent()
        .link(|attack, linker| {
            attack.speed = linker.stat("speed");
            linker.offers(SNEAK_ATTACK);
        })
        .may_offer(|_| vec![Offer::attack(SNEAK_ATTACK)])
        .system(Phase::Choose, sneak);
}

fn sneak(mut thieves: Rule<&SneakAttack>) {
    let offer = |_: &SneakAttack, offers: &mut Offers<()>| {
        if offers.is_hidden(offers.me()) {
            offers.add(Offer::attack(SNEAK_ATTACK), ());
        }
    };
    thieves.offer(offer, |attack, fight, (), targets| {
        let (me, target) = (fight.me(), targets[0]);
        let eludes = fight.is_hidden(target)
            && fight.stat(target, attack.speed) > fight.stat(me, attack.speed);
        if !eludes {
            fight.set_hidden(me, false);
        }
        fight.strike(SNEAK_ATTACK.reveals(!eludes), attack.damage);
    });
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    fn thief(speed: u32) -> String {
        format!("hidden = true, sneak_attack = 30, melee = 2, stats = {{ speed = {speed} }}")
    }

    #[test]
    fn it_ends_the_hiding_of_both() {
        assert_eq!(
            duel(2, &thief(3), &thief(3)).told().lines()[..3],
            [
                "A sneak attacks B for 30 damage",
                "B attacks A for 2 damage",
                "A attacks B for 2 damage"
            ]
        );
    }

    #[test]
    fn a_hidden_target_that_is_strictly_faster_eludes_it() {
        let story = duel(1, &thief(3), &thief(4)).told();
        assert_eq!(story.lines(), ["A can't see B", "B sneak attacks A for 30 damage"]);
    }

    #[test]
    fn speed_is_no_help_in_the_open() {
        assert_eq!(duel(1, &thief(3), "stats = { speed = 9 }").told().health("B"), 70.0);
    }
}
