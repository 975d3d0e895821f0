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

/// How each reserved name starts. The rest of it says what is asked for.
pub(super) const RESERVED: &str = "$tiltyard::";
const ONLY_OURS: &str = "to be read by tiltyard's loader, outside `flatten` and untagged enums";

/// What the reader has found.
enum Answer<T> {
    /// The index of one of the words that were asked about.
    Word(usize),
    /// The number of what it has compiled.
    Handle(u64),
    Table(T),
    Pairs(Vec<(T, Formula)>),
}

struct Asking<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Asking<T> {
    type Value = Answer<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(ONLY_OURS)
    }

    // Widths that no file format produces by itself, so that a plain number is never mistaken for
    // a handle.
    fn visit_i128<E: de::Error>(self, word: i128) -> Result<Answer<T>, E> {
        Ok(Answer::Word(word as usize))
    }

    fn visit_u128<E: de::Error>(self, handle: u128) -> Result<Answer<T>, E> {
        Ok(Answer::Handle(handle as u64))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, table: D) -> Result<Answer<T>, D::Error> {
        T::deserialize(table).map(Answer::Table)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut pairs: A) -> Result<Answer<T>, A::Error> {
        let pairs = std::iter::from_fn(|| pairs.next_entry().transpose());
        pairs.collect::<Result<_, _>>().map(Answer::Pairs)
    }
}

fn ask<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
    kind: &'static str,
    words: &'static [&'static str],
) -> Result<Answer<T>, D::Error> {
    deserializer.deserialize_struct(kind, words, Asking(PhantomData))
}

/// The error for an answer that our reader never gives to the question.
fn foreign<E: de::Error>() -> E {
    E::custom(format_args!("expected {ONLY_OURS}"))
}

impl<T> Answer<T> {
    fn handle<E: de::Error>(self) -> Result<u64, E> {
        if let Self::Handle(handle) = self { Ok(handle) } else { Err(foreign()) }
    }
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
        match ask::<_, ()>(deserializer, "$tiltyard::Formula", words)? {
            Answer::Word(index) => Ok(word(index)),
            other => other.handle().map(Self).map(formula),
        }
    }

    /// For a `Deserialize` of your own that takes a table, or a formula that is `short` for one.
    pub fn or_table<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
        deserializer: D,
        short: impl FnOnce(Self) -> T,
    ) -> Result<T, D::Error> {
        match ask(deserializer, "$tiltyard::OrTable", &[])? {
            Answer::Table(table) => Ok(table),
            other => other.handle().map(Self).map(short),
        }
    }
}

macro_rules! handles {
    ($($name:ident: $make:expr, $schema:tt;)*) => {$(
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let kind = concat!("$tiltyard::", stringify!($name));
                ask::<_, ()>(deserializer, kind, &[])?.handle().map($make)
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
    Formula: Formula, { "type": ["number", "string", "boolean"] };
    Count: |bits| Count::of(Formula(bits)), { "type": ["number", "string", "boolean"] };
    Label: |index| Label(index as u32), { "type": "string" };
    StatusId: |index| StatusId(index as u32), { "type": "string" };
    Stat: |index| Stat(index as u16), { "type": "string" };
    ClassId: |index| ClassId(index as u32), { "type": "string" };
    DamageType: |index| DamageType(Stat(index as u16)), { "type": "string" };
    AttackKeys: |index| AttackKeys(index as u32), { "type": "object" };
    Gift: |index| Gift(index as u32), { "type": "string" };
    Deck: |index| Deck(Stat(index as u16)), { "type": "string" };
    Lets: |index| Lets(index as u32),
        { "type": "object", "additionalProperties": { "type": ["number", "string", "boolean"] } };
}

impl<'de> Deserialize<'de> for Attribute {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match ask::<_, ()>(deserializer, "$tiltyard::Stat", &["max_health", "health"])? {
            Answer::Word(index) => Ok([Self::MaxHealth, Self::Health][index]),
            other => other.handle().map(|index| Self::Stat(Stat(index as u16))),
        }
    }
}

impl<'de> Deserialize<'de> for Damage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match ask(deserializer, "$tiltyard::Damage", &[])? {
            Answer::Pairs(parts) => Ok(Self::Parts(parts)),
            other => other.handle().map(Formula).map(Self::Whole),
        }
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
        let answer = ask(deserializer, "$tiltyard::Counted", &[])?;
        if let Answer::Pairs(pairs) = answer { Ok(Self(pairs)) } else { Err(foreign()) }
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
        let answer = ask(deserializer, "$tiltyard::Named", const { &[T::SECTION] })?;
        if let Answer::Table(Checked(it)) = answer { Ok(Self(it)) } else { Err(foreign()) }
    }
}

/// A definition is checked while the reader is still at its table, so that an error points there.
struct Checked<T>(T);

impl<'de, T: Definition> Deserialize<'de> for Checked<T> {
    fn deserialize<D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        let definition = T::deserialize(table)?;
        definition.check().map(|()| Self(definition)).map_err(de::Error::custom)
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
