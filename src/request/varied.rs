//! The paths that a sweep or a search may change.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::shared::EITHER_WAY;
#[cfg(feature = "cli")]
use super::words;

/// The points of a sweep.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub(crate) struct Varied {
    /// A path and its values: 1,2,5 or FROM..TO[:STEP], ends included and in steps of 1 by default;
    /// -25%..+25%[:5%] of today's value; or @FILE for every class of a file (repeatable)
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=VALUES", value_parser = words::values))]
    pub vary: Vec<(String, String)>,

    /// Take a point from each row of a table whose headings are paths
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub points: Option<PathBuf>,
}

/// Reads the paths of a search, each with its range or with `null`.
pub(super) fn ranges<'j, D: Deserializer<'j>>(json: D) -> Result<Vec<(String, String)>, D::Error> {
    let complete = |(path, range): (_, Option<_>)| (path, range.unwrap_or(EITHER_WAY.into()));
    Ok(Vec::deserialize(json)?.into_iter().map(complete).collect())
}
