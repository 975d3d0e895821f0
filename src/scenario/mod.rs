//! TOML and CSV, turned into checked templates.

mod assemble;
pub(crate) mod builtin;
mod caption;
mod cast;
mod catalog;
mod chances;
mod character;
mod columns;
mod compile;
mod encounter;
mod enemies;
mod expectations;
mod fit;
mod keys;
mod listing;
mod loader;
mod metrics;
mod needs;
mod outline;
mod overall;
#[cfg(feature = "bevy")]
pub(crate) mod plugin;
mod roster;
mod schema;
mod summons;

use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::caption::Caption;
pub(crate) use self::caption::Captions;
pub use self::catalog::Catalog;
pub use self::character::Character;
pub(crate) use self::encounter::Encounter;
pub(crate) use self::expectations::{Expectation, Subject};

#[cfg(feature = "cli")]
pub(crate) use self::loader::Bundle;
pub(crate) use self::loader::{
    Addition, Match, OwnNumber, Pared, Points, Quantity, path_keys, percentage,
};
pub use self::loader::{ColumnPreview, Index, IndexEntry, Loader, SheetPreview};

pub(crate) use self::metrics::Metrics;
pub(crate) use self::overall::{Given, reads_of};

pub use self::roster::{LeftOut, Roster};
use crate::base::reuse::{Lazy, Memo};
use crate::base::{Diagnostic, Name, Result};
use crate::compile::Template;
use crate::engine::{
    Capability, Counter, Format, Playbook, Policy, Position, Reserve, Ruleset, Seat,
};
use crate::formula::Stat;
use crate::narration::Role;

use crate::rules::cauldron::{Cauldron, Ingredient, Recipe};

/// A game that is ready to be run, played, sampled or solved. A [`Loader`] makes one.
#[derive(Clone)]
pub struct Scenario {
    pub(crate) title: Name,
    pub(crate) plan: Plan,
    pub(crate) format: Format,
    pub(crate) ruleset: Ruleset,
    playbook: Lazy<Playbook>,
    pub(crate) templates: Vec<Template>,
    /// Everyone who can appear in a run, by seat. The file's characters come first.
    pub(crate) cast: Vec<Actor>,
    pub(crate) characters: usize,
    /// The last seats, which wait for summonses.
    pub(crate) reserves: Vec<Reserve>,
    /// Every way in which a run can end. The first `sides` are those of the teams, in their order.
    pub(crate) outcomes: Vec<Name>,
    pub(crate) sides: usize,
    /// The outcome of each `[ending]`.
    pub(crate) endings: Vec<usize>,
    pub(crate) metrics: Metrics,
    pub(crate) expectations: Vec<Expectation>,
    /// Equal for two scenarios that were loaded from the same texts and overrides.
    pub(crate) fingerprint: u64,
    /// Its best play, as far as that has been solved.
    pub(crate) strategy: Memo,
    /// By first seat, a version of it in which someone is played, once that has been asked for.
    played: OnceLock<Box<[OnceLock<Box<Scenario>>]>>,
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

/// Whoever has a seat.
#[derive(Clone, Default)]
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
    /// Whether a metric or an ending reads its numbers.
    pub is_watched: bool,
    /// What it must keep count of for those, and in which stats.
    pub counters: Vec<(Counter, Stat)>,
    /// A policy in place of its own, and an action that it may not choose.
    pub policy: Option<Policy>,
    pub banned: Option<Name>,
}

impl Actor {
    pub fn new(name: Name, template: usize, team: u32) -> Self {
        Self { id: name.clone(), name, template, team, ..Self::default() }
    }

    /// The name of its team, or its id if it is a team by itself.
    pub fn side(&self) -> &Name {
        self.team_name.as_ref().unwrap_or(&self.id)
    }
}

impl Scenario {
    /// What each `incomplete` fighter in it lacks, by class, or else by name.
    pub(crate) fn incomplete(&self) -> indexmap::IndexMap<Name, Name> {
        let lack = |actor: &Actor| {
            let Template { class, incomplete, .. } = &self.templates[actor.template];
            Some((class.as_ref().unwrap_or(&actor.id).clone(), incomplete.clone()?))
        };
        self.cast.iter().filter_map(lack).collect()
    }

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

    /// Every way in which a run can end, whether or not one ever does.
    pub fn outcomes(&self) -> &[Name] {
        &self.outcomes
    }

    /// The first of its [`outcomes`](Self::outcomes), in each of which a team wins. Survival and
    /// brewing have none.
    pub fn sides(&self) -> &[Name] {
        &self.outcomes[..self.sides]
    }

