//! Tournaments: duels among a roster's entrants, in one of four formats.
//!
//! `contest` has the schedule of a round, and each format's `plan` puts its systems there.

mod contest;
mod entrants;
mod field;
mod knockout;
mod ladder;
mod matchups;
mod results;
mod ring;
mod round;
mod round_robin;
mod swiss;
mod titles;
mod venue;

use std::sync::Arc;

use serde::Serialize;

use self::contest::{Contest, Narrator};
use self::field::StartingField;
pub use self::matchups::{
    BalanceJob, EntrantShare, Matchup, MatchupPoint, MatchupSweep, MatchupSweepJob, Matchups,
    MatchupsJob, MemberShare, MixWeight, TeamField,
};
pub use self::results::{Champion, Standing, Tournament};
use self::ring::Ring;
pub use self::titles::TitleChance;
use self::titles::Titles;
use crate::base::control::{Control, in_parallel};
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::text::same_choice;
use crate::base::tickets::Tickets;
use crate::dice::{Purpose, Streams};
use crate::narration::LoggedEvent;
use crate::scenario::Roster;

/// How a tournament's duels are paired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TournamentFormat {
    /// The two with the most health duel, and the winner keeps its wounds, until one is left.
    #[default]
    Ladder,
    /// Neighbours duel, fresh, and the losers leave.
    Knockout,
    /// Every ordered pair duels once, fresh.
    RoundRobin,
    /// Neighbours in score duel, fresh, for a number of rounds.
    Swiss,
}

/// Reads a format's name, however it is spelt.
impl std::str::FromStr for TournamentFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let formats = || Self::ALL.iter().copied();
        let found = formats().find(|format| same_choice(format.name(), text));
        found.ok_or_else(|| Diagnostic::unknown("format", text, formats().map(Self::name)).into())
    }
}

impl TournamentFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Ladder, Self::Knockout, Self::RoundRobin, Self::Swiss];

    /// Its name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ladder => "ladder",
            Self::Knockout => "knockout",
            Self::RoundRobin => "round-robin",
            Self::Swiss => "swiss",
        }
    }
}

/// A tournament that is being set up, from [`Roster::tournament`].
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `run` is called"]
pub struct TournamentJob<'r> {
    roster: &'r Roster,
    format: TournamentFormat,
    seed: u64,
    shuffle: bool,
    keep_order: bool,
    alone: bool,
    rounds: Option<u32>,
    trials: Option<u64>,
    top: usize,
    control: Control,
}

impl Roster {
    /// Holds a tournament. The result depends on the seed and nothing else.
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
        let (format, control) = (TournamentFormat::Ladder, Control::new());
        TournamentJob {
            roster: self,
            format,
            seed: 0,
            shuffle: false,
            keep_order: false,
            alone: false,
            rounds: None,
            trials: None,
            top: 10,
            control,
        }
    }
}

