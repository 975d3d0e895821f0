//! `tiltyard weights`.

use std::path::PathBuf;

use super::options::{Changes, Seed, Threads, count};
use super::views::{Views, context};
use super::workbench::Exact;
use super::{Status, output};
use crate::Rules;
use crate::base::error::Result;

/// Measure what one step of each number is worth, largest first
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard weights heroes-v-ogres\n  tiltyard weights party --vary class.warrior --of someone_down"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    /// Weigh only the numbers at or below this path, which may have * (repeatable) [default: every
    /// number that the scenario uses]
    #[arg(long, value_name = "PATH", value_parser = path)]
    vary: Vec<String>,

    /// The outcome or metric to watch [default: the first team's share]
    #[arg(long, value_name = "NAME")]
    of: Option<String>,

    /// How many runs for each number
    #[arg(long, value_name = "N", value_parser = count, default_value = "20,000")]
    trials: u64,

    #[command(flatten)]
    method: Exact,

    /// Write every weight to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    views: Views,

    #[command(flatten)]
    changes: Changes,
}

fn path(text: &str) -> Result<String, String> {
    match text.contains('=') {
        true => Err("write only the path: each number takes one step from today's value".into()),
        false => Ok(text.into()),
    }
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let mut outputs = self.views.claim(self.csv.as_deref())?;
        let loader = self.changes.loader(rules, Some(&self.scenario))?;
        output::diagnose(loader.scenario()?.warnings());
        let job = self.vary.iter().fold(loader.weights(), |job, path| job.vary(path));
        let job = self.of.iter().fold(job, |job, name| job.of(name));
        let job = if self.method.exact {
            job.exact(true).max_states(self.method.max_states)
        } else {
            job.seed(self.seed.get()).trials(self.trials)
        };
        let result = self.threads.with_progress("numbers", |control| job.control(control).run())?;
        outputs.show(&result, context(result.seed))?;
        Ok(Status::Done)
    }
}
