//! What one step of each number is worth, largest first.

use super::layout::{Table, bar, bold};
use crate::analysis::{Weight, Weights};
use crate::report::numbers::{counted, measured, method, signed};
use crate::report::phrases::{idle_numbers, step};

pub(crate) fn weights(result: &Weights) -> String {
    let heading = format!(
        "{}: {}, {}\n{} is {} today.\n",
        bold(&result.title),
        counted(result.weights.len() as u64, "number"),
        method(result.trials, result.seed),
        result.quantity().mention(),
        measured(result.quantity().unit(), result.p)
    );
    let moving: Vec<_> = result.weights.iter().filter(|one| !one.is_idle()).collect();
    let table = (!moving.is_empty()).then(|| table(result, &moving).to_string());
    let doubt = moving
        .iter()
        .any(|one| !one.clear)
        .then(|| "A change with no bar could be luck: raise --trials to tell.".to_owned());
    let notes: String = doubt.into_iter().chain(idle_numbers(result)).map(|it| it + "\n").collect();
    let parts = [heading].into_iter().chain(table).chain((!notes.is_empty()).then_some(notes));
    parts.collect::<Vec<_>>().join("\n")
}

fn table(result: &Weights, moving: &[&Weight]) -> Table {
    let (name, show) = (format!(">{}", result.quantity().label()), |change| {
        signed(result.quantity().unit(), change)
    });
    let sampled = ["number", ">today", ">step", &name, ">95% interval", ""];
    let exact = ["number", ">today", ">step", &name, ""];
    let mut table = Table::new(if result.exact { &exact } else { &sampled }).at_most(40);
    for one in moving {
        let cells = [one.path.to_string(), one.value.to_string(), step(one), show(one.change)];
        let interval = (!result.exact).then(|| format!("{} to {}", show(one.low), show(one.high)));
        let length = if one.clear { (one.change / moving[0].change).abs().max(0.01) } else { 0.0 };
        table.row(cells.into_iter().chain(interval).chain([bar(length, 16)]));
    }
    table
}
