//! Visits many variants of a scenario, or many formulas, side by side where that pays.

use std::ops::Range;

use crate::base::tickets::share_out;
use crate::base::{Control, Result, sorted_by_key};

/// Variants this small can be solved side by side without running short of memory.
pub(super) const FEW_STATES: u64 = 200_000;

/// What solving takes for each state, erring high.
pub(super) const STATE_BYTES: u64 = 1_000;

/// What `visit` gives for each number, in order, or else the first error. Unless they go
/// `side_by_side`, each has all the threads in its turn. Progress is counted in points.
pub(super) fn visit_all<T: Send>(
    points: Range<u64>,
    side_by_side: bool,
    control: &Control,
    visit: impl Fn(u64, &Control) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let workers = if side_by_side { control.workers(points.end - points.start) } else { 1 };
    let each = if workers > 1 { control.clone().threads(1) } else { control.clone() };
    let parts = share_out(points.clone(), &mut vec![(); workers], control, |(), tickets| {
        let visit = |index| {
            let found = visit(index, &each.clone().within(index, points.end));
            found.map(|found| (index, found)).map_err(|error| tickets.fail(index, error)).ok()
        };
        Ok(Vec::from_iter(tickets.draw().filter_map(visit)))
    })?;
    let found = sorted_by_key(parts.into_iter().flatten(), |(index, _)| *index);
    Ok(found.into_iter().map(|(_, found)| found).collect())
}
