//! `tiltyard tournament`.

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValue, TypedValueParser};

use super::options::{Changes, Seed, Threads, count};
use super::views::{Views, context, this_command};
use super::{Status, examples, output};
use crate::Rules;
use crate::base::error::Result;
use crate::base::text::suggest;
use crate::report::Context;
use crate::tournament::TournamentFormat;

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
    #[arg(long, value_name = "N", value_parser = count)]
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

    /// Who meets whom
    #[arg(long, value_parser = Formats, default_value = "ladder")]
    format: TournamentFormat,

    /// How many rounds a swiss tournament has [default: ⌈log₂ n⌉]
    #[arg(long, value_name = "N")]
    rounds: Option<u32>,

    /// Draw the roster's order at random
    #[arg(long)]
    shuffle: bool,

    /// With --trials, give every trial the roster's order
    #[arg(long, requires = "trials", conflicts_with = "shuffle")]
    keep_order: bool,

    /// Enter each member of a team by itself
    #[arg(long, conflicts_with = "random")]
    alone: bool,

    /// Hold it this many times, each in an order drawn anew, and give each entrant's chance of the title
    #[arg(long, value_name = "N", value_parser = count)]
    trials: Option<u64>,

    /// Print every duel first
    #[arg(long, conflicts_with = "json")]
    narrate: bool,

    /// How many standings to show
    #[arg(long, value_name = "N", value_parser = count, default_value = "10")]
    top: u64,

    /// Write all the standings to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    views: Views,

    #[command(flatten)]
    changes: Changes,
}

/// Reads a format however it is spelt, and lists them all for help and completions.
#[derive(Clone)]
struct Formats;

impl TypedValueParser for Formats {
    type Value = TournamentFormat;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        format.parse_ref(command, flag, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(TournamentFormat::ALL.iter().map(|format| format.name().into())))
    }
}

fn format(text: &str) -> Result<TournamentFormat, String> {
    text.parse()
        .map_err(|_| suggest(text, TournamentFormat::ALL.iter().map(|format| format.name())))
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let mut outputs = self.views.claim(self.csv.as_deref())?;
        let size = |count: u64| usize::try_from(count).unwrap_or(usize::MAX);
        let (roster, seed) = match &self.roster {
            Some(path) => (self.changes.roster(rules, path)?, self.seed.get()),
            None => {
                let (loader, seed) = (self.changes.loader(rules, None)?, self.seed.get());
                let roster =
                    loader.random_roster(size(self.random.unwrap_or(0)), &self.classes, seed)?;
                output::diagnose(roster.warnings());
                (roster, seed)
            }
        };
        let top = if outputs.csv.is_some() { usize::MAX } else { size(self.top) };
        let job = roster.tournament().format(self.format).seed(seed).shuffle(self.shuffle).top(top);
        let job = self.rounds.into_iter().fold(job, |job, rounds| job.rounds(rounds));
        let job = job.keep_order(self.keep_order).alone(self.alone);
        // Only the first of the trials is told, and it has the order that they draw.
        let once = self.trials.into_iter().fold(job.clone().top(0), |job, _| job.trials(1));
        let job = self.trials.into_iter().fold(job, |job, trials| job.trials(trials));

        let mut result = if self.narrate {
            let mut out = output::stdout();
            let job = job.control(self.threads.control());
            let result = job.narrate(|event| Ok(write!(out, "{event}")?))?;
            writeln!(out)?;
            out.flush()?;
            result
        } else {
            let unit = if self.trials.is_some() { "trials" } else { "duels" };
            self.threads.with_progress(unit, |control| job.control(control).run())?
        };
        // Entrants drawn at random are in a random order already, but the same one in every trial.
        result.order_matters &= self.roster.is_some() || self.trials.is_some();
        outputs.table(&result)?;
        result.standings.truncate(size(self.top));
        let examples =
            outputs.examples(|| examples::last_duel(once, &result, &this_command(Some(seed))))?;
        outputs.show(&result, Context { examples, ..context(Some(seed)) })?;
        Ok(Status::Done)
    }
}
