//! `tiltyard sweep`.

use std::path::PathBuf;

use super::options::{Changes, Seed, Threads, count};
use super::views::{Views, context};
use super::workbench::{Exact, Points};
use super::{Status, examples};
use crate::Rules;
use crate::analysis::SweepJob;
use crate::base::error::Result;
use crate::report::Context;

/// Sample or solve a scenario at every combination of some values
#[derive(clap::Args)]
#[command(
    mut_group("Points", |group| group.required(true)),
    after_help = "Examples:\n  tiltyard sweep heroes-v-ogres --vary class.ogre.health=750..1500:250\n  tiltyard sweep potions --exact --vary recipe.stirs=1..3 --vary recipe.heat=1,2 --csv brews.csv\n  tiltyard sweep heroes-v-ogres --vary class.ogre.health=500..1500:100 --where 'heroes > 0.6' --sort heroes --top 3"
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

    #[command(flatten)]
    choice: Choice,

    /// Write the points to this file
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

// Each formula reads metrics' means, outcomes' shares and varied numbers.
#[derive(clap::Args)]
struct Choice {
    /// Keep the points where this holds, as in 'party > 0.9 and rounds < 6' (repeatable)
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    conditions: Vec<String>,

    /// Order the points by this, lowest first; -party puts the highest first (repeat to break ties)
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    sort: Vec<String>,

    /// Keep the first N points, of each group with --per
    #[arg(long, value_name = "N", value_parser = count)]
    top: Option<u64>,

    /// Group the points by this formula or varied path, and keep the top of each: 1 by default
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    per: Option<String>,
}

impl Choice {
    fn apply<'l>(&self, job: SweepJob<'l>) -> SweepJob<'l> {
        let job = self.conditions.iter().fold(job, |job, condition| job.filter(condition));
        let job = self.sort.iter().fold(job, |job, formula| job.sort(formula));
        let job = self.per.iter().fold(job, |job, formula| job.per(formula));
        self.top.into_iter().fold(job, SweepJob::top)
    }
}

impl Args {
    pub fn run(mut self, rules: &Rules) -> Result<Status> {
        let mut outputs = self.views.claim(self.csv.as_deref())?;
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
        let job = self.choice.apply(job);
        let result = self.threads.with_progress("points", |control| job.control(control).run())?;
        let examples = outputs.examples(|| {
            let at = if result.selection.is_some() { 0 } else { result.points.len() / 2 };
            let replay = self.changes.command("run", &self.scenario);
            let example = (result.points.get(at))
                .map(|point| examples::trial_at(&loader, &point.values, result.seed, &replay));
            example.into_iter().collect()
        })?;
        outputs.show(&result, Context { examples, ..context(result.seed) })?;
        Ok(Status::Done)
    }
}
