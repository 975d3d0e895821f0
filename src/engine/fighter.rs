//! The components that every fighter has.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::SmallVec;

use super::book::{Formula, Label};
use crate::amount::Amount;
use crate::formula::Stat;
use crate::text::Name;

/// A fighter's health. At 0 or less it is out.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Health {
    pub(super) current: Amount,
    pub(super) max: Amount,
}

impl Health {
    /// The health now, which can be negative.
    pub fn current(&self) -> Amount {
        self.current
    }

    /// Where healing stops: the starting health, plus whatever was gained since.
    pub fn max(&self) -> Amount {
        self.max
    }

    /// Sets the health now, whatever the maximum.
    pub fn set(&mut self, health: impl Into<Amount>) {
        self.current = health.into();
    }

    /// Whether there is none left.
    pub fn is_out(&self) -> bool {
        self.current <= Amount::ZERO
    }
}

/// Starts hidden: only a sneak attack, a fireball or an action that `reveals` can find it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Hidden(pub bool);

/// The item entities that a fighter carries, in order.
#[derive(Component, Clone, Debug, Default)]
pub struct Inventory(pub(super) Vec<Entity>);

impl Inventory {
    /// The items, each an entity with an [`Item`] and the components of its keys.
    pub fn items(&self) -> &[Entity] {
        &self.0
    }
}

/// Marks an entity as an item.
#[derive(Component, Clone, Debug)]
pub struct Item {
    pub(super) name: Name,
    pub(super) label: Label,
}

impl Item {
    /// The item's name.
    pub fn name(&self) -> &Name {
        &self.name
    }
}

/// A condition that one rule puts a fighter in and others ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flag {
    /// It halves blows until its next turn.
    Defending,
    /// It skips turns and reacts to nothing.
    Stunned,
    /// It gains no anger.
    Enraged,
}

/// What a `gain` adds to. In TOML it is a stat's name, or `max_health`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attribute {
    /// One of the fighter's stats.
    Stat(Stat),
    /// Where its healing stops.
    MaxHealth,
}

/// A fighter's numbers: its stats, and the names that rules offer to formulas, such as `anger`.
#[derive(Component, Debug, Default, PartialEq)]
pub struct Stats {
    base: SmallVec<[f64; 6]>,
    /// Kept apart, since adding and then subtracting a fraction would not give the base back.
    bonuses: Vec<(Stat, f64)>,
    flags: u8,
}

impl Stats {
    /// A stat's value, bonuses included. It is 0 where the fighter has none.
    #[inline]
    pub fn get(&self, stat: Stat) -> f64 {
        let bonuses = self.bonuses.iter().filter(|bonus| bonus.0 == stat);
        bonuses.fold(self.base(stat), |sum, bonus| sum + bonus.1)
    }

    /// Sets a stat's value before bonuses. It is kept within ±10¹², and NaN counts as 0.
    pub fn set(&mut self, stat: Stat, value: f64) {
        self.widen(usize::from(stat.0) + 1);
        // Adding zero turns -0 into 0, so that equal stats hash alike.
        self.base[usize::from(stat.0)] =
            if value.is_nan() { 0.0 } else { value.clamp(-Amount::LIMIT, Amount::LIMIT) + 0.0 };
    }

    #[inline]
    pub(super) fn base(&self, stat: Stat) -> f64 {
        self.base.get(usize::from(stat.0)).copied().unwrap_or(0.0)
    }

    pub(super) fn widen(&mut self, width: usize) {
        if self.base.len() < width {
            self.base.resize(width, 0.0);
        }
    }

    pub(super) fn set_bonuses(&mut self, bonuses: impl IntoIterator<Item = (Stat, f64)>) {
        self.bonuses.clear();
        self.bonuses.extend(bonuses.into_iter().filter(|bonus| bonus.1.abs() > 0.0));
    }

    /// Sets each stat to 0 that is not among `bits`.
    pub(crate) fn retain(&mut self, bits: u64) {
        (0..)
            .zip(&mut self.base)
            .filter(|(stat, _)| Stat(*stat).bit() & bits == 0)
            .for_each(|(_, value)| *value = 0.0);
    }

    #[inline]
    pub(super) fn flag(&self, flag: Flag) -> bool {
        self.flags & 1 << flag as u8 != 0
    }

    pub(super) fn set_flag(&mut self, flag: Flag, on: bool) {
        self.flags = self.flags & !(1 << flag as u8) | u8::from(on) << flag as u8;
    }
}

/// By hand, so that resetting a fighter reuses its memory.
impl Clone for Stats {
    fn clone(&self) -> Self {
        Self {
            base: SmallVec::from_slice(&self.base),
            bonuses: self.bonuses.clone(),
            flags: self.flags,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        if self.base.len() == source.base.len()
            && self.bonuses.is_empty()
            && source.bonuses.is_empty()
        {
            self.base.copy_from_slice(&source.base);
        } else {
            self.base.clone_from(&source.base);
            self.bonuses.clone_from(&source.bonuses);
        }
        self.flags = source.flags;
    }
}

/// No value here is ever NaN.
impl Eq for Stats {}

impl Hash for Stats {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let values = self.base.iter().chain(self.bonuses.iter().map(|bonus| &bonus.1));
        values.for_each(|value| state.write_u64(value.to_bits()));
        state.write_u8(self.flags);
    }
}

/// How a fighter's starting values are worked out.
#[derive(Component, Clone, Debug, Default)]
pub(crate) struct Birth {
    /// In an order where each reads only stats that are already whole.
    pub grants: Arc<[Grant]>,
    pub health: Formula,
}

/// Something added to a stat as a fighter enters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grant {
    pub stat: Stat,
    pub formula: Formula,
    /// Who gives it: 0 is the fighter itself, and its items follow.
    pub holder: u16,
}

/// Decides the order of turns where `turn_order` is by initiative: the highest goes first.
#[derive(Component, Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Initiative(pub Formula);
