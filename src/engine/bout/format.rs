//! How a bout's fights are held.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::engine::clock::Pace;
use crate::narration::Voice;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Format {
    pub voice: Voice,
    pub pace: Pace,
    /// Everyone is everyone's enemy, their own too, until nobody stands.
    pub brawl: bool,
    /// A blow that another set off can set off more.
    pub chain: bool,
    pub rounding: Option<Rounding>,
    /// The most of one team that may stand when another is summoned.
    pub team_limit: Option<u32>,
    /// How many of each team fight at once, if the rest wait on a bench.
    pub active: Option<u32>,
    /// Whether the start of a fight takes a step of its own even if no rule answers it.
    pub opens_apart: bool,
    /// Whether a large lineup gets an index, and enemies are picked without listing them.
    pub takes_shortcuts: bool,
    /// Whether it notes which stats its mechanics read.
    pub notes_reads: bool,
    /// How many quiet rounds a policy needs counted. Each makes more states.
    pub longest_lull: u8,
}

impl Format {
    /// Without a `team_limit`, how far a team may grow by summoning.
    pub const MOST_GROWTH: u32 = 16;
}

/// Which way health, damage and healing are rounded to whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Rounding {
    Down,
    Up,
    /// Halves go away from zero.
    Nearest,
}

impl Rounding {
    #[inline(always)]
    pub fn apply(self, value: f64) -> f64 {
        if crate::base::paper::is_whole(value) { value } else { self.round(value) }
    }

    fn round(self, value: f64) -> f64 {
        match self {
            Self::Down => crate::base::paper::floor(value),
            Self::Up => crate::base::paper::ceil(value),
            Self::Nearest => crate::base::paper::round(value),
        }
    }
}
