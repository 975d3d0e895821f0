//! `tiltyard sweep`.

use std::path::PathBuf;

use super::options::Common;
use super::views::context;
use super::{Status, examples};
use crate::Rules;
use crate::base::Result;
use crate::report::Context;
use crate::request::SweepRequest;

/// Sample or solve a scenario at every combination of some values
#[derive(clap::Args)]
#[command(
    mut_group("Varied", |group| group.required(true)),
    after_help = "Examples:\n  tiltyard sweep heroes-v-ogres --vary class.ogre.health=750..1500:250\n  tiltyard sweep potions --exact --vary recipe.stirs=1..3 --vary recipe.heat=1,2 --csv brews.csv\n  tiltyard sweep heroes-v-ogres --vary class.ogre.health=500..1500:100 --where \"heroes > 0.6\" --sort heroes --top 3",
    mut_arg("distribution", |flag| flag.help("Also give this metric's percentiles at each point (repeatable)"))
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    #[command(flatten)]
    request: SweepRequest,

    /// Write the points to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let Common { threads, views, mut changes } = self.common;
        let mut outputs = views.claim(self.csv.as_deref())?;
        changes.include(&self.request.varied, rules, Some(&self.scenario))?;
        let loader = changes.loader(rules, Some(&self.scenario))?;
        let result = self.request.answer(&loader, &mut threads.host())?;
        let examples = outputs.examples(|| {
            let at = if result.selection.is_some() { 0 } else { result.points.len() / 2 };
            let replay = changes.command("run", &self.scenario);
            let example = (result.points.get(at))
                .map(|point| examples::trial_at(&loader, &point.values, result.seed, &replay));
            example.into_iter().collect()
        })?;
        outputs.show(&result, Context { examples, ..context(result.seed) })?;
        Ok(Status::Done)
    }
}
