//! The formats of a tournament, and their names.

use derive_more::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Diagnostic, Error, Result, same_choice};

/// How a tournament's duels are paired.
#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, Serialize, JsonSchema)]
#[display("{}", self.name())]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TournamentFormat {
    /// The two with the most health duel, and the winner keeps its wounds, until one is left.
    #[default]
    Ladder,
    /// Neighbours duel, fresh, and the losers leave.
    Knockout,
    /// Every ordered pair duels once, fresh.
    RoundRobin,
    /// Neighbours in score duel, fresh, for a number of rounds.
    Swiss,
}

/// Reads a format's name, however it is spelt.
impl std::str::FromStr for TournamentFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::ALL.iter().copied().find(|format| same_choice(format.name(), text));
        found.ok_or_else(|| Diagnostic::unknown("format", text, Self::names()).into())
    }
}

impl<'j> Deserialize<'j> for TournamentFormat {
    fn deserialize<D: serde::Deserializer<'j>>(json: D) -> Result<Self, D::Error> {
        String::deserialize(json)?.parse().map_err(serde::de::Error::custom)
    }
}

impl TournamentFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Ladder, Self::Knockout, Self::RoundRobin, Self::Swiss];

    /// Its name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ladder => "ladder",
            Self::Knockout => "knockout",
            Self::RoundRobin => "round-robin",
            Self::Swiss => "swiss",
        }
    }

    pub(super) fn names<'n>() -> impl Iterator<Item = &'n str> + Clone {
        Self::ALL.iter().map(|format| format.name())
    }
}
