//! What a patch changed.

use super::figures::{Axis, Bars, Colour, Row, Table, Unit, short};
use super::outcomes::MOST_ROWS;
use super::page::{Page, Section};
use super::survey::subject;
use crate::analysis::{Change, Comparison, Measure};
use crate::base::ranking::ranked;
use crate::report::numbers::{change_between, measured, signed, wanted};
use crate::report::quantity::Quantity;

pub(crate) fn compare<'r>(result: &'r Comparison) -> Page {
    let title = match (&result.old_title, &result.new_title) {
        (old, new) if old == new => old.to_string(),
        (old, new) => format!("{old} → {new}"),
    };
    // Outcomes that mirror each other tie, rounding aside, and then the first is the one to name.
    let mut moved = ranked(&result.changes, |one| (one.change.abs() * 1e9).round());
    moved.retain(|one| one.kind == Measure::Outcome);
    let tolerance = wanted(Measure::Outcome, result.tolerance);
    let quantity = |one: &'r Change| Quantity::new(one.kind, &one.name, &result.captions);
    let shift = |one: &'r Change| {
        let (unit, name) = (quantity(one).unit(), quantity(one).mention());
        let [old, new] = [one.old, one.new].map(|value| measured(unit, value));
        let verb = if one.change > 0.0 { "raises" } else { "lowers" };
        format!("The patch {verb} {} from {old} to {new}.", subject(unit, &name))
    };
    let beyond = moved.iter().copied().find(|one| one.beyond_tolerance);
    let headline = result.changes.iter().find(|one| one.clear && quantity(one).is_headline());
    let told = beyond.or(headline).or_else(|| moved.iter().copied().find(|one| one.clear));
    let interval = told
        .filter(|_| !result.exact)
        .map(|one| change_between(quantity(one).unit(), one.low, one.high));
    let answer = match told {
        Some(one) => shift(one),
        None if result.changes.iter().all(|one| one.change == 0.0) => {
            "The patch changes nothing that was measured.".into()
        }
        None => "The patch makes no clear difference to any outcome.".into(),
    };
    let verdict = if result.passed {
        format!("No outcome has clearly moved by more than the tolerance of {tolerance}.")
    } else {
        format!("That is clearly more than the tolerance of {tolerance}.")
    };
    let paired = "Both versions had the same luck, trial for trial.";
    Page::new("Comparison", title, answer)
        .interval(interval)
        .remarks([verdict])
        .remarks(beyond.and(headline).map(shift))
        .remarks((!result.exact).then(|| paired.into()))
        .verdict(result.passed)
        .method("trials of each", result.trials, result.seed)
        .sections([outcomes(result, &moved), metrics(result)])
}

fn interval(unit: Measure, one: &Change) -> String {
    format!("{} to {}", signed(unit, one.low), signed(unit, one.high))
}

fn outcomes(result: &Comparison, moved: &[&Change]) -> Section {
    let shown = &moved[..moved.len().min(MOST_ROWS)];
    let reaches = shown.iter().flat_map(|one| [one.low.abs(), one.high.abs()]);
    let reach = reaches.fold(result.tolerance.clamp(0.001, 1.0), f64::max) * 1.05;
    let axis = Axis::round("change in share, new less old", Unit::Share, [-reach, reach]);
    let rows = shown.iter().map(|one| {
        let colour = if one.beyond_tolerance { Colour::ORANGE } else { Colour::BLUE };
        let [old, new] = [one.old, one.new].map(|value| measured(one.kind, value));
        let row = Row::new(&one.name, signed(one.kind, one.change), colour)
            .aside(Some(format!("{old} → {new}")))
            .dot(one.change)
            .interval(one.low, one.high);
        if result.exact { row } else { row.detail(interval(one.kind, one)) }
    });
    let section = Section::new("How outcomes moved");
    if moved.iter().all(|one| one.change == 0.0) {
        return section.finding("Every outcome has the same share as before.".into());
    }
    section
        .note("The grey band is the tolerance.")
        .note_if(!result.exact, "Each bracket is the paired 95% interval of a change.")
        .showing(MOST_ROWS, moved.len(), "ones that moved most")
        .figure(Bars::new(axis, rows).rule(0.0).band(Some((-result.tolerance, result.tolerance))))
}

fn metrics(result: &Comparison) -> Section {
    let columns = if result.exact { 4 } else { 5 };
    let cells = |name, means: [Option<f64>; 2], change: Option<&Change>| {
        let metric = Quantity::metric(name, &result.captions);
        let [old, new] = means.map(|mean| mean.map(|mean| measured(metric.unit(), mean)));
        let moved = change.map(|one| signed(metric.unit(), one.change));
        let within = change.map(|one| interval(metric.unit(), one));
        [Some(short(metric.label())), old, new, moved, within].map(|it| it.unwrap_or("–".into()))
    };
    let shared = result.changes.iter().filter(|one| one.kind == Measure::Metric);
    let shared = shared.map(|one| cells(&one.name, [Some(one.old), Some(one.new)], Some(one)));
    let gone = result.only_old.iter().map(|(name, old)| cells(name, [Some(*old), None], None));
    let come = result.only_new.iter().map(|(name, new)| cells(name, [None, Some(*new)], None));
    let rows = shared.chain(gone).chain(come).map(|row| row.into_iter().take(columns));
    Section::new("How metrics moved")
        .figure(Table::new(&["mean", "old", "new", "change", "95% interval"][..columns], rows))
}
