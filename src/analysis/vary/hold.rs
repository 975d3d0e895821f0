//! Refuses to vary a path whose value would take hold nowhere.

use foldhash::HashSet;

use super::variants::in_order;
use super::{Point, Setting};
use crate::base::{Name, Result};
use crate::scenario::Loader;

/// How a job loads what it fights.
pub(crate) struct Loading<'l, T> {
    pub load: &'l dyn Fn(&Loader) -> Result<T>,
    /// Whether an entrant can have itself for an enemy, as in teams drawn from a roster.
    pub meets_itself: bool,
}

impl<'l, T> Loading<'l, T> {
    pub fn new(load: &'l dyn Fn(&Loader) -> Result<T>) -> Self {
        Self { load, meets_itself: false }
    }

    /// Checks that what was typed as `pattern`, and stands for `paths`, takes hold at some point.
    pub fn check_hold(
        &self,
        loader: &Loader,
        (pattern, paths): (&str, &[&Name]),
        points: impl IntoIterator<Item = Point>,
    ) -> Result<()> {
        if !Loader::can_be_idle(pattern) {
            return Ok(());
        }
        let assign = |loader: Loader, (path, value): (&Name, &Setting)| match paths.contains(&path)
        {
            true => loader.assign_watched(path.as_str(), value.as_str()),
            false => loader.assign("--vary", path.as_str(), value.as_str()),
        };
        let (mut tried, mut refusal) = (HashSet::default(), None);
        let has_it = |point: &Point| paths.iter().any(|path| point.contains_key(*path));
        for point in points.into_iter().filter(|it| has_it(it) && tried.insert(cast_of(it))) {
            let changed = in_order(loader, &point).into_iter().try_fold(loader.clone(), assign)?;
            match (self.load)(&changed.watching(pattern, self.meets_itself)) {
                Ok(_) => return Ok(()),
                Err(error) => _ = refusal.get_or_insert(error),
            }
        }
        refusal.map_or(Ok(()), Err)
    }
}

/// Equal for points that have the same fighters and definitions. A number can only change that by
/// being a count of 0.
fn cast_of(point: &Point) -> Vec<(Name, String)> {
    let shape =
        |value: &Setting| value.number().map_or(value.to_string(), |it| (it < 1.0).to_string());
    point.iter().map(|(path, value)| (path.clone(), shape(value))).collect()
}