impl TournamentJob<'_> {
    /// The format. The default is the ladder.
    pub fn format(self, format: TournamentFormat) -> Self {
        Self { format, ..self }
    }

    /// The seed. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether the roster's order is drawn at random.
    pub fn shuffle(self, shuffle: bool) -> Self {
        Self { shuffle, ..self }
    }

    /// Whether every one of the [`trials`](Self::trials) has the roster's order.
    pub fn keep_order(self, keep_order: bool) -> Self {
        Self { keep_order, ..self }
    }

    /// Whether those who were written as teams enter one by one. Otherwise they are refused.
    pub fn alone(self, alone: bool) -> Self {
        Self { alone, ..self }
    }

    /// How many rounds a swiss tournament has. The default is ⌈log₂ n⌉, and the most is 1,000. An
    /// odd field can have no more rounds than entrants, since nobody gets two byes.
    pub fn rounds(self, rounds: u32) -> Self {
        Self { rounds: Some(rounds), ..self }
    }

    /// Holds it this many times, for each entrant's chance of the title. Each time draws the
    /// roster's order anew. The rest of the result is that of the first.
    pub fn trials(self, trials: u64) -> Self {
        Self { trials: Some(trials), ..self }
    }

    /// How many standings the result has. The default is 10, and `usize::MAX` is all.
    pub fn top(self, top: usize) -> Self {
        Self { top, ..self }
    }

    /// Its threads and progress reports.
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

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
        if self.rounds.is_some() && self.format != TournamentFormat::Swiss {
            return Err(Error::new(
                "only a swiss tournament has a number of rounds: use `--format swiss`, or leave it out",
            ));
        }
        if let Some(rounds) = self.rounds {
            swiss::check_rounds(self.roster.len(), rounds)?;
        }
        if self.trials == Some(0) {
            return Err(Error::new("title chances need at least 1 trial"));
        }
        if self.shuffle && self.keep_order {
            return Err(Error::new(
                "the roster's order cannot be both shuffled and kept: choose one",
            ));
        }
        if !self.alone
            && let Some((team, member)) = self.roster.team_of_several()
        {
            let problem =
                format!("`{team}` is a team of several, and a tournament is one against one");
            let hint = "for team against team, use `tiltyard matchups`; to enter each member by itself, add `--alone`";
            return Err(self.roster.locate(Diagnostic::error(problem).hint(hint), member).into());
        }
        let duels = self.expected_duels();
        let serial = narrator.is_some() || self.format == TournamentFormat::Ladder;
        let workers = if serial { 1 } else { self.control.workers(duels / 2_048) };
        let roster = Arc::new(self.roster.clone());
        let mut contest =
            self.plan(Contest::new(&roster, workers, narrator.is_some(), &self.control)?);
        contest.hold(self.seed, self.draws_order(), duels, narrator)?;
        let titles =
            self.trials.map(|trials| self.titles(&roster, trials, &contest)).transpose()?;
        Ok(contest.summarize(&self, titles))
    }

    /// Works out everyone's starting values, and holds no duel.
    pub(crate) fn muster(&self) -> Result<()> {
        StartingField::default().muster(&mut Ring::new(self.roster, false)?, self.seed, false)
    }

    /// In a round-robin all meet all, and those level share the title, so no order favours anyone.
    fn draws_order(&self) -> bool {
        let is_repeated = self.trials.is_some() && self.format != TournamentFormat::RoundRobin;
        self.shuffle || is_repeated && !self.keep_order
    }

    fn expected_duels(&self) -> u64 {
        let entrants = self.roster.len() as u64;
        match self.format {
            TournamentFormat::Ladder | TournamentFormat::Knockout => entrants.saturating_sub(1),
            TournamentFormat::RoundRobin => round_robin::ordered_pairs(self.roster.len()),
            TournamentFormat::Swiss => {
                entrants / 2 * u64::from(swiss::rounds(self.roster.len(), self.rounds))
            }
        }
    }

    /// Gives a contest the entrants and the systems of its format.
    fn plan(&self, mut contest: Contest) -> Contest {
        let count = self.roster.len();
        match self.format {
            TournamentFormat::Ladder => ladder::plan(&mut contest, count),
            TournamentFormat::Knockout => knockout::plan(&mut contest, count),
            TournamentFormat::RoundRobin => round_robin::plan(&mut contest, count),
            TournamentFormat::Swiss => {
                swiss::plan(&mut contest, count, swiss::rounds(count, self.rounds))
            }
        }
        contest
    }

    /// Who won each of the trials, of which the `first` has been held.
    fn titles(&self, roster: &Arc<Roster>, trials: u64, first: &Contest) -> Result<Titles> {
        let (seeds, quiet) = (Streams::new(self.seed, Purpose::Trial), Control::new());
        let workers = self.control.taking(self.roster.footprint()).workers(trials - 1);
        let tickets = Tickets::new(1..trials, workers, &self.control, (1, trials));
        let counts = in_parallel(&mut vec![(); workers], |()| {
            let mut contest = self.plan(Contest::new(roster, 1, false, &quiet)?);
            let mut titles = Titles::default();
            for trial in tickets.draw() {
                match contest.hold(seeds.portable_seed(trial), self.draws_order(), 0, None) {
                    Ok(()) => titles.count(&contest, self.format),
                    Err(error) => tickets.fail(
                        trial,
                        error.note(format!("that is trial {trial} of seed {}", self.seed)),
                    ),
                }
            }
            Ok::<_, Error>(titles)
        })?;
        tickets.finish()?;
        self.control.check()?;
        let mut titles = Titles::default();
        titles.count(first, self.format);
        for count in counts {
            titles.merge(count?);
        }
        Ok(titles)
    }
}
