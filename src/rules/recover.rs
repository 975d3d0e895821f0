//! Healing fully from the brink.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// Left standing by a blow with at most a share `within` of its `max_health`, it heals fully.
#[derive(Component, Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(default)]
struct Recover {
    /// The share of its starting health (0.05).
    within: Formula,
    /// How many times in a run (no limit).
    uses: Option<Count>,
}

impl Default for Recover {
    fn default() -> Self {
        Self { within: Formula::constant(0.05), uses: None }
    }
}

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Recover>("recover")
        .transparent()
        .mutable()
        .shows(|recover, gauges| {
            if recover.uses.is_some() {
                gauges.add("recover.uses", |it: &Recover| {
                    it.uses.map_or(0, |uses| uses.left()) as f64
                });
            }
        })
        .system(Phase::Enter, count_uses)
        .system(Phase::React, mend);
}

fn count_uses(mut menders: Rule<&mut Recover>) {
    menders.on(Moment::Enter, |recover, fight| {
        recover.uses.iter_mut().for_each(|uses| uses.start(fight));
    });
}

fn mend(mut menders: Rule<&mut Recover>) {
    menders.on(Moment::Hurt, |recover, fight| {
        let me = fight.me();
        let (health, full) = (fight.health(me), fight.max_health(me));
        if !fight.is_standing(me)
            || health >= full
            || recover.uses.is_some_and(|uses| uses.left() == 0)
        {
            return;
        }
        if Fight::reaches(fight.eval(recover.within) * full.get(), health.get()) {
            recover.uses.as_mut().map(Count::spend);
            fight.heal_to(me, full);
            fight.log(|fight| Recovered { name: fight.who(me), health: fight.health(me) });
        }
    });
}

#[derive(Serialize)]
struct Recovered {
    name: Who,
    health: Amount,
}

impl Narrate for Recovered {
    const TYPE: &'static str = "recover";

    fn narrate(&self, voice: Voice) -> String {
        format!("{} to {} HP!", self.name.does("recover", "recovers"), voice.amount(self.health))
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    #[test]
    fn it_heals_fully_from_the_brink_and_no_sooner() {
        for (blow, health) in [(94.99, 5.01), (95.0, 100.0), (99.99, 100.0), (100.0, 0.0)] {
            let story = duel(1, &format!("melee = {blow}"), "recover = {}").told();
            assert_eq!(story.health("B"), health, "{blow}");
        }
    }

    #[test]
    fn the_share_itself_is_within() {
        assert_eq!(duel(1, "melee = 71", "recover = { within = 0.29 }").told().health("B"), 100.0);
    }

    #[test]
    fn uses_limit_it() {
        assert_eq!(duel(3, "melee = 96", "recover = { uses = 2 }").told().health("B"), 4.0);
    }

    #[test]
    fn only_a_blow_sets_it_off() {
        let stage = duel(1, "", "recover = {}, statuses = ['rot']").with("status.rot.damage = 97");
        assert_eq!(stage.told().health("B"), 3.0);
    }
}
