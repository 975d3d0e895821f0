//! The keys of an action.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::target::Target;
use super::trigger::{Event, Trigger};
use crate::extend::*;

/// Something to do on a turn, or in answer to an event.
#[derive(Clone, Deserialize, JsonSchema)]
pub(super) struct Action {
    /// For narration and tallies. The default is the name of its table, or of the one it extends.
    #[schemars(with = "Option<String>")]
    pub name: Label,
    /// Words that formulas about it or its blows read as `tag.NAME`.
    #[serde(default)]
    pub tags: Vec<Label>,
    /// The candidates. The default is "enemy", and in an `on_hit` "same".
    pub target: Option<Target>,
    /// Whether the fallen are candidates too.
    #[serde(default)]
    pub fallen: bool,
    /// A condition, which filters the candidates before aiming.
    #[serde(default = "one")]
    pub when: Formula,
    /// A condition that the policy `list` heeds as it does `when`, and other policies do not.
    #[serde(default = "one")]
    pub prefer: Formula,
    /// How likely the policy `random` is to take it (1).
    #[serde(default = "one")]
    pub weight: Formula,
    /// Where `turn_order` is "declared": it comes before all actions with less (0).
    pub priority: Option<Formula>,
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
    /// Named values, worked out once after aiming, for its blows, `then` and `again` to read.
    #[serde(rename = "let")]
    pub lets: Option<Lets>,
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
    /// Damage to the target: a formula, or a table with one for each type.
    pub damage: Option<Damage>,
    /// The type of its damage, such as "fire".
    #[serde(rename = "type")]
    pub damage_type: Option<DamageType>,
    /// Healing for the target. It brings a fallen ally back.
    pub heal: Option<Formula>,
    /// Added to the target's stats, `max_health` or `health` with it, for the rest of the run.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, Formula>")]
    pub gain: IndexMap<Attribute, Formula>,
    /// Assigned to the target's stats, or `max_health`, after `gain`.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, Formula>")]
    pub set: IndexMap<Attribute, Formula>,
    /// Statuses that end on the target.
    #[serde(default)]
    pub remove: Vec<StatusId>,
    /// Statuses for the target: a name, a list, or a table of how many stacks of each.
    #[serde(default)]
    pub apply: Counted<StatusId>,
    /// Healing for the actor, which can read `dealt`.
    pub drain: Option<Formula>,
    /// Damage to the actor, which can read `dealt`. It is no blow.
    pub recoil: Option<Formula>,
    /// A class, or a list of them, to join the actor's team directly behind it.
    #[serde(default)]
    pub summon: Vec<ClassId>,
    /// A deck of the actor's, or a list of them, whose cards all go back.
    #[serde(default)]
    pub shuffle: Vec<Deck>,
    /// With `target = "bench"`: whether landing makes the two change places.
    #[serde(default)]
    pub swap: bool,
    /// In answer to `acts`: whether landing makes that action do nothing.
    #[serde(default)]
    pub cancel: bool,
    /// Actions taken after each of its blows that lands. They can read its `roll`.
    #[serde(default)]
    pub on_hit: Vec<Named<Action>>,
    /// Actions taken once after it, hit or miss, each if it can be.
    #[serde(default)]
    pub then: Vec<Named<Action>>,
    /// A condition on which the actor then chooses again in the same turn, or a trigger fires again.
    pub again: Option<Formula>,
    /// With `on = "struck"`: the damage that the incoming `blow` goes on with.
    pub damage_taken: Option<Formula>,
    /// Whether it is bookkeeping, left out of narration and tables.
    #[serde(default)]
    pub quiet: bool,
    /// Whether it finds a hidden enemy and, on landing, ends its hiding.
    #[serde(default)]
    pub reveals: bool,
    /// An event at which it fires by itself, spending no turn.
    pub on: Option<Trigger>,
    /// With `on`: whether firing is a decision. The policy `list` fires it if its `prefer` holds.
    #[serde(default)]
    pub optional: bool,
    /// Those of other mechanics, such as `range`.
    #[serde(default, rename = "#keys")]
    #[schemars(skip)]
    pub keys: AttackKeys,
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

impl Definition for Action {
    const SECTION: &'static str = "action";
    const OFFERS: &'static [&'static str] = &["hand", "pile", "discards"];
    const LETS: Option<&'static str> = Some("let");

    const ATTACK_KEYS: Option<&'static str> = Some("#keys");

