//! What the views of matchups have in common.

use super::numbers::{counted, percent};
use super::phrases::all_of;
use crate::base::ranking::ranked;
use crate::base::text::{Name, grouped};
use crate::tournament::{Matchups, MixWeight};

/// What the sides and their fights are called.
pub(super) struct Nouns {
    pub side: &'static str,
    pub fight: &'static str,
    /// Whoever has the first seating.
    pub first: &'static str,
}

impl Nouns {
    pub fn of(result: &Matchups) -> Self {
        match result.teams {
            Some(_) => Self { side: "team", fight: "battle", first: "first-listed team" },
            None if result.has_turn_order => {
                Self { side: "entrant", fight: "duel", first: "first-listed entrant" }
            }
            None => Self { side: "entrant", fight: "duel", first: "first striker" },
        }
    }
}

pub(super) fn is_sampled(result: &Matchups) -> bool {
    result.teams.as_ref().is_some_and(|teams| teams.sampled)
}

/// `8 entrants`, or `56 teams of 3`.
pub(super) fn field(result: &Matchups) -> String {
    let Some(teams) = &result.teams else {
        return counted(result.entrants.len() as u64, "entrant");
    };
    let size = teams.size.map(|size| format!(" of {size}")).unwrap_or_default();
    format!("{}{size}", counted(teams.count, if teams.ordered { "ordered team" } else { "team" }))
}

/// Whether it is the members who are to be level, since the teams are all that they can form.
pub(super) fn weighs_members(result: &Matchups) -> bool {
    result.teams.as_ref().is_some_and(|teams| teams.size.is_some())
}

/// Those who are to be level, each with its share and the ends of its interval.
pub(super) fn weighed(result: &Matchups) -> Vec<(&Name, [f64; 3])> {
    if weighs_members(result) {
        result.members.iter().map(|one| (&one.name, [one.p, one.low, one.high])).collect()
    } else {
        result.entrants.iter().map(|one| (&one.name, [one.p, one.low, one.high])).collect()
    }
}

/// Whether the members' shares say more than their teams' do.
pub(super) fn members_tell(result: &Matchups) -> bool {
    let places: usize = result.entrants.iter().map(|team| team.members.len()).sum();
    weighs_members(result) || places > result.members.len()
}

/// Those who have a part in the equilibrium, the largest first. Among those who are level, luck
/// would decide the weights, so there are none to show.
pub(super) fn mix(result: &Matchups) -> Vec<&MixWeight> {
    let weighty = result.equilibrium.iter().filter(|one| one.weight > 0.0);
    ranked(weighty.filter(|_| result.level.is_empty()), |one| one.weight)
}

/// Whether the game has one answer, in a sentence or two. `show` writes a name.
pub(super) fn answer(result: &Matchups, show: impl Fn(&Name) -> String) -> Vec<String> {
    let side = if is_sampled(result) { "contender" } else { Nouns::of(result).side };
    let outsiders = result.equilibrium.iter().filter(|one| one.weight == 0.0);
    match (&result.answer, outsiders.rev().max_by(|a, b| a.p.total_cmp(&b.p))) {
        _ if !result.level.is_empty() => {
            let all = all_of(result.level.iter().map(&show).collect());
            vec![format!("No {side} clearly beats all the rest. Head to head, {all} are level.")]
        }
        _ if result.exploitability > 0.0 => vec![
            "There is no single answer, and too many contend to find the mix exactly.".into(),
            format!(
                "The best reply to this one takes {}.",
                percent(0.5 + result.exploitability, 1)
            ),
        ],
        (Some(only), Some(reply)) => vec![
            format!("There is one answer: no {side} beats {}.", show(only)),
            format!("The best reply, {}, takes {}.", show(&reply.name), percent(reply.p, 1)),
        ],
        _ => vec![format!(
            "There is no single answer: the mix that no {side} beats has {} of the {}.",
            grouped(mix(result).len() as u64),
            grouped(result.entrants.len() as u64)
        )],
    }
}

/// A difference of two shares, in percentage points.
pub(super) fn points(difference: f64) -> String {
    format!("{:+.1}%", (difference * 1_000.0).round() / 10.0 + 0.0)
}
