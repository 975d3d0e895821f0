//! What a fighter is made of: plain data, with no fight around it.

mod flag;
mod health;
mod inventory;
mod sheet;
mod stats;

pub use flag::{Flag, NamedFlag};
pub use health::{Health, Hidden};
pub use inventory::{Combatant, Inventory, Item};
pub use sheet::Aim;
pub(crate) use sheet::{Counter, Grant, Holding, Policy, Provision, Sheet};
pub use stats::{Attribute, Stats};
pub(crate) use stats::{MechanicId, Source};

/// Tells an app's inspectors and scenes of the components here.
#[cfg(feature = "reflect")]
pub(crate) fn register_types(registry: &mut bevy_reflect::TypeRegistry) {
    registry.register::<(Combatant, Health, Hidden, Inventory, Item, Stats)>();
}
