//! `tiltyard matchups`.

use std::io::Read;
use std::path::PathBuf;

use super::html::{Html, Report};
use super::options::{Changes, Seed, Threads, count};
use super::output::Progress;
use super::workbench::{variation, warn};
use super::{Status, examples, output};
use crate::engine::Rules;
use crate::error::Result;
use crate::input::too_large;
use crate::report;
use crate::scenario::Loader;
use crate::source::Source;
use crate::tournament::TournamentFormat;

/// Have every pair of a roster duel: who is too strong, and against whom
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tiltyard matchups classes.csv --between 0.45,0.55\n  tiltyard matchups classes.csv --vary class.wizard.fireball_damage=10..30:5"
)]
pub(super) struct Args {
    /// A CSV file (- for standard input), or a scenario whose characters enter
    roster: PathBuf,

    /// How many duels each pair has in each seating
    #[arg(long, value_name = "N", value_parser = count, default_value = "1,000")]
    trials: u64,

    /// Repeat it all for each of a path's values: 1,2,5 or FROM..TO[:STEP] (repeatable)
    #[arg(long, value_name = "PATH=VALUES", value_parser = variation)]
    vary: Vec<(String, String)>,

    /// Fail when an entrant's overall share is clearly outside this range
    #[arg(long, value_name = "LOW,HIGH", value_parser = range)]
    between: Option<(f64, f64)>,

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

fn range(text: &str) -> Result<(f64, f64), String> {
    let read = |(low, high): (&str, &str)| low.trim().parse().ok().zip(high.trim().parse().ok());
    text.split_once(',').and_then(read).ok_or_else(|| "write LOW,HIGH, as in 0.45,0.55".into())
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let html = self.html.claim()?;
        if !self.vary.is_empty() {
            return self.sweep(rules, &html);
        }
        let roster = self.changes.roster(rules, &self.roster)?;
        let job = roster.matchups().seed(self.seed.get()).trials(self.trials);
        let job = self.between.into_iter().fold(job, |job, (low, high)| job.between(low, high));
        let result = {
            let progress = Progress::new("trials");
            job.control(progress.control(&self.threads)).run()?
        };
        html.write(Some(result.seed), || {
            let (seed, held) = (result.seed, self.changes.command("tournament", &self.roster));
            let job = roster.tournament().format(TournamentFormat::RoundRobin).seed(seed);
            let job = job.control(crate::Control::new().threads(self.threads.get()));
            let command = format!("{held} --format round-robin --seed {seed}");
            let duel = examples::last_duel(job.clone(), &job.run()?, &command)?;
            Ok(report::html::matchups(&result, &self.title()).examples(duel))
        })?;
        output::show(&result, self.json, report::text::matchups)?;
        Ok(Status::of_check(result.passed))
    }

    fn title(&self) -> String {
        if self.roster.as_os_str() == "-" {
            "A roster".into()
        } else {
            self.roster.display().to_string()
        }
    }

    fn sweep(self, rules: &Rules, html: &Report) -> Result<Status> {
        let scenario = Loader::is_scenario(&self.roster).then_some(&*self.roster);
        let loader = self.changes.loader(rules, scenario)?;
        let piped = (self.roster.as_os_str() == "-").then(standard_input).transpose()?;
        let roster = |loader: &Loader| match &piped {
            Some(csv) => loader.csv_roster("<stdin>", &csv[..]),
            None if scenario.is_some() => loader.roster(),
            None => loader.open_roster(&self.roster),
        };
        warn(&loader, &self.vary, |loader| Ok(roster(loader)?.warnings().to_vec()))?;
        let job = loader.sweep_matchups(roster).seed(self.seed.get()).trials(self.trials);
        let job = self.vary.iter().fold(job, |job, (path, values)| job.vary(path, values));
        let job = self.between.into_iter().fold(job, |job, (low, high)| job.between(low, high));
        let result = {
            let progress = Progress::new("points");
            job.control(progress.control(&self.threads)).run()?
        };
        html.write(Some(result.seed), || Ok(report::html::matchup_sweep(&result, &self.title())))?;
        output::show(&result, self.json, report::text::matchup_sweep)?;
        Ok(Status::of_check(result.passed))
    }
}

/// All of standard input, since every point reads the roster anew.
fn standard_input() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if std::io::stdin().take(Source::LIMIT + 1).read_to_end(&mut bytes)? as u64 > Source::LIMIT {
        return Err(too_large("<stdin>", Source::LIMIT).into());
    }
    Ok(bytes)
}
