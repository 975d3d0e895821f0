//! Matchups at every combination of some values.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Serialize;

use super::{MOST_ENTRANTS, Matchup, Matchups, MatchupsJob, Sides, Terms};
use crate::analysis::{Grid, Loading, Setting, Varied};
use crate::base::control::Control;
use crate::base::error::{Diagnostic, Result};
use crate::base::memory::threads_that_fit;
use crate::base::text::{Name, grouped};
use crate::scenario::{Loader, Roster};

/// The result of [`Loader::sweep_matchups`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MatchupSweep {
    /// The seed of every point.
    pub seed: u64,
    /// How many duels each pair had in each seating, at each point.
    pub trials: u64,
    /// Whether every point passed.
    pub passed: bool,
    /// Every combination. The last path changes fastest.
    pub points: Vec<MatchupPoint>,
}

/// One combination of values, and the matchups there.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MatchupPoint {
    /// Each varied path's value.
    pub values: IndexMap<Name, Setting>,
    /// What came of them.
    #[serde(flatten)]
    pub matchups: Matchups,
}

/// A sweep of matchups that is being set up, from [`Loader::sweep_matchups`].
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `run` is called"]
pub struct MatchupSweepJob<'l, F> {
    loader: &'l Loader,
    roster: F,
    varied: Varied,
    terms: Terms,
}

impl Loader {
    /// [`Roster::matchups`] at every combination of some values, on the same seed. `roster` makes
    /// the entrants from this loader as it is at each point.
    ///
    /// ```
    /// use tiltyard::{Loader, Rules};
    ///
    /// let loader = Loader::new(&Rules::standard()).text("pair.toml", r#"
    ///     character = [{ name = "Ash", health = 9, melee = 3 }, { name = "Birch", health = 9, melee = 3 }]
    /// "#)?;
    /// let sweep = loader.sweep_matchups(Loader::roster).vary("character.Ash.melee", "2,3,5").run()?;
    /// let shares: Vec<f64> = sweep.points.iter().map(|point| point.matchups.entrants[0].p).collect();
    /// assert_eq!(shares, [0.0, 0.5, 1.0]);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn sweep_matchups<F: Fn(&Self) -> Result<Roster>>(
        &self,
        roster: F,
    ) -> MatchupSweepJob<'_, F> {
        MatchupSweepJob { loader: self, roster, varied: Varied::default(), terms: Terms::default() }
    }
}

impl<F: Fn(&Loader) -> Result<Roster>> MatchupSweepJob<'_, F> {
    /// Adds a path, as [`Loader::set`] takes it, and its values: `1,2,5`, `FROM..TO[:STEP]`,
    /// `-25%..+25%[:5%]` of today's value, or `@FILE` for every class of a file.
    pub fn vary(mut self, path: &str, values: &str) -> Self {
        self.varied.paths.push((path.into(), values.into()));
        self
    }

    /// Takes a point from each row of a table whose headings are paths.
    pub fn points(mut self, table: impl Into<PathBuf>) -> Self {
        self.varied.points = Some(table.into());
        self
    }

    /// The seed. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.terms.seed = seed;
        self
    }

    /// How many duels each pair has in each seating. The default is 1,000.
    pub fn trials(mut self, trials: u64) -> Self {
        self.terms.trials = Some(trials);
        self
    }

    /// As [`MatchupsJob::team_size`].
    pub fn team_size(mut self, size: usize) -> Self {
        self.terms.sides = Sides::Sized(size);
        self
    }

    /// As [`MatchupsJob::repeats`].
    pub fn repeats(mut self, repeats: bool) -> Self {
        self.terms.repeats = repeats;
        self
    }

    /// As [`MatchupsJob::ordered`].
    pub fn ordered(mut self, ordered: bool) -> Self {
        self.terms.ordered = ordered;
        self
    }

    /// As [`MatchupsJob::alone`].
    pub fn alone(mut self) -> Self {
        self.terms.sides = Sides::Alone;
        self
    }

    /// As [`MatchupsJob::teams`].
    pub fn teams(mut self) -> Self {
        self.terms.sides = Sides::Written;
        self
    }

    /// Expects every entrant's overall share to be in this range, at every point.
    pub fn between(mut self, low: f64, high: f64) -> Self {
        self.terms.between = Some([low, high]);
        self
    }

    /// Its threads, and its progress reports, which count points.
    pub fn control(mut self, control: Control) -> Self {
        self.terms.control = control;
        self
    }

    /// Visits every point.
    pub fn run(mut self) -> Result<MatchupSweep> {
        let grid = Grid::parse(self.loader, &self.varied)?;
        grid.rehearse(&self.roster)?;
        let meets_itself = matches!(self.terms.sides, Sides::Sized(_));
        grid.check_hold(&Loading { load: &self.roster, meets_itself })?;
        // A varied `count` may make a team of several at only one end, and all points must be alike.
        let [first, last] = [0, grid.len() - 1].map(|at| grid.at(&grid.point(at), &self.roster));
        let (first, last) = (first?, last?);
        let fuller = if first.team_of_several().is_some() { &first } else { &last };
        (self.terms.sides, self.terms.other_points) =
            (self.terms.sides.among(fuller), grid.len() - 1);
        if self.terms.sides == Sides::Alone {
            check_room(grid.len(), first.len())?;
        }
        let visit = |index| {
            self.terms.control.check()?;
            let control = self.terms.control.clone().within(index, grid.len());
            let (values, terms) = (grid.point(index), Terms { control, ..self.terms });
            let hold =
                |loader: &Loader| MatchupsJob { roster: &(self.roster)(loader)?, terms }.run();
            Ok(MatchupPoint { matchups: grid.at(&values, hold)?, values })
        };
        let points: Vec<_> = (0..grid.len()).map(visit).collect::<Result<_>>()?;
        let passed = points.iter().all(|point| point.matchups.passed);
        let trials = points.iter().map(|point| point.matchups.trials).min().unwrap_or(0);
        Ok(MatchupSweep { seed: self.terms.seed, trials, passed, points })
    }
}

/// The result keeps every pair at every point, so one that cannot fit is refused before the work.
fn check_room(points: u64, entrants: usize) -> Result<(), Diagnostic> {
    /// A result this small is always attempted.
    const SMALL: u64 = 256 << 20;
    // Too many entrants have an error of their own.
    let each = if entrants > MOST_ENTRANTS { 0 } else { entrants * entrants.saturating_sub(1) };
    let pairs = points * each as u64;
    let bytes = pairs * size_of::<Matchup>() as u64;
    if bytes <= SMALL || threads_that_fit(bytes) != Some(0) {
        return Ok(());
    }
    let problem = format!("this sweep has {} pairs, more than the limit of memory", grouped(pairs));
    Err(Diagnostic::error(problem).hint("take fewer points at a time, or list fewer entrants"))
}
