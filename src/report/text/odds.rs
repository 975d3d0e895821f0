//! Exact odds.

use super::layout::{Table, bar, bold};
use crate::analysis::Odds;
use crate::report::numbers::{counted, percent};

pub(crate) fn odds(result: &Odds) -> String {
    let mut ranked: Vec<_> = result.outcomes.iter().collect();
    ranked.sort_by(|a, b| b.p.total_cmp(&a.p));
    let mut outcomes = Table::new(&["outcome", ">probability", ""]).at_most(24);
    for one in ranked {
        // What is short of certainty only by rounding is certain.
        let p = if one.p > 1.0 - 1e-13 { 1.0 } else { one.p };
        outcomes.row([one.name.to_string(), percent(p, 7), bar(p, 36)]);
    }
    let mut metrics = Table::new(&["metric", ">mean"]);
    for (name, one) in &result.metrics {
        metrics.row([name.to_string(), format!("{:.6}", one.mean)]);
    }
    format!(
        "{}: exact odds, over {}\n\n{outcomes}\n{metrics}",
        bold(&result.title),
        counted(result.states, "state")
    )
}
