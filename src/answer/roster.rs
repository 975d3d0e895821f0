//! The answers in which a roster's entrants meet.

use super::{Entrants, Host, job};
use crate::analysis::Patch;
use crate::base::{Diagnostic, Error, Result};
use crate::narration::LoggedEvent;
use crate::request::{BalanceRequest, MatchupsRequest, Meeting, TournamentRequest, WeightsRequest};
use crate::scenario::{Loader, Roster, path_keys};
use crate::tournament::{MatchupSweep, Matchups, RosterWeights, Tournament};

/// Hears each event of each duel.
pub type Narrator<'n> = &'n mut dyn FnMut(LoggedEvent) -> Result<()>;

/// What `matchups` finds.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a command has only one")]
pub enum Matched {
    /// Where nothing is varied.
    Once(Matchups),
    /// At each point.
    Swept(MatchupSweep),
}

impl TournamentRequest {
    /// See [`Roster::tournament`].
    pub fn answer(
        mut self,
        roster: &Roster,
        narrator: Option<Narrator>,
        host: &mut dyn Host,
    ) -> Result<Tournament> {
        self.seed.settle(host);
        let is_repeated = self.trials().is_some();
        let job = job(roster, self, host, if is_repeated { "trials" } else { "duels" });
        let mut result = match narrator {
            Some(tell) => job.narrate(tell)?,
            None => job.run()?,
        };
        // Entrants drawn at random are in a random order already, but the same one in every trial.
        result.order_matters &= !roster.is_drawn || is_repeated;
        Ok(result)
    }
}

impl MatchupsRequest {
    /// See [`Roster::matchups`] and [`Loader::sweep_matchups`].
    pub fn answer(
        mut self,
        loader: &Loader,
        entrants: &Entrants,
        host: &mut dyn Host,
    ) -> Result<Matched> {
        self.meeting.check()?;
        let roster = |loader: &Loader| entrants.roster(loader);
        if !self.varied.vary.is_empty() || self.varied.points.is_some() {
            self.varied.warn(loader, |first| Ok(roster(first)?.warnings().to_vec()), host)?;
            self.seed.settle(host);
            return job((loader, roster), self, host, "points").run().map(Matched::Swept);
        }
        let (roster, Meeting { team_size, teams, alone, .. }) = (roster(loader)?, self.meeting);
        host.warn(roster.warnings());
        self.seed.settle(host);
        let in_teams = teams || team_size.is_some() || !alone && roster.team_of_several().is_some();
        job(&roster, self, host, if in_teams { "battles" } else { "trials" })
            .run()
            .map(Matched::Once)
    }
}

impl BalanceRequest {
    /// See [`Loader::balance`].
    pub fn answer(
        mut self,
        loader: &Loader,
        entrants: &Entrants,
        host: &mut dyn Host,
    ) -> Result<Patch> {
        self.check(entrants)?;
        let roster = |loader: &Loader| entrants.roster(loader);
        // The files need not load without the varied values.
        if let Ok(roster) = roster(loader) {
            host.warn(roster.warnings());
        }
        self.seed.settle(host);
        let patch = job((loader, roster), self, host, "measurements").run()?;
        Ok(Patch { title: entrants.title().into(), ..patch })
    }

    /// Refuses what can be refused before anything is loaded.
    pub(crate) fn check(&self, entrants: &Entrants) -> Result<()> {
        let is_table = entrants.table().is_some() || matches!(entrants, Entrants::Piped(_));
        let mut paths = self.vary.iter().map(|(path, _)| path);
        if is_table && let Some(path) = paths.find(|path| path_keys(path)[0] == "character") {
            let problem = format!("`{path}` does not reach the rows of a roster that is a table");
            let hint = "name the table in the `include` of a TOML file, balance that file, and \
                        vary `class.*.KEY`";
            return Err(Diagnostic::error(problem).hint(hint).into());
        }
        self.meeting.check()
    }
}

impl WeightsRequest {
    /// See [`Loader::roster_weights`].
    pub fn answer_for_roster(
        mut self,
        loader: &Loader,
        entrants: &Entrants,
        host: &mut dyn Host,
    ) -> Result<RosterWeights> {
        self.meeting.check()?;
        self.check_for_roster()?;
        host.warn(entrants.roster(loader)?.warnings());
        self.method.settle(host)?;
        let loader = entrants.with_paths(loader)?;
        job(loader.roster_weights().on, self, host, "numbers").run()
    }
}

impl Meeting {
    /// A job's setters cannot contradict each other, but options can.
    fn check(self) -> Result<()> {
        let is_sized = self.team_size.is_some();
        Err(Error::new(if self.teams && is_sized {
            "give `teams` for the file's own teams or `team_size` for every team, not both"
        } else if (self.repeats || self.ordered) && !is_sized {
            "`repeats` and `ordered` need a `team_size`"
        } else if self.alone && (self.teams || is_sized) {
            "`alone` is for duels: leave out `teams` and `team_size`"
        } else {
            return Ok(());
        }))
    }
}
