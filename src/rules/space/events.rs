//! What moving says.

use serde::Serialize;

use crate::extend::*;

#[derive(Serialize)]
pub(super) struct Moved {
    pub name: Who,
    pub to: Name,
    /// As a [`Picture`] numbers it.
    pub place: u16,
    pub pushed: bool,
}

impl Narrate for Moved {
    const TYPE: &'static str = "move";

    fn narrate(&self, _: Voice) -> String {
        match self.pushed {
            true => format!("  {} forced to {}", self.name.does("are", "is"), self.to),
            false => format!("{} to {}", self.name.does("move", "moves"), self.to),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Apart;

impl Narrate for Apart {
    const TYPE: &'static str = "apart";

    fn narrate(&self, _: Voice) -> String {
        "Nobody can ever get within range of an enemy.".into()
    }
}
