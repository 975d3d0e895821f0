//! Health and hiding.

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::std_traits::ReflectDefault;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::Amount;

/// A fighter's health. At 0 or less it is out.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, Clone, Debug, Default, PartialEq)
)]
pub struct Health {
    pub(crate) current: Amount,
    pub(crate) max: Amount,
}

impl Health {
    /// That of one who is out, where it no longer matters by how much.
    pub(crate) const GONE: Self = Self { current: Amount::from_hundredths(-1), max: Amount::ZERO };

    /// The health now, which can be negative.
    pub fn current(&self) -> Amount {
        self.current
    }

    /// Where healing stops: the starting health, plus whatever was gained since.
    pub fn max(&self) -> Amount {
        self.max
    }

    /// Sets the health now, whatever the maximum. One who has yet to enter will do so with this much.
    pub fn set(&mut self, health: impl Into<Amount>) {
        self.current = health.into();
    }

    /// Whether its fighter's starting values have been worked out, as its first bout does.
    #[inline]
    pub fn has_entered(&self) -> bool {
        self.max != Amount::ZERO || self.current < Amount::ZERO
    }

    /// Whether there is none left, or none yet.
    #[inline]
    pub fn is_out(&self) -> bool {
        self.current <= Amount::ZERO
    }
}

/// Starts hidden: only a sneak attack, a fireball or an action that `reveals` can find it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, Clone, Debug, Default, PartialEq)
)]
#[serde(transparent)]
pub struct Hidden(pub bool);
