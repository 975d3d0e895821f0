//! `--html`: the flag, the command that a report says will reproduce it, and its example runs.

use std::fmt::Display;
use std::path::PathBuf;

use indexmap::IndexMap;

use super::output::{self, OutputFile};
use crate::analysis::{Setting, Simulation};
use crate::engine::FightEnded;
use crate::error::{Error, Result};
use crate::modes::Luck;
use crate::report::html::{Example, Excerpt, Page};
use crate::scenario::{Loader, Scenario};
use crate::text::Name;
use crate::tournament::{Tournament, TournamentFormat, TournamentJob};

#[derive(clap::Args)]
pub(super) struct Html {
    /// Also write a report with charts, as one file that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Html {
    /// Fails now, before the work, if the file cannot be written.
    pub fn claim(&self) -> Result<Report> {
        OutputFile::claim(self.html.as_deref()).map(Report)
    }
}

/// Where the report goes, if one was asked for.
pub(super) struct Report(Option<OutputFile>);

impl Report {
    /// Makes the page only if it is wanted. `seed` is the one that was used, given or drawn.
    pub fn write(&self, seed: Option<u64>, page: impl FnOnce() -> Result<Page>) -> Result<()> {
        self.write_for(this_command(seed), page)
    }

    /// Likewise, where the way to reproduce it is another command than the one that is running.
    pub fn write_for(&self, command: String, page: impl FnOnce() -> Result<Page>) -> Result<()> {
        let Some(file) = &self.0 else { return Ok(()) };
        let page = page()?;
        file.write(|out| page.write(command, out))
    }
}

/// The command that is running, with its seed spelt out.
pub(super) fn this_command(seed: Option<u64>) -> String {
    let typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let seed = seed.into_iter().flat_map(|seed| ["--seed".into(), seed.to_string()]);
    output::command_line(restated(typed, seed))
}

/// The words that were typed, with `added` flags in place of the seed and of all that cannot change
/// a result. That keeps a report's bytes the same wherever it is written, on any number of threads.
fn restated(
    typed: impl Iterator<Item = String>,
    added: impl Iterator<Item = String>,
) -> Vec<String> {
    let (mut typed, mut words) = (typed.peekable(), Vec::new());
    while let Some(word) = typed.next_if(|word| word != "--") {
        match word.split('=').next() {
            Some("--html" | "--csv" | "--threads" | "--seed") if !word.contains('=') => {
                typed.next();
            }
            Some("--html" | "--csv" | "--threads" | "--seed" | "--json" | "--narrate") => {}
            _ => words.push(word),
        }
    }
    words.into_iter().chain(added).chain(typed).collect()
}

/// One trial, narrated. `replay` is the `run` command of its scenario, short of a seed and a trial.
pub(super) fn trial(scenario: &Scenario, seed: u64, trial: u64, replay: &str) -> Result<Example> {
    let mut excerpt = Excerpt::default();
    let transcript = scenario.narrate(Luck::Trial { seed, trial }, |event| {
        excerpt.add(&event);
        Ok(())
    })?;
    let command = format!("{replay} --seed {seed} --trial {trial}");
    Ok(Example::new(format_args!("Trial {trial}"), excerpt, command).ending_in(transcript.outcome))
}

/// The first trial with some values changed. An exact result has no seed, so its example has seed 0.
pub(super) fn trial_at(
    loader: &Loader,
    values: &IndexMap<Name, Setting>,
    seed: Option<u64>,
    replay: &str,
) -> Result<Example> {
    let changes = || values.iter().map(|(path, value)| (path.as_str(), value.as_str()));
    let changed = changes().try_fold(loader.clone(), |loader, (path, to)| loader.set(path, to))?;
    let at: Vec<_> = values.iter().map(|(path, value)| format!("{path} = {value}")).collect();
    let example = trial(&changed.scenario()?, seed.unwrap_or(0), 0, &with_sets(replay, changes()))?;
    Ok(example.of(format_args!("at {}", at.join(", "))))
}

/// A command with more `--set` flags.
pub(super) fn with_sets(
    command: &str,
    sets: impl IntoIterator<Item = (impl Display, impl Display)>,
) -> String {
    let flag = |(path, value)| format!(" --set {}", output::quote(format!("{path}={value}")));
    command.to_owned() + &sets.into_iter().map(flag).collect::<String>()
}

/// A trial for each of the commonest outcomes.
pub(super) fn trials(
    scenario: &Scenario,
    result: &Simulation,
    replay: &str,
) -> Result<Vec<Example>> {
    let mut outcomes: Vec<_> = result.outcomes.iter().collect();
    outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.count));
    let examples = outcomes.iter().filter_map(|outcome| outcome.example).take(4);
    examples.map(|number| trial(scenario, result.seed, number, replay)).collect()
}

/// The final, or where there is none the winner's last victory. It takes holding the tournament
/// again, narrated, so one that is too long for that has no example. `command` holds it too.
pub(super) fn last_duel(
    job: TournamentJob,
    result: &Tournament,
    command: &str,
) -> Result<Vec<Example>> {
    const MOST_DUELS: u64 = 20_000;
    const MOST_EVENTS: u32 = 1_000_000;
    if result.bouts > MOST_DUELS {
        return Ok(Vec::new());
    }
    let has_final = matches!(result.format, TournamentFormat::Ladder | TournamentFormat::Knockout);
    let champion = result.winner.as_ref().map(|winner| &winner.name);
    let (mut duel, mut kept, mut events) = (Vec::new(), Vec::new(), 0);
    let held = job.narrate(|event| {
        let wanted = event.get::<FightEnded>().map(|ending| {
            has_final || ending.winners.iter().any(|winner| Some(winner.name()) == champion)
        });
        duel.push(event);
        match wanted {
            Some(true) => kept = std::mem::take(&mut duel),
            Some(false) => duel.clear(),
            None => {}
        }
        events += 1;
        if events > MOST_EVENTS { Err(Error::new("too long to narrate")) } else { Ok(()) }
    });
    if events > MOST_EVENTS || held.map(|_| kept.is_empty())? {
        return Ok(Vec::new());
    }
    let mut excerpt = Excerpt::default();
    kept.iter().for_each(|event| excerpt.add(event));
    let title = match champion {
        Some(name) if !has_final => format!("A victory for {name}"),
        _ => "The final duel".into(),
    };
    Ok(vec![Example::new(title, excerpt, format!("{command} --narrate"))])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_restated_command_loses_only_what_changes_no_result() {
        let words = |line: &'static str| line.split(' ').map(String::from);
        let typed = words("sim --threads 2 --html=a --set x=--json --json --seed=1 -- --html");
        assert_eq!(
            restated(typed, words("--seed 7")).join(" "),
            "sim --set x=--json --seed 7 -- --html"
        );
    }
}
