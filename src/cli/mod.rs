//! The command line: flags and glue over the library.

mod balance;
mod check;
mod compare;
mod completions;
mod examples;
mod help;
mod import;
mod list;
mod matchups;
mod merge;
mod new;
mod odds;
mod options;
mod output;
mod page;
mod play;
mod roll;
mod run;
mod schema;
mod show;
mod sim;
mod sweep;
mod tactics;
mod terminal;
mod test;
mod tournament;
mod tune;
mod views;
mod weights;
mod wildcards;
mod writing;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::Rules;
use crate::base::Result;

/// Who wins, how often, and what should I change? Turn-based combat, narrated, played, sampled and
/// solved from one set of rules.
#[derive(Parser)]
#[command(name = "tiltyard", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  tiltyard new ambush
  tiltyard sim heroes-v-ogres
  tiltyard tournament --random 1000000
  tiltyard play survival

`tiltyard help COMMAND` has the flags of each, with more examples.";

#[derive(Subcommand)]
enum Command {
    New(new::Args),
    Run(run::Args),
    Play(play::Args),
    Page(page::Args),
    Sim(sim::Args),
    Merge(merge::Args),
    Odds(odds::Args),
    Roll(roll::Args),
    Tournament(tournament::Args),
    Matchups(matchups::Args),
    Sweep(sweep::Args),
    Tactics(tactics::Args),
    Weights(weights::Args),
    Tune(tune::Args),
    Balance(balance::Args),
    Compare(compare::Args),
    Test(test::Args),
    Check(check::Args),
    List(list::Args),
    Show(show::Args),
    Import(import::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

/// How a command ends.
#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    /// A check failed, or a target was not reached.
    Failed = 1,
    /// Bad input, or a limit.
    Refused = 2,
    Interrupted = 130,
}

impl Status {
    fn of_check(passed: bool) -> Self {
        if passed { Self::Done } else { Self::Failed }
    }
}

impl Command {
    fn run(self, rules: &Rules) -> Result<Status> {
        match self {
            Self::New(args) => args.run(rules),
            Self::Run(args) => args.run(rules),
            Self::Play(args) => args.run(rules),
            Self::Page(args) => args.run(rules),
            Self::Sim(args) => args.run(rules),
            Self::Merge(args) => args.run(),
            Self::Odds(args) => args.run(rules),
            Self::Roll(args) => args.run(),
            Self::Tournament(args) => args.run(rules),
            Self::Matchups(args) => args.run(rules),
            Self::Sweep(args) => args.run(rules),
            Self::Tactics(args) => args.run(rules),
            Self::Weights(args) => args.run(rules),
            Self::Tune(args) => args.run(rules),
            Self::Balance(args) => args.run(rules),
            Self::Compare(args) => args.run(rules),
            Self::Test(args) => args.run(rules),
            Self::Check(args) => args.run(rules),
            Self::List(args) => args.run(rules),
            Self::Show(args) => args.run(rules),
            Self::Import(args) => args.run(),
            Self::Schema(args) => args.run(rules),
            Self::Completions(args) => args.run(),
        }
    }
}

/// Runs the whole `tiltyard` command line with these rules, so that your own mechanics work in
/// every command but `page`. Return its result from your `main`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     let rules = tiltyard::Rules::standard(); // and register your own here
///     tiltyard::cli::main(rules)
/// }
/// ```
pub fn main(rules: Rules) -> ExitCode {
    ExitCode::from(main_with(rules, std::env::args_os()))
}

/// [`main`] for a host that has the command line as `words`, of which the first is the program's
/// name. It returns the exit status. Like `main` it is for a process to call once: it takes over
/// signals, and exits by itself after `--help` or a mistyped flag.
pub fn main_with(rules: Rules, words: impl IntoIterator<Item = OsString>) -> u8 {
    output::remember(words.into_iter().collect());
    output::survive_size_limit();
    let matches = help::grouped(Cli::command()).get_matches_from(output::typed());
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let status = match cli.command.run(&rules) {
        Ok(status) => status,
        Err(error) if error.is_closed_pipe() => Status::Done,
        Err(error) => {
            output::diagnose(error.diagnostics());
            Status::Refused
        }
    };
    output::die_if_interrupted();
    status as u8
}
