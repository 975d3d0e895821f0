//! The top-level keys of a file, besides its sections of definitions.

use self::Topic::{Content, File, Rule};
use super::Mode::{self, Battle, Brew, Duel, Survival};
use crate::input::document::Node;

/// What a key is about, which says when it is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic {
    /// The file itself. Nothing is kept of it, and so no path leads to it.
    File,
    /// Who is in the scenario, and what is asked of it.
    Content,
    /// How fights go. It also holds in a file that is read only for its definitions.
    Rule,
}

const ANY: &[Mode] = &[Duel, Battle, Survival, Brew];
const FIGHTS: &[Mode] = &[Duel, Battle, Survival];

/// Each with the modes in which it has a meaning.
pub(super) const KEYS: [(&str, Topic, &[Mode]); 22] = [
    ("version", File, ANY),
    ("include", File, ANY),
    ("mode", Content, ANY),
    ("title", Content, ANY),
    ("stats", Content, ANY),
    ("character", Content, FIGHTS),
    ("metric", Content, ANY),
    ("expect", Content, ANY),
    ("duels", Content, &[Duel]),
    ("round_limit", Rule, FIGHTS),
    ("turn_order", Rule, &[Battle]),
    ("encounter", Content, &[Battle]),
    ("monsters", Content, &[Survival]),
    ("encounter_limit", Rule, &[Survival]),
    ("recipe", Content, &[Brew]),
    ("chain", Rule, FIGHTS),
    ("rounding", Rule, FIGHTS),
    ("team_limit", Rule, FIGHTS),
    ("turn_cost", Rule, &[Battle]),
    ("active", Rule, &[Battle]),
    ("ending", Rule, &[Duel, Battle]),
    ("goal", Rule, FIGHTS),
];

/// The keys whose values a loader keeps.
pub(super) fn kept<'k>() -> impl Iterator<Item = &'k str> {
    KEYS.iter().filter(|key| key.1 != File).map(|key| key.0)
}

pub(super) fn is_rule(name: &str) -> bool {
    KEYS.iter().any(|key| key.0 == name && key.1 == Rule)
}

/// Whether a key is read in a file without a `mode`, for the fights of its roster.
pub(super) fn needs_no_mode(name: &str) -> bool {
    ["stats", "character", "title"].contains(&name)
        || is_rule(name) && !["encounter_limit", "ending", "goal"].contains(&name)
}

/// The names of all that some encounters can offer as rewards.
pub(super) fn rewards(encounters: &[Node]) -> impl Iterator<Item = &Node> {
    encounters.iter().filter_map(|it| it.get("reward")?.get("from")).flat_map(Node::items)
}
