//! The keys that the engine itself reads: `hidden`, `aim`, `initiative` and `policy`.

use std::borrow::Cow;
use std::fmt;

use bevy_ecs::prelude::*;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, Visitor};

use super::{Linker, Rules, Scope};
use crate::base::{Diagnostic, same_choice};
use crate::engine::{Aim, Capability, Formula, Hidden, Policy};

impl Rules {
    /// Only the keys that the engine itself reads.
    pub(crate) fn bare() -> Self {
        let mut rules = Self::empty();
        let hidden = rules.component::<Hidden>("hidden").fighters_only();
        hidden.link(|hidden, linker| linker.sheet.hidden = hidden.0);
        rules.component::<Aim>("aim").fighters_only().link(|aim, linker| linker.aims(*aim));
        let initiative = rules.component::<Initiative>("initiative").fighters_only();
        initiative.scope(Scope::OWN).link(|it, linker| linker.sheet.initiative = it.0);
        rules.component::<PolicyName>("policy").fighters_only().link(PolicyName::link);
        rules
    }
}

/// Its place in the order, or its speed, where `turn_order` asks: the highest goes first.
#[derive(Component, Clone, Copy, serde::Deserialize, JsonSchema)]
#[serde(transparent)]
struct Initiative(Formula);

const AIMS: &[&str] = &["random", "first", "weakest", "strongest", "nearest"];

impl<'de> Deserialize<'de> for Aim {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let named = [Self::Random, Self::First, Self::Weakest, Self::Strongest, Self::Nearest];
        Formula::or_word(deserializer, AIMS, |word| named[word], Self::Highest)
    }
}

impl JsonSchema for Aim {
    fn schema_name() -> Cow<'static, str> {
        "Aim".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Picks a target: random, first, weakest, strongest, nearest, or the highest by a formula.",
            "anyOf": [{ "enum": AIMS }, generator.subschema_for::<Formula>()],
        })
    }
}

impl Linker {
    /// Notes that a component picks targets by an aim. Those that go by the listed order tell apart
    /// fighters that are alike.
    pub fn aims(&mut self, aim: Aim) {
        if aim == Aim::Nearest && !self.has_distances() {
            let hint = "add a `[map]`, or choose another `aim`";
            self.refuse("nobody is \"nearest\" without a map", hint);
        }
        if matches!(aim, Aim::Nearest | Aim::First | Aim::Weakest | Aim::Strongest) {
            self.can(Capability::TELL_APART);
        }
    }
}

#[derive(Component, Clone)]
enum PolicyName {
    Word(String),
    Lookahead(i64),
}

const POLICIES: [(&str, Policy); 4] = [
    ("list", Policy::List),
    ("random", Policy::Random),
    ("best", Policy::Best),
    ("lookahead", Policy::Lookahead(Policy::USUAL_FUTURES)),
];

impl PolicyName {
    fn link(&mut self, linker: &mut Linker) {
        let own =
            (0..).zip(linker.rules.policies()).map(|(number, one)| (one.0, Policy::Custom(number)));
        let known = own.chain(POLICIES);
        let policy = match self {
            Self::Lookahead(futures) => match u32::try_from(*futures) {
                Ok(futures @ 1..=Policy::MOST_FUTURES) => Ok(Policy::Lookahead(futures)),
                _ => Err(Diagnostic::error("this number of futures is outside the limits")
                    .hint("choose from 1 to 1,000,000")),
            },
            Self::Word(word) => {
                (known.clone().find(|one| same_choice(one.0, word)).map(|one| one.1))
                    .ok_or_else(|| Diagnostic::unknown("policy", word, known.map(|one| one.0)))
            }
        };
        let policy = policy.map_err(|problem| linker.here(problem));
        linker.sheet.policy = linker.problems.keep(policy).unwrap_or_default();
        if let Policy::Custom(_) = linker.sheet.policy {
            Capability::ASSUMED.into_iter().for_each(|one| linker.can(one));
        }
    }
}

impl<'de> Deserialize<'de> for PolicyName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = PolicyName;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a policy such as \"best\", or `{ lookahead = 500 }`")
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<PolicyName, E> {
                Ok(PolicyName::Word(word.into()))
            }

            fn visit_map<A: de::MapAccess<'de>>(
                self,
                mut table: A,
            ) -> Result<PolicyName, A::Error> {
                match (table.next_entry::<String, i64>()?, table.next_key::<String>()?) {
                    (Some((key, futures)), None) if same_choice(&key, "lookahead") => {
                        Ok(PolicyName::Lookahead(futures))
                    }
                    _ => Err(de::Error::custom(
                        "a policy's table has the one key `lookahead`, as in `{ lookahead = 500 }`",
                    )),
                }
            }
        }

        deserializer.deserialize_any(Either)
    }
}

impl JsonSchema for PolicyName {
    fn schema_name() -> Cow<'static, str> {
        "Policy".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Who makes its choices: list, random, best, lookahead, or a policy written in Rust.",
            "anyOf": [
                { "enum": POLICIES.map(|one| one.0) },
                { "type": "string" },
                {
                    "type": "object",
                    "properties": { "lookahead": { "type": "integer", "description": "How many futures it samples for each decision." } },
                    "required": ["lookahead"],
                    "additionalProperties": false,
                },
            ],
        })
    }
}
