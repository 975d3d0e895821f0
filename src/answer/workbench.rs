//! The answers that load a scenario again and again, with other numbers.

use std::path::PathBuf;

use super::{Host, job};
use crate::analysis::{Grid, Patch, Sweep, Tuning, Weights};
use crate::base::{Diagnostic, Result};
use crate::request::{SweepRequest, TuneRequest, Varied, WeightsRequest};
use crate::scenario::Loader;

/// What `tune` finds.
#[derive(Clone, Debug)]
pub enum Tuned {
    /// For one path and one number to reach: the value that comes nearest.
    Nearest(Tuning),
    /// For anything else: the least change that meets the targets.
    Least(Patch),
}

impl SweepRequest {
    /// See [`Loader::sweep`].
    pub fn answer(mut self, loader: &Loader, host: &mut dyn Host) -> Result<Sweep> {
        self.varied.warn(loader, |first| Ok(first.scenario()?.warnings().to_vec()), host)?;
        self.method.settle(host)?;
        job(loader, self, host, "points").run()
    }
}

impl Varied {
    /// Passes on the warnings of the first point: the files need not load without the varied values.
    pub(super) fn warn(
        &self,
        loader: &Loader,
        warnings: impl FnOnce(&Loader) -> Result<Vec<Diagnostic>>,
        host: &mut dyn Host,
    ) -> Result<()> {
        let grid = Grid::parse(loader, self)?;
        host.warn(&grid.at(&grid.point(0), warnings)?);
        host.warn(&grid.warnings());
        Ok(())
    }
}

impl WeightsRequest {
    /// See [`Loader::weights`].
    pub fn answer(mut self, loader: &Loader, host: &mut dyn Host) -> Result<Weights> {
        host.warn(loader.scenario()?.warnings());
        self.method.settle(host)?;
        job(loader, self, host, "numbers").run()
    }
}

impl TuneRequest {
    /// See [`Loader::tune`] and [`Loader::patch`]. The warnings are those of the tuned scenario.
    pub fn answer(mut self, loader: &Loader, host: &mut dyn Host) -> Result<Tuned> {
        self.method.settle(host)?;
        let tuned = match (&self.vary[..], &self.target[..]) {
            ([(path, range)], [target])
                if !loader.is_pattern(path)
                    && let Some((name, value)) = one_value(target) =>
            {
                let dial = loader.tune(path, range, name, value).on;
                let unit = if self.method.exact { "steps" } else { "trials" };
                Tuned::Nearest(job(dial, self, host, unit).run()?)
            }
            _ => Tuned::Least(job(loader, self, host, "measurements").run()?),
        };
        let mut sets = tuned.sets().into_iter();
        let loader = sets.try_fold(loader.clone(), |it, (path, value)| it.set(path, value))?;
        host.warn(loader.scenario()?.warnings());
        Ok(tuned)
    }
}

/// The name and the number of a target that is one value.
fn one_value(target: &str) -> Option<(&str, f64)> {
    let (name, value) = target.rsplit_once('=')?;
    (!name.ends_with(['<', '>', '='])).then_some(name).zip(value.trim().parse().ok())
}

impl Tuned {
    /// Each path and its new value, as [`Loader::set`] and [`Loader::rewritten`] take them.
    pub fn sets(&self) -> Vec<(&str, &str)> {
        match self {
            Self::Nearest(tuning) => vec![(tuning.path().as_str(), tuning.value().as_str())],
            Self::Least(patch) => patch.sets().collect(),
        }
    }

    /// Whether the values meet the targets.
    pub fn reached(&self) -> bool {
        match self {
            Self::Nearest(Tuning { reached, .. }) | Self::Least(Patch { reached, .. }) => *reached,
        }
    }
}

/// The files that would hold what a search has found, each with its new text. `searched` is the
/// loader that it searched, and `files` is the same without anything [`set`](Loader::set).
pub fn rewritten(
    searched: &Loader,
    files: &Loader,
    sets: &[(&str, &str)],
    host: &mut dyn Host,
) -> Result<Vec<(PathBuf, String)>> {
    sets.iter().try_for_each(|set| searched.check_unset(set.0))?;
    let mut warnings = Vec::new();
    let texts = files.rewrite(sets, &mut warnings)?;
    host.warn(&warnings);
    Ok(texts)
}
