//! A simulation: who wins, how long it takes, and who does the work.

use super::figures::{Axis, Bars, Colour, Plot, Point, Row, Table, Unit, short};
use super::metrics::{distributions, with_means};
use super::outcomes::{MOST_ROWS, Palette, how_often, share_row};
use super::page::{Page, Section};
use crate::analysis::{CharacterSummary, EncounterSummary, Simulation};
use crate::base::ranking::ranked;
use crate::base::text::grouped;
use crate::report::numbers::{bins, counted, figure, percent, span, value};
use crate::report::phrases::{is_practice, run_noun};
use crate::report::quantity::listed;
use crate::scenario::Mode;

pub(crate) fn sim(result: &Simulation) -> Page {
    let palette = Palette::new(result.outcomes.iter().map(|one| &one.name));
    let partial = "This result is partial: it was interrupted before all its trials had run.";
    let seen = result.outcomes.iter().filter(|one| one.count > 0).map(|one| &one.name);
    let ending =
        (!is_practice(&result.captions, seen)).then(|| (answer(result), certainty(result)));
    let close = ending.as_ref().and_then(|_| close_call(result));
    let mut answers = headline(result).into_iter().chain(ending);
    let (answer, interval) = answers.next().unwrap_or_default();
    let with_interval = |(answer, interval): (String, Option<String>)| {
        [answer].into_iter().chain(interval.map(|it| format!("Its 95% interval is {it}.")))
    };
    let page = Page::new("Simulation", &result.title, answer)
        .interval(interval)
        .remarks(result.partial.then(|| partial.into()))
        .remarks(answers.flat_map(with_interval).chain(close))
        .remarks(hardest(&result.encounters))
        .fact("trials", grouped(result.trials));
    let means = listed(&result.metrics, &result.captions).into_iter();
    with_means(page, means.map(|(metric, one)| (metric, one.mean)))
        .fact("seed", result.seed)
        .sections(distributions(&result.distributions, &result.captions, noun(result)))
        .sections(outcomes(result, &palette))
        .sections(encounters(&result.encounters))
        .sections(lengths(result))
        .sections(damage(result, &palette))
        .sections([metrics(result)])
}

/// A run of encounters is more than one battle.
fn noun(result: &Simulation) -> &'static str {
    if result.encounters.is_empty() { run_noun(result.mode) } else { "run" }
}

/// The first metric that is a headline, and how far it can be trusted.
fn headline(result: &Simulation) -> Option<(String, Option<String>)> {
    let listed = listed(&result.metrics, &result.captions);
    let (metric, one) = listed.first().filter(|(metric, _)| metric.is_headline())?;
    let [low, high] = [one.low, one.high].map(|end| metric.show(end));
    let trust = (low != high).then(|| format!("{low} to {high}"));
    Some((metric.headline(one.mean, noun(result)) + ".", trust))
}

fn answer(result: &Simulation) -> String {
    if let [_, .., last] = &result.encounters[..] {
        let (share, count) = (percent(last.cleared, 1), grouped(result.encounters.len() as u64));
        return format!("{share} of runs clear all {count} encounters.");
    }
    let Some(top) = ranked(&result.outcomes, |one| one.p).first().copied() else {
        return "No trial was finished.".into();
    };
    let kills = result.metric("kills").ok().filter(|_| result.mode == Mode::Survival);
    let kills = kills.map(|kills| format!(", after {} kills on average", value(kills.mean)));
    format!("{}{}.", how_often(result.mode, &top.name, top.p), kills.unwrap_or_default())
}

/// How far the answer can be trusted.
fn certainty(result: &Simulation) -> Option<String> {
    let is_dungeon = result.encounters.len() > 1;
    let top = ranked(&result.outcomes, |one| one.p).first().copied();
    if is_dungeon { result.outcomes.first() } else { top }.map(|one| span(one.low, one.high))
}

/// Owns up if the commonest outcome may not be the likeliest.
fn close_call(result: &Simulation) -> Option<String> {
    let [top, rival, ..] = ranked(&result.outcomes, |one| one.p)[..] else { return None };
    let (name, share) = (short(&rival.name), percent(rival.p, 1));
    let is_close = result.encounters.len() <= 1 && rival.high >= top.low;
    is_close.then(|| format!("It is too close to call against {name}, at {share}."))
}

