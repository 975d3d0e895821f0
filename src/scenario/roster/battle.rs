//! A roster's entrants, seated for battles in teams.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::Roster;
use crate::base::error::{Diagnostic, Result};
use crate::base::text::{Name, fold};
use crate::compile::Template;
use crate::engine::{Format, Reserve, Ruleset, Seat, Team};
use crate::narration::Voice;
use crate::scenario::needs::{self, Participant};
use crate::scenario::{Actor, Plan, Scenario};

/// By the moulds of its two corners, each duel that has been asked for.
pub(super) type Duels = Vec<OnceLock<Box<[OnceLock<Box<Scenario>>]>>>;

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
        needs::unmet(&self.ruleset.rulebook, &team).first().map_or(
            Ok(()),
            |&(need, owner, lacker)| {
                let (stat, owner, lacker) =
                    (self.ruleset.rulebook.stat_name(need.stat), &names[owner], &names[lacker]);
                let message =
                    format!("`{lacker}` has no stat `{stat}`, which its ally `{owner}` needs");
                let hint = format!("add `{stat} = …` to its `stats`");
                Err(Diagnostic::error(message).at(&need.span).hint(hint))
            },
        )
    }

    /// A battle of two sides, each with `copies` seats in a row for every entrant. Nobody is in it
    /// until a run is started among some of the seats.
    pub(crate) fn battle(&self, copies: usize) -> Scenario {
        let side = |team| {
            let seats = (0..self.len()).flat_map(|entrant| std::iter::repeat_n(entrant, copies));
            seats.map(move |entrant| {
                Actor::new(self.name(entrant), self.entrants[entrant] as usize, team)
            })
        };
        let templates = (0..self.kinds() as u32).map(|kind| self.template(kind)).collect();
        let format = Format { voice: Voice::Battle, ..self.format };
        self.scenario(templates, side(0).chain(side(1)).collect(), format)
    }

    /// A duel between two moulds, for those who plan in it. It has the seats that a ring has.
    pub(crate) fn duel(&self, moulds: [u32; 2]) -> &Scenario {
        let row = self.duels[moulds[0] as usize]
            .get_or_init(|| self.moulds.iter().map(|_| OnceLock::new()).collect());
        row[moulds[1] as usize].get_or_init(|| {
            let templates = moulds.map(|mould| self.moulds[mould as usize].template.clone());
            let cast = (0..2).map(|corner| Actor::new(Name::default(), corner, corner as u32));
            Box::new(self.scenario(templates.into(), cast.collect(), self.format))
        })
    }

    /// A scenario of two teams, with no characters.
    fn scenario(
        &self,
        mut templates: Vec<Template>,
        mut cast: Vec<Actor>,
        mut format: Format,
    ) -> Scenario {
        let reserves = self.reserves(cast.len(), &format);
        let ruleset = self.ruleset_for(cast.len() as u32, &reserves);
        for reserve in &reserves {
            cast.extend(
                reserve
                    .seats
                    .clone()
                    .map(|_| Actor::new(reserve.name.clone(), templates.len(), reserve.team)),
            );
            templates.push(self.summonses.get(reserve.class).1.clone());
        }
        format.pace.summons = !reserves.is_empty();
        for actor in cast.iter_mut().filter(|_| !self.stakes.is_empty()) {
            (actor.is_watched, actor.counters) = (true, self.stakes.counters.clone());
        }
        Scenario {
            title: Name::default(),
            plan: Plan::Battle { encounters: Vec::new(), recruits: 0 },
            format,
            ruleset,
            templates,
            cast,
            characters: 0,
            reserves,
            outcomes: self.stakes.outcomes.clone(),
            sides: 2,
            endings: self.stakes.endings.clone(),
            metrics: self.stakes.metrics.clone(),
            expectations: Vec::new(),
            fingerprint: 0,
            strategy: Default::default(),
            playbook: Default::default(),
            played: Default::default(),
            warnings: Vec::new(),
        }
    }

    /// Its rules, where each side has half of so many `seats` and its `reserves`.
    pub(super) fn ruleset_for(&self, seats: u32, reserves: &[Reserve]) -> Ruleset {
        let side = |team: u32| {
            let summoned =
                reserves.iter().filter(|it| it.team == team).flat_map(|it| it.seats.clone());
            let seats = (team * seats / 2..(team + 1) * seats / 2).chain(summoned);
            Team { members: Vec::new(), visitors: seats.map(Seat).collect() }
        };
        let mut ruleset = self.ruleset.clone();
        if !self.stakes.is_empty() {
            Arc::make_mut(&mut ruleset.rulebook).teams = vec![side(0), side(1)];
        }
        ruleset
    }

    /// The seats for whatever any entrant can summon, on either of two teams that have `seats`
    /// between them.
    pub(crate) fn reserves(&self, seats: usize, format: &Format) -> Vec<Reserve> {
        let everyone =
            (0..2).flat_map(|team| self.moulds.iter().map(move |mould| (team, &mould.template)));
        self.summonses.reserves(everyone, |_| seats as u32 / 2, seats, format)
    }

    /// A kind's mould, with its blanks filled in.
    fn template(&self, kind: u32) -> Template {
        let (mould, values) = self.kind(kind);
        let mut template = self.moulds[mould].template.clone();
        let stats = &mut Arc::make_mut(&mut template.fighter.sheet).stats;
        self.moulds[mould]
            .blanks
            .iter()
            .zip(values)
            .for_each(|(&stat, value)| stats.set(stat, value));
        template
    }
}
