//! `tiltyard tactics`.

use std::path::PathBuf;

use super::Status;
use super::options::{Changes, Seed, Threads, count};
use super::views::{Views, context};
use crate::Rules;
use crate::base::error::Result;

/// Find what good play is worth to a team, and where its list goes wrong
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard tactics duel\n  tiltyard tactics boss.toml --team Hero --html tactics.html"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    /// The team, or a character that is a team by itself [default: the first]
    #[arg(long, visible_alias = "as", value_name = "NAME")]
    team: Option<String>,

    /// Where the game is too large to solve: how many runs for each chance under lookahead
    #[arg(long, value_name = "N", value_parser = count, default_value = "200")]
    trials: u64,

    /// The most states of a game that is solved
    #[arg(long, value_name = "N", value_parser = count, default_value = "5,000,000")]
    max_states: u64,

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
        let scenario = self.changes.scenario(rules, &self.scenario)?;
        let job = self.team.iter().fold(scenario.tactics(), |job, team| job.team(team));
        let job = job.seed(self.seed.get_quietly()).trials(self.trials).max_states(self.max_states);
        let result = self.threads.with_progress("chances", |control| job.control(control).run())?;
        outputs.show(&result, context(result.seed))?;
        Ok(Status::Done)
    }
}
