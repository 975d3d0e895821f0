//! The key `hand`, and drawing.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};

use super::deck::{Cards, DISCARDS, Kind, PILE, count};
use super::events::{Dealt, Way};
use crate::extend::*;

#[derive(Component, Clone)]
pub(super) struct Hand {
    pub draw: Formula,
    pub start: Formula,
    pub keep: bool,
    most: Formula,
}

#[derive(Default, Deserialize, JsonSchema)]
#[schemars(inline)]
struct Written {
    /// How many it draws as its turn begins (5).
    draw: Option<Formula>,
    /// How many more as the fight does (0).
    start: Option<Formula>,
    /// Whether it keeps its hand as its turn ends.
    #[serde(default)]
    keep: bool,
    /// It draws no more once it has so many (10).
    most: Option<Formula>,
}

impl<'de> Deserialize<'de> for Hand {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Formula::or_table(deserializer, |draw| Written {
            draw: Some(draw),
            ..Written::default()
        })?;
        let or = |formula: Option<Formula>, usual| formula.unwrap_or(Formula::constant(usual));
        let Written { draw, start, keep, most } = written;
        Ok(Self { draw: or(draw, 5.0), start: or(start, 0.0), keep, most: or(most, 10.0) })
    }
}

impl JsonSchema for Hand {
    fn schema_name() -> Cow<'static, str> {
        "Hand".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "How many cards it draws each turn, or a table of how it draws and keeps them.",
            "anyOf": [generator.subschema_for::<Formula>(), generator.subschema_for::<Written>()],
        })
    }
}

impl Hand {
    pub fn link(&mut self, linker: &mut Linker) {
        if self.keep || self.start.number() != Some(0.0) {
            linker.can(Capability::KEEP_SECRETS);
        }
    }

    /// Draws so many, as far as there is room. When the pile runs out the discards become the pile, all
    /// but a card that is being `played`.
    pub fn draw(&self, cards: &Cards, wanted: u64, played: Option<&Kind>, fight: &mut Fight) {
        let room = fight.count(self.most).saturating_sub(count(cards.all.hand, fight).into());
        let (wanted, mut drawn) = (wanted.min(room).min(u32::MAX.into()) as u32, cards.none());
        if wanted == 0 {
            return;
        }
        if let short @ 1.. = wanted - cards.draw(wanted, &mut drawn, fight) {
            cards.move_all(DISCARDS, PILE, fight);
            if let Some(played) = played.filter(|played| count(played.pile, fight) > 0) {
                cards.put(played, PILE, -1.0, fight);
                cards.put(played, DISCARDS, 1.0, fight);
            }
            cards.draw(short, &mut drawn, fight);
        }
        if fight.is_narrated() && drawn.iter().any(|&count| count > 0) {
            let named = cards.kinds.iter().zip(drawn).filter(|kind| kind.1 > 0);
            let cards = named.map(|(kind, count)| (fight.name(kind.name), count)).collect();
            fight.log(|fight| Dealt { name: fight.who(fight.me()), way: Way::Drawn, cards });
        }
    }
}
