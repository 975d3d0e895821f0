//! Ingredients and recipes, as files give them.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Pot;
use crate::extend::*;

/// Something to put in the cauldron.
#[derive(Clone, Deserialize, JsonSchema)]
pub(crate) struct Ingredient {
    /// The default is the name of its table.
    #[schemars(with = "Option<String>")]
    pub name: Label,
    /// What it adds to the brew's strength. It may be negative.
    pub(super) strength: Formula,
}

impl Definition for Ingredient {
    const SECTION: &'static str = "ingredient";
    const SCOPE: Option<Scope> = Some(Scope::NONE);
}

/// How to brew a potion.
#[derive(Clone, Deserialize, JsonSchema)]
pub(crate) struct Recipe {
    /// Three names, repeats allowed. A fourth explodes the brew.
    #[schemars(with = "Vec<String>")]
    ingredients: Ingredients,
    /// How many times it is stirred, from 1 to 3.
    #[schemars(with = "Formula")]
    pub(super) stirs: Times,
    /// How many times it is heated, from 1 to 3.
    #[schemars(with = "Formula")]
    pub(super) heat: Times,
}

impl Recipe {
    pub(super) fn ingredients(&self) -> impl Iterator<Item = &Ingredient> {
        self.ingredients.0.iter().map(|named| &**named)
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "Vec<Named<Ingredient>>")]
struct Ingredients(Vec<Named<Ingredient>>);

impl TryFrom<Vec<Named<Ingredient>>> for Ingredients {
    type Error = String;

    fn try_from(ingredients: Vec<Named<Ingredient>>) -> Result<Self, String> {
        match ingredients.len() {
            Pot::INGREDIENTS.. => Ok(Self(ingredients)),
            count => Err(format!(
                "a brew takes three ingredients, and this has {count}: add more (repeats are fine)"
            )),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Formula")]
pub(super) struct Times(Formula);

impl Times {
    fn check(times: f64) -> Result<u64, String> {
        match times as u64 {
            count @ 1..=Pot::MOST_TIMES => Ok(count),
            _ => {
                Err(format!("a brew cannot be stirred or heated {times} times: choose from 1 to 3"))
            }
        }
    }

    pub fn count(self, fight: &mut Fight) -> u64 {
        Self::check(fight.eval(self.0)).map_err(|problem| fight.fail(problem)).unwrap_or(0)
    }
}

impl TryFrom<Formula> for Times {
    type Error = String;

    fn try_from(formula: Formula) -> Result<Self, String> {
        formula.number().map(Self::check).transpose().map(|_| Self(formula))
    }
}
