//! Feeding on those who defend.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// Its blow on a defending target heals it by this share of the health lost.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct DrainDefender(Formula);

pub(super) fn register(rules: &mut Rules) {
    rules.component::<DrainDefender>("drain_defender").system(Phase::React, feed);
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

impl Event for Fed {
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
