//! The components that say what an entity is: a fighter, or an item that one carries.

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::std_traits::ReflectDefault;

use crate::base::Name;

/// Marks an entity as a fighter. A `Rule<&Combatant>` answers for everyone.
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, Clone, Debug, Default)
)]
#[non_exhaustive]
pub struct Combatant;

/// Marks an entity as an item.
#[derive(Component, Clone, Debug)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component, Clone, Debug))]
pub struct Item {
    pub(crate) name: Name,
}

impl Item {
    /// The item's name.
    pub fn name(&self) -> &Name {
        &self.name
    }
}
