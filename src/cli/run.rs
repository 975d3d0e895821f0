//! `tiltyard run`.

use std::io::Write;
use std::path::PathBuf;

use super::options::{Changes, Seed};
use super::{Status, output};
use crate::Rules;
use crate::base::error::Result;

/// Narrate one run of a scenario
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard run duel\n  tiltyard run heroes-v-ogres --seed 1 --trial 42"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    /// Replay this trial of `sim` with the same seed
    #[arg(long, value_name = "K", default_value_t = 0, conflicts_with = "rolls")]
    trial: u64,

    /// Take every draw from this file of numbers, in place of chance
    #[arg(long, value_name = "FILE")]
    rolls: Option<PathBuf>,

    #[command(flatten)]
    seed: Seed,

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
        let luck = self.seed.luck(self.rolls.as_deref(), self.trial)?;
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
