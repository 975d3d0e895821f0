//! The events of the engine itself: rounds, blows, falls and endings.

use serde::Serialize;

use super::event::{Narrate, Role, Voice, Who};
use crate::base::{Amount, Name};

/// A fighter's health at some point.
#[derive(Debug, Serialize)]
pub(crate) struct Vitals {
    pub name: Who,
    pub health: Amount,
}

fn health_lines(fighters: &[Vitals]) -> Vec<String> {
    fighters.iter().map(|one| format!("{} - HP: {}", one.name, one.health)).collect()
}

#[derive(Serialize)]
pub(crate) struct BattleBegan {
    pub fighters: Vec<Vitals>,
}

impl Narrate for BattleBegan {
    const TYPE: &'static str = "battle_began";

    fn narrate(&self, _: Voice) -> String {
        let line = |one: &Vitals| format!("{} enters with {} HP", one.name, one.health);
        self.fighters.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

#[derive(Serialize)]
pub(crate) struct RoundBegan {
    pub round: u32,
    /// Both sides of a duel. A battle's would be too many to repeat each round.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fighters: Vec<Vitals>,
}

impl Narrate for RoundBegan {
    const TYPE: &'static str = "round";

    fn narrate(&self, voice: Voice) -> String {
        match voice {
            Voice::Battle => format!("\nRound {}", self.round),
            _ => health_lines(&self.fighters).join("\n"),
        }
    }
}

/// A blow landed.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Struck {
    /// Who struck it.
    pub attacker: Who,
    /// Whom it landed on.
    pub target: Who,
    /// The name of the attack or action.
    pub action: Name,
    /// What it rolled, if the action has a `roll`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roll: Option<f64>,
    /// Its damage after every defence, overkill included, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<Amount>,
    /// The target's health after the damage.
    pub health: Amount,
    /// Whether it was a retaliation.
    pub retaliation: bool,
    #[serde(skip)]
    pub(crate) verb: Option<&'static str>,
}

/// `Mira uses longsword on Goblin (rolls 17)`.
fn deed(attacker: &Who, action: &Name, target: &Who, roll: Option<f64>) -> String {
    let on = if attacker.entity == target.entity { String::new() } else { format!(" on {target}") };
    let roll = roll.map(|roll| format!(" (rolls {roll})")).unwrap_or_default();
    format!("{} {action}{on}{roll}", attacker.does("use", "uses"))
}

impl Narrate for Struck {
    const TYPE: &'static str = "blow";

    fn narrate(&self, voice: Voice) -> String {
        let Self { attacker, target, action, .. } = self;
        let deed = match self.verb {
            Some(verb) if attacker.role != Role::Player => format!("{attacker} {verb} {target}"),
            _ => deed(attacker, action, target, self.roll),
        };
        let Some(damage) = self.damage.map(|damage| voice.amount(damage)) else { return deed };
        match attacker.role {
            Role::Player if *action == "melee" => {
                format!("You attack!\nYou hit {target} for {damage} damage!")
            }
            Role::Monster if self.retaliation && self.verb.is_some() => {
                format!("{attacker} retaliates for {damage} damage!")
            }
            Role::Monster if self.retaliation => {
                format!("{attacker} retaliates with {action} for {damage} damage!")
            }
            Role::Player | Role::Monster => format!("{deed} for {damage} damage!"),
            Role::Fighter => format!("{deed} for {damage} damage"),
        }
    }
}

/// A blow missed.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Missed {
    /// Who struck it.
    pub attacker: Who,
    /// Whom it was meant for.
    pub target: Who,
    /// The name of the attack or action.
    pub action: Name,
    /// What it rolled, if the action has a `roll`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roll: Option<f64>,
    /// Whether its target shrugged it off, as with a saving throw.
    #[serde(skip)]
    pub resisted: bool,
}

impl Narrate for Missed {
    const TYPE: &'static str = "miss";

