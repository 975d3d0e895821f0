//! `tiltyard tactics`.

use std::path::PathBuf;

use super::html::Html;
use super::options::{Changes, Seed, Threads, count};
use super::output::Progress;
use super::{Status, output};
use crate::Rules;
use crate::error::Result;
use crate::report;

/// Find what good play is worth to a team, and where its list goes wrong
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard tactics duel\n  tiltyard tactics boss.toml --team Hero --html tactics.html"
)]
pub(super) struct Args {
    /// A TOML file, or the name of a built-in scenario
    scenario: PathBuf,

    /// The team, or a character that is a team by itself [default: the first]
    #[arg(long, value_name = "NAME")]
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

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    html: Html,

    #[command(flatten)]
    changes: Changes,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let html = self.html.claim()?;
        let scenario = self.changes.loader(rules, Some(&self.scenario))?.scenario()?;
        output::diagnose(scenario.warnings());
        let job = self.team.iter().fold(scenario.tactics(), |job, team| job.team(team));
        let job = job.seed(self.seed.get_quietly()).trials(self.trials).max_states(self.max_states);
        let result = {
            let progress = Progress::new("chances");
            job.control(progress.control(&self.threads)).run()?
        };
        html.write(result.seed, || Ok(report::html::tactics(&result)))?;
        output::show(&result, self.json, report::text::tactics)?;
        Ok(Status::Done)
    }
}
