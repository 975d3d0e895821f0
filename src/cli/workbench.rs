//! The flags that the commands for balancing share.

use std::path::PathBuf;

use super::options::{Changes, count};
use super::output;
use crate::analysis::Grid;
use crate::base::error::{Diagnostic, Result};
use crate::request::Varied;
use crate::scenario::Loader;

#[derive(clap::Args)]
pub(super) struct Exact {
    /// Work out exact probabilities, as `odds` does, in place of sampling
    #[arg(long)]
    pub exact: bool,

    /// With --exact, give up beyond this many states
    #[arg(long, value_name = "N", value_parser = count, default_value = "5,000,000")]
    #[arg(requires = "exact")]
    pub max_states: u64,
}

/// Splits `PATH=VALUES` at its first `=`.
pub(super) fn variation(text: &str) -> Result<(String, String), String> {
    super::options::assignment(text)
        .map_err(|_| "write PATH=VALUES, as in class.ogre.health=600..1000:100".into())
}

/// Likewise for a search, in which a path by itself may change by half either way.
pub(super) fn path_or_range(text: &str) -> Result<(String, String), String> {
    if text.contains('=') { variation(text) } else { Ok((text.into(), "-50%..+50%".into())) }
}

/// Reads `LOW,HIGH` or `LOW..HIGH`.
pub(super) fn between(text: &str) -> Result<(f64, f64), String> {
    let read = |(low, high): (&str, &str)| low.trim().parse().ok().zip(high.trim().parse().ok());
    // `0...5` must not pass for `0` to `.5`.
    let ends = text.split_once(',').or(text.split_once("..")).filter(|_| !text.contains("..."));
    ends.and_then(read).ok_or_else(|| "write LOW,HIGH or LOW..HIGH, as in 0.45..0.55".into())
}

/// The points of a sweep.
#[derive(clap::Args)]
pub(super) struct Points {
    /// A path and its values: 1,2,5 or FROM..TO[:STEP], ends included and in steps of 1 by default;
    /// -25%..+25%[:5%] of today's value; or @FILE for every class of a file (repeatable)
    #[arg(long, value_name = "PATH=VALUES", value_parser = variation)]
    pub vary: Vec<(String, String)>,

    /// Take a point from each row of a table whose headings are paths
    #[arg(long, value_name = "FILE")]
    pub points: Option<PathBuf>,
}

impl Points {
    pub fn is_empty(&self) -> bool {
        self.vary.is_empty() && self.points.is_none()
    }

    fn varied(&self) -> Varied {
        Varied { vary: self.vary.clone(), points: self.points.clone() }
    }

    /// Loads the files, and each `@FILE` that they do not include as if `--rules` named it. Shows
    /// the warnings of the first point: the files need not load without the varied values.
    pub fn load(
        &self,
        changes: &mut Changes,
        load: impl Fn(&Changes) -> Result<Loader>,
        warnings: impl FnOnce(&Loader) -> Result<Vec<Diagnostic>>,
    ) -> Result<Loader> {
        let varied = self.varied();
        if varied.vary.iter().any(|(_, values)| values.trim().starts_with('@')) {
            changes.add_rules(varied.unread(&load(&changes.without_sets())?));
        }
        let loader = load(changes)?;
        let grid = Grid::parse(&loader, &varied)?;
        output::diagnose(&grid.at(&grid.point(0), warnings)?);
        output::diagnose(&grid.warnings());
        Ok(loader)
    }
}
