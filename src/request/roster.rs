//! The requests in which a roster's entrants meet.

use std::path::PathBuf;

use derive_more::AsMut;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Job;
use super::format::TournamentFormat;
use super::shared::{Between, Seed, Trials};
use super::varied::{Varied, ranges};
#[cfg(feature = "cli")]
use super::words;
use crate::base::{Error, Result};

use crate::scenario::Loader;

/// The options of `tournament`.
#[derive(Clone, Debug, Deserialize, JsonSchema, AsMut)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct TournamentRequest {
    /// Who meets whom
    #[cfg_attr(feature = "cli", arg(long, value_parser = words::Formats, default_value_t))]
    pub(crate) format: TournamentFormat,

    /// How many rounds a swiss tournament has [default: ⌈log₂ n⌉]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub(crate) rounds: Option<u32>,

    /// Draw the roster's order at random
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) shuffle: bool,

    /// With --trials, give every trial the roster's order
    #[cfg_attr(feature = "cli", arg(long, requires = "trials", conflicts_with = "shuffle"))]
    pub(crate) keep_order: bool,

    /// Enter each member of a team by itself
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) alone: bool,

    /// Hold it this many times, each in an order drawn anew, and give each entrant's chance of the title
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    trials: Option<Trials>,

    /// How many standings to show
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = words::count))]
    #[cfg_attr(feature = "cli", arg(default_value_t = TournamentRequest::default().top))]
    pub(crate) top: u64,

    #[as_mut]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) seed: Seed,
}

impl Default for TournamentRequest {
    fn default() -> Self {
        let (format, rounds, shuffle, keep_order, alone, trials, seed) = Default::default();
        Self { format, rounds, shuffle, keep_order, alone, trials, top: 10, seed }
    }
}

impl TournamentRequest {
    pub(crate) fn trials(&self) -> Option<u64> {
        self.trials.map(|trials| trials.0)
    }

    pub(crate) fn top(&self) -> usize {
        self.top.try_into().unwrap_or(usize::MAX)
    }

    pub(crate) fn check(&self) -> Result<()> {
        Err(Error::new(if self.rounds.is_some() && self.format != TournamentFormat::Swiss {
            "only a swiss tournament has a number of rounds: use `--format swiss`, or leave it out"
        } else if self.trials() == Some(0) {
            "title chances need at least 1 trial"
        } else if self.shuffle && self.keep_order {
            "the roster's order cannot be both shuffled and kept: choose one"
        } else {
            return Ok(());
        }))
    }

    /// In a round-robin all meet all, and those level share the title, so no order favours anyone.
    pub(crate) fn draws_order(&self) -> bool {
        let is_repeated = self.trials.is_some() && self.format != TournamentFormat::RoundRobin;
        self.shuffle || is_repeated && !self.keep_order
    }
}

impl<On> Job<On, TournamentRequest> {
    /// The format. The default is the ladder.
    pub fn format(self, format: TournamentFormat) -> Self {
        self.with(|request| request.format = format)
    }

    /// Whether the roster's order is drawn at random.
    pub fn shuffle(self, shuffle: bool) -> Self {
        self.with(|request| request.shuffle = shuffle)
    }

    /// Whether every one of the [`trials`](Self::trials) has the roster's order.
    pub fn keep_order(self, keep_order: bool) -> Self {
        self.with(|request| request.keep_order = keep_order)
    }

    /// Whether those who were written as teams enter one by one. Otherwise they are refused.
    pub fn alone(self, alone: bool) -> Self {
        self.with(|request| request.alone = alone)
    }

    /// How many rounds a swiss tournament has. The default is ⌈log₂ n⌉, and the most is 1,000. An
    /// odd field can have no more rounds than entrants, since nobody gets two byes.
    pub fn rounds(self, rounds: u32) -> Self {
        self.with(|request| request.rounds = Some(rounds))
    }

    /// How many standings the result has. The default is 10, and `usize::MAX` is all.
    pub fn top(self, top: usize) -> Self {
        self.with(|request| request.top = top as u64)
    }
}

/// Who meets whom, if not entrants by themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct Meeting {
    /// Have every team of N entrants fight every other, or the contenders if they are too many
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub(crate) team_size: Option<usize>,

    /// With --team-size, let a team have an entrant more than once
    #[cfg_attr(feature = "cli", arg(long, requires = "team_size"))]
    pub(crate) repeats: bool,

    /// With --team-size, make each order of the members a team of its own [default: each battle draws it]
    #[cfg_attr(feature = "cli", arg(long, requires = "team_size"))]
    pub(crate) ordered: bool,

    /// Match the teams that the characters are in [default: if any has several members]
    #[cfg_attr(feature = "cli", arg(long, conflicts_with = "team_size"))]
    pub(crate) teams: bool,

    /// Have each duel by itself, whatever its team
    #[cfg_attr(feature = "cli", arg(long, conflicts_with_all = ["team_size", "teams"]))]
    pub(crate) alone: bool,
}