/// Left out if all ended alike, which the answer has said.
fn outcomes(result: &Simulation, palette: &Palette) -> Option<Section> {
    let (noun, ranked) = (noun(result), ranked(&result.outcomes, |one| one.p));
    let rows = ranked
        .iter()
        .take(MOST_ROWS)
        .map(|one| share_row(&one.name, [one.p, one.low, one.high], palette.colour(&one.name)));
    let section = Section::new(format!("How {noun}s end"))
        .note("The bracket on each bar is its 95% interval.")
        .showing(MOST_ROWS, ranked.len(), "commonest")
        .figure(Bars::new(Axis::shares(format!("share of {noun}s")), rows));
    ranked.get(1).is_some_and(|second| second.count > 0).then_some(section)
}

fn lost(encounter: &EncounterSummary) -> f64 {
    encounter.reached - encounter.cleared
}

fn hardest(encounters: &[EncounterSummary]) -> Option<String> {
    let numbered = encounters.iter().enumerate().rev();
    let (index, worst) = numbered.max_by(|a, b| lost(a.1).total_cmp(&lost(b.1)))?;
    let title = worst.title.as_ref().map(|title| format!(" ({})", short(title)));
    (lost(worst) > 0.0 && encounters.len() > 1).then(|| {
        let (title, share) = (title.unwrap_or_default(), percent(lost(worst), 1));
        format!("Encounter {}{title} stops the most: {share} of all runs.", index + 1)
    })
}

fn encounters(encounters: &[EncounterSummary]) -> Option<Section> {
    const MOST_LISTED: usize = 100;
    let numbered = || (1_u32..).map(f64::from).zip(encounters);
    let across = Axis::tight("encounter", Unit::Count, [0.5, encounters.len() as f64 + 0.5]);

    let cleared: Vec<_> = numbered().map(|(at, one)| Point::exact(at, one.cleared)).collect();
    let losses = numbered().map(|(at, one)| {
        ((at - 0.3, at + 0.3), lost(one), format!("{} end here", percent(lost(one), 1)))
    });
    let progress = Plot::new(across.clone(), Axis::shares("share of all runs"))
        .curve("cleared it", Colour::BLUE, &cleared)
        .columns("ended there", Colour::ORANGE, losses);

    let won = numbered().filter(|(_, one)| one.cleared > 0.0);
    let health: Vec<_> = won.clone().map(|(at, one)| Point::exact(at, one.health)).collect();
    let rested: Vec<_> = won.filter_map(|(at, one)| Some(Point::exact(at, one.rested?))).collect();
    let heights = health.iter().chain(&rested).map(|point| point.y).chain([0.0]);
    let wear = Plot::new(across, Axis::round("party’s health after a win", Unit::Number, heights));
    let rests = !rested.is_empty();
    let wear = if rests {
        wear.curve("before resting", Colour::BLUE, &health).curve("after", Colour::ORANGE, &rested)
    } else {
        wear.curve("mean total", Colour::BLUE, &health)
    };

    let rows = numbered().take(MOST_LISTED).map(|(at, one)| {
        let name = one.title.as_ref().map_or(at.to_string(), |title| format!("{at}. {title}"));
        let [health, rested] = [Some(one.health), one.rested]
            .map(|health| health.filter(|_| one.cleared > 0.0).map_or("–".into(), figure));
        [name, percent(lost(one), 1), percent(one.cleared, 1), health]
            .into_iter()
            .chain(rests.then_some(rested))
    });
    let headings = ["encounter", "ended there", "cleared", "health"].into_iter();
    let section = Section::new("The difficulty curve")
        .note("Where runs end, and how worn the party is when it goes on.")
        .showing(MOST_LISTED, encounters.len(), "first, in the table")
        .figures(encounters.iter().any(|one| lost(one) > 0.0).then_some(progress))
        .figures((!health.is_empty()).then_some(wear))
        .figure(Table::new(headings.chain(rests.then_some("after rest")), rows));
    (encounters.len() > 1 || rests).then_some(section)
}

