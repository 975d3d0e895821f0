//! `tiltyard import`.

use super::{Status, output};
use crate::base::{Result, grouped};
use crate::request::ImportRequest;

/// Print another tool's monsters as TOML classes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tiltyard import srd 5e-SRD-Monsters.json > monsters.toml")]
pub(super) struct Args {
    #[command(flatten)]
    request: ImportRequest,

    /// Print the result as JSON, with what each class has lost
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let imported = self.request.answer()?;
        output::show(&imported, self.json, |imported| imported.toml.clone())?;
        let lost = imported.classes.iter().map(|class| class.left_out.len() as u64);
        let incomplete = lost.clone().filter(|&count| count > 0).count() as u64;
        output::remark(format_args!(
            "Classes: {} whole and {} incomplete. Features left out: {}.",
            grouped(imported.classes.len() as u64 - incomplete),
            grouped(incomplete),
            grouped(lost.sum()),
        ));
        Ok(Status::Done)
    }
}
