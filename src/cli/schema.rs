//! `tiltyard schema`.

use super::{Status, output};
use crate::Rules;
use crate::base::Result;

/// Print the JSON Schema of scenario files, for an editor to complete and check them
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tiltyard schema > tiltyard.schema.json\n\nEditors that use Taplo find it by a first line of `#:schema ./tiltyard.schema.json`."
)]
pub(super) struct Args {}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        output::print(format_args!("{:#}\n", rules.schema().as_value()))?;
        Ok(Status::Done)
    }
}
