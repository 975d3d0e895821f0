//! What a brew says.

use serde::Serialize;

use super::Potion;
use crate::extend::*;

#[derive(Serialize)]
pub(super) struct Added {
    pub ingredient: Name,
}

impl Narrate for Added {
    const TYPE: &'static str = "ingredient";

    fn narrate(&self, _: Voice) -> String {
        format!("Added {} to the potion.", self.ingredient)
    }
}

/// A running total, without the noise of binary fractions.
fn total(effect: f64) -> Amount {
    Amount::new(effect).unwrap_or_default()
}

#[derive(Serialize)]
pub(super) struct Stirred {
    pub stir: u64,
    pub of: u64,
    pub effect: f64,
}

impl Narrate for Stirred {
    const TYPE: &'static str = "stir";

    fn narrate(&self, _: Voice) -> String {
        let Self { stir, of, effect } = *self;
        format!("Potion stirred ({stir}/{of}). Effect on the potion's strength: {}", total(effect))
    }
}

#[derive(Serialize)]
pub(super) struct Heated {
    pub heating: u64,
    pub of: u64,
    pub effect: f64,
}

impl Narrate for Heated {
    const TYPE: &'static str = "heat";

    fn narrate(&self, _: Voice) -> String {
        let Self { heating, of, effect } = *self;
        format!("Potion heated ({heating}/{of}). Effect on the potion's quality: {}", total(effect))
    }
}

#[derive(Serialize)]
pub(super) struct Finished {
    pub potion: Potion,
    pub strength: f64,
    pub quality: f64,
    pub mishap: u64,
    pub overfull: bool,
}

impl Narrate for Finished {
    const TYPE: &'static str = "potion";

    fn narrate(&self, _: Voice) -> String {
        let noise = match self.mishap {
            _ if self.potion == Potion::Perfect => "",
            2 => "A ghost drifts out of the cauldron and cries: Yinz!\n",
            3 => "The cauldron bubbles harmlessly.\n",
            _ => "",
        };
        let result = match self.potion {
            Potion::Exploded if self.overfull => "Too many ingredients! Your potion exploded!",
            Potion::Exploded => "Your potion exploded!",
            Potion::Perfect => "Your potion is perfect!",
            Potion::Unstable => "Your potion is okay, but is a bit unstable.",
            Potion::Failed => "Your potion failed.",
        };
        format!("\n{noise}Potion Result: {result}")
    }
}
