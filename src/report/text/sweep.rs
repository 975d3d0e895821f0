//! A sweep: a row for each point, with a bar for the first outcome.

use super::layout::{Table, bar, bold, dim};
use crate::analysis::{Measure, Sweep};
use crate::report::numbers::{counted, figure, method, percent};
use crate::report::readings::{Readings, charted};
use crate::text::Name;

/// The most outcomes, and the most metrics, that get a column.
const MOST_COLUMNS: usize = 5;

pub(crate) fn sweep(result: &Sweep) -> String {
    let (mut outcomes, mut metrics) = (result.outcomes(), result.metrics());
    let hidden = outcomes.len().max(metrics.len()) > MOST_COLUMNS;
    outcomes.truncate(MOST_COLUMNS);
    metrics.truncate(MOST_COLUMNS);

    let readings = Readings::of(result);
    let (kind, charted) = charted(&readings, &outcomes, &metrics);
    let height = |point: &Readings| point.value(kind, charted);
    let tallest = readings.iter().map(height).fold(1.0, f64::max);

    let names = result.paths().into_iter().chain(outcomes.clone()).chain(metrics.clone());
    let mut headings: Vec<_> = names.map(|name| format!(">{name}")).collect();
    headings.push(charted.to_string());
    let mut table =
        Table::new(&headings.iter().map(String::as_str).collect::<Vec<_>>()).at_most(1_000);
    let decimals = if result.exact { 3 } else { 1 };
    for (point, read) in result.points.iter().zip(&readings) {
        let values = point.values.values().map(ToString::to_string);
        let shares =
            outcomes.iter().map(|one| percent(read.value(Measure::Outcome, one), decimals));
        let mean = |name: &&Name| point.metrics.get(*name).map_or("-".into(), |it| figure(it.mean));
        let bar = bar(height(read) / tallest, 20);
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
