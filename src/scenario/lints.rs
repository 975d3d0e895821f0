//! Warnings about a cast that loads, and then does something other than what it seems to say.

use foldhash::HashMap;

use super::cast::Cast;
use super::listing::Listing;
use super::roster::Mould;
use super::{Actor, Loader};
use crate::engine::{Format, TurnOrder};
use crate::error::{Diagnostic, Problems};
use crate::source::Span;
use crate::text::{Name, fold};

/// A fighter's part in the raising of the fallen.
#[derive(Clone)]
pub(super) struct Raising {
    /// Whether it heals fallen allies.
    pub raises: bool,
    /// Its `health`, if that is none at all.
    pub no_health: Option<Span>,
}

/// Warns of those whom an ally would raise in vain. `raising` has an entry for each template.
pub(super) fn check_raising(problems: &mut Problems, fight: &[&Actor], raising: &[Raising]) {
    let raisers = fight.iter().filter(|actor| raising[actor.template].raises);
    let raisers = raisers.filter(|actor| raising[actor.template].no_health.is_none());
    let raisers: HashMap<u32, &Name> = raisers.map(|actor| (actor.team, &actor.name)).collect();
    for actor in fight {
        if let Some(health) = &raising[actor.template].no_health
            && let Some(raiser) = raisers.get(&actor.team)
        {
            let message = format!("`{raiser}` cannot raise someone whose `max_health` is 0");
            let hint = "healing stops at the starting health; to bring in someone new, \
                        give a class some `health` and write `summon = \"CLASS\"`";
            problems.add(Diagnostic::warning(message).at(health).hint(hint));
        }
    }
}

impl Loader {
    /// A warning if turns go by speed, and nobody has any.
    pub(super) fn idle_gauges(&self, format: &Format, cast: &Cast) -> Option<Diagnostic> {
        let is_still = cast.templates.iter().all(|one| one.sheet.initiative.number() == Some(0.0));
        let is_idle = format.pace.order == TurnOrder::Speed && is_still;
        let order = self.top.get("turn_order").filter(|_| is_idle)?;
        let hint = "give each an `initiative`, which is what its gauge gains in a round";
        Some(Diagnostic::warning("nobody will ever have a turn").at(&order.span).hint(hint))
    }

    /// A warning if battles will not be in the order that a file of rules has.
    pub(super) fn unread_order(&self) -> Option<Diagnostic> {
        let order = self.unread_order.as_ref().filter(|_| self.top.get("turn_order").is_none())?;
        let message = "`turn_order` is not read from a file of rules: teams act as they are listed";
        let hint = format!("add `--set turn_order={}`", order.text());
        Some(Diagnostic::warning(message).at(order).hint(hint))
    }

    /// A warning if something says who acts first, which has no effect in a duel. `battle` is the
    /// format that teams would have.
    pub(super) fn ignored_order(
        &self,
        battle: Option<&Format>,
        moulds: &[Mould],
    ) -> Option<Diagnostic> {
        const COMMAND: &str = "for battles of one against one, use `matchups` or `balance` with";
        let warn = |key: &str, flags: &str| {
            Diagnostic::warning(format!("`{key}` is ignored here: duellists simply take turns"))
                .hint(format!("{COMMAND} `--team-size 1{flags}`"))
        };
        let is_in_turns =
            battle.is_some_and(|it| matches!(it.pace.order, TurnOrder::Listed | TurnOrder::Teams));
        let has_initiative = |one: &Mould| one.template.sheet.initiative.number() != Some(0.0);
        match (self.top.get("turn_order"), &self.unread_order) {
            _ if moulds.is_empty() => None,
            (Some(order), _) => (!is_in_turns).then(|| warn("turn_order", "").at(&order.span)),
            (None, Some(order)) => {
                Some(warn("turn_order", &format!(" --set turn_order={}", order.text())).at(order))
            }
            (None, None) => (moulds.iter().any(has_initiative))
                .then(|| warn("initiative", " --set turn_order=initiative")),
        }
    }

    /// A warning for each section that decides a scenario's fights, and not a roster's.
    pub(super) fn ignored_sections(&self) -> impl Iterator<Item = Diagnostic> {
        let sections =
            [("ending", "the last side standing wins"), ("goal", "each side plays only to win")];
        sections.into_iter().filter_map(|(key, instead)| {
            let warning = Diagnostic::warning(format!("`[{key}]` is ignored here: {instead}"));
            let hint = "it counts only where the scenario itself is fought, as in `sim` or `sweep`";
            Some(warning.at(&self.top.field(key)?.span).hint(hint))
        })
    }
}

pub(super) const TEAMS_HINT: &str = "for team against team, use `tiltyard matchups --teams`";

/// A warning if these entrants were written as teams.
pub(super) fn dropped_teams(listings: &[Listing]) -> Option<Diagnostic> {
    let mut sizes: HashMap<String, u32> = HashMap::default();
    let (team, span) = listings.iter().find_map(|listing| {
        let team = listing.team.as_ref()?;
        let size = sizes.entry(fold(team.as_str())).or_default();
        *size += listing.count;
        (*size > 1).then_some((team, &listing.span))
    })?;
    let message = format!("teams are ignored here: each member of `{team}` fights alone");
    Some(Diagnostic::warning(message).at(span).hint(TEAMS_HINT))
}
