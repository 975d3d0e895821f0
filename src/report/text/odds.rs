//! Exact odds.

use super::layout::{Table, bar, bold};
use super::metrics::{distributions, headlines};
use crate::analysis::Odds;
use crate::base::ranking::ranked;
use crate::report::numbers::{counted, percent, settled};
use crate::report::phrases::{is_practice, run_noun};
use crate::report::quantity::listed;

pub(crate) fn odds(result: &Odds) -> String {
    let ranked = ranked(&result.outcomes, |one| one.p);
    let mut outcomes = Table::new(&["outcome", ">probability", ""]).at_most(24);
    for one in ranked {
        let p = settled(one.p);
        outcomes.row([one.name.to_string(), percent(p, 7), bar(p, 36)]);
    }
    let listed = listed(&result.metrics, &result.captions);
    let mut metrics = Table::new(&["metric", ">mean"]);
    listed.iter().for_each(|(metric, one)| metrics.row(metric.solved_row(one.mean)));
    // A brew is one step, with no state in between.
    let size = (result.states > 0).then(|| format!(", over {}", counted(result.states, "state")));
    let possible = result.outcomes.iter().filter(|one| one.p > 0.0).map(|one| &one.name);
    let sections = [
        Some(format!("{}: exact odds{}\n", bold(&result.title), size.unwrap_or_default())),
        headlines(listed.iter().map(|(metric, one)| (*metric, one.mean)), run_noun(result.mode)),
        (!is_practice(&result.captions, possible)).then(|| outcomes.to_string()),
        Some(metrics.to_string()),
    ];
    let spreads = distributions(&result.distributions, &result.captions, 4);
    sections.into_iter().flatten().chain(spreads).collect::<Vec<_>>().join("\n")
}
