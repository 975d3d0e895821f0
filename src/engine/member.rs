//! A fighter as its bout knows it: what would otherwise be looked up in every step.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy_ecs::prelude::*;

use super::book::{Formula, Label};
use super::bout::{Role, Seat};
use super::fight::Aim;
use super::fighter::{Birth, Initiative, Inventory, Item};
use super::shelves::Spot;
use super::stage::{Mask, mask_of};

// In the order written, which keeps what every turn reads in one cache line.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Member {
    pub spot: Spot,
    /// The fighter, and then its items.
    pub(super) holders: Box<[Holder]>,
    /// For each bit of a mask, no holder before this one has it. The last is for no bit.
    pub(super) first: [u8; Mask::BITS as usize + 1],
    pub role: Role,
    /// The components that it and its items have between them.
    pub(super) mask: Mask,
    pub team: u32,
    /// Its team's first seat, if the team sits together and its aim is random.
    pub(super) bench: Option<Seat>,
    pub(super) aim: Aim,
    pub(super) initiative: Formula,
    pub(super) birth: Birth,
    /// The other seat of a fighter that duels itself.
    pub twin: Option<Seat>,
    pub consulted: Consulted,
}

/// The stats of a fighter that anything has read, a bit for each.
///
/// It is atomic only so that reading a stat needs no `&mut`.
#[derive(Debug, Default)]
pub(crate) struct Consulted(AtomicU64);

impl Consulted {
    #[inline]
    pub(super) fn add(&self, stats: u64) {
        self.0.store(self.0.load(Relaxed) | stats, Relaxed);
    }

    pub fn take(&mut self) -> u64 {
        std::mem::take(self.0.get_mut())
    }
}

impl Clone for Consulted {
    fn clone(&self) -> Self {
        Self(AtomicU64::new(self.0.load(Relaxed)))
    }
}

/// An entity that can have a rule's component.
#[derive(Clone, Copy, Debug)]
pub(super) struct Holder {
    pub spot: Spot,
    /// The mechanics that it has, and that the holders after it have.
    pub mask: Mask,
    pub later: Mask,
    /// An item's name.
    pub item: Label,
}

impl Member {
    pub fn of(world: &World, entity: Entity) -> Self {
        let items = world.get::<Inventory>(entity).map_or(&[][..], Inventory::items);
        let holder = |entity: Entity| {
            let found = world.get_entity(entity).ok()?;
            let mask = mask_of(world, found.archetype().components().iter().copied());
            Some(Holder {
                spot: Spot::of(found),
                mask,
                later: 0,
                item: found.get::<Item>().map(|item| item.label).unwrap_or_default(),
            })
        };
        let mut holders: Box<[Holder]> =
            [entity].iter().chain(items).copied().filter_map(holder).collect();
        let mut mask = 0;
        for holder in holders.iter_mut().rev() {
            holder.later = mask;
            mask |= holder.mask;
        }
        let first = |bit| {
            holders
                .iter()
                .take(u8::MAX.into())
                .take_while(|holder| {
                    holder.mask.checked_shr(bit as u32).is_some_and(|rest| rest & 1 == 0)
                })
                .count() as u8
        };
        Self {
            spot: Spot::of(world.entity(entity)),
            mask,
            first: std::array::from_fn(first),
            holders,
            aim: world.get(entity).copied().unwrap_or_default(),
            initiative: world.get(entity).map(|Initiative(formula)| *formula).unwrap_or_default(),
            birth: world.get(entity).cloned().unwrap_or_default(),
            team: 0,
            bench: None,
            role: Role::Fighter,
            twin: None,
            consulted: Consulted::default(),
        }
    }

    pub fn in_team(self, team: u32) -> Self {
        Self { team, ..self }
    }
}
