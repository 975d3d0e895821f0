//! The keys of a status.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::extend::*;

/// Something that stays on a fighter for a while.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Status {
    /// For narration and tallies. The default is the name of its table.
    #[schemars(with = "Option<String>")]
    pub name: Label,
    /// How many times it ticks. The default is for ever.
    pub turns: Option<Formula>,
    /// At the start of which turns it ticks.
    #[serde(default)]
    pub ticks: Ticks,
    /// Applying it again adds a stack, up to this many (1).
    pub max_stacks: Option<Formula>,
    /// Damage on each tick. It is no blow, but it can kill.
    pub damage: Option<Formula>,
    /// Healing on each tick.
    pub heal: Option<Formula>,
    /// Added to the bearer's stats, or `max_health`, on each tick, for the rest of the run.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, Formula>")]
    pub gain: IndexMap<Attribute, Formula>,
    /// Added to the bearer's stats until it ends.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, Formula>")]
    pub stats: IndexMap<Stat, Formula>,
    /// It soaks this much damage from blows, and ends when that is used up.
    pub absorb: Option<Formula>,
    /// Whether the bearer skips its turns, fires no actions and does not retaliate.
    #[serde(default)]
    pub stun: bool,
    /// What its formulas read of the applier.
    #[serde(skip)]
    pub source: Traits,
    /// Where formulas find `status.NAME` and `ticks.NAME`.
    #[serde(skip)]
    pub stacks_name: Stat,
    #[serde(skip)]
    pub ticks_name: Stat,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
pub(super) enum Ticks {
    #[default]
    #[serde(rename = "own turn")]
    OwnTurn,
    #[serde(rename = "every turn")]
    EveryTurn,
}

impl Definition for Status {
    const SECTION: &'static str = StatusId::SECTION;
    const OFFERS: &'static [&'static str] = &["status", "ticks"];
    const SCOPE: Option<Scope> = Some(Scope::STATUS);

    fn link(&mut self, name: &str, linker: &mut Linker) {
        self.source = linker.source_traits();
        self.stacks_name = linker.stat(&format!("status.{name}"));
        self.ticks_name = linker.stat(&format!("ticks.{name}"));
    }
}
