//! `tiltyard sim`.

use std::io::Write;
use std::path::PathBuf;

use super::options::{Changes, Seed, Threads, count};
use super::output::Progress;
use super::views::{Views, context};
use super::{Status, examples, output};
use crate::Rules;
use crate::base::error::Result;
use crate::report::{self, Context};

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

    /// Also give the chance of each value of this metric, and its percentiles (repeatable)
    #[arg(long, value_name = "METRIC")]
    distribution: Vec<String>,

    /// Write a row for each trial to this file: its number, its outcome and every metric
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Run only part I of N, from 1, and print it for `merge`
    #[arg(long, value_name = "I/N", value_parser = shard, requires = "seed", conflicts_with_all = ["precision", "html", "csv"])]
    shard: Option<(u64, u64)>,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    views: Views,

    #[command(flatten)]
    changes: Changes,
}

fn shard(text: &str) -> Result<(u64, u64), String> {
    let (number, shards) =
        text.split_once('/').ok_or("write I/N, as in 2/8 for the second of eight")?;
    Ok((count(number)?, count(shards)?))
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let mut outputs = self.views.claim(self.csv.as_deref())?;
        let scenario = self.changes.scenario(rules, &self.scenario)?;
        let job = scenario.sim().seed(self.seed.get());
        let job = self.trials.into_iter().fold(job, |job, trials| job.trials(trials));
        let job = self.precision.into_iter().fold(job, |job, precision| job.precision(precision));
        let job = self.distribution.iter().fold(job, |job, metric| job.distribution(metric));
        let replay = self.changes.command("run", &self.scenario);
        let progress = Progress::new("trials");
        let job = job
            .control(progress.control(self.threads.control()).stop_when(output::catch_interrupt()));
        let partial = if let Some((number, shards)) = self.shard {
            let mut shard = job.run_shard(number, shards)?;
            drop(progress);
            shard.replay = Some(replay.into());
            let mut out = output::stdout();
            out.write_all(shard.to_json().as_bytes())?;
            out.flush()?;
            shard.is_partial()
        } else {
            let result = match &outputs.csv {
                Some(file) => file.stream(|out| {
                    let mut rows = report::csv::Trials::new(&scenario, out)?;
                    let result = job.run_each(|trial| Ok(rows.add(trial)?))?;
                    Ok(rows.flush().map(|()| result)?)
                })?,
                None => job.run()?,
            };
            drop(progress);
            let examples = outputs.examples(|| examples::trials(&scenario, &result, &replay))?;
            outputs.show(
                &result,
                Context { replay: Some(replay), examples, ..context(Some(result.seed)) },
            )?;
            result.partial
        };
        Ok(if partial { Status::Interrupted } else { Status::Done })
    }
}
