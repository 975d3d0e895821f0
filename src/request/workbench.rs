//! The requests that change a scenario's numbers, to see what follows.

use std::path::PathBuf;

use derive_more::AsMut;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Job;
use super::roster::{MatchupsRequest, Meeting};
use super::scenario::Spread;
use super::shared::{MaxStates, Method, Seed, TOLERANCE, Trials};
use super::varied::{Varied, ranges};
#[cfg(feature = "cli")]
use super::words;
use crate::base::{Diagnostic, Result};
use crate::scenario::Loader;

/// The options of `sweep`. Its formulas read metrics' means, outcomes' shares and varied numbers.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, AsMut)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct SweepRequest {
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) varied: Varied,

    /// How many runs at each point [default: 100,000]
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    trials: Option<Trials>,

    #[as_mut(Method, MaxStates, Seed)]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) method: Method,

    #[as_mut]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) spread: Spread,

    /// Keep the points where this holds, as in 'party > 0.9 and rounds < 6' (repeatable)
    #[cfg_attr(feature = "cli", arg(long, value_name = "CONDITION", allow_hyphen_values = true))]
    pub(crate) r#where: Vec<String>,

    /// Order the points by this, lowest first; -party puts the highest first (repeat to break ties)
    #[cfg_attr(feature = "cli", arg(long, value_name = "FORMULA", allow_hyphen_values = true))]
    pub(crate) sort: Vec<String>,

    /// Keep the first N points, of each group with --per
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = words::count))]
    top: Option<u64>,

    /// Group the points by this formula or varied path, and keep the top of each: 1 by default
    #[cfg_attr(feature = "cli", arg(long, value_name = "FORMULA", allow_hyphen_values = true))]
    pub(crate) per: Option<String>,
}

impl SweepRequest {
    pub(crate) fn trials(&self) -> u64 {
        Trials::or(self.trials, 100_000)
    }

    pub(crate) fn top(&self) -> Option<u64> {
        self.top.or(self.per.is_some().then_some(1))
    }
}

impl<On> Job<On, SweepRequest> {
    /// Adds a path, as [`Loader::set`] takes it, and its values: `1,2,5`, `FROM..TO[:STEP]`,
    /// `-25%..+25%[:5%]` of today's value, or `@FILE` for every class of a file.
    pub fn vary(self, path: &str, values: &str) -> Self {
        self.with(|request| request.varied.vary.push((path.into(), values.into())))
    }

    /// Takes a point from each row of a table whose headings are paths.
    pub fn points(self, table: impl Into<PathBuf>) -> Self {
        self.with(|request| request.varied.points = Some(table.into()))
    }

    /// Keeps only the points where `condition` holds, as `--where` does. It is a formula over
    /// metrics' means, outcomes' shares (`party` or `outcome.party`) and varied numbers.
    ///
    /// ```
    /// use tiltyard::{Loader, Rules};
    ///
    /// let loader = Loader::new(&Rules::standard()).open("heroes-v-ogres")?;
    /// let sweep = loader.sweep().vary("class.ogre.health", "500..1500:500").trials(1_000);
    /// let hardest = sweep.filter("heroes > 0.6").sort("heroes").top(1).run()?;
    /// assert_eq!(hardest.points[0].values["class.ogre.health"].as_str(), "1000");
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn filter(self, condition: &str) -> Self {
        self.with(|request| request.r#where.push(condition.into()))
    }

    /// Orders the points by such a formula, lowest first. Another call breaks its ties.
    pub fn sort(self, formula: &str) -> Self {
        self.with(|request| request.sort.push(formula.into()))
    }

    /// Keeps only the first so many points, of each group if there are groups.
    pub fn top(self, points: u64) -> Self {
        self.with(|request| request.top = Some(points))
    }

    /// Groups the points by such a formula, or by a varied path, and keeps the `top` of each group,
    /// which is 1 by default.
    pub fn per(self, formula: &str) -> Self {
        self.with(|request| request.per = Some(formula.into()))
    }
}

/// The options of `weights`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, AsMut)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct WeightsRequest {
    /// Weigh only the numbers at or below this path, which may have * (repeatable) [default: every
    /// number that the scenario uses, or each entrant's stats]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH", value_parser = words::path))]
    pub(crate) vary: Vec<String>,

    /// In place of numbers, weigh starting with one more of this item, card or action, or of each of
    /// the `items`, `cards` or `rewards` (repeatable, or with commas)
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", value_delimiter = ','))]
    pub(crate) add: Vec<String>,

    /// The character that gets what is added [default: the first]
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHARACTER"))]
    pub(crate) to: Option<String>,

    /// The outcome or metric to watch [default: the first team's share, or that of --to's]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) of: Option<String>,

    #[as_mut]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) meeting: Meeting,

    /// How many runs for each number [default: 20,000]
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    trials: Option<Trials>,

    #[as_mut(Method, MaxStates, Seed)]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) method: Method,
}

impl WeightsRequest {
    /// How many are weighed at once.
    pub(crate) const MOST_NUMBERS: usize = 2_000;

