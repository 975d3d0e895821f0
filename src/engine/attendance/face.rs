//! What the index of a large battle knows of each fighter.

use crate::base::Amount;
use crate::engine::seat::Seat;

/// How readily a fighter is aimed at: only if no enemy comes earlier here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exposure {
    Taunting,
    InSight,
    Hidden,
    Out,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub team: u32,
    pub rank: u32,
    pub health: Amount,
    pub exposure: Exposure,
}

/// A rank and its seat, which sort as listed.
pub(crate) type Listed = (u32, Seat);
