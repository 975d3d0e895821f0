//! `tiltyard tactics`.

use std::path::PathBuf;

use super::Status;
use super::options::Common;
use super::views::context;
use crate::Rules;
use crate::base::Result;
use crate::dice::draw_seed;
use crate::request::TacticsRequest;

/// Find what good play is worth to a team, and where its list goes wrong
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard tactics duel\n  tiltyard tactics boss.toml --team Hero --html tactics.html"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    #[command(flatten)]
    request: TacticsRequest,

    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(mut self, rules: &Rules) -> Result<Status> {
        let Common { threads, views, changes } = self.common;
        let mut outputs = views.claim(None)?;
        let scenario = changes.scenario(rules, &self.scenario)?;
        // It may need no seed, and its result shows the seed if it did.
        self.request.seed.seed.get_or_insert_with(draw_seed);
        let result = self.request.answer(&scenario, &mut threads.host())?;
        outputs.show(&result, context(result.seed))?;
        Ok(Status::Done)
    }
}
