//! `tiltyard matchups`.

use std::path::PathBuf;

use super::options::{Common, entrants};
use super::views::context;
use super::{Status, examples};
use crate::Rules;
use crate::answer::Matched;
use crate::base::Result;
use crate::report::Context;
use crate::request::MatchupsRequest;
use crate::request::words::count;
use crate::tournament::TournamentFormat;

/// Have every pair of entrants or teams fight: who is too strong, and against whom
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard matchups classes.csv --between 0.45,0.55\n  tiltyard matchups arena --team-size 3 --trials 50\n  tiltyard matchups classes.csv --vary class.wizard.fireball_damage=10..30:5"
)]
pub(super) struct Args {
    /// A CSV file (- for standard input), a workbook, or a scenario whose characters enter, or else its classes
    roster: PathBuf,

    #[command(flatten)]
    request: MatchupsRequest,

    /// How many of the ranking to show [default: 12 teams of a size, or else 100]
    #[arg(long, value_name = "N", value_parser = count, conflicts_with_all = ["vary", "points"])]
    top: Option<u64>,

    /// Write the ranking to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let Common { threads, views, mut changes } = self.common;
        let mut outputs = views.claim(self.csv.as_deref())?;
        let entrants = entrants(&self.roster)?;
        changes.include(&self.request.varied, rules, entrants.scenario())?;
        let (loader, title) = (changes.loader(rules, entrants.scenario())?, Some(entrants.title()));
        let alone = if self.request.meeting.alone { " --alone" } else { "" };
        let matched = self.request.answer(&loader, &entrants, &mut threads.host())?;
        let result = match matched {
            Matched::Once(result) => result,
            Matched::Swept(result) => {
                outputs.show(&result, Context { title, ..context(Some(result.seed)) })?;
                return Ok(Status::of_check(result.passed));
            }
        };
        let examples = outputs.examples(|| {
            // No `tournament` command would replay a battle of teams.
            if result.teams.is_some() {
                return Ok(Vec::new());
            }
            let (roster, seed) = (entrants.roster(&loader)?, result.seed);
            let job = roster.tournament().format(TournamentFormat::RoundRobin).seed(seed);
            let job = job.alone(true).control(threads.control());
            let held = changes.command("tournament", &self.roster);
            let command = format!("{held}{alone} --format round-robin --seed {seed}");
            examples::last_duel(job.clone(), &job.run()?, &command)
        })?;
        let top = self.top.map(|top| usize::try_from(top).unwrap_or(usize::MAX));
        outputs.show(&result, Context { title, top, examples, ..context(Some(result.seed)) })?;
        Ok(Status::of_check(result.passed))
    }
}
