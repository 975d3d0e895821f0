//! TOML and CSV, turned into checked templates.

mod assemble;
pub(crate) mod builtin;
mod caption;
mod cast;
mod catalog;
mod character;
mod classes;
mod columns;
mod compile;
mod files;
mod index;
mod lints;
mod loader;
mod metrics;
mod needs;
mod numbers;
mod overrides;
mod paths;
mod points;
mod quantity;
mod rewrite;
mod roster;
mod schema;

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::caption::Caption;
pub(crate) use self::caption::Captions;
pub use self::catalog::Catalog;
pub use self::character::Character;
pub use self::index::{Index, IndexEntry};
pub use self::loader::Loader;
pub(crate) use self::metrics::{Expectation, Given, Metrics, Subject};
pub(crate) use self::paths::{Match, path_keys};
pub(crate) use self::points::Points;
pub(crate) use self::quantity::{Quantity, percentage};
pub use self::roster::Roster;
use crate::engine::{Format, Kit, Position, Role, Seat, Template};
use crate::error::Diagnostic;
use crate::rules::cauldron::{Cauldron, Ingredient, Recipe};
use crate::text::Name;

/// A game that is ready to be run, played, sampled or solved. A [`Loader`] makes one.
#[derive(Clone)]
pub struct Scenario {
    pub(crate) title: Name,
    pub(crate) plan: Plan,
    pub(crate) format: Format,
    pub(crate) kit: Kit,
    pub(crate) templates: Vec<Template>,
    /// Everyone who can appear in a run, by seat. The file's characters come first.
    pub(crate) cast: Vec<Actor>,
    pub(crate) characters: usize,
    /// Every way in which a run can end. The first `sides` are those of the teams, in their order.
    pub(crate) outcomes: Vec<Name>,
    pub(crate) sides: usize,
    pub(crate) metrics: Metrics,
    pub(crate) expectations: Vec<Expectation>,
    /// Equal for two scenarios that were loaded from the same texts and overrides.
    pub(crate) fingerprint: u64,
    warnings: Vec<Diagnostic>,
}

/// Which game a scenario is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// Two characters take turns, in one duel or several.
    Duel,
    /// Teams fight until one stands, or a party fights encounters in a row.
    Battle,
    /// One player meets monster after monster.
    Survival,
    /// A potion is brewed.
    Brew,
}

/// What a run consists of.
#[derive(Clone)]
pub(crate) enum Plan {
    Duel {
        duels: Vec<[Seat; 2]>,
    },
    /// `recruits` is how many seats the first character has, which a player fills.
    Battle {
        encounters: Vec<Encounter>,
        recruits: usize,
    },
    Survival {
        encounter_limit: u32,
    },
    Brew {
        cauldron: Cauldron,
        ingredients: Vec<Ingredient>,
        recipe: Option<Recipe>,
    },
}

#[derive(Clone)]
pub(crate) struct Encounter {
    pub title: Option<Name>,
    pub seats: Range<u32>,
}

/// Whoever has a seat.
#[derive(Clone)]
pub(crate) struct Actor {
    pub name: Name,
    /// What `duels` and metrics call it. For a monster, what its tallies are joined under.
    pub id: Name,
    pub template: usize,
    pub team: u32,
    pub team_name: Option<Name>,
    pub role: Role,
    /// The other seat of a character that duels itself.
    pub twin: Option<Seat>,
}

impl Scenario {
    /// Its `title`, or else the name of its file.
    pub fn title(&self) -> &Name {
        &self.title
    }

    /// Which game it is.
    pub fn mode(&self) -> Mode {
        match self.plan {
            Plan::Duel { .. } => Mode::Duel,
            Plan::Battle { .. } => Mode::Battle,
            Plan::Survival { .. } => Mode::Survival,
            Plan::Brew { .. } => Mode::Brew,
        }
    }

    /// What looked like a mistake but did not stop it loading, such as a stat that no rule reads.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The bytes that one thread takes to run it, erring high.
    pub(crate) fn footprint(&self) -> u64 {
        const FIGHTER: usize = 3_000;
        const ITEM: usize = 250;
        const PART: usize = 100;
        const STAT: usize = 4 * size_of::<f64>();
        let bytes = |template: &Template| {
            FIGHTER + ITEM * template.items.len() + PART * template.mechanics().count()
        };
        let each: Vec<usize> = self.templates.iter().map(bytes).collect();
        let stats = STAT * self.kit.book.stats.len();
        self.cast.iter().map(|actor| (each[actor.template] + stats) as u64).sum()
    }

    pub(crate) fn encounters(&self) -> &[Encounter] {
        match &self.plan {
            Plan::Battle { encounters, .. } => encounters,
            _ => &[],
        }
    }

    /// Whether the run ends with the fight at `position`, whoever wins, and had none before it.
    pub(crate) fn is_one_fight(&self, position: &Position) -> bool {
        match &self.plan {
            Plan::Duel { duels } => duels.len() == 1 && position.encounter == 1,
            Plan::Battle { encounters, .. } => encounters.len() <= 1,
            Plan::Survival { .. } => false,
            Plan::Brew { .. } => true,
        }
    }

    /// The characters, and then the monsters among `lineup`.
    pub(crate) fn present<'a>(&'a self, lineup: &'a [Seat]) -> impl Iterator<Item = Seat> {
        let is_monster =
            |seat: &Seat| seat.index() >= self.characters && self.cast[seat.index()].twin.is_none();
        self.character_seats().chain(lineup.iter().copied().filter(is_monster))
    }

    pub(crate) fn character_seats(&self) -> impl DoubleEndedIterator<Item = Seat> + Clone + use<> {
        (0..self.characters as u32).map(Seat)
    }
}

impl std::fmt::Debug for Scenario {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scenario").field("title", &self.title).finish_non_exhaustive()
    }
}
