//! `tiltyard tune`.

use std::path::PathBuf;

use super::options::Common;
use super::views::context;
use super::writing::Writing;
use super::{Status, examples};
use crate::Rules;
use crate::answer::Tuned;
use crate::base::Result;
use crate::report::Context;
use crate::request::TuneRequest;

/// Find the values that bring outcomes, or metrics' means, to their targets
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard tune heroes-v-ogres --vary class.ogre.melee=200..400 --target heroes=0.5\n  tiltyard tune heroes-v-ogres --vary item.armour.guard.chance=0..1:0.01 --target heroes=0.6\n  tiltyard tune arena --vary \"class.*.health=-20%..+20%\" --target dawn=0.5 --target \"turns<=50\""
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    #[command(flatten)]
    request: TuneRequest,

    #[command(flatten)]
    writing: Writing,

    /// Write a table to this file: every value that was tried, or with several paths or targets, each
    /// path's old and new value
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let Common { threads, views, changes } = self.common;
        let mut outputs = views.claim(self.csv.as_deref())?;
        let loader = changes.loader(rules, Some(&self.scenario))?;
        let files = self.writing.rehearse(&loader, &self.request.vary, &changes, |changes| {
            changes.loader(rules, Some(&self.scenario))
        })?;
        let tuned = self.request.answer(&loader, &mut threads.host())?;
        match &tuned {
            Tuned::Least(patch) => outputs.show(patch, context(patch.seed))?,
            Tuned::Nearest(result) => {
                let examples = outputs.examples(|| {
                    let replay = changes.command("run", &self.scenario);
                    Ok(vec![examples::trial_at(&loader, &result.values, result.seed, &replay)?])
                })?;
                outputs.show(result, Context { examples, ..context(result.seed) })?;
            }
        }
        files.conclude(tuned.reached(), tuned.sets())
    }
}
