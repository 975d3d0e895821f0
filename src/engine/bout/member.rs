//! A fighter as its bout knows it.
//!
//! While it fights, its health, stats and hiding are kept here, one step from its seat. In an app's
//! world they are copied to and from its components around each phase.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy_ecs::prelude::*;

use crate::amount::Amount;
use crate::engine::clock::Fighters;
use crate::engine::fighter::{Aim, Counter, Health, Holding, Policy, Sheet, Stats};
use crate::engine::rulebook::ClassId;
use crate::engine::seat::Seat;
use crate::formula::Stat;
use crate::narration::Role;
use crate::text::Name;

// In the order written, which keeps what most steps look at in the first two cache lines.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Member {
    pub health: Health,
    pub seat: Seat,
    pub team: u32,
    /// The fighter, then its items, then the statuses that could lend it something.
    pub holders: Box<[Holder]>,
    /// That of all its holders together.
    pub interest: Interest,
    /// The other seat of a fighter that duels itself.
    pub twin: Option<Seat>,
    /// Whether its body, or a component of one of its holders, may have been changed since it was
    /// last saved or loaded.
    pub body_changed: bool,
    pub components_changed: bool,
    /// Whether its seat is one that waits for a summons.
    pub is_summons: bool,
    pub role: Role,
    pub saved: Saved,
    pub body: Body,
    pub consulted: Consulted,
    pub aim: Aim,
    pub policy: Policy,
    /// An action that its policy is never offered.
    pub banned: Option<Name>,
    pub counters: Box<[(Counter, Stat)]>,
    pub sheet: Arc<Sheet>,
}

/// What changes about a fighter less often than its health does.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Body {
    pub stats: Stats,
    pub hidden: bool,
}

crate::reuse::clone_in_place!(Body { stats hidden });

/// The numbers of the values that a fighter's state was last saved as or loaded from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Saved {
    /// That of its stats, and that of all its cells together.
    pub body: u32,
    pub row: u32,
    /// Whether `row` is one that it has been given, and that its components do not have yet.
    pub is_owed: bool,
    pub cells: Box<[Cell]>,
}

impl Saved {
    pub const NONE: u32 = u32::MAX;
}

/// One state component of one holder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    pub at: Location,
    pub switch: Option<Stat>,
    pub column: u16,
    pub number: u32,
}

/// An entity that can have a rule's component.
#[derive(Clone, Debug)]
pub(crate) struct Holder {
    pub location: Location,
    /// The bits of the systems that it has to do with, and of those that any later holder has.
    pub systems: u64,
    pub later_systems: u64,
    /// A copy of the holding's.
    pub switch: Option<Stat>,
    pub holding: Arc<Holding>,
}

impl Holder {
    /// Keeps the place of an item that has gone.
    pub fn absent() -> Self {
        let location = Location { entity: Entity::PLACEHOLDER, table: 0, row: 0 };
        Self { location, systems: 0, later_systems: 0, switch: None, holding: Arc::default() }
    }
}

/// An entity, and where it was spawned in a world that never moves it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Location {
    pub entity: Entity,
    pub table: u8,
    pub row: u32,
}

/// Which rules have anything to do with a holder or a fighter.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Interest {
    /// A bit for each system. Two may share one, which costs a lookup and nothing else.
    pub systems: u64,
    /// What those systems watch, which calls for more than the usual steps.
    pub watched: u8,
}

impl Interest {
    pub const ROUNDS: u8 = 1;
    pub const THE_FALLEN: u8 = 2;
    pub const ATTACKS: u8 = 4;

    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self { systems: self.systems | other.systems, watched: self.watched | other.watched }
    }

    #[inline]
    pub fn watches(self, what: u8) -> bool {
        self.watched & what != 0
    }
}

/// The stats of a fighter that anything has read, a bit for each, and whether its name was. A
/// tournament fights once for all who are alike in those.
///
/// It is atomic only so that reading needs no `&mut`.
#[derive(Debug, Default)]
pub(crate) struct Consulted([AtomicU64; 2]);

impl Consulted {
    #[inline]
    pub fn note_stats(&self, bits: u64) {
        self.0[0].store(self.0[0].load(Relaxed) | bits, Relaxed);
    }

    pub fn note_name(&self) {
        self.0[1].store(1, Relaxed);
    }

    pub fn take_stats(&mut self) -> u64 {
        std::mem::take(self.0[0].get_mut())
    }

    pub fn take_name(&mut self) -> bool {
        std::mem::take(self.0[1].get_mut()) != 0
    }
}

impl Clone for Consulted {
    fn clone(&self) -> Self {
        Self([0, 1].map(|at| AtomicU64::new(self.0[at].load(Relaxed))))
    }
}

impl Fighters for Vec<Member> {
    fn health(&self, seat: Seat) -> Amount {
        self[seat.index()].health.current
    }

    fn is_restless(&self, seat: Seat) -> bool {
        self[seat.index()].interest.watches(Interest::THE_FALLEN)
    }

    fn is_summons(&self, seat: Seat) -> bool {
        self[seat.index()].is_summons
    }
}

impl Member {
    /// Whoever has a seat, unless it is nobody's or left from an earlier duel.
    #[inline]
    pub fn seated(members: &[Self], seat: Seat) -> Option<&Self> {
        members.get(seat.index()).filter(|member| member.seat == seat)
    }

    #[inline]
    pub fn entity(&self) -> Entity {
        self.holders[0].location.entity
    }

    #[inline]
    pub fn is_switched_on(&self, switch: Option<Stat>) -> bool {
        switch.is_none_or(|switch| self.body.stats.get(switch) > 0.0)
    }

    /// Whether it may differ from its saved state.
    #[inline]
    pub fn has_changed(&self) -> bool {
        self.body_changed | self.components_changed
    }

    /// Gives it a saved row, which its components take only when they catch up.
    #[inline(always)]
    pub fn owe(&mut self, row: u32) {
        if std::mem::take(&mut self.components_changed) {
            self.saved.cells.iter_mut().for_each(|cell| cell.number = Saved::NONE);
        }
        (self.saved.row, self.saved.is_owed) = (row, true);
    }

    /// Its stats, to change between fights.
    pub fn stats_mut(&mut self) -> &mut Stats {
        self.body_changed = true;
        &mut self.body.stats
    }

    /// Makes it be saved or loaded in full the next time.
    pub fn forget_saved(&mut self) {
        (self.body_changed, self.components_changed, self.saved.is_owed) = (true, true, false);
    }

    pub fn in_team(self, team: u32) -> Self {
        Self { team, ..self }
    }
}

/// Seats that wait for one team's summonses of one class.
#[derive(Clone, Debug)]
pub(crate) struct Reserve {
    pub class: ClassId,
    pub team: u32,
    pub seats: Range<u32>,
    pub name: Name,
}
