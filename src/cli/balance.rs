//! `tiltyard balance`.

use std::path::PathBuf;

use super::entrants::{Entrants, title};
use super::options::{Changes, Seed, Threads, count};
use super::patching::Delivery;
use super::workbench::{between, path_or_range};
use super::{Status, output};
use crate::Rules;
use crate::base::error::{Diagnostic, Result};
use crate::scenario::path_keys;

/// Find the smallest change of many numbers that makes every entrant an even match
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard balance arena --alone --vary 'class.*.health' --vary 'class.*.stats.attack'\n  tiltyard balance game.toml --team-size 3 --vary 'class.*.health=-25%..+25%' --write"
)]
pub(super) struct Args {
    /// A CSV file (- for standard input), a workbook, or a scenario whose characters enter, or else its classes
    roster: PathBuf,

    /// A path that may change, and its range: FROM..TO[:STEP], a list, or -50%..+50% if none is
    /// given. Each match of a * varies by itself (repeatable)
    #[arg(long, value_name = "PATH[=RANGE]", value_parser = path_or_range, required = true)]
    vary: Vec<(String, String)>,

    /// The range for every entrant's overall share: LOW,HIGH or LOW..HIGH
    #[arg(long, value_name = "LOW,HIGH", value_parser = between, default_value = "0.45,0.55")]
    between: (f64, f64),

    /// Balance each entrant's share as a member of teams of N, and not in duels
    #[arg(long, value_name = "N")]
    team_size: Option<usize>,

    /// With --team-size, let a team have an entrant more than once
    #[arg(long, requires = "team_size")]
    repeats: bool,

    /// With --team-size, make each order of the members a team of its own [default: each battle draws it]
    #[arg(long, requires = "team_size")]
    ordered: bool,

    /// Balance each in duels by itself, whatever its team [default: teams of several meet as teams]
    #[arg(long, conflicts_with = "team_size")]
    alone: bool,

    /// How many fights each pair has in each seating, to judge a patch and to confirm the answer
    /// [default: what the range needs]
    #[arg(long, value_name = "N", value_parser = count)]
    trials: Option<u64>,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    delivery: Delivery,

    #[command(flatten)]
    changes: Changes,
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let mut delivery = self.delivery.claim()?;
        let entrants = Entrants::open(&self.roster)?;
        let load = |changes: &Changes| changes.loader(rules, entrants.scenario());
        let loader = load(&self.changes)?;
        let is_of_a_row = |(path, _): &&(String, String)| path_keys(path)[0] == "character";
        if let (None, Some((path, _))) = (entrants.scenario(), self.vary.iter().find(is_of_a_row)) {
            let problem = format!("`{path}` does not reach the rows of a roster that is a table");
            let hint = "name the table in the `include` of a TOML file, balance that file, and \
                        vary `class.*.KEY`";
            return Err(Diagnostic::error(problem).hint(hint).into());
        }
        delivery.rehearse(&self.changes, load, &self.vary)?;
        if let Ok(roster) = entrants.roster(&loader) {
            output::diagnose(roster.warnings());
        }
        let job = loader.balance(|loader| entrants.roster(loader)).seed(self.seed.get());
        let job = job.between(self.between.0, self.between.1).repeats(self.repeats);
        let job = if self.alone { job.alone() } else { job }.ordered(self.ordered);
        let job = self.vary.iter().fold(job, |job, (path, range)| job.vary(path, range));
        let job = self.team_size.into_iter().fold(job, |job, size| job.team_size(size));
        let job = self.trials.into_iter().fold(job, |job, trials| job.trials(trials));
        let mut patch =
            self.threads.with_progress("measurements", |control| job.control(control).run())?;
        patch.title = title(&self.roster).into();
        delivery.deliver(&patch)
    }
}
