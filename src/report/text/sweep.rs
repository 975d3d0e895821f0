//! A sweep: a row for each point, with a bar for the first outcome.

use super::layout::{Table, bar, bold, dim};
use crate::analysis::{Measure, Sweep, SweepPoint};
use crate::report::numbers::{counted, figure, method, percent};
use crate::text::Name;

/// The most outcomes, and the most metrics, that get a column.
const MOST_COLUMNS: usize = 5;

pub(crate) fn sweep(result: &Sweep) -> String {
    let (mut outcomes, mut metrics) = (result.outcomes(), result.metrics());
    let hidden = outcomes.len().max(metrics.len()) > MOST_COLUMNS;
    outcomes.truncate(MOST_COLUMNS);
    metrics.truncate(MOST_COLUMNS);

    let (kind, charted) = charted(result, &outcomes, &metrics);
    let height = |point: &SweepPoint| match kind {
        Measure::Outcome => share(point, charted),
        Measure::Metric => point.metrics.get(charted).map_or(0.0, |metric| metric.mean),
    };
    let tallest = result.points.iter().map(height).fold(1.0, f64::max);

    let names = result.paths().into_iter().chain(outcomes.clone()).chain(metrics.clone());
    let mut headings: Vec<_> = names.map(|name| format!(">{name}")).collect();
    headings.push(charted.to_string());
    let mut table =
        Table::new(&headings.iter().map(String::as_str).collect::<Vec<_>>()).at_most(1_000);
    let decimals = if result.exact { 3 } else { 1 };
    for point in &result.points {
        let values = point.values.values().map(ToString::to_string);
        let shares = outcomes.iter().map(|one| percent(share(point, one), decimals));
        let mean = |name: &&Name| point.metrics.get(*name).map_or("-".into(), |it| figure(it.mean));
        let bar = bar(height(point) / tallest, 20);
        table.row(values.chain(shares).chain(metrics.iter().map(mean)).chain([bar]));
    }

    let shares = result.points.iter().flat_map(|point| &point.outcomes);
    let reach = shares.map(|one| (one.p - one.low).max(one.high - one.p)).fold(0.0, f64::max);
    let notes = [
        (!result.exact)
            .then(|| format!("95% intervals of shares are within ±{}.", percent(reach, 1))),
        hidden.then(|| "--csv and --json have the columns that are left out.".into()),
    ];
    format!(
        "{}: {}, {}\n\n{table}{}",
        bold(&result.title),
        counted(result.points.len() as u64, "point"),
        method(result.trials, result.seed),
        notes.into_iter().flatten().map(|note| format!("\n{}\n", dim(note))).collect::<String>()
    )
}

fn share(point: &SweepPoint, outcome: &Name) -> f64 {
    point.outcome(outcome.as_str()).map_or(0.0, |one| one.p)
}

/// What the bars show: the first outcome, unless no outcome varies and a metric does.
pub(crate) fn charted<'s>(
    result: &Sweep,
    outcomes: &[&'s Name],
    metrics: &[&'s Name],
) -> (Measure, &'s Name) {
    let varies = |value: &dyn Fn(&SweepPoint) -> f64| {
        result.points.iter().any(|point| (value(point) - value(&result.points[0])).abs() > 1e-9)
    };
    let outcome = outcomes.iter().find(|name| varies(&|point| share(point, name)));
    let mean = |point: &SweepPoint, name: &Name| point.metrics.get(name).map_or(0.0, |it| it.mean);
    match (outcome, metrics.iter().rfind(|name| varies(&|point| mean(point, name)))) {
        (None, Some(metric)) => (Measure::Metric, metric),
        (outcome, _) => (Measure::Outcome, outcome.unwrap_or(&outcomes[0])),
    }
}
