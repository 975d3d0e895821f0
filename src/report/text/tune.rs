//! The value that a search found, and the values around it.

use super::layout::{Table, bold};
use crate::analysis::Tuning;
use crate::base::text::grouped;
use crate::report::numbers::{counted, measured, wanted};
use crate::report::phrases::advice;

/// `set` is the answer as `PATH=VALUE`, quoted for a shell.
pub(crate) fn tune(result: &Tuning, set: &str) -> String {
    let show = |value| measured(result.quantity().unit(), value);
    let (path, name) = (result.path(), result.quantity().mention());
    let goal = format!(
        "{} ± {}",
        wanted(result.quantity().unit(), result.target),
        wanted(result.quantity().unit(), result.tolerance)
    );
    let answer = bold(format_args!("{path} = {}", result.value()));
    let verdict = if result.reached {
        format!("{answer} brings {name} to {}, for a target of {goal}.", show(result.p))
    } else {
        format!(
            "Not reached: no value was found that brings {name} to {goal}.\nThe nearest is {answer}, with {}.\n{}",
            show(result.p),
            advice(result)
        )
    };
    let tried = counted(result.probes.len() as u64, "value");
    let (search, confirmation) = match (result.seed, result.trials.zip(result.confirmation_seed)) {
        (Some(seed), Some((trials, fresh))) => {
            let spent = result.probes.iter().filter_map(|probe| probe.trials).sum();
            let interval = format!("{} to {}", show(result.low), show(result.high));
            (
                format!("tried {tried} in {}, seed {seed}", counted(spent, "trial")),
                format!(
                    "Measured on {} (seed {fresh}): 95% interval {interval}.\n",
                    counted(trials, "fresh trial")
                ),
            )
        }
        _ => (format!("solved {tried} exactly"), String::new()),
    };
    format!(
        "{}: {search}\n\n{}\n{verdict}\n{confirmation}\n  --set {set}\n",
        bold(&result.title),
        probes(result)
    )
}

/// The ends of the range, and the values nearest to the answer.
fn probes(result: &Tuning) -> Table {
    const BESIDE: usize = 3;
    let (path, name) = (format!(">{}", result.path()), format!(">{}", result.quantity().label()));
    let sampled = [&*path, &name, ">95% interval", ">trials", ""];
    let exact = [&*path, &name, ""];
    let mut table = Table::new(if result.exact { &exact } else { &sampled });
    let answer = result.probes.iter().position(|probe| probe.value == *result.value());
    let show = |value| measured(result.quantity().unit(), value);
    let is_shown = |at: usize| {
        at == 0
            || at + 1 == result.probes.len()
            || answer.is_some_and(|it| it.abs_diff(at) <= BESIDE)
    };
    for (at, probe) in result.probes.iter().enumerate() {
        if is_shown(at) {
            let interval = format!("{} to {}", show(probe.low), show(probe.high));
            let sample = probe.trials.map(|trials| [interval, grouped(trials)]);
            let mark = if answer == Some(at) { "<- nearest" } else { "" };
            let cells = [probe.value.to_string(), show(probe.p)].into_iter();
            table.row(cells.chain(sample.into_iter().flatten()).chain([mark.into()]));
        } else if is_shown(at - 1) {
            table.row(["…".into()]);
        }
    }
    table
}
