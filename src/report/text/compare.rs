//! What a patch changed.

use super::layout::{Table, bold};
use crate::analysis::{Change, Comparison, Measure};
use crate::base::ranking::ranked;
use crate::report::numbers::{measured, method, signed, wanted};
use crate::report::quantity::Quantity;

const MOST_ROWS: usize = 48;

pub(crate) fn compare(result: &Comparison) -> String {
    let title = if result.old_title == result.new_title {
        bold(&result.old_title)
    } else {
        format!("{} to {}", bold(&result.old_title), bold(&result.new_title))
    };
    let heading = format!("{title}: {}\n", method(result.trials, result.seed));
    let sections = [heading, outcomes(result), metrics(result), verdict(result)];
    sections.join("\n")
}

fn table(result: &Comparison, kind: Measure, heading: &str) -> Table {
    let interval = if result.exact { "" } else { ">95% interval" };
    let mut table =
        Table::new(&[heading, ">old", ">new", ">change", interval, ""]).at_most(MOST_ROWS);
    let mut changes: Vec<_> = result.changes.iter().filter(|one| one.kind == kind).collect();
    if changes.len() > MOST_ROWS {
        changes = ranked(changes, |one| one.change.abs());
    }
    for one in changes {
        let quantity = Quantity::new(kind, &one.name, &result.captions);
        let kind = quantity.unit();
        let interval = format!("{} to {}", signed(kind, one.low), signed(kind, one.high));
        table.row([
            quantity.label().to_string(),
            measured(kind, one.old),
            measured(kind, one.new),
            signed(kind, one.change),
            if result.exact { String::new() } else { interval },
            remark(one).into(),
        ]);
    }
    table
}

fn remark(one: &Change) -> &'static str {
    match (one.beyond_tolerance, one.clear, one.change > 0.0) {
        (true, _, true) => "UP",
        (true, _, false) => "DOWN",
        (_, true, true) => "up",
        (_, true, false) => "down",
        (_, false, _) => "",
    }
}

fn outcomes(result: &Comparison) -> String {
    table(result, Measure::Outcome, "outcome").to_string()
}

fn metrics(result: &Comparison) -> String {
    let mut table = table(result, Measure::Metric, "metric");
    let cells = |(name, mean): (_, &f64)| {
        let metric = Quantity::metric(name, &result.captions);
        (metric.label().to_string(), measured(metric.unit(), *mean))
    };
    for (label, mean) in result.only_old.iter().map(cells) {
        table.row([label, mean, "-".into()]);
    }
    for (label, mean) in result.only_new.iter().map(cells) {
        table.row([label, "-".into(), mean]);
    }
    table.to_string()
}

fn verdict(result: &Comparison) -> String {
    let tolerance = wanted(Measure::Outcome, result.tolerance);
    let moved = result.changes.iter().filter(|one| one.beyond_tolerance);
    let moved: Vec<_> = moved.take(8).map(|one| one.name.to_string()).collect();
    if result.passed {
        format!("{}: no outcome has clearly moved by more than {tolerance}.\n", bold("ok"))
    } else {
        format!("{}: {} moved by more than {tolerance}.\n", bold("FAILED"), moved.join(", "))
    }
}
