//! How formulas, labels, stats and definitions get through serde.
//!
//! `Deserialize` has no way to pass the linker along. So each of these types asks its deserializer
//! for a struct with a reserved name, and our [`Reader`](super::reader::Reader) answers with the
//! number of what it has compiled.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, Visitor};

use super::{Damage, Definition, Named};
use crate::engine::{
    AttackKeys, Attribute, ClassId, Count, DamageType, Deck, Formula, Gift, Label, Lets, StatusId,
};
use crate::formula::Stat;

pub(super) const FORMULA: &str = "$tiltyard::Formula";
pub(super) const COUNT: &str = "$tiltyard::Count";
pub(super) const LABEL: &str = "$tiltyard::Label";
pub(super) const STATUS: &str = "$tiltyard::Status";
pub(super) const STAT: &str = "$tiltyard::Stat";
pub(super) const CLASS: &str = "$tiltyard::Class";
pub(super) const DAMAGE_TYPE: &str = "$tiltyard::DamageType";
pub(super) const DAMAGE: &str = "$tiltyard::Damage";
pub(super) const ATTACK_KEYS: &str = "$tiltyard::AttackKeys";
pub(super) const GIFT: &str = "$tiltyard::Gift";
pub(super) const OR_TABLE: &str = "$tiltyard::OrTable";
pub(super) const DECK: &str = "$tiltyard::Deck";
pub(super) const LETS: &str = "$tiltyard::Lets";
pub(super) const COUNTED: &str = "$tiltyard::Counted";
pub(super) const NAMED: &str = "$tiltyard::Named";

/// Which of the words that were asked about stands here, or else the number of what does.
type Answer = Result<usize, u64>;

struct Handle;

impl Visitor<'_> for Handle {
    type Value = Answer;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("to be read by tiltyard's loader, outside `flatten` and untagged enums")
    }

    // Widths that no file format produces by itself, so that a plain number is never mistaken for
    // a handle.
    fn visit_i128<E: de::Error>(self, word: i128) -> Result<Answer, E> {
        Ok(Ok(word as usize))
    }

    fn visit_u128<E: de::Error>(self, handle: u128) -> Result<Answer, E> {
        Ok(Err(handle as u64))
    }
}

fn handle<'de, D: Deserializer<'de>>(deserializer: D, kind: &'static str) -> Result<u64, D::Error> {
    Ok(deserializer.deserialize_struct(kind, &[], Handle)?.err().unwrap_or_default())
}

impl Formula {
    /// For a `Deserialize` of your own that takes one of a few `words` or a formula, as `aim` does.
    /// `word` gets the index of the word, and `formula` the formula.
    pub fn or_word<'de, D: Deserializer<'de>, T>(
        deserializer: D,
        words: &'static [&'static str],
        word: impl FnOnce(usize) -> T,
        formula: impl FnOnce(Self) -> T,
    ) -> Result<T, D::Error> {
        let answer = deserializer.deserialize_struct(FORMULA, words, Handle)?;
        Ok(answer.map_or_else(|bits| formula(Self(bits)), word))
    }
}

impl Formula {
    /// For a `Deserialize` of your own that takes a table, or a formula that is `short` for one.
    pub fn or_table<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
        deserializer: D,
        short: impl FnOnce(Self) -> T,
    ) -> Result<T, D::Error> {
        struct Either<F>(F);

        impl<'de, T: Deserialize<'de>, F: FnOnce(Formula) -> T> Visitor<'de> for Either<F> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                Handle.expecting(f)
            }

            fn visit_u128<E: de::Error>(self, handle: u128) -> Result<T, E> {
                Ok(self.0(Formula(handle as u64)))
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(self, table: D) -> Result<T, D::Error> {
                T::deserialize(table)
            }
        }

        deserializer.deserialize_struct(OR_TABLE, &[], Either(short))
    }
}

macro_rules! handles {
    ($($name:ident: $kind:expr, $make:expr, $schema:tt;)*) => {$(
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                handle(deserializer, $kind).map($make)
            }
        }

        impl JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

handles! {
    Formula: FORMULA, Formula, { "type": ["number", "string", "boolean"] };
    Count: COUNT, |bits| Count::of(Formula(bits)), { "type": ["number", "string", "boolean"] };
    Label: LABEL, |index| Label(index as u32), { "type": "string" };
    StatusId: STATUS, |index| StatusId(index as u32), { "type": "string" };
    Stat: STAT, |index| Stat(index as u16), { "type": "string" };
    ClassId: CLASS, |index| ClassId(index as u32), { "type": "string" };
    DamageType: DAMAGE_TYPE, |index| DamageType(Stat(index as u16)), { "type": "string" };
            AttackKeys: ATTACK_KEYS, |index| AttackKeys(index as u32), { "type": "object" };
        Gift: GIFT, |index| Gift(index as u32), { "type": "string" };
    Deck: DECK, |index| Deck(Stat(index as u16)), { "type": "string" };
    Lets: LETS, |index| Lets(index as u32),
        { "type": "object", "additionalProperties": { "type": ["number", "string", "boolean"] } };
}

impl<'de> Deserialize<'de> for Attribute {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let answer = deserializer.deserialize_struct(STAT, &["max_health", "health"], Handle)?;
        let named = |word: usize| [Self::MaxHealth, Self::Health][word];
        Ok(answer.map_or_else(|index| Self::Stat(Stat(index as u16)), named))
    }
}

impl<'de> Deserialize<'de> for Damage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Damage;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                Handle.expecting(f)
            }

            fn visit_u128<E: de::Error>(self, handle: u128) -> Result<Damage, E> {
                Ok(Damage::Whole(Formula(handle as u64)))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut parts: A) -> Result<Damage, A::Error> {
                let parts = std::iter::from_fn(|| parts.next_entry().transpose());
                parts.collect::<Result<_, _>>().map(Damage::Parts)
            }
        }

        deserializer.deserialize_struct(DAMAGE, &[], Either)
    }
}

/// A field that is a name, a list of names, or a table of how many of each: `{ poison = 3 }`. A name
/// by itself counts once.
#[derive(Clone, Debug)]
pub struct Counted<T>(Vec<(T, Formula)>);

impl<T> Default for Counted<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> std::ops::Deref for Counted<T> {
    type Target = [(T, Formula)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Counted<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Pairs<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Pairs<T> {
            type Value = Vec<(T, Formula)>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                Handle.expecting(f)
            }

            fn visit_map<A: de::MapAccess<'de>>(
                self,
                mut pairs: A,
            ) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| pairs.next_entry().transpose()).collect()
            }
        }

        deserializer.deserialize_struct(COUNTED, &[], Pairs(PhantomData)).map(Counted)
    }
}

impl<T> JsonSchema for Counted<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Counted".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let table = json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<Formula>() });
        json_schema!({ "type": "array", "items": { "anyOf": [{ "type": "string" }, table] } })
    }
}

impl<'de, T: Definition> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Inner<T>(PhantomData<T>);

        impl<'de, T: Definition> Visitor<'de> for Inner<T> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                Handle.expecting(f)
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(self, table: D) -> Result<T, D::Error> {
                let definition = T::deserialize(table)?;
                definition.check().map_err(de::Error::custom)?;
                Ok(definition)
            }
        }

        deserializer
            .deserialize_struct(NAMED, const { &[T::SECTION] }, Inner(PhantomData))
            .map(Named)
    }
}

impl<T: Definition> JsonSchema for Named<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::SECTION.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "string" }, { "$ref": format!("#/$defs/{}", T::SECTION) }] })
    }
}
