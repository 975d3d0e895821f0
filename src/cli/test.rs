//! `tiltyard test`.

use std::path::PathBuf;

use super::options::{Changes, Threads, count};
use super::output::Progress;
use super::views::{Views, context};
use super::workbench::Exact;
use super::{Status, examples};
use crate::Rules;
use crate::analysis::TestSuite;
use crate::base::error::Result;
use crate::base::text::Name;
use crate::report::Context;
use crate::scenario::Scenario;

/// Check each file's [[expect]] tables: balance tests for a game's CI
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard test encounters/*.toml\n  tiltyard test ambush.toml --set class.goblin.health=12"
)]
pub(super) struct Args {
    /// TOML files, or the names of built-in scenarios
    #[arg(value_name = "SCENARIO", required = true)]
    scenarios: Vec<PathBuf>,

    /// The most runs of one file; a value still too near an end of its range is borderline
    #[arg(long, value_name = "N", value_parser = count, default_value = "1,000,000")]
    trials: u64,

    #[command(flatten)]
    method: Exact,

    /// The seed is fixed, so that the verdicts are the same every time
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,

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
        let load = |path: &PathBuf| self.changes.scenario(rules, path);
        let scenarios: Vec<Scenario> = self.scenarios.iter().map(load).collect::<Result<_>>()?;
        let result: TestSuite = {
            let progress = Progress::new("trials");
            let test = |(path, scenario): (&PathBuf, &Scenario)| {
                let file = Name::from(path.display().to_string());
                let job = scenario.test().seed(self.seed).trials(self.trials);
                let Exact { exact, max_states } = self.method;
                let job = if exact { job.exact(true).max_states(max_states) } else { job };
                let report = job.control(progress.control(self.threads.control())).run();
                Ok((file.clone(), report.map_err(|error| error.note(format!("in {file}")))?))
            };
            self.scenarios.iter().zip(&scenarios).map(test).collect::<Result<_>>()?
        };
        let examples = outputs.examples(|| {
            let at = result.files.iter().position(|file| !file.report.passed).unwrap_or(0);
            let replay = self.changes.command("run", &self.scenarios[at]);
            let example = examples::trial(&scenarios[at], self.seed, 0, &replay)?;
            Ok(vec![example.of(&result.files[at].file)])
        })?;
        outputs.show(&result, Context { examples, ..context(Some(self.seed)) })?;
        Ok(Status::of_check(result.passed))
    }
}
