//! `tiltyard show`.

use super::options::RuleFiles;
use super::{Status, output};
use crate::Rules;
use crate::base::Result;
use crate::scenario::Loader;

/// Print a built-in scenario, the library d20, a class or an item as TOML to start from
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tiltyard show party > mine.toml\n  tiltyard show wizard")]
pub(super) struct Args {
    /// A name from `list`. Where several have it, class.NAME or item.NAME picks one
    name: String,

    #[command(flatten)]
    files: RuleFiles,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        output::print(self.files.read(Loader::new(rules))?.show(&self.name)?)?;
        Ok(Status::Done)
    }
}
