//! `tiltyard tournament`.

use std::io::Write;
use std::path::PathBuf;

use super::options::Common;
use super::views::{context, this_command};
use super::{Status, examples, output};
use crate::Rules;
use crate::base::Result;
use crate::report::Context;
use crate::request::words::count;
use crate::request::{Job, TournamentRequest};

/// Hold a tournament among a roster's entrants
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard tournament roster.csv --narrate\n  tiltyard tournament --random 1000 --format round-robin --csv standings.csv"
)]
pub(super) struct Args {
    /// A CSV file (- for standard input), a workbook, or a scenario whose characters enter, or else its classes
    #[arg(required_unless_present = "random", conflicts_with = "random")]
    roster: Option<PathBuf>,

    /// Draw this many entrants at random, in place of a roster
    #[arg(long, value_name = "N", value_parser = count, conflicts_with = "alone")]
    random: Option<u64>,

    /// The classes that --random draws from
    #[arg(
        long,
        value_name = "A,B,…",
        value_delimiter = ',',
        default_value = "fighter,thief,wizard",
        conflicts_with = "roster"
    )]
    classes: Vec<String>,

    #[command(flatten)]
    request: TournamentRequest,

    /// Print every duel first
    #[arg(long, conflicts_with = "json")]
    narrate: bool,

    /// Write all the standings to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let Common { threads, views, changes } = self.common;
        let mut outputs = views.claim(self.csv.as_deref())?;
        let (mut request, mut host) = (self.request, threads.host());
        let roster = match &self.roster {
            Some(path) => changes.roster(rules, path)?,
            None => {
                let count = self.random.unwrap_or(0).try_into().unwrap_or(usize::MAX);
                let loader = changes.loader(rules, None)?;
                loader.random_roster(count, &self.classes, request.seed.settle(&mut host))?
            }
        };
        output::diagnose(roster.warnings());
        let (seed, top) = (request.seed.settle(&mut host), request.top());
        // Only the first of the trials is told, and it has the order that they draw.
        let once = Job { request: request.clone(), ..roster.tournament() }.top(0);
        let once = if request.trials().is_some() { once.trials(1) } else { once };
        if outputs.csv.is_some() {
            request.top = u64::MAX;
        }
        let mut result = if self.narrate {
            let mut out = output::stdout();
            let mut tell = |event| Ok(write!(out, "{event}")?);
            let result = request.answer(&roster, Some(&mut tell), &mut threads.control())?;
            writeln!(out)?;
            out.flush()?;
            result
        } else {
            request.answer(&roster, None, &mut threads.host())?
        };
        outputs.table(&result)?;
        result.standings.truncate(top);
        let examples =
            outputs.examples(|| examples::last_duel(once, &result, &this_command(Some(seed))))?;
        outputs.show(&result, Context { examples, ..context(Some(seed)) })?;
        Ok(Status::Done)
    }
}
