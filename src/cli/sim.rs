//! `tiltyard sim`.

use std::io::Write;
use std::path::PathBuf;

use super::options::Common;
use super::views::context;
use super::{Status, examples, output};
use crate::Rules;
use crate::base::Result;
use crate::report::Context;
use crate::request::SimRequest;
use crate::request::words::count;

/// Sample many runs: who wins, how often, and who did the work
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard sim heroes-v-ogres\n  tiltyard sim party --precision 0.001 --set class.goblin.health=12"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    #[command(flatten)]
    request: SimRequest,

    /// Write a row for each trial to this file: its number, its outcome and every metric
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Run only part I of N, from 1, and print it for `merge`
    #[arg(long, value_name = "I/N", value_parser = shard, requires = "seed", conflicts_with_all = ["precision", "html", "svg", "csv"])]
    shard: Option<(u64, u64)>,

    #[command(flatten)]
    common: Common,
}

fn shard(text: &str) -> Result<(u64, u64), String> {
    let (number, shards) =
        text.split_once('/').ok_or("write I/N, as in 2/8 for the second of eight")?;
    Ok((count(number)?, count(shards)?))
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let Common { threads, views, changes } = self.common;
        let mut outputs = views.claim(self.csv.as_deref())?;
        let scenario = changes.scenario(rules, &self.scenario)?;
        let (replay, mut host) = (changes.command("run", &self.scenario), threads.host());
        let mut job = self.request.job(&scenario, &mut host);
        job.control = job.control.stop_when(output::catch_interrupt());
        let partial = if let Some((number, shards)) = self.shard {
            let mut shard = job.run_shard(number, shards)?;
            drop(host);
            shard.replay = Some(replay.into());
            let mut out = output::stdout();
            out.write_all(shard.to_json().as_bytes())?;
            out.flush()?;
            shard.is_partial()
        } else {
            let result = match &outputs.csv {
                Some(file) => file.stream(|out| job.run_to_csv(out))?,
                None => job.run()?,
            };
            drop(host);
            let examples = outputs.examples(|| examples::trials(&scenario, &result, &replay))?;
            let context = Context { replay: Some(replay), examples, ..context(Some(result.seed)) };
            outputs.show(&result, context)?;
            result.partial
        };
        Ok(if partial { Status::Interrupted } else { Status::Done })
    }
}
