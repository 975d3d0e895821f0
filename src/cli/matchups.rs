//! `tiltyard matchups`.

use std::path::PathBuf;

use super::entrants::{Entrants, title};
use super::options::{Changes, Seed, Threads, count};
use super::views::{Outputs, Views, context};
use super::workbench::{Points, between};
use super::{Status, examples, output};
use crate::Rules;
use crate::base::error::Result;
use crate::report::Context;
use crate::scenario::Loader;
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
    sides: Sides,

    /// How many fights each pair has in each seating [default: 1,000, or fewer among many teams]
    #[arg(long, value_name = "N", value_parser = count)]
    trials: Option<u64>,

    #[command(flatten)]
    points: Points,

    /// Fail when an entrant's overall share, or with --team-size a member's, is clearly outside this range: LOW,HIGH or LOW..HIGH
    #[arg(long, value_name = "LOW,HIGH", value_parser = between)]
    between: Option<(f64, f64)>,

    /// How many of the ranking to show [default: 12 teams of a size, or else 100]
    #[arg(long, value_name = "N", value_parser = count, conflicts_with_all = ["vary", "points"])]
    top: Option<u64>,

    /// Write the ranking to this file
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

/// Who meets whom, if not entrants by themselves.
#[derive(clap::Args, Clone, Copy)]
struct Sides {
    /// Have every team of N entrants fight every other, or the contenders if they are too many
    #[arg(long, value_name = "N")]
    team_size: Option<usize>,

    /// With --team-size, let a team have an entrant more than once
    #[arg(long, requires = "team_size")]
    repeats: bool,

    /// With --team-size, make each order of the members a team of its own [default: each battle draws it]
    #[arg(long, requires = "team_size")]
    ordered: bool,

    /// Match the teams that the characters are in [default: if any has several members]
    #[arg(long, conflicts_with = "team_size")]
    teams: bool,

    /// Have each duel by itself, whatever its team
    #[arg(long, conflicts_with_all = ["team_size", "teams"])]
    alone: bool,
}

/// Gives the flags to either kind of job: they have the same methods, and no trait in common.
macro_rules! with_terms {
    ($job:expr, $args:expr) => {{
        let job =
            $job.seed($args.seed.get()).repeats($args.sides.repeats).ordered($args.sides.ordered);
        let job = if $args.sides.alone { job.alone() } else { job };
        let job = if $args.sides.teams { job.teams() } else { job };
        let job = $args.sides.team_size.into_iter().fold(job, |job, size| job.team_size(size));
        let job = $args.trials.into_iter().fold(job, |job, trials| job.trials(trials));
        $args.between.into_iter().fold(job, |job, (low, high)| job.between(low, high))
    }};
}

impl Args {
    pub fn run(self, rules: &Rules) -> Result<Status> {
        let mut outputs = self.views.claim(self.csv.as_deref())?;
        if !self.points.is_empty() {
            return self.sweep(rules, outputs);
        }
        let entrants = Entrants::open(&self.roster)?;
        let loader = self.changes.loader(rules, entrants.scenario())?;
        let roster = entrants.roster(&loader)?;
        output::diagnose(roster.warnings());
        let in_teams = self.sides.teams
            || self.sides.team_size.is_some()
            || !self.sides.alone && roster.team_of_several().is_some();
        let job = with_terms!(roster.matchups(), self);
        let unit = if in_teams { "battles" } else { "trials" };
        let result = self.threads.with_progress(unit, |control| job.control(control).run())?;
        let top = self.top.map(|top| usize::try_from(top).unwrap_or(usize::MAX));
        let examples = outputs.examples(|| {
            // No `tournament` command would replay a battle of teams.
            if in_teams {
                return Ok(Vec::new());
            }
            let (seed, held) = (result.seed, self.changes.command("tournament", &self.roster));
            let job = roster.tournament().format(TournamentFormat::RoundRobin).seed(seed);
            let job = job.alone(true).control(self.threads.control());
            let alone = if self.sides.alone { " --alone" } else { "" };
            let command = format!("{held}{alone} --format round-robin --seed {seed}");
            examples::last_duel(job.clone(), &job.run()?, &command)
        })?;
        let title = Some(title(&self.roster));
        outputs.show(&result, Context { title, top, examples, ..context(Some(result.seed)) })?;
        Ok(Status::of_check(result.passed))
    }

    fn sweep(mut self, rules: &Rules, mut outputs: Outputs) -> Result<Status> {
        let entrants = Entrants::open(&self.roster)?;
        let roster = |loader: &Loader| entrants.roster(loader);
        let loader = self.points.load(
            &mut self.changes,
            |changes| changes.loader(rules, entrants.scenario()),
            |loader| Ok(roster(loader)?.warnings().to_vec()),
        )?;
        let job = with_terms!(loader.sweep_matchups(roster), self);
        let job = self.points.vary.iter().fold(job, |job, (path, values)| job.vary(path, values));
        let job = self.points.points.iter().fold(job, |job, table| job.points(table));
        let result = self.threads.with_progress("points", |control| job.control(control).run())?;
        let title = Some(title(&self.roster));
        outputs.show(&result, Context { title, ..context(Some(result.seed)) })?;
        Ok(Status::of_check(result.passed))
    }
}