    fn narrate(&self, _: Voice) -> String {
        let deed = deed(&self.attacker, &self.action, &self.target, self.roll);
        if self.resisted {
            return format!("{deed} and it is resisted");
        }
        let misses = match self.attacker.role {
            _ if self.attacker.entity == self.target.entity => "nothing comes of it",
            Role::Player => "miss",
            _ => "misses",
        };
        format!("{deed} and {misses}")
    }
}

/// A blow was spent on a target that is hidden.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct CannotSee {
    /// Who tried.
    pub attacker: Who,
    /// Who is hidden.
    pub target: Who,
}

impl Narrate for CannotSee {
    const TYPE: &'static str = "cannot_see";

    fn narrate(&self, _: Voice) -> String {
        format!("{} can't see {}", self.attacker, self.target)
    }
}

#[derive(Serialize)]
pub(crate) struct Defended {
    pub name: Who,
}

impl Narrate for Defended {
    const TYPE: &'static str = "defend";

    fn narrate(&self, _: Voice) -> String {
        self.name.does("defend!", "defends")
    }
}

#[derive(Serialize)]
pub(crate) struct Summoned {
    pub name: Who,
    pub by: Who,
    pub health: Amount,
}

impl Narrate for Summoned {
    const TYPE: &'static str = "summon";

    fn narrate(&self, voice: Voice) -> String {
        let (summons, health) = (self.by.does("summon", "summons"), voice.amount(self.health));
        format!("  {summons} {} with {health} HP", self.name)
    }
}

#[derive(Serialize)]
pub(crate) struct Healed {
    pub name: Who,
    pub amount: Amount,
    pub health: Amount,
}

impl Narrate for Healed {
    const TYPE: &'static str = "heal";

    fn narrate(&self, voice: Voice) -> String {
        let (amount, health) = (voice.amount(self.amount), voice.amount(self.health));
        format!("  {} {amount} (HP: {health})", self.name.does("heal", "heals"))
    }
}

#[derive(Serialize)]
pub(crate) struct Gained {
    pub name: Who,
    pub stat: Name,
    pub amount: f64,
}

impl Narrate for Gained {
    const TYPE: &'static str = "gain";

    fn narrate(&self, _: Voice) -> String {
        let (you, they) = if self.amount < 0.0 { ("lose", "loses") } else { ("gain", "gains") };
        format!("  {} {} {}", self.name.does(you, they), self.amount.abs(), self.stat)
    }
}

/// A fighter is out.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Out {
    /// Who.
    pub name: Who,
}

impl Narrate for Out {
    const TYPE: &'static str = "out";

    fn narrate(&self, voice: Voice) -> String {
        match self.name.role {
            Role::Player => "You died!".into(),
            Role::Monster => format!("You vanquished {}!", self.name),
            Role::Fighter if voice != Voice::Duel => format!("{} is out", self.name),
            Role::Fighter => String::new(),
        }
    }
}

/// A fight was decided, or ran out of rounds.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct FightEnded {
    /// Those who stand on the winning team.
    pub winners: Vec<Who>,
    /// Whether it ran out of rounds.
    pub stalemate: bool,
    /// The rounds that were begun.
    pub rounds: u32,
    /// The outcome that it ended with, if one of the file's `[ending]` conditions held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<Name>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) fighters: Vec<Vitals>,
    /// The first of the winning team, who may have fallen and left the win to those it summoned.
    #[serde(skip)]
    pub(crate) leader: Option<Who>,
}

impl Narrate for FightEnded {
    const TYPE: &'static str = "fight_ended";

    fn narrate(&self, voice: Voice) -> String {
        let mut lines = health_lines(&self.fighters);
        match &self.leader {
            _ if self.stalemate => lines.push(format!("A stalemate after round {}!", self.rounds)),
            _ if let Some(ending) = &self.ending => {
                let gap = if voice == Voice::Battle { "\n" } else { "" };
                lines.push(format!("{gap}The fight ends: {ending}."));
            }
            Some(winner) if voice == Voice::Duel => lines.push(format!("{winner} wins!")),
            None if voice == Voice::Duel => lines.push("Everyone loses!".into()),
            _ => {}
        }
        lines.join("\n")
    }
}
