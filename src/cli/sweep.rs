//! `tiltyard sweep`.

use std::path::PathBuf;

use super::html::Html;
use super::options::{Changes, Seed, Threads, count};
use super::output::{OutputFile, Progress};
use super::workbench::{Exact, Points};
use super::{Status, examples, output};
use crate::analysis::SweepJob;
use crate::engine::Rules;
use crate::error::Result;
use crate::report;

/// Sample or solve a scenario at every combination of some values
#[derive(clap::Args)]
#[command(
    mut_group("Points", |group| group.required(true)),
    after_help = "Examples:\n  tiltyard sweep heroes-v-ogres --vary class.ogre.health=750..1500:250\n  tiltyard sweep potions --exact --vary recipe.stirs=1..3 --vary recipe.heat=1,2 --csv brews.csv"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    #[command(flatten)]
    points: Points,

    /// How many runs at each point
    #[arg(long, value_name = "N", value_parser = count, default_value = "100,000")]
    trials: u64,

    #[command(flatten)]
    method: Exact,

    /// Write every point to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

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

impl Args {
    pub fn run(mut self, rules: &Rules) -> Result<Status> {
        let html = self.html.claim()?;
        let csv = OutputFile::claim(self.csv.as_deref())?;
        let loader = self.points.load(
            &mut self.changes,
            |changes| changes.loader(rules, Some(&self.scenario)),
            |loader| Ok(loader.scenario()?.warnings().to_vec()),
        )?;
        let Points { vary, points } = &self.points;
        let job = vary.iter().fold(loader.sweep(), |job, (path, all)| job.vary(path, all));
        let job = points.iter().fold(job, SweepJob::points);
        let job = if self.method.exact {
            job.exact(true).max_states(self.method.max_states)
        } else {
            job.seed(self.seed.get()).trials(self.trials)
        };
        let result = {
            let progress = Progress::new("points");
            job.control(progress.control(&self.threads)).run()?
        };
        if let Some(file) = csv {
            file.write(|out| report::csv::sweep(&result, out))?;
        }
        html.write(result.seed, || {
            let middle = &result.points[result.points.len() / 2].values;
            let replay = self.changes.command("run", &self.scenario);
            let example = examples::trial_at(&loader, middle, result.seed, &replay)?;
            Ok(report::html::sweep(&result).examples(vec![example]))
        })?;
        output::show(&result, self.json, report::text::sweep)?;
        Ok(Status::Done)
    }
}
