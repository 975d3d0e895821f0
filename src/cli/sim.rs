//! `tiltyard sim`.

use std::path::PathBuf;

use super::options::{Changes, Seed, Threads, count};
use super::output::Progress;
use super::{Status, output};
use crate::engine::Rules;
use crate::error::Result;
use crate::report;

/// Sample many runs: who wins, how often, and who did the work
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard sim heroes-v-ogres\n  tiltyard sim party --precision 0.001 --set class.goblin.health=12"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    /// How many runs; with --precision, the most [default: 100,000]
    #[arg(long, value_name = "N", value_parser = count)]
    trials: Option<u64>,

    /// Go on until every outcome's 95% interval is within this much of its share
    #[arg(long, value_name = "P")]
    precision: Option<f64>,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    threads: Threads,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    changes: Changes,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let scenario = self.changes.scenario(rules, &self.scenario)?;
        let job = scenario.sim().seed(self.seed.get());
        let job = self.trials.into_iter().fold(job, |job, trials| job.trials(trials));
        let job = self.precision.into_iter().fold(job, |job, precision| job.precision(precision));
        let result = {
            let progress = Progress::new("trials");
            job.control(progress.control(&self.threads).stop_when(output::catch_interrupt()))
                .run()?
        };
        let replay = self.changes.command("run", &self.scenario);
        output::show(&result, self.json, |result| report::text::sim(result, &replay))?;
        Ok(if result.partial { Status::Interrupted } else { Status::Done })
    }
}
