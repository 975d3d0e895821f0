//! `tiltyard balance`.

use std::path::PathBuf;

use super::Status;
use super::options::{Common, entrants};
use super::views::context;
use super::writing::Writing;
use crate::Rules;
use crate::base::Result;
use crate::request::BalanceRequest;

/// Find the smallest change of many numbers that makes every entrant an even match
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard balance arena --alone --vary \"class.*.health\" --vary \"class.*.stats.attack\"\n  tiltyard balance game.toml --team-size 3 --vary \"class.*.health=-25%..+25%\" --write",
    mut_arg("team_size", |flag| flag.help(
        "Balance each entrant's share as a member of teams of N, and not in duels"
    ))

)]
pub(super) struct Args {
    /// A CSV file (- for standard input), a workbook, or a scenario whose characters enter, or else its classes
    roster: PathBuf,

    #[command(flatten)]
    request: BalanceRequest,

    #[command(flatten)]
    writing: Writing,

    /// Write each path's old and new value to this file, as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let Common { threads, views, changes } = self.common;
        let mut outputs = views.claim(self.csv.as_deref())?;
        let entrants = entrants(&self.roster)?;
        let loader = changes.loader(rules, entrants.scenario())?;
        self.request.check(&entrants)?;
        let files = self.writing.rehearse(&loader, &self.request.vary, &changes, |changes| {
            changes.loader(rules, entrants.scenario())
        })?;
        let patch = self.request.answer(&loader, &entrants, &mut threads.host())?;
        outputs.show(&patch, context(patch.seed))?;
        files.conclude(patch.reached, patch.sets().collect())
    }
}
