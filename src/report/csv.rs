//! Results as CSV, for a spreadsheet.

use std::io::{self, Write};

use super::readings::Readings;
use crate::analysis::{Measure, Setting, Sweep};
use crate::text::{Name, Plain};
use crate::tournament::Tournament;

/// Users' text as a cell that a spreadsheet will not take for a formula.
fn text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", Plain(text))
}

pub(crate) fn standings(result: &Tournament, out: &mut dyn Write) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    out.write_record(["rank", "name", "class", "wins", "draws", "points"])?;
    for (rank, one) in (1_u64..).zip(&result.standings) {
        let class = one.class.as_ref().map_or("", |class| class.as_str());
        let (name, class) = (text(one.name.as_str()), text(class));
        out.write_record([
            rank.to_string(),
            name,
            class,
            one.wins.to_string(),
            one.draws.to_string(),
            one.points.to_string(),
        ])?;
    }
    out.flush()
}

/// A row for each point: its values, each outcome's share, and each metric's mean. Where those were
/// sampled, the ends of their intervals follow.
pub(crate) fn sweep(result: &Sweep, out: &mut dyn Write) -> io::Result<()> {
    let (outcomes, metrics) = (result.outcomes(), result.metrics());
    let measures = || outcomes.iter().chain(&metrics).map(|name| text(name.as_str()));
    let ends = measures().flat_map(|name| [format!("{name}_low"), format!("{name}_high")]);
    let paths = result.paths().into_iter().map(|path| text(path.as_str()));
    let mut out = csv::Writer::from_writer(out);
    out.write_record(paths.chain(measures()).chain(ends.filter(|_| !result.exact)))?;

    let cell = |number: Option<f64>| number.map(|number| number.to_string()).unwrap_or_default();
    let setting = |value: &Setting| match value.number() {
        None => text(value.as_str()),
        number => cell(number),
    };
    for (point, readings) in result.points.iter().zip(Readings::of(result)) {
        let read =
            |kind, name: &Name| readings.get(kind, name).map_or([None; 3], |all| all.map(Some));
        let share = |name: &&Name| read(Measure::Outcome, name);
        let mean = |name: &&Name| read(Measure::Metric, name);
        let found: Vec<_> = outcomes.iter().map(share).chain(metrics.iter().map(mean)).collect();
        let ends = found.iter().flat_map(|one| [one[1], one[2]]).filter(|_| !result.exact);
        let numbers = found.iter().map(|one| one[0]).chain(ends).map(cell);
        out.write_record(point.values.values().map(setting).chain(numbers))?;
    }
    out.flush()
}
