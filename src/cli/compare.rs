//! `tiltyard compare`.

use std::collections::HashSet;
use std::path::PathBuf;

use super::options::{Changes, Seed, Threads, assignment, count};
use super::views::{Views, context};
use super::workbench::Exact;
use super::{Status, examples, output};
use crate::Rules;
use crate::base::error::Result;
use crate::report::Context;

/// Measure what a patch changed, with both versions on the same luck
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard compare before.toml after.toml --tolerance 0.02\n  tiltyard compare heroes-v-ogres heroes-v-ogres --set-new class.ogre.melee=260"
)]
pub(super) struct Args {
    /// The scenario before the patch: a TOML file, or the name of a built-in one
    old: PathBuf,

    /// The scenario after it
    new: PathBuf,

    /// Change one value in NEW alone; --set changes both (repeatable)
    #[arg(long, value_name = "PATH=VALUE", value_parser = assignment)]
    set_new: Vec<(String, String)>,

    /// Fail when an outcome's share has clearly moved by more than this
    #[arg(long, value_name = "P", default_value = "0.01", allow_negative_numbers = true)]
    tolerance: f64,

    /// How many runs of each
    #[arg(long, value_name = "N", value_parser = count, default_value = "100,000")]
    trials: u64,

    #[command(flatten)]
    method: Exact,

    #[command(flatten)]
    seed: Seed,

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
        let old = self.changes.scenario(rules, &self.old)?;
        let mut patched = self.changes.loader(rules, Some(&self.new))?;
        for (path, value) in &self.set_new {
            patched = patched.assign("--set-new", path, value)?;
        }
        let new = patched.scenario()?;
        let shown: HashSet<_> = old.warnings().iter().map(ToString::to_string).collect();
        let mut warnings = new.warnings().to_vec();
        warnings.retain(|warning| !shown.contains(&warning.to_string()));
        output::diagnose(&warnings);
        let job = old.compare(&new).tolerance(self.tolerance);
        let job = if self.method.exact {
            job.exact(true).max_states(self.method.max_states)
        } else {
            job.seed(self.seed.get()).trials(self.trials)
        };
        let unit = if self.method.exact { "states" } else { "trials" };
        let result = self.threads.with_progress(unit, |control| job.control(control).run())?;
        let examples = outputs.examples(|| {
            let [before, after] = [&self.old, &self.new].map(|it| self.changes.command("run", it));
            let (seed, after) =
                (result.seed.unwrap_or(0), examples::with_sets(&after, self.set_new.clone()));
            Ok(vec![
                examples::trial(&old, seed, 0, &before)?.of("before the patch"),
                examples::trial(&new, seed, 0, &after)?.of("after the patch"),
            ])
        })?;
        outputs.show(&result, Context { examples, ..context(result.seed) })?;
        Ok(Status::of_check(result.passed))
    }
}
