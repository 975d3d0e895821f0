//! The keys of an action.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::extend::*;

/// Something to do on a turn, or in answer to an event.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Action {
    /// For narration and tallies. The default is the name of its table, or of the one it extends.
    #[schemars(with = "Option<String>")]
    pub name: Label,
    /// The candidates.
    #[serde(default)]
    pub target: Target,
    /// A condition, which filters the candidates before aiming.
    #[serde(default = "one")]
    pub when: Formula,
    /// How to pick among them. The default is the character's `aim`, or `weakest` for allies.
    pub aim: Option<Aim>,
    /// How many different ones: a number, a formula, or "all".
    #[serde(default = "single", deserialize_with = "all_or_formula")]
    #[schemars(with = "Formula")]
    pub targets: Option<Formula>,
    /// How many times it can be taken in a run.
    pub uses: Option<Count>,
    /// It is ready again when this many of the actor's turns, and one more, have begun.
    pub cooldown: Option<Formula>,
    /// Taken off the actor's stats, which must cover it.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, Formula>")]
    pub cost: IndexMap<Stat, Formula>,
    /// Blows at each target.
    #[serde(default = "one")]
    pub times: Formula,
    /// Rolled once per blow, for the later keys to read as `roll`.
    pub roll: Option<Formula>,
    /// The condition on which a blow lands.
    #[serde(default = "one")]
    pub hit: Formula,
    /// The probability that a blow lands.
    #[serde(default = "one")]
    pub chance: Formula,
    /// Damage to the target.
    pub damage: Option<Formula>,
    /// Healing for the target. It brings a fallen ally back.
    pub heal: Option<Formula>,
    /// Added to the target's stats, or `max_health`, for the rest of the run.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, Formula>")]
    pub gain: IndexMap<Attribute, Formula>,
    /// A status, or a list of them, for the target.
    #[serde(default)]
    pub apply: Vec<StatusId>,
    /// Healing for the actor, which can read `dealt`.
    pub drain: Option<Formula>,
    /// Damage to the actor, which can read `dealt`. It is no blow.
    pub recoil: Option<Formula>,
    /// Whether it finds a hidden enemy and, on landing, ends its hiding.
    #[serde(default)]
    pub reveals: bool,
    /// An event at which it fires by itself, spending no turn.
    pub on: Option<Trigger>,
}

fn one() -> Formula {
    Formula::constant(1.0)
}

fn single() -> Option<Formula> {
    Some(one())
}

fn all_or_formula<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Formula>, D::Error> {
    Formula::or_word(deserializer, &["all"], |_| None, Some)
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Target {
    #[default]
    Enemy,
    Ally,
    #[serde(rename = "self")]
    Own,
    #[serde(rename = "fallen ally")]
    FallenAlly,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Trigger {
    Turn,
    Hit,
    Hurt,
    Kill,
    #[serde(rename = "encounter end")]
    EncounterEnd,
}

impl Definition for Action {
    const SECTION: &'static str = "action";
}

impl Action {
    /// Each key can read a little more than those that are worked out before it.
    pub fn assign_scopes(&self, linker: &mut Linker) {
        let side = match self.target {
            Target::Enemy => Side::Enemies,
            Target::Ally | Target::FallenAlly => Side::Allies,
            Target::Own => Side::Own,
        };
        let own = match self.on {
            Some(Trigger::Hit | Trigger::Hurt | Trigger::Kill) => {
                Scope::OWN.with(Scoped::TriggerRoll).with(Scoped::TriggerDealt)
            }
            _ => Scope::OWN,
        };
        let aimed = own.aimed_at(side);
        let rolled = if self.roll.is_some() { aimed.with(Scoped::Roll) } else { aimed };
        let aim = if let Some(Aim::Highest(formula)) = self.aim { Some(formula) } else { None };

        let mut assign = |scope, formulas: &[Option<Formula>]| {
            formulas.iter().flatten().for_each(|&formula| linker.scope(formula, scope));
        };
        assign(own, &[self.targets, self.cooldown]);
        self.cost.values().for_each(|&cost| assign(own, &[Some(cost)]));
        assign(aimed, &[Some(self.when), aim, Some(self.times), self.roll]);
        assign(rolled, &[Some(self.hit), Some(self.chance), self.damage, self.heal]);
        self.gain.values().for_each(|&gain| assign(rolled, &[Some(gain)]));
        assign(rolled.with(Scoped::Dealt), &[self.drain, self.recoil]);

        self.cost.keys().for_each(|&stat| linker.require(stat));
        self.apply.iter().for_each(|&status| linker.bearer(status, side));
    }
}
