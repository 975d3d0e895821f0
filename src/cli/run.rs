//! `tiltyard run`.

use std::io::Write;
use std::path::PathBuf;

use super::options::Changes;
use super::terminal::Terminal;
use super::{Status, output};
use crate::Rules;
use crate::base::Result;
use crate::request::RunRequest;

/// Narrate one run of a scenario
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard run duel\n  tiltyard run heroes-v-ogres --seed 1 --trial 42"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    #[command(flatten)]
    request: RunRequest,

    /// Print the outcome, the characters and the events as JSON
    #[arg(long)]
    json: bool,

    /// One run takes one thread; this lets a `sim` command be replayed by changing its verb.
    #[arg(long, hide = true)]
    threads: Option<u32>,

    #[command(flatten)]
    changes: Changes,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let scenario = self.changes.scenario(rules, &self.scenario)?;
        let luck = self.request.luck(&mut Terminal::default())?;
        if self.json {
            output::show(&scenario.run(luck)?, true, ToString::to_string)?;
        } else {
            let mut out = output::stdout();
            scenario.narrate(luck, |event| Ok(write!(out, "{event}")?))?;
            out.flush()?;
        }
        Ok(Status::Done)
    }
}
