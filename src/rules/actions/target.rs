//! The words for an action's `target`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::extend::*;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Target {
    Enemy,
    Ally,
    #[serde(rename = "self")]
    Own,
    #[serde(rename = "fallen ally")]
    FallenAlly,
    #[serde(rename = "fallen enemy")]
    FallenEnemy,
    #[serde(rename = "other ally")]
    OtherAlly,
    #[serde(rename = "ally ahead")]
    AllyAhead,
    #[serde(rename = "ally behind")]
    AllyBehind,
    Anyone,
    Same,
    Beside,
    Bench,
}

impl Target {
    /// Whether the usual pick among the candidates is the weakest.
    pub fn is_friendly(self) -> bool {
        use Target::{Ally, AllyAhead, AllyBehind, FallenAlly, OtherAlly};
        matches!(self, Ally | OtherAlly | FallenAlly | AllyAhead | AllyBehind)
    }

    /// Whether it goes by the order in which fighters are listed.
    pub fn is_a_neighbour(self) -> bool {
        matches!(self, Self::AllyAhead | Self::AllyBehind | Self::Beside)
    }

    /// Whether it means all of some fighters that come from an event or another action.
    pub fn is_given(self) -> bool {
        matches!(self, Self::Same | Self::Beside)
    }

    /// An offer on those who stand, if the engine can find them.
    pub fn offer(self, offer: Offer) -> Option<Offer> {
        Some(match self {
            Self::Enemy => offer,
            Self::Own => offer.within(Circle::Own),
            Self::Ally => offer.within(Circle::Allies),
            Self::OtherAlly => offer.within(Circle::OtherAllies),
            Self::FallenAlly => offer.within(Circle::FallenAllies),
            Self::Anyone => offer.within(Circle::Everyone),
            Self::Bench => offer.within(Circle::Bench),
            _ => return None,
        })
    }
}
