//! A fighter's numbers, with the bonuses and flags that rules have put on it.

use std::hash::{Hash, Hasher};

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::std_traits::ReflectDefault;

use super::flag::NamedFlag;
use crate::amount::Amount;
use crate::engine::seat::Seat;
use crate::formula::Stat;
use crate::paper;

/// What a `gain` adds to. In TOML it is a stat's name, or `max_health`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attribute {
    /// One of the fighter's stats.
    Stat(Stat),
    /// Where its healing stops.
    MaxHealth,
}

/// A mechanic's place in the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MechanicId(pub u16);

impl MechanicId {
    /// Stands for no mechanic in particular. A flag that it holds, any mechanic can clear.
    pub const ANY: Self = Self(u16::MAX);
}

/// Where a bonus comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Source {
    pub mechanic: MechanicId,
    /// Who gives it, unless the fighter gives it to itself.
    pub giver: Option<Seat>,
    pub holder: u16,
}

/// A fighter's numbers: its stats, and the names that rules offer to formulas, such as `anger`.
#[derive(Component, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, Clone, Debug, Default, PartialEq)
)]
pub struct Stats {
    /// By stat, bonuses included.
    values: Vec<f64>,
    /// Absent whenever it would be empty.
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    marks: Option<Box<Marks>>,
}

/// What few fighters have. Each list is sorted, so that its history does not show.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Marks {
    bonuses: Vec<Bonus>,
    flags: Vec<(NamedFlag, MechanicId)>,
    /// The cards that are out of its decks, by their places there.
    drawn: Vec<(Stat, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Bonus {
    source: Source,
    /// The system that gave it, if it came from another fighter.
    system: Option<u16>,
    stat: Stat,
    amount_bits: u64,
    /// The stat without any bonus, which subtracting a fraction again would not give back.
    base_bits: u64,
}

impl Stats {
    /// A stat's value, bonuses included. It is 0 where the fighter has none.
    #[inline]
    pub fn get(&self, stat: Stat) -> f64 {
        self.values.get(usize::from(stat.0)).copied().unwrap_or(0.0)
    }

    /// By stat. Any beyond them is 0.
    #[inline]
    pub(crate) fn all(&self) -> &[f64] {
        &self.values
    }

    /// Sets a stat's value before bonuses. It is kept within ±10¹², and NaN counts as 0.
    #[inline]
    pub fn set(&mut self, stat: Stat, value: f64) {
        self.widen(usize::from(stat.0) + 1);
        // Adding zero turns -0 into 0, so that equal stats hash alike.
        let base =
            if value.is_nan() { 0.0 } else { value.clamp(-Amount::LIMIT, Amount::LIMIT) + 0.0 };
        let mut total = base;
        let bonuses = self.marks.iter_mut().flat_map(|marks| &mut marks.bonuses);
        for bonus in bonuses.filter(|bonus| bonus.stat == stat) {
            bonus.base_bits = base.to_bits();
            total = paper::add(total, f64::from_bits(bonus.amount_bits)) + 0.0;
        }
        self.values[usize::from(stat.0)] = total;
    }

    #[inline]
    pub(crate) fn base(&self, stat: Stat) -> f64 {
        let bonus = self.bonuses().iter().find(|bonus| bonus.stat == stat);
        bonus.map_or(self.get(stat), |bonus| f64::from_bits(bonus.base_bits))
    }

    #[inline]
    pub(crate) fn widen(&mut self, width: usize) {
        if self.values.len() < width {
            self.values.resize(width, 0.0);
        }
    }

    /// Sets each stat to 0 that is not among `bits`.
    pub(crate) fn retain(&mut self, bits: u64) {
        let stats = (0..self.values.len() as u16).map(Stat);
        stats.filter(|stat| stat.bit() & bits == 0).for_each(|stat| self.set(stat, 0.0));
    }

    fn bonuses(&self) -> &[Bonus] {
        self.marks.as_ref().map_or(&[], |marks| &marks.bonuses)
    }

    pub(crate) fn has_bonus(&self, from: impl Fn(Source, Option<u16>) -> bool) -> bool {
        self.bonuses().iter().any(|bonus| from(bonus.source, bonus.system))
    }

    pub(crate) fn remove_bonuses(&mut self, from: impl Fn(Source, Option<u16>) -> bool) {
        while let Some(at) =
            self.bonuses().iter().position(|bonus| from(bonus.source, bonus.system))
        {
            let bonus = self.mark(|marks| marks.bonuses.remove(at));
            self.set(bonus.stat, f64::from_bits(bonus.base_bits));
        }
    }

    pub(crate) fn add_bonus(&mut self, source: Source, system: u16, stat: Stat, amount: f64) {
        if amount.abs() > 0.0 {
            let base = self.base(stat);
            let amount = amount.clamp(-Amount::LIMIT, Amount::LIMIT);
            let bonus = Bonus {
                source,
                system: source.giver.map(|_| system),
                stat,
                amount_bits: amount.to_bits(),
                base_bits: 0,
            };
            let at = self.bonuses().partition_point(|other| other.source <= source);
            self.mark(|marks| marks.bonuses.insert(at, bonus));
            self.set(stat, base);
        }
    }

    #[inline]
    pub(crate) fn has_flag(&self, flag: NamedFlag) -> bool {
        self.marks.as_ref().is_some_and(|marks| marks.flags.iter().any(|held| held.0.is(flag)))
    }

    /// A flag is up for as long as any mechanic holds it.
    pub(crate) fn hold_flag(&mut self, flag: NamedFlag, holder: MechanicId, up: bool) {
        if up || self.has_flag(flag) {
            self.mark(|marks| {
                let released = |by| by == holder || !up && by == MechanicId::ANY;
                marks.flags.retain(|&(held, by)| held != flag || !released(by));
                marks.flags.extend(up.then_some((flag, holder)));
                marks.flags.sort_unstable();
            });
        }
    }

    /// Takes the card at `pick(how many are left)` among those left in a deck. All go back when
    /// the last is drawn.
    pub(crate) fn draw(
        &mut self,
        deck: Stat,
        cards: &[f64],
        pick: impl FnOnce(usize) -> usize,
    ) -> f64 {
        self.mark(|marks| {
            let is_left = |at: &u32| marks.drawn.binary_search(&(deck, *at)).is_err();
            let left: Vec<u32> = (0..cards.len() as u32).filter(is_left).collect();
            let card = left.get(pick(left.len())).map_or(0.0, |&at| cards[at as usize]);
            // Equal cards leave the deck from the front, so that equal decks are the same state.
            match left.iter().find(|&&at| cards[at as usize] == card) {
                Some(&at) if left.len() > 1 => {
                    marks.drawn.push((deck, at));
                    marks.drawn.sort_unstable();
                }
                _ => marks.drawn.retain(|drawn| drawn.0 != deck),
            }
            card
        })
    }

    fn mark<T>(&mut self, change: impl FnOnce(&mut Marks) -> T) -> T {
        let result = change(self.marks.get_or_insert_default());
        self.marks.take_if(|marks| **marks == Marks::default());
        result
    }
}

/// By hand, so that resetting a fighter reuses its memory.
impl Clone for Stats {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), marks: self.marks.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.values.clone_from(&source.values);
        self.marks.clone_from(&source.marks);
    }
}

/// No value here is ever NaN.
impl Eq for Stats {}

impl Hash for Stats {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.values.iter().for_each(|value| state.write_u64(value.to_bits()));
        self.marks.hash(state);
    }
}
