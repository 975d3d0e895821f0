//! The narrated runs that a report shows.

use std::fmt::Display;

use indexmap::IndexMap;

use super::output;
use crate::analysis::{Setting, Simulation};
use crate::base::{Error, Name, Result, sorted_by_key};
use crate::narration::FightEnded;
use crate::play::modes::Luck;
use crate::report::{Example, Excerpt};
use crate::scenario::{Loader, Scenario};
use crate::tournament::{Tournament, TournamentFormat, TournamentJob};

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
    let outcomes = sorted_by_key(&result.outcomes, |outcome| std::cmp::Reverse(outcome.count));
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
