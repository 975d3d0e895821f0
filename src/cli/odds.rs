//! `tiltyard odds`.

use std::path::PathBuf;

use super::options::Common;
use super::views::context;
use super::{Status, examples};
use crate::Rules;
use crate::base::Result;
use crate::report::Context;
use crate::request::OddsRequest;

/// Work out exact probabilities, from the same rules
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard odds potions\n  tiltyard odds heroes-v-ogres --set character.Hero.count=1 --set character.Ogre.count=1"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    #[command(flatten)]
    request: OddsRequest,

    /// Nothing is sampled but a report's example; this lets a `sim` command be solved by changing its verb.
    #[arg(long, hide = true)]
    seed: Option<u64>,

    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let Common { threads, views, changes } = self.common;
        let mut outputs = views.claim(None)?;
        let scenario = changes.scenario(rules, &self.scenario)?;
        let result = self.request.answer(&scenario, &mut threads.host())?;
        let examples = outputs.examples(|| {
            let replay = changes.command("run", &self.scenario);
            Ok(vec![examples::trial(&scenario, self.seed.unwrap_or(0), 0, &replay)?])
        })?;
        outputs.show(&result, Context { examples, ..context(self.seed) })?;
        Ok(Status::Done)
    }
}
