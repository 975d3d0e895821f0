//! What statuses say.

use serde::Serialize;

use crate::extend::*;

#[derive(Serialize)]
pub(super) struct Applied {
    pub name: Who,
    pub status: Name,
    pub stacks: u32,
    pub turns: Option<u64>,
    pub absorb: Option<Amount>,
}

impl Narrate for Applied {
    const TYPE: &'static str = "status_applied";

    fn narrate(&self, voice: Voice) -> String {
        let details = [
            (self.stacks > 1).then(|| format!("{} stacks", self.stacks)),
            self.absorb.map(|absorb| format!("soaks {}", voice.amount(absorb))),
            self.turns.map(|turns| format!("{turns} turn{}", if turns == 1 { "" } else { "s" })),
        ];
        let details = details.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let details = if details.is_empty() { details } else { format!(" ({details})") };
        format!("  {} the status {}{details}", self.name.does("get", "gets"), self.status)
    }
}

#[derive(Serialize)]
pub(super) struct Ticked {
    pub name: Who,
    pub status: Name,
    pub damage: Amount,
    pub healing: Amount,
    pub health: Amount,
}

impl Narrate for Ticked {
    const TYPE: &'static str = "status_ticked";

    fn narrate(&self, voice: Voice) -> String {
        let effects = [(self.damage, "damage"), (self.healing, "healing")].into_iter();
        let effects = effects.filter(|(amount, _)| *amount > Amount::ZERO);
        let effects: Vec<_> =
            effects.map(|(amount, kind)| format!("{} {kind}", voice.amount(amount))).collect();
        let (takes, health) = (self.name.does("take", "takes"), voice.amount(self.health));
        format!("{takes} {} from the status {} (HP: {health})", effects.join(" and "), self.status)
    }
}

#[derive(Serialize)]
pub(super) struct Absorbed {
    pub name: Who,
    pub status: Name,
    pub amount: Amount,
    pub left: Amount,
}

impl Narrate for Absorbed {
    const TYPE: &'static str = "status_absorbed";

    fn narrate(&self, voice: Voice) -> String {
        let (amount, left) = (voice.amount(self.amount), voice.amount(self.left));
        format!(
            "  {} status {} soaks {amount} damage ({left} left)",
            self.name.whose(),
            self.status
        )
    }
}

#[derive(Serialize)]
pub(super) struct Ended {
    pub name: Who,
    pub status: Name,
}

impl Narrate for Ended {
    const TYPE: &'static str = "status_ended";

    fn narrate(&self, _: Voice) -> String {
        format!("  {} status {} ends", self.name.whose(), self.status)
    }
}

/// Some of its separate stacks have run out.
#[derive(Serialize)]
pub(super) struct Waned {
    pub name: Who,
    pub status: Name,
    pub stacks: u32,
}

impl Narrate for Waned {
    const TYPE: &'static str = "status_waned";

    fn narrate(&self, _: Voice) -> String {
        let plural = if self.stacks == 1 { "" } else { "s" };
        format!(
            "  {} status {} is down to {} stack{plural}",
            self.name.whose(),
            self.status,
            self.stacks
        )
    }
}

#[derive(Serialize)]
pub(super) struct Resisted {
    pub name: Who,
    pub status: Name,
}

impl Narrate for Resisted {
    const TYPE: &'static str = "immune";

    fn narrate(&self, _: Voice) -> String {
        format!("  {} immune to the status {}", self.name.does("are", "is"), self.status)
    }
}
