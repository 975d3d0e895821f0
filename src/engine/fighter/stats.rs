//! A fighter's numbers, with the bonuses and flags that rules have put on it.

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::std_traits::ReflectDefault;

use super::flag::NamedFlag;
use crate::base::{Amount, paper};
use crate::engine::seat::Seat;
use crate::formula::Stat;

/// What a `gain` adds to. In TOML it is a stat's name, `max_health` or `health`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attribute {
    /// One of the fighter's stats.
    Stat(Stat),
    /// Where its healing stops.
    MaxHealth,
    /// That and its present health, which move together. The fallen stay out.
    Health,
}

/// A mechanic's place in the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MechanicId(pub u16);

impl MechanicId {
    /// Stands for no mechanic in particular. A flag that it holds, any mechanic can lower.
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
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, Clone, Debug, Default, PartialEq)
)]
pub struct Stats {
    /// By stat, bonuses included. Any beyond them is 0.
    pub(crate) values: Vec<f64>,
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    pub(crate) marks: Marks,
}

impl Stats {
    /// A stat's value, bonuses included. It is 0 where the fighter has none.
    pub fn get(&self, stat: Stat) -> f64 {
        self.values.get(stat.index()).copied().unwrap_or(0.0)
    }

    /// Sets a stat's value before bonuses. It is kept within ±10¹², and NaN counts as 0.
    pub fn set(&mut self, stat: Stat, value: f64) {
        self.values.resize(self.values.len().max(stat.index() + 1), 0.0);
        let value = if value.is_nan() { 0.0 } else { value.clamp(-Amount::LIMIT, Amount::LIMIT) };
        self.marks.set(&mut self.values, stat, value);
    }

    /// Copies its values to a bout's row.
    pub(crate) fn fill(&self, row: &mut [f64]) {
        let values = self.values.iter().copied().chain(std::iter::repeat(0.0));
        row.iter_mut().zip(values).for_each(|(cell, value)| *cell = value);
    }
}

/// What rules have put on a fighter beside its row of stats. Each list is sorted, so that its
/// history does not show.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Marks {
    bonuses: Vec<Bonus>,
    flags: Vec<(NamedFlag, MechanicId)>,
    /// The cards that are out of its decks, by their places there.
    drawn: Vec<(Stat, u32)>,
    /// Those whom it is tied to.
    pub ties: Vec<(MechanicId, Seat)>,
}

crate::base::reuse::clone_in_place!(Marks { bonuses flags drawn ties });

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Bonus {
    source: Source,
    stat: Stat,
    amount_bits: u64,
    /// The stat without any bonus, which subtracting a fraction again would not give back.
    base_bits: u64,
}

impl Marks {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bonuses.is_empty()
            & self.flags.is_empty()
            & self.drawn.is_empty()
            & self.ties.is_empty()
    }

    /// Sets a stat in its fighter's `row`, where any bonuses are added to it.
    #[inline]
    pub fn set(&mut self, row: &mut [f64], stat: Stat, base: f64) {
        // Adding zero turns -0 into 0, so that equal stats hash alike.
        let base = base + 0.0;
        let total = if self.bonuses.is_empty() { base } else { self.add_bonuses(stat, base) };
        if let Some(cell) = row.get_mut(stat.index()) {
            *cell = total;
        }
    }

    #[inline(never)]
    fn add_bonuses(&mut self, stat: Stat, base: f64) -> f64 {
        self.bonuses.iter_mut().filter(|bonus| bonus.stat == stat).fold(base, |total, bonus| {
            bonus.base_bits = base.to_bits();
            paper::add(total, f64::from_bits(bonus.amount_bits)) + 0.0
        })
    }

    /// A stat without its bonuses.
    #[inline]
    pub fn base(&self, row: &[f64], stat: Stat) -> f64 {
        match self.bonuses.iter().find(|bonus| bonus.stat == stat) {
            Some(bonus) => f64::from_bits(bonus.base_bits),
            None => row.get(stat.index()).copied().unwrap_or(0.0),
        }
    }

    #[inline]
    pub fn has_bonus(&self, from: impl Fn(Source) -> bool) -> bool {
        self.bonuses.iter().any(|bonus| from(bonus.source))
    }

    pub fn remove_bonuses(&mut self, row: &mut [f64], from: impl Fn(Source) -> bool) {
        while let Some(at) = self.bonuses.iter().position(|bonus| from(bonus.source)) {
            let bonus = self.bonuses.remove(at);
            self.set(row, bonus.stat, f64::from_bits(bonus.base_bits));
        }
    }

    pub fn add_bonus(&mut self, row: &mut [f64], source: Source, stat: Stat, amount: f64) {
        if amount.abs() > 0.0 {
            let (base, amount) =
                (self.base(row, stat), amount.clamp(-Amount::LIMIT, Amount::LIMIT));
            let bonus = Bonus { source, stat, amount_bits: amount.to_bits(), base_bits: 0 };
            self.bonuses.insert(self.bonuses.partition_point(|it| it.source <= source), bonus);
            self.set(row, stat, base);
        }
    }

    #[inline]
    pub fn has_flag(&self, flag: NamedFlag) -> bool {
        self.flags.iter().any(|held| held.0.is(flag))
    }

    /// A flag is up for as long as any mechanic holds it.
    pub fn hold_flag(&mut self, flag: NamedFlag, holder: MechanicId, up: bool) {
        let released = |by| by == holder || !up && by == MechanicId::ANY;
        self.flags.retain(|&(held, by)| !(held.is(flag) && released(by)));
        if up {
            self.flags.push((flag, holder));
            self.flags.sort_unstable();
        }
    }

    /// The places of the cards that are out of a deck.
    pub fn drawn_from(&self, deck: Stat) -> impl Iterator<Item = usize> {
        self.drawn.iter().filter(move |drawn| drawn.0 == deck).map(|drawn| drawn.1 as usize)
    }

    /// Takes the card at `pick(how many are left)` among those left in a deck. All go back when
    /// the last is drawn.
    pub fn draw(&mut self, deck: Stat, cards: &[f64], pick: impl FnOnce(usize) -> usize) -> f64 {
        let is_left = |at: &u32| self.drawn.binary_search(&(deck, *at)).is_err();
        let left: Vec<u32> = (0..cards.len() as u32).filter(is_left).collect();
        let card = left.get(pick(left.len())).map_or(0.0, |&at| cards[at as usize]);
        // Equal cards leave the deck from the front, so that equal decks are the same state.
        match left.iter().find(|&&at| cards[at as usize] == card) {
            Some(&at) if left.len() > 1 => {
                self.drawn.push((deck, at));
                self.drawn.sort_unstable();
            }
            _ => self.shuffle(deck),
        }
        card
    }

    pub fn shuffle(&mut self, deck: Stat) {
        self.drawn.retain(|drawn| drawn.0 != deck);
    }
}
