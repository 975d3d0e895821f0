//! What a player sees of their own cards.

use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::Name;
use crate::engine::{Capability, Seat};
use crate::play::modes::Runner;

/// A fighter's cards. It prints as "Hand: bash (2 energy), jab ×2. 3 energy, 5 in the pile, 0 discarded."
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Hand {
    /// Each kind that it holds.
    pub cards: Vec<HeldCard>,
    /// How much it has of each stat that those cost.
    pub funds: IndexMap<Name, f64>,
    /// How many cards its pile has.
    pub pile: u64,
    /// How many it has discarded since they last became the pile.
    pub discards: u64,
}

/// One kind of card in a [`Hand`].
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HeldCard {
    /// The name of its action.
    pub name: Name,
    /// How many of it there are.
    pub count: u64,
    /// What playing it costs of each stat: a number or a formula, as it is written.
    pub cost: IndexMap<Name, Name>,
}

impl Hand {
    /// That of the fighter in a seat, if it has a deck.
    pub(super) fn of(runner: &Runner, seat: Seat) -> Option<Self> {
        let (scenario, bout) = (runner.scenario, runner.arena.seen());
        let (book, member) = (&scenario.ruleset.rulebook, &bout.members[seat.index()]);
        let template = &scenario.templates[scenario.cast[seat.index()].template];
        if !template.demands.capabilities.has(Capability::HOLD_CARDS) {
            return None;
        }
        let value = |name: &str| book.stat(name).map_or(0.0, |stat| bout.stat(member, stat));
        let cards = book.cards.iter().map(|(key, face)| HeldCard {
            name: face.name.clone(),
            count: value(&format!("hand.{key}")) as u64,
            cost: face.cost.clone(),
        });
        let cards: Vec<_> = cards.filter(|card| card.count > 0).collect();
        let spent = cards.iter().flat_map(|card| card.cost.keys());
        let funds = spent.map(|stat| (stat.clone(), value(stat.as_str()))).collect();
        let [pile, discards] = ["pile.size", "discards.size"].map(|name| value(name) as u64);
        Some(Self { cards, funds, pile, discards })
    }
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cards: Vec<_> = self.cards.iter().map(HeldCard::to_string).collect();
        write!(f, "Hand: {}. ", if cards.is_empty() { "empty".into() } else { cards.join(", ") })?;
        for (stat, left) in &self.funds {
            write!(f, "{} {stat}, ", (left * 100.0).round() / 100.0 + 0.0)?;
        }
        write!(f, "{} in the pile, {} discarded.", self.pile, self.discards)
    }
}

impl fmt::Display for HeldCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.name)?;
        if self.count > 1 {
            write!(f, " ×{}", self.count)?;
        }
        let cost: Vec<_> = self.cost.iter().map(|(stat, cost)| format!("{cost} {stat}")).collect();
        if cost.is_empty() { Ok(()) } else { write!(f, " ({})", cost.join(", ")) }
    }
}
