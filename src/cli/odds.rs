//! `tiltyard odds`.

use std::path::PathBuf;

use super::options::{Changes, Threads, count};
use super::views::{Views, context};
use super::{Status, examples};
use crate::Rules;
use crate::base::error::Result;
use crate::report::Context;

/// Work out exact probabilities, from the same rules
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard odds potions\n  tiltyard odds heroes-v-ogres --set character.Hero.count=1 --set character.Ogre.count=1"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    /// Give up beyond this many states; above the default, the other limits grow with it
    #[arg(long, value_name = "N", value_parser = count, default_value = "5,000,000")]
    max_states: u64,

    /// Also give the chance of each value of this metric, and its percentiles (repeatable)
    #[arg(long, value_name = "METRIC")]
    distribution: Vec<String>,

    /// Nothing is sampled but a report's example; this lets a `sim` command be solved by changing its verb.
    #[arg(long, hide = true)]
    seed: Option<u64>,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    views: Views,

    #[command(flatten)]
    changes: Changes,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let mut outputs = self.views.claim(None)?;
        let scenario = self.changes.scenario(rules, &self.scenario)?;
        let job = scenario.odds().max_states(self.max_states);
        let job = self.distribution.iter().fold(job, |job, metric| job.distribution(metric));
        let result =
            self.threads.with_progress("states allowed", |control| job.control(control).run())?;
        let examples = outputs.examples(|| {
            let replay = self.changes.command("run", &self.scenario);
            Ok(vec![examples::trial(&scenario, self.seed.unwrap_or(0), 0, &replay)?])
        })?;
        outputs.show(&result, Context { examples, ..context(self.seed) })?;
        Ok(Status::Done)
    }
}
