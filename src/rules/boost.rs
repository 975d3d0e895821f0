//! A weapon that multiplies its carrier's first few blows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// Multiplies the first `hits` blows that have damage by `factor`.
#[derive(Component, Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(default)]
struct Boost {
    /// What each blow is multiplied by (2).
    factor: Formula,
    /// How many blows it lasts (5).
    hits: Count,
}

impl Default for Boost {
    fn default() -> Self {
        Self { factor: Formula::constant(2.0), hits: Count::new(5) }
    }
}

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Boost>("boost")
        .mutable()
        .system(Phase::Enter, sharpen)
        .system(Phase::Empower, multiply);
}

fn sharpen(mut boosts: Rule<&mut Boost>) {
    boosts.on(Moment::Enter, |mut boost, fight| boost.hits.start(fight));
}

fn multiply(mut boosts: Rule<&mut Boost>) {
    boosts.on(Moment::Harm, |mut boost, fight| {
        if boost.hits.spend() {
            let from = fight.damage();
            fight.scale_damage(boost.factor);
            fight.log(|fight| Boosted {
                name: fight.who(fight.me()),
                item: fight.item(),
                from,
                to: fight.damage(),
                left: boost.hits.left(),
            });
        }
    });
}

#[derive(Serialize)]
struct Boosted {
    name: Who,
    item: Option<Name>,
    from: Amount,
    to: Amount,
    left: u64,
}

impl Event for Boosted {
    const TYPE: &'static str = "boost";

    fn narrate(&self, voice: Voice) -> String {
        let item = self.item.clone().unwrap_or_else(|| "boost".into());
        let (from, to) = (voice.amount(self.from), voice.amount(self.to));
        let wear = if self.left == 0 { "worn out".into() } else { format!("{} left", self.left) };
        format!("  {} {item} turns {from} into {to} ({wear})", self.name.whose())
    }
}