    fn check(&self) -> Result<(), String> {
        if self.damage_taken.is_some() && self.on.is_none_or(|on| on.event != Event::Struck) {
            return Err("an action's `damage_taken` changes an incoming blow, and so needs `on = \"struck\"`".into());
        }
        if self.damage_type.is_some() && !self.parts().is_empty() {
            return Err(
                "this action's `damage` names its types, so it has no `type`: remove one".into()
            );
        }
        if self.set.contains_key(&Attribute::Health) {
            return Err("`set` cannot change `health`: use `heal`, `damage` or `gain`".into());
        }
        if self.on.is_some() && (self.weight != one() || self.prefer != one() && !self.optional) {
            return Err(
                "an action with `on` is no choice, so it has no `prefer` or `weight`: use `when`, or `optional = true` with a `prefer`"
                    .into(),
            );
        }
        if self.on.is_none() && self.optional {
            return Err("only a trigger can be `optional`: give this action an `on`".into());
        }
        if self.on.is_some() && self.priority.is_some() {
            return Err(
                "an action with `on` fires at its event, so it has no `priority`: remove one"
                    .into(),
            );
        }
        if self.swap && self.target != Some(Target::Bench) {
            return Err(
                "`swap` changes places with someone who waits: add `target = \"bench\"`".into()
            );
        }
        Ok(())
    }
}

impl Action {
    pub fn parts(&self) -> &[(DamageType, Formula)] {
        self.damage.as_ref().map_or(&[], Damage::parts)
    }

    /// Whether it does more to a target than its damage and its statuses.
    pub fn affects_its_target(&self) -> bool {
        self.heal.is_some()
            || !(self.gain.is_empty() && self.set.is_empty())
            || self.marks_targets()
    }

    /// Whether it does more than heal.
    pub fn may_stir(&self) -> bool {
        self.damage.is_some()
            || self.recoil.is_some()
            || self.keys != AttackKeys::default()
            || !(self.apply.is_empty() && self.remove.is_empty() && self.summon.is_empty())
            || !(self.gain.is_empty() && self.set.is_empty())
    }

    /// Whether anything in its `then` is for those that it landed on.
    pub fn marks_targets(&self) -> bool {
        self.then.iter().any(|it| it.target == Some(Target::Same))
    }

    /// Whether landing does anything for its actor.
    pub fn affects_its_actor(&self) -> bool {
        self.drain.or(self.recoil).is_some()
            || !(self.summon.is_empty() && self.shuffle.is_empty() && self.on_hit.is_empty())
            || self.cancel
            || self.swap
    }

    /// Whether it uses something up and is always followed by another choice, as a card is. Cancelling
    /// it then leaves that choice.
    pub fn is_one_of_several(&self) -> bool {
        let is_spent = !self.cost.is_empty() || self.uses.is_some() || self.cooldown.is_some();
        is_spent && self.again == Some(one())
    }

    /// Each key can read a little more than those that are worked out before it.
    pub fn assign_scopes(
        &self,
        (side, trigger): (Side, Option<Trigger>),
        inherits_roll: bool,
        linker: &mut Linker,
    ) {
        let mut own = if inherits_roll { Scope::OWN.with(Scoped::Roll) } else { Scope::OWN };
        if trigger.is_some_and(Trigger::is_about_a_blow) {
            own = own.with(Scoped::TriggerRoll).with(Scoped::TriggerDealt);
        }
        if trigger.is_some_and(|on| on.event == Event::Struck) {
            own = own.with(Scoped::Blow);
        }
        let aimed = own.aimed_at(side);
        let rolled = if self.roll.is_some() { aimed.with(Scoped::Roll) } else { aimed };
        let aim = if let Some(Aim::Highest(formula)) = self.aim { Some(formula) } else { None };

        let unaimed: Vec<_> = [self.targets, Some(self.weight), self.priority]
            .into_iter()
            .flatten()
            .chain(self.cost.values().copied())
            .collect();
        let aiming: Vec<_> =
            [Some(self.when), Some(self.prefer), aim].into_iter().flatten().collect();
        if let Some(lets) = self.lets {
            linker.scope_lets(lets, aimed, &[&unaimed[..], &aiming].concat());
        }
        let effects =
            self.gain.values().chain(self.set.values()).chain(self.apply.iter().map(|one| &one.1));
        let mut assign = |scope, formulas: &mut dyn Iterator<Item = Formula>| {
            formulas.for_each(|formula| linker.scope(formula, scope));
        };
        assign(own, &mut unaimed.into_iter().chain(self.cooldown));
        assign(
            aimed,
            &mut aiming.into_iter().chain(
                [Some(self.times), self.roll, self.damage_taken, self.again].into_iter().flatten(),
            ),
        );
        assign(
            rolled,
            &mut [self.hit, self.chance]
                .into_iter()
                .chain(self.damage.iter().flat_map(Damage::formulas))
                .chain(self.heal)
                .chain(effects.copied()),
        );
        assign(rolled.with(Scoped::Dealt), &mut self.drain.into_iter().chain(self.recoil));

        self.cost.keys().for_each(|&stat| linker.require(stat));
        self.shuffle.iter().for_each(|&deck| linker.require_deck(deck));
        self.remove.iter().for_each(|&status| linker.mention(status));
        self.apply.iter().for_each(|&(status, _)| linker.bearer(status, side));
        linker.receiver(self.keys, side);
    }
}
