//! The keys that a map brings to fighters and actions.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};

use crate::extend::*;

/// Where it starts on the map: a mark, a zone, or `[column, row]` from 1.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct At {
    pub words: Vec<Word>,
    #[serde(skip)]
    pub site: Site,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "write a mark such as \"A\", a zone, or `[column, row]`")]
#[schemars(inline)]
pub(super) enum Word {
    Number(i64),
    Text(String),
}

/// What it can spend on moving in a turn. An item's or a status's is added.
#[derive(Component, Clone, Deserialize, JsonSchema)]
pub(super) struct Move(pub Formula);

/// Of the places that it could act from, it goes to the one where this is highest.
#[derive(Component, Clone, Deserialize, JsonSchema)]
pub(super) struct Stand(pub Formula);

/// How far away a target can be: the most distance, `[least, most]`, or "any".
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Range(Vec<End>);

#[derive(Clone, Copy)]
struct End(Formula);

impl<'de> Deserialize<'de> for End {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Formula::or_word(deserializer, &["any"], |_| Self(Formula::constant(1e9)), Self)
    }
}

impl JsonSchema for End {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "End".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["number", "string"] })
    }
}

impl Range {
    /// The least and the most.
    pub fn ends(&self) -> [Formula; 2] {
        match self.0[..] {
            [least, most] => [least.0, most.0],
            _ => [Formula::default(), self.0.first().map_or_else(Formula::default, |most| most.0)],
        }
    }

    pub fn link(&mut self, linker: &mut Linker) {
        let [least, most] = self.ends().map(Formula::number);
        if !(1..=2).contains(&self.0.len()) || most.is_some_and(|most| most < least.unwrap_or(0.0))
        {
            linker.refuse(
                "nothing is within this `range`",
                "write the most distance, `[least, most]`, or \"any\"",
            );
        }
    }
}

/// Whom else an action takes in, each with a blow of its own.
#[derive(Component, Clone, Deserialize, JsonSchema)]
pub(super) struct Area {
    /// Those within this distance of the target.
    burst: Option<Formula>,
    /// Those within this distance of the actor, and roughly towards the target.
    cone: Option<Formula>,
    /// Those within this distance of the actor, on the line through the target.
    line: Option<Formula>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Burst,
    Cone,
    Line,
}

impl Area {
    /// Its one shape, and the size of that.
    pub fn shapes(&self) -> impl Iterator<Item = (Shape, Formula)> {
        let all = [(Shape::Burst, self.burst), (Shape::Cone, self.cone), (Shape::Line, self.line)];
        all.into_iter().filter_map(|(shape, size)| Some((shape, size?)))
    }

    pub fn link(&mut self, linker: &mut Linker) {
        if self.shapes().count() != 1 {
            linker.refuse(
                "an `area` has one shape",
                "write `{ burst = 1 }`, `{ cone = 3 }` or `{ line = 5 }`",
            );
        }
    }
}

/// Steps that the target is forced away from the actor, until something is in the way. Below 0, it pulls.
#[derive(Component, Clone, Deserialize, JsonSchema)]
pub(super) struct Push(pub Formula);
