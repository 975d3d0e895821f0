//! What cards say.

use serde::Serialize;

use crate::extend::*;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Way {
    Drawn,
    Discarded,
    Added,
}

/// Some cards have changed places.
#[derive(Serialize)]
pub(super) struct Dealt {
    pub name: Who,
    pub way: Way,
    /// How many of each kind.
    pub cards: Vec<(Name, u32)>,
}

impl Narrate for Dealt {
    const TYPE: &'static str = "cards";

    fn narrate(&self, _: Voice) -> String {
        let each = |(card, count): &(Name, u32)| {
            if *count == 1 { card.to_string() } else { format!("{card} ×{count}") }
        };
        let cards = self.cards.iter().map(each).collect::<Vec<_>>().join(", ");
        match self.way {
            Way::Drawn => format!("{} {cards}", self.name.does("draw", "draws")),
            Way::Discarded => format!("  {} {cards}", self.name.does("discard", "discards")),
            Way::Added => format!("  {} discards gain {cards}", self.name.whose()),
        }
    }
}
