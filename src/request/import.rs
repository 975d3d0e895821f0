//! The request to read another tool's data.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

/// The options of `import`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct ImportRequest {
    /// The form of the data
    pub(crate) format: ImportFormat,

    /// The file to read
    pub(crate) file: PathBuf,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum ImportFormat {
    /// d20 monsters in JSON, as 5e-bits' database has them
    Srd,
}
