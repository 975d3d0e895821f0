//! The plain attack.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::extend::*;

/// The damage of the plain attack, used when there is nothing better to do.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Melee(Formula);

const MELEE: Attack = Attack::new("melee", "attacks");

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Melee>("melee")
        .transparent()
        .link(|_, linker| linker.offers(MELEE))
        .may_offer(|_| vec![Offer::attack(MELEE)])
        .system(Phase::Melee, attack);
}

fn attack(mut fighters: Rule<&Melee>) {
    fighters.offer(
        |_, offers| offers.add(Offer::attack(MELEE), ()),
        |melee, fight, (), _| fight.strike(MELEE, melee.0),
    );
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    #[test]
    fn damage_is_rounded_to_a_hundredth_and_never_negative() {
        let story = duel(3, "melee = '(d8 - 2) / 8'", "").rolls("3 1 5");
        assert_eq!((story.damage_by("A"), story.health("B")), (vec![0.13, 0.0, 0.38], 99.49));
    }

    #[test]
    fn melee_neither_finds_the_hidden_nor_ends_hiding() {
        let story = duel(2, "hidden = true, melee = 4", "melee = 'd6'").told();
        let round = ["A attacks B for 4 damage", "B can't see A"];
        assert_eq!(story.lines(), [round, round].concat());
    }
}