fn lengths(result: &Simulation) -> Option<Section> {
    let bins = bins(&result.lengths, 40);
    let (&(first, first_end, _), &(last, longest, _)) = bins.first().zip(bins.last())?;
    let unit = if result.mode == Mode::Survival { "kill" } else { "round" };
    if result.distributions.contains_key(&*format!("{unit}s")) {
        return None;
    }
    let (noun, width) = (noun(result), if bins.len() > 1 { first_end - first + 1 } else { 1 });
    let share = |runs: u64| runs as f64 / result.trials as f64;
    let edges = |least: u64| (least as f64 - 0.5, (least + width) as f64 - 0.5);

    // A few columns keep their shape, instead of stretching to fill the page.
    let margin = 7_usize.saturating_sub(bins.len()) as f64 / 2.0;
    let ends = [(edges(first).0 - margin).max(-0.5), edges(last).1 + margin];
    let heights = bins.iter().map(|bin| share(bin.2)).chain([0.0]);
    let columns = bins.iter().map(|&(least, most, runs)| {
        let from = if least == most { String::new() } else { format!("{} to ", grouped(least)) };
        let tip = format!("{from}{}: {}", counted(most, unit), percent(share(runs), 1));
        (edges(least), share(runs), tip)
    });
    let plot = Plot::new(
        Axis::tight(format!("{unit}s"), Unit::Count, ends),
        Axis::round(format!("share of {noun}s"), Unit::Share, heights),
    );
    let section = Section::new(format!("How long {noun}s last"));
    if first == longest {
        return Some(section.finding(format!("Every one lasted {}.", counted(longest, unit))));
    }
    let section = section
        .note(format!("From {} to {}.", grouped(first), counted(longest, unit)))
        .note_if(longest >= last + width, "The last column takes in the few that went on longer.");
    Some(section.figure(plot.columns("", Colour::Grey, columns)))
}

fn damage(result: &Simulation, palette: &Palette) -> Option<Section> {
    let mut shown = ranked(&result.characters, |one| one.damage_dealt);
    shown.truncate(MOST_ROWS);
    let most = shown.first()?.damage_dealt;
    let by_action = shown.iter().flat_map(|one| &one.actions).any(|action| action.name != "melee");
    let rows = shown.iter().map(|one| {
        let team = one.team.as_ref().filter(|_| result.mode != Mode::Survival);
        let colour = palette.colour(team.unwrap_or(&one.name));
        let row = Row::new(&one.name, figure(one.damage_dealt), colour)
            .aside(team.filter(|team| **team != one.name));
        if by_action { split_by_action(row, one) } else { row.bar(one.damage_dealt) }
    });
    let axis = format!("mean damage dealt in a {}", noun(result));

    let fates = shown.iter().map(|one| {
        let amounts = [one.damage_dealt, one.overkill, one.damage_taken, one.healing].map(figure);
        [one.name.to_string(), percent(one.survival, 1)].into_iter().chain(amounts)
    });
    let fates =
        Table::new(["character", "standing", "dealt", "overkill", "taken", "healing"], fates);
    let actions = shown.iter().flat_map(|one| {
        ranked(&one.actions, |action| action.damage).into_iter().take(MOST_ROWS).map(|action| {
            let means = [action.uses, action.hits, action.damage, action.healing].map(figure);
            [format!("{}: {}", one.name, action.name)].into_iter().chain(means)
        })
    });
    let actions = Table::new(["action", "uses", "hits", "damage", "healing"], actions);
    let section = Section::new("Who deals the damage")
        .note("Overkill is left out.")
        .showing(MOST_ROWS, result.characters.len(), "heaviest hitters")
        .figures(
            (most > 0.0).then(|| Bars::new(Axis::round(axis, Unit::Number, [0.0, most]), rows)),
        )
        .figure(fates.folded("Who is standing at the end, damage taken and healing"))
        .figures(by_action.then(|| actions.folded("Every action")));
    Some(if most > 0.0 { section } else { section.finding("Nobody dealt any.".into()) })
}

/// The greatest first, and those for which no shade is left as one.
fn split_by_action(row: Row, character: &CharacterSummary) -> Row {
    let mut actions = ranked(&character.actions, |action| action.damage);
    actions.retain(|action| action.damage > 0.0);
    let named = if actions.len() > Row::SHADES { Row::SHADES - 1 } else { actions.len() };
    let (named, rest) = actions.split_at(named);
    let others = rest.iter().map(|action| action.damage).reduce(|sum, more| sum + more);
    let others = others.map(|damage| (counted(rest.len() as u64, "other"), damage));
    let pieces = named.iter().map(|action| (short(&action.name), action.damage)).chain(others);
    pieces.fold(row, |row, (name, damage)| row.piece(damage, format!("{name} {}", figure(damage))))
}

fn metrics(result: &Simulation) -> Section {
    let listed = listed(&result.metrics, &result.captions);
    let rows = listed.into_iter().map(|(metric, one)| metric.sampled_row(one));
    Section::new("Metrics")
        .figure(Table::new(["metric", "mean", "95% interval", "min", "max"], rows))
}
