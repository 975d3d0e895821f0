//! The teams that a roster's entrants were written in.

use indexmap::IndexMap;

use super::Roster;
use crate::base::{Diagnostic, Name, fold};
use crate::scenario::needs::{self, Participant};

impl Roster {
    /// The teams that its entrants were written in. One without a `team` is a team by itself.
    pub(crate) fn teams(&self) -> Vec<(Name, Vec<u32>)> {
        let mut teams: IndexMap<(String, Option<usize>), (Name, Vec<u32>)> = IndexMap::new();
        for entrant in 0..self.len() {
            let (name, alone) = match self.teams.get(entrant).filter(|team| !team.is_empty()) {
                Some(team) => (team.into(), None),
                None => (self.name(entrant), Some(entrant)),
            };
            let team = teams.entry((fold(name.as_str()), alone)).or_insert((name, Vec::new()));
            team.1.push(entrant as u32);
        }
        teams.into_values().collect()
    }

    /// Whether any entrant was written with a `team`.
    pub(crate) fn has_teams(&self) -> bool {
        !self.teams.text.is_empty()
    }

    /// Where a team of several was written, if there is one and it has anyone to meet.
    pub(crate) fn team_of_several(&self) -> Option<(Name, usize)> {
        let teams = self.has_teams().then(|| self.teams()).filter(|teams| teams.len() > 1)?;
        teams.into_iter().find(|team| team.1.len() > 1).map(|team| (team.0, team.1[0] as usize))
    }

    /// Checks that `mates` have every stat that they will read of their allies.
    pub(crate) fn check_mates(&self, mates: &[u32]) -> Result<(), Diagnostic> {
        let names: Vec<Name> = mates.iter().map(|&mate| self.name(mate as usize)).collect();
        let participant = |(&mate, name)| {
            let mould = self.kind(self.entrants[mate as usize]).0;
            Participant { name, template: &self.moulds[mould].template, team: 0 }
        };
        let team: Vec<Participant> = mates.iter().zip(&names).map(participant).collect();
        needs::raised_in_vain(&team).into_iter().next().map_or(Ok(()), Err)?;
        let rulebook = &self.ruleset.rulebook;
        let Some(&(need, owner, lacker)) = needs::unmet(rulebook, &team).first() else {
            return Ok(());
        };
        let (stat, owner, lacker) = (rulebook.stat_name(need.stat), &names[owner], &names[lacker]);
        let message = format!("`{lacker}` has no stat `{stat}`, which its ally `{owner}` needs");
        let hint = format!("add `{stat} = …` to its `stats`");
        Err(need.span.error(message).hint(hint))
    }
}