    /// What looked like a mistake but did not stop it loading, such as a stat that no rule reads.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The bytes that one thread takes to run it, erring high.
    pub(crate) fn footprint(&self) -> u64 {
        const FIGHTER: usize = 3_000;
        const ITEM: usize = 250;
        const LENDER: usize = 750;
        const PART: usize = 100;
        const STAT: usize = 4 * size_of::<f64>();
        let bytes = |template: &Template| {
            FIGHTER
                + ITEM * template.items.len()
                + LENDER * self.ruleset.lenders.len()
                + PART * template.mechanics().count()
        };
        let each: Vec<usize> = self.templates.iter().map(bytes).collect();
        let stats = STAT * self.ruleset.rulebook.stats.len();
        self.cast.iter().map(|actor| (each[actor.template] + stats) as u64).sum()
    }

    /// Its rules made ready for fights, with a kind of fighter for each template.
    pub(crate) fn playbook(&self) -> Result<&Playbook> {
        let templates = || self.templates.iter().map(|template| &template.fighter);
        self.playbook.get(|| {
            self.check_lenders()?;
            self.ruleset.playbook(&templates().collect::<Vec<_>>())
        })
    }

    /// Every fighter has room for all that it could be lent. A mere copy takes less.
    fn check_lenders(&self) -> Result<()> {
        const MOST: usize = 2_000_000;
        let fighters = self.templates.len().max(self.cast.len() / 5);
        if fighters * self.ruleset.lenders.len() <= MOST {
            return Ok(());
        }
        let problem =
            "more than the limit of 2,000,000 pairs of a fighter and something that it can be lent";
        let note =
            format!("{} statuses, rests and rewards have keys to lend", self.ruleset.lenders.len());
        Err(Diagnostic::error(problem)
            .note(note)
            .hint("have fewer fighters, or fewer of those")
            .into())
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
            Plan::Duel { duels } => duels.len() == 1 && position.clock.encounter == 1,
            Plan::Battle { encounters, .. } => {
                encounters.len() <= 1 && encounters.iter().all(|one| one.aftermath.is_none())
            }
            Plan::Survival { .. } => false,
            Plan::Brew { .. } => true,
        }
    }

    pub(crate) fn policy(&self, seat: usize) -> Policy {
        self.cast[seat].policy.unwrap_or(self.templates[self.cast[seat].template].sheet.policy)
    }

    /// The same game, with changes to who decides what.
    pub(crate) fn recast(&self, change: impl FnMut(&mut Actor)) -> Self {
        let mut scenario =
            Self { strategy: Memo::default(), played: OnceLock::new(), ..self.clone() };
        scenario.cast.iter_mut().for_each(change);

        if self.mode() == Mode::Survival {
            scenario.ruleset.enable(Capability::DEFEND);
        }
        scenario
    }

    /// The same game with a player in `seats`, which are in order.
    pub(crate) fn played_by(&self, seats: &[Seat]) -> &Self {
        let versions =
            self.played.get_or_init(|| self.cast.iter().map(|_| OnceLock::new()).collect());
        let policies = || {
            let is_played = |seat| seats.binary_search(&Seat(seat)).is_ok();
            (0..).map(move |seat| is_played(seat).then_some(Policy::Played))
        };
        let version = versions[seats[0].index()].get_or_init(|| {
            let mut policies = policies();
            Box::new(self.recast(|actor| actor.policy = policies.next().flatten()))
        });
        // A team and one kind of its monsters can have the same first seat.
        let is_it =
            version.cast.iter().zip(policies()).all(|(actor, policy)| actor.policy == policy);
        if is_it { version } else { version.played_by(seats) }
    }

    /// The seats of those who have something that a team cannot see.
    pub(crate) fn secretive_to(&self, team: u32) -> impl Iterator<Item = Seat> {
        let has_secrets = |actor: &Actor| {
            self.templates[actor.template].demands.capabilities.has(Capability::KEEP_SECRETS)
        };
        let is_possible = self.ruleset.capabilities.has(Capability::KEEP_SECRETS);
        let seats = (0..).map(Seat).zip(if is_possible { &self.cast[..] } else { &[] });
        seats.filter(move |(_, actor)| actor.team != team && has_secrets(actor)).map(|it| it.0)
    }

    /// The outcome in which a team wins, if it has one.
    pub(crate) fn victory(&self, team: u32) -> Option<usize> {
        match &self.plan {
            Plan::Duel { duels } => {
                duels.last()?.iter().position(|seat| self.cast[seat.index()].team == team)
            }
            Plan::Battle { .. } => Some(team as usize),
            Plan::Survival { .. } => Some(usize::from(team == 0)),
            Plan::Brew { .. } => None,
        }
    }

    /// How many seats there are before those that wait for summonses.
    pub(crate) fn founders(&self) -> usize {
        self.reserves.first().map_or(self.cast.len(), |first| first.seats.start as usize)
    }

    /// The characters, and then the monsters and summonses among `lineup`.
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
