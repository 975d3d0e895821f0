//! A sweep: a row for each point, with a bar for what leads.

use super::layout::{Table, bar, bold, dim};
use crate::analysis::{Measure, Sweep};
use crate::report::numbers::{figure, method, percent, value};
use crate::report::phrases::chosen;
use crate::report::quantity::Quantity;
use crate::report::readings::{Readings, Shown};

/// The most outcomes, and the most metrics, that get a column.
const MOST_COLUMNS: usize = 5;

pub(crate) fn sweep(result: &Sweep) -> String {
    let (title, method) = (bold(&result.title), method(result.trials, result.seed));
    let heading = match &result.selection {
        None => format!("{title}: {}, {method}", chosen(result)),
        Some(_) => format!("{title}: {method}\n{}", chosen(result)),
    };
    if result.points.is_empty() {
        return format!("{heading}\n\nNo point meets that. Loosen `--where`, or vary further.\n");
    }

    let shares = result.points.iter().flat_map(|point| &point.outcomes);
    let reach = shares.map(|one| (one.p - one.low).max(one.high - one.p)).fold(0.0, f64::max);
    let hidden = result.columns.outcomes.len().max(result.columns.metrics.len()) > MOST_COLUMNS;
    let notes = [
        (!result.exact)
            .then(|| format!("95% intervals of shares are within ±{}.", percent(reach, 1))),
        hidden.then(|| "--csv and --json have the columns that are left out.".into()),
    ];
    let notes = notes.into_iter().flatten().map(|note| format!("\n{}\n", dim(note)));
    format!("{heading}\n\n{}{}", table(result), notes.collect::<String>())
}

fn table(result: &Sweep) -> Table {
    let readings = Readings::of(result);
    let Shown { outcomes, metrics, lead, keys } = Shown::of(result, &readings, MOST_COLUMNS);
    let measures = [outcomes, metrics].concat();
    let height = |point: &Readings| point.value(lead.kind, lead.name);
    let tallest = readings.iter().map(height).fold(1.0, f64::max);

    let names = result.columns.paths.iter().chain(keys.iter().map(|(formula, _)| *formula));
    let names = names.chain(measures.iter().map(|it| it.label()));
    let mut headings: Vec<_> = names.map(|name| format!(">{name}")).collect();
    headings.push(lead.label().to_string());
    let mut table =
        Table::new(&headings.iter().map(String::as_str).collect::<Vec<_>>()).at_most(1_000);
    let decimals = if result.exact { 3 } else { 1 };
    for (at, (point, read)) in result.points.iter().zip(&readings).enumerate() {
        let cell = |it: &Quantity| match (read.get(it.kind, it.name), it.unit()) {
            (None, _) => "-".into(),
            (Some([share, ..]), Measure::Outcome) => percent(share, decimals),
            (Some([mean, ..]), Measure::Metric) => figure(mean),
        };
        let values = point.values.values().map(ToString::to_string);
        let values = values.chain(keys.iter().map(|(_, values)| value(values[at])));
        table.row(values.chain(measures.iter().map(cell)).chain([bar(height(read) / tallest, 20)]));
    }
    table
}
