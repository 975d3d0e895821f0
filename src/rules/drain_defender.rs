//! Feeding on those who defend.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// Its blow on a defending target heals it by this share of the health lost.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct DrainDefender(Formula);

pub(super) fn register(rules: &mut Rules) {
    rules.component::<DrainDefender>("drain_defender").transparent().system(Phase::React, feed);
}

fn feed(mut drainers: Rule<&DrainDefender>) {
    drainers.on(Moment::Harm, |share, fight| {
        let Some(target) = fight.other().filter(|&target| fight.is(target, Flag::Defending)) else {
            return;
        };
        let healing = fight.dealt().get() * fight.eval(share.0);
        let healing = fight.round(healing, share.0);
        let amount = fight.heal(fight.me(), healing);
        if amount > Amount::ZERO {
            fight.log(|fight| Fed {
                name: fight.who(fight.me()),
                target: fight.who(target),
                amount,
            });
        }
    });
}

#[derive(Serialize)]
struct Fed {
    name: Who,
    target: Who,
    amount: Amount,
}

impl Narrate for Fed {
    const TYPE: &'static str = "drain_defender";

    fn narrate(&self, voice: Voice) -> String {
        let amount = voice.amount(self.amount);
        format!(
            "  {} {amount} HP through {} guard",
            self.name.does("drain", "drains"),
            self.target.whose()
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    #[test]
    fn it_feeds_only_while_the_target_defends() {
        let prey = "melee = 20, defend_when = 'turn == 2'";
        let story = duel(2, prey, "melee = 10, drain_defender = 0.5").told();
        assert_eq!((story.damage_by("B"), story.health("B")), (vec![10.0, 5.0], 82.5));
    }

    #[test]
    fn overkill_feeds_nobody() {
        let prey = "health = 14, melee = 50, defend_when = 'turn == 2'";
        let story = duel(2, prey, "melee = 'if(turn == 1, 10, 100)', drain_defender = 0.5").told();
        assert_eq!((story.health("A"), story.health("B")), (-46.0, 52.0));
    }
}
