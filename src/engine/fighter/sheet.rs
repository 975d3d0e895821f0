//! What never changes about a fighter and its holders, shared by all of its kind.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::stats::Stats;
use crate::base::Name;
use crate::engine::capability::Capabilities;
use crate::engine::rulebook::{Formula, Label, StatusId};
use crate::formula::Stat;

/// How a fighter picks its target.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Aim {
    /// Any, evenly.
    #[default]
    Random,
    /// The first listed.
    First,
    /// The one with the least health, ties going to the first listed.
    Weakest,
    /// The one with the most health, ties going to the first listed.
    Strongest,
    /// The one at the least distance on a map, ties going to the first listed.
    Nearest,
    /// The one for which a formula about `target` is highest, ties drawn evenly.
    Highest(Formula),
}

/// Who decides what a fighter does on its turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Policy {
    /// The first offer that it prefers is taken.
    #[default]
    List,
    /// An offer is drawn by weight.
    Random,
    /// The function that was registered with this number decides.
    Custom(u16),
    /// The bout waits, for whoever drives it to solve the game,
    Best,
    /// or to sample this many futures,
    Lookahead(u32),
    /// or to ask a player.
    Played,
}

impl Policy {
    /// How many futures `lookahead` samples for each decision, unless it says; and the most.
    pub const USUAL_FUTURES: u32 = 200;
    pub const MOST_FUTURES: u32 = 1_000_000;

    /// Whether its answers come from outside the bout.
    pub fn waits(self) -> bool {
        matches!(self, Self::Best | Self::Lookahead(_) | Self::Played)
    }
}

/// A character sheet.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    /// Its stats that are plain numbers.
    pub stats: Stats,
    /// Those of them that nothing is added to as it enters.
    pub plain: Vec<Stat>,
    pub hidden: bool,
    /// The rest, in an order where each reads only stats that are already whole.
    pub grants: Vec<Grant>,
    pub health: Formula,
    pub initiative: Formula,
    pub policy: Policy,
}

/// Something added to a stat as a fighter enters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grant {
    pub stat: Stat,
    pub formula: Formula,
    /// Who gives it: 0 is the fighter itself, and its items follow.
    pub holder: u16,
}

/// What the engine knows of a holder: something that lends its components to a fighter. That is
/// the fighter itself, an item or a status.
#[derive(Clone, Debug, Default)]
pub(crate) struct Holding {
    /// What narration calls it, unless it is the fighter itself.
    pub name: Option<Label>,
    /// The stat that switches it on, by being above 0. Without one it is always on.
    pub switch: Option<Stat>,
    /// Whether it is switched on by being given, and is then an item like any other.
    pub is_gift: bool,
    /// Whether it is something that befalls its fighter, as a status or a terrain does.
    pub is_imposed: bool,
    /// Whether what it offers comes before its fighter's own.
    pub offers_first: bool,
    /// The status whose keys it has.
    pub status: Option<StatusId>,
    pub provides: Vec<(Stat, Provision)>,
    pub capabilities: Capabilities,
}

/// What a holder provides under a name that formulas read.
#[derive(Clone, Debug)]
pub(crate) enum Provision {
    Formula(Formula),
    Deck(Arc<[f64]>),
}

/// Something that a fighter keeps count of in a stat, because a metric or an ending reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Counter {
    DamageDealt,
    DamageTaken,
    Healing,
    Uses(Name),
}
