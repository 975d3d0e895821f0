//! `tiltyard tune`.

use std::path::PathBuf;

use super::html::Html;
use super::options::{Changes, Seed, Threads, count};
use super::output::Progress;
use super::workbench::{Exact, variation};
use super::{Status, examples, output};
use crate::engine::Rules;
use crate::error::Result;
use crate::report;

/// Find the value that brings an outcome, or a metric's mean, to a target
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard tune heroes-v-ogres --vary class.ogre.melee=200..400 --target heroes=0.5\n  tiltyard tune heroes-v-ogres --vary item.armour.guard.chance=0..1:0.01 --target heroes=0.6"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    /// The path to tune and its range; the step is 1, or 0.01 if an end has a decimal point
    #[arg(long, value_name = "PATH=FROM..TO[:STEP]", value_parser = variation)]
    vary: (String, String),

    /// An outcome and its share, or a metric and its mean
    #[arg(long, value_name = "NAME=P", value_parser = target)]
    target: (String, f64),

    /// How near to the target counts as reached
    #[arg(long, value_name = "P", default_value = "0.01", allow_negative_numbers = true)]
    tolerance: f64,

    /// The most runs for one value, and the runs that confirm the answer [default: what the
    /// tolerance needs, from 100,000 to 1,000,000]
    #[arg(long, value_name = "N", value_parser = count)]
    trials: Option<u64>,

    #[command(flatten)]
    method: Exact,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    threads: Threads,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    html: Html,

    #[command(flatten)]
    changes: Changes,
}

fn target(text: &str) -> Result<(String, f64), String> {
    let read = |(name, p): (&str, &str)| Some((name.into(), p.trim().parse().ok()?));
    text.rsplit_once('=').and_then(read).ok_or_else(|| "write NAME=P, as in heroes=0.5".into())
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let html = self.html.claim()?;
        let loader = self.changes.loader(rules, Some(&self.scenario))?;
        let ((path, range), (name, target)) = (&self.vary, &self.target);
        let job = loader.tune(path, range, name, *target).tolerance(self.tolerance);
        let job = if self.method.exact {
            job.exact(true).max_states(self.method.max_states)
        } else {
            self.trials.into_iter().fold(job.seed(self.seed.get()), |job, most| job.trials(most))
        };
        let result = {
            let progress = Progress::new(if self.method.exact { "steps" } else { "trials" });
            job.control(progress.control(&self.threads)).run()?
        };
        let tuned = loader.clone().set(path, result.value().as_str())?.scenario()?;
        output::diagnose(tuned.warnings());
        let set = output::quote(format!("{}={}", result.path().as_str(), result.value().as_str()));
        html.write(result.seed, || {
            let replay = self.changes.command("run", &self.scenario);
            let example = examples::trial_at(&loader, &result.values, result.seed, &replay)?;
            Ok(report::html::tune(&result, &set).examples(vec![example]))
        })?;
        output::show(&result, self.json, |result| report::text::tune(result, &set))?;
        Ok(Status::of_check(result.reached))
    }
}
