//! `--vary PATH=VALUES`: the values of some paths, and every combination of them.

mod steps;
mod values;

use indexmap::IndexMap;

pub use self::values::Setting;
pub(crate) use self::values::Values;
use crate::error::{Diagnostic, Error, Result};
use crate::scenario::{Loader, same_path};
use crate::text::Name;

/// The value of each varied path at one point.
pub(crate) type Point = IndexMap<Name, Setting>;

/// The most points in a sweep.
pub(crate) const MOST_POINTS: u64 = 100_000;

/// Every combination of some paths' values. The last path changes fastest.
#[derive(Clone, Debug)]
pub(crate) struct Grid(Vec<(Name, Values)>);

impl Grid {
    /// Reads each path's values, and refuses too many points before any is made.
    pub fn parse(varied: &[(String, String)]) -> Result<Self> {
        let mut axes: Vec<(Name, Values)> = Vec::new();
        for (path, values) in varied {
            if axes.iter().any(|(known, _)| same_path(known.as_str(), path)) {
                let problem = Diagnostic::error(format!("`{path}` is varied twice"));
                return Err(problem.hint("give all its values at once, as in 1,2,5").into());
            }
            axes.push((path.trim().into(), Values::parse(path, values)?));
        }
        let grid = Self(axes);
        if grid.0.is_empty() {
            let problem = Diagnostic::error("a sweep has nothing to vary");
            Err(problem.hint("name a path and its values: class.ogre.health=600..1000:100").into())
        } else if grid.len() > MOST_POINTS {
            let problem = Diagnostic::error("more than the limit of 100,000 points in a sweep");
            Err(problem.hint("take larger steps, as in FROM..TO:STEP, or vary fewer paths").into())
        } else {
            Ok(grid)
        }
    }

    /// A warning for each range that was surely meant to have more than one value.
    #[cfg(feature = "report")]
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warn = |(path, values): &(Name, Values)| {
            matches!(values, Values::Range(steps) if steps.overshoots()).then(|| {
                Diagnostic::warning(format!("the range of `{}` has only one value", path.as_str()))
                    .hint("give it a smaller step, as in 0.1..0.9:0.1")
            })
        };
        self.0.iter().filter_map(warn).collect()
    }

    pub fn len(&self) -> u64 {
        self.0.iter().fold(1, |points, (_, values)| points.saturating_mul(values.len()))
    }

    pub fn point(&self, index: u64) -> Point {
        let mut stride = self.len();
        let place = |(path, values): &(Name, Values)| {
            stride /= values.len();
            (path.clone(), values.get(index / stride % values.len()))
        };
        self.0.iter().map(place).collect()
    }

    /// Tries `load` on the first points and the last, so that a bad value fails before the work.
    pub fn rehearse<T>(&self, loader: &Loader, load: impl Fn(&Loader) -> Result<T>) -> Result<()> {
        let last = self.len() - 1;
        (0..last.min(100))
            .chain([last])
            .try_for_each(|index| at_point(loader, &self.point(index), &load).map(drop))
    }
}

/// Does `work` on what has been loaded, changed to a point's values. An error names the point.
pub(crate) fn at_point<T>(
    loader: &Loader,
    point: &Point,
    work: impl FnOnce(&Loader) -> Result<T>,
) -> Result<T> {
    let changed = point.iter().try_fold(loader.clone(), |loader, (path, value)| {
        loader.assign("--vary", path.as_str(), value.as_str())
    })?;
    work(&changed).map_err(|error: Error| {
        let values: Vec<_> = point.iter().map(|(path, value)| format!("{path}={value}")).collect();
        error.note(format!("with {}", values.join(", ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(varied: &[(&str, &str)]) -> Result<Grid> {
        let owned: Vec<_> = varied.iter().map(|&(a, b)| (a.into(), b.into())).collect();
        Grid::parse(&owned)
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
