//! Exact odds.

use super::layout::{Table, bar, bold};
use crate::analysis::Odds;
use crate::report::numbers::{counted, percent, settled};

pub(crate) fn odds(result: &Odds) -> String {
    let mut ranked: Vec<_> = result.outcomes.iter().collect();
    ranked.sort_by(|a, b| b.p.total_cmp(&a.p));
    let mut outcomes = Table::new(&["outcome", ">probability", ""]).at_most(24);
    for one in ranked {
        let p = settled(one.p);
        outcomes.row([one.name.to_string(), percent(p, 7), bar(p, 36)]);
    }
    let mut metrics = Table::new(&["metric", ">mean"]);
    for (name, one) in &result.metrics {
        metrics.row([name.to_string(), format!("{:.6}", one.mean)]);
    }
    // A brew is one step, with no state in between.
    let size = (result.states > 0).then(|| format!(", over {}", counted(result.states, "state")));
    format!(
        "{}: exact odds{}\n\n{outcomes}\n{metrics}",
        bold(&result.title),
        size.unwrap_or_default()
    )
}
