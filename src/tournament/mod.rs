//! Tournaments: duels among a roster's entrants, in one of four formats.
//!
//! `contest` has the schedule of a round, and each format's `plan` puts its systems there.

mod contest;
mod entrants;
mod field;
mod knockout;
mod ladder;
mod likeness;
mod matchups;
mod pairs;
mod results;
mod ring;
mod round;
mod round_robin;
mod swiss;
mod titles;
mod venue;

use std::sync::Arc;

use self::contest::{Contest, Narrator};
use self::field::StartingField;
pub use self::matchups::{
    BalanceJob, EntrantShare, Matchup, MatchupPoint, MatchupSweep, MatchupSweepJob, Matchups,
    MatchupsJob, MemberShare, MixWeight, RosterWeights, RosterWeightsJob, StatWeight, TeamField,
};
pub use self::results::{Champion, Standing, Tournament};
use self::ring::Ring;
pub use self::titles::TitleChance;
use self::titles::Titles;
use crate::base::{Control, Diagnostic, Result};

use crate::base::tickets::{Tickets, share_in_parts};
use crate::dice::{Purpose, Streams};
use crate::narration::LoggedEvent;
pub use crate::request::TournamentFormat;
use crate::request::{Job, TournamentRequest};
use crate::scenario::Roster;

/// A tournament that is being set up, from [`Roster::tournament`].
pub type TournamentJob<'r> = Job<&'r Roster, TournamentRequest>;

impl Roster {
    /// Holds a tournament. The result depends on the seed and nothing else. With
    /// [`trials`](Job::trials) it has the chances of the title, and the rest is that of the first.
    ///
    /// ```
    /// use tiltyard::{Loader, Rules, TournamentFormat};
    ///
    /// let roster = Loader::new(&Rules::standard()).random_roster(64, &["thief", "wizard"], 1)?;
    /// let result = roster.tournament().format(TournamentFormat::Knockout).run()?;
    /// assert_eq!((result.bouts, result.standings[0].wins), (63, 6));
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn tournament(&self) -> TournamentJob<'_> {
        Job::on(self)
    }
}

impl TournamentJob<'_> {
    /// Holds the tournament.
    pub fn run(self) -> Result<Tournament> {
        self.hold(None)
    }

    /// Holds the tournament, and hands every duel's events to `tell` in order. An error from `tell`
    /// ends it.
    pub fn narrate(self, mut tell: impl FnMut(LoggedEvent) -> Result<()>) -> Result<Tournament> {
        self.hold(Some(&mut tell))
    }

    fn hold(self, narrator: Option<Narrator>) -> Result<Tournament> {
        self.request.check()?;
        if let Some(rounds) = self.request.rounds {
            swiss::check_rounds(self.on.len(), rounds)?;
        }
        if !self.request.alone
            && let Some((team, member)) = self.on.team_of_several()
        {
            let problem =
                format!("`{team}` is a team of several, and a tournament is one against one");
            let hint = "for team against team, use `tiltyard matchups`; to enter each member by itself, add `--alone`";
            return Err(self.on.locate(Diagnostic::error(problem).hint(hint), member).into());
        }
        let duels = self.expected_duels();
        let serial = narrator.is_some() || self.request.format == TournamentFormat::Ladder;
        let workers = if serial { 1 } else { self.control.workers(duels / 2_048) };
        let roster = Arc::new(self.on.clone());
        let mut contest =
            self.plan(Contest::new(&roster, workers, narrator.is_some(), &self.control)?);
        contest.hold(self.request.seed.get(), self.request.draws_order(), duels, narrator)?;
        let titles = self
            .request
            .trials()
            .map(|trials| self.titles(&roster, trials, &contest))
            .transpose()?;
        Ok(contest.summarize(&self, titles))
    }

    /// Works out everyone's starting values, and holds no duel.
    pub(crate) fn muster(&self) -> Result<()> {
        StartingField::default().muster(
            &mut Ring::new(self.on, false)?,
            self.request.seed.get(),
            false,
        )
    }

    fn expected_duels(&self) -> u64 {
        let entrants = self.on.len() as u64;
        match self.request.format {
            TournamentFormat::Ladder | TournamentFormat::Knockout => entrants.saturating_sub(1),
            TournamentFormat::RoundRobin => pairs::ordered_pairs(self.on.len()),
            TournamentFormat::Swiss => {
                entrants / 2 * u64::from(swiss::rounds(self.on.len(), self.request.rounds))
            }
        }
    }

    /// Gives a contest the entrants and the systems of its format.
    fn plan(&self, mut contest: Contest) -> Contest {
        let count = self.on.len();
        match self.request.format {
            TournamentFormat::Ladder => ladder::plan(&mut contest, count),
            TournamentFormat::Knockout => knockout::plan(&mut contest, count),
            TournamentFormat::RoundRobin => round_robin::plan(&mut contest, count),
            TournamentFormat::Swiss => {
                swiss::plan(&mut contest, count, swiss::rounds(count, self.request.rounds))
            }
        }
        contest
    }

    /// Who won each of the trials, of which the `first` has been held.
    fn titles(&self, roster: &Arc<Roster>, trials: u64, first: &Contest) -> Result<Titles> {
        let (request, seed) = (&self.request, self.request.seed.get());
        let (seeds, quiet) = (Streams::new(seed, Purpose::Trial), Control::new());
        let work = |(): &mut (), tickets: &Tickets| {
            let mut contest = self.plan(Contest::new(roster, 1, false, &quiet)?);
            let mut titles = Titles::default();
            for trial in tickets.draw() {
                match contest.hold(seeds.portable_seed(trial), request.draws_order(), 0, None) {
                    Ok(()) => titles.count(&contest, self.request.format),
                    Err(error) => tickets
                        .fail(trial, error.note(format!("that is trial {trial} of seed {seed}"))),
                }
            }
            Ok(titles)
        };
        let workers = self.control.taking(self.on.footprint()).workers(trials - 1);
        let mut titles = share_in_parts(1..trials, &mut vec![(); workers], &self.control, work)?;
        titles.count(first, self.request.format);
        Ok(titles)
    }
}
