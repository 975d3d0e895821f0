//! What has been loaded, with some of its values changed.

use std::sync::OnceLock;

use indexmap::IndexMap;

use super::Setting;
use crate::base::{Error, Name, Result};
use crate::scenario::{Loader, Pared, Scenario, path_keys, percentage};

/// The value of each varied path at one point.
pub(crate) type Point = IndexMap<Name, Setting>;

/// Loads a scenario at many points, each without the classes that it has no use for.
#[derive(Clone, Debug)]
pub(crate) struct Variants {
    pub loader: Loader,
    pared: OnceLock<Option<Pared>>,
}

impl Variants {
    pub fn new(loader: Loader) -> Self {
        Self { loader, pared: OnceLock::new() }
    }

    fn pared(&self) -> Option<&Pared> {
        self.pared.get_or_init(|| self.loader.pared()).as_ref()
    }

    /// Whether a path is known to have no bearing on the scenario.
    pub fn is_idle(&self, path: &str) -> bool {
        self.pared().is_some_and(|pared| pared.is_spare(path))
    }

    /// Does `work` on the scenario at a point. An error names the point.
    pub fn at<T>(&self, point: &Point, work: impl FnOnce(Scenario) -> Result<T>) -> Result<T> {
        let values = point.iter().map(|(path, value)| (path.as_str(), value.as_str()));
        let loader = self.pared().and_then(|pared| pared.for_values(values));
        match loader.and_then(|loader| changed(loader, point).ok()?.scenario().ok()) {
            Some(scenario) => work(scenario).map_err(|error| naming(point, error)),
            // An error is told with all the classes in sight, since it may suggest any.
            None => at_point(&self.loader, point, |loader| work(loader.scenario()?)),
        }
    }
}

/// Does `work` on a loader that has been changed to a point's values. An error names the point.
pub(crate) fn at_point<T>(
    loader: &Loader,
    point: &Point,
    work: impl FnOnce(&Loader) -> Result<T>,
) -> Result<T> {
    work(&changed(loader.clone(), point)?).map_err(|error| naming(point, error))
}

fn changed(loader: Loader, point: &Point) -> Result<Loader> {
    let changes = in_order(&loader, point);
    loader.assign_all("--vary", changes.iter().map(|(path, value)| (path.as_str(), value.as_str())))
}

/// A point's changes, in the order in which to make them.
pub(super) fn in_order<'p>(loader: &Loader, point: &'p Point) -> Vec<(&'p Name, &'p Setting)> {
    let mut changes: Vec<_> = point.iter().collect();
    // A change in per cent builds on those before it, and one after a `*` is its exception.
    let order_counts = |(path, value): (&Name, &Setting)| {
        (percentage(value.as_str()).is_some() || path.as_str().contains('*'))
            && point.keys().any(|other| other != path && may_be_one_key(path, other))
    };
    if !point.iter().any(order_counts) {
        loader.ancestors_first(&mut changes, |(path, _)| path.as_str());
    }
    changes
}

/// Whether two paths could lead to the same key, of whatever they begin by naming.
fn may_be_one_key(one: &Name, other: &Name) -> bool {
    let [one, other] = [one, other].map(|path| path_keys(path.as_str()));
    let is_any = |step: &String| step == "*" || step.parse::<usize>().is_ok();
    let mut steps = one.iter().zip(&other).skip(2);
    one.len() == other.len() && steps.all(|(a, b)| a == b || is_any(a) || is_any(b))
}

fn naming(point: &Point, error: Error) -> Error {
    let values: Vec<_> = point.iter().map(|(path, value)| format!("{path}={value}")).collect();
    error.note(format!("with {}", values.join(", ")))
}
