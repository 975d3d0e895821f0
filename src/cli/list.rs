//! `tiltyard list`.

use super::options::RuleFiles;
use super::{Status, output};
use crate::Rules;
use crate::base::Result;
use crate::report;
use crate::scenario::Loader;

/// List the scenarios, classes, items, ingredients and components that you can use
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tiltyard list\n  tiltyard list --rules party --json")]
pub(super) struct Args {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    files: RuleFiles,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let index = self.files.read(Loader::new(rules))?.index()?;
        output::show(&index, self.json, report::index)?;
        Ok(Status::Done)
    }
}
