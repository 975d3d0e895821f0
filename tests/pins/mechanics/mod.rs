//! Mechanics as a user wrote them against `tiltyard::extend` 0.1.0.
//!
//! Never edit this folder. If it no longer compiles, or its results move, the library has broken
//! someone's program.

#![allow(deprecated)]

mod attacks;
mod care;
mod defences;
mod habits;
mod hexes;

use serde::Serialize;
use tiltyard::extend::*;

pub fn rules() -> Rules {
    let mut rules = Rules::standard();
    attacks::register(&mut rules);
    defences::register(&mut rules);
    care::register(&mut rules);
    habits::register(&mut rules);
    hexes::register(&mut rules);
    rules
}

/// The one event of all these mechanics.
#[derive(Serialize)]
struct Remark {
    name: Who,
    what: &'static str,
    item: Option<Name>,
    amount: Amount,
}

impl Narrate for Remark {
    const TYPE: &'static str = "remark";

    fn narrate(&self, voice: Voice) -> String {
        let owner = match &self.item {
            Some(item) => format!("{} {item} shows", self.name.whose()),
            None => self.name.does("show", "shows"),
        };
        let stop = if voice == Voice::Survival { "!" } else { "" };
        format!("  {owner} {} ({}){stop}", self.what, voice.amount(self.amount))
    }
}

fn remark(fight: &mut Fight, what: &'static str, amount: Amount) {
    fight.log(|fight| Remark { name: fight.who(fight.me()), what, item: fight.item(), amount });
}
