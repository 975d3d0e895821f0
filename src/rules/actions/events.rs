//! What actions say, besides their blows.

use serde::Serialize;

use super::action::Action;
use crate::extend::*;

#[derive(Serialize)]
pub(super) struct Set {
    pub name: Who,
    pub stat: Name,
    pub value: f64,
}

impl Narrate for Set {
    const TYPE: &'static str = "set";

    fn narrate(&self, _: Voice) -> String {
        format!("  {} {} is now {}", self.name.whose(), self.stat, self.value)
    }
}

/// An action's own `damage_taken` has changed the blow that is coming in.
#[derive(Serialize)]
pub(super) struct Parried {
    pub name: Who,
    pub from: Amount,
    pub to: Amount,
}

impl Narrate for Parried {
    const TYPE: &'static str = "parry";

    fn narrate(&self, voice: Voice) -> String {
        let (from, to) = (voice.amount(self.from), voice.amount(self.to));
        format!("  {} the coming blow from {from} into {to}", self.name.does("turn", "turns"))
    }
}

#[derive(Serialize)]
pub(super) struct Raised {
    pub name: Who,
    pub health: Amount,
}

impl Narrate for Raised {
    const TYPE: &'static str = "raise";

    fn narrate(&self, voice: Voice) -> String {
        format!("  {} back up with {} HP", self.name.does("get", "gets"), voice.amount(self.health))
    }
}

#[derive(Serialize)]
pub(super) struct Recoiled {
    pub name: Who,
    pub damage: Amount,
}

impl Narrate for Recoiled {
    const TYPE: &'static str = "recoil";

    fn narrate(&self, voice: Voice) -> String {
        format!("  {} {} recoil damage", self.name.does("take", "takes"), voice.amount(self.damage))
    }
}

/// A value in a `let` was left to dice.
#[derive(Serialize)]
pub(super) struct Rolled {
    name: Who,
    action: Name,
    #[serde(rename = "let")]
    of: Name,
    formula: Name,
    value: f64,
}

impl Rolled {
    #[inline]
    pub fn log(action: &Action, lets: Lets, fight: &mut Fight) {
        if fight.is_narrated() && !action.quiet {
            for (of, formula, value) in fight.rolled(lets) {
                let (name, action) = (fight.who(fight.me()), fight.name(action.name));
                fight.log(|_| Self { name, action, of, formula, value });
            }
        }
    }
}

impl Narrate for Rolled {
    const TYPE: &'static str = "let";

    fn narrate(&self, _: Voice) -> String {
        let Self { name, action, of, formula, value } = self;
        format!("{} {formula} for {action}: {of} = {value}", name.does("roll", "rolls"))
    }
}

#[derive(Serialize)]
pub(super) struct Cancelled {
    pub name: Who,
    pub action: Name,
}

impl Narrate for Cancelled {
    const TYPE: &'static str = "cancel";

    fn narrate(&self, _: Voice) -> String {
        format!("  {} {} comes to nothing", self.name.whose(), self.action)
    }
}