impl<On, R: AsMut<Meeting>> Job<On, R> {
    /// Has every team of `size` entrants fight every other, in battles, each of which draws its
    /// members' order. Among more than 256 teams it searches for the contenders, and only those all
    /// meet. A member's share is the mean share of the teams that have it.
    ///
    /// ```
    /// let roster = tiltyard::Loader::new(&tiltyard::Rules::standard()).open("arena")?.roster()?;
    /// let result = roster.matchups().team_size(2).trials(10).run()?;
    /// assert_eq!((result.entrants.len(), result.members.len()), (15, 6));
    /// assert_eq!(result.entrants[0].members, ["Sentinel", "Archer"]);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn team_size(self, size: usize) -> Self {
        self.meeting(|it| Meeting { team_size: Some(size), teams: false, alone: false, ..it })
    }

    /// With a [`team_size`](Self::team_size), lets a team have an entrant more than once.
    pub fn repeats(self, repeats: bool) -> Self {
        self.meeting(|it| Meeting { repeats, ..it })
    }

    /// With a [`team_size`](Self::team_size), makes each order of the members a team of its own.
    pub fn ordered(self, ordered: bool) -> Self {
        self.meeting(|it| Meeting { ordered, ..it })
    }

    /// Has each entrant duel by itself, whatever team it was written in.
    pub fn alone(self) -> Self {
        self.meeting(|it| Meeting { team_size: None, teams: false, alone: true, ..it })
    }

    /// Matches the teams that the entrants were written in, in battles, even if each has one member.
    pub fn teams(self) -> Self {
        self.meeting(|it| Meeting { team_size: None, teams: true, alone: false, ..it })
    }

    fn meeting(self, change: impl FnOnce(Meeting) -> Meeting) -> Self {
        self.with(|request| *request.as_mut() = change(*request.as_mut()))
    }
}

/// The options of `matchups`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, AsMut)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct MatchupsRequest {
    #[as_mut]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) meeting: Meeting,

    /// How many fights each pair has in each seating [default: 1,000, or fewer among many teams]
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub(crate) trials: Option<Trials>,

    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) varied: Varied,

    /// Fail when an entrant's overall share, or with --team-size a member's, is clearly outside this
    /// range: LOW,HIGH or LOW..HIGH
    #[cfg_attr(feature = "cli", arg(long, value_name = "LOW,HIGH"))]
    pub(crate) between: Option<Between>,

    #[as_mut]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) seed: Seed,
}

impl<On> Job<On, MatchupsRequest> {
    /// Expects every entrant's overall share to be in this range; with a team size, every member's.
    pub fn between(self, low: f64, high: f64) -> Self {
        self.with(|request| request.between = Some(Between(low, high)))
    }
}

impl<F> Job<(&Loader, F), MatchupsRequest> {
    /// Adds a path and its values, as in [`Loader::sweep`].
    pub fn vary(self, path: &str, values: &str) -> Self {
        self.with(|request| request.varied.vary.push((path.into(), values.into())))
    }

    /// Takes a point from each row of a table whose headings are paths.
    pub fn points(self, table: impl Into<PathBuf>) -> Self {
        self.with(|request| request.varied.points = Some(table.into()))
    }
}

/// The options of `balance`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, AsMut)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct BalanceRequest {
    /// A path that may change, and its range: FROM..TO[:STEP], a list, or -50%..+50% if none is
    /// given. Each match of a * varies by itself (repeatable)
    #[serde(deserialize_with = "ranges")]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH[=RANGE]", required = true))]
    #[cfg_attr(feature = "cli", arg(value_parser = words::range))]
    pub(crate) vary: Vec<(String, String)>,

    /// The range for every entrant's overall share: LOW,HIGH or LOW..HIGH
    #[cfg_attr(feature = "cli", arg(long, value_name = "LOW,HIGH", default_value_t))]
    pub(crate) between: Between,

    #[as_mut]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) meeting: Meeting,

    /// How many fights each pair has in each seating, to judge a patch and to confirm the answer
    /// [default: what the range needs]
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    trials: Option<Trials>,

    #[as_mut]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) seed: Seed,
}

impl BalanceRequest {
    /// The matchups that it is to bring into range.
    pub(crate) fn matchups(&self) -> MatchupsRequest {
        let Self { between, meeting, trials, seed, .. } = *self;
        MatchupsRequest { meeting, trials, varied: Varied::default(), between: Some(between), seed }
    }
}

impl<On> Job<On, BalanceRequest> {
    /// Adds a path and its range, as in [`Loader::patch`].
    pub fn vary(self, path: &str, range: &str) -> Self {
        self.with(|request| request.vary.push((path.into(), range.into())))
    }

    /// The range for every share. The default is 0.45 to 0.55.
    pub fn between(self, low: f64, high: f64) -> Self {
        self.with(|request| request.between = Between(low, high))
    }
}
