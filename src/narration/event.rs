//! Typed events, which narrate themselves. With nobody listening, none is built.

use std::any::Any;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

use crate::base::{Amount, Name};

/// Something that happened in a bout. A rule logs one with [`Fight::log`](crate::extend::Fight::log).
pub trait Narrate: Serialize + Send + Sync + 'static {
    /// Its `type` in JSON, beside its own fields.
    const TYPE: &'static str;

    /// Its line or lines in a transcript, with no final line break. Empty for none.
    fn narrate(&self, voice: Voice) -> String;
}

/// Which game's manner of speaking a transcript has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Voice {
    /// Health lines each round, and a winner.
    #[default]
    Duel,
    /// Numbered rounds, and a line for each who falls.
    Battle,
    /// Speaks to the player as "you".
    Survival,
    /// The steps of a brew.
    Brew,
}

impl Voice {
    /// Whether a fight opens with a line for each who enters.
    pub(crate) fn lists_entrants(self) -> bool {
        self == Self::Battle
    }

    /// Whether everyone's health is given in each round.
    pub(crate) fn repeats_health(self) -> bool {
        self == Self::Duel
    }

    /// An amount as this game prints it: survival always has two decimals.
    pub fn amount(self, amount: Amount) -> String {
        if self == Self::Survival { format!("{amount:#}") } else { amount.to_string() }
    }
}

/// The part that a fighter has in its game, which decides how it is spoken of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Anyone in a duel or a battle.
    #[default]
    Fighter,
    /// The one who meets the monsters in survival.
    Player,
    /// A monster in survival.
    Monster,
}

/// A fighter, as an event speaks of it: `Mira`, or in survival `you` and `the Vampire`.
/// In JSON it is the name.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Who {
    pub(super) name: Name,
    #[serde(skip)]
    pub(super) role: Role,
    #[serde(skip)]
    pub(super) entity: bevy_ecs::entity::Entity,
}

impl Who {
    pub(crate) fn new(name: Name, role: Role, entity: bevy_ecs::entity::Entity) -> Self {
        Self { name, role, entity }
    }

    /// The fighter's name.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The fighter's entity, for an app that runs bouts in its own world.
    pub fn entity(&self) -> bevy_ecs::entity::Entity {
        self.entity
    }

    /// The fighter with a verb that agrees: `does("heal", "heals")` is `Mira heals` or `you heal`.
    pub fn does(&self, you: &str, they: &str) -> String {
        format!("{self} {}", if self.role == Role::Player { you } else { they })
    }

    /// `Mira's`, or `your`.
    pub fn whose(&self) -> String {
        if self.role == Role::Player { "your".into() } else { format!("{self}'s") }
    }
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.role {
            Role::Fighter => self.name.fmt(f),
            Role::Player => f.write_str("you"),
            Role::Monster => write!(f, "the {}", self.name),
        }
    }
}

trait AnyEvent: Any + Send + Sync {
    fn kind(&self) -> &'static str;
    fn fields(&self) -> serde_json::Result<serde_json::Value>;
    fn text(&self, voice: Voice) -> String;
}

impl<E: Narrate> AnyEvent for E {
    fn kind(&self) -> &'static str {
        E::TYPE
    }

    fn fields(&self) -> serde_json::Result<serde_json::Value> {
        serde_json::to_value(self)
    }

    fn text(&self, voice: Voice) -> String {
        self.narrate(voice)
    }
}

/// An event of any type, from a bout's log. It prints as its lines of the transcript, each with a
/// line break, and serializes as `{"type": …}` with its fields.
pub struct LoggedEvent {
    event: Box<dyn AnyEvent>,
    voice: Voice,
}

impl LoggedEvent {
    pub(crate) fn new(event: impl Narrate, voice: Voice) -> Self {
        Self { event: Box::new(event), voice }
    }

    /// Its [`Narrate::TYPE`].
    pub fn kind(&self) -> &'static str {
        self.event.kind()
    }

    /// The event itself, if it is an `E`.
    pub fn get<E: Narrate>(&self) -> Option<&E> {
        (&*self.event as &dyn Any).downcast_ref()
    }
}

impl fmt::Display for LoggedEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.event.text(self.voice);
        if text.is_empty() {
            return Ok(());
        }
        for line in text.split('\n') {
            // Only survival's lines can start with "you" or "the"; elsewhere a name stays as typed.
            let (indent, words) = line.split_at(line.len() - line.trim_start().len());
            match words.split_at_checked(1).filter(|_| self.voice == Voice::Survival) {
                Some((first, rest)) => writeln!(f, "{indent}{}{rest}", first.to_uppercase())?,
                None => writeln!(f, "{line}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for LoggedEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({:?})", self.kind(), self.event.text(self.voice))
    }
}

impl JsonSchema for LoggedEvent {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Event".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Something that happened. Its other fields depend on its `type`.",
            "type": "object",
            "properties": { "type": { "type": "string" } },
            "required": ["type"],
        })
    }
}

impl Serialize for LoggedEvent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serde_json::Map::new();
        object.insert("type".into(), self.kind().into());
        match self.event.fields().map_err(serde::ser::Error::custom)? {
            serde_json::Value::Object(fields) => object.extend(fields),
            serde_json::Value::Null => {}
            value => _ = object.insert("value".into(), value),
        }
        object.serialize(serializer)
    }
}
