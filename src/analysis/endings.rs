//! Sampling for the questions that need only how each run ends, and so pay for no tallies.

use std::ops::Range;

use super::sim::run_trials;
use crate::base::control::{Control, in_parallel};
use crate::base::error::{Error, Result};
use crate::base::tickets::Tickets;
use crate::play::modes::{Audience, Ending, Runner};
use crate::scenario::{Scenario, Subject};

/// What was recorded of some trials.
pub(crate) struct Recorded<T> {
    /// One for each thread. Which trials are in which is up to chance, so they must be joined in a
    /// way that no order changes, such as by adding whole numbers.
    pub parts: Vec<T>,
    /// Whether any trial left anything to chance.
    pub drawn: bool,
}

/// Runs the same trials as [`Scenario::sim`], and has `record` note each one's number and ending
/// on a copy of `blank`. Being stopped short is an error.
pub(crate) fn record_endings<T: Clone + Send + Sync>(
    scenario: &Scenario,
    (seed, trials): (u64, Range<u64>),
    control: &Control,
    blank: T,
    record: impl Fn(&mut T, u64, &Ending) + Sync,
) -> Result<Recorded<T>> {
    /// Fewer trials than this do not repay starting a thread.
    const WORTH_A_THREAD: u64 = 500;
    let count = trials.end - trials.start;
    let workers = control.taking(scenario.footprint()).workers(count / WORTH_A_THREAD);
    let tickets = Tickets::new(trials, workers, control, (0, count));
    let parts = in_parallel(&mut vec![(); workers], |()| {
        let mut runner = Runner::new(scenario, Audience::Nobody)?.under(control);
        let mut part = blank.clone();
        let note = |trial, ending: &Ending| record(&mut part, trial, ending);
        let drawn = run_trials(&mut runner, seed, &tickets, note);
        Ok::<_, Error>((part, drawn))
    })?;
    tickets.finish()?;
    control.check()?;
    let (parts, drawn): (_, Vec<bool>) = parts.into_iter().collect::<Result<_>>()?;
    Ok(Recorded { parts, drawn: drawn.contains(&true) })
}

impl Subject {
    /// Its value in one run: an outcome is 1 if the run ended so, and else 0.
    pub(super) fn in_run(self, ending: &Ending) -> f64 {
        match self {
            Self::Outcome(at) => f64::from(ending.outcome == at),
            Self::Metric(at) => ending.metrics[at],
        }
    }
}
