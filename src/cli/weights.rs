//! `tiltyard weights`.

use std::path::{Path, PathBuf};

use super::Status;
use super::options::{Common, entrants};
use super::views::context;
use crate::Rules;
use crate::answer::Entrants;
use crate::base::Result;
use crate::input::table::is_table;
use crate::report::Context;
use crate::request::WeightsRequest;

/// Measure what one step of each number is worth, or one more card or item
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard weights heroes-v-ogres\n  tiltyard weights party --vary class.warrior --of someone_down\n  tiltyard weights classes.toml --team-size 3\n  tiltyard weights bell-tower --add cards",
    mut_arg("team_size", |flag| flag.help(
        "Weigh each entrant's stats as a member of teams of N, and not in duels"
    ))
)]
pub(super) struct Args {
    /// A scenario; or a roster, for what each stat is worth to each entrant: a table, or TOML without a mode
    scenario: PathBuf,

    #[command(flatten)]
    request: WeightsRequest,

    /// Write every weight to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let Common { threads, views, changes } = self.common;
        let mut outputs = views.claim(self.csv.as_deref())?;
        let entrants = entrants(&self.scenario)?;
        // A scenario's file can have any name.
        let is_table = self.scenario == Path::new("-") || is_table(&self.scenario);
        let loader = changes.loader(rules, Some(&*self.scenario).filter(|_| !is_table))?;
        if loader.has_mode() && !self.request.has_meeting() {
            let result = self.request.answer(&loader, &mut threads.host())?;
            outputs.show(&result, context(result.seed))?;
        } else {
            let title = Some(entrants.title());
            let entrants = if is_table { entrants } else { Entrants::Loaded };
            let result = self.request.answer_for_roster(&loader, &entrants, &mut threads.host())?;
            outputs.show(&result, Context { title, ..context(Some(result.seed)) })?;
        }
        Ok(Status::Done)
    }
}
