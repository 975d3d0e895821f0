//! The flags that the commands for balancing share.

use super::options::count;
use super::output;
use crate::analysis::{Grid, at_point};
use crate::error::{Diagnostic, Result};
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

/// Shows the warnings of the first point. The file need not load without the varied values.
pub(super) fn warn(
    loader: &Loader,
    varied: &[(String, String)],
    warnings: impl FnOnce(&Loader) -> Result<Vec<Diagnostic>>,
) -> Result<()> {
    let grid = Grid::parse(varied)?;
    output::diagnose(&at_point(loader, &grid.point(0), warnings)?);
    output::diagnose(&grid.warnings());
    Ok(())
}
