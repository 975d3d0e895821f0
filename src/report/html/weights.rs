//! What one step of each number is worth, as a tornado.

use super::figures::{Axis, Bars, Colour, Row, Table, Unit};
use super::outcomes::MOST_ROWS;
use super::page::{Page, Section};
use super::survey::subject;
use super::sweep::MOST_LISTED;
use super::words::path_words;
use crate::analysis::{Measure, Weight, Weights};
use crate::base::text::grouped;
use crate::report::numbers::{change_between, measured, signed};
use crate::report::phrases::{idle_numbers, step};

pub(crate) fn weights(result: &Weights) -> Page {
    let subject = subject(result.quantity().unit(), &result.quantity().mention());
    let told = result.weights.iter().find(|one| one.clear);
    let interval = told
        .filter(|_| result.trials.is_some())
        .map(|one| change_between(result.quantity().unit(), one.low, one.high));
    let answer = match told {
        Some(one) => format!(
            "The largest step is {} to {}, which {} {subject} from {} to {}.",
            step(one),
            path_words(&one.path),
            if one.change > 0.0 { "raises" } else { "lowers" },
            measured(result.quantity().unit(), result.p),
            measured(result.quantity().unit(), result.p + one.change),
        ),
        None => format!("No single step makes a clear difference to {subject}."),
    };
    let method = "Each number took one step by itself: 1 if it is whole, and else a tenth of it.";
    Page::new("Weights", &result.title, answer)
        .interval(interval)
        .remarks([method.into()])
        .fact("today", measured(result.quantity().unit(), result.p))
        .fact("numbers", grouped(result.weights.len() as u64))
        .method("trials of each", result.trials, result.seed)
        .sections([tornado(result, &subject)])
}

fn tornado(result: &Weights, subject: &str) -> Section {
    let show = |change| signed(result.quantity().unit(), change);
    let interval = |one: &Weight| format!("{} to {}", show(one.low), show(one.high));
    let moving: Vec<_> = result.weights.iter().filter(|one| !one.is_idle()).collect();
    let shown = &moving[..moving.len().min(MOST_ROWS)];
    let reach = shown.iter().map(|one| one.high.max(-one.low)).fold(0.0, f64::max);
    let unit =
        if result.quantity().unit() == Measure::Outcome { Unit::Share } else { Unit::Number };
    let axis = Axis::round(format!("change in {subject}"), unit, [-reach, reach]);
    let rows = shown.iter().map(|one| {
        let colour = match one.change > 0.0 {
            _ if !one.clear => Colour::Grey,
            true => Colour::BLUE,
            false => Colour::ORANGE,
        };
        let row = Row::new(path_words(&one.path), show(one.change), colour)
            .aside(Some(format!("{} on {}", step(one), one.value)))
            .bar(one.change)
            .interval(one.low, one.high);
        if result.exact { row } else { row.detail(interval(one)) }
    });
    let columns = if result.exact { 4 } else { 5 };
    let listed = result.weights.iter().take(MOST_LISTED).map(|one| {
        let (path, value) = (one.path.to_string(), one.value.to_string());
        [path, value, step(one), show(one.change), interval(one)].into_iter().take(columns)
    });
    let headings = &["path", "today", "step", "change", "95% interval"][..columns];
    let section = Section::new("What a step is worth")
        .note_if(!shown.is_empty(), "Blue raises it, and orange lowers it.")
        .note_if(shown.iter().any(|one| !one.clear), "Grey could be luck.")
        .showing(MOST_ROWS, moving.len(), "largest");
    idle_numbers(result)
        .into_iter()
        .fold(section, Section::note)
        .figures((!shown.is_empty()).then(|| Bars::new(axis, rows).rule(0.0)))
        .figure(Table::new(headings, listed).folded("Every number, by its path"))
}
