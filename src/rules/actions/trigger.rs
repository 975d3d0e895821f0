//! The grammar of `on`: an event, and whose it is.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer};

use crate::extend::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Whose {
    Own,
    Ally,
    Enemy,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Event {
    FightStart,
    RoundStart,
    RoundEnd,
    EncounterEnd,
    Rest,
    FallenTurn,
    Turn,
    Acts,
    TurnEnd,
    Hit,
    Miss,
    Kill,
    Attacked,
    Struck,
    Hurt,
    Dodge,
    Damaged,
    Out,
    Summoned,
    Leaves,
    Enters,
}

const ITS_OWN: &[Whose] = &[Whose::Own];
const ANYONES: &[Whose] = &[Whose::Own, Whose::Ally, Whose::Enemy];
const ANOTHERS: &[Whose] = &[Whose::Ally, Whose::Enemy];

/// Each event, its name, and whose it can be.
const EVENTS: &[(Event, &str, &[Whose])] = &[
    (Event::FightStart, "fight start", ITS_OWN),
    (Event::RoundStart, "round start", ITS_OWN),
    (Event::RoundEnd, "round end", ITS_OWN),
    (Event::EncounterEnd, "encounter end", ITS_OWN),
    (Event::Rest, "rest", ITS_OWN),
    (Event::FallenTurn, "fallen turn", ITS_OWN),
    (Event::Turn, "turn", ANYONES),
    (Event::Acts, "acts", ANYONES),
    (Event::TurnEnd, "turn end", ANYONES),
    (Event::Hit, "hit", ANYONES),
    (Event::Miss, "miss", ANYONES),
    (Event::Kill, "kill", ANYONES),
    (Event::Attacked, "attacked", ANYONES),
    (Event::Struck, "struck", ANYONES),
    (Event::Hurt, "hurt", ANYONES),
    (Event::Dodge, "dodge", ANYONES),
    (Event::Damaged, "damaged", ANYONES),
    (Event::Out, "out", ANYONES),
    (Event::Summoned, "summoned", ANOTHERS),
    (Event::Leaves, "leaves", ANOTHERS),
    (Event::Enters, "enters", ANOTHERS),
];

impl Event {
    /// Whether it is about a blow between enemies.
    pub fn is_hostile(self) -> bool {
        use Event::{Attacked, Dodge, Hit, Hurt, Miss, Struck};
        matches!(self, Hit | Miss | Attacked | Struck | Hurt | Dodge)
    }

    /// Whether it is about a step on a map.
    pub fn is_a_step(self) -> bool {
        matches!(self, Self::Leaves | Self::Enters)
    }

    fn is_on_the_clock(self) -> bool {
        use Event::{EncounterEnd, FightStart, Rest, RoundEnd, RoundStart, Turn, TurnEnd};
        matches!(self, FightStart | RoundStart | RoundEnd | EncounterEnd | Rest | Turn | TurnEnd)
    }

    pub const fn of(self, whose: Whose) -> Trigger {
        Trigger { whose, event: self }
    }

    pub const fn own(self) -> Trigger {
        self.of(Whose::Own)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Trigger {
    pub whose: Whose,
    pub event: Event,
}

/// Every trigger, and how each is written.
static SPELLINGS: LazyLock<(Vec<Trigger>, Vec<&str>)> = LazyLock::new(|| {
    let spell =
        |whose: Whose, name| &*(["", "ally ", "enemy "][whose as usize].to_owned() + name).leak();
    let all = EVENTS.iter().flat_map(|&(event, name, whose)| {
        whose.iter().map(move |&whose| (event.of(whose), spell(whose, name)))
    });
    all.unzip()
});

impl Trigger {
    /// Its bit in a set of triggers.
    pub const fn bit(self) -> u64 {
        const { assert!(3 * EVENTS.len() <= 64, "sets of triggers must now be wider than a `u64`") };
        1 << (self.event as u32 * 3 + self.whose as u32)
    }

    /// That of having an action which one system fires. A kill is heard of with its hit, and an
    /// ally's event with an enemy's.
    pub fn capability(self) -> Capability {
        let event = if self.event == Event::Kill { Event::Hit } else { self.event };
        let heard = event.of(if self.whose == Whose::Own { Whose::Own } else { Whose::Ally });
        let (triggers, names) = &*SPELLINGS;
        Capability::new(triggers.iter().position(|&it| it == heard).map_or("", |at| names[at]))
    }

    /// Whether the only enemy that its actions can target is the one in the blow, or who steps.
    pub fn has_one_enemy(self) -> bool {
        self.event.is_hostile() && self != Event::Hurt.of(Whose::Ally)
            || self.event.is_a_step() && self.whose == Whose::Enemy
    }

    /// Whether its actions can read `trigger.roll` and `trigger.dealt`.
    pub fn is_about_a_blow(self) -> bool {
        self.event.is_hostile() || matches!(self.event, Event::Kill | Event::Damaged)
    }

    /// Whose side `target = "same"` is on, if it means anyone.
    pub fn side_of_same(self) -> Option<Side> {
        match (self.whose, self.event) {
            (Whose::Ally, _) => Some(Side::OtherAllies),
            (Whose::Own, Event::Acts) => Some(Side::Anyone),
            (Whose::Own, event) if event.is_on_the_clock() || event == Event::FallenTurn => None,
            _ => Some(Side::Enemies),
        }
    }

    /// Whether it fires for the stunned: always, or where a status lends it and so is what acts.
    pub fn needs_no_wits(self, is_lent: bool) -> bool {
        let is_reflex = self.event.is_on_the_clock() || self.event == Event::Hurt;
        self.whose == Whose::Own && (self.event == Event::Damaged || is_lent && is_reflex)
    }

    pub fn is_for_the_fallen(self) -> bool {
        self == Event::Out.own() || self == Event::FallenTurn.own()
    }

    /// Whether it comes for several fighters at once, who fire as listed.
    pub fn is_for_everyone(self) -> bool {
        use Event::{Acts, Damaged, Kill, Turn, TurnEnd};
        let is_personal =
            self.event.is_hostile() || matches!(self.event, Turn | Acts | TurnEnd | Kill | Damaged);
        self.whose != Whose::Own || !is_personal
    }
}

impl<'de> Deserialize<'de> for Trigger {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Spelling;

        impl<'de> de::Visitor<'de> for Spelling {
            type Value = Trigger;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an event, such as \"turn end\" or \"ally hurt\"")
            }

            fn visit_enum<A: de::EnumAccess<'de>>(self, choice: A) -> Result<Trigger, A::Error> {
                let ((name, _), (triggers, names)) = (choice.variant::<String>()?, &*SPELLINGS);
                let at = names.iter().position(|known| *known == name);
                at.map(|at| triggers[at])
                    .ok_or_else(|| de::Error::invalid_value(de::Unexpected::Str(&name), &self))
            }
        }

        deserializer.deserialize_enum("Trigger", &SPELLINGS.1, Spelling)
    }
}

impl JsonSchema for Trigger {
    fn schema_name() -> Cow<'static, str> {
        "Trigger".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": SPELLINGS.1 })
    }
}
