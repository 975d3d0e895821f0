//! The request for a page to give to players.

use schemars::JsonSchema;
use serde::Deserialize;

use super::words;

/// The options of `page`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, clap::Args)]
#[serde(default)]
pub struct PageRequest {
    /// Give a number a slider. The range can have a :STEP, or be relative, as in -25%..+25%. In a
    /// formula each number gets one, and PATH#2 is only the second (repeatable)
    #[arg(long, value_name = "PATH[=LOW..HIGH]", value_parser = words::slider)]
    pub(crate) slider: Vec<(String, Option<String>)>,
}
