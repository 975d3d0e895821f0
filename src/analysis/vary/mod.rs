//! `--vary PATH=VALUES`: the values of some paths, and every combination of them.

mod hold;
mod knob;
mod relative;
mod steps;
mod values;
mod variants;

use std::path::Path;

use foldhash::HashSet;

pub(crate) use self::hold::Loading;
pub(crate) use self::knob::Knob;
pub use self::values::Setting;
pub(crate) use self::values::Values;
use self::values::class_file;
pub(crate) use self::variants::{Point, Variants, at_point};
use crate::base::{Diagnostic, Name, Result, grouped};
use crate::request::Varied;
use crate::scenario::{Loader, Points, path_keys};

/// The most points in a sweep.
pub(crate) const MOST_POINTS: u64 = 100_000;

impl Varied {
    /// The files whose classes are values, and that `loader` has not read.
    pub(crate) fn unread(&self, loader: &Loader) -> Vec<&Path> {
        let files = self.vary.iter().filter_map(|(_, values)| class_file(values));
        files.filter(|file| loader.classes_from(file).is_none()).collect()
    }
}

/// Every combination of a table's rows and some paths' values. The last path changes fastest.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub variants: Variants,
    table: Points,
    axes: Vec<(Name, Values)>,
}

impl Grid {
    /// Reads each path's values, and refuses too many points before any is made.
    pub fn parse(loader: &Loader, varied: &Varied) -> Result<Self> {
        let loader = varied.unread(loader).iter().try_fold(loader.clone(), Loader::rules_file)?;
        let table = varied.points.as_ref().map(|file| loader.points(file)).transpose()?;
        let axis = |(path, values): &(String, String)| {
            Ok((path.trim().into(), Values::parse(&loader, path, values)?))
        };
        let axes = varied.vary.iter().map(axis).collect::<Result<_>>()?;
        let grid = Self { variants: Variants::new(loader), table: table.unwrap_or_default(), axes };

        let paths = grid.table.paths.iter().chain(grid.axes.iter().map(|(path, _)| path));
        let paths: Vec<_> = paths.collect();
        check_distinct(&paths)?;
        if paths.is_empty() {
            let problem = Diagnostic::error("a sweep has nothing to vary");
            Err(problem.hint("name a path and its values: class.ogre.health=600..1000:100").into())
        } else if grid.len() > MOST_POINTS {
            let sizes: Vec<_> = grid.sizes().map(grouped).collect();
            let problem = Diagnostic::error("more than the limit of 100,000 points in a sweep");
            Err(problem
                .note(format!("it has {} of them", sizes.join(" × ")))
                .hint("take larger steps, as in FROM..TO:STEP, or vary fewer paths")
                .into())
        } else {
            Ok(grid)
        }
    }

    /// A warning for each ignored column, and each range that was surely meant to have more than
    /// one value.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warn = |(path, values): &(Name, Values)| {
            matches!(values, Values::Range(steps) if steps.overshoots()).then(|| {
                Diagnostic::warning(format!("the range of `{}` has only one value", path.as_str()))
                    .hint("give it a smaller step, as in 0.1..0.9:0.1")
            })
        };
        self.table.warnings.iter().cloned().chain(self.axes.iter().filter_map(warn)).collect()
    }

    fn sizes(&self) -> impl Iterator<Item = u64> {
        let rows = Some(self.table.rows.len() as u64).filter(|&rows| rows > 0);
        rows.into_iter().chain(self.axes.iter().map(|(_, values)| values.len()))
    }

    pub fn len(&self) -> u64 {
        self.sizes().fold(1, u64::saturating_mul)
    }

    pub fn point(&self, index: u64) -> Point {
        let mut stride = self.len() / self.table.rows.len().max(1) as u64;
        let row = self.table.rows.get((index / stride) as usize).into_iter().flatten();
        let row = self.table.paths.iter().cloned().zip(row.cloned().map(Setting));
        let place = |(path, values): &(Name, Values)| {
            stride /= values.len();
            (path.clone(), values.get(index / stride % values.len()))
        };
        row.chain(self.axes.iter().map(place)).collect()
    }

    /// Does `work` on the loader as it is at a point.
    pub fn at<T>(&self, point: &Point, work: impl FnOnce(&Loader) -> Result<T>) -> Result<T> {
        at_point(&self.variants.loader, point, work)
    }

    /// Refuses a path whose value takes hold at no point.
    pub fn check_hold<T>(&self, loading: &Loading<T>) -> Result<()> {
        self.table.paths.iter().chain(self.axes.iter().map(|axis| &axis.0)).try_for_each(|path| {
            let points = (0..self.len()).map(|at| self.point(at));
            loading.check_hold(&self.variants.loader, (path.as_str(), &[path]), points)
        })
    }

    /// The first points and the last, to load ahead, so that a bad value fails before the work.
    pub fn rehearsals(&self) -> impl Iterator<Item = Point> {
        let last = self.len() - 1;
        (0..last.min(100)).chain([last]).map(|at| self.point(at))
    }
}

/// Refuses a path that comes twice.
pub(crate) fn check_distinct(paths: &[&Name]) -> Result<(), Diagnostic> {
    let mut seen = HashSet::default();
    paths.iter().find(|path| !seen.insert(path_keys(path.as_str()))).map_or(Ok(()), |path| {
        let problem = Diagnostic::error(format!("`{}` is varied twice", path.as_str()));
        Err(problem.hint("give all its values at once, as in 1,2,5"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(varied: &[(&str, &str)]) -> Result<Grid> {
        let vary = varied.iter().map(|&(a, b)| (a.into(), b.into())).collect();
        Grid::parse(&Loader::new(&crate::Rules::standard()), &Varied { vary, points: None })
    }

    #[test]
    fn the_last_path_changes_fastest() {
        let grid = grid(&[("a", "1,2"), ("b", "7..9")]).unwrap();
        let shown = |at| grid.point(at).values().map(Setting::as_str).collect::<String>();
        let all: Vec<_> = (0..grid.len()).map(shown).collect();
        assert_eq!(all, ["17", "18", "19", "27", "28", "29"]);
    }

    #[test]
    fn the_limit_itself_is_allowed_and_nothing_beyond_it() {
        assert_eq!(grid(&[("a", "1..1000"), ("b", "1..100")]).unwrap().len(), MOST_POINTS);
        assert!(grid(&[("a", "0..100000")]).is_err());
        assert!(grid(&[("a", "0..1e12:1e-9"), ("b", "0..1e12"), ("c", "0..1e12")]).is_err());
    }
}
