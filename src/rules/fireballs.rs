//! A limited supply of attacks that find the hidden.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::extend::*;

/// How many fireballs it can cast in a run. One finds a hidden target, and ends its hiding.
#[derive(Component, Clone, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
pub struct Fireballs(Count);

impl Fireballs {
    /// How many are left.
    pub fn left(&self) -> u64 {
        self.0.left()
    }

    /// Sets how many are left.
    pub fn set(&mut self, left: u64) {
        self.0.set(left);
    }
}

/// The damage of each fireball. The default is `level * 3`.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct FireballDamage(Formula);

const FIREBALL: Attack = Attack::new("fireball", "casts fireball on").reveals(true);

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Fireballs>("fireballs")
        .transparent()
        .mutable()
        .link(|_, linker| linker.offers(FIREBALL))
        .may_offer(|_| vec![Offer::attack(FIREBALL)])
        .shows(|_, gauges| gauges.add("fireballs", |it: &Fireballs| it.left() as f64))
        .implies("fireball_damage", "level * 3")
        .system(Phase::Enter, prepare)
        .system(Phase::Choose, cast);
    rules.component::<FireballDamage>("fireball_damage");
}

fn prepare(mut casters: Rule<&mut Fireballs>) {
    casters.on(Moment::Enter, |fireballs, fight| fireballs.0.start(fight));
}

fn cast(mut casters: Rule<(&mut Fireballs, &FireballDamage)>) {
    casters.offer_at_a_price(
        |(fireballs, _), offers| {
            if fireballs.left() > 0 {
                offers.add(Offer::attack(FIREBALL), ());
            }
        },
        |(fireballs, _), _, ()| fireballs.0.spend(),
        |(_, damage), fight, (), _| fight.strike(FIREBALL, damage.0),
    );
}

#[cfg(test)]
mod tests {
    use crate::rules::story::duel;

    #[test]
    fn fireballs_come_before_melee_until_they_run_out() {
        let story = duel(3, "stats = { level = 4 }, fireballs = 2.9, melee = 1", "").told();
        assert_eq!(story.damage_by("A"), [12.0, 12.0, 1.0]);
    }

    #[test]
    fn a_fireball_finds_the_hidden_and_leaves_its_caster_hidden() {
        let caster = "hidden = true, fireballs = 1, fireball_damage = 7, melee = 1";
        assert_eq!(
            duel(2, caster, "hidden = true, melee = 1").told().lines(),
            [
                "A casts fireball on B for 7 damage",
                "B can't see A",
                "A attacks B for 1 damage",
                "B can't see A"
            ]
        );
    }
}
