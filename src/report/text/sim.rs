//! A simulation at a glance: who wins, how often, and who did the work.

use super::layout::{Table, bar, bold, dim};
use super::metrics::{distributions, headlines};
use crate::analysis::{CharacterSummary, OutcomeSummary, Simulation};
use crate::base::ranking::{ranked, sorted_by_key};
use crate::report::numbers::{bins, counted, figure, percent};
use crate::report::phrases::is_practice;
use crate::report::quantity::listed;
use crate::scenario::Mode;

const MOST_ROWS: usize = 24;

/// `replay` is the command that narrates a run of the same scenario, short of its seed and trial.
pub(crate) fn sim(result: &Simulation, replay: &str) -> String {
    let partial = if result.partial { " (partial: interrupted)" } else { "" };
    let heading = format!(
        "{}: {}, seed {}{partial}\n",
        bold(&result.title),
        counted(result.trials, "trial"),
        result.seed
    );
    let ranked = sorted_by_key(&result.outcomes, |outcome| std::cmp::Reverse(outcome.count));
    let seen = ranked.iter().filter(|one| one.count > 0).map(|one| &one.name);
    let means = listed(&result.metrics, &result.captions).into_iter();
    let spreads: Vec<_> = distributions(&result.distributions, &result.captions, 2).collect();
    let sections = [
        Some(heading),
        headlines(means.map(|(metric, one)| (metric, one.mean)), "run"),
        (!is_practice(&result.captions, seen)).then(|| outcomes(&ranked)),
        encounters(result),
        Some(metrics(result)),
        (!spreads.is_empty()).then(|| spreads.join("\n")),
        lengths(result),
        characters(result),
        actions(result),
        Some(examples(&ranked, result.seed, replay)),
    ];
    sections.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn outcomes(ranked: &[&OutcomeSummary]) -> String {
    let mut table = Table::new(&["outcome", ">share", ">95% interval", ""]).at_most(MOST_ROWS);
    for one in ranked {
        let interval = format!("{} to {}", percent(one.low, 2), percent(one.high, 2));
        table.row([one.name.to_string(), percent(one.p, 2), interval, bar(one.p, 36)]);
    }
    table.to_string()
}

fn encounters(result: &Simulation) -> Option<String> {
    let rests = result.encounters.iter().any(|one| one.rested.is_some());
    let headings = ["encounter", ">reached", ">ends here", ">health after"].into_iter();
    let headings = headings.chain(rests.then_some(">after rest")).chain([">cleared", ""]);
    let mut table = Table::new(&headings.collect::<Vec<_>>()).at_most(100);
    for (number, one) in (1..).zip(&result.encounters) {
        let title = format!("{number}. {}", one.title.clone().unwrap_or_default());
        let [health, rested] = [Some(one.health), one.rested]
            .map(|health| health.filter(|_| one.cleared > 0.0).map_or("-".into(), figure));
        let [reached, lost, cleared] =
            [one.reached, one.reached - one.cleared, one.cleared].map(|share| percent(share, 1));
        let cells = [title, reached, lost, health].into_iter().chain(rests.then_some(rested));
        table.row(cells.chain([cleared, bar(one.cleared, 14)]));
    }
    (!result.encounters.is_empty()).then(|| table.to_string())
}

fn metrics(result: &Simulation) -> String {
    let mut table = Table::new(&["metric", ">mean", ">95% interval", ">min", ">max"]);
    for (metric, one) in listed(&result.metrics, &result.captions) {
        table.row(metric.sampled_row(one));
    }
    table.to_string()
}

fn lengths(result: &Simulation) -> Option<String> {
    let unit = if result.mode == Mode::Survival { "kills" } else { "rounds" };
    let is_news = result.lengths.len() > 1 && !result.distributions.contains_key(unit);
    let bins = bins(&result.lengths, 8);
    let tallest = bins.iter().map(|bin| bin.2).max().filter(|_| is_news)?;
    let mut table = Table::new(&[&format!(">{unit}"), ">runs", ""]);
    for (least, most, runs) in bins {
        let range = if least == most { least.to_string() } else { format!("{least}-{most}") };
        table.row([
            range,
            percent(runs as f64 / result.trials as f64, 1),
            bar(runs as f64 / tallest as f64, 24),
        ]);
    }
    Some(table.to_string())
}

/// The characters as they are listed, or if not all will fit, the heaviest hitters first.
fn cast(result: &Simulation) -> Vec<&CharacterSummary> {
    let cast = &result.characters;
    if cast.len() > MOST_ROWS {
        ranked(cast, |one| one.damage_dealt)
    } else {
        cast.iter().collect()
    }
}

fn characters(result: &Simulation) -> Option<String> {
    let most = result
        .characters
        .iter()
        .map(|one| one.damage_dealt)
        .reduce(f64::max)?
        .max(f64::MIN_POSITIVE);
    let mut table =
        Table::new(&["per run", ">standing", ">taken", ">healing", ">overkill", ">dealt", ""])
            .at_most(MOST_ROWS);
    for one in cast(result) {
        let amounts = [one.damage_taken, one.healing, one.overkill, one.damage_dealt].map(figure);
        table.row(
            [one.name.to_string(), percent(one.survival, 1)]
                .into_iter()
                .chain(amounts)
                .chain([bar(one.damage_dealt / most, 16)]),
        );
    }
    Some(table.to_string())
}

/// Left out where it would only repeat the characters' table.
fn actions(result: &Simulation) -> Option<String> {
    let mut table = Table::new(&["per run", "action", ">uses", ">hits", ">damage", ">healing"])
        .at_most(2 * MOST_ROWS);
    let shown = |mean: f64| if mean > 0.0 { figure(mean) } else { "-".into() };
    for one in cast(result) {
        for (index, action) in one.actions.iter().enumerate() {
            let name = if index == 0 { one.name.to_string() } else { String::new() };
            let numbers = [action.hits, action.damage, action.healing];
            let uses = if action.uses + action.damage + action.healing > 0.0 {
                shown(action.uses)
            } else {
                "0".into()
            };
            table.row([name, action.name.to_string(), uses].into_iter().chain(numbers.map(shown)));
        }
    }
    result
        .characters
        .iter()
        .flat_map(|one| &one.actions)
        .any(|action| action.name != "melee")
        .then(|| table.to_string())
}

fn examples(ranked: &[&OutcomeSummary], seed: u64, replay: &str) -> String {
    let example = |one: &&OutcomeSummary| {
        Some(format!(
            "  {replay} --seed {seed} --trial {}  {}\n",
            one.example?,
            dim(format_args!("# {}", one.name))
        ))
    };
    format!(
        "To read a run that ends each way:\n{}",
        ranked.iter().filter_map(example).take(MOST_ROWS).collect::<String>()
    )
}
