//! What good play is worth to a team.

use super::figures::{Axis, Bars, Colour, Row, Table, Unit};
use super::outcomes::MOST_ROWS;
use super::page::{Page, Section};
use crate::analysis::{Sampled, Tactics};
use crate::base::ranking::sorted_by;
use crate::report::numbers::{figure, span};
use crate::report::tactics::{chance, interval, method, mistake, verdict};

pub(crate) fn tactics(result: &Tactics) -> Page {
    let chances: Vec<_> = result.policies.iter().map(|one| chance(one.p, one.sampled)).collect();
    let [list, .., good] = &chances[..] else {
        return Page::new("Tactics", &result.title, String::new());
    };
    let answer = format!(
        "With good play, {} can win {good} of the time. Its list wins {list}.",
        result.team
    );
    let told =
        [("with good play", result.policies.last()), ("by its list", result.policies.first())];
    let sampled = told.into_iter().filter_map(|(how, one)| Some((how, one?.sampled?)));
    let spans: Vec<_> =
        sampled.map(|(how, it)| format!("{} {how}", span(it.low, it.high))).collect();
    let page = Page::new("Tactics", &result.title, answer)
        .interval((!spans.is_empty()).then(|| spans.join(", and ")))
        .remarks([method(result)]);
    let page = result
        .policies
        .iter()
        .zip(&chances)
        .fold(page, |page, (one, chance)| page.fact(&one.name, chance));
    let actions = (!result.actions.is_empty()).then(|| actions(result));
    let mistakes = (!result.mistakes.is_empty()).then(|| mistakes(result));
    page.sections([policies(result)].into_iter().chain(actions).chain(mistakes))
}

fn row(name: String, p: f64, sampled: Option<Sampled>, colour: Colour) -> Row {
    let row = Row::new(name, chance(p, sampled), colour).bar(p);
    sampled.into_iter().fold(row, |row, it| row.interval(it.low, it.high).detail(interval(sampled)))
}

fn axis(result: &Tactics) -> Axis {
    Axis::round(format!("chance for {}", result.team), Unit::Share, [0.0, 1.0])
}

fn policies(result: &Tactics) -> Section {
    let rows = result
        .policies
        .iter()
        .map(|one| row(one.name.to_string(), one.p, one.sampled, Colour::BLUE));
    Section::new("How much play matters").figure(Bars::new(axis(result), rows))
}

fn actions(result: &Tactics) -> Section {
    let actions = sorted_by(&result.actions, |a, b| a.p_without.total_cmp(&b.p_without));
    let rows = actions.iter().take(MOST_ROWS).map(|one| {
        let aside = [format!("{} uses", figure(one.uses)), verdict(result, one).into()];
        let colour = if one.uses == 0.0 { Colour::Grey } else { Colour::ORANGE };
        row(format!("{}: {}", one.character, one.name), one.p_without, one.sampled, colour)
            .aside(Some(aside.join(", ").trim_end_matches(", ")))
    });
    Section::new("Good play without each action")
        .note("The line is the chance with them all. The shorter a bar, the more that action matters.")
        .showing(MOST_ROWS, actions.len(), "weightiest")
        .figure(Bars::new(axis(result), rows).rule(result.good_play().map_or(0.0, |play| play.p)))
}

fn mistakes(result: &Tactics) -> Section {
    let rows = result.mistakes.iter().map(|one| [mistake(result, one), figure(one.times)]);
    Section::new("Where the list loses most")
        .figure(Table::of_sentences(["situation", "times in a run"], rows))
}
