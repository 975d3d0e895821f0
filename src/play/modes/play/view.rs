//! What a game shows its player.

use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::hand::Hand;
use crate::base::{Amount, Name};
use crate::play::modes::FinalState;

/// The decision that a [`Game`](crate::Game) is waiting for.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Prompt {
    /// The seat of the fighter whose decision it is.
    pub seat: usize,
    /// That fighter's name.
    pub name: Name,
    /// What it can do. There is at least one.
    pub options: Vec<Choice>,
    /// Its cards, if it has a deck and the fight is not over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hand: Option<Hand>,
}

/// One of the options at a [`Prompt`]. It prints in words, as "strike → Ogre 2".
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Choice {
    /// The name of the action or attack.
    pub action: Name,
    /// The seat of its target, where that is the player's to choose.
    pub target: Option<usize>,
    /// Where it moves to, as the game's [`picture`](crate::Game::picture) numbers places.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<u32>,
    /// The action in words, with its target unless it can only be the fighter itself.
    pub text: Name,
}

/// What each option of a [`Prompt`] is worth, if the player does as well as can be from there on.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Hints {
    /// By option, the team's chance to win, or the mean of its `[goal]` if it has one.
    pub chances: Vec<f64>,
    /// Whether they are exact. Those of a game too large to solve are sampled with simple play after
    /// each option, and serve only to compare the options.
    pub is_exact: bool,
    /// Whether they are means of a goal, and so need not be between 0 and 1.
    pub is_goal: bool,
}

/// A fighter as a [`Game`](crate::Game) stands.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Contestant {
    /// Its seat, which it keeps for the whole run.
    pub seat: usize,
    /// Its name, team, health and stats.
    #[serde(flatten)]
    pub state: FinalState,
    /// The most health that healing can give it.
    pub max_health: Amount,
    /// The stacks of each status that it has.
    pub statuses: IndexMap<Name, f64>,
    /// Whether the player makes its decisions.
    pub is_played: bool,
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}