    pub(crate) fn trials(&self) -> u64 {
        Trials::or(self.trials, 20_000)
    }

    /// Whether it says how the entrants of a roster are to meet.
    pub(crate) fn has_meeting(&self) -> bool {
        self.meeting != Meeting::default()
    }

    /// The matchups in which it weighs a roster.
    pub(crate) fn matchups(&self) -> MatchupsRequest {
        MatchupsRequest { meeting: self.meeting, seed: self.method.seed, ..Default::default() }
    }

    pub(crate) fn check_for_roster(&self) -> Result<()> {
        let given = [
            ("--of", self.of.is_some()),
            ("--exact", self.method.exact),
            ("--add", !self.add.is_empty()),
            ("--to", self.to.is_some()),
        ];
        given.into_iter().find(|flag| flag.1).map_or(Ok(()), |(flag, _)| {
            let problem =
                Diagnostic::error(format!("`{flag}` is for a scenario, and not for a roster"));
            Err(problem.hint("leave it out, to sample each entrant's share of its fights").into())
        })
    }
}

impl<On> Job<On, WeightsRequest> {
    /// Weighs only the numbers at or below the paths that are given so. A path may have `*`, and
    /// one that leads right to a formula adds 1 to it.
    pub fn vary(self, path: &str) -> Self {
        self.with(|request| request.vary.push(path.into()))
    }

    /// In place of numbers, weighs starting with one more of an item, a card or an action. `"items"`,
    /// `"cards"` and `"rewards"` stand for each of those.
    ///
    /// ```
    /// let loader = tiltyard::Loader::new(&tiltyard::Rules::standard()).open("ten-floors")?;
    /// let result = loader.weights().adding("rewards").seed(1).trials(1_000).run()?;
    /// assert_eq!(result.weights[0].path, "character.Delver.inventory.herbs");
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn adding(self, name: &str) -> Self {
        self.with(|request| request.add.push(name.into()))
    }

    /// The character that gets what is added, and whose team is then watched. The default is the first.
    pub fn to(self, character: &str) -> Self {
        self.with(|request| request.to = Some(character.into()))
    }

    /// The outcome or metric to watch. The default is the first team's share, or where there are
    /// no teams the mode's last metric.
    pub fn of(self, name: &str) -> Self {
        self.with(|request| request.of = Some(name.into()))
    }
}

/// The options of `tune`.
#[derive(Clone, Debug, Deserialize, JsonSchema, AsMut)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub struct TuneRequest {
    /// A path to tune and its range: FROM..TO[:STEP], a list, or -50%..+50% if none is given. The
    /// step is 1, or 0.01 if an end has a decimal point. Each match of a * varies by itself (repeatable)
    #[serde(deserialize_with = "ranges")]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH[=RANGE]", required = true))]
    #[cfg_attr(feature = "cli", arg(value_parser = words::range))]
    pub(crate) vary: Vec<(String, String)>,

    /// An outcome and its share, or a metric and its mean: party=0.7, party=0.6..0.7, "deaths<=0.1"
    /// or "rounds>=5" (repeatable)
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME=P", required = true))]
    pub(crate) target: Vec<String>,

    /// How near to a target of one value counts as reached
    #[cfg_attr(feature = "cli", arg(long, value_name = "P", default_value_t = TOLERANCE))]
    #[cfg_attr(feature = "cli", arg(allow_negative_numbers = true))]
    pub(crate) tolerance: f64,

    /// The most runs for one value, and the runs that confirm the answer [default: what the
    /// targets need, up to 1,000,000]
    #[as_mut]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    trials: Option<Trials>,

    #[as_mut(Method, MaxStates, Seed)]
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(crate) method: Method,
}

impl Default for TuneRequest {
    fn default() -> Self {
        let (vary, target, trials, method) = Default::default();
        Self { vary, target, tolerance: TOLERANCE, trials, method }
    }
}

impl TuneRequest {
    pub(crate) fn trials(&self) -> Option<u64> {
        self.trials.map(|trials| trials.0)
    }
}

impl<On> Job<On, TuneRequest> {
    /// How near to a target of one value counts as reached. The default is 0.01.
    pub fn tolerance(self, tolerance: f64) -> Self {
        self.with(|request| request.tolerance = tolerance)
    }
}

impl Job<&Loader, TuneRequest> {
    /// Adds a path and its range: `FROM..TO[:STEP]`, `-25%..+25%` or a list in rising order. Each
    /// match of a `*` varies by itself.
    pub fn vary(self, path: &str, range: &str) -> Self {
        self.with(|request| request.vary.push((path.into(), range.into())))
    }

    /// Adds a target for an outcome's share or a metric's mean: `NAME=LOW..HIGH`, `NAME<=MOST`,
    /// `NAME>=LEAST`, or `NAME=VALUE` within the tolerance.
    pub fn target(self, target: &str) -> Self {
        self.with(|request| request.target.push(target.into()))
    }
}
