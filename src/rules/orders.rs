//! What survival's player can do with a turn at the prompt.

use serde::Serialize;

use crate::extend::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Order {
    /// An ordinary turn.
    Attack,
    Defend,
    Inspect,
}

pub(super) fn register(rules: &mut Rules) {
    rules.for_everyone("orders").transparent().system_if(
        Capability::TAKE_ORDERS,
        Phase::Choose,
        obey,
    );
}

fn obey(mut everyone: Rule<&Combatant>) {
    everyone.offer(
        |_, offers| {
            if offers.is_deciding()
                && offers.is_played()
                && offers.role(offers.me()) == Role::Player
            {
                offers.add(Offer::named("attack"), Order::Attack);
                offers.add(Offer::named("defend"), Order::Defend);
                offers.add(Offer::named("inspect"), Order::Inspect);
                offers.close();
            }
        },
        |_, fight, order, _| match order {
            Order::Attack => fight.follow_habit(),
            Order::Defend => fight.defend(),
            Order::Inspect => {
                let Some(monster) = fight.aim() else { return };
                fight.log(|fight| Inspected {
                    name: fight.who(monster),
                    health: fight.health(monster),
                });
                fight.announce(NamedMoment::WATCHED, monster);
            }
        },
    );
}

#[derive(Serialize)]
struct Inspected {
    name: Who,
    health: Amount,
}

impl Narrate for Inspected {
    const TYPE: &'static str = "inspect";

    fn narrate(&self, voice: Voice) -> String {
        format!("{} has {} HP left.", self.name, voice.amount(self.health))
    }
}
