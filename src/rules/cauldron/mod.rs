//! Brewing: ingredients, stirs, heat, and what the cauldron makes of them.

mod brewed;
mod events;
mod recipe;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::events::{Added, Finished, Heated, Stirred};
pub(crate) use self::recipe::{Ingredient, Recipe};
use crate::extend::*;

/// The dice and thresholds of brewing.
#[derive(Clone, Deserialize, JsonSchema)]
pub(crate) struct Cauldron {
    /// The strength that each stir adds.
    stir: Formula,
    /// The quality that each heating adds.
    heat: Formula,
    /// Rolled last. On 1 the brew explodes; on 2 and 3 an imperfect one makes harmless noises.
    mishap: Formula,
    /// The least and the most strength of a perfect potion.
    perfect_strength: [Formula; 2],
    /// The least and the most quality of a perfect potion.
    perfect_quality: [Formula; 2],
    /// The least strength of an unstable potion.
    unstable_strength: Formula,
    /// The least quality of an unstable potion.
    unstable_quality: Formula,
}

impl Definition for Cauldron {
    const SECTION: &'static str = "cauldron";
    const SINGLE: bool = true;
    const SCOPE: Option<Scope> = Some(Scope::NONE);
}

/// What came of a brew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Potion {
    Perfect,
    Unstable,
    Failed,
    Exploded,
}

impl Potion {
    pub const NAMES: [&str; 4] = ["perfect", "unstable", "failed", "exploded"];
}

/// A brew under way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pot {
    pub ingredients: usize,
    pub strength: f64,
    pub quality: f64,
    /// Its steps are left out of the log.
    quiet: bool,
}

pub(super) fn register(rules: &mut Rules) {
    rules.section::<Ingredient>().section::<Cauldron>();
    brewed::register(rules);
}

impl Pot {
    /// How many ingredients a brew takes. One more explodes it.
    pub const INGREDIENTS: usize = 3;
    /// The most stirs, and the most heatings.
    pub const MOST_TIMES: u64 = 3;

    pub fn add(&mut self, ingredient: &Ingredient, fight: &mut Fight) {
        self.ingredients += 1;
        self.strength += fight.eval(ingredient.strength);
        self.say(fight, |fight| Added { ingredient: fight.name(ingredient.name) });
    }

    pub fn is_overfull(&self) -> bool {
        self.ingredients > Self::INGREDIENTS
    }

    fn say<E: Narrate>(&self, fight: &mut Fight, event: impl FnOnce(&Fight) -> E) {
        if !self.quiet {
            fight.log(event);
        }
    }
}

impl Cauldron {
    /// The whole of a recipe.
    pub fn brew(&self, recipe: &Recipe, pot: &mut Pot, fight: &mut Fight) -> Potion {
        for ingredient in recipe.ingredients() {
            pot.add(ingredient, fight);
            if pot.is_overfull() {
                return self.finish(pot, fight);
            }
        }
        self.stir(pot, recipe.stirs.count(fight), fight);
        self.heat(pot, recipe.heat.count(fight), fight);
        self.finish(pot, fight)
    }

    pub fn stir(&self, pot: &mut Pot, of: u64, fight: &mut Fight) {
        let mut effect = 0.0;
        for stir in 1..=of {
            effect += fight.eval(self.stir);
            pot.say(fight, |_| Stirred { stir, of, effect });
        }
        pot.strength += effect;
    }

    pub fn heat(&self, pot: &mut Pot, of: u64, fight: &mut Fight) {
        for heating in 1..=of {
            pot.quality += fight.eval(self.heat);
            pot.say(fight, |_| Heated { heating, of, effect: pot.quality });
        }
    }

    pub fn finish(&self, pot: &Pot, fight: &mut Fight) -> Potion {
        let Pot { strength, quality, .. } = *pot;
        let mishap = if pot.is_overfull() { 1 } else { fight.count(self.mishap) };
        let mut within = |value, [least, most]: [Formula; 2]| {
            Fight::reaches(value, fight.eval(least)) & Fight::reaches(fight.eval(most), value)
        };
        let potion = if mishap == 1 {
            Potion::Exploded
        } else if within(strength, self.perfect_strength) && within(quality, self.perfect_quality) {
            Potion::Perfect
        } else if Fight::reaches(strength, fight.eval(self.unstable_strength))
            && Fight::reaches(quality, fight.eval(self.unstable_quality))
        {
            Potion::Unstable
        } else {
            Potion::Failed
        };
        pot.say(fight, |_| Finished {
            potion,
            strength,
            quality,
            mishap,
            overfull: pot.is_overfull(),
        });
        potion
    }
}

#[cfg(test)]
mod tests {
    use crate::results::Transcript;
    use crate::{Loader, Result, Rolls, Rules};

    /// The user's own Dust and some Fries, stirred once and heated three times.
    fn brew(strength: i32, fries: usize, rolls: &str) -> Result<Transcript> {
        let text = format!(
            "mode = 'brew'
             ingredient.Dust.strength = {strength}
             recipe = {{ ingredients = ['dust', {}], stirs = 1, heat = 3 }}",
            "'Fries',".repeat(fries)
        );
        Loader::new(&Rules::standard())
            .text("brew.toml", &text)?
            .scenario()?
            .run(Rolls::parse(rolls)?)
    }

    #[test]
    fn the_outcome_is_the_first_that_holds() {
        for (strength, heat, outcome) in [
            (16, "4 0 0", "perfect"),
            (30, "7 7 0", "perfect"),
            (15, "4 0 0", "unstable"),
            (31, "4 0 0", "unstable"),
            (16, "7 7 1", "unstable"),
            (11, "4 0 0", "unstable"),
            (10, "4 0 0", "failed"),
            (-5, "4 0 0", "failed"),
            (16, "1 1 1", "failed"),
        ] {
            let potion = |mishap| brew(strength - 5, 2, &format!("5 {heat} {mishap}")).unwrap();
            assert_eq!(potion(4).outcome, outcome, "{strength}, {heat}");
            assert_eq!(potion(1).outcome, "exploded", "{strength}, {heat}");
        }
    }

    #[test]
    fn a_fourth_ingredient_explodes_it_before_any_roll() {
        assert_eq!(brew(20, 3, "").unwrap().outcome, "exploded");
    }

    #[test]
    fn two_ingredients_are_bad_input() {
        assert!(brew(20, 1, "").unwrap_err().to_string().contains("takes three ingredients"));
    }
}
