//! Matchups at every combination of some values.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::{MOST_ENTRANTS, Matchup, Matchups, Meet, Sides, Terms};
use crate::analysis::{Grid, Loading, Setting};

use crate::base::memory::threads_that_fit;
use crate::base::{Diagnostic, Name, Result, grouped};
use crate::request::{Job, MatchupsRequest};
use crate::scenario::{Loader, Roster};

/// The result of [`Loader::sweep_matchups`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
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
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MatchupPoint {
    /// Each varied path's value.
    pub values: IndexMap<Name, Setting>,
    /// What came of them.
    #[serde(flatten)]
    pub matchups: Matchups,
}

/// A sweep of matchups that is being set up, from [`Loader::sweep_matchups`].
pub type MatchupSweepJob<'l, F> = Job<(&'l Loader, F), MatchupsRequest>;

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
        Job::on((self, roster))
    }
}

impl<F: Fn(&Loader) -> Result<Roster>> MatchupSweepJob<'_, F> {
    /// Visits every point.
    pub fn run(self) -> Result<MatchupSweep> {
        let ((loader, roster), terms) = (&self.on, Terms::new(&self.request, &self.control));
        let grid = Grid::parse(loader, &self.request.varied)?;
        grid.rehearsals().try_for_each(|point| grid.at(&point, roster).map(drop))?;
        let meets_itself = matches!(terms.sides, Sides::Sized(_));
        grid.check_hold(&Loading { load: roster, meets_itself })?;
        // A varied `count` may make a team of several at only one end, and all points must be alike.
        let [first, last] = [0, grid.len() - 1].map(|at| grid.at(&grid.point(at), roster));
        let (first, last) = (first?, last?);
        let fuller = if first.team_of_several().is_some() { &first } else { &last };
        let terms = Terms { other_points: grid.len() - 1, ..terms.among(fuller) };
        if terms.sides == Sides::Alone {
            check_room(grid.len(), first.len())?;
        }
        let visit = |index| {
            self.control.check()?;
            let control = self.control.clone().within(index, grid.len());
            let (values, terms) = (grid.point(index), Terms { control, ..terms });
            let hold = |loader: &Loader| Meet { roster: &roster(loader)?, terms }.run();
            Ok(MatchupPoint { matchups: grid.at(&values, hold)?, values })
        };
        let points: Vec<_> =
            self.control.independent(0..grid.len()).map(visit).collect::<Result<_>>()?;
        let passed = points.iter().all(|point| point.matchups.passed);
        let trials = points.iter().map(|point| point.matchups.trials).min().unwrap_or(0);
        Ok(MatchupSweep { seed: terms.seed, trials, passed, points })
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
