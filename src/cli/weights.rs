//! `tiltyard weights`.

use std::path::PathBuf;

use super::Status;
use super::options::Common;
use super::views::context;
use crate::Rules;
use crate::base::error::Result;
use crate::request::WeightsRequest;

/// Measure what one step of each number is worth, largest first
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard weights heroes-v-ogres\n  tiltyard weights party --vary class.warrior --of someone_down"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    #[command(flatten)]
    request: WeightsRequest,

    /// Write every weight to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let Common { threads, views, changes } = self.common;
        let mut outputs = views.claim(self.csv.as_deref())?;
        let loader = changes.loader(rules, Some(&self.scenario))?;
        let result = self.request.answer(&loader, &mut threads.host())?;
        outputs.show(&result, context(result.seed))?;
        Ok(Status::Done)
    }
}
