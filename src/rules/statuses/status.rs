//! The keys of a status.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{FIGHT_LONG, LINKS, ROUND_TICKS, SHIELDS, SOURCE_TICKS, TURN_TICKS};
use crate::extend::*;

/// Something that stays on a fighter for a while.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Status {
    /// For narration and tallies. The default is the name of its table.
    #[schemars(with = "Option<String>")]
    pub name: Label,
    /// How many times it ticks. The default is for ever.
    pub turns: Option<Formula>,
    /// When it ticks.
    #[serde(default)]
    pub ticks: Ticks,
    /// Whether each stack has its own `turns`.
    #[serde(default)]
    pub separate: bool,
    /// With "fight", it ends when the fight does.
    #[serde(default)]
    pub lasts: Lasts,
    /// A condition on which it ends after a tick.
    pub until: Option<Formula>,
    /// How many stacks it loses after each tick. It ends with the last.
    pub decay: Option<Formula>,
    /// It ends as soon as its applier is out, or no longer has the status named here.
    pub linked: Option<StatusId>,
    /// Applying it again adds stacks, up to this many. The default is the most that it has been given at once.
    pub max_stacks: Option<Formula>,
    /// Damage on each tick. It is no blow, but it can kill.
    pub damage: Option<Formula>,
    /// The type of that damage, such as "fire".
    #[serde(rename = "type")]
    pub damage_type: Option<DamageType>,
    /// Healing on each tick.
    pub heal: Option<Formula>,
    /// Added to the bearer's stats, `max_health` or `health` with it, on each tick, for the rest of the run.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, Formula>")]
    pub gain: IndexMap<Attribute, Formula>,
    /// Added to the bearer's stats until it ends.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, Formula>")]
    pub stats: IndexMap<Stat, Formula>,
    /// It soaks this much damage from blows, and ends when that is used up.
    pub absorb: Option<Formula>,
    /// Whether each stack soaks 1 damage from blows, and is used up.
    #[serde(default)]
    pub absorb_stacks: bool,
    /// Whether the bearer skips its turns, fires no actions and does not retaliate.
    #[serde(default)]
    pub stun: bool,
    /// Whoever is `immune` to the status named here is immune to this one too.
    pub immunity: Option<StatusId>,
    /// Whether it is bookkeeping, whose coming and going are not narrated.
    #[serde(default)]
    pub quiet: bool,
    /// What its formulas read of the applier.
    #[serde(skip)]
    pub source: Traits,
    /// Its keys that an item could have.
    #[serde(skip)]
    pub lent: Option<Lent>,
    /// Whether a tick does more than count.
    #[serde(skip)]
    pub has_effects: bool,
    /// Whether a tick does anything at all.
    #[serde(skip)]
    pub is_timed: bool,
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
    #[serde(rename = "source turn")]
    SourceTurn,
    #[serde(rename = "turn end")]
    TurnEnd,
    #[serde(rename = "round end")]
    RoundEnd,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Lasts {
    Fight,
    #[default]
    Run,
}

impl Status {
    /// Whether it can tick or end outside its bearer's own turn.
    pub fn concerns_others(&self) -> bool {
        self.linked.is_some()
            || matches!(self.ticks, Ticks::EveryTurn | Ticks::SourceTurn | Ticks::RoundEnd)
    }

    /// Whether it can tick in another's turn.
    pub fn ticks_for_others(&self) -> bool {
        matches!(self.ticks, Ticks::EveryTurn | Ticks::SourceTurn)
    }

    /// Whether it changes its bearer's stats, flags or ties.
    pub fn leaves_marks(&self) -> bool {
        !self.stats.is_empty() || self.stun || self.concerns_others()
    }

    /// Whether its course depends on who applied it.
    pub fn follows_applier(&self) -> bool {
        self.linked.is_some() || self.ticks == Ticks::SourceTurn
    }
}

impl Definition for Status {
    const SECTION: &'static str = StatusId::SECTION;
    const OFFERS: &'static [&'static str] = &["status", "ticks"];
    const SCOPE: Option<Scope> = Some(Scope::STATUS);
    const LENDS: bool = true;

    fn check(&self) -> Result<(), String> {
        if self.absorb_stacks && self.absorb.is_some() {
            Err("a status soaks by `absorb` or by `absorb_stacks`: remove one".into())
        } else if self.separate && self.turns.is_none() {
            Err("`separate` gives each stack its own `turns`: say how many, as in `turns = 3`"
                .into())
        } else {
            Ok(())
        }
    }

    fn link(&mut self, name: &str, linker: &mut Linker) {
        self.source = linker.source_traits();
        self.stacks_name = linker.stat(&format!("status.{name}"));
        self.ticks_name = linker.stat(&format!("ticks.{name}"));
        self.lent = linker.lent();
        self.linked.into_iter().for_each(|anchor| linker.mention(anchor));
        self.has_effects = self.damage.or(self.heal).or(self.until).or(self.decay).is_some()
            || !self.gain.is_empty();

        self.is_timed = self.has_effects || self.turns.is_some();
        let capabilities = [
            (SHIELDS, self.absorb.is_some() || self.absorb_stacks),
            (FIGHT_LONG, self.lasts == Lasts::Fight),
            (if self.ticks == Ticks::RoundEnd { ROUND_TICKS } else { TURN_TICKS }, self.is_timed),
            (SOURCE_TICKS, self.ticks == Ticks::SourceTurn),
            (LINKS, self.linked.is_some()),
            (Capability::STUN, self.stun),
            (
                Capability::STIR,
                self.damage.is_some_and(|it| it.number().is_none()) || !self.gain.is_empty(),
            ),
            (Capability::TELL_APART, self.concerns_others()),
        ];
        capabilities.into_iter().filter(|one| one.1).for_each(|one| linker.can(one.0));
    }
}
