//! A fighter as its bout knows it.

use std::ops::Range;

use bevy_ecs::prelude::*;

use crate::base::{Amount, Name};
use crate::engine::clock::Fighters;
use crate::engine::fighter::{Counter, Health, Marks, Policy};
use crate::engine::rulebook::ClassId;
use crate::engine::seat::Seat;
use crate::formula::Stat;
use crate::narration::Role;

/// What every blow reads comes first, to share a line of the processor's cache.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Member {
    pub seat: Seat,
    pub team: u32,
    pub health: Health,
    /// The other seat of a fighter that duels itself.
    pub twin: Option<Seat>,
    /// The seat that has its row and its states: its own, unless it is the second of two twins.
    pub home: u32,
    /// The number of its kind, and a copy of that kind's interest.
    pub kind: u32,
    pub interest: Interest,
    /// Its stations, less some at which all its hooks are switched off.
    pub awake: u64,
    /// Where its row starts.
    pub row: usize,

    pub hidden: bool,
    pub marks: Marks,

    /// The number that all but its health was last saved as or loaded from, and whether any of that
    /// may have changed since.
    pub saved: u32,
    pub has_changed: bool,

    /// Whether its seat is one that waits for a summons.
    pub is_summons: bool,
    pub role: Role,
    pub policy: Policy,
    /// An action that its policy is never offered.
    pub banned: Option<Name>,
    pub counters: Box<[(Counter, Stat)]>,
    pub entity: Entity,
}

impl Member {
    /// One that has yet to be given a seat, and to be made a fighter of its kind.
    pub fn new(kind: usize, team: u32) -> Self {
        Self {
            seat: Seat::NOBODY,
            team,
            kind: kind as u32,
            interest: Interest::default(),
            awake: u64::MAX,
            health: Health::default(),
            hidden: false,
            marks: Marks::default(),
            home: 0,
            row: 0,
            twin: None,
            saved: u32::MAX,
            has_changed: true,
            is_summons: false,
            role: Role::Fighter,
            policy: Policy::List,
            banned: None,
            counters: Box::default(),
            entity: Entity::PLACEHOLDER,
        }
    }

    /// Whether this is the seat by which its fighter is counted: any but the second of two twins.
    #[inline(always)]
    pub fn is_first_seat(&self) -> bool {
        self.twin.is_none_or(|twin| twin > self.seat)
    }
}

/// What a fighter has hooks for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Interest {
    /// A bit for each station.
    pub stations: u64,
    /// What their systems watch, which calls for more than the usual steps.
    pub watched: u8,
}

impl Interest {
    pub const ROUNDS: u8 = 1;
    pub const THE_FALLEN: u8 = 2;
    pub const ACTS: u8 = 4;
    /// Each of these is of the fighter itself, and the next bit of anyone.
    pub const ATTACKS: u8 = 8;
    pub const WOUNDS: u8 = 32;

    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self { stations: self.stations | other.stations, watched: self.watched | other.watched }
    }

    #[inline]
    pub fn watches(self, what: u8) -> bool {
        self.watched & what != 0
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

/// Seats that wait for one team's summonses of one class.
#[derive(Clone, Debug)]
pub(crate) struct Reserve {
    pub class: ClassId,
    pub team: u32,
    pub seats: Range<u32>,
    pub name: Name,
}
